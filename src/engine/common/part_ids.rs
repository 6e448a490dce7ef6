//! Numbers for parts, so that a search can keep what it knows of them in plain arrays.

use std::rc::Rc;

use super::key_table::KeyTable;
use super::packing::{Packed, Packing};
use crate::base::budget::{Budget, Stop};
use crate::position::{Instance, Part};

/// The number that no part gets, which stands for the empty position.
pub(crate) const NOTHING: u32 = 0;

pub(crate) struct PartIds {
    /// By the instance's id.
    games: Vec<Option<Box<GameKeys>>>,
    parts: Vec<Place>,
    spill: Vec<u64>,
    lent: Vec<i64>,
}

struct GameKeys {
    instance: Rc<Instance>,
    ids: KeyTable<u32>,
}

/// A part that its game's [`KeyTable`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
pub(crate) struct Place {
    /// The instance's id.
    pub game: u32,
    pub key: Packed,
}

/// A copy of a part that borrows nothing.
pub(crate) struct OwnedPart {
    pub instance: Rc<Instance>,
    pub at: Vec<i64>,
}

impl OwnedPart {
    pub(crate) fn of(part: Part) -> Self {
        Self { instance: part.instance.clone(), at: part.at.to_vec() }
    }

    pub(crate) fn part(&self) -> Part<'_> {
        Part { instance: &self.instance, at: &self.at }
    }
}

impl Default for PartIds {
    fn default() -> Self {
        Self { games: Vec::new(), parts: vec![Place { game: 0, key: Packed(0) }], spill: Vec::new(), lent: Vec::new() }
    }
}

impl PartIds {
    /// The number that the next new part gets.
    pub(crate) fn len(&self) -> usize {
        self.parts.len()
    }

    pub(crate) fn has_game(&self, game: &Instance) -> bool {
        matches!(self.games.get(game.id), Some(Some(_)))
    }

    #[inline(always)]
    pub(crate) fn id(&mut self, part: Part, budget: &Budget) -> Result<u32, Stop> {
        if !self.has_game(part.instance) {
            self.add(part.instance);
        }
        let ids = &mut self.games[part.instance.id].as_mut().expect("it has just been added").ids;
        self.spill.clear();
        let packed = ids.packing().pack(part.at, &mut self.spill);
        let next = u32::try_from(self.parts.len()).map_err(|_| budget.out_of_memory())?;
        budget.reserve(&mut self.parts, 1)?;
        let (key, id) = ids.enter(packed, &self.spill, next, budget)?;
        if id != NOTHING {
            return Ok(id);
        }
        self.parts.push(Place { game: part.instance.id as u32, key });
        Ok(next)
    }

    #[cold]
    fn add(&mut self, game: &Rc<Instance>) {
        self.games.resize_with(self.games.len().max(game.id + 1), || None);
        let keys = GameKeys { instance: game.clone(), ids: KeyTable::new(Packing::of(game)) };
        self.games[game.id] = Some(Box::new(keys));
    }

    /// Puts the part's key in place of another, and gives its game.
    #[inline]
    pub(crate) fn load(&self, id: u32, at: &mut Vec<i64>) -> &Rc<Instance> {
        let Place { game, key } = self.parts[id as usize];
        let keys = self.games[game as usize].as_ref().expect("a part's game was noted with it");
        at.clear();
        keys.ids.unpack(key, at);
        &keys.instance
    }

    #[inline]
    pub(crate) fn lend(&mut self, id: u32) -> Part<'_> {
        let Place { game, key } = self.parts[id as usize];
        let keys = self.games[game as usize].as_ref().expect("a part's game was noted with it");
        self.lent.clear();
        keys.ids.unpack(key, &mut self.lent);
        Part { instance: &keys.instance, at: &self.lent }
    }

    pub(crate) fn get(&self, id: u32) -> OwnedPart {
        let mut at = Vec::new();
        OwnedPart { instance: self.load(id, &mut at).clone(), at }
    }
}
