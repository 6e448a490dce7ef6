//! A table whose short axes pick one of a few games. Each choice of their members is a search of its own.

use super::solve_part;
use crate::base::budget::Stop;
use crate::formula::expr::{Expr, truth, variable};
use crate::formula::operators::choose;
use crate::formula::search::{Effort, Search};

/// The enumeration of cases finds what is shorter than this.
const SHORTEST: usize = 16;
const MAX_CHOICES: usize = 9;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    // Without a long axis, the choices would spell out the table.
    if !search.wants(SHORTEST) || table.axes().all(|axis| table.few[axis].is_some()) {
        return Ok(());
    }
    let mut choices = vec![truth(true)];
    for axis in table.axes() {
        let Some(members) = &table.few[axis] else { continue };
        let narrow =
            |choice: Expr| members.iter().map(move |&member| choice.clone().and(variable(axis).equals(member)));
        choices = choices.into_iter().flat_map(narrow).take(MAX_CHOICES + 1).collect();
    }
    if !(2..=MAX_CHOICES).contains(&choices.len()) {
        return Ok(());
    }
    choices.retain(|choice| (0..table.len()).any(|row| choice.at(table.point(row)) == Ok(1)));
    // Each formula, after the condition under which it is used.
    let mut cases: Vec<(Expr, Expr)> = Vec::new();
    for choice in choices {
        let Some((part, formula)) = solve_part(search, Effort::Part, |at| choice.at(at) == Ok(1))? else {
            return Ok(());
        };
        let formula = part.lift(formula);
        match cases.iter_mut().find(|(_, other)| *other == formula) {
            Some((condition, _)) => *condition = condition.clone().or(choice),
            None => cases.push((choice, formula)),
        }
    }
    cases.sort_by_key(|(condition, _)| condition.size());
    if let Some((_, last)) = cases.pop() {
        search
            .offer(cases.into_iter().rev().fold(last, |rest, (condition, formula)| choose(condition, formula, rest)))?;
    }
    Ok(())
}
