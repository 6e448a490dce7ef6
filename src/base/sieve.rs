//! Primes and factors from a sieve that grows with use.

use super::budget::{Budget, Stop};
use super::numbers::{self, Undefined};

/// Least factors are tabulated below this; a composite's least factor then fits 16 bits with room to spare.
const FACTOR_TABLE_LIMIT: usize = 1 << 24;
/// Sieving this many numbers costs about as much as factoring one without the table.
const NUMBERS_PER_REQUEST: usize = 128;
const SEGMENT: u64 = 1 << 16;

#[derive(Debug, Default)]
pub(crate) struct Sieve {
    /// Every prime below `sieved`.
    primes: Vec<i64>,
    sieved: u64,
    /// The least prime factor of each composite, and 0 for the other numbers.
    least_factor: Vec<u16>,
    misses: usize,
}

impl Sieve {
    /// The prime at `index`, counted from 0.
    #[inline]
    pub(crate) fn prime(&mut self, index: usize, budget: &Budget) -> Result<i64, Stop> {
        while index >= self.primes.len() {
            self.sieve_segment(budget)?;
        }
        Ok(self.primes[index])
    }

    #[cold]
    fn sieve_segment(&mut self, budget: &Budget) -> Result<(), Stop> {
        budget.check()?;
        let start = self.sieved.max(2);
        // Below the square of the start, the primes known so far strike out every composite.
        let end = (start + SEGMENT.min(start)).min(start.saturating_mul(start));
        let mut composite = vec![false; (end - start) as usize];
        for prime in self.primes.iter().map(|&prime| prime as u64).take_while(|prime| prime * prime < end) {
            let first = (start.next_multiple_of(prime) - start) as usize;
            composite.iter_mut().skip(first).step_by(prime as usize).for_each(|mark| *mark = true);
        }
        budget.reserve(&mut self.primes, composite.len())?;
        self.primes.extend((start..end).zip(composite).filter(|pair| !pair.1).map(|pair| pair.0 as i64));
        self.sieved = end;
        Ok(())
    }

    /// Whether the table covers `n`, after growing it if enough requests have missed to repay that.
    #[inline]
    fn covers(&mut self, n: i64) -> bool {
        let Ok(n) = usize::try_from(n) else { return false };
        if n >= self.least_factor.len() && n < FACTOR_TABLE_LIMIT {
            self.misses += 1;
            if self.misses * NUMBERS_PER_REQUEST >= n {
                self.tabulate_factors((n + 1).next_power_of_two());
            }
        }
        n < self.least_factor.len()
    }

    #[cold]
    fn tabulate_factors(&mut self, len: usize) {
        self.least_factor = vec![0; len];
        // Larger primes go first, so that the least one is written last.
        for prime in (2..=len.isqrt()).rev().filter(|&prime| numbers::is_prime(prime as i64)) {
            self.least_factor.iter_mut().skip(prime * prime).step_by(prime).for_each(|least| *least = prime as u16);
        }
    }

    #[inline]
    pub(crate) fn is_prime(&mut self, n: i64) -> bool {
        if self.covers(n) { n > 1 && self.least_factor[n as usize] == 0 } else { numbers::is_prime(n) }
    }

    fn each_prime_factor(&mut self, n: i64, mut visit: impl FnMut(i64)) -> Result<(), Undefined> {
        if !self.covers(n) {
            numbers::prime_factors(n)?.into_iter().for_each(visit);
            return Ok(());
        }
        let mut rest = n as u32;
        while rest > 1 {
            let least = u32::from(self.least_factor[rest as usize]);
            let prime = if least == 0 { rest } else { least };
            visit(prime.into());
            rest /= prime;
        }
        Ok(())
    }

    /// Replaces `out` with the prime factors, ascending and with repeats.
    pub(crate) fn prime_factors(&mut self, n: i64, out: &mut Vec<i64>) -> Result<(), Undefined> {
        out.clear();
        self.each_prime_factor(n, |prime| out.push(prime))
    }

    /// Replaces `out` with the divisors, in no particular order.
    pub(crate) fn divisors(&mut self, n: i64, out: &mut Vec<i64>) -> Result<(), Undefined> {
        out.clear();
        out.extend((n > 0).then_some(1));
        let (mut previous, mut layer) = (0, 0);
        self.each_prime_factor(n, |prime| {
            let len = out.len();
            if prime != previous {
                (previous, layer) = (prime, len);
            }
            out.extend_from_within(len - layer..);
            out[len..].iter_mut().for_each(|divisor| *divisor *= prime);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trial_division() {
        let (mut sieve, mut found, mut primes) = (Sieve::default(), Vec::new(), 0);
        for n in 0..2000 {
            let divisors: Vec<i64> = (1..=n).filter(|d| n % d == 0).collect();
            sieve.divisors(n, &mut found).unwrap();
            found.sort_unstable();
            assert_eq!(found, divisors);
            assert_eq!(sieve.is_prime(n), divisors.len() == 2);
            if divisors.len() == 2 {
                assert_eq!(sieve.prime(primes, &Budget::default()), Ok(n));
                primes += 1;
            }
        }
        assert_eq!(sieve.prime(99_999, &Budget::default()), Ok(1_299_709));
    }
}
