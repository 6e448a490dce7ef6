//! Cuts the heaps into *stretches* on which every linear comparison of the heap comes out the same, and simplifies a
//! rule or a condition for each. So `take squares if n > 5` is nothing up to 5, and `take squares` from there on.

use super::simplify::{MOST_WORK, Simplifier};
use crate::flat::{FlatRule, Term};
use crate::shape::Run;

pub(super) struct Stretch<T> {
    pub heaps: Run,
    pub simplified: T,
}

pub(super) struct Stretches<T> {
    /// From heap 0 on, without end.
    pub all: Vec<Stretch<T>>,
    /// Nothing that was dropped overflows for a heap up to this.
    pub last_safe: u64,
}

/// A rule is `None` where it gives no move and cannot fail.
pub(super) fn of_rule(rule: &FlatRule) -> Option<Stretches<Option<FlatRule>>> {
    cut(|simplifier| simplifier.rule(rule))
}

pub(super) fn of_term(term: &Term) -> Option<Stretches<Term>> {
    cut(|simplifier| simplifier.simplified(term))
}

fn cut<T: PartialEq>(simplify: impl Fn(&mut Simplifier) -> T) -> Option<Stretches<T>> {
    let mut stretches = Stretches { all: Vec::<Stretch<T>>::new(), last_safe: i64::MAX as u64 };
    let mut first = 0;
    let mut work = 0;
    loop {
        let mut simplifier = Simplifier::new(first, work);
        let simplified = simplify(&mut simplifier);
        let Simplifier { heaps, safety, .. } = simplifier;
        work = Some(simplifier.work).filter(|&work| work <= MOST_WORK)?;
        if safety.last_safe() < heaps.last {
            stretches.last_safe = stretches.last_safe.min(safety.last_safe().max(first.saturating_sub(1)));
        }
        let last = if heaps.last >= i64::MAX as u64 { Run::ENDLESS } else { heaps.last };
        match stretches.all.last_mut().filter(|previous| previous.simplified == simplified) {
            Some(previous) => previous.heaps.last = last,
            None => stretches.all.push(Stretch { heaps: Run::new(first, last), simplified }),
        }
        if last == Run::ENDLESS {
            return Some(stretches);
        }
        first = last + 1;
    }
}
