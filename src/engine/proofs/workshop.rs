//! One piece of work on proofs. It borrows nothing of the engine, which adopts its theorems afterwards.

use std::rc::Rc;

use super::samples::Samples;
use crate::base::problem::Fallible;
use crate::engine::common::{Attempt, Context};
use crate::interp::Interp;
use crate::position::Instance;
use crate::proof::{Claim, Prover, SeenPeriod, Subject, Theorem, Unsettled, Verdict};

pub(super) type Proven = Result<Rc<Theorem>, Unsettled>;

pub(crate) struct Workshop {
    samples: Samples,
    theorems: Vec<Rc<Theorem>>,
}

impl Workshop {
    pub(super) fn new(context: &Context, known: &[Rc<Theorem>]) -> Self {
        let own = known.iter().filter(|theorem| context.shapes.world().owns(theorem.game()));
        Self { samples: Samples::new(context), theorems: own.cloned().collect() }
    }

    /// Those that it was given, and the new ones.
    pub(crate) fn theorems(&self) -> &[Rc<Theorem>] {
        &self.theorems
    }

    fn with_prover<T>(&mut self, work: impl FnOnce(&mut Prover) -> T) -> T {
        let context = &self.samples.engine.context;
        let (world, budget) = (context.shapes.world().clone(), context.budget.clone());
        let mut prover = Prover::new(&world, &budget, &mut self.samples, std::mem::take(&mut self.theorems));
        let result = work(&mut prover);
        self.theorems = prover.into_theorems();
        result
    }

    pub(super) fn game(&mut self, game: &Rc<Instance>, subject: Subject, steps: u64) -> Fallible<Proven> {
        self.with_prover(|prover| prover.game(game, subject, steps))
    }

    pub(super) fn period(&mut self, game: &Rc<Instance>, seen: &SeenPeriod, steps: u64) -> Fallible<Proven> {
        // The answer must not depend on what happens to be known of this game.
        self.theorems.retain(|theorem| theorem.game().id != game.id);
        self.with_prover(|prover| prover.period(game, seen, steps))
    }

    /// `interp` belongs to the engine that made this workshop.
    pub(crate) fn claim(&mut self, interp: &mut Interp, claim: Claim, steps: u64) -> Fallible<Verdict> {
        self.with_prover(|prover| prover.claim(interp, claim, steps))
    }
}

/// Nobody asked for it, so a lack of memory for it is no error.
pub(in crate::engine) fn attempt_unasked(
    context: &Context,
    known: &[Rc<Theorem>],
    game: &Rc<Instance>,
    subject: Subject,
    steps: u64,
) -> Fallible<Attempt> {
    let mut workshop = Workshop::new(context, known);
    if subject != Subject::MisereOutcomes && workshop.samples.engine.needs_no_automaton(game)? {
        return Ok(Attempt::default());
    }
    match workshop.game(game, subject, steps) {
        Ok(proven) => Ok(Attempt { theorems: workshop.theorems, failure: proven.err() }),
        Err(problem) if problem.is_out_of_memory() => Ok(Attempt::default()),
        Err(problem) => Err(problem),
    }
}
