//! A table that is two different games, by a parity, a residue or a threshold. Each side is a search of its own, so
//! each may belong to any other family.

use std::collections::BTreeSet;

use super::solve_part;
use crate::base::budget::Stop;
use crate::formula::expr::{Expr, variable};
use crate::formula::operators::choose;
use crate::formula::search::{Effort, Search};
use crate::formula::table::Table;

/// The enumeration of cases finds what is shorter than this.
const SHORTEST: usize = 16;
const MAX_SPLITS: usize = 5;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    if table.arity() < 2 {
        return Ok(());
    }
    for condition in conditions(table).into_iter().take(MAX_SPLITS) {
        if !search.wants(SHORTEST) {
            break;
        }
        if let Some((failing, no)) = solve_part(search, Effort::Part, |at| condition.at(at) == Ok(0))?
            && let Some((holding, yes)) = solve_part(search, Effort::Part, |at| condition.at(at) == Ok(1))?
        {
            search.offer(choose(condition, holding.lift(yes), failing.lift(no)))?;
        }
    }
    Ok(())
}

fn conditions(table: &Table) -> Vec<Expr> {
    let mut conditions = Vec::new();
    for parameter in 0..table.parameters {
        let values: BTreeSet<i64> = table.fitted.iter().map(|&row| table.point(row)[parameter]).collect();
        // With one value on a side, its formula would say nothing about the parameter.
        for modulus in [2, 3] {
            let multiples = values.iter().filter(|&value| value % modulus == 0).count();
            if multiples >= 2 && values.len() - multiples >= 2 {
                conditions.push((variable(parameter) % modulus).equals(0));
            }
        }
        if values.len() >= 4 {
            conditions.push(variable(parameter).equals(table.lows[parameter]));
        }
    }
    if table.axes().len() == 2 {
        let (a, b) = (|| variable(table.parameters), || variable(table.parameters + 1));
        conditions.extend([((a() + b()) % 2).equals(0), a().below(b())]);
    }
    conditions.extend(table.axes().map(|axis| (variable(axis) % 2).equals(0)));
    conditions
}
