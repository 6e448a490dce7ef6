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

/// The sizes that a heap can become, each as often as it is given, unless that is unknown or a move may split it.
pub(super) fn rests_with_repeats(groups: &[Group], heap: u64) -> Option<Vec<Run>> {
    let mut by_source = Vec::new();
    for group in groups.iter().filter(|group| group.heaps.contains(heap)) {
        let sizes = match group.leaving.leaves {
            Leaves::Nothing => Run::new(0, 0),
            Leaves::One => Run::new(1, Run::ENDLESS),
            _ => return None,
        };
        let source = group.source?;
        by_source
            .extend(group.amounts.rests_of(heap).and_then(|rests| rests.within(sizes)).map(|rests| (source, rests)));
    }
    by_source.sort_unstable();
    let of_one_source = |alike: &[(usize, Run)]| {
        let mut rests = alike.iter().map(|&(_, rests)| rests).collect();
        Run::join(&mut rests);
        rests
    };
    Some(by_source.chunk_by(|a, b| a.0 == b.0).flat_map(of_one_source).collect())
}
