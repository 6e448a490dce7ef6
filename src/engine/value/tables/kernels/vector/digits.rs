//! Values laid out for a search by byte shuffles: each of their bytes in a plane of its own.

use super::super::storage::{Value, grow, held};
use super::LANES;
use crate::base::budget::{Budget, Stop};

/// How many values one search can look for.
pub(in super::super) const TARGETS: usize = 8;
const MOST_BYTES: usize = 4;
/// For each nibble, a table with every bit set at that place and none elsewhere.
const ONLY: [[u8; 16]; 16] = {
    let (mut tables, mut nibble) = ([[0; 16]; 16], 0);
    while nibble < 16 {
        tables[nibble][nibble] = u8::MAX;
        nibble += 1;
    }
    tables
};

/// A sequence of values, in as many planes as they need.
#[derive(Debug, Default)]
pub(in super::super) struct Digits {
    /// The planes, `stride` apart. That is a whole number of blocks, so a load aligned in one is aligned in all.
    planes: Vec<u8>,
    stride: usize,
    len: usize,
}

/// A stretch of each plane of some [`Digits`].
pub(super) type Run<'a, const BYTES: usize> = [&'a [u8]; BYTES];

impl Digits {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Appends values. They, and all before them, must be below `ceiling`, which is a power of two.
    #[inline]
    pub fn append<V: Value>(
        &mut self,
        values: impl ExactSizeIterator<Item = V> + Clone,
        ceiling: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let planes = nibbles_below(ceiling).div_ceil(2);
        let len = self.len + values.len();
        if len > self.stride || planes * self.stride > self.planes.len() {
            self.make_room(planes, len, budget)?;
        }
        for byte in 0..planes {
            for (digit, value) in self.planes[byte * self.stride + self.len..].iter_mut().zip(values.clone()) {
                *digit = (value.index() >> (8 * byte)) as u8;
            }
        }
        self.len = len;
        Ok(())
    }

    /// Spreads the planes out to hold more than `len` values, and adds planes of zeros up to `planes`.
    #[cold]
    fn make_room(&mut self, planes: usize, len: usize, budget: &Budget) -> Result<(), Stop> {
        let stride = self.stride.max((len + len / 8).next_multiple_of(LANES));
        let old_planes = self.planes.len().checked_div(self.stride).unwrap_or(0);
        grow(&mut self.planes, planes * stride, 0, budget)?;
        for byte in (1..old_planes).rev() {
            self.planes.copy_within(byte * self.stride..byte * self.stride + self.len, byte * stride);
        }
        self.stride = stride;
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        held(&self.planes)
    }

    #[inline]
    pub(super) fn run<const BYTES: usize>(&self, from: usize, len: usize) -> Run<'_, BYTES> {
        std::array::from_fn(|byte| &self.planes[byte * self.stride..][..self.len][from..][..len])
    }
}

fn nibbles_below(ceiling: usize) -> usize {
    (ceiling.ilog2() as usize).div_ceil(4).max(2)
}

/// The values that a search looks for, each in a slot.
#[derive(Debug)]
pub(in super::super) struct Targets {
    pub(super) nibbles: usize,
    pub(super) values: [usize; TARGETS],
    /// For each nibble of a value, and each thing it can be, a bit for every slot that agrees.
    pub(super) slots_by_nibble: [[u8; 16]; 2 * MOST_BYTES],
}

impl Targets {
    /// Zeros in every slot, for a search among values below `ceiling`.
    pub fn new(ceiling: usize) -> Self {
        let zeros = std::array::from_fn(|nibble| if nibble == 0 { u8::MAX } else { 0 });
        Self { nibbles: nibbles_below(ceiling), values: [0; TARGETS], slots_by_nibble: [zeros; 2 * MOST_BYTES] }
    }

    /// The value must be below the ceiling.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: usize) {
        self.values[slot] = value;
        let bit = 1 << slot;
        for (index, slots) in self.slots_by_nibble[..self.nibbles].iter_mut().enumerate() {
            // A table is written whole, as the search would stall reading one just after a write to a single byte.
            let agrees = &ONLY[value >> (4 * index) & 15];
            *slots = std::array::from_fn(|nibble| slots[nibble] & !bit | agrees[nibble] & bit);
        }
    }
}
