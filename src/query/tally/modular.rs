//! The average of the signed counts under any modulus: one prime power at a time, joined by Chinese remainders.

use super::Choice;
use super::multisets::{Series, signed_counts};
use super::rings::{OddPower, PowerOfTwo, Ring};
use super::spectrum::Spectrum;
use crate::base::budget::{Budget, Stop};
use crate::base::numbers::prime_factors;

/// What a modular power costs, in steps.
const POWER_STEPS: u64 = 64;

pub(super) fn average(spectrum: &Spectrum, choice: &Choice, modulus: u64, budget: &Budget) -> Result<u64, Stop> {
    // The answer is known modulo `covered`.
    let mut covered = 1 << modulus.trailing_zeros();
    let mut answer = 0;
    if covered > 1 {
        answer = (total(PowerOfTwo, spectrum, choice, budget)? >> spectrum.dimension) as u64 % covered;
    }
    let odd_factors =
        prime_factors((modulus / covered) as i64).expect("a modulus is a positive number of the language");
    for run in odd_factors.chunk_by(|p, q| p == q) {
        let prime = run[0] as u64;
        let power = prime.pow(run.len() as u32);
        let ring = OddPower::new(prime, power);
        let wanted = ring.divide(total(ring, spectrum, choice, budget)?, ring.residue(1 << spectrum.dimension));
        let missing = ring.add(wanted, ring.negate(ring.residue(answer.into())));
        answer += covered * ring.number(ring.divide(missing, ring.residue(covered.into()))) as u64;
        covered *= power;
    }
    Ok(answer)
}

/// The sum of the signed counts over all masks.
fn total<R: Ring>(ring: R, spectrum: &Spectrum, choice: &Choice, budget: &Budget) -> Result<R::Residue, Stop> {
    let mut total = ring.residue(0);
    let mut include = |weight: i64, count, budget: &Budget| {
        let share = ring.multiply(count, ring.residue(weight.unsigned_abs().into()));
        total = ring.add(total, if weight < 0 { ring.negate(share) } else { share });
        budget.spend(POWER_STEPS)
    };
    if choice.unordered {
        signed_counts(spectrum, choice.size, &Tracked::new(ring), budget, |weight, series, budget| {
            include(weight, ring.divide(series.kept, series.down), budget)
        })?;
    } else {
        for line in &spectrum.lines {
            include(line.weight, ring.power(ring.residue(line.bias), choice.size.into()), budget)?;
        }
    }
    Ok(total)
}

/// The term is `prime ** exponent * up / down` and the total is `kept / down`. The prime is counted apart so that
/// `down` always has an inverse.
#[derive(Clone)]
struct Tracked<R: Ring> {
    ring: R,
    exponent: u32,
    up: R::Residue,
    down: R::Residue,
    kept: R::Residue,
}

impl<R: Ring> Tracked<R> {
    fn new(ring: R) -> Self {
        Self { ring, exponent: 0, up: ring.residue(1), down: ring.residue(1), kept: ring.residue(0) }
    }
}

impl<R: Ring> Series for Tracked<R> {
    #[inline]
    fn scale(&mut self, up: u128, down: u128, budget: &Budget) -> Result<(), Stop> {
        let ring = self.ring;
        let ((up, gained), (down, lost)) = (ring.strip(up), ring.strip(down));
        self.exponent = self.exponent + gained - lost;
        self.up = ring.multiply(self.up, ring.residue(up));
        let down = ring.residue(down);
        self.down = ring.multiply(self.down, down);
        self.kept = ring.multiply(self.kept, down);
        budget.spend(1)
    }

    fn keep(&mut self) {
        let ring = self.ring;
        let term = match self.exponent {
            0 => self.up,
            exponent => ring.multiply(self.up, ring.power(ring.residue(ring.prime()), exponent.into())),
        };
        self.kept = ring.add(self.kept, term);
    }
}
