//! The engine's side of [`crate::proof`]: it feeds the prover with tables, and answers from its theorems.
//!
//! A `workshop` is one piece of work on proofs, which learns from `samples`. `periods` hands it what a table shows, and
//! `winners` puts theorems to use for a lone part. When to try unasked is decided in `value/search/proving.rs`.

mod periods;
mod samples;
mod winners;
mod workshop;

use std::cell::RefCell;
use std::rc::Rc;

use super::Engine;
use super::value::{Finder, Lender, Raced, is_worth_a_proof, race_with_prover};
use crate::base::problem::Fallible;
use crate::position::{Instance, Part};
use crate::proof::{ASKED_STEPS, Subject, Theorem, Unsettled};
pub(crate) use periods::PeriodFinding;
use workshop::Workshop;
pub(super) use workshop::attempt_unasked;

/// What is proven of a whole game.
pub(crate) enum Description {
    /// By a closed form, or from the first heaps.
    Period(super::Period),
    Theorem(Rc<Theorem>),
}

impl Lender for Engine {
    #[inline]
    fn lend<T>(&mut self, work: impl FnOnce(&mut Finder) -> T) -> T {
        work(&mut self.values().finder)
    }
}

impl Lender for &RefCell<Engine> {
    fn lend<T>(&mut self, work: impl FnOnce(&mut Finder) -> T) -> T {
        self.borrow_mut().lend(work)
    }
}

impl Engine {
    pub(crate) fn workshop(&self) -> Workshop {
        Workshop::new(&self.context, self.theorems())
    }

    pub(crate) fn theorems(&self) -> &[Rc<Theorem>] {
        self.known.theorems.all()
    }

    pub(crate) fn has_theorem_on_values(&self, game: &Instance) -> bool {
        self.known.theorems.on(game, Subject::Values).is_some()
    }

    /// They may come from another engine with the same games.
    pub(crate) fn adopt(&mut self, theorems: &[Rc<Theorem>]) {
        self.known.adopt(theorems, &self.context);
    }

    /// Such a proof goes before any later assumption.
    pub(crate) fn note_asked_proof(&mut self, game: &Rc<Instance>, subject: Subject) {
        self.known.theorems.asked.push((game.clone(), subject));
    }

    pub(crate) fn asked_proofs(&self) -> &[(Rc<Instance>, Subject)] {
        &self.known.theorems.asked
    }

    /// A proven description of all the game's values or, failing that, of its lost positions.
    pub(crate) fn describe(&mut self, game: &Rc<Instance>) -> Fallible<Result<Description, Unsettled>> {
        if self.needs_no_automaton(game)?
            && let Some(period) = self.period_by_first_heaps(game)?
        {
            return Ok(Ok(Description::Period(period)));
        }
        let mut workshop = self.workshop();
        let mut proven = workshop.game(game, Subject::Values, ASKED_STEPS / 2)?;
        if let Err(failure) = proven {
            proven = workshop.game(game, Subject::Outcomes, ASKED_STEPS / 2)?.or(Err(failure));
        }
        self.adopt(workshop.theorems());
        Ok(proven.map(Description::Theorem))
    }

    /// For a question about who wins all over a box: the answer of the `others`, or a theorem if that comes first.
    pub(crate) fn race_over_box<T>(
        mut engine: &RefCell<Self>,
        corner: Part,
        mut others: impl FnMut() -> Fallible<T>,
    ) -> Fallible<Raced<T>> {
        if !is_worth_a_proof(corner) || engine.borrow_mut().known.has_formula(corner.instance) {
            return others().map(Raced::Answered);
        }
        race_with_prover(&mut engine, corner, Subject::Outcomes, |_| others())
    }
}
