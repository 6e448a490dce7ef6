//! Values for a case that refer to the formula itself at a smaller cell, as in g(k, n) = g(k, n - n / k - 1).
//!
//! The smaller cell is an enumerated term, or every axis divided by one number. It must be much smaller, or the
//! recurrence would only restate the rules of the game and be no faster than its table.

use std::cmp::Reverse;

use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::bank::{Bank, INNER_PROBES};
use crate::formula::expr::{Expr, number, recur, variable};
use crate::formula::search::Search;
use crate::formula::table::{Point, Table};

const MAX_DIVISOR: i64 = 20;
/// How many calls are kept, of those that are right on the most probes.
const KEPT: usize = 40;

/// Like [`Table::holds`], but a call that leaves the earlier rows is a failure: `formula` may be only one case.
pub(in crate::formula) fn holds_in_one_step(table: &Table, formula: &Expr, row: usize) -> bool {
    let left_the_table = std::cell::Cell::new(false);
    let earlier = |point: &[i64]| {
        let target = table.get_before(row, point);
        left_the_table.set(left_the_table.get() || target.is_none());
        target.or(Some(0))
    };
    formula.at_knowing(table.point(row), &earlier) == Ok(table.targets[row]) && !left_the_table.get()
}

pub(in crate::formula) fn values(search: &mut Search, bank: &Bank) -> Result<Vec<Expr>, Stop> {
    let table = search.table;
    let mut calls: Vec<Expr> =
        shrinking_terms(search, bank)?.into_iter().map(|term| call(table, |_| term.clone())).collect();
    for divisor in 2..=MAX_DIVISOR {
        calls.extend([0, 1, divisor - 1, -1].map(|offset| call(table, |axis| (variable(axis) + offset) / divisor)));
    }
    let mut values = Vec::new();
    for call in calls {
        search.budget.spend(1_000)?;
        if table.kind == Kind::Losing {
            values.extend([!call.clone(), call]);
        } else {
            values.extend([call.clone() + 1, number(1) - call.clone(), call.clone() * 2, call.clone() * 2 + 1, call]);
        }
    }
    let right_on = |value: &Expr| bank.probes.iter().filter(|&&row| holds_in_one_step(table, value, row)).count();
    values.sort_by_cached_key(|value| Reverse(2 * right_on(value) as i64 - value.size() as i64));
    values.truncate(KEPT);
    Ok(values)
}

fn call(table: &Table, smaller: impl Fn(usize) -> Expr) -> Expr {
    recur((0..table.parameters).map(variable).chain(table.axes().map(smaller)).collect::<Vec<_>>())
}

/// For a table with one axis: the terms below it at which the target most often recurs.
fn shrinking_terms(search: &mut Search, bank: &Bank) -> Result<Vec<Expr>, Stop> {
    let (table, axis) = (search.table, search.table.parameters);
    if table.axes().len() != 1 {
        return Ok(Vec::new());
    }
    let rows = &bank.probes[..INNER_PROBES];
    let mut scored = Vec::new();
    for (index, term) in bank.terms.iter().enumerate() {
        search.budget.spend(16)?;
        let cells = || rows.iter().zip(term.values).map(|(&row, value)| (row, table.point(row)[axis], value));
        if cells().filter(|&(_, at, value)| value < at && value >= at / 4).count() < INNER_PROBES - 4 {
            continue;
        }
        let recurs = |&(row, _, value): &(usize, i64, i64)| {
            let mut point: Point = table.point(row).into();
            point[axis] = value;
            table.get_before(row, &point) == Some(table.targets[row])
        };
        scored.push((Reverse(2 * cells().filter(recurs).count() + 20 - term.cost), index));
    }
    scored.sort_unstable();
    let mut far: Point = table.point(table.len() - 1).into();
    let mut shrinks_fast = |term: &Expr| {
        (1 << 30..(1 << 30) + 6).all(|at| {
            far[axis] = at;
            term.at(&far).is_ok_and(|value| (0..at - 10_000).contains(&value))
        })
    };
    let terms = scored.into_iter().take(20 * KEPT).map(|(_, index)| bank.expr(index));
    Ok(terms.filter(|term| shrinks_fast(term)).take(KEPT).collect())
}
