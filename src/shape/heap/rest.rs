//! Reads a target as one amount taken, and the rest left in one of a few ways.

use crate::base::operations::Sizes;
use crate::flat::{Piece, Target, Term};
use crate::shape::{Counts, Leaves, Run};

/// What a move leaves, as its rule writes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leaving {
    pub leaves: Leaves,
    /// How many parts of size 0 stand beside those, from none to two.
    pub empty_heaps: usize,
}

impl From<Leaves> for Leaving {
    fn from(leaves: Leaves) -> Self {
        Self { leaves, empty_heaps: 0 }
    }
}

pub(super) struct Rest {
    pub size: Term,
    /// In ascending order.
    pub ways: Vec<Leaving>,
}

impl Rest {
    pub(super) fn of(target: &Target) -> Option<Self> {
        let one_way = |size: &Term, leaves: Leaves| Some(Self { size: size.clone(), ways: vec![leaves.into()] });
        let many = |fewest: u64, most: u64, sizes: Sizes| {
            Leaves::Many(Counts { parts: Run::new(fewest, most), unequal: sizes == Sizes::Unequal })
        };
        match target {
            Target::Sum(pieces) => match own_heaps(pieces)?[..] {
                [] => one_way(&Term::Const(0), Leaves::Nothing),
                [heap] => {
                    let emptied = Leaving { leaves: Leaves::Nothing, empty_heaps: 1 };
                    Some(Self { size: heap.clone(), ways: vec![emptied, Leaves::One.into()] })
                }
                _ => None,
            },
            Target::Heaps { total, count, sizes } => match (count, sizes) {
                (0, _) => one_way(total, Leaves::Nothing),
                (1, _) => one_way(total, Leaves::One),
                (_, Sizes::Equal) => None,
                (2, Sizes::Any) => one_way(total, Leaves::Two),
                (2, Sizes::Unequal) => one_way(total, Leaves::TwoUnequal),
                _ => one_way(total, many(*count as u64, *count as u64, *sizes)),
            },
            Target::ManyHeaps { total, fewest, most, sizes } => match *most {
                Term::Const(i64::MAX) => one_way(total, many(*fewest as u64, Run::ENDLESS, *sizes)),
                Term::Const(most) if most >= *fewest => one_way(total, many(*fewest as u64, most as u64, *sizes)),
                _ => None,
            },
        }
    }
}

/// The sizes of the pieces, if each is one heap of this game.
pub(super) fn own_heaps(pieces: &[Piece]) -> Option<Vec<&Term>> {
    let size = |piece| match piece {
        &Piece::Part { other: None, ref coordinates, copies: Term::Const(1) } => coordinates.first(),
        _ => None,
    };
    pieces.iter().map(size).collect()
}
