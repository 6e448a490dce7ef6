//! Sums of multiples of variables.

use std::ops::{Add, Neg, Sub};

use super::{Formula, Variable};
use crate::base::operations::Comparison;
use crate::proof::automata::{Atom, Sign};

/// No product may pass this, so that no sum that a program can write overflows.
const LARGEST: u128 = 1 << 90;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(in crate::proof) struct Linear {
    /// Ascending variables, with coefficients that are not 0.
    pub terms: Vec<(Variable, i128)>,
    pub constant: i128,
}

impl Linear {
    pub(in crate::proof) fn of(variable: Variable) -> Self {
        Self { terms: vec![(variable, 1)], constant: 0 }
    }

    pub(in crate::proof) fn number(constant: impl Into<i128>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub(in crate::proof) fn sum_of(variables: &[Variable]) -> Self {
        variables.iter().fold(Self::default(), |sum, &variable| sum + Self::of(variable))
    }

    pub(in crate::proof) fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(in crate::proof) fn as_variable(&self) -> Option<Variable> {
        if let ([(variable, 1)], 0) = (&self.terms[..], self.constant) { Some(*variable) } else { None }
    }

    /// `None` if a number becomes too large.
    pub(in crate::proof) fn times(&self, factor: i128) -> Option<Self> {
        let scaled = |number: i128| number.checked_mul(factor).filter(|product| product.unsigned_abs() <= LARGEST);
        let terms =
            self.terms.iter().filter(|_| factor != 0).map(|&(variable, number)| Some((variable, scaled(number)?)));
        Some(Self { terms: terms.collect::<Option<_>>()?, constant: scaled(self.constant)? })
    }

    pub(in crate::proof) fn compare(self, comparison: Comparison, other: Self) -> Formula {
        let difference = self - other;
        match comparison {
            Comparison::Eq => difference.has(Sign::Zero),
            Comparison::Ne => !difference.has(Sign::Zero),
            Comparison::Ge => difference.has(Sign::NotNegative),
            Comparison::Gt => (difference - Self::number(1)).has(Sign::NotNegative),
            Comparison::Le => (-difference).has(Sign::NotNegative),
            Comparison::Lt => (-difference - Self::number(1)).has(Sign::NotNegative),
        }
    }

    pub(in crate::proof) fn equals(self, other: Self) -> Formula {
        self.compare(Comparison::Eq, other)
    }

    pub(in crate::proof) fn at_most(self, other: Self) -> Formula {
        self.compare(Comparison::Le, other)
    }

    pub(in crate::proof) fn below(self, other: Self) -> Formula {
        self.compare(Comparison::Lt, other)
    }

    fn has(self, sign: Sign) -> Formula {
        let (variables, coefficients): (Vec<_>, Vec<_>) = self.terms.into_iter().unzip();
        match sign {
            Sign::Zero if variables.is_empty() => Formula::constant(self.constant == 0),
            Sign::NotNegative if coefficients.iter().all(|&number| number > 0) && self.constant >= 0 => {
                Formula::constant(true)
            }
            _ if coefficients.iter().all(|&number| number < 0) && self.constant < 0 => Formula::constant(false),
            _ => Formula::atom(Atom::Linear { coefficients, constant: self.constant, sign }, &variables),
        }
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        for (variable, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&variable, |term| term.0) {
                Ok(place) => self.terms[place].1 += coefficient,
                Err(place) => self.terms.insert(place, (variable, coefficient)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self.constant += other.constant;
        self
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 = -term.1);
        self.constant = -self.constant;
        self
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}
