//! OEIS b-files: ASCII lines of an index, one space and a value. Anything else is a comment after `#`.

use std::io::{self, Write};

use super::ReportError;
use super::buffer::Out;
use super::faults::ReportFault;
use super::format::unsuited;
use super::text::phrases;
use crate::engine::Grundy;
use crate::query::results::{Answer, Axis, Cells, Datum, Members, Outcome};

#[derive(Default)]
pub(super) struct Bfile {
    has_a_sequence: bool,
}

enum Terms<'a> {
    /// Indexed by the axis.
    Line(&'a Axis, &'a Cells),
    Antidiagonals(&'a Axis, &'a Axis, &'a Cells),
    FromOne(Box<dyn Iterator<Item = i64> + 'a>),
}

impl Bfile {
    pub(super) fn write(&mut self, out: &mut Out, outcome: &Outcome) -> Result<(), ReportError> {
        if let Answer::Check(check) | Answer::Assume(check) = &outcome.answer {
            return Ok(comment(out, &format!("{}: {}", phrases::query(outcome), phrases::verdict(check)))?);
        }
        let terms = terms(outcome).ok_or_else(|| unsuited(outcome, ReportFault::ResultNotForBfile))?;
        if let Terms::Line(_, cells) | Terms::Antidiagonals(_, _, cells) = terms
            && cells.has_win_or_infinite()
        {
            return Err(unsuited(outcome, ReportFault::BfileOfNonNumbers).into());
        }
        if std::mem::replace(&mut self.has_a_sequence, true) {
            out.text("\n")?;
            comment(out, &phrases::query(outcome))?;
        }
        if let Some(bindings) = &outcome.bindings {
            comment(out, &phrases::bindings(bindings))?;
        }
        if outcome.assumed {
            comment(out, phrases::ASSUMED)?;
        }
        Ok(match terms {
            Terms::Line(axis, cells) => line(out, &axis.members, cells),
            Terms::Antidiagonals(rows, columns, cells) => antidiagonals(out, &rows.members, &columns.members, cells),
            Terms::FromOne(mut terms) => (1..).zip(&mut terms).try_for_each(|(index, term)| {
                out.number(index, b' ')?;
                out.signed(term, b'\n')
            }),
        }?)
    }
}

fn terms(outcome: &Outcome) -> Option<Terms<'_>> {
    Some(match &outcome.answer {
        Answer::Table(table) => match &table.axes[..] {
            [axis] => Terms::Line(axis, &table.cells),
            [rows, columns] => Terms::Antidiagonals(rows, columns, &table.cells),
            _ => return None,
        },
        Answer::Losing(losing) => {
            let [axis] = &losing.axes[..] else { return None };
            Terms::FromOne(Box::new(losing.indices.iter().map(|&index| axis.members.get(index))))
        }
        Answer::Print(values) => {
            let [Datum::Numbers(numbers)] = &values[..] else { return None };
            Terms::FromOne(Box::new(numbers.iter().copied()))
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

/// In the order (0, 0), (0, 1), (1, 0), (0, 2). It ends with the last whole antidiagonal, as the terms of one that is
/// cut off would stand at the wrong indices of the endless array's sequence.
fn antidiagonals(out: &mut Out, rows: &Members, columns: &Members, cells: &Cells) -> io::Result<()> {
    let (whole, row_len) = (rows.len().min(columns.len()) as usize, columns.len() as usize);
    let mut index = u64::from(whole > 0 && rows.get(0) > 0);
    for diagonal in 0..whole {
        for row in 0..=diagonal {
            if let Some(Grundy::Number(value)) = cells.get(row * row_len + diagonal - row) {
                out.number(index, b' ')?;
                out.number(value, b'\n')?;
                index += 1;
            }
        }
    }
    Ok(())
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
