//! A row of bits that is read 64 at a time from any place, and that can leap over a stretch of set bits.

use crate::base::budget::{Budget, Stop};

pub(super) struct Flags {
    /// The last is never full.
    words: Vec<u64>,
    /// For a full word, how many of the next ones are known to be full.
    leaps: Vec<u32>,
}

impl Flags {
    pub(super) const BYTES_PER_WORD: usize = size_of::<u64>() + size_of::<u32>();

    /// Reading and setting may start at any place up to `len`.
    pub(super) fn new(len: u128, budget: &Budget) -> Result<Self, Stop> {
        budget.require(len / 64, Self::BYTES_PER_WORD)?;
        let too_long = |_| budget.out_of_memory();
        let words = u32::try_from(len / 64 + 3).map_err(too_long)? as usize;
        usize::try_from(len + 192).map_err(too_long)?;
        Ok(Self { words: vec![0; words], leaps: vec![0; words] })
    }

    #[inline]
    pub(super) fn word_from(&self, place: usize) -> u64 {
        let pair = &self.words[place / 64..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (place % 64)) as u64
    }

    #[inline]
    pub(super) fn set_from(&mut self, place: usize, bits: u64) {
        let (pair, shifted) = (&mut self.words[place / 64..][..2], u128::from(bits) << (place % 64));
        pair[0] |= shifted as u64;
        pair[1] |= (shifted >> 64) as u64;
    }

    /// The first place from this one on whose word is not full.
    #[inline]
    pub(super) fn leap_from(&mut self, place: usize) -> usize {
        let mut open = place / 64;
        while self.words[open] == u64::MAX {
            open += 1 + self.leaps[open] as usize;
        }
        let mut word = place / 64;
        while word < open {
            word += 1 + std::mem::replace(&mut self.leaps[word], (open - word - 1) as u32) as usize;
        }
        place.max(64 * open)
    }

    /// Only for flags that never leap.
    pub(super) fn clear(&mut self) {
        self.words.fill(0);
    }

    pub(super) fn words(&self) -> usize {
        self.words.len()
    }
}
