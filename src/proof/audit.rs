//! Holds the translated rules and a proven description against the interpreter, on small positions.
//!
//! The proof does not need this. It guards against a fault in the translation or in the automata.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::rc::Rc;

use super::Subject;
use super::automata::Workshop;
use super::description::Reader;
use super::hypotheses::coordinates;
use super::logic::{Formula, Linear, Relation};
use super::reasons::{Attempt, Halt, Why};
use super::rules::{GameLogic, variables_of};
use super::translate::Owner;
use crate::interp::{Interp, World};
use crate::position::{Cell, Keep, Part, Position, Rules};

/// By the number of coordinates. More of them get the last.
const SIDES: [usize; 5] = [20, 6, 4, 3, 2];
/// Small positions may have huge numbers of options. Then the cube is halved.
const STEPS: u64 = 1 << 23;

pub(super) fn audit(reader: &Reader, world: &Rc<World>, workshop: Workshop) -> Attempt<()> {
    let logic = &reader.description.logic;
    let mut side = SIDES[logic.coordinates.len().min(SIDES.len()) - 1];
    let interp = &mut Interp::new(world.clone(), workshop.budget);
    while side > 0 && workshop.budget.within(STEPS, || audit_cube(reader, side, interp, workshop))?.is_none() {
        side /= 2;
    }
    Ok(())
}

fn audit_cube(reader: &Reader, side: usize, interp: &mut Interp, workshop: Workshop) -> Attempt<()> {
    let logic = &reader.description.logic;
    for (index, translated) in translated_options(logic, side, workshop)?.into_iter().enumerate() {
        let at = coordinates(index, side, logic.coordinates.len());
        let (cell, options) = match interpreted(Part { instance: &logic.game, at: &at }, interp) {
            // The proof is about unbounded numbers, and the interpreter may overflow.
            Err(Halt::Problem(problem)) if !problem.is_stop() => continue,
            result => result?,
        };
        let expected = cell.or_else(|| mex(reader, &options));
        let agrees = match (reader.cell(&at), expected) {
            (Some(given), Some(expected)) => given == expected,
            (given, _) => cell.is_none() && given.is_none_or(|given| given.number().is_some()),
        };
        if !agrees || options != translated {
            return Err(Why::Disagreement.into());
        }
    }
    Ok(())
}

/// The cell if it has no value, and the options that count for the mex.
pub(super) fn interpreted(part: Part, interp: &mut Interp) -> Attempt<(Option<Cell>, BTreeSet<Position>)> {
    let mut options = BTreeSet::new();
    if !interp.exists(part)? {
        return Ok((Some(Cell::Absent), options));
    }
    if interp.wins_at_once(part)? {
        return Ok((Some(Cell::Win), options));
    }
    let budget = interp.budget().clone();
    let _ = interp.options(part, Keep::Safe, &mut |option| {
        budget.spend(40)?;
        options.insert(option.sorted()?);
        Ok(Continue(()))
    })?;
    Ok((None, options))
}

/// For each cell of a cube.
pub(super) fn translated_options(
    logic: &GameLogic,
    side: usize,
    workshop: Workshop,
) -> Attempt<Vec<BTreeSet<Position>>> {
    let dimensions = logic.coordinates.len();
    let mut options = vec![BTreeSet::new(); side.pow(dimensions as u32)];
    let inside = Formula::all(
        logic.coordinates.iter().map(|&coordinate| Linear::of(coordinate).below(Linear::number(side as i64))),
    );
    for played in &logic.moves {
        let (legal, parts) = logic.spelled_out(played, &mut { logic.variables });
        let variables = variables_of(&logic.coordinates, &parts);
        let table = workshop.tabulate(&Relation::new(&variables, inside.clone() & legal))?;
        for member in table.members(usize::MAX, workshop.budget)? {
            workshop.budget.spend(40)?;
            let Ok(numbers) = member.into_iter().map(i64::try_from).collect::<Result<Vec<_>, _>>() else { continue };
            let index = numbers[..dimensions].iter().fold(0, |index, &coordinate| index * side + coordinate as usize);
            options[index].insert(logic.option(&parts, &variables, &numbers)?);
        }
    }
    Ok(options)
}

/// What the description's own values for the options make of a position, if it has them all.
fn mex(reader: &Reader, options: &BTreeSet<Position>) -> Option<Cell> {
    let description = &reader.description;
    let is_misere = description.subject == Subject::MisereOutcomes;
    let value_of = |option: &Position| {
        let start = u64::from(is_misere && option.is_empty());
        option.terms().try_fold(start, |sum, (part, copies)| {
            let value = match part.is_star() {
                true if is_misere => u64::from(part.at[0] != 1),
                true => part.at[0] as u64,
                false if Rc::ptr_eq(part.instance, description.logic.instance(Owner::Own)) => {
                    reader.cell(part.at)?.number()?
                }
                false => return None,
            };
            Some(sum ^ if copies % 2 == 1 { value } else { 0 })
        })
    };
    let values: BTreeSet<u64> = options.iter().map(value_of).collect::<Option<_>>()?;
    let mex = if is_misere && options.is_empty() { 1 } else { (0..).find(|value| !values.contains(value))? };
    Some(Cell::Number(if description.subject == Subject::Values { mex } else { mex.min(1) }))
}
