//! Holds an assumed value against the values of the part's options, whose mex it must be.

use hashbrown::HashSet;

use crate::base::problem::{Fallible, Problem, Span};
use crate::engine::common::EngineFault;
use crate::position::{Part, Position};

pub(super) struct Audit<'a> {
    part: Part<'a>,
    value: u64,
    /// Where the formula for the part's game is written.
    formula: Span,
    smaller_values: HashSet<u64>,
}

impl<'a> Audit<'a> {
    pub(super) fn new(part: Part<'a>, value: u64, formula: Span) -> Self {
        Self { part, value, formula, smaller_values: HashSet::new() }
    }

    pub(super) fn see(&mut self, option: &Position, value: u64) -> Fallible<()> {
        if value == self.value {
            let option = option.sorted()?.to_string();
            return Err(self.refuted(EngineFault::OptionOfSameValue { part: self.part.to_string(), value, option }));
        }
        if value < self.value {
            self.smaller_values.insert(value);
        }
        Ok(())
    }

    /// For when every option has been seen.
    pub(super) fn conclude(self) -> Fallible<()> {
        let Some(missing) = (0..self.value).find(|value| !self.smaller_values.contains(value)) else { return Ok(()) };
        Err(self.refuted(EngineFault::NoOptionOfValue { part: self.part.to_string(), value: self.value, missing }))
    }

    fn refuted(&self, fault: EngineFault) -> Problem {
        Problem::from(fault).at(self.formula)
    }
}
