//! What the pruned search knows of each part.

use std::rc::Rc;

use super::referee::Account;
use crate::engine::common::{KeyTable, OwnedPart, Packing, Place};
use crate::position::{Instance, Part};

// The notes. A part that has not been met has 0.

/// A search was stopped before it had finished with the part.
pub(super) const OPEN: u8 = 1;
pub(super) const ON_LINE: u8 = 2;
pub(super) const LOST: u8 = 3;
pub(super) const WON: u8 = 4;
/// The answer depends on an option that fails.
pub(super) const UNKNOWN: u8 = 5;

#[derive(Default)]
pub(super) struct Verdicts {
    /// By the instance's id.
    games: Vec<Option<Box<GameVerdicts>>>,
    /// Of all games together.
    pub positions: usize,
}

pub(super) struct GameVerdicts {
    pub instance: Rc<Instance>,
    pub notes: KeyTable<u8>,
    pub account: Account,
}

impl Verdicts {
    pub(super) fn has_game(&self, game: &Instance) -> bool {
        matches!(self.games.get(game.id), Some(Some(_)))
    }

    #[inline]
    pub(super) fn game(&mut self, game: &Rc<Instance>) -> &mut GameVerdicts {
        if !self.has_game(game) {
            self.add(game);
        }
        self.by_id_mut(game.id as u32)
    }

    #[cold]
    fn add(&mut self, game: &Rc<Instance>) {
        /// A game with no positions takes about as much memory as so many of them.
        const WEIGHT: usize = 32;
        self.games.resize_with(self.games.len().max(game.id + 1), || None);
        let notes = KeyTable::new(Packing::of(game));
        self.games[game.id] =
            Some(Box::new(GameVerdicts { instance: game.clone(), notes, account: Account::default() }));
        self.positions += WEIGHT;
    }

    #[inline]
    pub(super) fn by_id(&self, game: u32) -> &GameVerdicts {
        self.games[game as usize].as_ref().expect("a part's game was added with it")
    }

    #[inline]
    pub(super) fn by_id_mut(&mut self, game: u32) -> &mut GameVerdicts {
        self.games[game as usize].as_mut().expect("a part's game was added with it")
    }

    #[inline]
    pub(super) fn set(&mut self, place: Place, note: u8) {
        self.by_id_mut(place.game).notes.set(place.key, note);
    }

    /// Whether the player to move wins, if that is known.
    pub(super) fn wins(&self, part: Part) -> Option<bool> {
        let notes = &self.games.get(part.instance.id)?.as_ref()?.notes;
        let mut spill = Vec::new();
        let note = notes.get(notes.packing().pack(part.at, &mut spill), &spill);
        matches!(note, LOST | WON).then_some(note == WON)
    }

    pub(super) fn part(&self, place: Place) -> OwnedPart {
        let (game, mut at) = (self.by_id(place.game), Vec::new());
        game.notes.unpack(place.key, &mut at);
        OwnedPart { instance: game.instance.clone(), at }
    }
}
