//! The proof that play ends, or that a recursion does. Without it the mex condition has false solutions.
//!
//! It finds a natural number, a *key*, that no step raises, drops the steps that lower it, and repeats with the rest.

use std::fmt;

use super::automata::Workshop;
use super::logic::{Formula, Linear, Relation, Variable, Variables};
use super::rules::{Destination, GameLogic};
use super::translate::Owner;
use crate::base::budget::Stop;

/// How often the steps that no key settles are taken two at a time.
const MOST_DOUBLINGS: usize = 2;
const DOUBLING_STEPS: u64 = 1 << 21;

/// Some steps from the first variables to others.
#[derive(Clone)]
pub(super) struct Edge {
    pub holds: Formula,
    pub to: Vec<Variable>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Sum,
    Coordinate(usize),
    Greatest,
    /// How far the first coordinate is above the second, or 0.
    Lead(usize, usize),
    /// How far the coordinate is below the number, or 0.
    Room(usize, i128),
}

/// Why play ends. It is shown as a clause.
#[derive(Debug, Clone)]
pub(crate) struct Ending {
    /// Every step lowers this list in dictionary order. `None` if only runs of several steps lower one.
    pub(super) keys: Option<Vec<Key>>,
    pub(super) names: Vec<String>,
}

impl Key {
    /// That the key of a position is the result.
    pub(super) fn is(self, at: &[Variable], result: Variable) -> Formula {
        let candidates = match self {
            Self::Sum => vec![Linear::sum_of(at)],
            Self::Coordinate(place) => vec![Linear::of(at[place])],
            Self::Greatest => at.iter().map(|&coordinate| Linear::of(coordinate)).collect(),
            Self::Lead(first, second) => vec![Linear::of(at[first]) - Linear::of(at[second]), Linear::default()],
            Self::Room(place, bound) => vec![Linear::number(bound) - Linear::of(at[place]), Linear::default()],
        };
        let is_one = Formula::any(candidates.iter().map(|candidate| candidate.clone().equals(Linear::of(result))));
        is_one & Formula::all(candidates.into_iter().map(|candidate| candidate.at_most(Linear::of(result))))
    }

    /// That it is less at one position than at another.
    fn is_less(self, lesser: &[Variable], greater: &[Variable], mut variables: Variables) -> Formula {
        match self {
            Self::Sum => Linear::sum_of(lesser).below(Linear::sum_of(greater)),
            Self::Coordinate(place) => Linear::of(lesser[place]).below(Linear::of(greater[place])),
            _ => {
                let keys = variables.several(2);
                let are_keys = self.is(lesser, keys[0]) & self.is(greater, keys[1]);
                (are_keys & Linear::of(keys[0]).below(Linear::of(keys[1]))).hiding(&keys)
            }
        }
    }
}

/// The steps from a position to each part of an option that belongs to the same game.
pub(super) fn edges_of(logic: &GameLogic, variables: &mut Variables) -> Vec<Edge> {
    let mut edges = Vec::new();
    let mut add = |holds: Formula, to: Vec<Variable>| {
        edges.push(Edge { holds: holds.keeping(&[&logic.coordinates[..], &to].concat()), to });
    };
    for played in &logic.moves {
        match &played.result {
            Destination::Sum(parts) => {
                parts
                    .iter()
                    .filter(|part| part.owner == Owner::Own)
                    .for_each(|part| add(played.legal.clone(), part.at.clone()));
            }
            Destination::Split { total, .. } => {
                let heap = variables.fresh();
                add(played.legal.clone() & Linear::of(heap).below(Linear::of(*total)), vec![heap]);
            }
        }
    }
    edges
}

/// `None` if there may be an endless path. Otherwise the keys, as in [`Ending`].
pub(super) fn descent(
    workshop: Workshop,
    from: &[Variable],
    mut edges: Vec<Edge>,
    mut variables: Variables,
) -> Result<Option<Option<Vec<Key>>>, Stop> {
    let keys = drop_falling(workshop, from, &mut edges, variables)?;
    if edges.is_empty() {
        return Ok(Some(Some(keys)));
    }
    let ends = workshop.budget.within(DOUBLING_STEPS, || {
        for _ in 0..MOST_DOUBLINGS {
            edges = vec![doubled(from, &edges, &mut variables)];
            drop_falling(workshop, from, &mut edges, variables)?;
            if edges.is_empty() {
                return Ok(true);
            }
        }
        Ok::<_, Stop>(false)
    })?;
    Ok((ends == Some(true)).then_some(None))
}

/// Leaves the steps that no key settles, and gives the keys that settle the rest.
fn drop_falling(
    workshop: Workshop,
    from: &[Variable],
    edges: &mut Vec<Edge>,
    variables: Variables,
) -> Result<Vec<Key>, Stop> {
    let mut keys = Vec::new();
    *edges = possible(workshop, edges.clone())?;
    while !edges.is_empty()
        && let Some(key) = useful_key(workshop, from, edges, variables)?
    {
        let level = |edge: Edge| Edge { holds: edge.holds & !key.is_less(&edge.to, from, variables), to: edge.to };
        *edges = possible(workshop, edges.drain(..).map(level).collect())?;
        keys.push(key);
    }
    Ok(keys)
}

fn possible(workshop: Workshop, edges: Vec<Edge>) -> Result<Vec<Edge>, Stop> {
    edges
        .into_iter()
        .filter_map(|edge| workshop.can_hold(&edge.holds).map(|can| can.then_some(edge)).transpose())
        .collect()
}

/// A key that no step raises and some step lowers.
fn useful_key(
    workshop: Workshop,
    from: &[Variable],
    edges: &[Edge],
    variables: Variables,
) -> Result<Option<Key>, Stop> {
    let is_useful = |key: Key| -> Result<bool, Stop> {
        let mut is_lowered = false;
        for edge in edges {
            if workshop.can_hold(&(edge.holds.clone() & key.is_less(from, &edge.to, variables)))? {
                return Ok(false);
            }
            is_lowered =
                is_lowered || workshop.can_hold(&(edge.holds.clone() & key.is_less(&edge.to, from, variables)))?;
        }
        Ok(is_lowered)
    };
    let places = 0..from.len();
    let leads = places.clone().flat_map(|a| places.clone().filter(move |&b| a != b).map(move |b| Key::Lead(a, b)));
    for key in [Key::Sum].into_iter().chain(places.clone().map(Key::Coordinate)).chain([Key::Greatest]).chain(leads) {
        if is_useful(key)? {
            return Ok(Some(key));
        }
    }
    let bound = { variables }.fresh();
    for place in places {
        let reaches = |edge: &Edge| edge.holds.clone() & Linear::of(bound).at_most(Linear::of(from[place]));
        let least_bound = workshop.least_of(&!Formula::any(edges.iter().map(reaches)).keeping(&[bound]), bound)?;
        if let Some(key) = least_bound.map(|bound| Key::Room(place, bound as i128))
            && is_useful(key)?
        {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// Two steps in a row.
fn doubled(from: &[Variable], edges: &[Edge], variables: &mut Variables) -> Edge {
    let middle = variables.several(from.len());
    let to = variables.several(from.len());
    let arrives = |edge: &Edge| {
        let same = edge.to.iter().zip(&middle).map(|(&own, &shared)| Linear::of(own).equals(Linear::of(shared)));
        edge.holds.clone() & Formula::all(same)
    };
    let step = Relation::new(&[from, &middle].concat(), Formula::any(edges.iter().map(arrives)));
    Edge { holds: (step.body.clone() & step.of(&[&middle[..], &to].concat())).hiding(&middle), to }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = &self.names;
        let written = |key: &Key| match *key {
            Key::Sum => names.join(" + "),
            Key::Coordinate(place) => names[place].clone(),
            Key::Greatest => format!("max({})", names.join(", ")),
            Key::Lead(first, second) => format!("max({} - {}, 0)", names[first], names[second]),
            Key::Room(place, bound) => format!("max({bound} - {}, 0)", names[place]),
        };
        match self.keys.as_deref() {
            None => formatter.write_str("no moves can follow one another for ever"),
            Some([]) => formatter.write_str("no move stays within the game"),
            Some([key]) => write!(formatter, "every move lowers {}", written(key)),
            Some(keys) => {
                let list = keys.iter().map(written).collect::<Vec<_>>().join(", ");
                write!(formatter, "every move lowers ({list}) in dictionary order")
            }
        }
    }
}
