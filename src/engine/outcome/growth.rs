//! Whether a graph that is being explored may be endless.
//!
//! A finite graph is best explored to its end. In an endless one the positions keep getting larger, and it pays to stop
//! now and then and see what the part that is known decides.

use crate::engine::thresholds::FIRST_GROWTH_REVIEW;

#[derive(Default)]
pub(super) struct Growth {
    nodes: usize,
    next_look: usize,
    largest: u64,
    /// The largest size at the last review.
    reviewed: u64,
}

impl Growth {
    pub(super) fn nodes(&self) -> usize {
        self.nodes
    }

    #[inline]
    pub(super) fn meet(&mut self, size: u64) {
        self.largest = self.largest.max(size);
    }

    /// Counts a node, and tells whether a review is due. In an endless graph they never cease.
    #[inline]
    pub(super) fn count_node(&mut self) -> bool {
        self.nodes += 1;
        if self.nodes < self.next_look.max(FIRST_GROWTH_REVIEW) {
            return false;
        }
        self.next_look = 4 * self.nodes;
        // Numbers that are all huge may grow for ever by a tiny share.
        let has_grown = self.largest - self.reviewed > (self.reviewed / 8).min(self.nodes as u64);
        if has_grown {
            self.reviewed = self.largest;
        }
        has_grown
    }
}
