//! The division of values into common and rare, and the keys that stand for them.

use super::super::vector::KEYS;

/// The bit of a key that says its value is common. The bits below it are the value's *code*.
pub(super) const COMMON: usize = KEYS / 2;
/// The kernel stops at a value this large. That leaves room for the code of the next one.
pub(super) const VALUE_LIMIT: usize = COMMON;

/// A value is common if an odd number of its bits are in `mask`. In a coding that *alternates* it is the other way
/// round at every second heap.
///
/// A code is a value without the mask's lowest bit, which the class determines. Codes keep the order of the values of
/// their class, and the key of a split's value is the xor of the keys of its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Coding {
    /// Not 0.
    pub mask: usize,
    /// If the coding alternates, the parity of every splitting amount. Heaps of the other parity are turned round.
    pub alternation: Option<usize>,
}

impl Coding {
    /// 1 if the classes are turned round at this heap, and otherwise 0.
    #[inline]
    pub(super) fn turn(self, heap: usize) -> usize {
        self.alternation.map_or(0, |parity| (heap + parity) % 2)
    }

    #[inline]
    pub(super) fn key(self, value: usize, heap: usize) -> usize {
        let below = self.bits_below_dropped();
        ((self.parity(value) ^ self.turn(heap)) * COMMON) | (value >> 1 & !below) | (value & below)
    }

    pub(super) fn value(self, key: usize, heap: usize) -> usize {
        let code = key % COMMON;
        let below = self.bits_below_dropped();
        let others = (code & !below) << 1 | (code & below);
        others | ((self.parity(others) ^ self.turn(heap) ^ (key / COMMON)) * (below + 1))
    }

    /// What to xor a value's key with, to get its key at a heap larger by `amount`.
    pub(super) fn shift(self, amount: usize) -> usize {
        (self.turn(0) ^ self.turn(amount)) * COMMON
    }

    /// How many values less than `value` are rare at this heap.
    pub(super) fn rare_below(self, value: usize, heap: usize) -> usize {
        // Within each class the values ascend with their codes, so the count can be built bit by bit.
        (0..COMMON.ilog2()).rev().fold(0, |count, bit| {
            let more = count | 1 << bit;
            if self.value(more - 1, heap) < value { more } else { count }
        })
    }

    #[inline]
    fn parity(self, value: usize) -> usize {
        (value & self.mask).count_ones() as usize % 2
    }

    #[inline]
    fn bits_below_dropped(self) -> usize {
        (1 << self.mask.trailing_zeros()) - 1
    }
}
