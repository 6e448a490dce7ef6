//! Values and nothing else, as a judge wants them.

use std::io::{self, Write};

use super::buffer::Out;
use super::faults::ReportFault;
use super::fields::{self, Field};
use super::format::{error_at, warning};
use super::terminal::{printable, printable_lines};
use super::text::phrases;
use super::{Error, Style, grounds};
use crate::engine::Grundy;
use crate::query::results::{Answer, Datum, Losing, Outcome, Table};

#[derive(Default)]
pub(super) struct Plain {
    has_assumed: bool,
}

impl Plain {
    pub(super) fn write(
        &mut self,
        out: &mut Out,
        style: Style,
        outcome: &Outcome,
        remarks: &mut Vec<Error>,
    ) -> io::Result<()> {
        if outcome.assumed && !std::mem::replace(&mut self.has_assumed, true) {
            remarks.push(warning(outcome, ReportFault::Assumed));
        }
        match &outcome.answer {
            Answer::Table(table) => table_rows(out, table),
            Answer::Losing(losing) => losing_cells(out, losing),
            Answer::Solve(solution) => writeln!(out, "{}", fields::winner(solution.winner)),
            Answer::Check(check) | Answer::Assume(check) => {
                let failure = || ReportFault::Fails { query: outcome.query(), verdict: phrases::verdict(check) };
                remarks.extend(check.counterexample.is_some().then(|| error_at(outcome, failure())));
                Ok(())
            }
            Answer::Prove(proof) => {
                let failure =
                    || ReportFault::Fails { query: outcome.query(), verdict: grounds::verdict(outcome, proof) };
                remarks.extend((proof.settlement.holds() != Some(true)).then(|| error_at(outcome, failure())));
                Ok(())
            }
            _ => {
                fields::of(outcome, style.emit).iter().try_for_each(|(_, value)| field(out, value))?;
                out.end_line()
            }
        }
    }
}

fn table_rows(out: &mut Out, table: &Table) -> io::Result<()> {
    let row_len = table.axes.last().map_or(1, |axis| axis.members.len() as usize);
    for (place, cell) in table.cells.iter().enumerate() {
        match cell {
            Some(Grundy::Number(number)) => out.number(number, b' ')?,
            Some(other) => write!(out, "{other} ")?,
            None => out.text(". ")?,
        }
        if (place + 1) % row_len == 0 {
            out.end_line()?;
        }
    }
    Ok(())
}

fn losing_cells(out: &mut Out, losing: &Losing) -> io::Result<()> {
    let mut at = vec![0; losing.axes.len()];
    let is_one_line = at.len() < 2;
    for &index in &losing.indices {
        losing.locate(index, &mut at);
        at.iter().try_for_each(|&member| out.signed(member, b' '))?;
        if !is_one_line {
            out.end_line()?;
        }
    }
    if is_one_line { out.end_line() } else { Ok(()) }
}

/// Writes a space after each value.
fn field(out: &mut Out, value: &Field) -> io::Result<()> {
    match value {
        Field::Null => out.text("null "),
        Field::Bool(truth) => write!(out, "{truth} "),
        Field::Number(number) => write!(out, "{number} "),
        Field::Word(word) => write!(out, "{} ", printable(word)),
        Field::Sentence(text) => write!(out, "{} ", printable(text)),
        Field::Text(text) => write!(out, "{} ", printable(&text.to_string())),
        Field::Datum(value) => datum(out, value),
        Field::List(items) => items.iter().try_for_each(|item| field(out, item)),
        Field::Runs(runs) => runs.iter().cloned().flatten().try_for_each(|number| write!(out, "{number} ")),
        Field::Object(fields) => fields.iter().try_for_each(|(_, value)| field(out, value)),
    }
}

fn datum(out: &mut Out, value: &Datum) -> io::Result<()> {
    match value {
        Datum::Int(number) => out.signed(*number, b' '),
        Datum::Bool(truth) => write!(out, "{truth} "),
        Datum::Numbers(numbers) => numbers.iter().try_for_each(|&number| out.signed(number, b' ')),
        Datum::List(items) => items.iter().try_for_each(|item| datum(out, item)),
        Datum::Text(text) | Datum::Written(text) => out.text(&printable_lines(text)).and_then(|()| out.text(" ")),
    }
}
