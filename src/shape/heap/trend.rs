//! How terms change with one variable while all else stays fixed.

use hashbrown::HashMap;

use crate::base::operations::Operator;
use crate::flat::{Term, Var};
use crate::ir::builtin::NumberFunction;

/// Steeper terms could overflow between the values at which they are evaluated.
const STEEPEST: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trend {
    /// It changes by this much for each step of the variable.
    Slope(i64),
    /// It never falls, and if it fails at neither of two values, it does not fail between them.
    Rising,
}

pub(super) const FIXED: Trend = Trend::Slope(0);

impl Trend {
    pub(super) fn never_falls(self) -> bool {
        matches!(self, Self::Rising | Self::Slope(0..))
    }

    pub(super) fn never_rises(self) -> bool {
        matches!(self, Self::Slope(..=0))
    }
}

/// The trends of the variables that are not fixed.
pub(super) struct Trends(HashMap<Var, Trend>);

impl Trends {
    pub(super) fn along(variable: Var) -> Self {
        Self([(variable, Trend::Slope(1))].into_iter().collect())
    }

    pub(super) fn bind(&mut self, variable: Var, value: &Term) -> Option<Trend> {
        let trend = self.of(value)?;
        self.0.insert(variable, trend);
        Some(trend)
    }

    pub(super) fn slope(&mut self, term: &Term) -> Option<i64> {
        if let Trend::Slope(slope) = self.of(term)? { Some(slope) } else { None }
    }

    pub(super) fn of(&mut self, term: &Term) -> Option<Trend> {
        let trend = match term {
            Term::Var(variable) => self.0.get(variable).copied().unwrap_or(FIXED),
            Term::Let(variable, value, body) => {
                self.bind(*variable, value)?;
                self.of(body)?
            }
            Term::Binary(operator, a, b) => match (operator, self.of(a)?, self.of(b)?) {
                (_, FIXED, FIXED) => FIXED,
                (Operator::Add, Trend::Slope(a), Trend::Slope(b)) => Trend::Slope(a + b),
                (Operator::Sub, Trend::Slope(a), Trend::Slope(b)) => Trend::Slope(a - b),
                (Operator::Add, a, b) if a.never_falls() && b.never_falls() => Trend::Rising,
                (Operator::Sub, a, b) if a.never_falls() && b.never_rises() => Trend::Rising,
                (Operator::Mul, trend, _) if let Term::Const(factor) = **b => scaled(trend, factor)?,
                (Operator::Mul, _, trend) if let Term::Const(factor) = **a => scaled(trend, factor)?,
                (Operator::Div | Operator::Shr, a, _) if a.never_falls() && matches!(**b, Term::Const(1..)) => {
                    Trend::Rising
                }
                _ => return None,
            },
            _ => {
                let trends = term.children().into_iter().map(|child| self.of(child)).collect::<Option<Vec<_>>>()?;
                use NumberFunction::{Ilog2, Isqrt, Max, Min};
                match term {
                    _ if trends.iter().all(|&trend| trend == FIXED) => FIXED,
                    Term::Function(Min | Max | Isqrt | Ilog2, _) if trends.iter().all(|trend| trend.never_falls()) => {
                        Trend::Rising
                    }
                    _ => return None,
                }
            }
        };
        Some(trend).filter(|trend| !matches!(trend, Trend::Slope(slope) if slope.unsigned_abs() > STEEPEST))
    }
}

fn scaled(trend: Trend, factor: i64) -> Option<Trend> {
    match trend {
        Trend::Slope(slope) => slope.checked_mul(factor).map(Trend::Slope),
        Trend::Rising => (factor > 0).then_some(Trend::Rising),
    }
}
