//! Hands finished tables to [`plot`](super::plot).

use super::Error;
use super::format::unsuited;
use super::plot::{self, Chart, Mark, PlotAxis};
use super::text::phrases;
use crate::base::problem::{ErrorKind, Problem};
use crate::engine::Grundy;
use crate::query::results::{Answer, Axis, Outcome};

/// A picture grows by one panel for each table.
const MAX_CHARTS: usize = 64;

/// Draws the tables among these results, one below the other, as a PNG or else an SVG file.
pub fn plot(outcomes: &[Outcome], png: bool) -> Result<Vec<u8>, Error> {
    let mut tables = Vec::new();
    for outcome in outcomes {
        let Answer::Table(table) = &outcome.answer else { continue };
        if !matches!(table.axes.len(), 1 | 2) {
            let message = format!("a plot needs one or two axes, and this table has {}", table.axes.len());
            return Err(unsuited(outcome, &message, "give one or two coordinates a range, and the others a number"));
        }
        if tables.len() == MAX_CHARTS {
            let message = format!("one picture holds at most {MAX_CHARTS} tables");
            return Err(unsuited(outcome, &message, "draw fewer, or make the `for` variable an axis of a family"));
        }
        tables.push((outcome, table));
    }
    if tables.is_empty() {
        let problem = Problem::new(ErrorKind::Invalid, "there is no table to draw");
        return Err(Error::new(problem.hint("add a query such as `table main[0..=1000]`"), &[]));
    }
    let titles: Vec<_> = tables.iter().map(|(outcome, table)| phrases::subject(outcome, &table.position)).collect();
    let marks: Vec<_> = tables.iter().map(|(_, table)| |index| mark(table.cells.get(index))).collect();
    let members: Vec<Vec<_>> = tables.iter().map(|(_, table)| table.axes.iter().map(member_at).collect()).collect();
    let mut charts = Vec::new();
    for (place, (outcome, table)) in tables.iter().enumerate() {
        let axes = table.axes.iter().zip(&members[place]);
        charts.push(Chart {
            title: &titles[place],
            value_label: if outcome.misere { "misère value" } else { "SG value" },
            axes: axes
                .map(|(axis, member)| PlotAxis { name: &axis.name, len: axis.members.len() as usize, member })
                .collect(),
            cell: &marks[place],
        });
    }
    Ok(if png { plot::png(&charts) } else { plot::svg(&charts).into_bytes() })
}

fn member_at(axis: &Axis) -> impl Fn(usize) -> i64 {
    |index| axis.members.get(index as u64)
}

fn mark(cell: Option<Grundy>) -> Mark {
    match cell {
        Some(Grundy::Number(number)) => Mark::Value(number),
        None => Mark::Blank,
        Some(Grundy::Win) => Mark::Win,
        Some(Grundy::Infinite(_)) => Mark::Infinite,
    }
}
