//! The mathematics of games on one heap that have a shape. Nothing here decides when to compute.

mod closed_form;
mod options;
mod repeats;

use std::ops::Range;

use super::kernels::{self, HeapTable};
use crate::base::budget::{Budget, Stop};
use crate::engine::common::Least;
use crate::position::Cell;
use crate::shape::{Analysis, HeapRules, HeapShape};
pub(crate) use closed_form::ClosedForm;
use options::{Emptied, Finds, Scan};
pub(crate) use options::{Heapful, ValueIndex, sum_of_heaps};
pub use repeats::Period;
pub(crate) use repeats::{Theorem, seen_period};

const FIRST_PROOF: u64 = 256;
/// In passing, a proof is tried whenever the table has doubled, and past this length whenever it has grown fourfold.
const FREQUENT_PROOFS: u64 = 1 << 17;

/// How often a growing table is searched for a proven period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProofPace {
    InPassing,
    /// For when the period is the aim.
    Eager,
}

/// The values that the kernels have found, which a proven period makes endless.
pub(crate) struct HeapValues {
    shape: HeapShape,
    emptied: Option<Emptied>,
    table: HeapTable,
    /// The rules of the heaps below `rules_end`.
    rules: HeapRules,
    rules_end: usize,
    /// The first heap that the shape is known not to describe.
    shape_end: usize,
    theorem: Option<Theorem>,
    period: Option<Period>,
    /// The length at which a proof was last tried.
    proof_tried_at: u64,
}

impl HeapValues {
    pub(super) fn new(analysis: &Analysis, shape: &HeapShape) -> Self {
        Self {
            shape: shape.clone(),
            emptied: Emptied::of(analysis),
            table: HeapTable::new(),
            rules: HeapRules::default(),
            rules_end: 0,
            shape_end: usize::MAX,
            theorem: Theorem::of(analysis),
            period: None,
            proof_tried_at: 0,
        }
    }

    #[inline]
    pub(super) fn get(&self, heap: u64) -> Option<Cell> {
        let index = if heap < self.len() {
            heap
        } else {
            let Period { period, preperiod, .. } = self.period?;
            preperiod + (heap - preperiod) % period
        };
        Some(Cell::Number(self.table.get(index as usize).into()))
    }

    /// How many heaps are stored, as opposed to known by their period.
    #[inline]
    pub(crate) fn len(&self) -> u64 {
        self.table.len() as u64
    }

    /// Only a proven one.
    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    /// The period that shows in the heaps up to `last`, which are all stored.
    pub(crate) fn seen_period(&self, last: u64, budget: &Budget) -> Result<Option<Period>, Stop> {
        let cell = |heap| i64::from(self.table.get(heap));
        let step = |heap: usize| cell(heap) - heap.checked_sub(1).map_or(0, cell);
        seen_period(last as usize + 1, cell, step, budget)
    }

    /// Appends the values of these heaps, while they are known and are numbers.
    pub(super) fn copy_into(&self, heaps: Range<u64>, out: &mut Vec<u32>) {
        let len = self.len();
        let mut next = heaps.start;
        while next < heaps.end {
            let first = match self.period {
                _ if next < len => next,
                Some(Period { period, preperiod, .. }) => preperiod + (next - preperiod) % period,
                None => return,
            };
            let count = (len - first).min(heaps.end - next);
            self.table.copy_into(first as usize..(first + count) as usize, out);
            next += count;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.bytes()
    }

    /// `None` if there is no room for a copy.
    pub(super) fn stored(&self, budget: &Budget) -> Option<Vec<u32>> {
        let mut cells = Vec::new();
        budget.reserve(&mut cells, self.table.len()).ok()?;
        self.table.copy_into(0..self.table.len(), &mut cells);
        Some(cells)
    }

    pub(super) fn resume(&mut self, cells: &[u32]) {
        self.table = HeapTable::resume(cells);
    }

    pub(super) fn least_reach(&self, heap: u64) -> u64 {
        self.shape.least_reach(heap)
    }

    /// Names the kernels that the heaps below `end` get at first.
    pub(super) fn method_name(&mut self, end: u64, budget: &Budget) -> Result<String, Stop> {
        self.read_rules(end.min(self.next_proof(ProofPace::InPassing)).min(FREQUENT_PROOFS) as usize, budget)?;
        Ok(kernels::method_name(self.shape.finite().unwrap_or(&self.rules)))
    }

    /// Whether there are more heaps that only the kernels can give.
    pub(super) fn can_grow(&self) -> bool {
        self.period.is_none() && self.table.len() < self.shape_end
    }

    /// `None` if no period can be proven.
    pub(super) fn fewest_heaps_for_proof(&self) -> Option<u64> {
        self.theorem.map(Theorem::fewest_heaps)
    }

    /// The length at which a proof is next tried.
    pub(super) fn next_proof(&self, pace: ProofPace) -> u64 {
        let Some(fewest) = self.fewest_heaps_for_proof() else { return u64::MAX };
        let next = match (pace, self.proof_tried_at) {
            (ProofPace::Eager, tried_at) => tried_at + tried_at / 4,
            (_, tried_at @ ..FREQUENT_PROOFS) => 2 * tried_at,
            (_, tried_at) => 4 * tried_at,
        };
        next.max(FIRST_PROOF).max(fewest)
    }

    /// Grows the table to `end` heaps, or until its period is proven or the shape stops holding. After a stop it can
    /// go on.
    pub(super) fn grow(&mut self, end: u64, pace: ProofPace, budget: &Budget) -> Result<(), Stop> {
        while self.period.is_none() {
            let next_proof = self.next_proof(pace);
            if self.len() >= next_proof {
                self.try_proof(budget)?;
            } else if self.len() < end && self.can_grow() {
                self.extend(end.min(next_proof) as usize, budget)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn try_proof(&mut self, budget: &Budget) -> Result<(), Stop> {
        if let Some(theorem) = self.theorem.filter(|_| self.period.is_none() && self.proof_tried_at < self.len()) {
            self.period = theorem.prove(self.table.len(), |heap| self.table.get(heap).into(), budget)?;
            self.proof_tried_at = self.len();
        }
        Ok(())
    }

    fn extend(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        self.read_rules(end, budget)?;
        let end = end.min(self.shape_end);
        if end > self.table.len() {
            self.table.extend(end, &self.rules, &mut |heap, windows| self.shape.windows(heap, windows), budget)?;
            if self.table.len() < end {
                // A stop looks like a window that fails, but must not end the shape for good.
                budget.check()?;
                self.shape_end = self.table.len();
            }
        }
        Ok(())
    }

    fn read_rules(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        self.shape.set_budget(budget);
        if end > self.rules_end {
            let (rules, holds_below) = self.shape.rules_below(end, budget)?;
            self.rules = rules;
            self.rules_end = end;
            if holds_below < end {
                self.shape_end = self.shape_end.min(holds_below);
            }
        }
        Ok(())
    }

    /// Offers the options of a known heap that have the target value. Gives false where only the rules can tell.
    pub(crate) fn options_worth(
        &mut self,
        heap: u64,
        target: u64,
        index: &mut ValueIndex,
        found: &mut Least<Heapful>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Some(emptied) = self.emptied else { return Ok(false) };
        if self.shape.finite().is_none() {
            self.read_rules(self.table.len(), budget)?;
            if self.table.len() > self.shape_end {
                return Ok(false);
            }
        }
        let mut windows = vec![0..0; self.shape.finite().unwrap_or(&self.rules).windows];
        if !windows.is_empty() && !self.shape.windows(heap as usize, &mut windows) {
            return Ok(false);
        }
        let start = budget.steps();
        let mut finds = Finds::new(found, emptied, budget);
        let scan = Scan { table: &self.table, period: self.period, index, target, finds: &mut finds };
        let scanned = scan.options(heap, self.shape.finite().unwrap_or(&self.rules), &windows);
        index.count_scan(budget.steps() - start, &self.table, budget);
        if finds.is_ambiguous() { Ok(false) } else { scanned.map(|()| true) }
    }
}
