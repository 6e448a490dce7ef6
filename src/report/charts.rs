//! Hands finished tables to [`plot`](super::plot).

use super::Error;
use super::faults::ReportFault;
use super::format::error_at;
use super::plot::{self, Chart, Mark, PlotAxis};
use super::text::phrases;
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
            return Err(error_at(outcome, ReportFault::AxesToDraw { axes: table.axes.len() }));
        }
        if tables.len() == MAX_CHARTS {
            return Err(error_at(outcome, ReportFault::TooManyCharts { most: MAX_CHARTS }));
        }
        tables.push((outcome, table));
    }
    if tables.is_empty() {
        return Err(Error::new(ReportFault::NoTableToDraw.into(), &[]));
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
