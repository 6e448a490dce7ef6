//! Sorts the amounts of a [`Take`](crate::shape::Take), as the table reaches them, into single ones and long runs.

use std::ops::RangeInclusive;

use super::storage::held;
use super::vector::LANES;
use crate::base::budget::{Budget, Stop};

/// A run this long is cheaper to slide along than to try amount by amount.
pub(super) const LONG_RUN: usize = 16;
/// A set with more long runs than this is better treated as a whole, but for its very long runs.
const FEW_RUNS: usize = 8;
const VERY_LONG_RUN: usize = 512;

/// The amounts read so far. Both lists ascend and only grow at their ends, so kernels can follow them by position.
#[derive(Debug, Default)]
pub(super) struct Amounts {
    pub singles: Vec<usize>,
    pub runs: Vec<RangeInclusive<usize>>,
    first_unread: usize,
}

impl Amounts {
    /// Reads the runs of `listed` that start below `end`.
    pub(super) fn read(&mut self, listed: &[RangeInclusive<usize>], end: usize, budget: &Budget) -> Result<(), Stop> {
        let unread = &listed[listed.partition_point(|run| *run.end() < self.first_unread)..];
        for run in unread.iter().take_while(|run| *run.start() < end) {
            let (first, last) = (self.first_unread.max(*run.start()), *run.end());
            let long = if self.runs.len() < FEW_RUNS { LONG_RUN } else { VERY_LONG_RUN };
            if let Some(previous) = self.runs.last_mut().filter(|previous| previous.end() + 1 == first) {
                *previous = *previous.start()..=last;
            } else if last - run.start() >= long - 1 {
                self.runs.push(first..=last);
            } else {
                budget.reserve(&mut self.singles, last - first + 1)?;
                self.singles.extend(first..=last);
            }
            self.first_unread = last + 1;
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        held(&self.singles) + held(&self.runs)
    }
}

/// One bit for each heap of the block at `start`, set if the heap's size is among the `listed` amounts.
pub(super) fn lanes_among(listed: &[RangeInclusive<usize>], start: usize) -> u64 {
    let from_start = &listed[listed.partition_point(|run| *run.end() < start)..];
    from_start.iter().take_while(|run| *run.start() < start + LANES).fold(0, |lanes, run| {
        let (first, last) = (run.start().saturating_sub(start), (run.end() - start).min(LANES - 1));
        lanes | ((2 << last) - (1 << first))
    })
}
