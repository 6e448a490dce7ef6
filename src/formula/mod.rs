//! The search behind `guess`: a short formula for a table's values or, failing that, for its losing cells.
//!
//! [`search`] runs the fitted [`families`] and the enumeration ([`bank`], [`combine`], [`cases`]) on the smaller
//! cells of a [`table`], and keeps the shortest [`expr`] that holds on all of them. [`source`] prints it.

mod bank;
mod builtins;
mod cases;
mod combine;
mod conditions;
mod eval;
mod expr;
mod families;
mod library;
mod operators;
mod print;
mod search;
mod source;
mod table;
#[cfg(test)]
mod tests;

use crate::base::budget::{Budget, Stop};
use expr::{Expr, Function, Head, variable};
use search::Effort;
use table::{Cell, Table};

/// The cells that a formula has to explain.
pub(crate) struct Sample {
    /// Distinct names: the `for` variables, then the axes.
    pub variables: Vec<String>,
    /// How many of the variables are `for` variables.
    pub parameters: usize,
    pub rows: Vec<Row>,
}

/// One existing cell.
pub(crate) struct Row {
    /// A number for each variable.
    pub at: Vec<i64>,
    /// `None` for an instant win or a loopy value, which leaves only a losing formula.
    pub value: Option<u64>,
    pub losing: bool,
}

/// What a formula gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The Sprague-Grundy value.
    Value,
    /// Whether the player to move loses.
    Losing,
}

/// A language that formulas are printed in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// The language of `.game` files.
    Sgl,
    /// C++.
    Cpp,
    /// Python 3.
    Python,
}

/// A function of the sample's variables that holds on every row.
#[derive(Debug, Clone)]
pub(crate) struct Formula {
    function: Function,
    /// Whether a variable was ever negative, which matters to C++'s division.
    signed: bool,
}

impl Formula {
    pub(crate) fn kind(&self) -> Kind {
        if self.function.body.is_truth() { Kind::Losing } else { Kind::Value }
    }

    /// The helpers and then `guessed`, with no final line break. `taken` tells the names that the file defines.
    pub(crate) fn source(&self, language: Language, taken: &dyn Fn(&str) -> bool) -> String {
        source::write(&self.function, self.signed, language, taken)
    }
}

/// The same sample always gives the same answer: the search is bounded by counted work.
pub(crate) fn guess(sample: &Sample, budget: &Budget) -> Result<Option<Formula>, Stop> {
    budget.check()?;
    for kind in [Kind::Value, Kind::Losing] {
        let target = |row: &Row| match kind {
            Kind::Value => i64::try_from(row.value?).ok(),
            Kind::Losing => Some(row.losing.into()),
        };
        budget.require(sample.rows.len() as u128, size_of::<Cell>())?;
        let cells: Option<Vec<Cell>> = sample.rows.iter().map(|row| Some((&row.at[..], target(row)?))).collect();
        let Some(cells) = cells.filter(|cells| !cells.is_empty()) else { continue };
        let table = Table::new(&sample.variables, sample.parameters, kind, &cells, budget)?;
        if let Some(found) = search::shortest(&table, Effort::Full, budget)? {
            let function = Function::new("guessed", &sample.variables, inline_whole_call(table.lift(found), sample));
            let signed = cells.iter().any(|(at, _)| at.iter().any(|&number| number < 0));
            return Ok(Some(Formula { function, signed }));
        }
    }
    Ok(None)
}

/// A recurrence in all the variables is `guessed` itself, and needs no helper.
fn inline_whole_call(body: Expr, sample: &Sample) -> Expr {
    let passes_everything = body.operands.iter().cloned().eq((0..sample.variables.len()).map(variable));
    match &body.head {
        Head::Call(function) if function.fitted && passes_everything => function.body.clone(),
        _ => body,
    }
}
