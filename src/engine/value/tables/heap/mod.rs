//! The table of a game on one heap that a kernel fills, and that a proven period makes endless.

pub(crate) mod closed_form;
pub(crate) mod repeats;

use std::ops::Range;
use std::time::{Duration, Instant};

use super::kernels::{HeapTable, method_name};
use super::{BIG_TABLE, Method, Need, as_task};
use crate::base::budget::{Budget, Stop};
use crate::engine::value::known::GameState;
use crate::engine::value::periods::Theorem;
use crate::engine::{Config, Period, StoredTable};
use crate::shape::{Analysis, HeapRules, HeapShape, Shape};

pub(super) const ENCODING: &str = "heap values 1";
const MOST_HEAPS: u64 = u32::MAX as u64;
/// Rising requests extend the table by at least this share of it.
const OVERSHOOT: u64 = 32;
const FIRST_PROOF: usize = 256;
/// A proof is tried whenever the table has doubled, and past this length whenever it has grown fourfold.
const FREQUENT_PROOFS: usize = 1 << 17;
/// How long, and how far, a period is sought for a heap that no table can hold.
const SEEKING_TIME: Duration = Duration::from_secs(1);
const SEEKING_HEAPS: usize = 1 << 26;
/// With a store, the table grows in steps of about this long.
const STEP_TIME: Duration = Duration::from_millis(250);
const FIRST_STEP: usize = 4096;

pub(crate) struct Heaps {
    table: HeapTable,
    /// The rules of the heaps below `rules_end`.
    rules: HeapRules,
    rules_end: usize,
    /// The first heap that the shape is known not to describe.
    shape_end: usize,
    theorem: Option<Theorem>,
    period: Option<Period>,
    /// The length at which a proof was last tried.
    proof_tried_at: usize,
    has_sought_period: bool,
}

impl Heaps {
    pub(super) fn new(shape: &HeapShape) -> Self {
        Self {
            table: HeapTable::new(),
            rules: HeapRules::default(),
            rules_end: 0,
            shape_end: usize::MAX,
            theorem: shape.finite().and_then(Theorem::covering),
            period: None,
            proof_tried_at: 0,
            has_sought_period: false,
        }
    }

    #[inline]
    pub(crate) fn get(&self, heap: u64) -> Option<u64> {
        let index = if heap < self.table.len() as u64 {
            heap
        } else {
            let Period { period, preperiod, .. } = self.period?;
            preperiod + (heap - preperiod) % period
        };
        Some(self.table.get(index as usize).into())
    }

    /// The heaps that are stored, as opposed to known by their period.
    pub(crate) fn table(&self) -> &HeapTable {
        &self.table
    }

    pub(crate) fn period(&self) -> Option<Period> {
        self.period
    }

    pub(super) fn copy_into(&self, heaps: Range<u64>, out: &mut Vec<u32>) {
        let (len, mut next) = (self.table.len() as u64, heaps.start);
        while next < heaps.end {
            let (first, end) = match self.period {
                _ if next < len => (next, len),
                Some(Period { period, preperiod, .. }) => (preperiod + (next - preperiod) % period, len),
                None => return,
            };
            let count = (end - first).min(heaps.end - next);
            self.table.copy_into(first as usize..(first + count) as usize, out);
            next += count;
        }
    }

    /// Rules that list every amount of the heaps that [`Heaps::get`] knows, if the shape bears them out.
    pub(crate) fn known_rules(&mut self, shape: &mut HeapShape, budget: &Budget) -> Result<bool, Stop> {
        self.read_rules(shape, self.table.len(), budget)?;
        Ok(self.table.len() <= self.shape_end)
    }

    pub(crate) fn rules(&self) -> &HeapRules {
        &self.rules
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.bytes()
    }

    pub(super) fn stored(&self, budget: &Budget) -> Option<StoredTable> {
        let mut cells = Vec::new();
        budget.reserve(&mut cells, self.table.len()).ok()?;
        self.table.copy_into(0..self.table.len(), &mut cells);
        Some(StoredTable { sizes: vec![cells.len()], cells })
    }

    fn read_rules(&mut self, shape: &mut HeapShape, end: usize, budget: &Budget) -> Result<(), Stop> {
        if end > self.rules_end {
            let (rules, holds_below) = shape.rules_below(end, budget)?;
            (self.rules, self.rules_end) = (rules, end);
            if holds_below < end {
                self.shape_end = self.shape_end.min(holds_below);
            }
        }
        Ok(())
    }

    fn extend(&mut self, shape: &mut HeapShape, end: usize, budget: &Budget) -> Result<(), Stop> {
        let end = end.min(self.shape_end);
        if end > self.table.len() {
            self.table.extend(end, &self.rules, &mut |heap, windows| shape.windows(heap, windows), budget)?;
            if self.table.len() < end {
                self.shape_end = self.table.len();
            }
        }
        Ok(())
    }

    /// The length at which a proof is next tried. A period that is itself the aim is looked for more often.
    fn next_proof(&self, is_the_aim: bool) -> usize {
        let (Some(theorem), tried_at) = (self.theorem, self.proof_tried_at) else { return usize::MAX };
        let next = match tried_at {
            _ if is_the_aim => tried_at + tried_at / 4,
            ..FREQUENT_PROOFS => 2 * tried_at,
            _ => 4 * tried_at,
        };
        next.max(FIRST_PROOF).max(theorem.fewest_heaps())
    }
}

impl GameState {
    pub(crate) fn heaps(&mut self) -> Option<(&mut Heaps, &mut HeapShape)> {
        match (&mut self.method, &mut self.analysis) {
            (Method::Heaps(heaps), Some(Analysis { shape: Shape::Heap(shape), .. })) => Some((heaps, shape)),
            _ => None,
        }
    }

    pub(super) fn cover_heaps(&mut self, end: u64, need: Need, config: &Config, budget: &Budget) -> Result<(), Stop> {
        if u128::from(end) >= BIG_TABLE {
            self.resume_heaps(config, budget)?;
        }
        let credit = self.kernel_credit();
        let Method::Heaps(heaps) = &self.method else { return Ok(()) };
        let (len, next_proof) = (heaps.table.len() as u64, heaps.next_proof(false) as u64);
        if heaps.period.is_some() || end <= len || len >= heaps.shape_end as u64 {
            return Ok(());
        }
        let end = if end > MOST_HEAPS || !self.has_room((end - len).into(), 1, budget) {
            return if need == Need::Speculative { Ok(()) } else { self.seek_period(config, budget) };
        } else if u128::from(end - len) <= credit {
            if need == Need::Table { end } else { end.max(len + len / OVERSHOOT + OVERSHOOT).min(MOST_HEAPS) }
        } else if next_proof < end && u128::from(next_proof.saturating_sub(len)) <= credit {
            // The heap is out of reach for now, but a period may bring it in.
            (len + credit as u64).min(end)
        } else {
            return Ok(());
        };
        let (game, new) = (self.game.clone(), u128::from(end - len));
        let result = as_task(&game, new, end.into(), need, budget, || self.grow(end as usize, false, config, budget));
        self.after_fill(new, result)
    }

    /// Tabulates the heaps up to `last`, or as many as a proof of their period needs.
    pub(crate) fn grow_to_proof(&mut self, last: u64, config: &Config, budget: &Budget) -> Result<(), Stop> {
        let (game, end) = (self.game.clone(), u128::from(last) + 1);
        if end >= BIG_TABLE {
            self.resume_heaps(config, budget)?;
        }
        if let Method::Heaps(Heaps { table, theorem, .. }) = &self.method {
            let surely_needed = end.min(theorem.map_or(end, |theorem| theorem.fewest_heaps() as u128));
            budget.require(surely_needed.saturating_sub(table.len() as u128), 1)?;
        }
        let most = end.min(MOST_HEAPS.into()) as usize;
        as_task(&game, end, end, Need::Table, budget, || self.grow(most, true, config, budget))?;
        self.try_proof(config, budget)
    }

    /// Spends a moment, once, on a proof.
    pub(crate) fn seek_period(&mut self, config: &Config, budget: &Budget) -> Result<(), Stop> {
        self.resume_heaps(config, budget)?;
        let Method::Heaps(heaps) = &self.method else { return Ok(()) };
        let most = SEEKING_HEAPS.min((budget.max_memory() / 16) as usize);
        if heaps.has_sought_period || heaps.theorem.is_none_or(|theorem| theorem.fewest_heaps() > most) {
            return Ok(());
        }
        if self.grow(most, true, config, &budget.briefly(SEEKING_TIME)).is_err() {
            budget.check()?;
        }
        self.try_proof(config, budget)?;
        if let Method::Heaps(heaps) = &mut self.method {
            heaps.has_sought_period = true;
        }
        Ok(())
    }

    fn resume_heaps(&mut self, config: &Config, budget: &Budget) -> Result<(), Stop> {
        if let Method::Heaps(heaps) = &mut self.method
            && let Some(stored) = self.keeping.load(config, &self.game, ENCODING)
            && stored.cells.len() > heaps.table.len()
        {
            heaps.table = HeapTable::resume(&stored.cells);
            self.try_proof(config, budget)?;
        }
        Ok(())
    }

    /// Grows the table to `end`, or until its period is proven or the shape stops holding.
    fn grow(&mut self, end: usize, aims_at_period: bool, config: &Config, budget: &Budget) -> Result<(), Stop> {
        let mut step = if config.store.is_some() { FIRST_STEP } else { usize::MAX };
        loop {
            let game = self.game.clone();
            let Some((heaps, shape)) = self.heaps() else { return Ok(()) };
            let (len, next_proof) = (heaps.table.len(), heaps.next_proof(aims_at_period));
            if heaps.period.is_none() && len >= next_proof {
                self.try_proof(config, budget)?;
                continue;
            }
            if heaps.period.is_some() || len >= end.min(heaps.shape_end) {
                return Ok(());
            }
            let (step_end, is_first) = (end.min(next_proof).min(len.saturating_add(step)), heaps.rules_end == 0);
            let start = Instant::now();
            heaps.read_rules(shape, step_end, budget)?;
            if is_first {
                let rules = shape.finite().unwrap_or(&heaps.rules);
                config.note(&game, || format!("using {}, as its moves have that shape", method_name(rules)));
            }
            let result = heaps.extend(shape, step_end, budget);
            let took = start.elapsed();
            self.keeping.count_work(took);
            result?;
            if took < STEP_TIME && step_end - len == step {
                step = step.saturating_mul(2);
            }
            if self.keeping.is_due() {
                self.save_at_last(config, budget);
            }
        }
    }

    fn try_proof(&mut self, config: &Config, budget: &Budget) -> Result<(), Stop> {
        if let Method::Heaps(heaps) = &mut self.method
            && let Some(theorem) = heaps.theorem.filter(|_| heaps.period.is_none())
            && heaps.proof_tried_at < heaps.table.len()
        {
            heaps.period = theorem.prove(heaps.table.len(), |heap| heaps.table.get(heap).into(), budget)?;
            heaps.proof_tried_at = heaps.table.len();
            if let Some(Period { period, preperiod, .. }) = heaps.period {
                config.note(&self.game, || format!("using its period {period} from heap {preperiod}, which is proven"));
            }
        }
        Ok(())
    }
}
