//! What the text alone shows about a value. Only what is certainly wrong is refused before running.

use smallvec::SmallVec;

use crate::ir::GameId;
use crate::ir::kinds::{ANYTHING, Kinds, LIST, POSITION, TEXT};

/// Tracking more games than this would make long sums slow to check; the engine checks the rest.
const MAX_GAMES: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Kind {
    pub may_be: Kinds,
    /// What its elements may be, if it is a list or a text.
    pub elements: Kinds,
    pub origin: Origin,
    /// Whether it may be anything only because of an error, which has been noted.
    pub has_failed: bool,
}

/// The positions that are seen to flow into a value or its elements.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Origin {
    pub positions: bool,
    pub games: SmallVec<[GameId; 2]>,
    /// One bit for each parameter of the enclosing function that flows in.
    pub parameters: u64,
}

impl Origin {
    pub(super) fn merge(&mut self, other: &Origin) {
        self.positions |= other.positions;
        self.parameters |= other.parameters;
        for &game in &other.games {
            if self.games.len() < MAX_GAMES && !self.games.contains(&game) {
                self.games.push(game);
            }
        }
    }
}

impl Kind {
    pub(super) fn of(may_be: Kinds) -> Self {
        let elements = if may_be & LIST == 0 { may_be & TEXT } else { ANYTHING };
        Self { may_be, elements, origin: Origin::default(), has_failed: false }
    }

    pub(super) fn failed() -> Self {
        Self { has_failed: true, ..Self::of(ANYTHING) }
    }

    pub(super) fn position(game: Option<GameId>) -> Self {
        Self {
            origin: Origin { positions: true, games: game.into_iter().collect(), parameters: 0 },
            ..Self::of(POSITION)
        }
    }

    pub(super) fn list(self) -> Self {
        Self { may_be: LIST, elements: self.may_be, ..self }
    }

    pub(super) fn element(&self) -> Self {
        let may_be = if self.elements == 0 { ANYTHING } else { self.elements };
        Self {
            origin: if may_be & (LIST | POSITION) == 0 { Origin::default() } else { self.origin.clone() },
            has_failed: self.has_failed,
            ..Self::of(may_be)
        }
    }

    pub(super) fn or(mut self, other: &Kind) -> Self {
        self.may_be |= other.may_be;
        self.elements |= other.elements;
        self.has_failed |= other.has_failed;
        self.origin.merge(&other.origin);
        self
    }
}
