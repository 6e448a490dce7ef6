//! Bounds on terms while their variables run over ranges. `None` means that a term may fail, or is not of a simple kind.

use hashbrown::HashMap;

use crate::base::operations::Operator;
use crate::flat::{Step, Term, Var};
use crate::ir::builtin::NumberFunction::{Max, Min};

/// The least and the largest value.
pub(super) type Interval = [i64; 2];

pub(super) struct Intervals(HashMap<Var, Interval>);

impl Intervals {
    pub(super) fn new(variables: impl IntoIterator<Item = (Var, Interval)>) -> Self {
        Self(variables.into_iter().collect())
    }

    /// Goes through steps without a loop, as if every condition held.
    pub(super) fn pass(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Let(variable, value) => self.bind(*variable, value),
            Step::If(condition) => self.of(condition).map(drop),
            Step::For(..) => None,
        })
    }

    fn bind(&mut self, variable: Var, value: &Term) -> Option<()> {
        self.of(value).map(|interval| self.set(variable, interval))
    }

    pub(super) fn set(&mut self, variable: Var, interval: Interval) {
        self.0.insert(variable, interval);
    }

    pub(super) fn of(&mut self, term: &Term) -> Option<Interval> {
        match term {
            Term::Const(number) => Some([*number; 2]),
            Term::Var(variable) => self.0.get(variable).copied(),
            Term::Let(variable, value, body) => self.bind(*variable, value).and_then(|()| self.of(body)),
            Term::Compare(_, a, b) => self.of(a).and(self.of(b)).and(Some([0, 1])),
            Term::Binary(operator, a, b) => {
                let (a, b) = (self.of(a)?, self.of(b)?);
                let is_monotone = match operator {
                    Operator::Add | Operator::Sub | Operator::Mul => true,
                    Operator::Div => b[0] > 0,
                    Operator::Pow | Operator::Shl | Operator::Shr => a[0] > 0 && b[0] >= 0,
                    _ => false,
                };
                is_monotone.then(|| at_corners(a, b, |a, b| operator.apply(a, b).ok()))?
            }
            Term::Function(Min, pair) => at_corners(self.of(&pair[0])?, self.of(&pair[1])?, |a, b| Some(a.min(b))),
            Term::Function(Max, pair) => at_corners(self.of(&pair[0])?, self.of(&pair[1])?, |a, b| Some(a.max(b))),
            _ => None,
        }
    }
}

/// For an operation that is monotone in each operand while the other is fixed.
fn at_corners(a: Interval, b: Interval, apply: impl Fn(i64, i64) -> Option<i64>) -> Option<Interval> {
    let corners = [apply(a[0], b[0])?, apply(a[0], b[1])?, apply(a[1], b[0])?, apply(a[1], b[1])?];
    Some([corners.into_iter().min()?, corners.into_iter().max()?])
}
