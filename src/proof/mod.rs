//! Proofs for positions of every size. Nothing here knows the engine: tables come through [`Tables`].
//!
//! If play ends, a function is the game's SG function exactly when it is the mex of its own values on the options of
//! every position. Rules made of sums, comparisons, constant factors and bit operators are relations that finite
//! automata can read off the digits. If the function is one too, that statement can be decided, and so can any claim
//! about the values. The function comes from a claim, a period, or learning from a table. How it was found does not
//! matter to the proof.

mod audit;
mod automata;
mod claims;
mod description;
mod discovery;
mod ending;
mod functions;
mod graph;
mod hypotheses;
mod logic;
mod mex;
mod period;
mod prover;
mod reasons;
mod rules;
mod splits;
#[cfg(test)]
mod tests;
mod theorem;
mod translate;
mod window;
mod witnesses;

use std::rc::Rc;

use crate::base::problem::Fallible;
pub(crate) use crate::flat::lower::Claim;
use crate::position::{Cell, Instance};
pub(crate) use automata::Numeration;
pub(crate) use claims::{Counterexample, Verdict};
pub(crate) use period::SeenPeriod;
pub(crate) use prover::Prover;
pub(crate) use reasons::{Unsettled, Why};
pub(crate) use theorem::{Method, Origin, Theorem};

/// The work for a proof that nobody has asked for: about two seconds.
pub(crate) const UNASKED_STEPS: u64 = 1 << 27;
pub(crate) const ASKED_STEPS: u64 = 1 << 29;

/// What a table or a theorem tells of each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Values,
    Outcomes,
    MisereOutcomes,
}

impl Subject {
    fn includes(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Values, Self::Outcomes)
    }
}

/// Where hypotheses are learned from. A wrong table can spoil a proof, but cannot make a false one.
pub(crate) trait Tables {
    /// The cells with every coordinate below `side`, the last running fastest. Among outcomes, 0 is lost and any other
    /// number won. It must start no proof, and must spend the prover's budget.
    fn cube(&mut self, game: &Rc<Instance>, side: usize, subject: Subject) -> Fallible<Vec<Cell>>;
}
