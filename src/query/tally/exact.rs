//! The average of the signed counts, to any number of digits.

use std::f64::consts::E;

use num_bigint::{BigInt, BigUint};

use super::multisets::{Series, signed_counts};
use super::spectrum::Spectrum;
use super::{Choice, big};
use crate::base::budget::{Budget, Stop};

/// The answers, their digits and the scratch space of the arithmetic, as a multiple of the largest answer.
const COPIES: usize = 16;
/// Ratios are gathered up to about the term's own length, within these bits, as long divisions do more for each word.
const BATCH_BITS: (u64, u64) = (1 << 8, 1 << 16);

/// Refuses an answer that would not fit in memory.
pub(super) fn require_room(cells: u128, choice: &Choice, budget: &Budget) -> Result<(), Stop> {
    let (cells, size) = (cells as f64, choice.size as f64);
    let fewer = cells.min(size);
    let bits = if choice.unordered { fewer * (E * (cells + size) / fewer).log2() } else { size * cells.log2() };
    budget.require((bits / 8.0) as u128, COPIES)
}

pub(super) fn average(spectrum: &Spectrum, choice: &Choice, budget: &Budget) -> Result<BigUint, Stop> {
    let mut total = BigInt::ZERO;
    if choice.unordered {
        signed_counts(spectrum, choice.size, &Batched::new(), budget, |weight, mut series, budget| {
            series.flush(budget)?;
            total += BigInt::from(series.total) * weight;
            Ok(())
        })?;
    } else {
        for line in &spectrum.lines {
            total += BigInt::from(big::power(line.bias, choice.size, budget)?) * line.weight;
        }
    }
    Ok(total.into_parts().1 >> spectrum.dimension)
}

/// The true term is `term * up / down`, and the true total is `total + term * kept / down`.
#[derive(Clone)]
struct Batched {
    term: BigUint,
    total: BigUint,
    up: BigUint,
    down: BigUint,
    kept: BigUint,
}

impl Batched {
    fn new() -> Self {
        Self::settled(1u8.into(), BigUint::ZERO)
    }

    fn settled(term: BigUint, total: BigUint) -> Self {
        Self { term, total, up: 1u8.into(), down: 1u8.into(), kept: BigUint::ZERO }
    }

    fn flush(&mut self, budget: &Budget) -> Result<(), Stop> {
        let scaled = |factor| Ok(big::divide(&big::multiply(&self.term, factor, budget)?, &self.down, budget)?.0);
        *self = Self::settled(scaled(&self.up)?, scaled(&self.kept)? + &self.total);
        Ok(())
    }
}

impl Series for Batched {
    fn scale(&mut self, up: u128, down: u128, budget: &Budget) -> Result<(), Stop> {
        self.up *= up;
        self.down *= down;
        self.kept *= down;
        let gathered = self.up.bits().max(self.down.bits());
        budget.spend(1 + gathered / 1024)?;
        if gathered > self.term.bits().clamp(BATCH_BITS.0, BATCH_BITS.1) { self.flush(budget) } else { Ok(()) }
    }

    fn keep(&mut self) {
        self.kept += &self.up;
    }
}
