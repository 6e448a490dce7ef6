//! First-order logic on natural numbers, decided by automata.

mod compile;
mod formula;
mod linear;
mod search;

pub(super) use formula::{Formula, Relation};
pub(super) use linear::Linear;
pub(super) use search::{Least, lexically_less};

/// A variable stands for a natural number, and is the name of its track.
pub(super) type Variable = super::automata::Track;

/// Hands out variables that are not yet in use.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Variables(Variable);

impl Variables {
    pub(super) fn fresh(&mut self) -> Variable {
        self.0 += 1;
        self.0 - 1
    }

    pub(super) fn several(&mut self, count: usize) -> Vec<Variable> {
        (0..count).map(|_| self.fresh()).collect()
    }
}
