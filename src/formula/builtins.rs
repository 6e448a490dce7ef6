//! What formulas use of the language's built-ins: the value of each, and its spelling in the three languages.

use std::iter::successors;
use std::sync::LazyLock;

use super::Language;
use super::expr::{Expr, Head};
use crate::base::numbers::{self, Number, Undefined};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Builtin {
    Abs,
    Min,
    Max,
    Gcd,
    Isqrt,
    Ilog2,
    Popcount,
    Ctz,
    Nimmul,
    DigitSum,
    IsPrime,
    LeastPrime,
    GreatestPrime,
    FactorCount,
    DivisorCount,
    PrimesUpTo,
    IsSquare,
    IsFibonacci,
    FibonacciFloor,
    FibonaccisUpTo,
}

impl Builtin {
    pub fn of(self, operands: impl Into<Vec<Expr>>) -> Expr {
        Expr::new(Head::Builtin(self), operands)
    }

    pub fn is_truth(self) -> bool {
        matches!(self, Self::IsPrime | Self::IsSquare | Self::IsFibonacci)
    }

    /// Those of one operand ignore `b`.
    pub fn apply(self, a: i64, b: i64) -> Number {
        const EMPTY: Undefined = Undefined::Domain("the list is empty");
        match self {
            Self::Abs => numbers::abs(a),
            Self::Min => Ok(a.min(b)),
            Self::Max => Ok(a.max(b)),
            Self::Gcd => numbers::gcd(a, b),
            Self::Isqrt => numbers::isqrt(a),
            Self::Ilog2 => numbers::ilog2(a),
            Self::Popcount => numbers::popcount(a),
            Self::Ctz => numbers::ctz(a),
            Self::Nimmul => numbers::nimmul(a, b),
            Self::DigitSum => Ok(numbers::digits(a, b)?.iter().sum()),
            Self::IsPrime => Ok(numbers::is_prime(a).into()),
            Self::LeastPrime => numbers::prime_factors(a)?.first().copied().ok_or(EMPTY),
            Self::GreatestPrime => numbers::prime_factors(a)?.last().copied().ok_or(EMPTY),
            Self::FactorCount => Ok(numbers::prime_factors(a)?.len() as i64),
            Self::DivisorCount if a == 0 => Ok(0),
            Self::DivisorCount => {
                Ok(numbers::prime_factors(a)?.chunk_by(|p, q| p == q).map(|run| run.len() as i64 + 1).product())
            }
            Self::PrimesUpTo => primes_up_to(a),
            Self::IsSquare => Ok((a > 0 && a.isqrt().pow(2) == a).into()),
            Self::IsFibonacci => Ok((fibonaccis_up_to(a).last() == Some(a)).into()),
            Self::FibonacciFloor => fibonaccis_up_to(a).last().ok_or(EMPTY),
            Self::FibonaccisUpTo => Ok(fibonaccis_up_to(a).count() as i64),
        }
    }

    /// The text, with `@` for the operands. Without one, the [library](super::library) has a definition.
    pub fn spelling(self, language: Language) -> Option<&'static str> {
        let (sgl, cpp, python) = match self {
            Self::Abs => ("abs(@)", Some("std::llabs(@)"), Some("abs(@)")),
            Self::Min => ("min(@)", Some("std::min<long long>(@)"), Some("min(@)")),
            Self::Max => ("max(@)", Some("std::max<long long>(@)"), Some("max(@)")),
            Self::Gcd => ("gcd(@)", None, Some("math.gcd(@)")),
            Self::Isqrt => ("isqrt(@)", None, Some("math.isqrt(@)")),
            Self::Ilog2 => ("ilog2(@)", None, None),
            Self::Popcount => ("popcount(@)", None, Some("bin(@).count(\"1\")")),
            Self::Ctz => ("ctz(@)", None, None),
            Self::Nimmul => ("nimmul(@)", None, None),
            Self::DigitSum => ("sum(digits(@))", None, None),
            Self::IsPrime => ("is_prime(@)", None, None),
            Self::LeastPrime => ("prime_factors(@)[0]", None, None),
            Self::GreatestPrime => ("prime_factors(@)[-1]", None, None),
            Self::FactorCount => ("len(prime_factors(@))", None, None),
            Self::DivisorCount => ("len(divisors(@))", None, None),
            Self::PrimesUpTo => ("len(upto(primes, @))", None, None),
            Self::IsSquare => ("@ in squares", None, None),
            Self::IsFibonacci => ("@ in fibonacci", None, None),
            Self::FibonacciFloor => ("upto(fibonacci, @)[-1]", None, None),
            Self::FibonaccisUpTo => ("len(upto(fibonacci, @))", None, None),
        };
        match language {
            Language::Sgl => Some(sgl),
            Language::Cpp => cpp,
            Language::Python => python,
        }
    }
}

fn fibonaccis_up_to(end: i64) -> impl Iterator<Item = i64> {
    successors(Some((1_i64, 1_i64)), |&(before, last)| Some((last, last.checked_add(before)?)))
        .map(|(_, last)| last)
        .take_while(move |&last| last <= end)
}

fn primes_up_to(end: i64) -> Number {
    const SMALL: i64 = 1 << 16;
    const LARGE: i64 = 1 << 23;
    static SMALL_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| sieve(SMALL as usize));
    static LARGE_PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| sieve(LARGE as usize));
    let primes = match end {
        ..SMALL => &SMALL_PRIMES,
        SMALL..LARGE => &LARGE_PRIMES,
        _ => return Err(Undefined::Domain("too many primes to count")),
    };
    Ok(primes.partition_point(|&prime| i64::from(prime) <= end) as i64)
}

fn sieve(end: usize) -> Vec<u32> {
    let mut composite = vec![false; end / 2];
    let mut primes = vec![2];
    for odd in (3..end).step_by(2) {
        if !composite[odd / 2] {
            primes.push(odd as u32);
            (odd.saturating_mul(odd) / 2..end / 2).step_by(odd).for_each(|half| composite[half] = true);
        }
    }
    primes
}
