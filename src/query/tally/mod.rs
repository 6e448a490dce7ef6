//! The arithmetic of `count`: how many ways of choosing K cells have values whose xor is 0.
//!
//! A mask gives each value the sign of `(-1) ** popcount(value & mask)`, and a choice the product of its signs. Over
//! all masks, that product averages 1 if the xor is 0 and 0 if it is not. So the answer is the average of the signed
//! counts of all choices, and a signed count depends only on the mask's *bias*, the sum of the cells' signs.

mod big;
mod exact;
mod modular;
mod multisets;
mod rings;
mod spectrum;
#[cfg(test)]
mod tests;

pub(crate) use big::decimal;
use num_bigint::BigUint;

use crate::base::budget::{Budget, Stop};
use spectrum::Spectrum;

/// How the cells are chosen, always with repeats.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Choice {
    pub size: u64,
    pub unordered: bool,
    /// From 1 to `i64::MAX`.
    pub modulus: Option<u64>,
}

/// Numbers of choices, reduced by the modulus if there is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tally {
    pub losing: BigUint,
    pub winning: BigUint,
    pub total: BigUint,
}

/// The histogram gives the number of cells with each value, which is below `2 ** 24`.
pub(crate) fn tally(histogram: &[(u32, u128)], choice: &Choice, budget: &Budget) -> Result<Tally, Stop> {
    let cells = histogram.iter().fold(0, |total: u128, &(_, cells)| total.saturating_add(cells));
    if i128::try_from(cells).is_err() {
        return Err(budget.out_of_memory());
    }
    if choice.size <= 1 || cells == 0 {
        let zeros = histogram.iter().filter(|&&(value, _)| value == 0).map(|&(_, cells)| cells).sum();
        let (losing, total) = if choice.size == 0 { (1, 1) } else { (zeros, cells) };
        return Ok(Tally::new(losing.into(), total.into(), choice.modulus));
    }
    if choice.modulus.is_none() {
        exact::require_room(cells, choice, budget)?;
    }
    let average = |histogram: &[(u32, u128)]| {
        let spectrum = Spectrum::new(histogram, cells, choice.size % 2 == 1, budget)?;
        match choice.modulus {
            Some(modulus) => modular::average(&spectrum, choice, modulus, budget).map(BigUint::from),
            None => exact::average(&spectrum, choice, budget),
        }
    };
    // Every choice would lose if every value were 0.
    Ok(Tally::new(average(histogram)?, average(&[(0, cells)])?, choice.modulus))
}

impl Tally {
    fn new(losing: BigUint, total: BigUint, modulus: Option<u64>) -> Self {
        let Some(modulus) = modulus else {
            return Self { winning: &total - &losing, losing, total };
        };
        let (losing, total) = (losing % modulus, total % modulus);
        Self { winning: (&total + modulus - &losing) % modulus, losing, total }
    }
}
