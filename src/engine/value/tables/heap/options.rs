//! Finds a heap's options of one value from its game's shape and table, without running the rules.

use std::ops::Range;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::repeats::Period;
use crate::base::budget::{Budget, Stop};
use crate::base::problem::Fallible;
use crate::engine::common::Least;
use crate::engine::thresholds::STEPS_PER_LISTED_OPTION;
use crate::engine::value::tables::kernels::HeapTable;
use crate::flat::{Piece, Target, Term};
use crate::position::{Instance, Part, Position};
use crate::shape::{Analysis, HeapRules, Leaves};

/// An index is built once the scans have read the table this many times over.
const SCANS_PER_INDEX: u64 = 8;

/// An option's heaps in ascending order.
pub(crate) type Heapful = SmallVec<[u64; 2]>;

/// A table's heaps by value, for sums of very many heaps.
#[derive(Debug, Default)]
pub(crate) struct ValueIndex {
    steps_without: u64,
    /// Pairs of a value and a heap, sorted. Empty until it is worth building.
    sorted: Vec<(u32, u32)>,
}

impl ValueIndex {
    pub(super) fn count_scan(&mut self, steps: u64, table: &HeapTable, budget: &Budget) {
        self.steps_without += steps;
        let is_due = self.sorted.is_empty() && self.steps_without > SCANS_PER_INDEX * table.len() as u64;
        if is_due && budget.reserve(&mut self.sorted, table.len()).is_ok() {
            self.sorted.extend((0..table.len()).map(|heap| (table.get(heap), heap as u32)));
            self.sorted.sort_unstable();
        }
    }

    fn with_value(&self, value: u64) -> Option<&[(u32, u32)]> {
        let end_of = |value| self.sorted.partition_point(|pair| u64::from(pair.0) < value);
        (!self.sorted.is_empty()).then(|| &self.sorted[end_of(value)..end_of(value + 1)])
    }

    fn is_above_every_xor(&self, value: u64) -> bool {
        self.sorted.last().is_some_and(|largest| value >= (u64::from(largest.0) + 1).next_power_of_two())
    }
}

/// How the rules write a move that leaves no stones, which a shape does not tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Emptied {
    AsHeap,
    AsNothing,
    BothWays,
}

impl Emptied {
    /// `None` if a rule writes a sum that could hold empty heaps or cancelling pairs, as the shape leaves those out.
    pub(super) fn of(analysis: &Analysis) -> Option<Self> {
        let flat = analysis.flat.as_ref()?;
        let (mut as_heap, mut as_nothing) = (false, false);
        for rule in &flat.rules {
            match &rule.target {
                Target::Heaps { count, .. } => as_nothing |= *count == 0,
                Target::Sum(pieces) => match &pieces[..] {
                    [] => as_nothing = true,
                    [Piece::Part { other: None, copies: Term::Const(1), .. }] => as_heap = true,
                    _ => return None,
                },
            }
        }
        Some(match (as_heap, as_nothing) {
            (true, true) => Self::BothWays,
            (true, false) => Self::AsHeap,
            (false, _) => Self::AsNothing,
        })
    }
}

pub(crate) fn sum_of_heaps(game: &Rc<Instance>, heaps: &[u64]) -> Fallible<Position> {
    let mut sum = Position::default();
    heaps.iter().for_each(|&heap| sum.push(Part { instance: game, at: &[heap as i64] }, 1));
    sum.sorted()
}

pub(super) struct Finds<'a> {
    least: &'a mut Least<Heapful>,
    budget: &'a Budget,
    emptied: Emptied,
    has_emptied: bool,
}

impl<'a> Finds<'a> {
    pub(super) fn new(least: &'a mut Least<Heapful>, emptied: Emptied, budget: &'a Budget) -> Self {
        Self { least, budget, emptied, has_emptied: false }
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        self.has_emptied && self.emptied == Emptied::BothWays
    }

    fn offer(&mut self, heaps: Heapful) -> Result<(), Stop> {
        self.least.offer(heaps);
        self.budget.spend(STEPS_PER_LISTED_OPTION)
    }

    pub(super) fn offer_heap(&mut self, heap: u64) -> Result<(), Stop> {
        self.has_emptied |= heap == 0;
        self.offer(if heap == 0 && self.emptied != Emptied::AsHeap { smallvec![] } else { smallvec![heap] })
    }

    /// Whether an option that starts with these heaps is too late in the order to be wanted.
    #[inline]
    fn is_past(&self, start: &[u64]) -> bool {
        self.least.bar().is_some_and(|bar| start > &bar[..])
    }
}

pub(super) struct Scan<'a, 'f> {
    pub table: &'a HeapTable,
    pub period: Option<Period>,
    pub index: &'a ValueIndex,
    pub target: u64,
    pub finds: &'a mut Finds<'f>,
}

impl Scan<'_, '_> {
    pub(super) fn options(mut self, heap: u64, rules: &HeapRules, windows: &[Range<usize>]) -> Result<(), Stop> {
        if self.index.is_above_every_xor(self.target) {
            return Ok(());
        }
        let matching = self.index.with_value(self.target);
        let has_no_single = matching.is_some_and(|heaps| heaps.first().is_none_or(|first| u64::from(first.1) >= heap));
        // Heaps past the table are not in the index.
        let matching = matching.filter(|_| heap <= self.table.len() as u64);
        for window in windows.iter().filter(|_| !has_no_single) {
            self.single_heaps(window.start as u64..window.end as u64, matching)?;
        }
        for take in rules.takes.iter().filter(|take| take.leaves > Leaves::One || !has_no_single) {
            let runs = &take.amounts[..take.amounts.partition_point(|run| *run.start() as u64 <= heap)];
            // The largest amounts leave the least, which is what is listed first.
            for run in runs.iter().rev() {
                self.finds.budget.spend(1)?;
                let rests = heap.saturating_sub(*run.end() as u64)..heap - *run.start() as u64 + 1;
                let (count, gap) = match take.leaves {
                    Leaves::Nothing => {
                        self.single_heaps(rests.start..1, matching)?;
                        break;
                    }
                    Leaves::One if self.finds.is_past(&[rests.start.max(1)]) => break,
                    Leaves::One => {
                        self.single_heaps(rests.start.max(1)..rests.end, matching)?;
                        continue;
                    }
                    Leaves::Two => (2, 0),
                    Leaves::TwoUnequal => (2, 1),
                    Leaves::Many(count) => (count as u64, 0),
                };
                for rest in rests {
                    self.finds.budget.spend(1)?;
                    self.splits(&mut Heapful::new(), rest, count, gap, self.target)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn value(&self, heap: u64) -> u64 {
        let index = match self.period {
            Some(Period { period, preperiod, .. }) if heap >= self.table.len() as u64 => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.table.get(index as usize).into()
    }

    /// After this many heaps in a row without a find, the period rules out any more.
    fn patience(&self) -> u64 {
        self.period.map_or(u64::MAX, |period| period.preperiod + period.period + 1)
    }

    fn single_heaps(&mut self, range: Range<u64>, matching: Option<&[(u32, u32)]>) -> Result<(), Stop> {
        if let Some(matching) = matching {
            let matching = &matching[matching.partition_point(|pair| u64::from(pair.1) < range.start)..];
            let within = matching.iter().map(|pair| u64::from(pair.1)).take_while(|&heap| heap < range.end);
            return within.take(self.finds.least.wanted()).try_for_each(|heap| self.finds.offer_heap(heap));
        }
        let (patience, mut latest, mut found) = (self.patience(), range.start, 0);
        for heap in range {
            if heap - latest > patience || found == self.finds.least.wanted() {
                break;
            }
            self.finds.budget.spend(1)?;
            if self.value(heap) == self.target {
                (latest, found) = (heap, found + 1);
                self.finds.offer_heap(heap)?;
            }
        }
        Ok(())
    }

    /// Offers each way to follow `start` with `count` more heaps that add up to `rest`, each at least `gap` above
    /// the one before, and whose values xor to `target`. Gives whether there was one.
    fn splits(&mut self, start: &mut Heapful, rest: u64, count: u64, gap: u64, target: u64) -> Result<bool, Stop> {
        let least = start.last().map_or(1, |last| last + gap);
        let (patience, mut latest, mut has_found) = (self.patience(), least, false);
        for heap in least..=rest.saturating_sub(gap) / count {
            start.push(heap);
            let is_done = heap - latest > patience || self.finds.is_past(start);
            let others = target ^ self.value(heap);
            self.finds.budget.spend(1)?;
            let finds_one = match count {
                _ if is_done => false,
                2 if self.value(rest - heap) != others => false,
                2 => self.finds.offer(start.iter().copied().chain([rest - heap]).collect()).map(|()| true)?,
                _ => self.splits(start, rest - heap, count - 1, gap, others)?,
            };
            start.pop();
            if is_done {
                break;
            }
            if finds_one {
                (latest, has_found) = (heap, true);
            }
        }
        Ok(has_found)
    }
}
