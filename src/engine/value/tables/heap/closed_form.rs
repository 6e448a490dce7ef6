//! The closed form of `take L..=R` and `take L..`: a heap `n` has the value `n % (L + R) / L`, or `n / L`.

use std::fmt;
use std::ops::Range;

use crate::engine::Period;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interval {
    pub least: u64,
    most: Option<u64>,
}

impl Interval {
    pub(crate) const NIM: Self = Self { least: 1, most: None };

    /// The least amount is 1 or more, and not above the other.
    pub(crate) fn new((least, most): (i64, Option<i64>)) -> Self {
        Self { least: least as u64, most: most.map(|most| most as u64) }
    }

    #[inline]
    pub(crate) fn value(self, heap: u64) -> u64 {
        let heap = self.most.map_or(heap, |most| heap % (self.least + most));
        if self.least == 1 { heap } else { heap / self.least }
    }

    pub(crate) fn period(self) -> Period {
        let saltus = u64::from(self.most.is_none());
        Period { period: self.least + self.most.unwrap_or(0), preperiod: 0, saltus, proven: true }
    }

    /// The options of a heap that have this value, as ascending runs of heaps.
    pub(crate) fn options_with_value(self, heap: u64, value: u64) -> [Range<u64>; 2] {
        let end = (heap + 1).saturating_sub(self.least);
        let start = self.most.map_or(0, |most| heap.saturating_sub(most));
        // The options span less than a period, so they meet at most two.
        let period = self.most.map_or(u64::MAX, |most| self.least + most);
        let first = start - start % period;
        [first, first.saturating_add(period)].map(|origin| {
            let offset = |value: u64| origin.saturating_add(value.saturating_mul(self.least).min(period));
            offset(value).max(start)..offset(value + 1).min(end)
        })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.most {
            Some(most) => write!(formatter, "a move takes any amount from {} to {most}", self.least),
            None => write!(formatter, "a move takes any amount from {} up", self.least),
        }
    }
}
