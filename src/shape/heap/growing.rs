//! A set of amounts that a loop lists more of as the heap grows, as in `take k * k for k in 1..=isqrt(n)`.
//!
//! The terms show that each member of the loop gives one amount whatever the heap, and that a heap allows whatever a
//! smaller one does. That leaves one thing to check for each member: the smallest heap that its amount fits allows it.

use super::intervals::Intervals;
use super::rest::{Leaving, Rest};
use super::trend::{FIXED, Trend, Trends};
use crate::base::budget::{Budget, Stop};
use crate::base::operations::Comparison;
use crate::flat::evaluate::{Evaluator, Members};
use crate::flat::{Source, Step, Term, Var};
use crate::shape::overflow::LARGEST_TABULATED;
use crate::shape::{Leaves, Run};

const HEAP: Var = 0;
const LARGEST_HEAP: i64 = LARGEST_TABULATED as i64;
/// The loop is run this far ahead of the table at most, for splits that need a large rest.
const LARGEST_LEAD: u64 = 4096;
/// The conditions before the loop must let one of this many heaps through.
const MOST_SKIPPED: i64 = 64;
/// A set that is found wanting among this many heaps is not worth a kernel.
const TRIAL: u64 = 48;
/// After so many members it is asked whether the rest are all too large, as in `take k * k for k in 1..=n`.
const MEMBERS_PER_LOOK: usize = 256;
/// Beyond what any heap allows, so that every amount of a table fits it.
const AMPLE_HEAP: i64 = 2 * LARGEST_HEAP;

#[derive(Clone)]
pub(super) struct Growing {
    before: Vec<Step>,
    variable: Var,
    source: Source,
    after: Vec<Step>,
    rest: Term,
    ways: Vec<Leaving>,
    /// How many members of the loop have been checked.
    checked: usize,
    /// The first heap that the amounts may be wrong for.
    limit: i64,
}

pub(super) struct Grown {
    /// The new amounts, for each way to leave the rest.
    pub amounts: Vec<(Leaving, Vec<Run>)>,
    pub holds_below: u64,
}

/// Whether a condition that holds for one heap holds for all larger ones.
fn stays_true(condition: &Term, trends: &mut Trends, allowed: fn(Trend) -> bool) -> Option<bool> {
    let (smaller, larger) = match condition {
        Term::Compare(Comparison::Lt | Comparison::Le, smaller, larger)
        | Term::Compare(Comparison::Gt | Comparison::Ge, larger, smaller) => (smaller, larger),
        _ => return Some(trends.of(condition)? == FIXED),
    };
    Some(match (trends.of(smaller)?, trends.of(larger)?) {
        (Trend::Slope(smaller), Trend::Slope(larger)) => smaller <= larger,
        (smaller, larger) => smaller.never_rises() && allowed(larger),
    })
}

fn stay_true(steps: &[Step], trends: &mut Trends, allowed: fn(Trend) -> bool) -> bool {
    steps.iter().all(|step| match step {
        Step::Let(variable, value) => trends.bind(*variable, value).is_some_and(allowed),
        Step::If(condition) => stays_true(condition, trends, allowed) == Some(true),
        Step::For(..) => false,
    })
}

impl Growing {
    pub(super) fn read(steps: &[Step], rest: &Rest, evaluator: &mut Evaluator) -> Option<Self> {
        let (before, looped) = steps.split_at(steps.iter().position(Step::is_loop)?);
        let [Step::For(variable, source), after @ ..] = looped else { return None };
        if rest.ways.iter().any(|way| way.leaves.least_rest() > LARGEST_LEAD) {
            return None;
        }
        let written = Self {
            before: before.to_vec(),
            variable: *variable,
            source: source.clone(),
            after: after.to_vec(),
            rest: rest.size.clone(),
            ways: rest.ways.clone(),
            checked: 0,
            limit: LARGEST_HEAP,
        };
        let set = if written.has_fixed_amounts() == Some(true) { written } else { written.by_distance(evaluator)? };
        // The steps before the loop were only shown not to fail between two heaps at which they run through.
        let first =
            (0..MOST_SKIPPED).map(|heap| set.members(heap, evaluator)).find(|members| !matches!(members, Some(None)));
        first??;
        let budget = Budget::default();
        (set.clone().grow(TRIAL, evaluator, &budget).ok()?.holds_below == TRIAL).then_some(set)
    }

    /// Turns a loop over the heaps to move to into one over their distances from the heap.
    fn by_distance(mut self, evaluator: &mut Evaluator) -> Option<Self> {
        let Source::Range { first, last, step: Term::Const(1) } = self.source else { return None };
        let heap = Term::Var(HEAP);
        let distance = evaluator.variables.len();
        evaluator.variables.push(0);
        self.source = Source::between(heap.clone().minus(last), heap.clone().minus(first));
        self.after.insert(0, Step::Let(self.variable, heap.minus(Term::Var(distance))));
        self.variable = distance;
        self.has_fixed_amounts()?.then_some(self)
    }

    fn has_fixed_amounts(&self) -> Option<bool> {
        let trends = &mut Trends::along(HEAP);
        let is_opened = stay_true(&self.before, trends, |_| true);
        let only_grows = match &self.source {
            Source::Range { first, last, step } => {
                trends.of(first)? == FIXED && trends.of(step)? == FIXED && trends.of(last)?.never_falls()
            }
            Source::UpTo(_, bound) => trends.of(bound)?.never_falls(),
            source => matches!(source, Source::List(_)),
        };
        Some(
            is_opened
                && only_grows
                && stay_true(&self.after, trends, |trend| trend != Trend::Rising)
                && trends.slope(&self.rest)? == 1,
        )
    }

    /// What the loop runs over for a heap, if it is reached.
    fn members(&self, heap: i64, evaluator: &mut Evaluator) -> Option<Option<Members>> {
        evaluator.variables[HEAP] = heap;
        if evaluator.passes(&self.before)? { evaluator.members(&self.source).map(Some) } else { Some(None) }
    }

    /// The member of the loop at an index, if a heap gets that far.
    fn member(&self, index: usize, heap: i64, evaluator: &mut Evaluator) -> Option<Option<i64>> {
        self.members(heap, evaluator)?.map_or(Some(None), |members| evaluator.member(&members, index))
    }

    /// The amount that a member takes from a heap, if the heap allows it.
    fn amount(&self, index: usize, heap: i64, evaluator: &mut Evaluator) -> Option<Option<i64>> {
        let Some(member) = self.member(index, heap, evaluator)? else { return Some(None) };
        self.amount_of(member, heap, evaluator)
    }

    /// The steps before the loop have been run for this heap.
    #[inline]
    fn amount_of(&self, member: i64, heap: i64, evaluator: &mut Evaluator) -> Option<Option<i64>> {
        evaluator.variables[self.variable] = member;
        if evaluator.passes(&self.after)? {
            heap.checked_sub(evaluator.term(&self.rest)?).map(Some)
        } else {
            Some(None)
        }
    }

    /// Adds a member's amount to the runs for each way to leave the rest, unless it is a surprise.
    fn check(&self, index: usize, member: i64, runs: &mut [Vec<Run>], evaluator: &mut Evaluator) -> Option<()> {
        evaluator.variables[HEAP] = AMPLE_HEAP;
        evaluator.passes(&self.before)?.then_some(())?;
        let amount = self.amount_of(member, AMPLE_HEAP, evaluator)?;
        let Some(amount) = amount.filter(|&amount| amount <= LARGEST_HEAP) else {
            return Some(());
        };
        let mut is_allowed = false;
        for (&Leaving { leaves, .. }, runs) in self.ways.iter().zip(runs) {
            if amount < leaves.least_amount() as i64 {
                return None;
            }
            is_allowed = is_allowed || self.amount(index, amount + leaves.least_rest() as i64, evaluator)?.is_some();
            let amount = amount as u64;
            match runs.last_mut() {
                _ if !is_allowed && leaves == Leaves::Nothing => {}
                _ if !is_allowed => return None,
                Some(run) if run.last + 1 == amount => run.last = amount,
                _ => runs.push(Run::new(amount, amount)),
            }
        }
        Some(())
    }

    /// Whether the members from this one on surely give no move and no error, for any heap up to `furthest`.
    fn can_wait(&self, member: i64, members: &Members, furthest: i64) -> Option<bool> {
        let Members::Range(range) = members else { return None };
        let mut intervals = Intervals::new([(HEAP, [0, furthest])]);
        intervals.pass(&self.before)?;
        intervals.set(self.variable, [member, range.last()?]);
        intervals.pass(&self.after)?;
        Some(intervals.of(&self.rest)?[1] < 0)
    }

    /// Finds the amounts that the heaps below `end` need.
    pub(super) fn grow(&mut self, end: u64, evaluator: &mut Evaluator, budget: &Budget) -> Result<Grown, Stop> {
        let end = end.min(LARGEST_TABULATED);
        // An amount below the end may first be allowed for a heap that also holds the least rest.
        let furthest = (end + self.ways.iter().map(|way| way.leaves.least_rest()).max().unwrap_or(0)) as i64;
        let mut runs = vec![Vec::new(); self.ways.len()];
        let mut index = self.checked;
        let members = self.members(AMPLE_HEAP, evaluator).and(self.members(furthest, evaluator));
        while self.limit == LARGEST_HEAP {
            runs.iter_mut().try_for_each(|runs| budget.reserve(runs, 1))?;
            let member = members
                .as_ref()
                .and_then(|members| members.as_ref().map_or(Some(None), |members| evaluator.member(members, index)));
            match member {
                Some(None) => break,
                Some(Some(member))
                    if index.is_multiple_of(MEMBERS_PER_LOOK)
                        && let Some(Some(members)) = &members
                        && self.can_wait(member, members, furthest) == Some(true) =>
                {
                    break;
                }
                Some(Some(member)) if self.check(index, member, &mut runs, evaluator).is_some() => index += 1,
                _ => {
                    let limit = self.first_heap_to_reach(index, furthest, evaluator);
                    // A stop looks like a failure, but must not shorten the set for good.
                    budget.check()?;
                    self.limit = limit.min(LARGEST_HEAP - 1);
                }
            }
        }
        self.checked = index;
        Ok(Grown { amounts: self.ways.iter().copied().zip(runs).collect(), holds_below: end.min(self.limit as u64) })
    }

    /// The first heap for which the loop gets to an index, or fails.
    fn first_heap_to_reach(&self, index: usize, mut high: i64, evaluator: &mut Evaluator) -> i64 {
        let mut low = 0;
        while low < high {
            let middle = low.midpoint(high);
            if self.member(index, middle, evaluator) == Some(None) { low = middle + 1 } else { high = middle }
        }
        low
    }
}
