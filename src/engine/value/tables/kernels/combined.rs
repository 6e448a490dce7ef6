//! Hands each kind of move to its kernel, and takes the mex of what they reach together.

use std::ops::Range;

use super::amounts::{Amounts, lanes_among};
use super::fixed_set::FixedSet;
use super::holes::StandIn;
use super::pages::{PAGE, gaps};
use super::rules::{HeapRules, Leaves, Windows};
use super::sliding::Sliding;
use super::sparse::{Moves, Sparse};
use super::splits::{Search, Split, SplitAmounts, Wide, for_each_xor};
use super::storage::{Halt, Largest, Value, grow, push};
use super::vector::{LANES, Vectors};
use crate::base::budget::{Budget, Stop};

/// The fewest heaps in a stage. Amounts are read, and methods chosen, between stages.
const SHORTEST_STAGE: usize = 64;
const LONGEST_STAGE: usize = 1 << 16;

/// The state of every kernel. Each catches up with the table when it is next used, so any of them may sit out some
/// heaps, and a heap may be started again after a [`Halt`].
#[derive(Debug)]
pub(super) struct Kernels {
    pub vectors: Vectors,
    pub stand_in: Option<StandIn>,
    /// The pages of further values that the next heap reaches. It is nearly always empty.
    also_reached: Vec<u64>,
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
    pub(super) fn new(vectors: Vectors, stand_in: Option<StandIn>) -> Self {
        Self {
            vectors,
            stand_in,
            also_reached: Vec::new(),
            plain: Amounts::default(),
            split_amounts: SplitAmounts::default(),
            largest: Largest::default(),
            intervals: Vec::new(),
            fixed_set: FixedSet::new(vectors),
            sliding: Sliding::default(),
            search: Search::new(vectors),
            wide: Wide::new(stand_in.map(|stand_in| stand_in.value)),
            sparse: Sparse::new(vectors),
        }
    }

    /// `also_reached` are values that the first new heap reaches besides.
    pub(super) fn extend<V: Value>(
        &mut self,
        values: &mut Vec<V>,
        end: usize,
        rules: &HeapRules,
        windows: &mut Windows,
        also_reached: &[u32],
        budget: &Budget,
    ) -> Result<(), Halt> {
        if values.is_empty() && end > 0 {
            push(values, 0)?;
        }
        self.also_reached.clear();
        for &value in also_reached {
            grow(&mut self.also_reached, value as usize / PAGE + 1, 0, budget)?;
            self.also_reached[value as usize / PAGE] |= 1 << (value as usize % PAGE);
        }
        while values.len() < end {
            budget.check()?;
            let stage = (values.len() / 8).clamp(SHORTEST_STAGE, LONGEST_STAGE).min(end - values.len());
            let stage = values.len()..values.len() + stage;
            budget.reserve(values, stage.len())?;
            self.plain.read(rules.amounts(Leaves::One), stage.end, budget)?;
            self.split_amounts.read(rules, stage.end, budget)?;
            let outcome = self.run_stage(values, stage.end, rules, windows, budget);
            self.stand_in.map_or(Ok(()), |stand_in| stand_in.require_above(values, stage.start))?;
            outcome?;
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
        let narrow = self.split_amounts.narrow();
        let is_usual = self.also_reached.is_empty() && !self.holes_may_cancel(values.len()..end);
        let only_singles =
            is_usual && rules.windows == 0 && self.plain.runs.is_empty() && !self.split_amounts.has_wide();
        let only_fixed_set = only_singles && narrow.is_empty();
        if only_singles && !only_fixed_set {
            let moves = Moves { clearing, plain: &self.plain.singles, splits: narrow };
            self.sparse.extend(values, end, &moves, &mut self.search, budget)?;
        } else {
            self.sparse.release();
        }
        while values.len() < end {
            let start = values.len();
            let largest = self.largest.of(values);
            self.fixed_set.begin_block(values, largest, &self.plain.singles, lanes_among(clearing, start), budget)?;
            let block = start..end.min(start + LANES);
            if only_fixed_set {
                self.fixed_set.finish_block(values, block.len())?;
            } else {
                for _ in block {
                    self.slide(values, rules.windows, windows, budget)?;
                    let value = self.next_value(values, budget)?;
                    push(values, value)?;
                    self.also_reached.clear();
                }
            }
        }
        Ok(())
    }

    /// Whether a narrow split of one of these heaps may leave two holes, whose stand-ins would xor to 0.
    #[inline]
    fn holes_may_cancel(&self, heaps: Range<usize>) -> bool {
        self.stand_in.is_some_and(|StandIn { first_hole, last_hole, .. }| {
            let may_cancel = |split: &Split| {
                split.amount + 2 * first_hole < heaps.end && heaps.start <= split.amount + 2 * last_hole
            };
            self.split_amounts.narrow().iter().any(may_cancel)
        })
    }

    /// Goes through all the narrow splits of the next heap, in place of the search.
    #[cold]
    fn mark_narrow_splits<V: Value>(&mut self, values: &[V], budget: &Budget) -> Result<(), Stop> {
        grow(&mut self.also_reached, self.largest.ceiling(values).div_ceil(PAGE), 0, budget)?;
        let hole = self.stand_in.map(|stand_in| stand_in.value);
        for split in self.split_amounts.narrow() {
            let rest = values.len().saturating_sub(split.amount);
            budget.spend(1 + rest as u64 / 8)?;
            for_each_xor(values, rest, split.unequal, hole, |value| {
                self.also_reached[value / PAGE] |= 1 << (value % PAGE)
            });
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
        let needs_marks = self.holes_may_cancel(values.len()..values.len() + 1);
        if needs_marks {
            self.mark_narrow_splits(values, budget)?;
        }
        let narrow = if needs_marks { &[] } else { self.split_amounts.narrow() };
        let has_wide = self.split_amounts.has_wide();
        if has_wide {
            self.wide.catch_up(values, self.largest.ceiling(values), &self.split_amounts, budget)?;
        }
        let mut read = |from| {
            let (page, mut bits) = self.sliding.first_open_page(from);
            bits |= self.fixed_set.page(values, page) | self.also_reached.get(page).unwrap_or(&0);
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
