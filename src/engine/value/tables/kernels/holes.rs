//! A *hole* is a heap that no move may leave, because it does not exist or wins at once.
//!
//! In the table it holds a *stand-in*: a power of two above every real value. An option with one hole then has a value
//! that no mex gets to, so most kernels need not know of holes at all. Only where two holes may meet in one option
//! must they be left out by name. When a real value catches up with the stand-in, that is doubled.

use super::storage::{Halt, Value};

#[derive(Debug, Clone, Copy)]
pub(super) struct StandIn {
    pub value: usize,
    pub first_hole: usize,
    pub last_hole: usize,
}

impl StandIn {
    /// A stand-in for a table whose largest value is this.
    pub(super) fn above(largest: Option<usize>) -> usize {
        largest.unwrap_or(0).saturating_add(1).checked_next_power_of_two().unwrap_or(usize::MAX)
    }

    /// Cuts the table short at the first new value that a hole may have spoilt.
    pub(super) fn require_above<V: Value>(self, values: &mut Vec<V>, first_new: usize) -> Result<(), Halt> {
        let Some(place) = values[first_new..].iter().position(|value| value.index() >= self.value) else {
            return Ok(());
        };
        values.truncate(first_new + place);
        Err(Halt::StandInTooLow)
    }
}
