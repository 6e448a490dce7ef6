//! A rule that moves to every heap of a range, whose ends may depend on the heap in any way.
//!
//! Its terms are affine in the loop variable. They are evaluated for the loop's first member, and their slopes give
//! the rest.

use std::ops::Range;

use super::trend::{FIXED, Trends};
use super::{LARGEST_HEAP, Rest};
use crate::base::operations::Comparison;
use crate::flat::evaluate::Evaluator;
use crate::flat::{Source, Step, Term, Var};
use crate::shape::Leaves;
use crate::shape::regions::Bounds;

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
    pub(super) fn read(steps: &[Step], rest: &Rest, evaluator: &mut Evaluator) -> Option<Self> {
        let rests = match rest.leaves[..] {
            [Leaves::Nothing] => Bounds { low: 0, high: 0 },
            [Leaves::One] => Bounds { low: 1, high: i64::MAX },
            [Leaves::Nothing, Leaves::One] => Bounds { low: 0, high: i64::MAX },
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
        // The kernels never ask about the empty heap.
        window.targets(0, evaluator).map(|_| window)
    }

    pub(super) fn is_single(&self) -> bool {
        self.looped.is_none()
    }

    /// `None` if a term fails, or a target is not below the heap.
    pub(super) fn targets(&self, heap: i64, evaluator: &mut Evaluator) -> Option<Range<usize>> {
        evaluator.variables[0] = heap;
        if !evaluator.passes(&self.before)? {
            return Some(0..0);
        }
        // How far the members that are left lie from the first.
        let mut offsets = Bounds { low: 0, high: 0 };
        if let Some((variable, first, last)) = &self.looped {
            let first = evaluator.term(first)?;
            offsets.high = evaluator.term(last)?.checked_sub(first).filter(|&span| span <= LARGEST_HEAP)?;
            evaluator.variables[*variable] = first;
        }
        for test in &self.after {
            match test {
                _ if offsets.is_empty() => break,
                Test::Plain(step) if evaluator.passes(std::slice::from_ref(step))? => {}
                Test::Plain(_) => return Some(0..0),
                Test::Order { smaller, larger, slope, gap } => {
                    let difference = evaluator.term(larger)?.checked_sub(evaluator.term(smaller)?)?;
                    offsets.require(*slope, difference.checked_sub(*gap)?);
                }
            }
        }
        if offsets.is_empty() {
            return Some(0..0);
        }
        let rest = evaluator.term(&self.rest)?;
        let (a, b) =
            (rest.checked_add(self.direction * offsets.low)?, rest.checked_add(self.direction * offsets.high)?);
        let (low, high) = (a.min(b).max(self.rests.low), a.max(b).min(self.rests.high));
        if low > high { Some(0..0) } else { (high < heap).then_some(low as usize..high as usize + 1) }
    }
}
