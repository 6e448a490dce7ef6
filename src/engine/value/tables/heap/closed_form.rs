//! The closed form of `take L..=R` and `take L..`: a heap `n` has the value `n % (L + R) / L`, or `n / L`.

use std::fmt;
use std::rc::Rc;

use super::lookup::{Lookup, Visit};
use super::options::{Heapful, Scan};
use super::repeats::Period;
use super::ways::count_ways;
use crate::base::budget::{Budget, Stop};
use crate::engine::common::Least;
use crate::position::Cell;
use crate::shape::{Analysis, HeapShape, Run, Shape};

#[derive(Clone)]
pub(crate) struct ClosedForm {
    amounts: Run,
    last_heap: u64,
    /// `None` for `star`, which has no written rules.
    analysis: Option<Rc<Analysis>>,
}

impl ClosedForm {
    pub(crate) fn nim() -> Self {
        Self { amounts: Run::new(1, Run::ENDLESS), last_heap: i64::MAX as u64, analysis: None }
    }

    /// Its heaps equal the Nim heaps of their values in misère play too.
    pub(crate) fn of(analysis: &Rc<Analysis>) -> Option<Self> {
        let Shape::Heap(shape) = &analysis.shape else { return None };
        Some(Self { amounts: shape.interval()?, last_heap: shape.last_heap(), analysis: Some(analysis.clone()) })
    }

    /// `None` past the end of the game's shape.
    #[inline]
    pub(crate) fn get(&self, heap: u64) -> Option<Cell> {
        self.value(heap).filter(|_| heap <= self.last_heap).map(Cell::Number)
    }

    /// It holds for the heaps that the form gives.
    pub(crate) fn period(&self) -> Period {
        let saltus = self.amounts.is_endless().into();
        Period { period: self.cycle().unwrap_or(self.amounts.first), preperiod: 0, saltus, proven: true }
    }

    /// Of the values or the misère values of all heaps, where the form gives it.
    pub(crate) fn period_for_ever(&self, misere: bool) -> Option<Period> {
        let period = Some(self.period()).filter(|_| self.shape().is_none_or(HeapShape::is_for_ever))?;
        let is_nim = self.amounts == Self::nim().amounts;
        if misere { is_nim.then_some(Period { preperiod: 2, ..period }) } else { Some(period) }
    }

    /// False only if no option of the heap has this value.
    #[inline]
    pub(crate) fn may_reach(&self, heap: u64, value: u64) -> bool {
        heap > self.last_heap
            || self.amounts.rests_of(heap).is_some_and(|rests| self.runs_worth(rests, value).next().is_some())
    }

    /// How many moves lead to this value, counting each time that a rule gives one. `None` if only the rules can tell.
    pub(crate) fn ways(&self, heap: u64, value: u64, budget: &Budget) -> Result<Option<u64>, Stop> {
        let Some(shape) = self.shape() else { return Ok(Some((value < heap).into())) };
        shape.rests_with_repeats(heap).map_or(Ok(None), |rests| count_ways(self, &rests, value, budget))
    }

    /// The values of a heap's options, in ascending runs.
    pub(crate) fn reached(&self, heap: u64) -> Vec<Run> {
        let Some(rests) = self.amounts.rests_of(heap) else { return Vec::new() };
        let cycle = self.cycle().unwrap_or(u64::MAX);
        let (first, last) = (rests.first % cycle, rests.last % cycle);
        let pieces = if first <= last { vec![(first, last)] } else { vec![(0, last), (first, cycle - 1)] };
        let least = self.amounts.first;
        let mut values = pieces.into_iter().map(|(first, last)| Run::new(first / least, last / least)).collect();
        Run::join(&mut values);
        values
    }

    /// Offers the options that have this value, of a heap that the form gives.
    pub(crate) fn options_worth(
        &self,
        heap: u64,
        value: u64,
        found: &mut Least<Heapful>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut scan = Scan { values: self, guides: &[], target: value, found, budget };
        match self.shape() {
            Some(shape) => scan.takes(heap, shape.last_regime()),
            None => self.amounts.rests_of(heap).map_or(Ok(()), |smaller| scan.window(smaller, 1)),
        }
    }

    fn shape(&self) -> Option<&HeapShape> {
        if let Shape::Heap(shape) = &self.analysis.as_ref()?.shape { Some(shape) } else { None }
    }

    /// After how many heaps the values come round, if they do. That may be more than an `i64` holds.
    #[inline]
    fn cycle(&self) -> Option<u64> {
        (!self.amounts.is_endless()).then(|| self.amounts.first + self.amounts.last)
    }

    /// Options of one heap span less than a cycle, so they meet at most two.
    #[inline]
    fn runs_worth(&self, heaps: Run, value: u64) -> impl Iterator<Item = Run> {
        let cycle = self.cycle().unwrap_or(u64::MAX);
        let least = self.amounts.first;
        let first_origin = heaps.first - heaps.first % cycle;
        [first_origin, first_origin.saturating_add(cycle)].into_iter().filter_map(move |origin| {
            let offset = value.checked_mul(least).filter(|&offset| offset < cycle)?;
            let last_offset = offset.saturating_add(least).min(cycle) - 1;
            Run::new(origin.checked_add(offset)?, origin.saturating_add(last_offset)).within(heaps)
        })
    }
}

impl Lookup for ClosedForm {
    #[inline]
    fn value(&self, heap: u64) -> Option<u64> {
        let heap = self.cycle().map_or(heap, |cycle| heap % cycle);
        Some(if self.amounts.first == 1 { heap } else { heap / self.amounts.first })
    }

    fn each_worth(&self, heaps: Run, value: u64, _: &Budget, visit: Visit) -> Result<(), Stop> {
        for run in self.runs_worth(heaps, value) {
            if visit(run)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl fmt::Display for ClosedForm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.amounts {
            Run { first, last: Run::ENDLESS } => write!(formatter, "a move takes any amount from {first} up"),
            Run { first, last } => write!(formatter, "a move takes any amount from {first} to {last}"),
        }
    }
}
