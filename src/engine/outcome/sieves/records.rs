//! Each game's sieves, and when they are let go.

use super::sieve::Sieve;
use crate::base::budget::Budget;
use crate::engine::thresholds::{IDLE_BYTES, SIEVE_RATE, STEPS_PER_REQUEST};
use crate::position::{Instance, Part};

/// A guess at what a sieve holds beside its bits and lists.
const BYTES_PER_SIEVE: usize = 1 << 15;

#[derive(Default)]
pub(super) enum Slot {
    #[default]
    Unread,
    Unfit,
    Fit(Box<Record>),
}

pub(super) struct Record {
    pub sieve: Sieve,
    /// The steps that it may take for cells that nobody may need.
    pub credit: u64,
    pub has_started: bool,
    pub is_in_use: bool,
}

#[derive(Default)]
pub(crate) struct SieveRecords {
    /// Two for each instance: for normal and for misère play.
    slots: Vec<Slot>,
    /// The places of those that are fit.
    live: Vec<usize>,
    /// What they have grown by since they were last looked through.
    new_bytes: usize,
}

#[inline]
fn place(game: &Instance, misere: bool) -> usize {
    2 * game.id + usize::from(misere)
}

impl SieveRecords {
    /// Whether the player to move wins, if a sieve has got there. The part need not exist.
    #[inline]
    pub(crate) fn ready(&mut self, part: Part, misere: bool) -> Option<bool> {
        let record = self.record(part.instance, misere)?;
        let is_lost = record.sieve.is_lost(part.at)?;
        record.credit = record.credit.saturating_add(SIEVE_RATE * STEPS_PER_REQUEST);
        record.sieve.exists(part.at).then_some(!is_lost)
    }

    #[inline]
    pub(super) fn record(&mut self, game: &Instance, misere: bool) -> Option<&mut Record> {
        let Slot::Fit(record) = self.slots.get_mut(place(game, misere))? else { return None };
        record.is_in_use = true;
        Some(record)
    }

    #[inline]
    pub(super) fn is_unread(&self, game: &Instance, misere: bool) -> bool {
        matches!(self.slots.get(place(game, misere)), None | Some(Slot::Unread))
    }

    /// With no sieve, the game is left to the other methods for good.
    pub(super) fn set(&mut self, game: &Instance, misere: bool, sieve: Option<Sieve>) {
        let place = place(game, misere);
        self.slots.resize_with(self.slots.len().max(place + 1), Slot::default);
        self.slots[place] = sieve.map_or(Slot::Unfit, |sieve| {
            self.live.push(place);
            self.new_bytes += BYTES_PER_SIEVE;
            Slot::Fit(Box::new(Record { sieve, credit: 0, has_started: false, is_in_use: true }))
        });
    }

    pub(super) fn note_growth(&mut self, bytes: usize) {
        self.new_bytes += bytes;
    }

    /// Whenever the sieves have grown by much, drops those that were not used since the last time.
    #[inline]
    pub(crate) fn release_unused(&mut self, budget: &Budget) {
        if self.new_bytes == 0 || self.new_bytes as u64 <= IDLE_BYTES.min(budget.max_memory() / 8) / 2 {
            return;
        }
        self.new_bytes = 0;
        self.live.retain(|&place| {
            let Slot::Fit(record) = &mut self.slots[place] else { return false };
            let is_kept = std::mem::take(&mut record.is_in_use);
            if !is_kept {
                self.slots[place] = Slot::Unread;
            }
            is_kept
        });
    }
}
