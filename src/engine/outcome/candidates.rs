//! The options that the pruned search has yet to try, for all the positions on its line of play.

use std::cmp::Reverse;

use super::verdicts::Verdicts;
use crate::base::budget::{Budget, Stop};
use crate::engine::common::{Packed, Place};
use crate::position::Position;

#[derive(Debug, Clone, Copy)]
pub(super) enum Candidate {
    Part {
        game: u32,
        key: Packed,
    },
    /// Terms of [`Candidates::sums`].
    Sum {
        first: usize,
        len: u32,
    },
}

#[derive(Default)]
pub(super) struct Candidates {
    /// Each with how large it looks, or 0 until that is needed. The smallest of a position's is on top.
    pub stack: Vec<(Candidate, u64)>,
    /// The words of the long keys.
    pub spill: Vec<u64>,
    sums: Position,
    key: Vec<i64>,
}

/// How high the stacks stood before a position's options were added.
#[derive(Debug, Clone, Copy)]
pub(super) struct Floor {
    stack: u32,
    spill: u32,
    sums: u32,
}

/// How large a key looks, as a guess at the work that it will take. It is never 0.
#[inline]
pub(super) fn apparent_size(key: &[i64]) -> u64 {
    key.iter().fold(1 + key.len() as u64, |size, &entry| size.saturating_add(entry.max(0) as u64))
}

impl Floor {
    pub(super) fn height(self) -> usize {
        self.stack as usize
    }
}

impl Candidates {
    #[inline]
    pub(super) fn floor(&self, budget: &Budget) -> Result<Floor, Stop> {
        // That leaves room for one more position's keys.
        if (self.stack.len() | self.spill.len() | self.sums.len()) >> 30 != 0 {
            return Err(budget.out_of_memory());
        }
        Ok(Floor { stack: self.stack.len() as u32, spill: self.spill.len() as u32, sums: self.sums.len() as u32 })
    }

    #[inline]
    pub(super) fn clear_to(&mut self, floor: Floor) {
        self.stack.truncate(floor.stack as usize);
        self.spill.truncate(floor.spill as usize);
        self.sums.truncate(floor.sums as usize);
    }

    pub(super) fn push_sum(&mut self, sum: &Position) {
        let size = sum.terms().fold(0, |size: u64, (part, _)| size.saturating_add(apparent_size(part.at)));
        self.stack.push((Candidate::Sum { first: self.sums.len(), len: sum.len() as u32 }, size));
        self.sums.append(sum);
    }

    pub(super) fn copy_sum(&self, first: usize, len: u32, to: &mut Position) {
        (first..first + len as usize).map(|term| self.sums.term(term)).for_each(|(part, copies)| to.push(part, copies));
    }

    /// Puts the smallest on top, and of equal ones the first that the rules gave.
    pub(super) fn sort(&mut self, floor: Floor, verdicts: &Verdicts) {
        let own = &mut self.stack[floor.height()..];
        for (candidate, size) in own.iter_mut().filter(|(_, size)| *size == 0) {
            if let &mut Candidate::Part { game, key } = candidate {
                self.key.clear();
                verdicts.by_id(game).notes.packing().unpack(key, &self.spill, &mut self.key);
                *size = apparent_size(&self.key);
            }
        }
        own.reverse();
        own.sort_by_key(|&(_, size)| Reverse(size));
    }

    /// Numbers that only lose bits, or only gain them, stand for sets. It is their members that tell how much play is
    /// left. Tells whether the candidates were of that kind, and are now sorted.
    pub(super) fn sort_as_sets(&mut self, floor: Floor, from: Place) -> bool {
        let own = &mut self.stack[floor.height()..];
        let (mut gained, mut dropped) = (0, 0);
        for (candidate, size) in own.iter_mut() {
            let (to, from) = match *candidate {
                Candidate::Part { game, key } if game == from.game => (key.bits(), from.key.bits()),
                _ => return false,
            };
            let Some((to, from)) = to.zip(from).filter(|_| *size == 0) else { return false };
            gained |= to & !from;
            dropped |= from & !to;
        }
        if gained != 0 && dropped != 0 {
            return false;
        }
        let changes = |candidate: &Candidate| match *candidate {
            Candidate::Part { key, .. } => key.bits().zip(from.key.bits()).map(|(to, from)| (to ^ from).count_ones()),
            Candidate::Sum { .. } => None,
        };
        own.iter_mut().for_each(|(candidate, size)| *size = changes(candidate).unwrap_or(0).into());
        own.reverse();
        own.sort_by_key(|&(_, changes)| changes);
        true
    }

    /// Drops all but the so many smallest, and lets go of the words and terms of the others.
    #[cold]
    pub(super) fn thin_out(
        &mut self,
        floor: Floor,
        most: usize,
        verdicts: &Verdicts,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.sort(floor, verdicts);
        let mut kept = Self::default();
        for &(candidate, size) in self.stack[floor.height()..].iter().rev().take(most) {
            kept.adopt(candidate, size, self, budget)?;
        }
        self.clear_to(floor);
        kept.stack.iter().try_for_each(|&(candidate, size)| self.adopt(candidate, size, &kept, budget))
    }

    fn adopt(&mut self, candidate: Candidate, size: u64, from: &Self, budget: &Budget) -> Result<(), Stop> {
        let candidate = match candidate {
            Candidate::Part { game, key } => {
                Candidate::Part { game, key: key.moved(&from.spill, &mut self.spill, budget)? }
            }
            Candidate::Sum { first, len } => {
                from.copy_sum(first, len, &mut self.sums);
                Candidate::Sum { first: self.sums.len() - len as usize, len }
            }
        };
        self.stack.push((candidate, size));
        Ok(())
    }
}
