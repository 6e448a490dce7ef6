//! The search for a formula in a list of any length: a short expression around folds of a term over a view of the list.
//!
//! Both the term and the expression are formulas in a few numbers, so both come from the search on tables.
//! [`folds`] enumerates terms and [`unknown_term`] solves for one. [`around`] picks the folds that decide the target.

mod around;
mod folds;
mod unknown_term;

use hashbrown::HashSet;

use super::expr::{Expr, Head, variable};
use super::routines::View::{self, *};
use super::table::{scatter, varied};
use super::{Kind, Row, search};
use crate::base::budget::{Budget, Stop};

const PROBES: usize = 256;
/// The enumerated folds that are tried together. The others are only tried alone.
const SIMPLE_FOLDS: usize = 4_000;

/// What a formula is sought for.
pub(super) struct Question<'a> {
    pub kind: Kind,
    /// The first variables, which may stand beside the list.
    pub numbers: &'a [String],
    /// The list variable, or a list of the other variables.
    pub list: Expr,
    pub rows: &'a [Row],
    pub targets: &'a [i64],
}

struct ListSearch<'a> {
    question: &'a Question<'a>,
    budget: &'a Budget,
    /// The rows on which folds are told apart.
    probes: Vec<usize>,
    /// Every row, in an order that finds a failure soon.
    scattered: Vec<usize>,
    best: Option<Expr>,
    /// Only a formula with a size below this is of interest.
    size_limit: usize,
}

/// A list that is made from the question's, and what it is at each probe.
struct Viewed {
    expr: Expr,
    at_probes: Vec<Vec<i64>>,
}

/// The shortest formula that is found with a size below `size_limit`.
pub(super) fn shortest(question: &Question, size_limit: usize, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let count = question.rows.len();
    let scattered: Vec<usize> = scatter(count, count).collect();
    let probes = varied(question.targets, &scattered, PROBES);
    let size_limit = size_limit.min(search::size_limit(question.targets, count));
    let mut search = ListSearch { question, budget, probes, scattered, best: None, size_limit };
    search.offer(question.kind.constant(question.targets[0]))?;
    if search.best.is_some() {
        return Ok(search.best);
    }
    let views = search.views()?;
    let mut folds = folds::Enumeration::new(&search, &views)?;
    let simple = folds.next_features(&search, SIMPLE_FOLDS)?;
    around::fit(&mut search, &simple, around::MOST_FEATURES)?;
    unknown_term::fit(&mut search, &views)?;
    while !folds.is_finished(&search) {
        let rarer = folds.next_features(&search, SIMPLE_FOLDS)?;
        around::fit(&mut search, &rarer, 1)?;
    }
    Ok(search.best)
}

impl ListSearch<'_> {
    fn wants(&self, size: usize) -> bool {
        size < self.size_limit
    }

    /// Keeps the formula if it is the shortest so far and holds on every row.
    fn offer(&mut self, formula: Expr) -> Result<(), Stop> {
        let size = formula.size();
        if !self.wants(size) {
            return Ok(());
        }
        for &row in self.probes.iter().chain(&self.scattered) {
            if self.value(&formula, row)? != Some(self.question.targets[row]) {
                return Ok(());
            }
        }
        self.best = Some(formula);
        self.size_limit = size;
        Ok(())
    }

    fn value(&self, formula: &Expr, row: usize) -> Result<Option<i64>, Stop> {
        let row = &self.question.rows[row];
        self.budget.spend(32 + row.list.len() as u64)?;
        Ok(formula.on_row(row).ok())
    }

    fn elements(&self, list: &Expr, row: usize) -> Result<Option<Vec<i64>>, Stop> {
        let row = &self.question.rows[row];
        self.budget.spend(16 + row.list.len() as u64)?;
        Ok(list.list_on_row(row).ok())
    }

    /// The numbers that a term sees: those beside the list, and then one element.
    fn term_point(&self, row: usize, element: i64) -> Vec<i64> {
        [&self.question.rows[row].at[..self.question.numbers.len()], &[element]].concat()
    }

    fn term_names(&self) -> Vec<String> {
        let is_free = |name: &String| !self.question.numbers.contains(name);
        let element = (1..).map(|length| "x".repeat(length)).find(is_free);
        self.question.numbers.iter().cloned().chain(element).collect()
    }

    /// The list of a term's values, where the term is in the variables of [`Self::term_point`].
    fn each(&self, term: &Expr, list: &Expr) -> Expr {
        let numbers = (0..self.question.numbers.len()).map(variable);
        let term = term.substitute(&numbers.chain([Expr::new(Head::Element, [])]).collect::<Vec<_>>());
        if term.head == Head::Element { list.clone() } else { Expr::new(Head::Each, [list.clone(), term]) }
    }

    /// The views that differ on the probes, shortest first.
    fn views(&self) -> Result<Vec<Viewed>, Stop> {
        const ORDERS: [&[View]; 5] = [&[], &[Sorted], &[Gaps], &[GapsAbove(0)], &[GapsAbove(-1)]];
        const PICKS: [&[View]; 5] =
            [&[], &[EverySecond(0)], &[EverySecond(1)], &[Reversed, EverySecond(0)], &[Reversed, EverySecond(1)]];
        const OTHERS: [&[View]; 6] = [
            &[Nonzero],
            &[Multiplicities],
            &[Nonzero, Multiplicities],
            &[BitColumns],
            &[OddPlaces],
            &[Reversed, OddPlaces],
        ];
        let picked = ORDERS.iter().flat_map(|&order| PICKS.map(|pick| [order, pick].concat()));
        let chains = picked.chain(OTHERS.map(<[View]>::to_vec));
        let mut lists: Vec<Expr> =
            chains.map(|chain| chain.iter().fold(self.question.list.clone(), |list, view| view.of(list))).collect();
        lists.sort_by_key(Expr::size);
        let mut seen = HashSet::new();
        let mut views = Vec::new();
        for expr in lists {
            let at_probes: Option<Vec<_>> =
                self.probes.iter().map(|&row| self.elements(&expr, row)).collect::<Result<_, _>>()?;
            if let Some(at_probes) = at_probes.filter(|at_probes| seen.insert(at_probes.clone())) {
                views.push(Viewed { expr, at_probes });
            }
        }
        Ok(views)
    }
}
