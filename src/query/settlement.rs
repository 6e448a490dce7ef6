//! How an attempt at a proof ended, as plain values.

use std::fmt::Display;

use super::results::{Bindings, Counterexample};
use crate::base::problem::Span;
use crate::engine::Period;
use crate::proof::{Method, Numeration, Subject};

/// The result of `prove`.
#[derive(Debug, Clone)]
pub(crate) struct Proof {
    /// With its arguments, if a whole game was asked about and not a claim.
    pub game: Option<String>,
    pub settlement: Settlement,
}

#[derive(Debug, Clone)]
pub(crate) enum Settlement {
    /// A claim has the `numeration` that it was decided in, unless its `cases` were few enough to evaluate.
    Proven {
        facts: Vec<Fact>,
        numeration: Option<Numeration>,
        cases: usize,
    },
    Refuted(Counterexample),
    Open(Doubt),
}

impl Settlement {
    /// `None` if it is neither proven nor refuted.
    pub(crate) fn holds(&self) -> Option<bool> {
        match self {
            Self::Proven { .. } => Some(true),
            Self::Refuted(_) => Some(false),
            Self::Open(_) => None,
        }
    }

    pub(crate) fn counterexample(&self) -> Option<&Bindings> {
        if let Self::Refuted(failure) = self { Some(&failure.bindings) } else { None }
    }

    pub(crate) fn doubt(&self) -> Option<&Doubt> {
        if let Self::Open(doubt) = self { Some(doubt) } else { None }
    }
}

/// What is proven of one game at every size.
#[derive(Debug, Clone)]
pub(crate) struct Fact {
    pub game: String,
    pub subject: Subject,
    pub grounds: Grounds,
}

#[derive(Debug, Clone)]
pub(crate) enum Grounds {
    /// `ending` says why play ends.
    Theorem { method: Method, ending: String },
    /// A closed form or the first heaps prove it.
    Period(Period),
}

/// Why there is no proof.
#[derive(Debug, Clone)]
pub(crate) struct Doubt {
    /// A clause that can follow "as".
    pub words: String,
    /// The game and the expression that are the cause, and the binding at which they are.
    pub game: Option<String>,
    pub span: Option<Span>,
    pub bindings: Bindings,
}

impl Doubt {
    pub(super) fn new(words: impl Display) -> Self {
        Self { words: words.to_string(), game: None, span: None, bindings: Bindings::new() }
    }
}
