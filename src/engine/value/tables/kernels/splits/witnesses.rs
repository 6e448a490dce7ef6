//! Chooses the splits that are most worth trying first, and marks their values.

use std::ops::Range;

use super::super::pages::PAGE;
use super::super::storage::{Value, grow, held};
use super::{Split, largest_small_part};
use crate::base::budget::{Budget, Stop};

/// Later heaps add few new values, and are slower to reach in memory.
const HEAPS_CONSIDERED: usize = 1 << 16;
/// The heaps that are marked together. Their marks should fit the first-level cache.
const BATCH: usize = 16;
/// The marks of values below this have places that fit a `u16`.
const SHORT_VALUES: usize = (1 << 16) / BATCH;
const MOST_MARKS: usize = 1 << 15;
/// How many heaps the witnesses are tried on, and how far apart they are.
const SAMPLES: usize = 8;
const SAMPLE_STEP: usize = 7;
/// What a split scores for a value that no other split gives.
const FULL_SCORE: u32 = 1 << 20;

/// A split of any later heap: one part has this `value`, and the other is the heap less `offset`.
#[derive(Debug, Clone, Copy)]
pub(in super::super) struct Witness {
    pub value: u32,
    pub offset: u32,
}

impl Witness {
    /// The values of the other part, for the batch at the next heap.
    #[inline]
    fn others<V>(self, values: &[V]) -> &[V; BATCH] {
        values[values.len() - self.offset as usize..].first_chunk().expect("the offset spans a batch")
    }
}

/// For the sparse kernel: the splits of up to `count` heaps, best first, each with its fixed part, the smaller one.
///
/// Splits taken in order mostly repeat the xors of a few frequent values. So these take turns among the values: the
/// first heap of every value, then the second of every value, and so on. That reaches all xors about equally often.
pub(in super::super) fn witnesses<V: Value>(values: &[V], splits: &[Split], count: usize) -> Vec<(usize, Witness)> {
    let end = (values.len() / 2).min(HEAPS_CONSIDERED);
    let mut occurrences = vec![0; end];
    let rank = |part: usize| {
        // Values beyond the number of heaps hardly repeat, so they can share a counter.
        let turn = &mut occurrences[values[part].index().min(end - 1)];
        *turn += 1;
        *turn * HEAPS_CONSIDERED as u32 + part as u32
    };
    let mut ranked: Vec<u32> = (1..end).map(rank).collect();
    keep_least(&mut ranked, count);
    let splits_with = |part: usize| {
        let usable = splits.iter().filter(move |split| 2 * part + split.amount < values.len());
        let offsets = usable.filter_map(move |split| u32::try_from(part + split.amount).ok());
        offsets.map(move |offset| (part, Witness { value: values[part].into(), offset }))
    };
    ranked.into_iter().map(|rank| rank as usize % HEAPS_CONSIDERED).flat_map(splits_with).collect()
}

/// Up to `count` splits that served some recent heaps well, best first. A split scores when it gives a value below the
/// heap's own, and the more so the fewer other splits give that value.
fn proven_witnesses<V: Value>(values: &[V], ceiling: usize, splits: &[Split], count: usize) -> Vec<Witness> {
    let samples = (1..values.len()).rev().step_by(SAMPLE_STEP).take(SAMPLES);
    let parts = (values.len() / 2).min(HEAPS_CONSIDERED);
    let mut scores = vec![0_u32; splits.len() * parts];
    let mut worth = vec![0_u32; ceiling];
    for heap in samples {
        let xors = |split: &Split| {
            let rest = heap.saturating_sub(split.amount);
            let small = &values[1..][..largest_small_part(rest, true).min(parts)];
            small.iter().zip(values[..rest].iter().rev()).map(|(small, large)| small.index() ^ large.index())
        };
        worth.fill(0);
        splits.iter().flat_map(xors).for_each(|value| worth[value] += 1);
        let (needed, needless) = worth.split_at_mut(values[heap].index());
        needed.iter_mut().for_each(|ways| *ways = FULL_SCORE / (*ways + 1));
        needless.fill(0);
        for (split, scores) in splits.iter().zip(scores.chunks_mut(parts.max(1))) {
            scores.iter_mut().zip(xors(split)).for_each(|(score, value)| *score += worth[value]);
        }
    }
    let scored = scores.into_iter().zip(0_u32..).filter(|&(score, _)| score > 0);
    let mut ranked: Vec<u64> = scored.map(|(score, place)| u64::from(!score) << 32 | u64::from(place)).collect();
    keep_least(&mut ranked, count);
    let witness = |rank: u64| {
        let split = splits[rank as u32 as usize / parts];
        let part = rank as u32 as usize % parts + 1;
        Some(Witness { value: values[part].into(), offset: u32::try_from(part + split.amount).ok()? })
    };
    ranked.into_iter().filter_map(witness).collect()
}

/// Keeps the `count` least items, in order.
fn keep_least<T: Ord>(items: &mut Vec<T>, count: usize) {
    if items.len() > count {
        items.select_nth_unstable(count);
        items.truncate(count);
    }
    items.sort_unstable();
}

/// The values that the witnesses give, for a batch of consecutive heaps. Each witness reads one run of the table for
/// the whole batch, which is about three times as fast as marking heap by heap.
#[derive(Debug, Default)]
pub(super) struct Marks {
    witnesses: Vec<Witness>,
    witnesses_expire: usize,
    /// The heaps that are marked.
    heaps: Range<usize>,
    /// For each value, a byte for each heap. Bytes are faster to mark than bits.
    marks: Vec<[u8; BATCH]>,
    /// The marks as bits. It is empty if marking did not seem worth while.
    pages: Vec<[u64; BATCH]>,
}

impl Marks {
    /// Makes sure that the next heap is in the batch, and if it starts one, marks about `count` splits of each heap.
    /// `ceiling` is a power of two above every value.
    pub(super) fn catch_up<V: Value>(
        &mut self,
        values: &[V],
        ceiling: usize,
        splits: &[Split],
        count: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let start = values.len();
        if self.heaps.contains(&start) {
            return Ok(());
        }
        self.heaps = start..start + BATCH;
        self.pages.clear();
        // Too few marks would not repay the clearing and packing.
        if count <= ceiling / 16 {
            return Ok(());
        }
        if start >= self.witnesses_expire {
            self.witnesses = proven_witnesses(values, ceiling, splits, MOST_MARKS.min(4 * count));
            self.witnesses.retain(|witness| witness.offset as usize >= BATCH);
            self.witnesses_expire = start + start / 8;
        }
        grow(&mut self.marks, ceiling.max(SHORT_VALUES + 1), [0; BATCH], budget)?;
        let witnesses = &self.witnesses[..count.min(self.witnesses.len())];
        match self.marks.as_flattened_mut().try_into() {
            Ok(marks) => mark_short(values, witnesses, marks),
            Err(_) => mark(values, witnesses, &mut self.marks),
        }
        let marks = &mut self.marks[..ceiling.max(PAGE)];
        self.pages.extend(marks.as_chunks().0.iter().map(pack_batch));
        marks.fill([0; BATCH]);
        Ok(())
    }

    /// One page of the values marked for a heap of the batch.
    #[inline]
    pub(super) fn page(&self, heap: usize, page: usize) -> u64 {
        self.pages.get(page).map_or(0, |batch| batch[heap - self.heaps.start])
    }

    pub(super) fn bytes(&self) -> usize {
        held(&self.witnesses) + held(&self.marks) + held(&self.pages)
    }
}

/// Not inlined, so that the loop has the registers to itself.
#[inline(never)]
fn mark<V: Value>(values: &[V], witnesses: &[Witness], marks: &mut [[u8; BATCH]]) {
    for witness in witnesses {
        for (heap, other) in witness.others(values).iter().enumerate() {
            marks[witness.value as usize ^ other.index()][heap] = 1;
        }
    }
}

/// As [`mark`], for values below [`SHORT_VALUES`]. The places are worked out four to a word, and need no bounds check.
#[inline(never)]
fn mark_short<V: Value>(values: &[V], witnesses: &[Witness], marks: &mut [u8; (SHORT_VALUES + 1) * BATCH]) {
    for witness in witnesses {
        let value = u64::from(witness.value) * 0x0001_0001_0001_0001;
        let word = |four: &[V; 4]| four.iter().rev().fold(0, |word, other| word << 16 | other.index() as u64);
        let fours = witness.others(values).as_chunks().0;
        let places: [u64; BATCH / 4] = std::array::from_fn(|index| (word(&fours[index]) ^ value) * BATCH as u64);
        for heap in 0..BATCH {
            marks[usize::from((places[heap / 4] >> (heap % 4 * 16)) as u16) + heap] = 1;
        }
    }
}

/// Turns one page of marks into a word for each heap.
fn pack_batch(marks: &[[u8; BATCH]; PAGE]) -> [u64; BATCH] {
    let mut words = [[0; 8]; BATCH];
    for (index, eight) in marks.as_chunks::<8>().0.iter().enumerate() {
        let bytes = eight.iter().rev().fold(0, |bytes, marks| bytes << 1 | u128::from_le_bytes(*marks));
        words.iter_mut().zip(bytes.to_le_bytes()).for_each(|(word, byte)| word[index] = byte);
    }
    words.map(u64::from_le_bytes)
}
