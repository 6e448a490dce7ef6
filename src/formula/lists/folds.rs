//! The enumeration of folds: every fold of every small term of the bank over every view, shortest first.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::{ListSearch, Viewed};
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::bank::{Bank, UNDEFINED, fingerprint};
use crate::formula::expr::{Expr, number, variable};
use crate::formula::operators::choose;
use crate::formula::routines::Fold;
use crate::formula::table::{Cell, Table};

/// How many terms are summed and xored.
const TERMS: usize = 1_200;
/// How many of them have their extremes taken, and are compared with small numbers.
const SIMPLE_TERMS: usize = 40;
const COMPARED_TERMS: usize = 400;
/// The bank tells terms apart on the elements below this, however few of them the sample has.
const ELEMENTS: i64 = 32;
/// With long lists, the enumeration ends early.
const MOST_STEPS: u64 = 60_000_000;

/// A number that a row has: a fold, or a variable beside the list.
pub(super) struct Feature {
    pub expr: Expr,
    pub size: usize,
    pub at_probes: Vec<i64>,
}

struct Term {
    expr: Expr,
    /// At each of the enumeration's points. They are worked out on first use.
    values: Option<Vec<i64>>,
}

struct Recipe {
    size: usize,
    fold: Fold,
    term: usize,
    view: usize,
}

pub(super) struct Enumeration<'a> {
    views: &'a [Viewed],
    /// The distinct points at which a term is needed, ascending.
    points: Vec<Vec<i64>>,
    /// For each view and probe, the point of each element.
    places: Vec<Vec<Vec<usize>>>,
    terms: Vec<Term>,
    /// Those that remain, longest first.
    recipes: Vec<Recipe>,
    /// The variables, until they are handed out.
    variables: Vec<Feature>,
    seen: HashSet<u64>,
    steps: u64,
}

impl<'a> Enumeration<'a> {
    pub fn new(search: &ListSearch, views: &'a [Viewed]) -> Result<Self, Stop> {
        let points_of = |view: &Viewed| -> Vec<Vec<Vec<i64>>> {
            let lists = search.probes.iter().zip(&view.at_probes);
            lists.map(|(&row, list)| list.iter().map(|&element| search.term_point(row, element)).collect()).collect()
        };
        let mut points = BTreeSet::new();
        for view in views {
            search.budget.spend(16 * element_count(view))?;
            points.extend(points_of(view).into_iter().flatten());
        }
        let points: Vec<Vec<i64>> = points.into_iter().collect();
        let place = |point: &Vec<i64>| points.partition_point(|other| other < point);
        let places_of = |view| points_of(view).iter().map(|list| list.iter().map(place).collect()).collect();
        let places = views.iter().map(places_of).collect();

        let mut terms = Vec::new();
        let mut recipes = Vec::new();
        for (expr, folds) in terms_and_folds(search)? {
            for (view, Viewed { expr: list, .. }) in views.iter().enumerate() {
                let each = search.each(&expr, list);
                let recipe =
                    |&fold: &Fold| Recipe { size: fold.of(each.clone()).size(), fold, term: terms.len(), view };
                recipes.extend(folds.iter().map(recipe));
            }
            search.budget.spend(100 * views.len() as u64)?;
            terms.push(Term { expr, values: None });
        }
        recipes.sort_by_key(|recipe| recipe.size);
        recipes.reverse();

        let column = |index: usize| search.probes.iter().map(|&row| search.question.rows[row].at[index]).collect();
        let variables = (0..search.question.numbers.len())
            .map(|index| Feature { expr: variable(index), size: 1, at_probes: column(index) })
            .collect();
        Ok(Self { views, points, places, terms, recipes, variables, seen: HashSet::new(), steps: 0 })
    }

    pub fn is_finished(&self, search: &ListSearch) -> bool {
        self.steps > MOST_STEPS || self.recipes.last().is_none_or(|recipe| !search.wants(recipe.size))
    }

    /// Up to `count` more features, each unlike all before it.
    pub fn next_features(&mut self, search: &ListSearch, count: usize) -> Result<Vec<Feature>, Stop> {
        let mut features = std::mem::take(&mut self.variables);
        while features.len() < count
            && !self.is_finished(search)
            && let Some(recipe) = self.recipes.pop()
        {
            let before = search.budget.steps();
            let at_probes = self.evaluate(&recipe, search)?;
            self.steps += search.budget.steps() - before;
            let varies = |values: &Vec<i64>| values.iter().any(|&value| value != values[0]);
            if let Some(at_probes) = at_probes.filter(varies)
                && self.seen.insert(fingerprint(at_probes.iter().copied()))
            {
                let expr = recipe.fold.of(search.each(&self.terms[recipe.term].expr, &self.views[recipe.view].expr));
                let expr = if recipe.fold.is_truth() { choose(expr, 1, 0) } else { expr };
                features.push(Feature { expr, size: recipe.size, at_probes });
            }
        }
        Ok(features)
    }

    /// `None` if the fold fails at a probe.
    fn evaluate(&mut self, recipe: &Recipe, search: &ListSearch) -> Result<Option<Vec<i64>>, Stop> {
        let Term { expr, values } = &mut self.terms[recipe.term];
        if values.is_none() {
            search.budget.require(self.points.len() as u128, size_of::<i64>())?;
            search.budget.spend(4 * self.points.len() as u64)?;
        }
        let values =
            values.get_or_insert_with(|| self.points.iter().map(|point| expr.at(point).unwrap_or(UNDEFINED)).collect());
        search.budget.spend(64 + element_count(&self.views[recipe.view]) / 2)?;
        let fold = |places: &Vec<usize>| {
            let items = || places.iter().map(|&place| values[place]);
            if items().any(|item| item == UNDEFINED) { None } else { recipe.fold.apply(items()).ok() }
        };
        Ok(self.places[recipe.view].iter().map(fold).collect())
    }
}

fn element_count(view: &Viewed) -> u64 {
    view.at_probes.iter().map(|list| list.len() as u64).sum()
}

/// Each term, with the folds that are worth trying on it.
fn terms_and_folds(search: &ListSearch) -> Result<Vec<(Expr, &'static [Fold])>, Stop> {
    use Fold::*;
    let element = variable(search.question.numbers.len());
    let mut found: Vec<(Expr, &[Fold])> = vec![(element.clone(), &[Len, Nimsum, Sum, Max, Min, First, Last])];
    let terms = bank_terms(search)?;
    for (index, term) in terms.iter().enumerate() {
        if *term != element {
            found.push((term.clone(), if index < SIMPLE_TERMS { &[Nimsum, Sum, Max, Min] } else { &[Nimsum, Sum] }));
        }
        if index < SIMPLE_TERMS {
            let bounds = (0..=2).map(number).chain((0..search.question.numbers.len()).map(variable));
            for condition in bounds.flat_map(|bound| [term.clone().equals(bound.clone()), term.clone().above(bound)]) {
                found.push((choose(condition.clone(), 1, 0), &[Sum]));
                found.push((!condition.clone(), &[All, Any]));
                found.push((condition, &[All, Any]));
            }
        } else if index < COMPARED_TERMS {
            found.push((term.clone().equals(0), &[All, Any]));
        }
    }
    Ok(found)
}

/// The bank's first terms that depend on the element.
fn bank_terms(search: &ListSearch) -> Result<Vec<Expr>, Stop> {
    let points: BTreeSet<Vec<i64>> = search
        .probes
        .iter()
        .flat_map(|&row| (0..ELEMENTS).map(move |element| search.term_point(row, element)))
        .collect();
    // With a different target in each cell, the table keeps every variable.
    let cells: Vec<Cell> = points.iter().map(Vec::as_slice).zip(0..).collect();
    let element = search.question.numbers.len();
    let table = Table::new(&search.term_names(), element, Kind::Value, &cells, search.budget)?;
    let mut bank = Bank::new(&table);
    bank.grow(TERMS, search.budget)?;
    let terms = (0..bank.terms.len()).map(|term| table.lift(bank.expr(term)));
    Ok(terms.filter(|term| term.contains(&|part| *part == variable(element))).collect())
}
