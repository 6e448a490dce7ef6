//! When the prover gets a turn that nobody asked for, and when the other methods get one beside a theorem.
//!
//! Before there is a theorem, the work on a game's large positions earns the prover a share of that work, and a refusal
//! earns it all that it may have. A look-up in a theorem is far slower than one in a table, so after that the look-ups
//! earn the other methods their turns.

use std::rc::Rc;

use super::Finder;
use crate::base::problem::{Fallible, Problem};
use crate::engine::common::{Attempt, EngineFault, volume};
use crate::engine::thresholds::{
    CELLS_PER_RATION_STEP, FEWEST_CELLS_FOR_PROOF, FIRST_PROOF_STEPS, HUGE_CELLS, PROOF_SHARE, STEPS_PER_PROVEN_CELL,
};
use crate::engine::value::known::Standing;
use crate::position::{Instance, Part};
use crate::proof::{Subject, Theorem, UNASKED_STEPS};
use crate::shape::Shape;

/// Whatever can lend the engine's records between two turns.
pub(in crate::engine) trait Lender {
    fn lend<T>(&mut self, work: impl FnOnce(&mut Finder) -> T) -> T;
}

impl Lender for Finder<'_> {
    #[inline]
    fn lend<T>(&mut self, work: impl FnOnce(&mut Finder) -> T) -> T {
        work(self)
    }
}

pub(crate) enum Raced<T> {
    Answered(T),
    Proven(Rc<Theorem>),
}

/// Whose turn it is.
enum Turn {
    Theorem(Rc<Theorem>),
    Others { steps: u64 },
    OthersAlone,
}

/// Whether a proof could be the better way to this part, or to a box with this corner.
#[inline]
pub(crate) fn is_worth_a_proof(part: Part) -> bool {
    let game = part.instance;
    game.layout.is_numeric()
        && !part.has_negative()
        && volume(part.at) >= FEWEST_CELLS_FOR_PROOF
        && game.game.is_some()
        && !game.loopy
}

/// Gives the answer of the `others` or a theorem, whichever comes first. The others may be stopped and begun again.
pub(in crate::engine) fn race_with_prover<L: Lender, T>(
    lender: &mut L,
    part: Part,
    subject: Subject,
    mut others: impl FnMut(&mut L) -> Fallible<T>,
) -> Fallible<Raced<T>> {
    let game = part.instance;
    loop {
        let steps = match lender.lend(|finder| finder.next_turn(part, subject))? {
            Turn::Theorem(theorem) => return Ok(Raced::Proven(theorem)),
            Turn::Others { steps } => steps,
            Turn::OthersAlone => return others(lender).map(Raced::Answered),
        };
        let (budget, outer) =
            lender.lend(|finder| (finder.context.budget.clone(), finder.known.theorems.raced.replace(game.id)));
        let start = budget.steps();
        let ended = budget.within(steps, || others(lender));
        lender.lend(|finder| {
            finder.known.theorems.raced = outer;
            let standing = finder.known.theorems.standing(game, subject);
            standing.work = standing.work.saturating_add(budget.steps() - start);
        });
        match ended {
            Ok(Some(answer)) => return Ok(Raced::Answered(answer)),
            Ok(None) => {}
            Err(problem) if problem.is_refusal() => {
                return lender.lend(|finder| finder.prove_or_refuse(game, subject, problem)).map(Raced::Proven);
            }
            Err(problem) => return Err(problem),
        }
    }
}

/// Stands before each look-up in a theorem. It gives the answer of the `others`, if they are due a turn and it suffices.
pub(in crate::engine) fn beside_theorem<L: Lender, T>(
    lender: &mut L,
    part: Part,
    subject: Subject,
    others: impl FnOnce(&mut L, u64) -> Fallible<Option<T>>,
) -> Fallible<Option<T>> {
    let cells = volume(part.at);
    let turn = lender.lend(|finder| {
        let ration = &mut finder.known.theorems.standing(part.instance, subject).ration;
        ration.earned += STEPS_PER_PROVEN_CELL;
        // A table that is far behind would not catch up.
        let is_due = ration.earned >= ration.least_turn && cells <= u128::from(ration.earned) * CELLS_PER_RATION_STEP;
        is_due.then(|| (ration.earned, finder.context.budget.clone()))
    });
    let Some((steps, budget)) = turn else { return Ok(None) };
    let start = budget.steps();
    let answer = match budget.within(steps, || others(lender, steps)) {
        Err(problem) if problem.is_refusal() => None,
        answer => answer?.flatten(),
    };
    lender.lend(|finder| {
        let ration = &mut finder.known.theorems.standing(part.instance, subject).ration;
        // A table that got there has likely gone further, and will spare many look-ups.
        if answer.is_some() {
            ration.earned = steps.saturating_sub((budget.steps() - start) / PROOF_SHARE);
        } else {
            (ration.earned, ration.least_turn) = (0, 2 * steps);
        }
    });
    Ok(answer)
}

impl Finder<'_> {
    /// The prover has its turn in here.
    fn next_turn(&mut self, part: Part, subject: Subject) -> Fallible<Turn> {
        let game = part.instance;
        loop {
            let is_inside_race = self.known.theorems.raced == Some(game.id);
            let standing = self.known.theorems.standing(game, subject);
            if let Some(theorem) = &standing.theorem {
                return Ok(Turn::Theorem(theorem.clone()));
            }
            if is_inside_race || self.context.attempt.is_none() {
                return Ok(Turn::OthersAlone);
            }
            if standing.is_closed {
                return Ok(Turn::Others { steps: u64::MAX });
            }
            let (work, wanted) = (standing.work, FIRST_PROOF_STEPS.max(4 * standing.steps_tried));
            // The grid kernel cannot go on where it was stopped, but its work is known ahead.
            let ahead = if subject == Subject::Values { self.work_of_grid(part)? } else { None };
            let share = if ahead.is_none() && volume(part.at) >= HUGE_CELLS { 1 } else { PROOF_SHARE };
            let earned = work.max(ahead.unwrap_or(0)) / share;
            if earned < wanted {
                return Ok(Turn::Others { steps: if ahead.is_some() { u64::MAX } else { wanted * share - work } });
            }
            self.attempt_proof(game, subject, earned.min(UNASKED_STEPS))?;
        }
    }

    fn work_of_grid(&self, part: Part) -> Fallible<Option<u64>> {
        if part.instance.dimensions == 1 {
            return Ok(None);
        }
        let analysis = self.context.shapes.read(part.instance, 0, &self.context.budget)?;
        let grid = analysis.filter(|analysis| matches!(analysis.shape, Shape::Grid(_)));
        Ok(grid.map(|grid| grid.shape.least_reach(part.at).try_into().unwrap_or(u64::MAX)))
    }

    fn attempt_proof(&mut self, game: &Rc<Instance>, subject: Subject, steps: u64) -> Fallible<()> {
        let Some(attempt) = self.context.attempt else { return Ok(()) };
        let Attempt { theorems, failure } = attempt(self.context, self.known.theorems.all(), game, subject, steps)?;
        self.known.adopt(&theorems, self.context);
        let standing = self.known.theorems.standing(game, subject);
        let may_succeed = failure.as_ref().is_some_and(|failure| !failure.why.is_final());
        standing.is_closed = !may_succeed || steps >= UNASKED_STEPS;
        standing.steps_tried = steps;
        standing.failure = failure;
        Ok(())
    }

    /// A theorem, if all the work that nobody asked for can give one.
    pub(in crate::engine) fn utmost_proof(
        &mut self,
        game: &Rc<Instance>,
        subject: Subject,
    ) -> Fallible<Option<Rc<Theorem>>> {
        if matches!(self.known.theorems.standing(game, subject), Standing { theorem: None, is_closed: false, .. }) {
            // One question may have had a go at the values first.
            let spent = self.known.theorems.standing(game, Subject::Values);
            let has_failed_slowly = spent.failure.as_ref().is_some_and(|failure| !failure.why.is_final());
            let share = if subject == Subject::Outcomes && spent.is_closed && has_failed_slowly { 2 } else { 1 };
            self.attempt_proof(game, subject, UNASKED_STEPS / share)?;
            self.known.theorems.standing(game, subject).is_closed = true;
        }
        Ok(self.known.theorems.on(game, subject).cloned())
    }

    #[cold]
    pub(super) fn prove_or_refuse(
        &mut self,
        game: &Rc<Instance>,
        subject: Subject,
        refusal: Problem,
    ) -> Fallible<Rc<Theorem>> {
        if let Some(theorem) = self.utmost_proof(game, subject)? {
            return Ok(theorem);
        }
        let has_outcomes = subject == Subject::Values && self.known.theorems.on(game, Subject::Outcomes).is_some();
        let Some(failure) = &self.known.theorems.standing(game, subject).failure else { return Err(refusal) };
        let may_be_asked = !failure.why.is_final() && subject != Subject::MisereOutcomes;
        let why = failure.why.to_string();
        Err(refusal.wrapped(|refusal| EngineFault::Unproven {
            refusal,
            game: game.to_string(),
            why,
            may_be_asked,
            has_outcomes,
        }))
    }
}
