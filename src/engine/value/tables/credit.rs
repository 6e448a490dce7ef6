//! How much work a table may risk.
//!
//! A table covers the whole box from the origin to a position, while play may reach very little of it, and the cells
//! that nobody needs may be the costly ones. So the work that the search does on a game *earns* its table a multiple
//! of that work, as does the table's own work on cells that were asked for. Whichever method is the better one, the
//! other costs no more than a fixed share beside it.
//!
//! Once a search has paid for a whole fill, or for a very large grid, the table is on trial. If the search then seldom
//! comes across its cells, play is sparse in the box, and the table's share drops.

use std::cell::Cell;

use super::table::{Asked, Price};
use crate::engine::thresholds::{DOUBTED_TABLE_SHARE, STEPS_PER_ASKED_CELL, STEPS_VOUCHED_PER_HIT};

const LONGEST_WAIT: u64 = 1 << 11;
const WAITING_SHARE: u64 = 64;

#[derive(Debug, Default)]
pub(super) struct Credit {
    /// Work that was surely needed.
    earned: u64,
    /// The table's work on cells that may not be.
    risked: u64,
    /// The steps with which the last fill got nowhere. The next one waits for twice as many.
    too_few: u64,
    /// What must be earned before another fill is planned.
    waits_for: u64,
    trial: Option<Trial>,
    /// The part of what is earned that failed trials have left without a voucher.
    doubted: u64,
}

#[derive(Debug)]
struct Trial {
    earned_before: u64,
    /// How often a cell has been found since.
    hits: Cell<u64>,
}

impl Credit {
    #[inline]
    pub(super) fn earn(&mut self, steps: u64) {
        self.earned = self.earned.saturating_add(steps);
    }

    #[inline]
    pub(super) fn note_hit(&self) {
        if let Some(Trial { hits, .. }) = &self.trial {
            hits.set(hits.get() + 1);
        }
    }

    /// Planning a fill costs about as much as searching a position, so it is not tried again at once.
    pub(super) fn wait(&mut self) {
        self.waits_for = self.earned.saturating_add(LONGEST_WAIT.min(self.earned / WAITING_SHARE));
    }

    #[inline]
    pub(super) fn is_waiting(&self) -> bool {
        self.earned < self.waits_for
    }

    pub(super) fn begin_trial(&mut self) {
        self.trial.get_or_insert(Trial { earned_before: self.earned, hits: Cell::new(0) });
    }

    pub(super) fn end_trial(&mut self) {
        self.doubted = self.all_doubted();
        self.trial = None;
    }

    fn all_doubted(&self) -> u64 {
        let in_trial = |Trial { earned_before, hits }: &Trial| {
            (self.earned - earned_before).saturating_sub(hits.get().saturating_mul(STEPS_VOUCHED_PER_HIT))
        };
        self.doubted + self.trial.as_ref().map_or(0, in_trial)
    }

    pub(super) fn earned(&self) -> u64 {
        self.earned
    }

    /// The steps that a fill may take now, if it is worth starting.
    pub(super) fn allowance(&self, price: Price, asked: Asked) -> Option<u64> {
        let Price::Gamble { least_steps, rate, advance } = price else { return Some(u64::MAX) };
        let promised = match asked {
            Asked::Cells { count, .. } => u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(STEPS_PER_ASKED_CELL),
            Asked::Position | Asked::Period => 0,
        };
        let doubted = self.all_doubted();
        let trusted = (self.earned - doubted).saturating_add(promised);
        let granted =
            trusted.saturating_mul(rate).saturating_add(doubted / DOUBTED_TABLE_SHARE).saturating_add(advance);
        let steps = granted.saturating_sub(self.risked);
        (u128::from(steps) >= least_steps.max(1) && steps / 2 >= self.too_few).then_some(steps)
    }

    /// Books a fill that took `steps`, of which `needed` were sure to be needed.
    pub(super) fn book(&mut self, steps: u64, needed: u64, got_further: bool) {
        self.earn(needed);
        self.trial.iter_mut().for_each(|trial| trial.earned_before = trial.earned_before.saturating_add(needed));
        self.risked = self.risked.saturating_add(steps.saturating_sub(needed));
        self.too_few = if got_further { 0 } else { steps };
    }
}
