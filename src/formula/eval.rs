//! Evaluating a formula as the language would. Truth values are 0 and 1 here.

use smallvec::SmallVec;

use super::Row;
use super::expr::{Expr, Head, Op};
use crate::base::numbers::{self, Number, Undefined};

/// Recurrences shrink their arguments quickly, so a deeper one is taken to be endless.
const MAX_CALL_DEPTH: usize = 200;

/// The results of the outermost function that need not be worked out again.
type Known<'a> = &'a dyn Fn(&[i64]) -> Option<i64>;

#[derive(Clone, Copy)]
struct Frame<'a> {
    body: &'a Expr,
    arguments: &'a [i64],
    list: &'a [i64],
    element: i64,
    known: Known<'a>,
    depth: usize,
}

impl Expr {
    pub fn at(&self, arguments: &[i64]) -> Number {
        self.at_knowing(arguments, &|_| None)
    }

    pub fn at_knowing(&self, arguments: &[i64], known: Known) -> Number {
        Frame { body: self, arguments, list: &[], element: 0, known, depth: 0 }.value(self)
    }

    pub fn on_row(&self, row: &Row) -> Number {
        self.frame(row).value(self)
    }

    pub fn list_on_row(&self, row: &Row) -> Result<Vec<i64>, Undefined> {
        self.frame(row).list(self)
    }

    fn frame<'a>(&'a self, row: &'a Row) -> Frame<'a> {
        Frame { body: self, arguments: &row.at, list: &row.list, element: 0, known: &|_| None, depth: 0 }
    }
}

impl Frame<'_> {
    fn value(&self, expr: &Expr) -> Number {
        let operand = |index: usize| self.value(&expr.operands[index]);
        match &expr.head {
            Head::Number(value) => Ok(*value),
            Head::Truth(value) => Ok((*value).into()),
            Head::Variable(index) => Ok(self.arguments[*index]),
            Head::Negate => numbers::sub(0, operand(0)?),
            Head::Not => Ok(1 - operand(0)?),
            Head::Binary(op) => match (op, operand(0)?) {
                (Op::And, 0) => Ok(0),
                (Op::Or, 1) => Ok(1),
                (_, left) => op.apply(left, operand(1)?),
            },
            Head::If => operand(if operand(0)? == 1 { 1 } else { 2 }),
            // A negative index is refused too, since the three languages disagree about it.
            Head::Lookup(entries) => usize::try_from(operand(0)?)
                .ok()
                .and_then(|index| entries.get(index).copied())
                .ok_or(Undefined::Domain("the index is outside the list")),
            Head::Member(members) => Ok(members.binary_search(&operand(0)?).is_ok().into()),
            Head::Builtin(builtin) => builtin.apply(operand(0)?, if expr.operands.len() > 1 { operand(1)? } else { 0 }),
            Head::Call(function) => self.call(&function.body, &expr.operands, &|_| None),
            Head::Recur => self.call(self.body, &expr.operands, self.known),
            Head::Fold(fold) => fold.apply(self.list(&expr.operands[0])?.into_iter()),
            Head::Element => Ok(self.element),
            Head::ListVariable | Head::List | Head::View(_) | Head::Each => {
                Err(Undefined::Domain("a list is no number"))
            }
        }
    }

    fn list(&self, expr: &Expr) -> Result<Vec<i64>, Undefined> {
        match &expr.head {
            Head::ListVariable => Ok(self.list.to_vec()),
            Head::List => expr.operands.iter().map(|operand| self.value(operand)).collect(),
            Head::View(view) => view.apply(self.list(&expr.operands[0])?),
            Head::Each => {
                let term = |element| Frame { element, ..*self }.value(&expr.operands[1]);
                self.list(&expr.operands[0])?.into_iter().map(term).collect()
            }
            _ => Err(Undefined::Domain("a number is no list")),
        }
    }

    fn call(&self, body: &Expr, operands: &[Expr], known: Known) -> Number {
        if self.depth == MAX_CALL_DEPTH {
            return Err(Undefined::Domain("the recursion does not end"));
        }
        let arguments: SmallVec<[i64; 4]> =
            operands.iter().map(|operand| self.value(operand)).collect::<Result<_, _>>()?;
        let frame = Frame { body, arguments: &arguments, known, depth: self.depth + 1, ..*self };
        known(&arguments).map_or_else(|| frame.value(body), Ok)
    }
}

impl Op {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Number {
        match self {
            Op::Or | Op::BitOr => Ok(a | b),
            Op::And | Op::BitAnd => Ok(a & b),
            Op::Xor => Ok(a ^ b),
            Op::Equal => Ok((a == b).into()),
            Op::Unequal => Ok((a != b).into()),
            Op::Less => Ok((a < b).into()),
            Op::AtMost => Ok((a <= b).into()),
            Op::Greater => Ok((a > b).into()),
            Op::AtLeast => Ok((a >= b).into()),
            Op::ShiftLeft => numbers::shl(a, b),
            Op::ShiftRight => numbers::shr(a, b),
            Op::Add => numbers::add(a, b),
            Op::Subtract => numbers::sub(a, b),
            Op::Multiply => numbers::mul(a, b),
            Op::Divide => numbers::div(a, b),
            Op::Remainder => numbers::rem(a, b),
        }
    }
}
