//! Sweeps a [`Grid`] with machine code.

#[cfg(test)]
mod tests;
mod wavefront;

use super::cells::order::{self, Evaluator};
use super::cells::slab::Slab;
use super::cells::{Grid, Target};
use crate::base::budget::{Budget, Stop};
use crate::flat::FlatGame;
use crate::flat::jit::Host;
use crate::flat::jit::code::{Code, Program};
use crate::flat::jit::runner::{Runner, Scratch};
use crate::flat::word::Evaluation;

/// Starting threads costs about a tenth of this much work.
const WORK_WORTH_SHARING: u64 = 1 << 22;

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
        target: &Target,
        host: &mut dyn Host,
        jobs: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let program = &self.code.program;
        let runner = Runner::new(program, &mut self.scratch, Some(host), budget);
        let jobs = if self.can_share { jobs } else { 1 };
        let mut native = Native { runner, program, budget, jobs, work: 0, patience: WORK_WORTH_SHARING };
        order::fill(grid, target, &mut native, budget)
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
    fn run_ahead(&mut self, grid: &mut Grid, target: &Target, slab: &Slab, row: usize) -> Result<(), Stop> {
        if self.jobs < 2 || self.work < self.patience || slab.rows() - row < 2 {
            return Ok(());
        }
        // Rules that keep the threads from getting far are tried ever more rarely.
        self.work = 0;
        self.patience = self.patience.saturating_mul(2);
        wavefront::run(self.program, grid, target, slab, row, self.jobs, self.budget)
    }
}
