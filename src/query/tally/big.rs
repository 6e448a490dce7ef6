//! Big-integer arithmetic that can be interrupted: each operation is split until its pieces take milliseconds.
//!
//! Every split halves a length, so the recursion is a few dozen calls deep at most.

use num_bigint::BigUint;

use crate::base::budget::{Budget, Stop};

/// The longest operands that go to the library whole. Tests use short ones, to reach every branch quickly.
const PIECE_BITS: u64 = if cfg!(test) { 1 << 11 } else { 1 << 20 };
/// The same for printing, which costs more for each bit.
const PIECE_DIGITS: usize = PIECE_BITS as usize / 16;
/// The bits of a divisor, beyond the quotient's length, that fix the quotient to within a unit or two.
const GUARD_BITS: u64 = 64;

/// The high part, and the low `bits`.
fn split(number: &BigUint, bits: u64) -> (BigUint, BigUint) {
    let high = number >> bits;
    let low = number - (&high << bits);
    (high, low)
}

/// Karatsuba's method.
pub(super) fn multiply(a: &BigUint, b: &BigUint, budget: &Budget) -> Result<BigUint, Stop> {
    budget.check()?;
    let (long, short) = if a.bits() >= b.bits() { (a, b) } else { (b, a) };
    if long.bits() <= PIECE_BITS || short.bits() <= 128 {
        return Ok(a * b);
    }
    let half = long.bits() / 2;
    let (long_high, long_low) = split(long, half);
    if short.bits() <= half {
        return Ok((multiply(&long_high, short, budget)? << half) + multiply(&long_low, short, budget)?);
    }
    let (short_high, short_low) = split(short, half);
    let (high, low) = (multiply(&long_high, &short_high, budget)?, multiply(&long_low, &short_low, budget)?);
    let middle = multiply(&(long_high + long_low), &(short_high + short_low), budget)? - &high - &low;
    Ok((((high << half) + middle) << half) + low)
}

pub(super) fn power(base: u128, exponent: u64, budget: &Budget) -> Result<BigUint, Stop> {
    let mut result = BigUint::from(1u8);
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = multiply(&result, &result, budget)?;
        if exponent >> bit & 1 == 1 {
            result *= base;
        }
    }
    Ok(result)
}

/// The quotient and the remainder. A long quotient is found in two halves, and a short one from the leading bits.
pub(super) fn divide(number: &BigUint, divisor: &BigUint, budget: &Budget) -> Result<(BigUint, BigUint), Stop> {
    budget.check()?;
    let quotient_bits = number.bits().saturating_sub(divisor.bits());
    let mut quotient = if number.bits() <= PIECE_BITS / 2 {
        number / divisor
    } else if divisor.bits() > quotient_bits + 2 * GUARD_BITS {
        let dropped = divisor.bits() - quotient_bits - GUARD_BITS;
        divide(&(number >> dropped), &((divisor >> dropped) + 1u8), budget)?.0
    } else {
        let half = quotient_bits / 2;
        let (high, low) = split(number, half);
        let (quotient_high, carried) = divide(&high, divisor, budget)?;
        let (quotient_low, remainder) = divide(&((carried << half) + low), divisor, budget)?;
        return Ok(((quotient_high << half) + quotient_low, remainder));
    };
    let mut remainder = number - multiply(&quotient, divisor, budget)?;
    while remainder >= *divisor {
        remainder -= divisor;
        quotient += 1u8;
    }
    Ok((quotient, remainder))
}

/// The number in decimal.
pub(crate) fn decimal(number: &BigUint, budget: &Budget) -> Result<String, Stop> {
    let most_digits = (number.bits() as f64 * std::f64::consts::LOG10_2) as usize + 2;
    if most_digits <= PIECE_DIGITS {
        return Ok(number.to_string());
    }
    budget.require(most_digits as u128, 4)?;
    let halvings = most_digits.div_ceil(PIECE_DIGITS).next_power_of_two().ilog2();
    let piece_digits = most_digits.div_ceil(1 << halvings);
    let mut powers = vec![power(10, piece_digits as u64, budget)?];
    for level in 1..halvings as usize {
        powers.push(multiply(&powers[level - 1], &powers[level - 1], budget)?);
    }
    let mut text = String::with_capacity(piece_digits << halvings);
    write_padded(number, &powers, piece_digits, &mut text, budget)?;
    text.drain(..text.len() - text.trim_start_matches('0').len());
    Ok(text)
}

/// Writes exactly `piece_digits << powers.len()` digits.
fn write_padded(
    number: &BigUint,
    powers: &[BigUint],
    piece_digits: usize,
    text: &mut String,
    budget: &Budget,
) -> Result<(), Stop> {
    let Some((power, smaller)) = powers.split_last() else {
        let digits = number.to_string();
        text.extend(std::iter::repeat_n('0', piece_digits - digits.len()));
        text.push_str(&digits);
        return Ok(());
    };
    let (high, low) = divide(number, power, budget)?;
    write_padded(&high, smaller, piece_digits, text, budget)?;
    write_padded(&low, smaller, piece_digits, text, budget)
}
