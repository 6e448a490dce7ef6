//! The closed form of `take L..=R` and `take L..`: a heap `n` has the value `n % (L + R) / L`, or `n / L`.

use std::fmt;
use std::ops::Range;

use super::options::{Emptied, Finds, Heapful};
use super::repeats::Period;
use crate::base::budget::{Budget, Stop};
use crate::engine::common::Least;
use crate::flat::{Source, Step, Term};
use crate::position::Cell;
use crate::shape::{Analysis, Shape};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ClosedForm {
    least: u64,
    most: Option<u64>,
    emptied: Option<Emptied>,
    gives_each_option_once: bool,
}

impl ClosedForm {
    pub(crate) fn nim() -> Self {
        Self { least: 1, most: None, emptied: Some(Emptied::AsHeap), gives_each_option_once: true }
    }

    pub(crate) fn of(analysis: &Analysis) -> Option<Self> {
        let Shape::Heap(shape) = &analysis.shape else { return None };
        let (least, most) = shape.interval()?;
        let gives_each_option_once = match &analysis.flat.as_ref()?.rules[..] {
            [rule] => {
                let loops: Vec<&Step> = rule.steps.iter().filter(|step| step.is_loop()).collect();
                matches!(loops[..], [] | [Step::For(_, Source::Range { step: Term::Const(1), .. })])
            }
            _ => false,
        };
        let most = most.map(|most| most as u64);
        Some(Self { least: least as u64, most, emptied: Emptied::of(analysis), gives_each_option_once })
    }

    /// Only a form whose heaps equal the Nim heaps of their values in misère play too.
    pub(crate) fn for_misere(analysis: &Analysis) -> Option<Self> {
        Self::of(analysis)
    }

    #[inline]
    pub(crate) fn get(&self, heap: u64) -> Cell {
        let heap = self.most.map_or(heap, |most| heap % (self.least + most));
        Cell::Number(if self.least == 1 { heap } else { heap / self.least })
    }

    pub(crate) fn period(&self) -> Period {
        let saltus = u64::from(self.most.is_none());
        Period { period: self.least + self.most.unwrap_or(0), preperiod: 0, saltus, proven: true }
    }

    /// Of the misère values of lone heaps, where the form gives it.
    pub(crate) fn misere_period(&self) -> Option<Period> {
        (self.least == 1 && self.most.is_none()).then(|| Period { preperiod: 2, ..self.period() })
    }

    /// False only if no option of the heap has this value.
    #[inline]
    pub(crate) fn may_reach(&self, heap: u64, value: u64) -> bool {
        self.runs_worth(heap, value).iter().any(|run| !run.is_empty())
    }

    /// How many moves lead to this value, counting each time that a rule gives one. `None` if only the rules can tell.
    pub(crate) fn ways(&self, heap: u64, value: u64) -> Option<u64> {
        let runs = self.runs_worth(heap, value);
        self.gives_each_option_once.then(|| runs.iter().map(|run| run.end.saturating_sub(run.start)).sum())
    }

    /// Offers the options of a heap that have this value. Gives false where only the rules can tell.
    pub(crate) fn options_worth(
        &self,
        heap: u64,
        value: u64,
        found: &mut Least<Heapful>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let Some(emptied) = self.emptied else { return Ok(false) };
        let mut options = self.runs_worth(heap, value).into_iter().flatten().take(found.wanted());
        let mut finds = Finds::new(found, emptied, budget);
        let offered = options.try_for_each(|option| finds.offer_heap(option));
        if finds.is_ambiguous() { Ok(false) } else { offered.map(|()| true) }
    }

    /// The options of a heap that have this value, as ascending runs of heaps.
    fn runs_worth(&self, heap: u64, value: u64) -> [Range<u64>; 2] {
        let end = (heap + 1).saturating_sub(self.least);
        let start = self.most.map_or(0, |most| heap.saturating_sub(most));
        // The options span less than a period, so they meet at most two.
        let period = self.most.map_or(u64::MAX, |most| self.least + most);
        let first = start - start % period;
        [first, first.saturating_add(period)].map(|origin| {
            let offset = |value: u64| origin.saturating_add(value.saturating_mul(self.least).min(period));
            offset(value).max(start)..offset(value + 1).min(end)
        })
    }
}

impl fmt::Display for ClosedForm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.most {
            Some(most) => write!(formatter, "a move takes any amount from {} to {most}", self.least),
            None => write!(formatter, "a move takes any amount from {} up", self.least),
        }
    }
}
