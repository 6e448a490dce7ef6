//! Marks the sums of two sets of numbers, a block at a time: each member of one set shifts the bits of the other.

use super::join::{CHUNK, join};
use super::numbers::{MARGIN, Subset, of_parity};
use crate::base::budget::Stop;

/// So many shifted blocks are joined in one pass.
const AT_ONCE: usize = 8;
/// The first and the most shifts between two looks at the block and the budget.
const FEWEST_SHIFTS: usize = 64;
const MOST_SHIFTS: usize = 1 << 14;
/// A list that is so many times shorter than the other set's costs next to nothing.
const NEGLIGIBLE: usize = 16;
const BYTES_PER_STEP: usize = 512;

#[derive(Default)]
pub(super) struct Sumset {
    /// Shifts that agree modulo 8 are joined as whole bytes, and only their union is shifted by bits.
    unions: [Vec<u8>; 8],
}

impl Sumset {
    /// Marks in `block`, which starts at the number `start`, the sums of the two subsets, and perhaps other sums of
    /// their sets. One subset is listed whole. No listed member lies past the block, or further below it than the other
    /// set has room for.
    ///
    /// The shorter lists are gone through, but only while a sum that they can give is unmarked. With the primes as
    /// amounts, the few even lost heaps give nearly all the odd sums, and the even ones fill up at once.
    pub(super) fn mark(
        &mut self,
        block: &mut [u64],
        start: usize,
        mut sets: [Subset; 2],
        spend: &mut dyn FnMut(u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        sets.sort_by_key(|set| set.len());
        let [few, many] = sets;
        // The sums that are still to be found with an even member of `few`.
        let mut wanted = 0;
        for (parity, list) in many.lists.into_iter().enumerate() {
            match list.filter(|list| list.len() <= few.len() / NEGLIGIBLE) {
                Some(list) => self.mark_while_wanted(block, start, few.bits, list, u64::MAX, spend)?,
                None => wanted |= of_parity(parity),
            }
        }
        for (list, wanted) in few.lists.into_iter().zip([wanted, wanted.rotate_left(1)]) {
            self.mark_while_wanted(block, start, many.bits, list.expect("it is listed whole"), wanted, spend)?;
        }
        Ok(())
    }

    fn mark_while_wanted(
        &mut self,
        block: &mut [u64],
        start: usize,
        bits: &[u8],
        mut shifts: &[u32],
        wanted: u64,
        spend: &mut dyn FnMut(u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut count = FEWEST_SHIFTS;
        while !shifts.is_empty() && block.iter().any(|word| wanted & !word != 0) {
            let (now, later) = shifts.split_at(count.min(shifts.len()));
            self.mark_shifted(block, start, bits, now);
            spend(Self::steps(block.len(), now.len()))?;
            (shifts, count) = (later, MOST_SHIFTS.min(4 * count));
        }
        Ok(())
    }

    fn mark_shifted(&mut self, block: &mut [u64], start: usize, bits: &[u8], shifts: &[u32]) {
        let len = 8 * block.len() + CHUNK;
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
                join(&mut self.unions[residue], bits, waiting[residue]);
            }
        }
        for residue in (0..8).filter(|&residue| counts[residue] > 0) {
            let union = &mut self.unions[residue];
            for &source in &waiting[residue][..counts[residue] % AT_ONCE] {
                join(union, bits, [source]);
            }
            let (lows, highs) = (union.as_chunks().0, union[1..].as_chunks().0);
            for ((word, low), high) in block.iter_mut().zip(lows).zip(highs) {
                *word |= u64::from_le_bytes(*low) >> residue | u64::from_le_bytes(*high) << (8 - residue);
            }
        }
    }

    /// What marking so many words takes.
    pub(super) fn steps(words: usize, shifts: usize) -> u64 {
        (8 * words + 2 * CHUNK) as u64 * (shifts + 4 * shifts.min(8)) as u64 / BYTES_PER_STEP as u64
    }
}
