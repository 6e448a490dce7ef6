//! Ways to write a natural number as digits.

use std::fmt;

/// Digits are kept for numbers below about this, which leaves room to add them up.
const LARGEST_WEIGHT: u128 = 1 << 120;
const LARGEST_BASE: i64 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numeration {
    Base(u8),
    /// Sums of Fibonacci numbers, no two of them neighbours.
    Zeckendorf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) enum Order {
    HighestFirst,
    LowestFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) struct System {
    pub numeration: Numeration,
    pub order: Order,
}

impl Numeration {
    pub(in crate::proof) const BINARY: Self = Self::Base(2);
    /// Those to try where nothing forces one.
    pub(in crate::proof) const USUAL: [Self; 3] = [Self::BINARY, Self::Zeckendorf, Self::Base(3)];

    pub(in crate::proof) fn of_base(base: i128) -> Option<Self> {
        (2..=LARGEST_BASE.into()).contains(&base).then_some(Self::Base(base as u8))
    }

    /// The least base in which the powers of a number are single digits, and how many places lie between them.
    pub(in crate::proof) fn for_powers_of(number: i64) -> Option<(Self, u32)> {
        (2..=LARGEST_BASE).find_map(|base| {
            let places = number.checked_ilog(base).filter(|&places| places > 0 && base.pow(places) == number)?;
            Some((Self::Base(base as u8), places))
        })
    }

    /// How many digits there are.
    pub(in crate::proof) fn radix(self) -> u8 {
        if let Self::Base(base) = self { base } else { 2 }
    }

    /// What a 1 is worth in each place, from the lowest. The numbers of `k` digits are those below weight `k`.
    pub(in crate::proof) fn weights(self) -> Vec<u128> {
        let next = |&(earlier, weight): &(u128, u128)| match self {
            _ if weight > LARGEST_WEIGHT => None,
            Self::Base(base) => Some((weight, weight * u128::from(base))),
            Self::Zeckendorf => Some((weight, weight + earlier)),
        };
        std::iter::successors(Some((1, 1)), next).map(|pair| pair.1).collect()
    }

    /// Zeckendorf's sums are only added from the highest digit.
    pub(in crate::proof) fn systems(self) -> Vec<System> {
        let lowest_first = (self != Self::Zeckendorf).then_some(System { numeration: self, order: Order::LowestFirst });
        [self.highest_first()].into_iter().chain(lowest_first).collect()
    }

    pub(in crate::proof) fn highest_first(self) -> System {
        System { numeration: self, order: Order::HighestFirst }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(base) => write!(formatter, "base {base}"),
            Self::Zeckendorf => formatter.write_str("Zeckendorf's numeration"),
        }
    }
}

/// How many digits a number has.
pub(super) fn length(weights: &[u128], number: u128) -> usize {
    weights.partition_point(|&weight| weight <= number)
}

/// The digits in the lowest `places` places, from the highest of them. The number must fit.
pub(super) fn digits(weights: &[u128], mut number: u128, places: usize) -> impl Iterator<Item = u8> {
    weights[..places].iter().rev().map(move |&weight| {
        let mut digit = 0;
        while number >= weight {
            number -= weight;
            digit += 1;
        }
        digit
    })
}
