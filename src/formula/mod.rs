//! The search behind `guess`: a short formula for a table's values or, failing that, for its losing cells.
//!
//! [`search`] runs the fitted [`families`] and the enumeration ([`bank`], [`combine`], [`cases`]) on the smaller
//! cells of a [`table`], and keeps the shortest [`expr`] that holds on all of them. [`source`] prints it.
//! [`lists`] builds on that search where a variable is a list.

mod bank;
mod builtins;
mod cases;
mod combine;
mod conditions;
mod definitions;
mod eval;
mod expr;
mod families;
mod library;
mod lists;
mod operators;
mod print;
mod routines;
mod search;
mod source;
mod table;
#[cfg(test)]
mod tests;

use crate::base::budget::{Budget, Stop};
use expr::{Expr, Function, Head, number, truth, variable};
use search::Effort;
use table::{Cell, Table};

/// A variable with no more values than this may be a label, such as a colour, and not a size.
pub(crate) const FEW_MEMBERS: usize = 3;
/// A formula in the axes one by one that is longer than this may have a shorter form in the list of them.
const LONG_FORMULA: usize = 12;

/// The cells that a formula has to explain.
pub(crate) struct Sample {
    pub subject: Subject,
    /// Distinct names of numbers: the `for` variables, then the axes.
    pub variables: Vec<String>,
    /// How many of the variables come before the axes.
    pub parameters: usize,
    pub list: Option<ListVariable>,
    pub rows: Vec<Row>,
}

/// What each cell holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Position,
    Number,
    Truth,
}

#[derive(Debug, Clone)]
pub(crate) struct ListVariable {
    pub name: String,
    /// How many numbers come before it among the formula's arguments.
    pub place: usize,
}

/// One existing cell.
pub(crate) struct Row {
    /// A number for each variable.
    pub at: Vec<i64>,
    /// The elements of the list variable, if there is one.
    pub list: Box<[i64]>,
    /// `None` for an instant win, a loopy value or a truth value, which leaves only a formula for `truth`.
    pub value: Option<i64>,
    /// For a position, whether the player to move loses.
    pub truth: bool,
}

/// What a formula gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A row's value.
    Value,
    /// A row's truth value. The families expect it to be true in the fewer cells, as losing is.
    Losing,
}

impl Kind {
    fn target(self, row: &Row) -> Option<i64> {
        match self {
            Self::Value => row.value,
            Self::Losing => Some(row.truth.into()),
        }
    }

    fn constant(self, target: i64) -> Expr {
        if self == Self::Losing { truth(target != 0) } else { number(target) }
    }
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

impl Language {
    fn comment(self, note: &str) -> String {
        format!("{} {note}\n", if self == Self::Cpp { "//" } else { "#" })
    }
}

/// A function of the sample's variables that holds on every row.
#[derive(Debug, Clone)]
pub(crate) struct Formula {
    function: Function,
    list: Option<ListVariable>,
    /// Whether a variable was ever negative, which matters to C++'s division.
    signed: bool,
}

impl Formula {
    pub(crate) fn kind(&self) -> Kind {
        if self.function.body.is_truth() { Kind::Losing } else { Kind::Value }
    }

    /// The helpers and then `guessed`, with no final line break. `taken` tells the names that the file defines.
    pub(crate) fn source(&self, language: Language, taken: &dyn Fn(&str) -> bool) -> String {
        source::write(self, language, taken)
    }

    pub(crate) fn holds(&self, row: &Row) -> bool {
        self.function.body.on_row(row).ok() == self.kind().target(row)
    }
}

/// The same sample always gives the same answer: the search is bounded by counted work.
pub(crate) fn guess(sample: &Sample, budget: &Budget) -> Result<Option<Formula>, Stop> {
    budget.check()?;
    let kinds: &[Kind] = match sample.subject {
        Subject::Position => &[Kind::Value, Kind::Losing],
        Subject::Number => &[Kind::Value],
        Subject::Truth => &[Kind::Losing],
    };
    for &kind in kinds {
        budget.require(sample.rows.len() as u128, size_of::<Cell>() + size_of::<i64>())?;
        let targets: Option<Vec<i64>> = sample.rows.iter().map(|row| kind.target(row)).collect();
        let Some(mut targets) = targets.filter(|targets| !targets.is_empty()) else { continue };
        let is_negated = sample.subject == Subject::Truth && 2 * targets.iter().sum::<i64>() > targets.len() as i64;
        if is_negated {
            targets.iter_mut().for_each(|target| *target ^= 1);
        }
        if let Some(found) = shortest(sample, kind, &targets, budget)? {
            let body = if is_negated { !found } else { inline_whole_call(found, sample) };
            let signed = sample.rows.iter().any(|row| row.at.iter().chain(&row.list).any(|&number| number < 0));
            let function = Function::new("guessed", &sample.variables, body);
            return Ok(Some(Formula { function, list: sample.list.clone(), signed }));
        }
    }
    Ok(None)
}

fn shortest(sample: &Sample, kind: Kind, targets: &[i64], budget: &Budget) -> Result<Option<Expr>, Stop> {
    let on_list = |numbers: usize, list: Expr, size_limit: usize| {
        let question =
            lists::Question { kind, numbers: &sample.variables[..numbers], list, rows: &sample.rows, targets };
        lists::shortest(&question, size_limit, budget)
    };
    let arity = sample.variables.len();
    if sample.list.is_some() {
        return on_list(arity, Expr::new(Head::ListVariable, []), usize::MAX);
    }
    let cells: Vec<Cell> = sample.rows.iter().map(|row| &row.at[..]).zip(targets.iter().copied()).collect();
    let table = Table::new(&sample.variables, sample.parameters, kind, &cells, budget)?;
    let found = search::shortest(&table, Effort::Full, budget)?.map(|found| table.lift(found));
    let size = found.as_ref().map_or(usize::MAX, Expr::size);
    let parameters = if sample.parameters == arity { 0 } else { sample.parameters };
    if arity - parameters < 3 || size <= LONG_FORMULA {
        return Ok(found);
    }
    let axes = Expr::new(Head::List, (parameters..arity).map(variable).collect::<Vec<_>>());
    Ok(on_list(parameters, axes, size)?.or(found))
}

/// A recurrence in all the variables is `guessed` itself, and needs no helper.
fn inline_whole_call(body: Expr, sample: &Sample) -> Expr {
    let passes_everything = body.operands.iter().cloned().eq((0..sample.variables.len()).map(variable));
    match &body.head {
        Head::Call(function) if function.fitted && passes_everything && sample.list.is_none() => function.body.clone(),
        _ => body,
    }
}
