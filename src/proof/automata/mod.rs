//! Finite automata that read the digits of several natural numbers side by side, each number on a *track*.
//!
//! Every automaton here is deterministic and minimal, ignores leading zeros, and accepts only valid digits on its own
//! tracks. So it stands for a relation on numbers. An operation that runs out of steps or room gives a [`Stop`], and
//! never an automaton.

mod atoms;
mod build;
mod dense;
mod diagram;
mod minimise;
mod numeration;
mod product;
mod project;
mod rename;
#[cfg(test)]
mod tests;

use crate::base::budget::{Budget, Stop};
pub(super) use atoms::{Atom, Progressive, Sign};
pub(super) use dense::Dense;
use diagram::{Link, Node};
pub(crate) use numeration::Numeration;
pub(super) use numeration::{Order, System};
pub(super) use product::Connective;

pub(super) type Track = u32;
type State = u32;

/// State 0 is the start. Equal relations on the same tracks have equal automata.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Automaton {
    /// Ascending.
    tracks: Vec<Track>,
    /// The decision diagram that all states share. A node comes after its children.
    nodes: Vec<Node>,
    /// Where each state enters the diagram.
    roots: Vec<Link>,
    accepts: Vec<bool>,
}

/// Makes automata for one way of writing numbers.
#[derive(Clone, Copy)]
pub(super) struct Workshop<'a> {
    pub system: System,
    pub budget: &'a Budget,
}

type Made = Result<Automaton, Stop>;

impl Automaton {
    pub(super) fn constant(truth: bool) -> Self {
        Self { tracks: Vec::new(), nodes: Vec::new(), roots: vec![Link::to_state(0)], accepts: vec![truth] }
    }

    pub(super) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub(super) fn states(&self) -> usize {
        self.roots.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    /// The state that never leaves itself and gives this verdict.
    fn sink(&self, verdict: bool) -> Option<State> {
        (0..self.states() as State).find(|&state| {
            self.accepts[state as usize] == verdict && self.roots[state as usize] == Link::to_state(state)
        })
    }

    fn node(&self, link: Link) -> Node {
        diagram::node_at(&self.nodes, link)
    }
}
