//! One module for each query, each giving a plain value of [`results`]. [`run`] takes a program's queries in turn.
//!
//! `check`, `assume` and `guess` enter their query's frame and walk its bindings themselves. The others answer one
//! binding, in a frame that [`single`] is called in.

mod assume;
mod axes;
mod cells;
mod check;
mod count;
mod datum;
mod explain;
mod guess;
mod parallel;
pub(crate) mod results;
pub(crate) mod run;
mod single;
pub(crate) mod solve;
mod sum_text;
pub(crate) mod survey;
pub(crate) mod table;
mod table_text;
mod tally;
pub(crate) mod wording;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::engine::{Config, Engine};
use crate::interp::{Interp, World};
use crate::ir::{Module, Query};
use crate::position::Flow;

/// An interpreter for queries, and the engine that answers them. It stays on one thread.
pub(crate) struct Worker {
    pub interp: Interp,
    /// The interpreter borrows it whenever an expression asks the engine.
    pub engine: Rc<RefCell<Engine>>,
}

impl Worker {
    pub(crate) fn new(module: &Arc<Module>, config: Config, budget: &Budget) -> Self {
        let world = World::new(module.clone());
        let engine = Rc::new(RefCell::new(Engine::new(world.clone(), config, budget)));
        Self { interp: Interp::new(world, budget).with_solver(engine.clone()), engine }
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.interp.set_budget(budget);
        self.engine.borrow_mut().set_budget(budget);
    }

    /// Runs in a fresh frame.
    pub(crate) fn in_frame<T>(&mut self, size: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut borrower = self.borrower();
        self.interp.in_frame(size, |interp| borrower.with_interp(interp, work))
    }

    /// Visits each binding of a query, in the query's own frame.
    pub(crate) fn each_binding(
        &mut self,
        query: &Query,
        visit: &mut dyn FnMut(&mut Self) -> Fallible<Flow>,
    ) -> Fallible<Flow> {
        let mut borrower = self.borrower();
        self.interp.in_frame(query.frame, |interp| {
            interp.each_binding(&query.clauses, &mut |interp: &mut Interp| borrower.with_interp(interp, &mut *visit))
        })
    }

    /// A frame or a loop holds the interpreter, so the work inside gets a second worker to which it is lent.
    fn borrower(&self) -> Self {
        Self { interp: Interp::new(self.interp.world().clone(), self.interp.budget()), engine: self.engine.clone() }
    }

    fn with_interp<T>(&mut self, lent: &mut Interp, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(lent, &mut self.interp);
        let result = work(self);
        std::mem::swap(lent, &mut self.interp);
        result
    }
}
