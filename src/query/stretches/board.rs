//! Which stretches the threads of a loop have claimed, and what they found there.

use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use super::Finished;
use crate::base::budget::Budget;

/// How many results each thread may have waiting behind a slow stretch, and what any stretch counts for.
const RESULTS_AHEAD: usize = 1 << 14;
const RESULTS_PER_STRETCH: usize = 64;

pub(super) struct Board<T> {
    threads: usize,
    /// The first round that has not been handed on.
    front: u64,
    /// It is cut off once a stretch has ended the loop.
    unclaimed: Range<u64>,
    /// The ends of the stretches that are under way, by their starts.
    claimed: BTreeMap<u64, u64>,
    finished: BTreeMap<u64, Finished<T>>,
    waiting_results: usize,
    /// The start of the stretch that the calling thread is in, and the means to call it off.
    leading: Option<(u64, Budget)>,
}

impl<T> Board<T> {
    pub(super) fn new(rounds: Range<u64>, threads: usize) -> Self {
        let (claimed, finished) = Default::default();
        Self { threads, front: rounds.start, unclaimed: rounds, claimed, finished, waiting_results: 0, leading: None }
    }

    pub(super) fn is_all_claimed(&self) -> bool {
        self.unclaimed.is_empty()
    }

    pub(super) fn close(&mut self) {
        self.unclaimed.end = self.unclaimed.start;
    }

    /// Stretches get shorter near the end, so that the threads finish together.
    pub(super) fn claim(&mut self, rounds: u64) -> Option<Range<u64>> {
        if self.is_all_claimed() || self.waiting_results >= RESULTS_AHEAD * self.threads {
            return None;
        }
        let Range { start, end } = self.unclaimed;
        self.unclaimed.start += rounds.min((end - start).div_ceil(2 * self.threads as u64));
        self.claimed.insert(start, self.unclaimed.start);
        Some(start..self.unclaimed.start)
    }

    /// The calling thread never waits. With nothing to claim it runs the first open stretch too, as its owner may still
    /// be building what this thread already has.
    pub(super) fn lead(&mut self, rounds: u64, budget: &Budget) -> Option<Range<u64>> {
        if self.finished.contains_key(&self.front) {
            return None;
        }
        let stretch = self.claim(rounds).or_else(|| Some(self.front..*self.claimed.get(&self.front)?))?;
        self.leading = Some((stretch.start, budget.clone()));
        Some(stretch)
    }

    /// Only the first to finish a stretch counts.
    pub(super) fn finish(&mut self, finished: Finished<T>) {
        let start = finished.stretch.start;
        if self.claimed.remove(&start).is_none() {
            return;
        }
        let is_last = !matches!(finished.ending, Some(Ok(Continue(()))));
        if is_last {
            self.close();
        }
        if let Some((_, budget)) = self.leading.take_if(|(led, _)| *led == start || is_last && *led > start) {
            budget.cancel();
        }
        self.waiting_results += RESULTS_PER_STRETCH + finished.results.len();
        self.finished.insert(start, finished);
    }

    pub(super) fn take_front(&mut self) -> Option<Finished<T>> {
        let finished = self.finished.remove(&self.front)?;
        self.front = finished.stretch.end;
        self.waiting_results -= RESULTS_PER_STRETCH + finished.results.len();
        Some(finished)
    }
}
