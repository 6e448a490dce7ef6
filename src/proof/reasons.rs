//! Why a proof was not found, as data.

use std::fmt;

use super::automata::Numeration;
use crate::base::budget::{Budget, MayStop, Stop};
use crate::base::problem::{Fallible, Problem, Span};
use crate::base::stack::with_room;
use crate::flat::Reason;
use crate::flat::lower::Refusal;
use crate::position::{Commas, Instance, Value};

#[derive(Debug, Clone)]
pub(crate) struct Unsettled {
    pub why: Why,
    /// The expression to blame.
    pub span: Option<Span>,
    /// The game to blame, if it is not the claim itself.
    pub game: Option<String>,
}

/// A position is left empty if it lies beyond 64 bits.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Why {
    /// What automata cannot express, as a noun phrase.
    OutOfScope(String),
    NotFlat(Reason),
    MixedNumerations(Numeration, Numeration),
    MayNotEnd,
    /// The least position at which a rule may fail.
    RuleFails(Vec<i64>),
    /// The query's frame at a binding where the claim has no truth value.
    ClaimFails(Vec<Value>),
    /// No automaton fits a table of so many cells.
    NoPattern {
        cells: u64,
    },
    /// Where the pattern of the table first fails, in the order of play.
    FailsAt(Vec<i64>),
    /// The same, where no order of play is known.
    FailsSomewhere,
    /// The theorem on windows gives the values, and the claim is not just their recurrence.
    BeyondRecurrence,
    FalseBeyond64Bits,
    NoCase,
    RestsOnAssumption,
    /// The steps ran out, or an automaton grew too large.
    Limit,
    /// The interpreter contradicts the translation, so nothing is trusted.
    Disagreement,
}

impl Why {
    /// Whether more steps cannot help.
    pub(crate) fn is_final(&self) -> bool {
        *self != Self::Limit
    }

    pub(super) fn at(self, span: Option<Span>) -> Halt {
        Halt::Unsettled(Unsettled { why: self, span, game: None })
    }
}

impl fmt::Display for Why {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |at: &[i64]| match at {
            [] => "beyond 64 bits".to_string(),
            _ => format!("at [{}]", Commas(at.iter())),
        };
        match self {
            Self::OutOfScope(what) => write!(formatter, "automata cannot express {what}"),
            Self::NotFlat(reason) => formatter.write_str(reason),
            Self::MixedNumerations(one, other) => write!(formatter, "it needs both {one} and {other}"),
            Self::MayNotEnd => formatter.write_str("play may not end"),
            Self::RuleFails(at) => write!(formatter, "a rule may fail {}", place(at)),
            Self::ClaimFails(_) => formatter.write_str("the claim is undefined"),
            Self::NoPattern { cells } => write!(formatter, "no small automaton fits a table of {cells} cells"),
            Self::FailsAt(at) => write!(formatter, "the pattern of the small positions fails {}", place(at)),
            Self::FailsSomewhere => formatter.write_str("the pattern of the small positions does not last"),
            Self::BeyondRecurrence => {
                formatter.write_str("the values are proven only as a recurrence, which does not show this claim")
            }
            Self::FalseBeyond64Bits => formatter.write_str("the claim is false, but first for a number beyond 64 bits"),
            Self::NoCase => formatter.write_str("the clauses have no binding"),
            Self::RestsOnAssumption => formatter.write_str("a constant in the claim rests on an assumption"),
            Self::Limit => formatter.write_str("the limit on the work for a proof was reached"),
            Self::Disagreement => formatter.write_str("the prover and the interpreter disagree, which is a bug in sgl"),
        }
    }
}

/// What ends an attempt at a proof.
#[derive(Debug)]
pub(super) enum Halt {
    Problem(Problem),
    Unsettled(Unsettled),
}

pub(super) type Attempt<T> = Result<T, Halt>;

impl Halt {
    /// The innermost game is the cause, so one that is already named stays.
    pub(super) fn in_game(mut self, game: &Instance) -> Self {
        if let Self::Unsettled(unsettled) = &mut self {
            unsettled.game.get_or_insert_with(|| game.to_string());
        }
        self
    }
}

/// Gives up after so many steps, or when an automaton outgrows the memory.
pub(super) fn bounded<T>(
    budget: &Budget,
    steps: u64,
    work: impl FnOnce() -> Attempt<T>,
) -> Fallible<Result<T, Unsettled>> {
    // Flattening takes a stop for any other failure.
    let checked = || with_room(work).map_err(|halt| budget.check().map_or_else(Halt::from, |()| halt));
    match budget.within(steps, checked) {
        Ok(Some(result)) => Ok(Ok(result)),
        Err(Halt::Unsettled(unsettled)) => Ok(Err(unsettled)),
        Err(Halt::Problem(problem)) if !problem.is_out_of_memory() => Err(problem),
        _ => Ok(Err(Why::Limit.into())),
    }
}

impl From<Why> for Unsettled {
    fn from(why: Why) -> Self {
        Self { why, span: None, game: None }
    }
}

impl From<Why> for Halt {
    fn from(why: Why) -> Self {
        why.at(None)
    }
}

impl From<Unsettled> for Halt {
    fn from(unsettled: Unsettled) -> Self {
        Self::Unsettled(unsettled)
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Why::NotFlat(refusal.reason).at(refusal.span)
    }
}

impl From<Problem> for Halt {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Problem(stop.into())
    }
}

impl MayStop for Halt {
    fn stop(&self) -> Option<Stop> {
        if let Self::Problem(problem) = self { problem.stop() } else { None }
    }
}
