//! Affine forms in a rule's unknowns, and conditions as linear constraints. `None` means "not of that kind".

use smallvec::SmallVec;

use crate::base::operations::{Comparison, Operator};

/// With constants and coefficients this small, a form's value at any 64-bit numbers is far inside 128 bits.
const LARGEST_CONSTANT: u128 = 1 << 100;
const LARGEST_COEFFICIENT: u64 = 1 << 10;
const MOST_LEAVES: usize = 16;
const MOST_CASES: usize = 256;

/// A constant plus a multiple of each unknown. As a constraint, it must be 0 or more.
#[derive(Debug, Clone, Default)]
pub(super) struct Affine {
    pub constant: i128,
    coefficients: SmallVec<[i64; 6]>,
}

impl Affine {
    pub(super) fn unknown(unknown: usize) -> Self {
        Self { constant: 0, coefficients: (0..=unknown).map(|other| (other == unknown).into()).collect() }
    }

    fn checked(self) -> Option<Self> {
        (self.constant.unsigned_abs() <= LARGEST_CONSTANT && self.steepness() <= LARGEST_COEFFICIENT).then_some(self)
    }

    pub(super) fn steepness(&self) -> u64 {
        self.coefficients.iter().map(|coefficient| coefficient.unsigned_abs()).max().unwrap_or(0)
    }

    pub(super) fn coefficient(&self, unknown: usize) -> i64 {
        self.coefficients.get(unknown).copied().unwrap_or(0)
    }

    pub(super) fn unknowns(&self) -> impl Iterator<Item = usize> {
        (0..self.coefficients.len()).filter(|&unknown| self.coefficients[unknown] != 0)
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        (self.steepness() == 0).then_some(self.constant)
    }

    /// `self + factor * other`.
    pub(super) fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let combine = |mine: i64, theirs: i64| mine.checked_add(theirs.checked_mul(factor)?);
        let unknowns = 0..self.coefficients.len().max(other.coefficients.len());
        let coefficients = unknowns
            .map(|unknown| combine(self.coefficient(unknown), other.coefficient(unknown)))
            .collect::<Option<_>>()?;
        let constant = self.constant.checked_add(other.constant.checked_mul(factor.into())?)?;
        Self { constant, coefficients }.checked()
    }

    pub(super) fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    pub(super) fn shifted(&self, by: i128) -> Option<Self> {
        Self { constant: self.constant.checked_add(by)?, ..self.clone() }.checked()
    }

    /// Removes an unknown by means of an equation `zero = 0` in which its coefficient is 1 or -1.
    pub(super) fn without(&self, unknown: usize, zero: &Self) -> Option<Self> {
        self.plus(-self.coefficient(unknown) * zero.coefficient(unknown), zero)
    }

    /// Fills in the value of one unknown.
    pub(super) fn at(&self, unknown: usize, value: i128) -> Option<Self> {
        self.without(unknown, &Self::unknown(unknown).shifted(-value)?)
    }

    /// The same constraint on whole numbers, with no common factor in its coefficients.
    pub(super) fn reduced(&self) -> Self {
        let gcd = |a, &b| crate::base::numbers::gcd(a, b).unwrap_or(1);
        let divisor = self.coefficients.iter().fold(0, gcd).max(1);
        Self {
            constant: self.constant.div_euclid(divisor.into()),
            coefficients: self.coefficients.iter().map(|coefficient| coefficient / divisor).collect(),
        }
    }
}

/// A condition: it holds where all the constraints of any one case do.
pub(super) type Cases = Vec<Vec<Affine>>;

pub(super) fn always(truth: bool) -> Cases {
    vec![Vec::new(); truth.into()]
}

pub(super) fn both(first: &Cases, second: &Cases) -> Option<Cases> {
    let pairs = first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], b].concat()));
    (first.len() * second.len() <= MOST_CASES).then(|| pairs.collect())
}

pub(super) fn either(mut first: Cases, second: Cases) -> Option<Cases> {
    first.extend(second);
    (first.len() <= MOST_CASES).then_some(first)
}

/// A term whose comparisons are still linear constraints.
#[derive(Debug, Clone)]
pub(super) enum Form {
    /// Divided by a positive number, rounding down.
    Quotient(Affine, i64),
    Min(Box<Form>, Box<Form>),
    Max(Box<Form>, Box<Form>),
}

impl From<Affine> for Form {
    fn from(affine: Affine) -> Self {
        Self::Quotient(affine, 1)
    }
}

impl Form {
    pub(super) fn constant(constant: i64) -> Self {
        Affine { constant: constant.into(), ..Affine::default() }.into()
    }

    pub(super) fn affine(&self) -> Option<&Affine> {
        if let Self::Quotient(affine, 1) = self { Some(affine) } else { None }
    }

    pub(super) fn as_constant(&self) -> Option<i64> {
        self.affine()?.as_constant()?.try_into().ok()
    }

    /// The affine forms inside.
    pub(super) fn leaves(&self) -> Vec<&Affine> {
        match self {
            Self::Quotient(affine, _) => vec![affine],
            Self::Min(a, b) | Self::Max(a, b) => [a.leaves(), b.leaves()].concat(),
        }
    }

    /// A constant that it never exceeds.
    pub(super) fn ceiling(&self) -> Option<i64> {
        match self {
            Self::Min(a, b) => a.ceiling().into_iter().chain(b.ceiling()).min(),
            _ => self.as_constant(),
        }
    }

    pub(super) fn extreme(is_min: bool, a: Self, b: Self) -> Option<Self> {
        let form = if is_min { Self::Min(a.into(), b.into()) } else { Self::Max(a.into(), b.into()) };
        (form.leaves().len() <= MOST_LEAVES).then_some(form)
    }

    /// Applies a function that keeps the order, or else reverses it.
    fn map(&self, reverses: bool, leaf: &dyn Fn(&Affine, i64) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Quotient(affine, divisor) => leaf(affine, *divisor),
            Self::Min(a, b) | Self::Max(a, b) => {
                Self::extreme(matches!(self, Self::Min(..)) != reverses, a.map(reverses, leaf)?, b.map(reverses, leaf)?)
            }
        }
    }

    pub(super) fn plus(&self, other: &Self) -> Option<Self> {
        self.map(false, &|a, a_divisor| {
            other.map(false, &|b, b_divisor| match (a_divisor, b_divisor) {
                (1, divisor) => Some(Self::Quotient(b.plus(divisor, a)?, divisor)),
                (divisor, 1) => Some(Self::Quotient(a.plus(divisor, b)?, divisor)),
                _ => None,
            })
        })
    }

    pub(super) fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(&other.times(-1)?)
    }

    pub(super) fn times(&self, factor: i64) -> Option<Self> {
        self.map(factor < 0, &|affine, divisor| match (divisor, factor) {
            (1, _) | (_, 1) => Some(Self::Quotient(affine.times(factor)?, divisor)),
            (_, -1) => Some(Self::Quotient(affine.times(-1)?.shifted((divisor - 1).into())?, divisor)),
            _ => None,
        })
    }

    fn divided(&self, by: i64) -> Option<Self> {
        self.map(false, &|affine, divisor| {
            Some(Self::Quotient(affine.clone(), divisor.checked_mul(by).filter(|&divisor| divisor > 0)?))
        })
    }

    pub(super) fn binary(&self, operator: Operator, right: &Self) -> Option<Self> {
        match (operator, self.as_constant(), right.as_constant()) {
            (Operator::Add, ..) => self.plus(right),
            (Operator::Sub, ..) => self.minus(right),
            (Operator::Mul, Some(factor), _) => right.times(factor),
            (Operator::Mul, _, Some(factor)) => self.times(factor),
            (Operator::Div, _, Some(divisor)) => self.divided(divisor),
            (Operator::Shr, _, Some(bits @ 0..32)) => self.divided(1 << bits),
            _ => None,
        }
    }

    pub(super) fn at_least(&self, least: i64) -> Option<Cases> {
        match self {
            Self::Quotient(affine, divisor) => {
                let constraint = affine.shifted(-i128::from(least) * i128::from(*divisor))?;
                Some(constraint.as_constant().map_or_else(|| vec![vec![constraint]], |constant| always(constant >= 0)))
            }
            Self::Min(a, b) => both(&a.at_least(least)?, &b.at_least(least)?),
            Self::Max(a, b) => either(a.at_least(least)?, b.at_least(least)?),
        }
    }

    pub(super) fn compared(&self, comparison: Comparison, right: &Self) -> Option<Cases> {
        let above = |by| self.minus(right)?.at_least(by);
        let below = |by| right.minus(self)?.at_least(by);
        match comparison {
            Comparison::Eq => both(&above(0)?, &below(0)?),
            Comparison::Ne => either(above(1)?, below(1)?),
            Comparison::Lt => below(1),
            Comparison::Le => below(0),
            Comparison::Gt => above(1),
            Comparison::Ge => above(0),
        }
    }
}
