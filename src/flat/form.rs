//! A game's rules with its arguments filled in and nothing left but whole numbers.
//!
//! Shapes are read from this form, and machine code is compiled from it. A term *fails* where the interpreter would
//! report an error; whoever meets a failure leaves that position to the interpreter.

use std::sync::Arc;

use super::routine::Effect;
use crate::base::operations::{Comparison, Operator, Sizes};
use crate::base::sequence::Sequence;
use crate::ir::builtin::NumberFunction;

/// A variable. The first ones are the coordinates. Lazy names are copied to each use, so one variable may be bound
/// in several places, though never inside its own scope.
pub(crate) type Var = usize;

/// An expression. Truth values are 1 and 0, and operands are evaluated from left to right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Term {
    Const(i64),
    Var(Var),
    Binary(Operator, Box<Term>, Box<Term>),
    Compare(Comparison, Box<Term>, Box<Term>),
    /// Only the chosen branch is evaluated. `a and b` is `If(a, b, 0)`, and `a or b` is `If(a, 1, b)`.
    If(Box<Term>, Box<Term>, Box<Term>),
    Function(NumberFunction, Vec<Term>),
    /// Evaluates the first term, binds it, and gives the second.
    Let(Var, Box<Term>, Box<Term>),
    /// A negative index counts from the end; one outside the list fails.
    Element(Arc<[i64]>, Box<Term>),
    /// Whether the number is in the sorted list.
    InList(Arc<[i64]>, Box<Term>),
    InSequence(Sequence, Box<Term>),
    /// Combines the term over all the bindings of the steps.
    Fold(Fold, Vec<Step>, Box<Term>),
    /// The result of something that only the interpreter can run, numbered by the game's host.
    Outside(usize, Vec<Term>),
    /// Only in a [`routine`](super::routine), and never in a game's flat rules.
    Effect(Box<Effect>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Xor,
    /// Fails with no bindings, as does `Max`.
    Min,
    Max,
    /// Stops at the first binding that decides it, as does `All`.
    Any,
    All,
}

/// A clause. Steps nest from left to right.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Step {
    /// The source is evaluated once, before the loop.
    For(Var, Source),
    If(Term),
    Let(Var, Term),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Source {
    /// Both ends are included. A step below 1 fails.
    Range {
        first: Term,
        last: Term,
        step: Term,
    },
    List(Arc<[i64]>),
    /// All the terms are evaluated before the first is bound.
    Terms(Vec<Term>),
    /// The members that are at most the term. The sequence is never arithmetic, as that is a range.
    UpTo(Sequence, Term),
    /// A number and a base; most significant first.
    Digits(Term, Term),
    /// Ascending, as are prime factors. The order matters only in a [`Fold`].
    Divisors(Term),
    PrimeFactors(Term),
}

/// One kind of part in the sum that a move leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Piece {
    /// Copies of a position of this game, or of the other game that the host knows by that number. Negative copies
    /// fail; with none, the coordinates are still evaluated but the position need not exist.
    Part { other: Option<usize>, coordinates: Vec<Term>, copies: Term },
    /// A Nim heap. A negative one does not exist.
    Star(Term),
    /// The sum of the pieces over all the bindings of the steps.
    Each(Vec<Step>, Vec<Piece>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Target {
    /// One option. It is no move if a part does not exist, and is left out of the mex if a part wins at once. A term
    /// that fails in any piece fails the position even so.
    Sum(Vec<Piece>),
    /// One option for each way to make `total` into `count` non-empty heaps of this game. A count of 0 gives the
    /// empty sum if `total` is 0.
    Heaps { total: Term, count: usize, sizes: Sizes },
    /// The same for each count from `fewest`, which is at least 3, to `most`. The sizes are never all equal.
    ManyHeaps { total: Term, fewest: i64, most: Term, sizes: Sizes },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FlatRule {
    pub steps: Vec<Step>,
    pub target: Target,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FlatGame {
    pub coordinates: usize,
    /// Every [`Var`] is below this.
    pub variables: usize,
    /// The `where`. It is evaluated first, and only for coordinates that are 0 or more.
    pub exists: Option<Term>,
    /// The `win if` conditions, joined by `or`. It is evaluated before the rules.
    pub wins: Option<Term>,
    pub rules: Vec<FlatRule>,
    /// Whether anything here needs the host: a [`Term::Outside`], or a part of another game.
    pub needs_host: bool,
    /// Whether the rules give each option exactly as often as the written ones do.
    pub keeps_repeats: bool,
}

/// What only the interpreter can run, to be called with whole numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outside {
    Function {
        function: usize,
        gives_truth: bool,
    },
    /// The `where` of the instance with this id.
    Exists(usize),
    /// Its `win if`.
    WinsAtOnce(usize),
    /// Only in a claim: the question with this number, which a proof answers.
    Asked(usize),
}
