//! The order of the search, and the judge of every candidate.

use std::collections::BTreeMap;

use super::bank::Bank;
use super::expr::Expr;
use super::table::{Point, Table, scatter};
use super::{cases, combine, families};
use crate::base::budget::{Budget, Stop};
use crate::base::numbers::Undefined;

/// A formula must say in fewer bits what the table says, at about this price for a symbol.
const BITS_PER_SYMBOL: f64 = 3.0;
/// And it must save this many, or a handful of cells would have a formula by chance.
const SPARE_BITS: f64 = 6.0;
/// The size added to a formula that overflows near 1e18, so that a slightly longer one that does not wins.
const OVERFLOW_PENALTY: usize = 4;
const MAX_NEAR_MISSES: usize = 48;

/// One pass of the enumeration.
pub(super) struct Round {
    /// How many distinct terms to enumerate.
    pub terms: usize,
    /// How many pairs of them to try under each last operator.
    pub pairs: usize,
    /// How many of them the conditions of cases are made from.
    pub condition_terms: usize,
    /// How many partial lists of cases to keep at each step.
    pub beam: usize,
    /// The search ends with this round if it has a formula as short as this.
    good_enough: usize,
}

const ROUNDS: [Round; 3] = [
    Round { terms: 2_500, pairs: 30_000, condition_terms: 200, beam: 4, good_enough: 8 },
    Round { terms: 25_000, pairs: 400_000, condition_terms: 1_000, beam: 8, good_enough: usize::MAX },
    Round { terms: 130_000, pairs: 4_000_000, condition_terms: 2_500, beam: 12, good_enough: usize::MAX },
];

/// How many rounds a search gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// For a part of a table, which is not divided further.
    Part = 1,
    LargePart = 2,
    Full = 3,
}

pub(super) struct Search<'a> {
    pub table: &'a Table,
    pub budget: &'a Budget,
    /// The shortest formulas that fail only in a few cells. One may become a case of a longer formula.
    pub near_misses: Vec<(usize, Expr)>,
    best: Option<Expr>,
    /// Only a formula with a size below this is of interest.
    size_limit: usize,
    /// The rows to try first, since they refute most candidates.
    hard_rows: Vec<usize>,
}

pub(super) fn shortest(table: &Table, effort: Effort, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let size_limit = size_limit(&table.targets, table.witnesses);
    let hard_rows = scatter(table.len(), 64).collect();
    let mut search = Search { table, budget, near_misses: Vec::new(), best: None, size_limit, hard_rows };
    search.offer(table.constant(table.targets[0]))?;
    if search.best.is_some() || table.arity() == 0 || table.fitted.is_empty() {
        return Ok(search.best);
    }
    families::fit_directly(&mut search)?;
    let mut bank = Bank::new(table);
    for (index, round) in ROUNDS[..effort as usize].iter().enumerate() {
        bank.grow(round.terms, search.budget)?;
        combine::fit(&mut search, &bank, round)?;
        if index == 0 {
            families::residues::fit(&mut search, &bank)?;
        }
        cases::fit(&mut search, &bank, round)?;
        if index == 0 && effort == Effort::Full {
            families::fit_by_parts(&mut search)?;
        }
        if search.best.is_some() && search.size_limit <= round.good_enough {
            break;
        }
    }
    Ok(search.best)
}

/// The least size at which a formula says no less than a list of the targets, which stand for `witnesses` cells.
pub(super) fn size_limit(targets: &[i64], witnesses: usize) -> usize {
    // Even a nearly constant table confirms a tiny formula by its length.
    let bits = information(targets) + 2.0 * (witnesses as f64).log2();
    let affordable = ((bits - SPARE_BITS) / BITS_PER_SYMBOL) as usize;
    affordable.max((witnesses / 2).clamp(1, 3)) + 1
}

/// The bits that it takes to list the targets, given how often each occurs.
fn information(targets: &[i64]) -> f64 {
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    let rows = targets.len().min(20_000);
    scatter(targets.len(), rows).for_each(|row| *counts.entry(targets[row]).or_default() += 1);
    let listing: f64 = counts.values().map(|&count| count as f64 * (rows as f64 / count as f64).log2()).sum();
    listing * (targets.len() / rows) as f64
}

impl Search<'_> {
    pub fn wants(&self, size: usize) -> bool {
        size < self.size_limit
    }

    /// Keeps the formula if it is the shortest so far and holds on every row. Tells whether it was kept.
    pub fn offer(&mut self, formula: Expr) -> Result<bool, Stop> {
        let size = formula.size();
        self.budget.spend(size as u64)?;
        if !self.wants(size) || self.hard_rows.iter().rev().any(|&row| !self.table.holds(&formula, row)) {
            return Ok(false);
        }
        let size = size + if self.overflows(&formula) { OVERFLOW_PENALTY } else { 0 };
        if self.best.is_some() && !self.wants(size) {
            return Ok(false);
        }
        for row in 0..self.table.len() {
            self.budget.spend(8)?;
            if !self.table.holds(&formula, row) {
                self.hard_rows.push(row);
                return Ok(false);
            }
        }
        (self.best, self.size_limit) = (Some(formula), size);
        Ok(true)
    }

    /// Offers a formula that is known to hold on many rows, and remembers it if it fails on others.
    pub fn offer_promising(&mut self, formula: Expr) -> Result<(), Stop> {
        let size = formula.size();
        if !self.offer(formula.clone())? && self.wants(size) {
            let place = self.near_misses.partition_point(|(other, _)| *other <= size);
            if self.near_misses[..place].iter().all(|(_, other)| *other != formula) {
                self.near_misses.insert(place, (size, formula));
                self.near_misses.truncate(MAX_NEAR_MISSES);
            }
        }
        Ok(())
    }

    fn overflows(&self, formula: &Expr) -> bool {
        let mut point: Point = self.table.point(self.table.len() - 1).into();
        self.table
            .axes()
            .for_each(|axis| point[axis] = 1_000_000_000_000_000_000 >> (self.table.arity() - 1 - axis).min(8));
        formula.at(&point) == Err(Undefined::Overflow)
    }
}
