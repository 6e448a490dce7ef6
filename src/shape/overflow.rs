//! Finds how large the coordinates may be before a term overflows, which the interpreter would report as an error.
//!
//! A form is largest where each loop variable is at one end of its loop. Putting those ends in, from the innermost
//! loop outwards, leaves a form in the coordinates alone. Conditions are ignored, which errs on the safe side.

use super::affine::{Affine, Form};

/// No table has a larger coordinate. A rule that may overflow below this has no shape.
pub(super) const LARGEST_TABULATED: u64 = 1 << 36;

struct Loop {
    first: Form,
    last: Form,
}

pub(super) struct Safety {
    coordinates: usize,
    /// The loops whose variables are the unknowns after the coordinates.
    loops: Vec<Loop>,
    last_safe: u64,
}

impl Safety {
    pub(super) fn new(coordinates: usize) -> Self {
        Self { coordinates, loops: Vec::new(), last_safe: i64::MAX as u64 }
    }

    /// No form admitted so far overflows while the coordinates are at most this.
    pub(super) fn last_safe(&self) -> u64 {
        self.last_safe
    }

    pub(super) fn loops_before(&self, unknown: usize) -> usize {
        unknown - self.coordinates
    }

    pub(super) fn enter_loop(&mut self, unknown: usize, first: Form, last: Form) {
        self.loops.truncate(self.loops_before(unknown));
        self.loops.push(Loop { first, last });
    }

    /// Takes account of the result of an operation, unless it may overflow within a table.
    pub(super) fn admit(&mut self, form: &Form) -> bool {
        if self.fits(form, self.last_safe) {
            return true;
        }
        if !self.fits(form, LARGEST_TABULATED) {
            return false;
        }
        let mut safe = LARGEST_TABULATED;
        while safe < self.last_safe {
            let middle = safe.midpoint(self.last_safe + 1);
            if self.fits(form, middle) { safe = middle } else { self.last_safe = middle - 1 }
        }
        true
    }

    fn fits(&self, form: &Form, largest: u64) -> bool {
        let stays_within = |sign, limit: i128| self.most(form, sign, largest.into()).is_some_and(|most| most <= limit);
        stays_within(1, i64::MAX.into()) && stays_within(-1, -i128::from(i64::MIN))
    }

    /// A bound from above on `factor * form`.
    fn most(&self, form: &Form, factor: i64, largest: i128) -> Option<i128> {
        match form {
            Form::Quotient(affine, divisor) => {
                let sign = factor.signum();
                let dividend = i128::from(sign) * self.most_of_affine(&affine.times(sign)?, largest)?;
                dividend.div_euclid((*divisor).into()).checked_mul(factor.into())
            }
            Form::Min(a, b) | Form::Max(a, b) => {
                let a = self.most(a, factor, largest)?;
                let b = self.most(b, factor, largest)?;
                Some(if matches!(form, Form::Min(..)) == (factor > 0) { a.min(b) } else { a.max(b) })
            }
        }
    }

    fn most_of_affine(&self, affine: &Affine, largest: i128) -> Option<i128> {
        let Some(innermost) = affine.unknowns().last().filter(|&unknown| unknown >= self.coordinates) else {
            let rise: i64 = affine.unknowns().map(|unknown| affine.coefficient(unknown).max(0)).sum();
            return Some(affine.constant + i128::from(rise) * largest);
        };
        let coefficient = affine.coefficient(innermost);
        let Loop { first, last } = self.loops.get(self.loops_before(innermost))?;
        let end = if coefficient > 0 { last } else { first };
        let others = affine.at(innermost, 0)?;
        match end.times(coefficient).and_then(|scaled| scaled.plus(&others.clone().into())) {
            Some(whole) => self.most(&whole, 1, largest),
            None => self.most_of_affine(&others, largest)?.checked_add(self.most(end, coefficient, largest)?),
        }
    }
}
