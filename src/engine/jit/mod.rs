//! Compiles a game's all-number rules to machine code, which sweeps a [`Grid`].
//!
//! The compiled function evaluates one cell: it runs the rules, reads the grid and marks the value of each option.
//! Where the interpreter might report an error it only gives the cell up, so errors have one source.

mod code;
mod emit;
mod facts;
mod heaps;
mod marks;
mod runner;
mod shims;
#[cfg(test)]
mod tests;
mod wavefront;

use super::dense::Grid;
use super::dense::slab::Slab;
use super::dense::sweep::{self, Evaluation, Evaluator};
use crate::base::budget::{Budget, Stop};
use crate::flat::FlatGame;
use code::{Code, Program};
use runner::{Runner, Scratch};

/// What the rules need from the interpreter. `None` gives the cell up, unless the budget has run out.
pub(crate) trait Host {
    fn call(&mut self, outside: usize, arguments: &[i64]) -> Option<i64>;

    /// No coordinate is negative.
    fn other_game(&mut self, other: usize, at: &[i64]) -> Option<Foreign>;
}

/// A position of another game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Foreign {
    Value(u64),
    Absent,
    Win,
}

/// Starting threads costs about a tenth of this much work.
const WORK_WORTH_SHARING: u64 = sweep::WORK_PER_CHECK;

pub(crate) struct Compiled {
    code: Code,
    scratch: Scratch,
    can_share: bool,
}

impl Compiled {
    /// The error says why the rules cannot be compiled on this system.
    pub(crate) fn new(game: &FlatGame) -> Result<Self, String> {
        let code = Code::new(game)?;
        Ok(Self { scratch: Scratch::new(&code.program), code, can_share: game.coordinates > 1 && !game.needs_host })
    }

    /// Does what [`Grid::fill`] does, on up to `jobs` threads.
    pub(crate) fn fill(
        &mut self,
        grid: &mut Grid,
        corner: &[i64],
        host: &mut dyn Host,
        jobs: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let program = &self.code.program;
        let runner = Runner::new(program, &mut self.scratch, Some(host), budget);
        let jobs = if self.can_share { jobs } else { 1 };
        let mut native = Native { runner, program, budget, jobs, work: 0, patience: WORK_WORTH_SHARING };
        sweep::fill(grid, corner, &mut native, budget)
    }
}

struct Native<'a> {
    runner: Runner<'a>,
    program: &'a Program,
    budget: &'a Budget,
    jobs: usize,
    /// What this thread has done alone since threads were last tried.
    work: u64,
    /// How much that must be before they are tried again.
    patience: u64,
}

impl Evaluator for Native<'_> {
    #[inline]
    fn evaluate(&mut self, at: &[i64], grid: &Grid) -> Result<Evaluation, Stop> {
        let evaluation = self.runner.evaluate(at, grid.sizes(), grid.words().into())?;
        self.work += evaluation.work;
        Ok(evaluation)
    }

    fn needed(&self) -> &[i64] {
        self.runner.needed()
    }

    #[inline]
    fn run_ahead(&mut self, grid: &mut Grid, slab: &Slab, row: usize) -> Result<(), Stop> {
        if self.jobs < 2 || self.work < self.patience || slab.rows() - row < 2 {
            return Ok(());
        }
        // Rules that keep the threads from getting far are tried ever more rarely.
        (self.work, self.patience) = (0, self.patience.saturating_mul(2));
        wavefront::run(self.program, grid, slab, row, self.jobs, self.budget)
    }
}
