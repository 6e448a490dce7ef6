//! Families of formulas whose constants are fitted, where enumerating them would take too long.

pub(super) mod beatty;
mod columns;
mod joined;
mod periodic;
pub(super) mod recurrence;
pub(super) mod residues;
mod self_similar;
mod short_axes;
mod sparse;
mod split;
mod symmetric;
mod varying_period;
mod xor_sum;

use std::collections::BTreeMap;

use super::expr::{Expr, number, variable};
use super::operators::choose;
use super::search::{Effort, Search, shortest};
use super::table::Table;
use crate::base::budget::Stop;

const MAX_PART_ROWS: usize = 200_000;

pub(super) fn fit_directly(search: &mut Search) -> Result<(), Stop> {
    let families = [periodic::fit, self_similar::fit, xor_sum::fit, columns::fit, beatty::fit, sparse::fit];
    families.into_iter().try_for_each(|fit| fit(search))
}

/// These search again, on parts of the table.
pub(super) fn fit_by_parts(search: &mut Search) -> Result<(), Stop> {
    let families = [joined::fit, varying_period::fit, symmetric::fit, split::fit, short_axes::fit];
    families.into_iter().try_for_each(|fit| fit(search))
}

/// What a family's constant may be: a small number, or a parameter or one next to it.
fn constants(table: &Table, most: i64) -> Vec<Expr> {
    let parameters = (0..table.parameters).flat_map(|index| [0, 1, -1].map(|offset| variable(index) + offset));
    (1..=most).map(number).chain(parameters).collect()
}

/// Corrects a rule for a sequence at `exceptions` (ascending), by naming them or by listing the sequence's start.
fn with_exceptions(table: &Table, rule: Expr, exceptions: &[(i64, i64)]) -> Expr {
    let Some(&(last, _)) = exceptions.last() else { return rule };
    let n = || variable(0);
    let mut by_target: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    exceptions.iter().for_each(|&(at, target)| by_target.entry(target).or_default().push(at));
    let case = |rest, (target, places)| choose(n().among(places), table.constant(target), rest);
    let named = by_target.into_iter().rev().fold(rule.clone(), case);
    let low = table.lows[0];
    if last - low > 2 * named.size() as i64 {
        return named;
    }
    let start = (low..=last).map(|at| table.get(&[at]).unwrap_or(0)).collect();
    let listed = choose(n().below(last + 1), table.select(n() - low, start), rule);
    if listed.size() < named.size() { listed } else { named }
}

/// Searches the cells that `keep` picks. The formula is in the variables of the table that comes with it.
fn solve_part(
    search: &mut Search,
    effort: Effort,
    keep: impl Fn(&[i64]) -> bool,
) -> Result<Option<(Table, Expr)>, Stop> {
    let whole = search.table;
    let mut cells = Vec::new();
    for cell in (0..whole.len()).map(|row| whole.cell(row)) {
        search.budget.spend(4)?;
        // The whole formula is verified on every cell, so a part need not have them all.
        if cells.len() < MAX_PART_ROWS && keep(cell.0) {
            cells.push(cell);
        }
    }
    if cells.is_empty() {
        return Ok(None);
    }
    let part = Table::new(&whole.names, whole.parameters, whole.kind, &cells, search.budget)?;
    Ok(shortest(&part, effort, search.budget)?.map(|formula| (part, formula)))
}

/// Offers a part's formula at these arguments, written out or as a helper, whichever is shorter.
fn offer_at(search: &mut Search, part: &Table, formula: Expr, arguments: &[Expr]) -> Result<(), Stop> {
    search.offer_promising(part.lift(formula.clone()).substitute(arguments))?;
    search.offer_promising(part.lift_as_helper(formula).substitute(arguments))
}
