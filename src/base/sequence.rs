//! The endless, increasing sequences of the language.

use std::fmt;

use super::budget::{Budget, Stop};
use super::numbers;
use super::sieve::Sieve;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sequence {
    /// `step` is 1 or more.
    Arithmetic {
        start: i64,
        step: i64,
    },
    Primes,
    Squares,
    Triangulars,
    Factorials,
    Fibonacci,
    /// The base is 2 or more.
    Powers(i64),
}

impl Sequence {
    /// Those with parameters have none.
    pub(crate) const fn name(self) -> Option<&'static str> {
        match self {
            Self::Primes => Some("primes"),
            Self::Squares => Some("squares"),
            Self::Triangulars => Some("triangulars"),
            Self::Factorials => Some("factorials"),
            Self::Fibonacci => Some("fibonacci"),
            Self::Arithmetic { .. } | Self::Powers(_) => None,
        }
    }

    /// The member at `index`, counted from 0, or `None` once the members outgrow 64 bits.
    #[inline]
    pub(crate) fn member(self, index: usize, sieve: &mut Sieve, budget: &Budget) -> Result<Option<i64>, Stop> {
        match self {
            Self::Primes => sieve.prime(index, budget).map(Some),
            _ => Ok(self.member_by_formula(index as i64)),
        }
    }

    #[inline]
    fn member_by_formula(self, index: i64) -> Option<i64> {
        let place = i128::from(index) + 1;
        match self {
            Self::Arithmetic { start, step } => (i128::from(start) + (place - 1) * i128::from(step)).try_into().ok(),
            Self::Squares => (place * place).try_into().ok(),
            Self::Triangulars => (place * (place + 1) / 2).try_into().ok(),
            Self::Factorials => numbers::factorial(index + 1).ok(),
            Self::Fibonacci => {
                (0..index).try_fold((1_i64, 1_i64), |(a, b), _| Some((b, a.checked_add(b)?))).map(|pair| pair.1)
            }
            Self::Powers(base) => numbers::pow(base, index).ok(),
            Self::Primes => None,
        }
    }

    pub(crate) fn contains(self, number: i64) -> bool {
        let is_square = |n: i128| n > 0 && n.isqrt().pow(2) == n;
        match self {
            Self::Arithmetic { start, step } => number >= start && number.abs_diff(start).is_multiple_of(step as u64),
            Self::Primes => numbers::is_prime(number),
            Self::Squares => is_square(number.into()),
            Self::Triangulars => number > 0 && is_square(8 * i128::from(number) + 1),
            _ => {
                (0..).map_while(|index| self.member_by_formula(index)).find(|&member| member >= number) == Some(number)
            }
        }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arithmetic { start, step: 1 } => write!(formatter, "{start}.."),
            Self::Arithmetic { start, step } => write!(formatter, "{start}.. step {step}"),
            Self::Powers(base) => write!(formatter, "powers({base})"),
            _ => formatter.write_str(self.name().unwrap_or_default()),
        }
    }
}
