//! The operators and number functions of the language, as values that every stage can name and apply.

use std::cmp::Ordering;

use super::numbers::{self, Number};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Shl,
    Shr,
    BitAnd,
    BitOr,
    Xor,
}

impl Operator {
    #[inline]
    pub(crate) fn apply(self, a: i64, b: i64) -> Number {
        match self {
            Self::Add => numbers::add(a, b),
            Self::Sub => numbers::sub(a, b),
            Self::Mul => numbers::mul(a, b),
            Self::Div => numbers::div(a, b),
            Self::Rem => numbers::rem(a, b),
            Self::Pow => numbers::pow(a, b),
            Self::Shl => numbers::shl(a, b),
            Self::Shr => numbers::shr(a, b),
            Self::BitAnd => Ok(a & b),
            Self::BitOr => Ok(a | b),
            Self::Xor => Ok(a ^ b),
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Sub => "-",
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Pow => "**",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::Xor => "xor",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparison {
    #[inline]
    pub(crate) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }
}

/// A built-in from whole numbers to a whole number. `IsPrime` gives 1 or 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberFunction {
    Abs,
    Gcd,
    Lcm,
    Isqrt,
    Ilog2,
    Popcount,
    Ctz,
    Factorial,
    Binomial,
    Powmod,
    IsPrime,
    Nimmul,
    Min,
    Max,
}

impl NumberFunction {
    /// Arguments that the function does not take are ignored.
    #[inline]
    pub(crate) fn apply(self, [a, b, c]: [i64; 3]) -> Number {
        match self {
            Self::Abs => numbers::abs(a),
            Self::Gcd => numbers::gcd(a, b),
            Self::Lcm => numbers::lcm(a, b),
            Self::Isqrt => numbers::isqrt(a),
            Self::Ilog2 => numbers::ilog2(a),
            Self::Popcount => numbers::popcount(a),
            Self::Ctz => numbers::ctz(a),
            Self::Factorial => numbers::factorial(a),
            Self::Binomial => numbers::binomial(a, b),
            Self::Powmod => numbers::powmod(a, b, c),
            Self::IsPrime => Ok(numbers::is_prime(a).into()),
            Self::Nimmul => numbers::nimmul(a, b),
            Self::Min => Ok(a.min(b)),
            Self::Max => Ok(a.max(b)),
        }
    }
}

/// How the heaps that a move leaves must compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sizes {
    Any,
    Equal,
    Unequal,
}
