//! `table` and `losing`.

use std::sync::Arc;

use hashbrown::HashSet;

use super::axes::{Axes, Stretch, Winners};
use super::results::{Cells, Losing, Table};
use super::{Worker, sieved, table_text};
use crate::base::problem::Fallible;
use crate::engine::{Engine, Grundy, Winner};
use crate::ir::{Query, Tabulated};
use crate::position::{Position, Rules};

pub(crate) fn table(worker: &mut Worker, query: &Query, tabulated: &Tabulated) -> Fallible<Table> {
    let axes = Axes::evaluate(worker.interp, tabulated, &query.variables)?;
    axes.require_room(worker.interp)?;
    let budget = worker.interp.budget().clone();
    let (mut cells, mut genus) = (Cells::with_room(axes.cell_count(), &budget)?, Vec::new());
    if query.misere {
        budget.require(axes.cell_count(), size_of::<Option<Arc<str>>>())?;
        let mut symbols = HashSet::<Arc<str>>::new();
        each_misere_cell(worker, &axes, &mut |engine, cell| {
            let value = cell.map(|position| engine.misere().value(position)).transpose()?;
            let symbol = cell.map(|position| engine.misere().genus(position)).transpose()?;
            genus.push(symbol.map(|symbol| symbols.get_or_insert(symbol.into()).clone()));
            Ok(cells.push(value.map(Grundy::Number), &budget)?)
        })?;
    } else {
        axes.sweep(worker, &mut |stretch| match stretch {
            Stretch::Numbers(numbers) => Ok(cells.extend(numbers, &budget)?),
            Stretch::One(cell) => Ok(cells.push(cell, &budget)?),
        })?;
    }
    let position = table_text::position(worker.interp, &axes)?;
    Ok(Table { position, axes: axes.axes, cells, genus: query.misere.then_some(genus) })
}

pub(super) fn losing(worker: &mut Worker, query: &Query, tabulated: &Tabulated) -> Fallible<Losing> {
    let axes = Axes::evaluate(worker.interp, tabulated, &query.variables)?;
    let budget = worker.interp.budget().clone();
    let mut indices = Vec::new();
    each_lost(worker, &axes, query.misere, |index| {
        budget.reserve(&mut indices, 1)?;
        indices.push(index);
        Ok(())
    })?;
    Ok(Losing { position: table_text::position(worker.interp, &axes)?, axes: axes.axes, indices })
}

/// Visits the flat index of each lost cell, in order.
fn each_lost(
    worker: &mut Worker,
    axes: &Axes,
    misere: bool,
    mut visit: impl FnMut(u64) -> Fallible<()>,
) -> Fallible<()> {
    if sieved::each_lost(worker, axes, misere, &mut visit)?.is_some() {
        return Ok(());
    }
    let mut cells = 0;
    let mut note = |loses: bool| {
        cells += 1;
        if loses { visit(cells - 1) } else { Ok(()) }
    };
    if misere {
        axes.require_room(worker.interp)?;
        each_misere_cell(worker, axes, &mut |engine, cell| match cell {
            Some(position) => note(!engine.misere_cell_wins(position)?),
            None => note(false),
        })
    } else {
        axes.each_winner(worker, &mut |winners| match winners {
            Winners::Numbers(numbers) => numbers.iter().try_for_each(|&number| note(number == 0)),
            Winners::One(winner) => note(winner == Some(Winner::Second)),
        })
    }
}

/// `None` is a blank.
fn each_misere_cell(
    worker: &mut Worker,
    axes: &Axes,
    visit: &mut dyn FnMut(&mut Engine, Option<&Position>) -> Fallible<()>,
) -> Fallible<()> {
    let engine = &worker.engine;
    axes.each_position(worker.interp, &mut |interp, _, position| {
        let exists = interp.all_exist(position)?;
        visit(&mut engine.borrow_mut(), exists.then_some(position))
    })
}
