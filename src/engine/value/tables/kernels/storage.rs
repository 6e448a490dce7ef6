//! What the kernels share about memory: the types that hold values, and vectors that grow within the budget.

use crate::base::budget::{Budget, Stop};

/// A type that a table stores its values in: `u8`, `u16` or `u32`.
pub(super) trait Value: Copy + From<u8> + Into<u32> + TryFrom<u32> {
    #[inline]
    fn index(self) -> usize {
        self.into() as usize
    }
}

impl Value for u8 {}
impl Value for u16 {}
impl Value for u32 {}

/// Why a kernel returned before the heap it was asked to reach. The values so far are right.
#[derive(Debug, Clone, Copy)]
pub(super) enum Halt {
    Stop(Stop),
    /// The next value does not fit the table's type.
    TooNarrow,
    /// The next heap's windows are not known.
    NoWindows,
    /// The next value is not below the one that stands in for holes.
    StandInTooLow,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

#[inline]
pub(super) fn push<V: Value>(values: &mut Vec<V>, value: usize) -> Result<(), Halt> {
    values.push(V::try_from(value as u32).map_err(|_| Halt::TooNarrow)?);
    Ok(())
}

/// Makes `items` at least `len` long.
#[inline]
pub(super) fn grow<T: Clone>(items: &mut Vec<T>, len: usize, filler: T, budget: &Budget) -> Result<(), Stop> {
    if items.len() < len {
        budget.reserve(items, len - items.len())?;
        items.resize(len, filler);
    }
    Ok(())
}

/// The memory that a vector holds.
pub(super) fn held<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

/// The largest value of a growing table.
#[derive(Debug, Default)]
pub(super) struct Largest {
    heaps_read: usize,
    value: u32,
}

impl Largest {
    pub(super) fn of<V: Value>(&mut self, values: &[V]) -> usize {
        self.value = values[self.heaps_read..].iter().fold(self.value, |largest, &value| largest.max(value.into()));
        self.heaps_read = values.len();
        self.value as usize
    }

    /// A power of two above every value, and so above every xor of values.
    pub(super) fn ceiling<V: Value>(&mut self, values: &[V]) -> usize {
        (self.of(values) + 1).next_power_of_two()
    }
}
