//! Moves as their rules give them, before the rules are merged. Only these still tell how often a move is given.

use super::rest::Leaving;
use crate::shape::{Leaves, Run};

/// From any of some heaps, take any of some amounts and leave the rest in one way.
#[derive(Debug, Clone, Copy)]
pub(super) struct Group {
    pub heaps: Run,
    pub amounts: Run,
    pub leaving: Leaving,
    /// A move is given once for each source that has it in any group. `None` if that is not known.
    pub source: Option<usize>,
}

impl Group {
    /// The same moves. Those that leave nothing name their heaps by their amounts alone.
    pub(super) fn tidied(self) -> Option<Self> {
        if self.leaving.leaves != Leaves::Nothing {
            return Some(self);
        }
        Some(Self { heaps: Run::ALL, amounts: self.amounts.within(self.heaps)?, ..self })
    }
}

/// The rests that a heap can leave, each as often as it is given, unless that is unknown or a move may leave more than
/// two heaps. Nothing counts as one heap of 0.
pub(super) fn rests_with_repeats(groups: &[Group], heap: u64) -> Option<Vec<(Leaves, Run)>> {
    let mut by_source = Vec::new();
    for group in groups.iter().filter(|group| group.heaps.contains(heap)) {
        let leaves = Some(group.leaving.leaves).filter(|leaves| !matches!(leaves, Leaves::Many(_)))?;
        let kind = (group.source?, leaves.max(Leaves::One));
        let rests = group.amounts.rests_of(heap).and_then(|rests| rests.within(leaves.rests()));
        by_source.extend(rests.map(|rests| (kind, rests)));
    }
    by_source.sort_unstable();
    let of_one_source = |alike: &[((usize, Leaves), Run)]| {
        let ((_, leaves), _) = alike[0];
        let mut rests = alike.iter().map(|&(_, rests)| rests).collect();
        Run::join(&mut rests);
        rests.into_iter().map(move |rests| (leaves, rests))
    };
    Some(by_source.chunk_by(|a, b| a.0 == b.0).flat_map(of_one_source).collect())
}
