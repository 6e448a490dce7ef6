//! Losing cells along a line of irrational slope, or on one side of it.
//!
//! The slopes are the continued fractions whole + 1 / (term + 1 / (term + ...)), which include the golden ratio and
//! the square root of 2. Along a line, the k-th losing pair differs by a multiple of k, and its smaller member is k
//! times the slope, rounded down: a Beatty sequence.

use super::constants;
use crate::base::budget::Stop;
use crate::formula::builtins::Builtin::{Abs, Max, Min};
use crate::formula::expr::{Expr, Function, number, truth, variable};
use crate::formula::search::Search;
use crate::formula::table::Table;
use crate::formula::{Kind, library};

const MAX_TERM: i64 = 6;

/// The function that compares with a slope, and its arguments after the first two.
type Slope = (Function, Vec<Expr>);

fn candidates(table: &Table, most: i64) -> Vec<Slope> {
    let mut slopes = vec![(library::below_golden(), Vec::new())];
    for term in constants(table, most) {
        let wholes = [number(1), number(2), term.clone()];
        slopes.extend(wholes.map(|whole| (library::below_fraction(), vec![whole, term.clone()])));
    }
    slopes
}

fn pair(table: &Table) -> Option<[Expr; 2]> {
    let fits = table.kind == Kind::Losing && table.axes().len() == 2 && table.axes().all(|axis| table.lows[axis] >= 0);
    fits.then(|| [variable(table.parameters), variable(table.parameters + 1)])
}

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    let Some([a, b]) = pair(table) else { return Ok(()) };
    let (smaller, difference) = (Min.of([a.clone(), b.clone()]), Abs.of([a - b]));
    let losing: Vec<usize> =
        table.fitted.iter().copied().filter(|&row| table.targets[row] == 1 && !table.is_edge(row)).take(12).collect();
    for (below, slope) in candidates(table, MAX_TERM) {
        let is_floor = library::floor_test(below);
        for spacing in constants(table, MAX_TERM) {
            search.budget.spend(1_000)?;
            let spaced =
                if spacing == number(1) { truth(true) } else { (difference.clone() % spacing.clone()).equals(0) };
            // Boards are often counted from 1.
            for origin in [0, 1] {
                let point = [smaller.clone() - origin, difference.clone() / spacing.clone()];
                let formula = spaced.clone().and(is_floor.clone().call([&point, &slope[..]].concat()));
                if origin <= table.lows[table.parameters].min(table.lows[table.parameters + 1])
                    && losing.iter().all(|&row| table.holds(&formula, row))
                {
                    search.offer_promising(formula)?;
                }
            }
        }
    }
    Ok(())
}

/// The conditions that the ratio of two axes is below one of the slopes.
pub(in crate::formula) fn slopes(table: &Table) -> Vec<Expr> {
    let Some([a, b]) = pair(table) else { return Vec::new() };
    let sorted = [Max.of([a.clone(), b.clone()]), Min.of([a.clone(), b.clone()])];
    let ratios = [sorted, [a.clone(), b.clone()], [b, a]];
    let conditions =
        |(below, slope): Slope| ratios.clone().map(|ratio| below.clone().call([&ratio, &slope[..]].concat()));
    candidates(table, 3).into_iter().flat_map(conditions).collect()
}
