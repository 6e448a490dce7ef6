//! Numbers for parts, so that a search can keep what it knows of them in plain arrays.

use std::rc::Rc;

use smallvec::SmallVec;

use super::interner::Interner;
use crate::base::budget::{Budget, Stop};
use crate::interp::World;
use crate::position::{Instance, Part};

/// The number that no part gets, which stands for the empty position.
pub(crate) const NOTHING: u32 = 0;
/// What is known of more parts than this is dropped when the questions turn to another game.
pub(crate) const MANY_PARTS: usize = 1 << 20;

pub(crate) struct PartIds {
    /// Each key is an instance's id and then the part's own key.
    keys: Interner<i64>,
    scratch: Vec<i64>,
}

/// A copy of a part that borrows nothing.
pub(crate) struct OwnedPart {
    instance: Rc<Instance>,
    at: SmallVec<[i64; 4]>,
}

impl OwnedPart {
    pub(crate) fn part(&self) -> Part<'_> {
        Part { instance: &self.instance, at: &self.at }
    }
}

impl Default for PartIds {
    fn default() -> Self {
        Self { keys: Interner::new(), scratch: Vec::new() }
    }
}

impl PartIds {
    /// The number that the next new part gets.
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn id(&mut self, part: Part, budget: &Budget) -> Result<u32, Stop> {
        self.scratch.clear();
        self.scratch.push(part.instance.id as i64);
        self.scratch.extend_from_slice(part.at);
        self.keys.intern(&self.scratch, budget)
    }

    pub(crate) fn get(&self, id: u32, world: &World) -> OwnedPart {
        let key = self.keys.get(id);
        OwnedPart { instance: world.instance_by_id(key[0] as usize), at: SmallVec::from_slice(&key[1..]) }
    }
}
