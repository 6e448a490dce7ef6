//! A table in which the order of two or three axes makes no difference. The cells with ascending axes are a search of
//! their own, whose formula is then given the sorted axes.

use super::{offer_at, solve_part};
use crate::base::budget::Stop;
use crate::formula::builtins::Builtin::{self, Max, Min};
use crate::formula::expr::{Expr, variable};
use crate::formula::library;
use crate::formula::search::{Effort, Search};
use crate::formula::table::{Point, scatter};

/// The enumeration finds what is shorter than this.
const SHORTEST: usize = 12;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    let axes: Vec<Expr> = table.axes().map(variable).collect();
    let extreme = |builtin: Builtin| axes.iter().cloned().reduce(|all, next| builtin.of([all, next]));
    let middle = match axes.len() {
        2 => None,
        3 => Some(library::middle().call(axes.clone())),
        _ => return Ok(()),
    };
    let agrees_when_sorted = |row: usize| {
        let mut point: Point = table.point(row).into();
        point[table.axes()].sort_unstable();
        table.get(&point).is_none_or(|target| target == table.targets[row])
    };
    let is_ascending = |at: &[i64]| at[table.axes()].is_sorted();
    let rows = || scatter(table.len(), 400);
    if !search.wants(SHORTEST) || !rows().all(agrees_when_sorted) || rows().all(|row| is_ascending(table.point(row))) {
        return Ok(());
    }
    if let Some((part, formula)) = solve_part(search, Effort::LargePart, is_ascending)? {
        let sorted = [extreme(Min), middle, extreme(Max)].into_iter().flatten();
        let arguments: Vec<Expr> = (0..table.parameters).map(variable).chain(sorted).collect();
        offer_at(search, &part, formula, &arguments)?;
    }
    Ok(())
}
