//! How many heaps play is sure to reach.

use crate::shape::{HeapRules, Leaves};

/// A lower bound on the distinct heaps that these rules reach from a heap.
pub(super) fn least_reach(rules: &HeapRules, heap: u64) -> u64 {
    let by_run = |leaves: Leaves, first: u64, last: u64| match leaves {
        Leaves::Nothing => 0,
        Leaves::One => {
            let by_repeating = heap.saturating_sub(1) / first;
            let by_choosing = (last.min(heap.saturating_sub(1)) + 1).saturating_sub(first);
            by_repeating.max(by_choosing)
        }
        // The largest part of a split can have half of all sizes or more.
        _ => (heap.saturating_sub(first) / 2).saturating_sub(leaves.least_rest() as u64),
    };
    let runs = rules.takes.iter().filter_map(|take| Some((take.leaves, take.amounts.first()?)));
    runs.map(|(leaves, run)| by_run(leaves, *run.start() as u64, *run.end() as u64)).max().unwrap_or(0)
}
