//! The length of play from each node of a graph, found backward from its ends, shortest first.
//!
//! A length is even where the player to move loses. One player hurries, and is satisfied by the first option that
//! suits. The other delays, and waits until all such options have a length. What never gets one is endless.

use crate::base::budget::{Budget, Stop};

pub(super) const ENDLESS: u32 = u32::MAX;

/// A length, and a node that has it for a reason outside the graph.
pub(super) type Given = (u32, u32);

/// A graph with its moves turned round.
pub(super) struct Backward<'a> {
    /// Where the sources of each node start, and then where those of the last one end.
    starts: Vec<u32>,
    sources: Vec<u32>,
    option_counts: Vec<u32>,
    budget: &'a Budget,
}

#[inline]
pub(super) fn is_lost(length: u32) -> bool {
    length.is_multiple_of(2)
}

impl<'a> Backward<'a> {
    /// Each move is a node and one of its options. They may repeat.
    pub(super) fn new(nodes: usize, moves: &[(u32, u32)], budget: &'a Budget) -> Result<Self, Stop> {
        u32::try_from(moves.len()).map_err(|_| budget.out_of_memory())?;
        budget.require(moves.len() as u128 + 8 * nodes as u128, size_of::<u32>())?;
        let (mut starts, mut option_counts) = (vec![0; nodes + 1], vec![0; nodes]);
        for &(from, to) in moves {
            budget.spend(1)?;
            option_counts[from as usize] += 1;
            starts[to as usize] += 1;
        }
        // Each row is filled from its end, which leaves its cursor at its start.
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut sources = vec![0; moves.len()];
        for &(from, to) in moves {
            budget.spend(1)?;
            starts[to as usize] -= 1;
            sources[starts[to as usize] as usize] = from;
        }
        Ok(Self { starts, sources, option_counts, budget })
    }

    fn sources(&self, node: u32) -> &[u32] {
        &self.sources[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// For each node, its remoteness as a loss and as a win. Only one is not endless, unless some node is given both.
    pub(super) fn remoteness(&self, given: Vec<Given>) -> Result<Vec<[u32; 2]>, Stop> {
        let mut lengths = vec![[ENDLESS; 2]; self.option_counts.len()];
        given.iter().for_each(|&(length, node)| lengths[node as usize][length as usize % 2] = length);
        let mut waits_for = self.option_counts.clone();
        self.spread(given, |node, length| {
            waits_for[node] -= u32::from(!is_lost(length));
            let own = &mut lengths[node][usize::from(is_lost(length))];
            let is_settled = *own == ENDLESS && (is_lost(length) || waits_for[node] == 0);
            if is_settled {
                *own = length + 1;
            }
            is_settled
        })?;
        Ok(lengths)
    }

    /// For a graph with nothing unknown in it.
    pub(super) fn suspense(&self, given: Vec<Given>, remoteness: &[[u32; 2]]) -> Result<Vec<u32>, Stop> {
        let loses = |node: usize| remoteness[node][0] != ENDLESS;
        let mut lengths = vec![ENDLESS; remoteness.len()];
        given.iter().for_each(|&(length, node)| lengths[node as usize] = length);
        let mut waits_for = vec![0_u32; remoteness.len()];
        for node in (0..remoteness.len()).filter(|&node| loses(node)) {
            self.sources(node as u32).iter().for_each(|&source| waits_for[source as usize] += 1);
        }
        self.spread(given, |node, length| {
            waits_for[node] -= u32::from(is_lost(length));
            let is_settled = lengths[node] == ENDLESS && (loses(node) || is_lost(length) && waits_for[node] == 0);
            if is_settled {
                lengths[node] = length + 1;
            }
            is_settled
        })?;
        Ok(lengths)
    }

    /// Tells each node the length of each option, shortest first. `hear` says whether that settles it, one move longer.
    fn spread(&self, mut given: Vec<Given>, mut hear: impl FnMut(usize, u32) -> bool) -> Result<(), Stop> {
        given.sort_unstable_by(|a, b| b.cmp(a));
        let (mut length, mut level, mut next) = (0, Vec::new(), Vec::new());
        loop {
            if level.is_empty() {
                let Some(&(least, _)) = given.last() else { return Ok(()) };
                length = least;
            }
            level.extend(std::iter::from_fn(|| given.pop_if(|given| given.0 == length)).map(|(_, node)| node));
            for node in level.drain(..) {
                self.budget.spend(2 + self.sources(node).len() as u64)?;
                next.extend(self.sources(node).iter().filter(|&&source| hear(source as usize, length)));
            }
            std::mem::swap(&mut level, &mut next);
            length += 1;
        }
    }
}
