//! The expression around the folds. A few features that decide the target make a small table, which is a search of
//! its own.

use hashbrown::{HashMap, HashSet};

use super::ListSearch;
use super::folds::Feature;
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::bank::fingerprint;
use crate::formula::expr::Expr;
use crate::formula::search::{Effort, shortest};
use crate::formula::table::{Cell, Point, Table};

pub(super) const MOST_FEATURES: usize = 4;
/// How many of the first features are tried in groups of one, two and so on.
const POOLS: [usize; MOST_FEATURES] = [usize::MAX, 400, 56, 16];
/// For each size of group: how many are checked on all the rows, and how many of those get a search.
const MOST_CHECKED: usize = 60;
const MOST_SEARCHED: usize = 5;

/// Features whose values decide the target at the probes.
struct Group {
    members: Vec<usize>,
    /// The least size of a formula in them.
    size: usize,
    /// How many different combinations of values they take.
    classes: usize,
    /// Tells which probes have the same values.
    partition: u64,
}

pub(super) fn fit(search: &mut ListSearch, features: &[Feature], most_features: usize) -> Result<(), Stop> {
    let targets: Vec<i64> = search.probes.iter().map(|&row| search.question.targets[row]).collect();
    for feature in features {
        if let Some(formula) = as_it_stands(feature, &targets, search.question.kind) {
            search.offer(formula)?;
        }
    }
    // The groups that do not decide yet, which alone are worth another member.
    let mut open: Vec<Vec<usize>> = vec![Vec::new()];
    let mut classes = HashMap::new();
    for pool in &POOLS[..most_features] {
        let mut groups = Vec::new();
        for smaller in std::mem::take(&mut open) {
            for next in smaller.last().map_or(0, |last| last + 1)..features.len().min(*pool) {
                let members = [&smaller[..], &[next]].concat();
                let size = members.iter().map(|&member| features[member].size + 1).sum::<usize>().max(3) - 1;
                if !search.wants(size + usize::from(smaller.is_empty())) {
                    break;
                }
                let partition = partition(features, &members, &targets, &mut classes);
                search.budget.spend(8 + 2 * classes.len() as u64)?;
                match partition {
                    Some(partition) => groups.push(Group { members, size, classes: classes.len(), partition }),
                    None => open.push(members),
                }
            }
        }
        search_groups(search, features, groups, if most_features == 1 { 1 } else { MOST_SEARCHED })?;
    }
    Ok(())
}

/// The feature itself, or its comparison with one number, if that is right at the probes.
fn as_it_stands(feature: &Feature, targets: &[i64], kind: Kind) -> Option<Expr> {
    if kind == Kind::Value {
        return (feature.at_probes == targets).then(|| feature.expr.clone());
    }
    let cells = || feature.at_probes.iter().zip(targets);
    [1, 0].into_iter().find_map(|side| {
        let (&marker, _) = cells().find(|&(_, &target)| target == side)?;
        cells().all(|(&value, &target)| (value == marker) == (target == side)).then(|| {
            let test = feature.expr.clone().equals(marker);
            if side == 1 { test } else { !test }
        })
    })
}

/// `None` if two probes with the same values have different targets. It leaves the first probe of each class.
fn partition(
    features: &[Feature],
    members: &[usize],
    targets: &[i64],
    classes: &mut HashMap<u64, usize>,
) -> Option<u64> {
    classes.clear();
    let mut partition = 0;
    for (probe, &target) in targets.iter().enumerate() {
        let values = fingerprint(members.iter().map(|&member| features[member].at_probes[probe]));
        let first = *classes.entry(values).or_insert(probe);
        if targets[first] != target {
            return None;
        }
        partition = fingerprint([partition as i64, first as i64]);
    }
    Some(partition)
}

fn search_groups(
    search: &mut ListSearch,
    features: &[Feature],
    mut groups: Vec<Group>,
    most: usize,
) -> Result<(), Stop> {
    // Features that tell most rows apart decide any target, and explain nothing.
    groups.sort_by_key(|group| 2 * group.size + group.classes.pow(2).ilog2() as usize);
    let mut seen = HashSet::new();
    groups.retain(|group| seen.insert(group.partition));
    let mut searched = 0;
    for group in groups.iter().take(MOST_CHECKED) {
        let arguments: Vec<Expr> = group.members.iter().map(|&member| features[member].expr.clone()).collect();
        if searched < most
            && search.wants(group.size)
            && let Some(table) = tabulate(search, &arguments)?
        {
            searched += 1;
            if let Some(formula) = shortest(&table, Effort::Part, search.budget)? {
                search.offer(table.lift(formula).substitute(&arguments))?;
            }
        }
    }
    Ok(())
}

/// The target by these features, if they decide it on every row and many rows share their values.
fn tabulate(search: &ListSearch, features: &[Expr]) -> Result<Option<Table>, Stop> {
    let question = search.question;
    let mut targets: HashMap<Point, i64> = HashMap::new();
    for &row in &search.scattered {
        let point: Option<Point> =
            features.iter().map(|feature| search.value(feature, row)).collect::<Result<_, _>>()?;
        let Some(point) = point else { return Ok(None) };
        let target = question.targets[row];
        if *targets.entry(point).or_insert(target) != target || 2 * targets.len() > question.rows.len() {
            return Ok(None);
        }
    }
    let mut cells: Vec<Cell> = targets.iter().map(|(point, &target)| (&point[..], target)).collect();
    cells.sort_unstable();
    let names: Vec<String> = ('a'..).take(features.len()).map(String::from).collect();
    let parameters = features.iter().take_while(|feature| feature.operands.is_empty()).count();
    let table = Table::new(&names, parameters, question.kind, &cells, search.budget)?;
    Ok(Some(table.witnessed_by(question.rows.len())))
}
