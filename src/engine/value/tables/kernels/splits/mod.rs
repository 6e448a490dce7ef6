//! Moves that leave two or more heaps, whose value is the xor of theirs.
//!
//! A few amounts that leave two heaps are *narrow*: [`Search`] looks through their splits for just the values that
//! matter. All others are *wide*: [`Wide`] works out the values of each rest once, for every amount to share.

mod guide;
mod rest_sets;
mod search;
mod unequal;
mod wide;
mod witnesses;

pub(crate) use guide::SplitGuide;
pub(super) use search::Search;
pub(super) use wide::Wide;
pub(super) use witnesses::witnesses;

use std::ops::RangeInclusive;

use super::amounts::Amounts;
use super::rules::{HeapRules, Leaves};
use super::storage::Value;
use crate::base::budget::{Budget, Stop};

/// With more single amounts than this, sharing the rests is faster than searching each.
const MOST_NARROW: usize = 24;

/// Take an amount, and split the rest in two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Split {
    pub amount: usize,
    pub unequal: bool,
}

/// The splitting amounts read so far.
#[derive(Debug, Default)]
pub(super) struct SplitAmounts {
    /// Kinds keep their places as more are added.
    kinds: Vec<(Leaves, Amounts)>,
    narrow: Vec<Split>,
    has_wide: bool,
}

impl SplitAmounts {
    /// Reads the amounts below `end`.
    pub(super) fn read(&mut self, rules: &HeapRules, end: usize, budget: &Budget) -> Result<(), Stop> {
        for take in rules.takes.iter().filter(|take| take.leaves > Leaves::One) {
            if self.kinds.iter().all(|(leaves, _)| *leaves != take.leaves) {
                self.kinds.push((take.leaves, Amounts::default()));
            }
        }
        for (leaves, amounts) in &mut self.kinds {
            amounts.read(rules.amounts(*leaves), end, budget)?;
        }
        let in_two = self.kinds.iter().filter(|(leaves, _)| *leaves <= Leaves::TwoUnequal);
        let splits = in_two.flat_map(|(leaves, amounts)| {
            amounts.singles.iter().map(|&amount| Split { amount, unequal: *leaves == Leaves::TwoUnequal })
        });
        self.narrow.clear();
        self.narrow.extend(splits.take(MOST_NARROW + 1));
        if self.narrow.len() > MOST_NARROW {
            self.narrow.clear();
        }
        let has_wide = self.wide().any(|(_, singles, runs)| !singles.is_empty() || !runs.is_empty());
        self.has_wide = has_wide;
        Ok(())
    }

    pub(super) fn narrow(&self) -> &[Split] {
        &self.narrow
    }

    pub(super) fn has_wide(&self) -> bool {
        self.has_wide
    }

    pub(super) fn bytes(&self) -> usize {
        self.kinds.iter().map(|(_, amounts)| amounts.bytes()).sum()
    }

    /// For each kind, the single amounts and the runs that are not narrow.
    fn wide(&self) -> impl Iterator<Item = (Leaves, &[usize], &[RangeInclusive<usize>])> {
        self.kinds.iter().map(|(leaves, amounts)| {
            let singles_are_narrow = *leaves <= Leaves::TwoUnequal && !self.narrow.is_empty();
            (*leaves, if singles_are_narrow { &[] } else { &amounts.singles[..] }, &amounts.runs[..])
        })
    }
}

/// The most that the smaller of two parts of `rest` can be.
fn largest_small_part(rest: usize, unequal: bool) -> usize {
    rest.saturating_sub(usize::from(unequal)) / 2
}

/// Calls `visit` with the value of every split of `rest` in two, neither of which has the value that marks a hole.
#[inline]
pub(super) fn for_each_xor<V: Value>(
    values: &[V],
    rest: usize,
    unequal: bool,
    hole: Option<usize>,
    mut visit: impl FnMut(usize),
) {
    let parts = largest_small_part(rest, unequal);
    if parts == 0 {
        return;
    }
    let pairs = values[1..=parts].iter().zip(values[rest - parts..rest].iter().rev());
    let pairs = pairs.map(|(small, large)| (small.index(), large.index()));
    match hole {
        None => pairs.for_each(|(small, large)| visit(small ^ large)),
        Some(hole) => pairs.filter(|&(a, b)| a != hole && b != hole).for_each(|(small, large)| visit(small ^ large)),
    }
}
