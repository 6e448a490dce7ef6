//! Building expressions with Rust's operators. They tidy as they build, so what is verified is what is printed.

use std::ops;

use super::expr::{Expr, Head, Op, number, truth};
use super::routines::Fold;

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        number(value)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$name<T> for Expr {
            type Output = Expr;

            fn $method(self, right: T) -> Expr {
                self.binary(Op::$op, right.into())
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);
operators!(BitOr bitor BitOr, BitXor bitxor Xor, BitAnd bitand BitAnd, Shl shl ShiftLeft, Shr shr ShiftRight);

impl ops::Neg for Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        Expr::new(Head::Negate, [self])
    }
}

impl ops::Not for Expr {
    type Output = Expr;

    fn not(mut self) -> Expr {
        match self.head {
            Head::Truth(value) => truth(!value),
            Head::Not => self.operands.remove(0),
            Head::Binary(op) if let Some(opposite) = op.opposite() => Expr::new(Head::Binary(opposite), self.operands),
            Head::Fold(fold @ (Fold::All | Fold::Any)) if self.operands[0].head == Head::Each => {
                let mut each = self.operands.remove(0);
                let term = each.operands.remove(1);
                each.operands.push(!term);
                (if fold == Fold::All { Fold::Any } else { Fold::All }).of(each)
            }
            _ => Expr::new(Head::Not, [self]),
        }
    }
}

/// `if condition then yes else no`, as `and` or `or` where a branch is a constant truth value.
pub(super) fn choose(condition: Expr, yes: impl Into<Expr>, no: impl Into<Expr>) -> Expr {
    let (yes, no) = (yes.into(), no.into());
    match (&yes.head, &no.head) {
        _ if yes == no => yes,
        (Head::Truth(true), Head::Truth(false)) => condition,
        (Head::Truth(false), Head::Truth(true)) => !condition,
        (Head::Truth(true), _) => condition.or(no),
        (Head::Truth(false), _) => (!condition).and(no),
        (_, Head::Truth(true)) => (!condition).or(yes),
        (_, Head::Truth(false)) => condition.and(yes),
        _ => Expr::new(Head::If, [condition, yes, no]),
    }
}

impl Expr {
    pub fn binary(self, op: Op, mut right: Expr) -> Expr {
        let is_sum = |head: &Head| matches!(head, Head::Binary(Op::Add | Op::Subtract));
        match (op, self.as_number(), right.as_number()) {
            (Op::Add | Op::Xor, Some(0), _) | (Op::Multiply, Some(1), _) => right,
            (Op::Add | Op::Subtract | Op::Xor, _, Some(0)) | (Op::Multiply | Op::Divide, _, Some(1)) => self,
            (Op::Multiply, Some(0), _) | (Op::Multiply, _, Some(0)) | (Op::Remainder, _, Some(1)) => number(0),
            (Op::Multiply, None, Some(_)) => right * self,
            (Op::Add | Op::Xor | Op::BitAnd | Op::BitOr, Some(_), None) => right.binary(op, self),
            (Op::Add, _, Some(offset)) if offset.unsigned_abs() < 1 << 32 => self.offset_by(offset),
            (Op::Subtract, _, Some(offset)) if offset.unsigned_abs() < 1 << 32 => self.offset_by(-offset),
            (Op::Add | Op::Subtract, ..) if is_sum(&right.head) => {
                let adds_last = (op == Op::Add) == (right.head == Head::Binary(Op::Add));
                let (last, first) = (right.operands.remove(1), right.operands.remove(0));
                self.binary(op, first).binary(if adds_last { Op::Add } else { Op::Subtract }, last)
            }
            (_, _, Some(bound))
                if op.opposite().is_some()
                    && self.head == Head::If
                    && let (Some(yes), Some(no)) = (self.operands[1].as_number(), self.operands[2].as_number()) =>
            {
                let compared = |value| truth(op.apply(value, bound) == Ok(1));
                choose(self.operands[0].clone(), compared(yes), compared(no))
            }
            _ => Expr::new(Head::Binary(op), [self, right]),
        }
    }

    /// Adds a small constant, merging it with one that is already there.
    fn offset_by(mut self, offset: i64) -> Expr {
        let last = self.operands.last().and_then(Expr::as_number).filter(|last| last.unsigned_abs() < 1 << 32);
        match (&self.head, last) {
            (&Head::Number(value), _) if let Some(sum) = value.checked_add(offset) => number(sum),
            (Head::Binary(Op::Add), Some(last)) => self.operands.remove(0) + (offset + last),
            (Head::Binary(Op::Subtract), Some(last)) => self.operands.remove(0) + (offset - last),
            _ => Expr::new(Head::Binary(if offset < 0 { Op::Subtract } else { Op::Add }), [self, number(offset.abs())]),
        }
    }

    pub fn equals(self, right: impl Into<Expr>) -> Expr {
        self.binary(Op::Equal, right.into())
    }

    pub fn below(self, right: impl Into<Expr>) -> Expr {
        self.binary(Op::Less, right.into())
    }

    pub fn above(self, right: impl Into<Expr>) -> Expr {
        self.binary(Op::Greater, right.into())
    }

    pub fn and(self, right: Expr) -> Expr {
        if self == truth(true) { right } else { self.binary(Op::And, right) }
    }

    pub fn or(self, right: Expr) -> Expr {
        if self == truth(false) { right } else { self.binary(Op::Or, right) }
    }

    /// `members` is sorted.
    pub fn among(self, members: Vec<i64>) -> Expr {
        match members[..] {
            [] => truth(false),
            [only] => self.equals(only),
            _ => Expr::new(Head::Member(members), [self]),
        }
    }

    /// The entry at this index, without the list where its entries are evenly spaced.
    pub fn select(self, entries: Vec<i64>) -> Expr {
        let steps_by = |step: i64| entries.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
        match [0, 1, -1].into_iter().find(|&step| steps_by(step)) {
            Some(-1) => number(entries[0]) - self,
            Some(step) => self * step + entries[0],
            None => Expr::new(Head::Lookup(entries), [self]),
        }
    }

    /// Whether the entry at this index is not 0.
    pub fn select_truth(self, entries: &[i64]) -> Expr {
        let (holding, failing): (Vec<i64>, Vec<i64>) =
            (0..entries.len() as i64).partition(|&i| entries[i as usize] != 0);
        match (&holding[..], &failing[..]) {
            (_, []) => truth(true),
            (&[_, .., last], &[first, ..]) if last < first => self.below(first),
            (&[first, _, ..], &[.., last]) if last < first => self.above(last),
            _ if holding.len() <= failing.len() => self.among(holding),
            _ => !self.among(failing),
        }
    }
}
