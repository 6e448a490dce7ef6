//! The xor or the sum of a term that is too long to enumerate. Each row is an equation in the term's values, and the
//! solution is a table, which is a search of its own.

use std::collections::BTreeMap;

use super::{ListSearch, Viewed};
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::routines::Fold;
use crate::formula::search::{Effort, shortest};
use crate::formula::table::{Cell, Table};

/// The enumeration finds a term that is shorter than this.
const SHORTEST: usize = 3;
const MOST_SEARCHED: usize = 2;
const MOST_EQUATIONS: usize = 20_000;

/// The term's value at each point where it is known.
type Solution = BTreeMap<Vec<i64>, i64>;

struct Equation {
    points: Vec<Vec<i64>>,
    target: i64,
}

pub(super) fn fit(search: &mut ListSearch, views: &[Viewed]) -> Result<(), Stop> {
    if search.question.kind != Kind::Value {
        return Ok(());
    }
    let mut searched = 0;
    for (view, fold) in views.iter().flat_map(|view| [(view, Fold::Nimsum), (view, Fold::Sum)]) {
        if searched == MOST_SEARCHED || !search.wants(view.expr.size() + 1 + SHORTEST) {
            break;
        }
        let Some(solution) = solve(search, view, fold)? else { continue };
        searched += 1;
        let cells: Vec<Cell> = solution.iter().map(|(point, &value)| (&point[..], value)).collect();
        let table =
            Table::new(&search.term_names(), search.question.numbers.len(), Kind::Value, &cells, search.budget)?;
        let table = table.witnessed_by(search.question.rows.len());
        if let Some(term) = shortest(&table, Effort::Full, search.budget)? {
            search.offer(fold.of(search.each(&table.lift(term), &view.expr)))?;
        }
    }
    Ok(())
}

/// Takes the equations that have one unknown, for as long as there are any.
fn solve(search: &ListSearch, view: &Viewed, fold: Fold) -> Result<Option<Solution>, Stop> {
    let mut solution = Solution::new();
    let mut open = Vec::new();
    for &row in search.scattered.iter().take(MOST_EQUATIONS) {
        let Some(elements) = search.elements(&view.expr, row)? else { return Ok(None) };
        let points = elements.into_iter().map(|element| search.term_point(row, element)).collect();
        let equation = Equation { points, target: search.question.targets[row] };
        match equation.settle(fold, &mut solution) {
            Verdict::Open => open.push(equation),
            Verdict::Holds => {}
            Verdict::Fails => return Ok(None),
        }
    }
    while let Some(least) = open.iter().flat_map(|equation| equation.unknowns(&solution)).min().cloned() {
        let known = solution.len();
        for equation in std::mem::take(&mut open) {
            search.budget.spend(32 * equation.points.len() as u64)?;
            match equation.settle(fold, &mut solution) {
                Verdict::Open => open.push(equation),
                Verdict::Holds => {}
                Verdict::Fails => return Ok(None),
            }
        }
        // Lists of one length may leave a value free, and a game's least heap tends to be worth nothing.
        if solution.len() == known {
            solution.insert(least, 0);
        }
        if 2 * solution.len() > search.question.rows.len().min(MOST_EQUATIONS / 8) {
            return Ok(None);
        }
    }
    Ok(Some(solution).filter(|solution| (1..=search.question.rows.len() / 2).contains(&solution.len())))
}

enum Verdict {
    Open,
    Holds,
    Fails,
}

impl Equation {
    fn unknowns<'a>(&'a self, solution: &Solution) -> impl Iterator<Item = &'a Vec<i64>> {
        self.points.iter().filter(|&point| !solution.contains_key(point))
    }

    /// If only one value is missing, adds it to the solution.
    fn settle(&self, fold: Fold, solution: &mut Solution) -> Verdict {
        let mut unknowns: Vec<&Vec<i64>> = self.unknowns(solution).collect();
        unknowns.sort_unstable();
        let runs = unknowns.chunk_by(|a, b| a == b);
        let runs: Vec<_> = runs.filter(|run| fold == Fold::Sum || run.len() % 2 == 1).collect();
        let Ok(known) = fold.apply(self.points.iter().filter_map(|point| solution.get(point).copied())) else {
            return Verdict::Fails;
        };
        let value = match runs[..] {
            [] if known == self.target => return Verdict::Holds,
            [] => return Verdict::Fails,
            [_] if fold == Fold::Nimsum => self.target ^ known,
            [run] => match self.target.checked_sub(known) {
                Some(rest) if rest % run.len() as i64 == 0 => rest / run.len() as i64,
                _ => return Verdict::Fails,
            },
            _ => return Verdict::Open,
        };
        solution.insert(runs[0][0].clone(), value);
        Verdict::Holds
    }
}
