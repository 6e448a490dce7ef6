//! The moves of a game with a shape, as kernels, period proofs and closed forms read them.

use std::ops::RangeInclusive;

/// What a move leaves of the rest, which is the heap less the amount taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leaves {
    /// The rest must be 0.
    Nothing,
    /// The rest, at least 1, as one heap.
    One,
    /// Two non-empty heaps, in every way.
    Two,
    /// Two non-empty heaps of different sizes, in every way.
    TwoUnequal,
    /// Exactly this many non-empty heaps, from 3 to 16, in every way.
    Many(usize),
}

/// All the moves that leave the same thing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Take {
    pub leaves: Leaves,
    /// Ascending runs that neither overlap nor touch. The amount 0 needs two or more heaps left.
    pub amounts: Vec<RangeInclusive<usize>>,
}

/// The moves of a game on one heap.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct HeapRules {
    /// At most one for each [`Leaves`].
    pub takes: Vec<Take>,
    /// How many ranges [`HeapShape::windows`](super::HeapShape::windows) writes.
    pub windows: usize,
}

impl HeapRules {
    pub(crate) fn amounts(&self, leaves: Leaves) -> &[RangeInclusive<usize>] {
        self.takes.iter().find(|take| take.leaves == leaves).map_or(&[], |take| &take.amounts)
    }
}

/// The moves of a game on two or more coordinates, which must all stay at least 0. No vector is all zeros.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct GridRules {
    /// A move subtracts any positive multiple of one of these.
    pub directions: Vec<Vec<usize>>,
    /// A move subtracts one of these.
    pub steps: Vec<Vec<usize>>,
}

impl GridRules {
    /// A lower bound on the distinct positions that play reaches, from the moves along single axes or from any one line.
    pub(crate) fn least_reach(&self, at: &[i64]) -> u128 {
        let vectors = || self.directions.iter().chain(&self.steps);
        let repeats = |vector: &Vec<usize>| {
            let times =
                at.iter().zip(vector).filter_map(|(&coordinate, &loss)| (coordinate as u128).checked_div(loss as u128));
            times.min().unwrap_or(0)
        };
        let along = |axis: usize| {
            let straight = vectors().filter(|vector| vector[axis] == vector.iter().sum::<usize>());
            1 + straight.map(repeats).max().unwrap_or(0)
        };
        let in_a_box = (0..at.len()).map(along).fold(1, u128::saturating_mul);
        in_a_box.max(vectors().map(repeats).max().unwrap_or(0))
    }
}
