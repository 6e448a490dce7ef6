//! What the search for values knows of a position, as the note in its game's table of keys.

use crate::engine::common::KeyTable;
use crate::position::{Provenance, Traced};

pub(crate) type Memo = KeyTable<u32>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Unmet,
    Open,
    /// It is on the line of play under way, and has this provenance so far.
    InProgress(Provenance),
    /// The value is below [`Status::VALUE_LIMIT`].
    Solved(Traced<u64>),
}

/// A note holds the provenance in its lowest bits, and above them one of these or a value counted from the last.
const PROVENANCE_BITS: u32 = 2;
const OPEN: u32 = 1;
const IN_PROGRESS: u32 = 2;
const SOLVED: u32 = 3;

impl Status {
    pub(crate) const VALUE_LIMIT: u64 = ((u32::MAX >> PROVENANCE_BITS) - SOLVED) as u64;

    #[inline]
    pub(crate) fn from_note(note: u32) -> Self {
        let provenance = match note % (1 << PROVENANCE_BITS) {
            0 => Provenance::Computed,
            1 => Provenance::Proven,
            _ => Provenance::Assumed,
        };
        match note >> PROVENANCE_BITS {
            code @ SOLVED.. => Self::Solved(provenance.of((code - SOLVED).into())),
            IN_PROGRESS => Self::InProgress(provenance),
            OPEN => Self::Open,
            _ => Self::Unmet,
        }
    }

    /// A quick way to the commonest notes: the value, if it was computed and is below the end.
    #[inline]
    pub(crate) fn computed_below(note: u32, end: u32) -> Option<u32> {
        Some(note.rotate_right(PROVENANCE_BITS).wrapping_sub(SOLVED)).filter(|&value| value < end)
    }

    #[inline]
    pub(crate) fn note(self) -> u32 {
        let (code, provenance) = match self {
            Self::Unmet => (0, Provenance::Computed),
            Self::Open => (OPEN, Provenance::Computed),
            Self::InProgress(provenance) => (IN_PROGRESS, provenance),
            Self::Solved(Traced { value, provenance }) => (SOLVED + value as u32, provenance),
        };
        code << PROVENANCE_BITS | provenance as u32
    }
}
