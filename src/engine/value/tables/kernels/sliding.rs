//! The sliding-interval kernel: moves to every heap of a range, as in `take 1..=n / 2`.
//!
//! It counts how often each value occurs in the ranges, and corrects the counts as their ends move. That is right for
//! any bounds and costs only as much as they move. A layered bitset finds the first count that is zero.

use std::ops::Range;

use super::pages::PAGE;
use super::storage::{Value, grow, held};
use crate::base::budget::{Budget, Stop};

/// The most heaps that an end passes between two looks at the budget.
const STRIDE: usize = 1 << 14;
const LAYERS: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Sliding {
    /// The ranges of heaps that are counted.
    counted: Vec<Range<usize>>,
    values: Multiset,
}

impl Sliding {
    #[inline]
    pub(super) fn move_to<V: Value>(
        &mut self,
        values: &[V],
        targets: &[Range<usize>],
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.counted.resize(targets.len(), 0..0);
        for (counted, target) in self.counted.iter_mut().zip(targets) {
            let target = if target.is_empty() { 0..0 } else { target.clone() };
            while *counted != target {
                let moved = self.values.step_towards(values, counted, &target, budget)?;
                budget.spend(moved as u64 + 1)?;
            }
        }
        Ok(())
    }

    /// The first page from `from` on that the ranges do not fill, and its bits.
    #[inline]
    pub(super) fn first_open_page(&self, from: usize) -> (usize, u64) {
        let page = self.values.first_clear(1, from);
        (page, self.values.layers[0].get(page).copied().unwrap_or(0))
    }

    pub(super) fn bytes(&self) -> usize {
        held(&self.values.counts) + self.values.layers.iter().map(held).sum::<usize>()
    }
}

#[derive(Debug, Default)]
struct Multiset {
    counts: Vec<usize>,
    /// The first layer has a bit for each value present. Each later one has a bit for each full word of the one before.
    layers: [Vec<u64>; LAYERS],
}

impl Multiset {
    /// Moves each end of `counted` at most a stride towards `target`, and returns how many heaps they passed.
    #[inline]
    fn step_towards<V: Value>(
        &mut self,
        values: &[V],
        counted: &mut Range<usize>,
        target: &Range<usize>,
        budget: &Budget,
    ) -> Result<usize, Stop> {
        if counted.start == counted.end {
            *counted = target.start..target.start;
        }
        let before = counted.clone();
        // A range that jumps is emptied first, so that the heaps in between are never counted.
        let overlaps = counted.start <= target.end && target.start <= counted.end;
        let goal = if overlaps { target.clone() } else { counted.end..counted.end };
        while counted.end < goal.end.min(before.end + STRIDE) {
            self.insert(values[counted.end].index(), budget)?;
            counted.end += 1;
        }
        while counted.start > goal.start.max(before.start.saturating_sub(STRIDE)) {
            self.insert(values[counted.start - 1].index(), budget)?;
            counted.start -= 1;
        }
        while counted.start < goal.start.min(before.start + STRIDE) {
            self.remove(values[counted.start].index());
            counted.start += 1;
        }
        while counted.end > goal.end.max(before.end.saturating_sub(STRIDE)) {
            counted.end -= 1;
            self.remove(values[counted.end].index());
        }
        Ok(counted.start.abs_diff(before.start) + counted.end.abs_diff(before.end))
    }

    #[inline]
    fn insert(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        if value >= self.counts.len() {
            self.make_room(value, budget)?;
        }
        self.counts[value] += 1;
        let mut place = value;
        for layer in &mut self.layers {
            let word = &mut layer[place / PAGE];
            *word |= 1 << (place % PAGE);
            if *word != u64::MAX {
                break;
            }
            place /= PAGE;
        }
        Ok(())
    }

    #[inline]
    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            let mut place = value;
            for layer in &mut self.layers {
                layer[place / PAGE] &= !(1 << (place % PAGE));
                place /= PAGE;
            }
        }
    }

    #[cold]
    fn make_room(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        let mut place = value;
        for layer in &mut self.layers {
            place /= PAGE;
            grow(layer, place + 1, 0, budget)?;
        }
        grow(&mut self.counts, (value + 1).next_multiple_of(PAGE), 0, budget)
    }

    /// The first clear bit of a layer, from `from` on.
    fn first_clear(&self, layer: usize, mut from: usize) -> usize {
        let Some(words) = self.layers.get(layer) else { return from };
        loop {
            let Some(word) = words.get(from / PAGE) else { return from };
            let clear = !word >> (from % PAGE);
            if clear != 0 {
                return from + clear.trailing_zeros() as usize;
            }
            from = self.first_clear(layer + 1, from / PAGE + 1) * PAGE;
        }
    }
}
