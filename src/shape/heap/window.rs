//! A rule that moves to every heap of a range, whose ends may depend on the heap in any way.
//!
//! Its terms are affine in the loop variable. They are evaluated for the loop's first member, and their slopes give
//! the rest.

use std::ops::Range;

use super::rest::Rest;
use super::trend::{FIXED, Trends};
use crate::base::operations::Comparison;
use crate::flat::evaluate::Evaluator;
use crate::flat::{Source, Step, Term, Var};
use crate::shape::Leaves;
use crate::shape::bounds::Bounds;
use crate::shape::overflow::LARGEST_TABULATED;

/// A window that fails among its first heaps is not worth a kernel. The trial ends early if they are costly.
const TRIAL: usize = 48;
const TRIAL_STEPS: u64 = 1 << 14;

#[derive(Clone)]
pub(super) struct Window {
    before: Vec<Step>,
    /// The variable, and its first and last value.
    looped: Option<(Var, Term, Term)>,
    after: Vec<Test>,
    rest: Term,
    /// The slope of the rest: 1 or -1.
    direction: i64,
    /// The rests that are moves.
    rests: Bounds,
    /// How many empty heaps it writes for a rest of 0.
    empty_heaps: usize,
}

#[derive(Clone)]
enum Test {
    /// A `Let`, or a condition that is the same for the whole loop.
    Plain(Step),
    /// `larger - smaller`, which has this slope, must be at least `gap`.
    Order { smaller: Term, larger: Term, slope: i64, gap: i64 },
}

fn tests(step: &Step, trends: &mut Trends) -> Option<Vec<Test>> {
    let plain = || vec![Test::Plain(step.clone())];
    let (comparison, left, right) = match step {
        Step::Let(variable, value) => return trends.slope(value).and(trends.bind(*variable, value)).map(|_| plain()),
        Step::If(condition) if trends.of(condition) == Some(FIXED) => return Some(plain()),
        Step::If(Term::Compare(comparison, left, right)) => (comparison, left, right),
        _ => return None,
    };
    let slope = trends.slope(right)? - trends.slope(left)?;
    let order = |smaller: &Term, larger: &Term, slope, gap| Test::Order {
        smaller: smaller.clone(),
        larger: larger.clone(),
        slope,
        gap,
    };
    Some(match comparison {
        Comparison::Lt => vec![order(left, right, slope, 1)],
        Comparison::Le => vec![order(left, right, slope, 0)],
        Comparison::Gt => vec![order(right, left, -slope, 1)],
        Comparison::Ge => vec![order(right, left, -slope, 0)],
        Comparison::Eq => vec![order(left, right, slope, 0), order(right, left, -slope, 0)],
        Comparison::Ne => return None,
    })
}

impl Window {
    /// `heaps` are those that it applies to.
    pub(super) fn read(
        steps: &[Step],
        rest: &Rest,
        heaps: impl Iterator<Item = u64>,
        evaluator: &mut Evaluator,
    ) -> Option<Self> {
        let rests = match rest.ways.iter().map(|way| way.leaves).collect::<Vec<_>>()[..] {
            [Leaves::Nothing] => Bounds { low: 0, high: 0 },
            [Leaves::One] => Bounds { low: 1, high: i128::MAX },
            [Leaves::Nothing, Leaves::One] => Bounds { low: 0, high: i128::MAX },
            _ => return None,
        };
        let (before, looped) = steps.split_at(steps.iter().position(Step::is_loop).unwrap_or(steps.len()));
        let mut window = Self {
            before: before.to_vec(),
            looped: None,
            after: Vec::new(),
            rest: rest.size.clone(),
            direction: 1,
            rests,
            empty_heaps: rest.ways[0].empty_heaps,
        };
        if let [first_step, after @ ..] = looped {
            let Step::For(variable, Source::Range { first, last, step: Term::Const(1) }) = first_step else {
                return None;
            };
            let trends = &mut Trends::along(*variable);
            for step in after {
                window.after.extend(tests(step, trends)?);
            }
            window.direction = trends.slope(&rest.size).filter(|slope| slope.abs() == 1)?;
            window.looped = Some((*variable, first.clone(), last.clone()));
        }
        window.passes_trial(heaps, evaluator).then_some(window)
    }

    fn passes_trial(&self, heaps: impl Iterator<Item = u64>, evaluator: &mut Evaluator) -> bool {
        let mut heaps = heaps.take_while(|&heap| heap <= LARGEST_TABULATED).take(TRIAL).peekable();
        // The kernels never ask about the empty heap, so that one must be seen through.
        if heaps.next_if_eq(&0).is_some() && self.targets(0, evaluator).is_none() {
            return false;
        }
        let failure = evaluator.briefly(TRIAL_STEPS, |evaluator| {
            heaps.find(|&heap| self.targets(heap, evaluator).is_none()).filter(|_| evaluator.budget().steps_left() > 0)
        });
        failure.is_none()
    }

    pub(super) fn empty_heaps(&self) -> usize {
        self.empty_heaps
    }

    pub(super) fn is_single(&self) -> bool {
        self.looped.is_none()
    }

    /// `None` if a term fails, or a target is not below the heap.
    pub(super) fn targets(&self, heap: u64, evaluator: &mut Evaluator) -> Option<Range<u64>> {
        evaluator.variables[0] = heap as i64;
        if !evaluator.passes(&self.before)? {
            return Some(0..0);
        }
        // How far the members that are left lie from the first.
        let mut offsets = Bounds { low: 0, high: 0 };
        if let Some((variable, first, last)) = &self.looped {
            let first = evaluator.term(first)?;
            let span = evaluator.term(last)?.checked_sub(first).filter(|&span| span <= LARGEST_TABULATED as i64)?;
            offsets.high = span.into();
            evaluator.variables[*variable] = first;
        }
        for test in &self.after {
            match test {
                _ if offsets.is_empty() => break,
                Test::Plain(step) if evaluator.passes(std::slice::from_ref(step))? => {}
                Test::Plain(_) => return Some(0..0),
                Test::Order { smaller, larger, slope, gap } => {
                    let difference = evaluator.term(larger)?.checked_sub(evaluator.term(smaller)?)?;
                    offsets.require(*slope, difference.checked_sub(*gap)?.into());
                }
            }
        }
        if offsets.is_empty() {
            return Some(0..0);
        }
        let rest = i128::from(evaluator.term(&self.rest)?);
        let [a, b] =
            [offsets.low, offsets.high].map(|offset| if self.direction > 0 { rest + offset } else { rest - offset });
        let low = a.min(b).max(self.rests.low);
        let high = a.max(b).min(self.rests.high);
        if a.min(b) < i64::MIN.into() || a.max(b) > i64::MAX.into() {
            return None;
        }
        if low > high { Some(0..0) } else { (high < heap.into()).then_some(low as u64..high as u64 + 1) }
    }
}
