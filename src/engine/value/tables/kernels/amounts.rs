//! Sorts the amounts of a [`Take`](crate::shape::Take), as the table reaches them, into single ones and long runs.

use std::ops::RangeInclusive;

use super::rules::Run;
use super::storage::held;
use super::vector::LANES;
use crate::base::budget::{Budget, Stop};

/// A run this long is cheaper to slide along than to try amount by amount.
pub(super) const LONG_RUN: usize = 16;
/// A set with more long runs than this is better treated as a whole, but for its very long runs.
const FEW_RUNS: usize = 8;
const VERY_LONG_RUN: usize = 512;
/// No table has a heap this large.
const UNAFFORDABLE: u64 = isize::MAX as u64;

/// The amounts read so far. Both lists ascend and only grow at their ends, so kernels can follow them by position.
#[derive(Debug, Default)]
pub(super) struct Amounts {
    pub singles: Vec<usize>,
    pub runs: Vec<RangeInclusive<usize>>,
    first_unread: usize,
}

impl Amounts {
    /// Reads the runs of `listed` that start below `end`.
    pub(super) fn read(&mut self, listed: &[Run], end: usize, budget: &Budget) -> Result<(), Stop> {
        let unread = &listed[listed.partition_point(|run| run.last.min(UNAFFORDABLE) < self.first_unread as u64)..];
        for run in unread.iter().take_while(|run| run.first < end as u64) {
            let first = self.first_unread.max(run.first as usize);
            let last = run.last.min(UNAFFORDABLE) as usize;
            let long = if self.runs.len() < FEW_RUNS { LONG_RUN } else { VERY_LONG_RUN };
            if let Some(previous) = self.runs.last_mut().filter(|previous| previous.end() + 1 == first) {
                *previous = *previous.start()..=last;
            } else if run.len() >= long as u64 {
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
pub(super) fn lanes_among(listed: &[Run], start: usize) -> u64 {
    let block = Run::new(start as u64, (start + LANES - 1) as u64);
    let from_start = &listed[listed.partition_point(|run| run.last < block.first)..];
    let lanes_of = |run: Run| (2 << (run.last - block.first)) - (1 << (run.first - block.first));
    from_start.iter().map_while(|run| run.within(block)).fold(0, |lanes, run| lanes | lanes_of(run))
}
