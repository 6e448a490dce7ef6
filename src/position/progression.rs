//! Evenly spaced numbers: what a range stands for.

use std::ops::Range;

/// The step is 1 or more, and every member fits in 64 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Progression {
    pub first: i64,
    pub step: i64,
    /// Up to `2 ** 64`, for all the numbers there are. So an index fits in 64 bits, but the length may not.
    pub len: u128,
}

impl Progression {
    /// The members from `first` that are at most `last`.
    #[inline]
    pub(crate) fn through(first: i64, last: i64, step: i64) -> Self {
        let span = last.abs_diff(first);
        let steps = if step == 1 { span } else { span / step as u64 };
        Self { first, step, len: if last < first { 0 } else { u128::from(steps) + 1 } }
    }

    #[inline]
    pub(crate) fn get(&self, index: u64) -> i64 {
        self.first.wrapping_add((index as i64).wrapping_mul(self.step))
    }

    pub(crate) fn last(&self) -> Option<i64> {
        self.len.checked_sub(1).map(|index| self.get(index as u64))
    }

    /// The members, for a walk from the first.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = i64> + Clone {
        indices(self.len).map(move |index| self.get(index))
    }

    /// The members from `low` to `high`.
    pub(crate) fn within(&self, low: i64, high: i64) -> Self {
        let skipped = if low > self.first { low.abs_diff(self.first).div_ceil(self.step as u64) } else { 0 };
        match self.last().filter(|_| u128::from(skipped) < self.len) {
            Some(last) => Self::through(self.get(skipped), last.min(high), self.step),
            None => Self { len: 0, ..*self },
        }
    }

    /// The members at these places, which must not go beyond the length.
    pub(crate) fn slice(&self, places: Range<u128>) -> Self {
        Self { first: self.get(places.start as u64), step: self.step, len: places.end - places.start }
    }
}

/// The indices of a list, for a walk from the first. It counts in 64 bits, since no walk lasts `2 ** 64` steps.
#[inline]
pub(crate) fn indices(len: u128) -> Range<u64> {
    0..u64::try_from(len).unwrap_or(u64::MAX)
}
