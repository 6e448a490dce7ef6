//! `assume`: a check whose formula then stands in for the engine, beyond the bindings that were checked.
//!
//! Formulas are evaluated, and checked again, in the exact worker. The engine that uses them has another world, so
//! parts are compared by their game, arguments and coordinates.

mod claim;
mod lifted;
mod places;

use std::cell::RefCell;
use std::rc::Rc;

use super::Workspace;
use super::results::Check;
use super::stretches::Loop;
use crate::base::problem::{Fallible, Span};
use crate::engine::{Claimed, Oracle};
use crate::position::{Flow, Instance, Part, Provenance, Traced};
use lifted::Assumption;

/// The assumptions that have held, in order.
#[derive(Default, Clone)]
pub(super) struct Assumptions(Vec<Rc<RefCell<Assumption>>>);

impl Assumptions {
    /// Checks the query at `index`, and keeps it if it holds.
    pub(super) fn add(&mut self, exact: &Rc<RefCell<Workspace>>, cases: &Loop, index: usize) -> Fallible<Check> {
        let (check, assumption) = Assumption::check(exact, cases, index)?;
        self.0.extend(assumption.map(|assumption| Rc::new(RefCell::new(assumption))));
        Ok(check)
    }

    pub(super) fn oracle(&self) -> Box<dyn Oracle> {
        Box::new(self.clone())
    }
}

impl Oracle for Assumptions {
    fn evaluate(&mut self, part: Part, claimed: Claimed) -> Fallible<Option<Traced<u64>>> {
        self.0.iter().rev().find_map(|assumption| assumption.borrow_mut().value(part, claimed).transpose()).transpose()
    }

    fn evaluate_row(
        &mut self,
        first: Part,
        claimed: Claimed,
        visit: &mut dyn FnMut(u64) -> Fallible<Flow>,
    ) -> Fallible<Provenance> {
        // Where the latest formula does not fit, an earlier one may, so the row ends there.
        let latest = self.0.iter().rev().find(|assumption| assumption.borrow().covers(first.instance, claimed));
        latest.map_or(Ok(Provenance::Computed), |assumption| assumption.borrow_mut().row(first, visit))
    }

    fn formula_for(&self, game: &Instance, claimed: Claimed) -> Option<Span> {
        self.0.iter().rev().find_map(|assumption| assumption.borrow().formula_for(game, claimed))
    }
}
