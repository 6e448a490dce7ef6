//! The options of a position that have a given value, read off the automaton that says that there are some.

use std::collections::BTreeSet;

use super::automata::Workshop;
use super::description::Description;
use super::logic::{Formula, Least, Linear, Relation, lexically_less};
use super::rules::{GameLogic, MovedPart, variables_of};
use crate::base::budget::Budget;
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::position::{Part, Position};

/// Up to so many options of one move are listed outright, which is quicker than finding the least again and again.
const FEW: usize = 1 << 10;

pub(super) fn options_with_value(
    description: &Description,
    at: &[i64],
    value: u64,
    limit: usize,
    budget: &Budget,
) -> Fallible<Vec<Position>> {
    let Description { logic, graph, .. } = description;
    let Some(held) = graph.encoding.encode(value, graph.numeration) else { return Ok(Vec::new()) };
    let is_here = Formula::all(
        logic.coordinates.iter().zip(at).map(|(&variable, &number)| Formula::is(variable, number as u128)),
    );
    let mut options = BTreeSet::new();
    for played in &logic.moves {
        let mut variables = logic.variables;
        let value = variables.fresh();
        let (legal, parts) = logic.spelled_out(played, &mut variables);
        let has_value = description.sum_has(&parts, value, &mut variables) & Formula::is(value, held);
        let wanted = Relation::new(&variables_of(&[], &parts), is_here.clone() & legal & has_value);
        options.extend(
            graph.numeration.in_either_order(budget, |workshop| list(logic, &parts, &wanted, limit, workshop))?,
        );
    }
    Ok(options.into_iter().collect())
}

fn list(
    logic: &GameLogic,
    parts: &[MovedPart],
    wanted: &Relation,
    limit: usize,
    workshop: Workshop,
) -> Fallible<Vec<Position>> {
    if !workshop.can_hold(&wanted.body)? {
        return Ok(Vec::new());
    }
    let is_huge = wanted.parameters.iter().map(|&variable| Linear::number(i64::MAX).below(Linear::of(variable)));
    if workshop.can_hold(&Formula::any(is_huge.map(|is_huge| is_huge & wanted.body.clone())))? {
        return Err(Undefined::Overflow.into());
    }
    let most = limit.saturating_add(1).max(FEW);
    let members = workshop.tabulate(wanted)?.members(most, workshop.budget)?;
    if members.len() < most {
        let numbers = |member: Vec<u128>| member.into_iter().map(|number| number as i64).collect::<Vec<_>>();
        return members.into_iter().map(|member| logic.option(parts, &wanted.parameters, &numbers(member))).collect();
    }
    let mut options = Vec::new();
    for (sorted, are_in_order) in arrangements(logic, parts) {
        let variables = variables_of(&[], &sorted);
        let unknowns: Vec<Linear> = variables.iter().map(|&variable| Linear::of(variable)).collect();
        let all = wanted.body.clone() & are_in_order;
        let mut rest = all.clone();
        for _ in 0..=limit {
            let Some(Least::At(numbers)) = workshop.least(&rest, &variables)? else { break };
            options.push(logic.option(&sorted, &variables, &numbers)?);
            rest =
                all.clone() & lexically_less(&numbers.into_iter().map(Linear::number).collect::<Vec<_>>(), &unknowns);
        }
    }
    Ok(options)
}

/// Each order in which the parts may stand in a sorted sum, with the condition that they do.
fn arrangements(logic: &GameLogic, parts: &[MovedPart]) -> Vec<(Vec<MovedPart>, Formula)> {
    let game = |part: &MovedPart| Part { instance: logic.instance(part.owner), at: &[] };
    let place = |part: &MovedPart| part.at.iter().map(|&variable| Linear::of(variable)).collect::<Vec<_>>();
    if parts.is_empty() {
        return vec![(Vec::new(), Formula::constant(true))];
    }
    let mut all = Vec::new();
    for (index, first) in
        parts.iter().enumerate().filter(|(_, first)| parts.iter().all(|other| game(first) <= game(other)))
    {
        for (mut later, mut condition) in arrangements(logic, &[&parts[..index], &parts[index + 1..]].concat()) {
            if let Some(next) = later.first().filter(|next| next.owner == first.owner) {
                condition = condition & !lexically_less(&place(next), &place(first));
            }
            later.insert(0, first.clone());
            all.push((later, condition));
        }
    }
    all
}
