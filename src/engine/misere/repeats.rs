//! Large heaps of a game that never splits, from a repeat among the small ones.
//!
//! A heap above the largest amount is decided by that many heaps before it. Once such a stretch of labels repeats, so
//! does all that follows.

use crate::base::problem::Fallible;
use crate::shape::{Analysis, Leaves, Shape};

/// Smaller heaps are searched, and larger ones are answered from a repeat among these.
pub(super) const LAST_SEARCHED: i64 = 1 << 16;
/// The most options that are looked at for a repeat.
const REPEAT_WORK: usize = 1 << 24;

/// Heaps from `start` on have the labels of those `length` larger.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    start: i64,
    length: i64,
}

impl Repeat {
    /// A small heap with the same label.
    pub(super) fn reduce(self, heap: i64) -> i64 {
        self.start + (heap - self.start) % self.length
    }

    pub(super) fn find<L: Eq>(
        analysis: &Analysis,
        mut label: impl FnMut(i64) -> Fallible<L>,
    ) -> Fallible<Option<Self>> {
        let Shape::Heap(shape) = &analysis.shape else { return Ok(None) };
        let Some(rules) = shape.finite().filter(|rules| rules.takes.iter().all(|take| take.leaves <= Leaves::One))
        else {
            return Ok(None);
        };
        let runs = || rules.takes.iter().flat_map(|take| &take.amounts);
        let reach = runs().map(|run| *run.end()).max().unwrap_or(0).max(1);
        let amounts = runs().fold(1, |count: usize, run| count.saturating_add(run.end() - run.start() + 1));
        let last = (REPEAT_WORK / amounts).min(LAST_SEARCHED as usize);
        let mut labels = Vec::new();
        let mut len = reach.saturating_mul(2).saturating_add(2);
        while len <= last && len > labels.len() {
            for heap in labels.len()..len {
                labels.push(label(heap as i64)?);
            }
            let latest = len - reach;
            if let Some(start) = (1..latest).rfind(|&start| labels[start..start + reach] == labels[latest..]) {
                return Ok(Some(Self { start: start as i64, length: (latest - start) as i64 }));
            }
            len = last.min(2 * len);
        }
        Ok(None)
    }
}
