//! Hands each kind of move to its kernel, and takes the mex of what they reach together.

use std::ops::Range;

use super::amounts::{Amounts, lanes_among};
use super::fixed_set::FixedSet;
use super::pages::gaps;
use super::rules::{HeapRules, Leaves, Windows};
use super::sliding::Sliding;
use super::sparse::{Moves, Sparse};
use super::splits::{Search, SplitAmounts, Wide};
use super::storage::{Halt, Largest, Value, push};
use super::vector::{LANES, Vectors};
use crate::base::budget::Budget;

/// The fewest heaps in a stage. Amounts are read, and methods chosen, between stages.
const SHORTEST_STAGE: usize = 64;
const LONGEST_STAGE: usize = 1 << 16;

/// The state of every kernel. Each catches up with the table when it is next used, so any of them may sit out some
/// heaps, and a heap may be started again after a [`Halt`].
#[derive(Debug)]
pub(super) struct Kernels {
    /// The amounts that leave one heap.
    plain: Amounts,
    split_amounts: SplitAmounts,
    largest: Largest,
    /// The ranges of target heaps: the windows, and then the long runs of plain amounts.
    intervals: Vec<Range<usize>>,
    fixed_set: FixedSet,
    sliding: Sliding,
    search: Search,
    wide: Wide,
    pub sparse: Sparse,
}

impl Kernels {
    pub(super) fn new(vectors: Vectors) -> Self {
        Self {
            plain: Amounts::default(),
            split_amounts: SplitAmounts::default(),
            largest: Largest::default(),
            intervals: Vec::new(),
            fixed_set: FixedSet::new(vectors),
            sliding: Sliding::default(),
            search: Search::new(vectors),
            wide: Wide::default(),
            sparse: Sparse::new(vectors),
        }
    }

    pub(super) fn extend<V: Value>(
        &mut self,
        values: &mut Vec<V>,
        end: usize,
        rules: &HeapRules,
        windows: &mut Windows,
        budget: &Budget,
    ) -> Result<(), Halt> {
        if values.is_empty() && end > 0 {
            push(values, 0)?;
        }
        while values.len() < end {
            budget.check()?;
            let stage = (values.len() / 8).clamp(SHORTEST_STAGE, LONGEST_STAGE).min(end - values.len());
            let stage_end = values.len() + stage;
            budget.reserve(values, stage)?;
            self.plain.read(rules.amounts(Leaves::One), stage_end, budget)?;
            self.split_amounts.read(rules, stage_end, budget)?;
            self.run_stage(values, stage_end, rules, windows, budget)?;
            budget.advance_to(values.len() as u64);
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        let amounts = self.plain.bytes() + self.split_amounts.bytes();
        let splits = self.search.bytes() + self.wide.bytes() + self.sparse.bytes();
        amounts + splits + self.fixed_set.bytes() + self.sliding.bytes()
    }

    fn run_stage<V: Value>(
        &mut self,
        values: &mut Vec<V>,
        end: usize,
        rules: &HeapRules,
        windows: &mut Windows,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let clearing = rules.amounts(Leaves::Nothing);
        let only_singles = rules.windows == 0 && self.plain.runs.is_empty() && !self.split_amounts.has_wide();
        let narrow = self.split_amounts.narrow();
        let only_fixed_set = only_singles && narrow.is_empty();
        if only_singles && !only_fixed_set {
            let moves = Moves { clearing, plain: &self.plain.singles, splits: narrow };
            self.sparse.extend(values, end, &moves, &mut self.search, budget)?;
        } else {
            self.sparse.release();
        }
        while values.len() < end {
            let (start, largest) = (values.len(), self.largest.of(values));
            self.fixed_set.begin_block(values, largest, &self.plain.singles, lanes_among(clearing, start), budget)?;
            let block = start..end.min(start + LANES);
            if only_fixed_set {
                self.fixed_set.finish_block(values, block.len())?;
            } else {
                for _ in block {
                    self.slide(values, rules.windows, windows, budget)?;
                    let value = self.next_value(values, budget)?;
                    push(values, value)?;
                }
            }
        }
        Ok(())
    }

    /// Moves the sliding intervals to the next heap.
    fn slide<V: Value>(
        &mut self,
        values: &[V],
        window_count: usize,
        windows: &mut Windows,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let heap = values.len();
        self.intervals.resize(window_count, 0..0);
        if window_count > 0 && !windows(heap, &mut self.intervals) {
            return Err(Halt::NoWindows);
        }
        let targets = |first: usize, last: usize| heap.saturating_sub(last).max(1)..(heap + 1).saturating_sub(first);
        self.intervals.extend(self.plain.runs.iter().map(|run| targets(*run.start(), *run.end())));
        Ok(self.sliding.move_to(values, &self.intervals, budget)?)
    }

    /// The value of the next heap: the least that the cheap kernels leave open and the search cannot reach either.
    fn next_value<V: Value>(&mut self, values: &[V], budget: &Budget) -> Result<usize, Halt> {
        let (narrow, has_wide) = (self.split_amounts.narrow(), self.split_amounts.has_wide());
        if has_wide {
            self.wide.catch_up(values, self.largest.ceiling(values), &self.split_amounts, budget)?;
        }
        let mut read = |from| {
            let (page, mut bits) = self.sliding.first_open_page(from);
            bits |= self.fixed_set.page(values, page);
            if has_wide && bits != u64::MAX {
                bits |= self.wide.page(&self.split_amounts, values.len(), page);
            }
            (page, bits)
        };
        let value = if narrow.is_empty() {
            gaps(&mut read).next()
        } else {
            self.search.mex(values, self.largest.ceiling(values), narrow, read, budget)?
        };
        Ok(value.expect("a finite set has gaps"))
    }
}
