//! Splits into three or more heaps that all differ.
//!
//! As in a knapsack, each heap of the table in turn joins every split made of smaller ones. That fills the sets of
//! rests well beyond the table, and starts afresh when the table outgrows them.

use super::super::pages::{PAGE, xor_each};
use super::super::rules::Run;
use super::super::storage::{Value, grow, held};
use crate::base::budget::{Budget, Stop};

#[derive(Debug, Default)]
pub(super) struct UnequalSplits {
    /// By rest and then by number of parts, the set of values that the splits so far reach.
    sets: Vec<u64>,
    rests: usize,
    pages: usize,
    tally: Tally,
    /// The heaps below this have joined.
    next_part: usize,
}

/// How far the parts of a split need to be counted.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Tally {
    fewest: usize,
    pub top: usize,
    /// Whether the top count stands for all from there on.
    is_open: bool,
}

impl Tally {
    /// `possible` is the most parts that any split in question can have.
    pub(super) fn new(parts: Run, possible: usize) -> Self {
        let is_open = parts.last >= possible as u64;
        let fewest = parts.first.min(possible as u64 + 1) as usize;
        Self { fewest, top: if is_open { fewest } else { parts.last as usize }, is_open }
    }

    /// The count after one more part, unless that is too many.
    #[inline]
    pub(super) fn after(self, count: usize) -> Option<usize> {
        if count < self.top { Some(count + 1) } else { self.is_open.then_some(count) }
    }
}

/// The most unequal parts that a rest can have.
pub(super) fn most_unequal_parts(rest: usize) -> usize {
    (2 * rest).isqrt()
}

impl UnequalSplits {
    /// Gets ready for every rest up to the next heap. No part has the value `hole`.
    pub(super) fn catch_up<V: Value>(
        &mut self,
        values: &[V],
        pages: usize,
        parts: Run,
        hole: Option<usize>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if values.len() >= self.rests || pages > self.pages {
            *self = Self::default();
            let rests = values.len() + values.len() / 4 + 16;
            let tally = Tally::new(parts, most_unequal_parts(rests));
            grow(&mut self.sets, rests.saturating_mul(tally.top + 1).saturating_mul(pages), 0, budget)?;
            self.sets[0] = 1;
            *self = Self { sets: std::mem::take(&mut self.sets), rests, pages, tally, next_part: 1 };
        }
        for (part, value) in values.iter().enumerate().skip(self.next_part) {
            budget.spend((self.sets.len() / self.rests * (self.rests - part) / 8 + 1) as u64)?;
            if Some(value.index()) != hole {
                self.add_part(part, value.index());
            }
            self.next_part = part + 1;
        }
        Ok(())
    }

    /// The values of a rest's splits, as one set for each number of parts that is allowed.
    pub(super) fn sets_of(&self, rest: usize) -> impl Iterator<Item = &[u64]> {
        let width = (self.tally.top + 1) * self.pages;
        self.sets[rest * width..][..width].chunks(self.pages).skip(self.tally.fewest)
    }

    pub(super) fn bytes(&self) -> usize {
        held(&self.sets)
    }

    fn add_part(&mut self, part: usize, value: usize) {
        let width = (self.tally.top + 1) * self.pages;
        // Going down, no split gets the part twice.
        for rest in (part..self.rests).rev() {
            let (smaller, with_part) = self.sets.split_at_mut(rest * width);
            for (count, set) in smaller[(rest - part) * width..][..width].chunks(self.pages).enumerate() {
                let Some(count) = self.tally.after(count) else { break };
                let union = &mut with_part[count * self.pages..][..self.pages];
                for (page, &bits) in set.iter().enumerate().filter(|(_, bits)| **bits != 0) {
                    union[page ^ (value / PAGE)] |= xor_each(bits, value % PAGE);
                }
            }
        }
    }
}
