//! Losing cells told by the columns of digits: written one above the other in some base, the axes must have a digit
//! sum in every column that a modulus divides. Base 2 with modulus 2 is the xor.

use super::constants;
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::expr::{Expr, number, recur, variable};
use crate::formula::search::Search;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    if table.kind != Kind::Losing || table.axes().len() < 2 {
        return Ok(());
    }
    let join = |each: &dyn Fn(Expr) -> Expr| table.axes().fold(number(0), |sum, axis| sum + each(variable(axis)));
    for base in 2..=4 {
        for modulus in constants(table, 8) {
            let column = (join(&|axis| axis % base) % modulus).equals(0);
            let higher = (0..table.parameters).map(variable).chain(table.axes().map(|axis| variable(axis) / base));
            search.offer(join(&|axis| axis).equals(0).or(column.and(recur(higher.collect::<Vec<_>>()))))?;
        }
    }
    Ok(())
}
