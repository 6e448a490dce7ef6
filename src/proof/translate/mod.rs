//! From flat terms to formulas.
//!
//! A number becomes a sum of multiples of variables, some of which have a *definition*: a formula that makes them a
//! function of the others. A comparison takes in the definitions that it needs, so that it can be negated freely. Each
//! result is right wherever the term does not fail, and the ways to fail are collected beside it.

mod arithmetic;
mod bits;
mod calls;
mod definitions;
mod logarithms;
mod loops;
mod sums;
mod terms;

use std::rc::Rc;

use hashbrown::HashMap;

use super::automata::Numeration;
use super::graph::Graph;
use super::logic::{Formula, Linear, Variable, Variables};
use super::reasons::{Attempt, Halt, Why};
use crate::base::budget::Budget;
use crate::base::problem::Span;
use crate::flat::lower::{Asked, Notes};
use crate::flat::{Term, Var};
pub(super) use definitions::Bounds;
pub(super) use logarithms::Number;
pub(super) use sums::{Owner, Sum, Summand};

/// A call of a recursive function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Callee {
    pub function: usize,
    pub arity: usize,
    /// The numeration that the caller needs so far.
    pub numeration: Option<Numeration>,
}

/// Knows what flat code can only name.
pub(super) trait Library {
    fn function(&mut self, callee: Callee) -> Attempt<Rc<Graph>>;
}

/// Gives the answer to a claim's question, with a truth value as 1 or 0.
pub(super) type Answerer<'a> = &'a dyn Fn(&mut Translator, &Asked, Detail) -> Attempt<Number>;

/// How much of an answer is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Whole,
    /// Only whether it is 0.
    Sign,
}

/// A call of a recursive function, and the conditions under which it is made.
pub(super) struct Call {
    pub function: usize,
    pub when: Formula,
    pub arguments: Vec<Variable>,
}

pub(super) struct Translator<'a> {
    library: &'a mut dyn Library,
    pub notes: &'a Notes,
    budget: &'a Budget,
    pub answerer: Option<Answerer<'a>>,
    pub variables: Variables,
    /// Of the variables that have an upper bound.
    greatest: HashMap<Variable, i128>,
    definitions: HashMap<Variable, definitions::Definition>,
    bindings: HashMap<Var, Number>,
    /// The conditions under which the present term is evaluated.
    path: Vec<Formula>,
    pub failures: Vec<Formula>,
    pub calls: Vec<Call>,
    /// The numeration that the formulas so far must be read in.
    pub numeration: Option<Numeration>,
}

impl<'a> Translator<'a> {
    /// The first flat variables become the first variables of the logic.
    pub(super) fn new(library: &'a mut dyn Library, notes: &'a Notes, budget: &'a Budget, inputs: usize) -> Self {
        let mut variables = Variables::default();
        let bindings = (0..inputs).map(|input| (input, Linear::of(variables.fresh()).into())).collect();
        Self {
            library,
            notes,
            budget,
            answerer: None,
            variables,
            greatest: HashMap::new(),
            definitions: HashMap::new(),
            bindings,
            path: Vec::new(),
            failures: Vec::new(),
            calls: Vec::new(),
            numeration: None,
        }
    }

    /// Translates what is evaluated only if a condition holds.
    pub(super) fn under<T>(&mut self, condition: &Formula, work: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        self.path.push(condition.clone());
        let result = work(self);
        self.path.pop();
        result
    }

    /// That the present term is evaluated, and the condition holds.
    pub(super) fn here(&self, condition: Formula) -> Formula {
        Formula::all([self.close(condition)].into_iter().chain(self.path.iter().cloned()))
    }

    pub(super) fn fail_if(&mut self, condition: Formula) {
        if condition.as_constant() != Some(false) {
            self.failures.push(self.here(condition));
        }
    }

    pub(super) fn require(&mut self, numeration: Numeration) -> Attempt<()> {
        self.numeration = agree(self.numeration, Some(numeration))?;
        Ok(())
    }

    /// Blames a term for a refusal that has no place yet.
    fn blame(&self, halt: Halt, term: &Term) -> Halt {
        located(halt, || self.notes.terms.iter().find(|noted| noted.0 == *term).map(|noted| noted.1))
    }
}

/// The numeration that suits both needs.
pub(super) fn agree(one: Option<Numeration>, other: Option<Numeration>) -> Attempt<Option<Numeration>> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Err(Why::MixedNumerations(one, other).into()),
        _ => Ok(one.or(other)),
    }
}

pub(super) fn located(mut halt: Halt, span: impl FnOnce() -> Option<Span>) -> Halt {
    if let Halt::Unsettled(unsettled) = &mut halt {
        unsettled.span = unsettled.span.or_else(span);
    }
    halt
}

pub(super) fn out_of_scope<T>(what: impl Into<String>) -> Attempt<T> {
    Err(Why::OutOfScope(what.into()).into())
}
