//! The values of one unknown that linear constraints allow.

use super::Run;
use super::affine::Affine;

/// The values from `low` to `high`. The extremes of `i128` stand for no bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    /// What the constraints allow of one unknown, leaving out those that name any other.
    pub(super) fn of(unknown: usize, constraints: &[Affine]) -> Self {
        let mut bounds = Self { low: i128::MIN, high: i128::MAX };
        for constraint in constraints.iter().filter(|constraint| constraint.unknowns().all(|other| other == unknown)) {
            bounds.require(constraint.coefficient(unknown), constraint.constant);
        }
        bounds
    }

    /// Keeps the `x` for which `slope * x + constant >= 0`.
    #[inline]
    pub(super) fn require(&mut self, slope: i64, constant: i128) {
        // Windows come here for every heap, and a division in 128 bits is slow.
        let quotient = |by: i64| match i64::try_from(constant) {
            Ok(constant) => constant.div_euclid(by).into(),
            Err(_) => constant.div_euclid(by.into()),
        };
        match slope {
            0 if constant < 0 => *self = Self { low: i128::MAX, high: i128::MIN },
            0 => {}
            1.. => self.low = self.low.max(-quotient(slope)),
            _ => self.high = self.high.min(quotient(-slope)),
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// The values that a heap or an amount can have, if there are any.
    pub(super) fn as_run(self) -> Option<Run> {
        let first = self.low.max(0);
        let last = self.high.min(i64::MAX.into());
        let is_endless = self.high == i128::MAX;
        (first <= last).then(|| Run::new(first as u64, if is_endless { Run::ENDLESS } else { last as u64 }))
    }
}
