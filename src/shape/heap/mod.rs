//! The shape of a game on one heap. A rule is read in the first of four ways that fits it:
//!
//! - `exact`: its amounts follow from linear constraints, once and for all.
//! - `window`: it moves to a range of heaps, whose ends are computed for each heap.
//! - `growing`: it lists more amounts as the heap grows, and each is checked when the table comes near it.
//! - `listed`: it applies to a few heaps only, and its options are written out.
//!
//! Conditions on the heap cut a rule into `stretches`, each of which is read by itself, and so the game into `regimes`.
//! `where` and `win if` make `holes`. The last regime's start, the holes and the listed heaps are the *exceptions*.
//!
//! The empty heap has no move, so unless it is a hole it is worth the same as no heap.

mod exact;
mod groups;
mod growing;
mod holes;
mod intervals;
mod listed;
mod reach;
mod reading;
mod regimes;
mod rest;
mod simplify;
mod stretches;
mod trend;
mod window;

use std::ops::Range;

use super::{HeapRules, Leaves, Run};
use crate::base::budget::{Budget, Stop};
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatGame, Piece, Reason, Target};
use groups::Group;
use holes::ReadHoles;
pub(crate) use holes::{Hole, Holes};
use listed::Listed;
pub(crate) use regimes::Regime;

/// No table gets past an exception from here on, so the shape ends before it.
const FAR: u64 = 1 << 32;
/// Rules that overflow only above this heap still count as the same for ever.
const FOR_EVER: u64 = 1 << 56;
/// The amounts of so many heaps are read at once, which tells something of every larger heap.
const FIRST_HEAPS: u64 = 48;
/// A longer regime must be worth a kernel by itself.
const SHORT_REGIME: u64 = 1 << 24;

#[derive(Clone)]
pub(crate) struct HeapShape {
    regimes: Vec<Regime>,
    holes: Holes,
    /// Sorted.
    listed: Vec<Listed>,
    /// `None` if they may not give each move as often as the written rules do.
    groups: Option<Vec<Group>>,
    last_heap: u64,
    is_for_ever: bool,
    evaluator: Evaluator,
}

/// The rules of one regime, with the means to follow its windows.
pub(crate) struct Stage<'a> {
    pub regime: &'a Regime,
    evaluator: &'a mut Evaluator,
}

impl Stage<'_> {
    /// Writes each window's range of target heaps, or returns false if only the interpreter can tell.
    #[inline]
    pub(crate) fn windows(&mut self, heap: usize, out: &mut [Range<usize>]) -> bool {
        self.regime.targets(heap, out, self.evaluator)
    }
}

impl HeapShape {
    pub(super) fn read(flat: &FlatGame, mut evaluator: Evaluator) -> Result<Self, Reason> {
        let ReadHoles { mut holes, last_safe } = Holes::read(flat, &mut evaluator)?;
        // A sum with a negative part is no move, but its other parts, however large, may be tested first.
        if last_safe < i64::MAX as u64 && flat.exists.is_some() && flat.rules.iter().any(|rule| is_sum(&rule.target)) {
            return Err("its `where` may overflow");
        }
        let mut reading = reading::read(&flat.rules, &holes, &mut evaluator)?;
        let last_safe = reading.overflows_from.map_or(last_safe, |first| last_safe.min(first - 1));
        let far_hole = holes.runs().iter().find(|run| run.last >= FAR).map(|run| run.first);
        let far_listed = reading.listing.options.iter().map(|option| option.heap).filter(|&heap| heap >= FAR).min();
        let mut end = far_hole.into_iter().chain(far_listed).min();
        let last_before =
            |end: Option<u64>| end.map_or(Some(last_safe), |end| Some(end.checked_sub(1)?.min(last_safe)));
        let mut regimes = regimes::of(&reading, last_before(end).ok_or("no small heap has moves")?)?;
        if let Some(far) = regimes.iter().position(|regime| regime.heaps.first >= FAR) {
            end = Some(regimes[far].heaps.first);
            regimes.truncate(far);
        }
        if regimes.iter().any(|regime| regime.heaps.len() > SHORT_REGIME && !regime.repays_a_kernel()) {
            return Err("it has few moves, and they depend on the heap");
        }
        let last_heap = last_before(end).ok_or("no small heap has moves")?;
        holes.end_at(last_heap);
        if let Some(last) = regimes.last_mut() {
            if end.is_some() {
                last.end_at(last_heap);
            }
            let budget = evaluator.budget().clone();
            last.grow(FIRST_HEAPS, &mut evaluator, &budget).map_err(|_| "its rules are slow to read")?;
        }
        let mut listed = std::mem::take(&mut reading.listing.options);
        listed.retain(|option| option.heap <= last_heap);
        listed.sort_unstable();
        let groups = flat.keeps_repeats.then_some(reading.groups);
        let is_for_ever = end.is_none() && last_safe >= FOR_EVER;
        Ok(Self { regimes, holes, listed, groups, last_heap, is_for_ever, evaluator })
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.evaluator.set_budget(budget);
    }

    /// A lower bound on the distinct heaps that play reaches from this one.
    pub(crate) fn least_reach(&self, heap: u64) -> u64 {
        if heap > self.last_heap {
            0
        } else {
            reach::least_reach(&self.last_regime().rules, self.exceptions_end(), heap)
        }
    }

    /// The shape says nothing about larger heaps. They may be holes, have other rules, or overflow a term.
    pub(crate) fn last_heap(&self) -> u64 {
        self.last_heap
    }

    /// Whether nothing but the limits of 64 bits ends the last regime.
    pub(crate) fn is_for_ever(&self) -> bool {
        self.is_for_ever
    }

    pub(crate) fn holes(&self) -> &Holes {
        &self.holes
    }

    /// The listed options of the heaps from this one on.
    pub(crate) fn listed_from(&self, heap: u64) -> &[Listed] {
        &self.listed[self.listed.partition_point(|option| option.heap < heap)..]
    }

    /// The first heap past all the exceptions.
    pub(crate) fn exceptions_end(&self) -> u64 {
        let listed_end = self.listed.last().map_or(0, |option| option.heap + 1);
        self.last_regime().heaps.first.max(self.holes.end()).max(listed_end)
    }

    /// The rules of all the heaps past the exceptions, if they are exact.
    pub(crate) fn lasting_rules(&self) -> Option<&HeapRules> {
        Some(self.last_regime()).filter(|regime| regime.is_exact()).map(|regime| &regime.rules)
    }

    /// The rules, if every heap but the holes has the same ones. They have the amounts that have been read.
    pub(crate) fn uniform_rules(&self) -> Option<&HeapRules> {
        (self.regimes.len() == 1 && self.listed.is_empty()).then(|| &self.last_regime().rules)
    }

    /// The amounts, if the game is `take L..=R` or `take L..` with no exception.
    pub(crate) fn interval(&self) -> Option<Run> {
        let rules = self.lasting_rules().filter(|_| self.exceptions_end() == 0)?;
        let amounts = rules.amounts(Leaves::One);
        let &[run] = amounts else { return None };
        (rules.takes.len() == 2 && rules.amounts(Leaves::Nothing) == amounts).then_some(run)
    }

    /// Reads the amounts that the heaps below `end` need, and gives the end up to which the shape really holds. From
    /// one call to the next, a regime gains no amount below the earlier `end`.
    pub(crate) fn read_below(&mut self, end: u64, budget: &Budget) -> Result<u64, Stop> {
        let mut end = end.min(self.last_heap + 1);
        for regime in &mut self.regimes {
            if regime.heaps.first < end {
                end = regime.grow(end, &mut self.evaluator, budget)?;
            }
        }
        Ok(end)
    }

    pub(crate) fn stage(&mut self, heap: u64) -> Stage<'_> {
        Stage { regime: &self.regimes[self.place_of(heap)], evaluator: &mut self.evaluator }
    }

    /// The rests that a heap can leave as one heap or as two, each in as many of the runs as there are ways to get it.
    /// Holes are among them, but 0 is there only if it counts. `None` if that is unknown, or a move may leave more.
    pub(crate) fn rests_with_repeats(&self, heap: u64) -> Option<Vec<(Leaves, Run)>> {
        let is_listed = self.listed_from(heap).first().is_some_and(|option| option.heap == heap);
        if heap > self.last_heap || is_listed || !self.regime(heap).is_exact() {
            return None;
        }
        groups::rests_with_repeats(self.groups.as_ref()?, heap)
    }

    /// A lower bound on a heap's options, but for those that lead to holes.
    pub(crate) fn least_options(&self, heap: u64) -> u64 {
        if heap > self.last_heap {
            return 0;
        }
        let takes = self.regime(heap).rules.takes.iter();
        let options = takes.flat_map(|take| {
            take.rests_of(heap).map(|rests| match take.leaves {
                Leaves::Nothing | Leaves::One => rests.len(),
                Leaves::Two | Leaves::TwoUnequal => {
                    rests.len().saturating_mul(rests.first.midpoint(rests.last).saturating_sub(1) / 2)
                }
                Leaves::Many(_) => 0,
            })
        });
        options.fold(0, u64::saturating_add)
    }

    pub(crate) fn regime(&self, heap: u64) -> &Regime {
        &self.regimes[self.place_of(heap)]
    }

    pub(crate) fn last_regime(&self) -> &Regime {
        &self.regimes[self.regimes.len() - 1]
    }

    fn place_of(&self, heap: u64) -> usize {
        self.regimes.partition_point(|regime| regime.heaps.first <= heap) - 1
    }
}

fn is_sum(target: &Target) -> bool {
    matches!(target, Target::Sum(pieces) if !matches!(pieces[..], [] | [Piece::Part { .. }]))
}
