//! OEIS b-files: ASCII lines of an index, one space and a value. Anything else is a comment after `#`.

use std::io::{self, Write};

use super::buffer::Out;
use super::faults::ReportFault;
use super::format::{error_at, warning};
use super::text::phrases;
use super::{Error, ReportError, grounds};
use crate::engine::Grundy;
use crate::query::results::{Answer, Axis, Cells, Datum, Members, Outcome};

/// How a b-file numbers its terms.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Indexing {
    /// The first index, from which the terms are counted. By default the query decides.
    pub offset: Option<i64>,
    /// How a table with two axes is read.
    pub order: Order,
}

/// An order of the cells of a table with two axes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// (0, 0), (0, 1), (1, 0), (0, 2), ...
    #[default]
    Antidiagonals,
    /// (0, 0), (1, 0), (0, 1), (2, 0), ...
    AntidiagonalsUp,
    /// Row by row, passing over missing cells, which makes a triangle.
    Rows,
}

pub(super) struct Bfile {
    indexing: Indexing,
    sequences: u64,
    /// The index that would continue the last sequence, if that took its indices from an axis.
    next_index: Option<i64>,
    has_restarted: bool,
}

enum Terms<'a> {
    Line(&'a Axis, &'a Cells),
    Array(&'a Axis, &'a Axis, &'a Cells),
    List(Box<dyn Iterator<Item = i64> + 'a>),
}

impl Bfile {
    pub(super) fn new(indexing: Indexing) -> Self {
        Self { indexing, sequences: 0, next_index: None, has_restarted: false }
    }

    pub(super) fn write(
        &mut self,
        out: &mut Out,
        outcome: &Outcome,
        remarks: &mut Vec<Error>,
    ) -> Result<(), ReportError> {
        if let Answer::Check(check) | Answer::Assume(check) = &outcome.answer {
            return Ok(comment(out, &format!("{}: {}", phrases::query(outcome), phrases::verdict(check)))?);
        }
        if let Answer::Prove(proof) = &outcome.answer {
            let subject = phrases::subject(outcome, &phrases::query(outcome));
            return Ok(comment(out, &format!("{subject}: {}", grounds::verdict(outcome, proof)))?);
        }
        let terms = terms(outcome).ok_or_else(|| error_at(outcome, ReportFault::ResultNotForBfile))?;
        if let Terms::Line(_, cells) | Terms::Array(_, _, cells) = terms
            && cells.has_win_or_infinite()
        {
            return Err(error_at(outcome, ReportFault::BfileOfNonNumbers).into());
        }
        self.sequences += 1;
        let indices = match &terms {
            Terms::Line(axis, _) if self.indexing.offset.is_none() && axis.members.len() > 0 => Some(&axis.members),
            _ => None,
        };
        let goes_on = indices.is_some_and(|indices| Some(indices.get(0)) == self.next_index);
        self.next_index = indices.and_then(|indices| indices.get(indices.len() - 1).checked_add(1));
        if self.sequences > 1 && !goes_on && !std::mem::replace(&mut self.has_restarted, true) {
            remarks.push(warning(outcome, ReportFault::IndicesStartAgain));
        }
        if self.sequences > 1 {
            out.text("\n")?;
            comment(out, &phrases::query(outcome))?;
        }
        if let Some(bindings) = &outcome.bindings {
            comment(out, &phrases::bindings(bindings))?;
        }
        if outcome.assumed {
            comment(out, phrases::ASSUMED)?;
        }
        let Indexing { offset, order } = self.indexing;
        Ok(match (terms, offset) {
            (Terms::Line(axis, cells), None) => line(out, &axis.members, cells),
            (Terms::Line(_, cells), Some(first)) => counted_from(out, first, cells.iter().filter_map(number)),
            (Terms::List(terms), _) => counted_from(out, offset.unwrap_or(1), terms.map(i128::from)),
            (Terms::Array(rows, columns, cells), _) => {
                let first = offset.unwrap_or_else(|| (rows.members.len() > 0 && rows.members.get(0) > 0).into());
                if order == Order::Rows {
                    return Ok(counted_from(out, first, cells.iter().filter_map(number))?);
                }
                let read = antidiagonals(&rows.members, &columns.members, order).map(|place| cells.get(place));
                let has_gaps = read.clone().any(|cell| cell.is_none());
                remarks.extend(has_gaps.then(|| warning(outcome, ReportFault::CellsClosedUp)));
                counted_from(out, first, read.filter_map(number))
            }
        }?)
    }
}

fn terms(outcome: &Outcome) -> Option<Terms<'_>> {
    Some(match &outcome.answer {
        Answer::Table(table) => match &table.axes[..] {
            [axis] => Terms::Line(axis, &table.cells),
            [rows, columns] => Terms::Array(rows, columns, &table.cells),
            _ => return None,
        },
        Answer::Losing(losing) => {
            let [axis] = &losing.axes[..] else { return None };
            Terms::List(Box::new(losing.indices.iter().map(|&index| axis.members.get(index))))
        }
        Answer::Print(values) => {
            let [Datum::Numbers(numbers)] = &values[..] else { return None };
            Terms::List(Box::new(numbers.iter().copied()))
        }
        _ => return None,
    })
}

fn line(out: &mut Out, members: &Members, cells: &Cells) -> io::Result<()> {
    let (mut place, mut previous, mut has_gaps) = (0, None, false);
    while place < cells.len() {
        let (cell, index) = (cells.get(place), members.get(place as u64));
        place += 1;
        let Some(Grundy::Number(value)) = cell else { continue };
        has_gaps |= previous.is_some_and(|previous| index.wrapping_sub(previous) != 1);
        out.signed(index, b' ')?;
        out.number(value, b'\n')?;
        place += out.plain_rows(&[], (members, place), b' ', (cells, place..cells.len()))?;
        previous = Some(members.get(place as u64 - 1));
    }
    if has_gaps { comment(out, "These indices do not rise by 1, which the OEIS requires.") } else { Ok(()) }
}

fn number(cell: Option<Grundy>) -> Option<i128> {
    if let Some(Grundy::Number(value)) = cell { Some(value.into()) } else { None }
}

fn counted_from(out: &mut Out, first: i64, terms: impl Iterator<Item = i128>) -> io::Result<()> {
    for (index, term) in (i128::from(first)..).zip(terms) {
        for (number, after) in [(index, b' '), (term, b'\n')] {
            if number < 0 {
                out.text("-")?;
            }
            out.number(number.unsigned_abs() as u64, after)?;
        }
    }
    Ok(())
}

/// The places of the cells. They end with the last whole antidiagonal, as the terms of one that is cut off would stand
/// at the wrong indices of the endless array's sequence.
fn antidiagonals(rows: &Members, columns: &Members, order: Order) -> impl Iterator<Item = usize> + Clone + use<> {
    let whole = rows.len().min(columns.len()) as usize;
    let row_len = columns.len() as usize;
    (0..whole).flat_map(move |diagonal| {
        (0..=diagonal).map(move |step| {
            let row = if order == Order::AntidiagonalsUp { diagonal - step } else { step };
            row * row_len + diagonal - row
        })
    })
}

fn comment(out: &mut Out, text: &str) -> io::Result<()> {
    out.text("# ")?;
    for character in text.chars() {
        match character {
            ' '..='~' => write!(out, "{character}")?,
            _ => write!(out, "{}", character.escape_default())?,
        }
    }
    out.text("\n")
}
