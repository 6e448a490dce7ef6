//! A target that depends only on the residue of one small term, or on the residues of two: a short list, looked up.
//! This is periodicity in more than one variable, and along diagonals.

use crate::base::budget::Stop;
use crate::formula::bank::{Bank, UNDEFINED};
use crate::formula::search::Search;
use crate::formula::table::scatter;

const ROWS: usize = 600;
const TERMS: usize = 400;
const MAX_MODULUS: i64 = 24;
const MAX_PAIR_MODULUS: i64 = 8;
/// On average each entry of the list must be confirmed by this many rows.
const ROWS_PER_ENTRY: usize = 4;

pub(in crate::formula) fn fit(search: &mut Search, bank: &Bank) -> Result<(), Stop> {
    let table = search.table;
    let inner: Vec<usize> = table.fitted.iter().copied().filter(|&row| !table.is_edge(row)).collect();
    let mut rows = table.varied(&inner, ROWS / 4);
    rows.extend(scatter(inner.len(), ROWS).map(|index| inner[index]));
    let targets: Vec<i64> = rows.iter().map(|&row| table.targets[row]).collect();
    let columns = bank.columns(TERMS, &rows, search.budget)?;
    let terms: Vec<usize> = (0..columns.len())
        .filter(|&term| !bank.terms[term].is_constant() && !columns[term].contains(&UNDEFINED))
        .collect();
    let is_affordable = |entries: i64| entries as usize * ROWS_PER_ENTRY <= inner.len();

    for &term in &terms {
        search.budget.spend(1_000)?;
        for modulus in (2..=MAX_MODULUS).filter(|&modulus| is_affordable(modulus)) {
            if let Some(entries) = list(modulus, &targets, |row| columns[term][row].rem_euclid(modulus)) {
                search.offer_promising(table.select(bank.expr(term) % modulus, entries))?;
                break;
            }
        }
    }

    let is_plain = |term: usize| {
        bank.expr(term).operands.iter().all(|operand| operand.operands.is_empty() && operand.as_number().is_none())
    };
    let plain: Vec<usize> =
        terms.into_iter().filter(|&term| is_plain(term)).take(if table.arity() > 1 { 48 } else { 0 }).collect();
    for (index, &second) in plain.iter().enumerate() {
        for &first in &plain[..index] {
            search.budget.spend(1_000)?;
            let moduli = (2..=MAX_PAIR_MODULUS).flat_map(|high| (2..=MAX_PAIR_MODULUS).map(move |low| (high, low)));
            for (high, low) in moduli.filter(|(high, low)| is_affordable(high * low)) {
                let index =
                    |row: usize| columns[first][row].rem_euclid(high) * low + columns[second][row].rem_euclid(low);
                if let Some(entries) = list(high * low, &targets, index) {
                    let index = bank.expr(first) % high * low + bank.expr(second) % low;
                    search.offer_promising(table.select(index, entries))?;
                    break;
                }
            }
        }
    }
    Ok(())
}

/// The list that gives each row's target at its index, if there is one and the rows fill it.
fn list(length: i64, targets: &[i64], index: impl Fn(usize) -> i64) -> Option<Vec<i64>> {
    let mut entries = vec![None; length as usize];
    for (row, &target) in targets.iter().enumerate() {
        if *entries[index(row) as usize].get_or_insert(target) != target {
            return None;
        }
    }
    entries.into_iter().collect()
}
