//! A value of the language, detached from the interpreter that made it.

use std::fmt;

use super::results::Bindings;
use crate::base::budget::{Budget, Stop};
use crate::interp::Interp;
use crate::ir::Query;
use crate::position::{Quoted, Value};

/// A longer range is given by its ends.
const LONGEST_RANGE_LISTED: u128 = 1 << 26;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Datum {
    Int(i64),
    Bool(bool),
    /// A list that holds only numbers, or nothing.
    Numbers(Vec<i64>),
    List(Vec<Datum>),
    Text(String),
    /// A position, a sequence or a vast range, as it would be typed.
    Written(String),
}

impl Datum {
    pub(crate) fn of(value: &Value, budget: &Budget) -> Result<Self, Stop> {
        Ok(match value {
            Value::Int(number) => Self::Int(*number),
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Range(range) if range.len <= LONGEST_RANGE_LISTED => {
                budget.check()?;
                budget.require(range.len, size_of::<i64>())?;
                Self::Numbers(range.members().collect())
            }
            Value::List(items) => {
                budget.check()?;
                budget.require(items.len() as u128, size_of::<i64>())?;
                let number = |item: &Value| if let Value::Int(number) = item { Some(*number) } else { None };
                if let Some(numbers) = items.iter().map(number).collect() {
                    return Ok(Self::Numbers(numbers));
                }
                budget.require(items.len() as u128, size_of::<Self>())?;
                Self::List(items.iter().map(|item| Self::of(item, budget)).collect::<Result<_, _>>()?)
            }
            Value::Text(text) => {
                budget.require(text.len() as u128, size_of::<char>())?;
                Self::Text(text.iter().collect())
            }
            _ => Self::Written(value.to_string()),
        })
    }
}

/// The `for` variables of a query as they stand in its frame.
pub(crate) fn bindings(interp: &Interp, query: &Query) -> Result<Bindings, Stop> {
    let binding = |(name, slot): &(String, _)| Ok((name.clone(), Datum::of(interp.local(*slot), interp.budget())?));
    query.variables.iter().map(binding).collect()
}

impl fmt::Display for Datum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(formatter),
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Numbers(numbers) => write_list(formatter, numbers),
            Self::List(items) => write_list(formatter, items),
            Self::Text(text) => Quoted(text.chars()).fmt(formatter),
            Self::Written(text) => text.fmt(formatter),
        }
    }
}

fn write_list(formatter: &mut fmt::Formatter<'_>, items: &[impl fmt::Display]) -> fmt::Result {
    formatter.write_str("[")?;
    for (place, item) in items.iter().enumerate() {
        write!(formatter, "{}{item}", if place == 0 { "" } else { ", " })?;
    }
    formatter.write_str("]")
}
