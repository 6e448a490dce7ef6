//! Numbers for parts, so that a search can keep what it knows of them in plain arrays.

use std::rc::Rc;

use super::Point;
use super::interner::Interner;
use crate::base::budget::{Budget, Stop};
use crate::position::{Instance, Part};

/// The number that no part gets, which stands for the empty position.
pub(crate) const NOTHING: u32 = 0;

pub(crate) struct PartIds {
    /// Each key is an instance's id and then the part's own key.
    keys: Interner<i64>,
    /// The instances that have been met, by their ids.
    games: Vec<Option<Rc<Instance>>>,
    scratch: Vec<i64>,
}

/// A copy of a part that borrows nothing.
pub(crate) struct OwnedPart {
    instance: Rc<Instance>,
    at: Point,
}

impl OwnedPart {
    pub(crate) fn of(part: Part) -> Self {
        Self { instance: part.instance.clone(), at: Point::from_slice(part.at) }
    }

    pub(crate) fn part(&self) -> Part<'_> {
        Part { instance: &self.instance, at: &self.at }
    }
}

impl Default for PartIds {
    fn default() -> Self {
        Self { keys: Interner::new(), games: Vec::new(), scratch: Vec::new() }
    }
}

impl PartIds {
    /// The number that the next new part gets.
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn id(&mut self, part: Part, budget: &Budget) -> Result<u32, Stop> {
        let game = part.instance.id;
        if game >= self.games.len() {
            self.games.resize(game + 1, None);
        }
        self.games[game].get_or_insert_with(|| part.instance.clone());
        self.scratch.clear();
        self.scratch.push(game as i64);
        self.scratch.extend_from_slice(part.at);
        self.keys.intern(&self.scratch, budget)
    }

    pub(crate) fn get(&self, id: u32) -> OwnedPart {
        let key = self.keys.get(id);
        let instance = self.games[key[0] as usize].as_ref().expect("a part's game was noted with it");
        OwnedPart::of(Part { instance, at: &key[1..] })
    }
}
