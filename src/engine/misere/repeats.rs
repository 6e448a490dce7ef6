//! Large heaps of a game that does not split them, from a repeat among the small ones.
//!
//! Past the exceptions, a heap is decided by as many heaps before it as the largest amount. Once such a stretch of labels
//! repeats, so does all that follows.

use crate::base::problem::Fallible;
use crate::shape::{Analysis, Run, Shape};

/// Smaller heaps are searched, and larger ones are answered from a repeat among these.
pub(super) const LAST_SEARCHED: i64 = 1 << 16;
/// The most options that are looked at for a repeat.
const REPEAT_WORK: u64 = 1 << 24;

/// Heaps from `start` on, up to the last of the game's shape, have the labels of those `length` larger.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    start: i64,
    length: i64,
    last_heap: u64,
}

impl Repeat {
    /// A small heap with the same label.
    pub(super) fn reduce(self, heap: i64) -> Option<i64> {
        (heap as u64 <= self.last_heap).then(|| self.start + (heap - self.start) % self.length)
    }

    pub(super) fn find<L: Eq>(
        analysis: &Analysis,
        mut label: impl FnMut(i64) -> Fallible<L>,
    ) -> Fallible<Option<Self>> {
        let Shape::Heap(shape) = &analysis.shape else { return Ok(None) };
        let Some(rules) = shape.lasting_rules().filter(|rules| !rules.splits()) else { return Ok(None) };
        let first = shape.exceptions_end();
        let reach = rules.runs().map(|run| run.last).max().unwrap_or(0);
        let amounts = rules.runs().map(Run::len).fold(1, u64::saturating_add);
        let end = (REPEAT_WORK / amounts).min(LAST_SEARCHED as u64).min(shape.last_heap() + 1);
        if first.max(reach) >= end {
            return Ok(None);
        }
        let last = (end - first) as usize;
        let reach = reach.max(1) as usize;
        // The labels of the heaps from the first past the exceptions.
        let mut labels = Vec::new();
        let mut len = 2 * reach + 2;
        while len <= last && len > labels.len() {
            for place in labels.len()..len {
                labels.push(label(first as i64 + place as i64)?);
            }
            let latest = len - reach;
            if let Some(start) = (1..latest).rfind(|&start| labels[start..start + reach] == labels[latest..]) {
                let length = (latest - start) as i64;
                return Ok(Some(Self { start: first as i64 + start as i64, length, last_heap: shape.last_heap() }));
            }
            len = last.min(2 * len);
        }
        Ok(None)
    }
}
