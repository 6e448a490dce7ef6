//! Measures a thread's stretches in steps, to choose their length and to judge whether helpers would pay.

use std::ops::Range;

use crate::query::Worker;

/// Long enough that claiming it costs nothing, and short enough that little is lost with it.
const STEPS_PER_STRETCH: u64 = 1 << 17;
/// Results that take less are written no faster than one thread makes them.
const STEPS_PER_SHARED_RESULT: u64 = 256;
/// Helpers would repeat the engine's work on shared tables, so that may be no more than this share of the whole.
const ENGINE_SHARE: u64 = 4;

#[derive(Default)]
pub(super) struct Pace {
    next_rounds: u64,
    pub steps: u64,
    engine_steps: u64,
    results: u64,
}

impl Pace {
    pub(super) fn rounds(&self) -> u64 {
        self.next_rounds.max(1)
    }

    /// The work adds the results that it makes to the count that it is given.
    pub(super) fn measure<R>(
        &mut self,
        worker: &mut Worker,
        stretch: &Range<u64>,
        work: impl FnOnce(&mut Worker, &mut u64) -> R,
    ) -> R {
        let read = |worker: &Worker| (worker.interp.budget().steps(), worker.engine.borrow().steps_on_answers());
        let before = read(worker);
        let result = work(worker, &mut self.results);
        let after = read(worker);
        let (steps, rounds) = (after.0 - before.0, stretch.end - stretch.start);
        self.steps += steps;
        self.engine_steps += after.1 - before.1;
        self.next_rounds = (rounds.saturating_mul(STEPS_PER_STRETCH) / steps.max(1)).min(rounds.saturating_mul(2));
        result
    }

    pub(super) fn helpers_pay(&self, shares_tables: bool) -> bool {
        let is_light = self.steps / STEPS_PER_SHARED_RESULT < self.results;
        !(is_light || shares_tables && self.engine_steps > self.steps / ENGINE_SHARE)
    }
}
