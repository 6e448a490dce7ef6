//! Counts the moves of a heap that lead to one value, from its game's shape and values.

use std::ops::ControlFlow::Continue;

use super::lookup::Lookup;
use crate::base::budget::{Budget, Stop};
use crate::engine::thresholds::WHOLE_LIST_STEPS;
use crate::shape::{Leaves, Run};

/// `moves` has each size that the heap can leave once for each way. `None` if the splits are too many.
pub(super) fn count_ways(
    values: &impl Lookup,
    moves: &[(Leaves, Run)],
    target: u64,
    budget: &Budget,
) -> Result<Option<u64>, Stop> {
    let splits = moves.iter().filter(|(leaves, _)| *leaves != Leaves::One);
    let looks = splits.map(|(_, rests)| rests.len().saturating_mul(values.patience().min(rests.last / 2 + 1)));
    if looks.fold(0, u64::saturating_add) > WHOLE_LIST_STEPS {
        return Ok(None);
    }
    let mut ways: u64 = 0;
    for &(leaves, rests) in moves {
        if leaves != Leaves::One {
            for rest in rests.first..=rests.last {
                ways = ways.saturating_add(count_splits(values, rest, leaves, target, budget)?);
            }
            continue;
        }
        ways = ways.saturating_add((rests.first == 0 && target == 0).into());
        if let Some(heaps) = rests.within(Run::new(1, Run::ENDLESS)) {
            values.each_worth(heaps, target, budget, &mut |run| {
                ways = ways.saturating_add(run.len());
                Ok(Continue(()))
            })?;
        }
    }
    Ok(Some(ways))
}

/// The largest that the smaller heap of a split in two can be.
pub(super) fn last_smaller(rest: u64, leaves: Leaves) -> u64 {
    (rest - u64::from(leaves == Leaves::TwoUnequal)) / 2
}

fn count_splits(values: &impl Lookup, rest: u64, leaves: Leaves, target: u64, budget: &Budget) -> Result<u64, Stop> {
    let last = last_smaller(rest, leaves);
    let mut ways = 0;
    // Once the smaller heap is past the preperiod so is the larger, and one split stands for all those of its class.
    let (start, period) = values.cycle().map_or((u64::MAX, 1), |cycle| (cycle.preperiod.max(1), cycle.period));
    for smaller in 1..=last.min(start.saturating_add(period - 1)) {
        budget.spend(1)?;
        if values.of_pair(smaller, rest - smaller) == Some(target) {
            ways += if smaller < start { 1 } else { (last - smaller) / period + 1 };
        }
    }
    Ok(ways)
}
