//! Indices and slices of lists and texts.

use std::rc::Rc;

use super::Interp;
use super::faults::EvalFault;
use crate::base::numbers;
use crate::base::problem::{Fallible, Fault, Span};
use crate::ir::{Expr, Range};
use crate::position::{ListRef, Value};

impl Interp {
    #[inline]
    pub(super) fn index(&mut self, list: &Expr, index: &Expr) -> Fallible<Value> {
        let value = self.eval(list)?;
        let len = value.len(list.span)?;
        Ok(value.element(place_in(len, matches!(value, Value::Text(_)), self.int(index)?, index.span)?))
    }

    /// The list, and the places in it that a slice keeps.
    fn sliced(&mut self, list: &Expr, range: &Range) -> Fallible<(Value, std::ops::Range<u128>)> {
        let value = self.eval(list)?;
        let len = value.len(list.span)?;
        let start = self.int(&range.start)?;
        let end = range.end.as_ref().map(|end| self.int(end)).transpose()?;
        Ok((value, slice_places(len, start, end, range.inclusive)))
    }

    pub(super) fn slice(&mut self, list: &Expr, range: &Range) -> Fallible<Value> {
        let (value, places) = self.sliced(list, range)?;
        if let Value::Text(text) = &value {
            return self.concatenate(&[&text[places.start as usize..places.end as usize]]);
        }
        Ok(match value.require_list(list.span)? {
            ListRef::Range(range) => Value::Range(Rc::new(range.slice(places))),
            ListRef::Stored(items) => {
                self.make_room(places.end - places.start, size_of::<Value>())?;
                Value::List(items[places.start as usize..places.end as usize].into())
            }
        })
    }
}

/// The places that a slice keeps of a list. Negative bounds count from the end, and both are cut to fit.
#[inline]
pub(super) fn slice_places(len: u128, start: i64, end: Option<i64>, inclusive: bool) -> std::ops::Range<u128> {
    let len = len as i128;
    let place = |bound: i64| if bound < 0 { len + i128::from(bound) } else { bound.into() };
    let start = place(start).clamp(0, len);
    start as u128..end.map_or(len, |end| place(end) + i128::from(inclusive)).clamp(start, len) as u128
}

/// Where an index points. A negative one counts from the end.
#[inline]
pub(super) fn place_in(len: u128, is_text: bool, index: i64, span: Span) -> Fallible<u64> {
    numbers::place(index, len).ok_or_else(|| EvalFault::NoSuchIndex { index, len, is_text }.at(span))
}
