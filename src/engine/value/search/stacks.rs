//! What a search keeps for each position on its line of play. Lines run to millions, so every piece is small.

use crate::engine::value::known::{Known, Node, Status};
use crate::position::{Part, Traced};

/// A position in a game's memo.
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
pub(super) struct Stacks {
    pub(super) frames: Vec<Frame>,
    pub(super) links: Vec<Link>,
    /// The unsolved parts of each frame's options, the smallest on top.
    pub(super) waiting: Vec<Place>,
    pub(super) key: Vec<i64>,
    pub(super) marks: Vec<bool>,
}

impl Place {
    #[inline]
    pub(super) fn part(self, known: &Known) -> Part<'_> {
        let record = known.by_id(self.game as usize);
        Part { instance: &record.game, at: record.memo.key(self.node) }
    }

    #[inline]
    pub(super) fn status(self, known: &Known) -> Status {
        known.by_id(self.game as usize).memo.status(self.node)
    }

    #[inline]
    pub(super) fn set_status(self, status: Status, known: &mut Known) {
        known.by_id_mut(self.game as usize).memo.set_status(self.node, status);
    }

    /// The value of a position that has been visited. One too large for the memo came from a closed form.
    #[inline]
    pub(super) fn value(self, known: &Known) -> Traced<u64> {
        let record = known.by_id(self.game as usize);
        match record.memo.status(self.node) {
            Status::Solved(value) => value.map(u64::from),
            _ => record.number_in_table(record.memo.key(self.node)).expect("a visited position is solved"),
        }
    }
}
