//! A long loop on several threads, which take stretches of its outermost `for`. The results are those of one thread.
//!
//! The calling thread works too, with all that it has learnt, and never waits for a helper. Whatever goes wrong on a
//! helper, it does again by itself. So helpers can only save time, and every error is the one that a lone thread gives.

mod board;
mod crew;
mod pace;
mod recursion;
mod rounds;

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use std::sync::Arc;
use std::thread;

use super::Worker;
use super::threads::{MAX_THREADS, TRIAL_STEPS};
use crate::base::budget::{Budget, MayStop, Stop};
use crate::base::problem::Fallible;
use crate::engine::Config;
use crate::ir::{Clause, Module, Query};
use crate::position::Flow;
use board::Board;
use crew::Crew;
use pace::Pace;
pub(super) use recursion::may_recurse;
pub(super) use rounds::Rounds;

/// A stretch with more results than this is left to the calling thread, which need not keep them.
const MOST_KEPT_RESULTS: usize = 1 << 15;

/// Runs a stretch, and passes its results on until it is told to stop. It may be run again.
pub(super) type Body<'a, T> =
    &'a (dyn Fn(&mut Worker, &Rounds, Range<u64>, &mut dyn FnMut(T) -> Flow) -> Fallible<Flow> + Sync);

/// Takes the results in order, on the calling thread.
pub(super) trait Receiver<T> {
    fn receive(&mut self, result: T) -> Flow;

    /// Asked between stretches. If it shows progress, the engine's own is hidden.
    fn shows_progress(&mut self) -> bool {
        false
    }
}

pub(super) struct Loop<'a> {
    pub module: &'a Arc<Module>,
    pub query: &'a Query,
    /// The query's own, or those of a comprehension in it.
    pub clauses: &'a [Clause],
    pub config: &'a Config,
    pub budget: &'a Budget,
}

/// A stretch whose results have not been passed on.
struct Finished<T> {
    stretch: Range<u64>,
    results: Vec<T>,
    /// `None` if it had too many results.
    ending: Option<Fallible<Flow>>,
}

fn run_apart<T>(
    worker: &mut Worker,
    rounds: &Rounds,
    stretch: Range<u64>,
    body: Body<T>,
    pace: &mut Pace,
) -> Finished<T> {
    let mut results = Vec::new();
    let ending = pace.measure(worker, &stretch, |worker, count| {
        body(worker, rounds, stretch.clone(), &mut |result| {
            *count += 1;
            results.push(result);
            if results.len() < MOST_KEPT_RESULTS { Continue(()) } else { Break(()) }
        })
    });
    Finished { stretch, ending: (results.len() < MOST_KEPT_RESULTS).then_some(ending), results }
}

impl<'a> Loop<'a> {
    pub(super) fn of(module: &'a Arc<Module>, query: &'a Query, config: &'a Config, budget: &'a Budget) -> Self {
        Self { module, query, clauses: &query.clauses, config, budget }
    }

    pub(super) fn may_be_shared(&self) -> bool {
        self.config.jobs > 1 && !may_recurse(self.module, self.query)
    }

    /// How many rounds the outermost `for` has.
    pub(super) fn len(&self, worker: &mut Worker) -> Fallible<u64> {
        worker.in_frame(self.query.frame, |worker| Ok(Rounds::of(worker.interp, self.clauses)?.len))
    }

    pub(super) fn run<T: Send>(
        &self,
        worker: &mut Worker,
        body: Body<T>,
        receiver: &mut dyn Receiver<T>,
    ) -> Fallible<Flow> {
        let flow = worker.in_frame(self.query.frame, |worker| {
            let rounds = &Rounds::of(worker.interp, self.clauses)?;
            let may_share = rounds.len > 1 && self.may_be_shared();
            Leader { shared: self, worker, rounds, body, receiver, next: 0, pace: Pace::default() }.run(may_share)
        });
        worker.set_budget(self.budget);
        flow
    }

    /// A stop that no thread can get past.
    fn final_stop(&self) -> Option<Stop> {
        self.budget.check().err().filter(|stop| matches!(stop, Stop::Cancelled | Stop::Timeout(_)))
    }
}

/// The calling thread's part.
struct Leader<'a, 'w, T> {
    shared: &'a Loop<'a>,
    worker: &'a mut Worker<'w>,
    rounds: &'a Rounds<'a>,
    body: Body<'a, T>,
    receiver: &'a mut dyn Receiver<T>,
    /// The first round whose results have not been passed on.
    next: u64,
    pace: Pace,
}

/// Why stretches that were run apart could not all be passed on.
enum Halt {
    Ended(Fallible<Flow>),
    /// The next one must be run in turn.
    Failed,
}

impl<T: Send> Leader<'_, '_, T> {
    fn run(mut self, mut may_share: bool) -> Fallible<Flow> {
        let mut halt = if may_share { self.run_trial().err() } else { None };
        // Each helper may copy the tables of earlier queries, at about a step for each byte.
        let may_copy = may_share && self.shared.query.shares_tables;
        let mut steps_before_helpers = if may_copy { self.worker.engine.borrow().bytes_of_values() as u64 } else { 0 };
        loop {
            match halt.take() {
                Some(Halt::Ended(ending)) => return ending,
                Some(Halt::Failed) => may_share = false,
                None => {}
            }
            let left = self.rounds.len - self.next;
            if left == 0 {
                return Ok(Continue(()));
            }
            let is_due = self.pace.steps >= steps_before_helpers;
            if may_share && left > 1 && is_due && self.pace.helpers_pay(self.shared.query.shares_tables) {
                halt = self.run_with_helpers(left).err();
                steps_before_helpers = 2 * self.pace.steps;
            } else if self.run_in_turn()?.is_break() {
                return Ok(Break(()));
            }
        }
    }

    fn next_stretch(&self) -> Range<u64> {
        self.next..self.rounds.len.min(self.next.saturating_add(self.pace.rounds()))
    }

    fn run_in_turn(&mut self) -> Fallible<Flow> {
        let shows_progress = self.receiver.shows_progress();
        self.worker.set_budget(&if shows_progress { self.shared.budget.child() } else { self.shared.budget.clone() });
        let stretch = self.next_stretch();
        self.next = stretch.end;
        self.pace.measure(self.worker, &stretch, |worker, count| {
            (self.body)(worker, self.rounds, stretch.clone(), &mut |result| {
                *count += 1;
                self.receiver.receive(result)
            })
        })
    }

    /// Runs the first rounds, which may well be all. The one in which the steps run out is begun again.
    fn run_trial(&mut self) -> Result<(), Halt> {
        while self.next < self.rounds.len && self.pace.steps < TRIAL_STEPS {
            let stretch = self.next_stretch();
            let attempt = || Ok::<_, Stop>(run_apart(self.worker, self.rounds, stretch, self.body, &mut self.pace));
            let finished = self.shared.budget.within(TRIAL_STEPS, attempt).ok().flatten().ok_or(Halt::Failed)?;
            if matches!(&finished.ending, Some(Err(problem)) if problem.stop() == Some(Stop::OutOfSteps)) {
                break;
            }
            self.pass_on(finished)?;
        }
        Ok(())
    }

    /// Goes on until the loop ends, or helpers no longer pay.
    fn run_with_helpers(&mut self, rounds_left: u64) -> Result<(), Halt> {
        let Loop { budget, config, query, .. } = self.shared;
        let threads = rounds_left.min(config.jobs as u64).min(MAX_THREADS) as usize;
        let crew = Crew::new(self.shared, self.body, Board::new(self.next..self.rounds.len, threads));
        thread::scope(|scope| {
            let _dismissal = crew.start(threads - 1, scope);
            while self.next < self.rounds.len && self.pace.helpers_pay(query.shares_tables) && budget.check().is_ok() {
                let own = budget.child();
                let stretch = crew.board().lead(self.pace.rounds(), &own);
                if let Some(stretch) = stretch {
                    self.worker.set_budget(&own);
                    let finished = run_apart(self.worker, self.rounds, stretch, self.body, &mut self.pace);
                    crew.board().finish(finished);
                }
                self.receiver.shows_progress();
                self.pass_on_front(&crew)?;
            }
            Ok(())
        })?;
        if budget.check().is_ok() { Ok(()) } else { self.pass_on_front(&crew).and(Err(Halt::Failed)) }
    }

    fn pass_on_front(&mut self, crew: &Crew<T>) -> Result<(), Halt> {
        let take_front = || crew.board().take_front();
        while let Some(finished) = take_front() {
            crew.wake();
            self.pass_on(finished)?;
        }
        Ok(())
    }

    fn pass_on(&mut self, Finished { stretch, results, ending }: Finished<T>) -> Result<(), Halt> {
        let is_final = |stop: Option<Stop>| stop.is_some() && stop == self.shared.final_stop();
        let ending = ending.filter(|ending| ending.as_ref().err().is_none_or(|problem| is_final(problem.stop())));
        let ending = ending.ok_or(Halt::Failed)?;
        self.next = stretch.end;
        match results.into_iter().try_for_each(|result| self.receiver.receive(result)) {
            Continue(()) if matches!(ending, Ok(Continue(()))) => Ok(()),
            Continue(()) => Err(Halt::Ended(ending)),
            Break(()) => Err(Halt::Ended(Ok(Break(())))),
        }
    }
}
