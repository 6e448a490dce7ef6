//! The helper threads of a loop. Each has a worker of its own, and runs the stretches that it claims.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::Scope;

use super::board::Board;
use super::pace::Pace;
use super::rounds::Rounds;
use super::{Body, Loop, run_apart};
use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::engine::Config;
use crate::query::{Worker, Workspace, threads};

pub(super) struct Crew<'a, T> {
    shared: &'a Loop<'a>,
    body: Body<'a, T>,
    budget: Budget,
    board: Mutex<Board<T>>,
    has_room: Condvar,
}

/// Sends the helpers away when dropped, even by a panic.
pub(super) struct Dismissal<'a, T: Send>(&'a Crew<'a, T>);

impl<'a, T: Send> Crew<'a, T> {
    pub(super) fn new(shared: &'a Loop, body: Body<'a, T>, board: Board<T>) -> Self {
        Self { shared, body, budget: shared.budget.child(), board: Mutex::new(board), has_room: Condvar::new() }
    }

    pub(super) fn board(&self) -> MutexGuard<'_, Board<T>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn wake(&self) {
        self.has_room.notify_all();
    }

    pub(super) fn start(&'a self, helpers: usize, scope: &'a Scope<'a, '_>) -> Dismissal<'a, T> {
        (0..helpers).map_while(|_| threads::spawn(scope, || self.help())).for_each(drop);
        Dismissal(self)
    }

    fn help(&self) {
        let Loop { module, query, config, .. } = self.shared;
        let notes = config.notes.clone().filter(|_| !query.shares_tables);
        let config = Config { jobs: 1, notes, ..(*config).clone() };
        let mut workspace = Workspace::new(module, config, None, &self.budget.with_own_steps());
        // A helper that fails before its first stretch is not missed.
        let _ = workspace.worker().in_frame(query.frame, |worker| self.run_stretches(worker));
        if !query.shares_tables {
            workspace.save_tables();
        }
    }

    fn run_stretches(&self, worker: &mut Worker) -> Fallible<()> {
        let rounds = Rounds::of(worker.interp, self.shared.clauses)?;
        let mut pace = Pace::default();
        loop {
            let mut board = self.board();
            let stretch = loop {
                match board.claim(pace.rounds()) {
                    Some(stretch) => break stretch,
                    None if board.is_all_claimed() => return Ok(()),
                    None => board = self.has_room.wait(board).unwrap_or_else(PoisonError::into_inner),
                }
            };
            drop(board);
            let finished = run_apart(worker, &rounds, stretch, self.body, &mut pace);
            self.board().finish(finished);
        }
    }
}

impl<T: Send> Drop for Dismissal<'_, T> {
    fn drop(&mut self) {
        let crew = self.0;
        crew.board().close();
        crew.wake();
        // The end of the run's time reaches them by itself, and they then tell how far they came.
        if crew.shared.final_stop().is_none() {
            crew.budget.cancel();
        }
    }
}
