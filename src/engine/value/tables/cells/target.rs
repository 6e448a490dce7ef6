//! Where a sweep should get to, and which of the cells on the way were asked for.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(crate) struct Target<'a> {
    pub corner: &'a [i64],
    /// The least and the largest corner of the cells that were asked for.
    asked_from: &'a [i64],
    asked_to: &'a [i64],
    /// The work on those cells, by all threads.
    asked_steps: AtomicU64,
}

impl<'a> Target<'a> {
    pub(crate) fn new(corner: &'a [i64], asked_from: &'a [i64], asked_to: &'a [i64]) -> Self {
        Self { corner, asked_from, asked_to, asked_steps: 0.into() }
    }

    #[cfg(test)]
    pub(crate) fn corner(corner: &'a [i64]) -> Self {
        Self::new(corner, corner, corner)
    }

    /// The last coordinates that were asked for in the row of this cell.
    #[inline]
    pub(crate) fn asked_in_row(&self, at: &[i64]) -> Range<i64> {
        let last = at.len() - 1;
        let is_asked = (0..last).all(|axis| (self.asked_from[axis]..=self.asked_to[axis]).contains(&at[axis]));
        if is_asked { self.asked_from[last]..self.asked_to[last] + 1 } else { 0..0 }
    }

    pub(crate) fn count_asked(&self, steps: u64) {
        self.asked_steps.fetch_add(steps, Relaxed);
    }

    pub(crate) fn asked_steps(&self) -> u64 {
        self.asked_steps.load(Relaxed)
    }
}
