//! The sparse-space kernel, for take-and-break games in which nearly all heaps have *common* values.
//!
//! A *coding* divides the values into common and *rare* ones, so that a split has a common value only if exactly one
//! of its parts is rare. The few rare heaps then decide which common values a heap reaches, while the many splits into
//! two common parts nearly always reach all the rare ones. `blocks` turns that into values. This module decides, again
//! and again as the table grows, whether there is a coding that pays.

mod blocks;
mod census;
mod coding;

use self::blocks::Blocks;
use self::census::Census;
use super::rules::Run;
use super::splits::{Search, Split};
use super::storage::{Halt, Value};
use super::vector::Vectors;
use crate::base::budget::Budget;

/// Smaller tables say too little about which values are rare.
const FIRST_REVIEW: usize = 256;

/// The moves that this kernel can handle.
#[derive(Debug)]
pub(super) struct Moves<'a> {
    /// The amounts that leave nothing.
    pub clearing: &'a [Run],
    /// The amounts that leave one heap.
    pub plain: &'a [usize],
    pub splits: &'a [Split],
}

#[derive(Debug)]
pub(super) struct Sparse {
    vectors: Vectors,
    census: Census,
    /// The splits at the last review, and the heap at which the next is due.
    splits: Vec<Split>,
    next_review: usize,
    blocks: Option<Blocks>,
}

impl Sparse {
    pub(super) fn new(vectors: Vectors) -> Self {
        Self { vectors, census: Census::default(), splits: Vec::new(), next_review: FIRST_REVIEW, blocks: None }
    }

    /// Grows the table towards `end`, as far as this kernel suits the game, which may be not at all.
    pub(super) fn extend<V: Value>(
        &mut self,
        values: &mut Vec<V>,
        end: usize,
        moves: &Moves,
        search: &mut Search,
        budget: &Budget,
    ) -> Result<(), Halt> {
        if self.splits != moves.splits {
            self.splits = moves.splits.to_vec();
            (self.blocks, self.next_review) = (None, FIRST_REVIEW);
        }
        if values.len() >= self.next_review {
            self.review(values);
        }
        while let Some(blocks) = self.blocks.as_mut().filter(|_| values.len() < end) {
            if blocks.catch_up(values, moves, budget)? {
                blocks.extend(values, end, moves, search, budget)?;
            } else {
                self.release();
            }
        }
        Ok(())
    }

    /// Frees the memory that is only needed while this kernel runs.
    pub(super) fn release(&mut self) {
        self.blocks = None;
    }

    #[cfg(test)]
    pub(super) fn is_running(&self) -> bool {
        self.blocks.is_some()
    }

    pub(super) fn bytes(&self) -> usize {
        self.census.bytes() + self.blocks.as_ref().map_or(0, Blocks::bytes)
    }

    fn review<V: Value>(&mut self, values: &[V]) {
        self.next_review = values.len() + values.len() / 4;
        let current = self.blocks.as_ref().map(Blocks::coding);
        let best = self.census.best_coding(values, &self.splits, current);
        if best != current {
            self.blocks = best.map(|coding| Blocks::new(self.vectors, coding, &self.splits));
        }
    }
}
