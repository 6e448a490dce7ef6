//! Marks the sums of two sets of numbers, a block at a time: each member of one set shifts the bits of the other.

use crate::base::budget::{Budget, Stop};

/// The most sums that are marked at once. A few blocks stay in the fastest cache.
pub(super) const BLOCK: usize = 1 << 15;
/// A shifted block ends within this many bytes past its length.
const SPILL: usize = 16;
/// The zeros on either side of a set's bits, so that a block may hang over its ends.
const MARGIN: usize = BLOCK / 8 + 2 * SPILL;
/// So many shifted blocks are joined in one pass.
const AT_ONCE: usize = 8;
const BYTES_PER_STEP: usize = 512;

/// A set of numbers, in bytes so that a shift by a multiple of 8 is only an address.
#[derive(Default)]
pub(super) struct Bits(Vec<u8>);

impl Bits {
    pub(super) fn make_room_below(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        let missing = (end / 8 + 2 * MARGIN).saturating_sub(self.0.len());
        budget.reserve(&mut self.0, missing)?;
        self.0.resize(self.0.len() + missing, 0);
        Ok(())
    }

    pub(super) fn insert(&mut self, number: usize) {
        self.0[MARGIN + number / 8] |= 1 << (number % 8);
    }

    #[inline]
    pub(super) fn contains(&self, number: usize) -> bool {
        self.0[MARGIN + number / 8] >> (number % 8) & 1 == 1
    }

    /// The 64 numbers from `64 * index` on.
    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        word_at(&self.0, MARGIN + 8 * index)
    }

    #[inline]
    pub(super) fn set_word(&mut self, index: usize, word: u64) {
        self.0[MARGIN + 8 * index..][..8].copy_from_slice(&word.to_le_bytes());
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.capacity()
    }
}

#[inline]
fn word_at(bytes: &[u8], place: usize) -> u64 {
    u64::from_le_bytes(*bytes[place..].first_chunk().expect("there is a margin"))
}

/// Shifts that agree modulo 8 are joined as whole bytes, and only their union is shifted by bits.
#[derive(Default)]
pub(super) struct Sumset {
    unions: [Vec<u8>; 8],
}

impl Sumset {
    /// Marks in `block`, which starts at the number `start`, each member of `bits` plus each of `shifts`. The shifts
    /// lie below the block's end, and `bits` has room up to `start` less the least of them.
    pub(super) fn mark(&mut self, block: &mut [u64], start: usize, bits: &Bits, shifts: &[u32]) {
        let len = 8 * block.len() + SPILL;
        let mut waiting = [[0; AT_ONCE]; 8];
        let mut counts = [0; 8];
        for &shift in shifts {
            let source = 8 * MARGIN + start - shift as usize;
            let (residue, count) = (source % 8, counts[source % 8]);
            if count == 0 {
                self.unions[residue].clear();
                self.unions[residue].resize(len, 0);
            }
            waiting[residue][count % AT_ONCE] = source / 8;
            counts[residue] += 1;
            if counts[residue] % AT_ONCE == 0 {
                join(&mut self.unions[residue], &bits.0, waiting[residue]);
            }
        }
        for residue in (0..8).filter(|&residue| counts[residue] > 0) {
            let union = &mut self.unions[residue];
            for &source in &waiting[residue][..counts[residue] % AT_ONCE] {
                join(union, &bits.0, [source]);
            }
            let (lows, highs) = (union.as_chunks().0, union[1..].as_chunks().0);
            for ((word, low), high) in block.iter_mut().zip(lows).zip(highs) {
                *word |= u64::from_le_bytes(*low) >> residue | u64::from_le_bytes(*high) << (8 - residue);
            }
        }
    }

    /// What marking so many words takes.
    pub(super) fn steps(words: usize, shifts: usize) -> u64 {
        (8 * words + 4 * SPILL) as u64 * (shifts + 4 * shifts.min(8)) as u64 / BYTES_PER_STEP as u64
    }
}

#[inline]
fn join<const COUNT: usize>(union: &mut [u8], bytes: &[u8], sources: [usize; COUNT]) {
    let union = union.as_chunks_mut::<SPILL>().0;
    let sources = sources.map(|source| &bytes[source..].as_chunks::<SPILL>().0[..union.len()]);
    for (index, joined) in union.iter_mut().enumerate() {
        let mut all = *joined;
        for source in &sources {
            all = std::array::from_fn(|byte| all[byte] | source[index][byte]);
        }
        *joined = all;
    }
}
