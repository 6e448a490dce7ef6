//! What a search keeps for each position on its line of play. Lines run to millions, so every piece is small.

use crate::engine::value::known::{Games, Known};
use crate::engine::value::memo::{Node, Status};
use crate::position::Part;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) game: u32,
    pub(super) node: Node,
}

/// A piece of an option, in one word: either the xor of its solved parts, which ends it, or an unsolved part.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link(pub u64);

impl Link {
    const UNSOLVED: u64 = 1 << 63;
    pub(super) const CANCELS: u64 = 1 << 62;
    pub(super) const ENDS_OPTION: u64 = 1 << 61;

    pub(super) fn unsolved(place: Place, copies: i64) -> Self {
        let cancels = if copies & 1 == 0 { Self::CANCELS } else { 0 };
        Self(Self::UNSOLVED | cancels | u64::from(place.game) << 32 | u64::from(place.node))
    }

    pub(super) fn place(self) -> Option<Place> {
        let game = ((self.0 & (Self::ENDS_OPTION - 1)) >> 32) as u32;
        (self.0 & Self::UNSOLVED != 0).then_some(Place { game, node: self.0 as Node })
    }
}

/// A position on the line of play, with how much of the top of the other stacks is its own.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) place: Place,
    pub(super) links: u32,
    pub(super) waiting: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Stacks {
    pub(super) frames: Vec<Frame>,
    pub(super) links: Vec<Link>,
    /// The unsolved parts of each frame's options, the smallest on top.
    pub(super) waiting: Vec<Place>,
    /// The depths of the frames that have read an assumed value.
    pub(super) assuming: Vec<usize>,
    pub(super) key: Vec<i64>,
    pub(super) marks: Vec<bool>,
}

impl Games {
    #[inline]
    pub(super) fn part(&self, place: Place) -> Part<'_> {
        let state = self.by_id(place.game as usize);
        Part { instance: &state.game, at: state.memo.key(place.node) }
    }

    #[inline]
    pub(super) fn set_status(&mut self, place: Place, status: Status) {
        self.by_id_mut(place.game as usize).memo.set_status(place.node, status);
    }

    /// The value of a position that has been visited. One too large for the memo came from a closed form.
    #[inline]
    pub(super) fn solved(&mut self, place: Place) -> u64 {
        let state = self.by_id(place.game as usize);
        if let Status::Solved { value, assumed } = state.memo.status(place.node) {
            self.assumed_uses += u64::from(assumed);
            return value.into();
        }
        match state.method.get(state.memo.key(place.node)) {
            Some(Known::Number(number)) => number,
            _ => unreachable!("a visited position is solved"),
        }
    }
}
