//! A sequence that contains itself: for each residue of n modulo a base, g(n) is a linear function of n / base and of
//! g(n / base), or a relabelling of the latter. This covers most functions of a number's digits.

use super::with_exceptions;
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::expr::{Expr, number, recur, variable};
use crate::formula::operators::choose;
use crate::formula::search::Search;
use crate::formula::table::Table;

const MAX_BASE: i64 = 10;
const MAX_CELLS: usize = 2_000;
/// A residue's rule must be confirmed by this many cells.
const MIN_CELLS: usize = 4;
const MAX_LABELS: i64 = 8;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    let Some(mut cells) = table.sequence() else { return Ok(()) };
    cells.truncate(MAX_CELLS);
    let (start, later) = cells.split_at((cells.len() / 5).min(24));
    for base in 2..=MAX_BASE {
        search.budget.spend(16 * cells.len() as u64)?;
        let Some(rule) = rule(table, later, base) else { continue };
        let is_exception = |&(row, _): &(usize, _)| !super::recurrence::holds_in_one_step(table, &rule, row);
        let exceptions: Vec<_> = start.iter().copied().enumerate().filter(is_exception).map(|(_, cell)| cell).collect();
        search.offer(with_exceptions(table, rule, &exceptions))?;
    }
    Ok(())
}

fn rule(table: &Table, cells: &[(i64, i64)], base: i64) -> Option<Expr> {
    let mut branches: Vec<(Expr, Vec<i64>)> = Vec::new();
    for residue in 0..base {
        let class: Vec<(i64, i64)> = cells.iter().copied().filter(|(at, _)| at % base == residue).collect();
        if class.len() < MIN_CELLS {
            return None;
        }
        let fits = |branch: &Expr| {
            class
                .iter()
                .all(|&(at, target)| branch.at_knowing(&[at], &|point| table.get(point).or(Some(-1))) == Ok(target))
        };
        if let Some((_, residues)) = branches.iter_mut().find(|(branch, _)| fits(branch)) {
            residues.push(residue);
            continue;
        }
        let mut candidates = candidates(table, &class, base);
        candidates.sort_by_cached_key(Expr::size);
        branches.push((candidates.into_iter().find(fits)?, vec![residue]));
    }
    branches.sort_by_key(|(branch, residues)| (residues.len(), branch.is_recursive()));
    let (last, _) = branches.pop()?;
    let case = |rest, (branch, residues)| choose((variable(0) % base).among(residues), branch, rest);
    Some(branches.into_iter().rev().fold(last, case)).filter(Expr::is_recursive)
}

/// The rules for one residue class that its last cells suggest.
fn candidates(table: &Table, class: &[(i64, i64)], base: i64) -> Vec<Expr> {
    let mut candidates = vec![table.constant(class[0].1)];
    let quotient = || variable(0) / base;
    for shift in [0, 1, -1] {
        let smaller = || recur([quotient() + shift]);
        let earlier = |at: i64| table.get(&[at / base + shift]);
        if table.kind == Kind::Losing {
            candidates.extend([smaller(), !smaller()]);
            continue;
        }
        for factor in [0, 1, -1, 2, 3, 4, base] {
            let remainder = |&(at, target): &(i64, i64)| target.checked_sub(earlier(at)?.checked_mul(factor)?);
            let Some((slope, offset)) = line(class, base, remainder) else { continue };
            let linear = quotient() * slope;
            candidates.push(if factor == -1 {
                linear + offset - smaller()
            } else {
                smaller() * factor + linear + offset
            });
        }
        let labels: Option<Vec<i64>> =
            class.iter().map(|&(at, _)| earlier(at).filter(|label| (0..MAX_LABELS).contains(label))).collect();
        if let Some(labels) = labels {
            let mut entries = vec![class[0].1; labels.iter().max().map_or(0, |&most| most as usize + 1)];
            for (&label, &(_, target)) in labels.iter().zip(class) {
                entries[label as usize] = target;
            }
            // A comparison also copes with labels that the class has not met.
            for (label, &entry) in (0..).zip(&entries) {
                let other = entries.iter().find(|&&other| other != entry);
                candidates.extend(other.map(|&other| choose(smaller().equals(label), number(entry), other)));
            }
            // A label beyond the list would be an error in some larger cell.
            if entries.iter().all(|&entry| entry < entries.len() as i64) {
                candidates.push(smaller().select(entries));
            }
        }
    }
    candidates
}

/// The slope and offset, in n / base, of the line through the last two cells' heights.
fn line(class: &[(i64, i64)], base: i64, height: impl Fn(&(i64, i64)) -> Option<i64>) -> Option<(i64, i64)> {
    let [before, last] = class.last_chunk()?;
    let slope = height(last)?.checked_sub(height(before)?)?.checked_div(last.0 / base - before.0 / base)?;
    Some((slope, height(last)?.checked_sub(slope.checked_mul(last.0 / base)?)?))
}
