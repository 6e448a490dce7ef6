//! Counts the lost cells of a box from a theorem, if that comes sooner than the other ways.

use num_bigint::BigUint;

use super::census::Outcomes;
use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::engine::{Engine, Raced};
use crate::position::{Part, Progression};
use crate::proof::Theorem;
use crate::query::Worker;
use crate::query::axes::{Axes, OneGame, each_combination, largest};
use crate::query::results::Members;

/// Fewer cells for each box are sooner walked.
const FEWEST_CELLS: u128 = 1 << 12;

pub(super) fn by_theorem_or(
    worker: &mut Worker,
    axes: &Axes,
    others: impl Fn(&mut Worker) -> Fallible<Outcomes>,
) -> Fallible<Outcomes> {
    let Some(OneGame { game, coordinates }) = axes.one_game(worker.interp)? else { return others(worker) };
    let ranges = coordinates.iter().filter(|members| matches!(members, Members::Range(_)));
    if axes.cell_count() == 0 || ranges.map(Members::count).fold(1, u128::saturating_mul) < FEWEST_CELLS {
        return others(worker);
    }
    let corner: Vec<i64> = coordinates.iter().map(largest).collect();
    match Engine::race_over_box(worker.engine, Part { instance: &game, at: &corner }, || others(worker))? {
        Raced::Answered(outcomes) => Ok(outcomes),
        Raced::Proven(theorem) => {
            census(&theorem, &coordinates, worker.interp.budget())?.map_or_else(|| others(worker), Ok)
        }
    }
}

/// Each choice from the axes that are lists makes a box of its own. `None` if the theorem cannot count.
fn census(theorem: &Theorem, coordinates: &[Members], budget: &Budget) -> Fallible<Option<Outcomes>> {
    let lists: Vec<&Members> = coordinates.iter().filter(|members| matches!(members, Members::List(_))).collect();
    let mut counts = Some((BigUint::ZERO, BigUint::ZERO));
    each_combination(&lists, &mut |chosen| {
        let Some((lost, existing)) = &mut counts else { return Ok(()) };
        let mut chosen = chosen.iter().map(|&first| Progression { first, step: 1, len: 1 });
        let sides = coordinates.iter().filter_map(|members| match members {
            Members::Range(range) => Some(*range),
            Members::List(_) => chosen.next(),
        });
        let sides: Vec<Progression> = sides.map(|side| side.within(0, i64::MAX)).collect();
        if sides.iter().all(|side| side.len > 0) {
            match theorem.census(&sides, budget)? {
                Some(census) => {
                    *lost += census.lost;
                    *existing += census.existing;
                }
                None => counts = None,
            }
        }
        Ok(())
    })?;
    Ok(counts.map(|(losing, total)| Outcomes { winning: &total - &losing, losing, total }))
}
