//! The operators of the language, as values that every stage can name and apply.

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

/// How the heaps that a move leaves must compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sizes {
    Any,
    Equal,
    Unequal,
}
