//! Who wins each node of a graph that is still being explored, with no values.
//!
//! A node is won once an option is lost, and lost once all are won. Each node counts the options that it waits for,
//! and the labels that are found are passed back along the moves.

use smallvec::SmallVec;

use crate::base::budget::{Budget, Stop};
use crate::engine::common::Winner;

const NO_MOVE: u32 = u32::MAX;
const WAVE: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    /// Its options have not been listed.
    Unlisted,
    Open,
    Won,
    Lost,
    Drawn,
}

#[derive(Clone, Copy)]
struct Node {
    label: Label,
    /// Whether an option fails, so that it is never lost.
    has_failure: bool,
    /// How many of its options are not won.
    waits_for: u32,
    /// Its own moves lie together.
    first_move: u32,
    /// The moves that lead to it are chained, from the latest.
    last_arrival: u32,
    /// For a walk to keep its place in.
    mark: u32,
}

/// Only the moves that did not lead to a won node when they were listed are kept.
#[derive(Clone, Copy)]
struct Move {
    from: u32,
    to: u32,
    earlier_arrival: u32,
}

#[derive(Default)]
pub(super) struct Labels {
    nodes: Vec<Node>,
    moves: Vec<Move>,
    /// The moves along which a label has yet to be passed back, each with whether it leads to a lost node.
    news: Vec<(u32, bool)>,
}

impl Label {
    #[inline]
    pub(super) fn winner(self) -> Option<Winner> {
        match self {
            Self::Won => Some(Winner::First),
            Self::Lost => Some(Winner::Second),
            Self::Drawn => Some(Winner::Draw),
            Self::Unlisted | Self::Open => None,
        }
    }

    #[inline]
    pub(super) fn is_final(self) -> bool {
        !matches!(self, Self::Unlisted | Self::Open)
    }
}

impl Labels {
    /// Keeps the memory.
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.moves.clear();
        self.news.clear();
    }

    /// Adds nodes until there are so many.
    #[inline]
    pub(super) fn cover(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let node = Node {
            label: Label::Unlisted,
            has_failure: false,
            waits_for: 0,
            first_move: NO_MOVE,
            last_arrival: NO_MOVE,
            mark: u32::MAX,
        };
        let more = len - self.nodes.len();
        if more > 0 {
            budget.reserve(&mut self.nodes, more)?;
            self.nodes.resize(len, node);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn get(&self, node: u32) -> Label {
        self.nodes[node as usize].label
    }

    pub(super) fn has_failure(&self, node: u32) -> bool {
        self.nodes[node as usize].has_failure
    }

    pub(super) fn waits_for(&self, node: u32) -> u32 {
        self.nodes[node as usize].waits_for
    }

    #[inline]
    pub(super) fn mark(&self, node: u32) -> u32 {
        self.nodes[node as usize].mark
    }

    #[inline]
    pub(super) fn set_mark(&mut self, node: u32, mark: u32) {
        self.nodes[node as usize].mark = mark;
    }

    /// Where an open node's moves start, for [`Labels::option`].
    #[inline]
    pub(super) fn first_move(&self, node: u32) -> usize {
        self.nodes[node as usize].first_move as usize
    }

    #[inline]
    pub(super) fn option(&self, node: u32, index: usize) -> Option<u32> {
        self.moves.get(index).filter(|step| step.from == node).map(|step| step.to)
    }

    /// The options of an open node that have no final label.
    pub(super) fn undecided_options(&self, node: u32) -> impl Iterator<Item = u32> {
        let options = (self.first_move(node)..).map_while(move |index| self.option(node, index));
        options.filter(|&option| !self.get(option).is_final())
    }

    /// The nodes that were open when they listed this one, with repeats.
    #[inline]
    pub(super) fn sources(&self, node: u32) -> impl Iterator<Item = u32> {
        let step = |index: u32| self.moves.get(index as usize);
        let last = step(self.nodes[node as usize].last_arrival);
        std::iter::successors(last, move |later| step(later.earlier_arrival)).map(|step| step.from)
    }

    /// Gives an unlisted node its options, which may repeat.
    #[inline]
    pub(super) fn list(&mut self, node: u32, options: &[u32], has_failure: bool, budget: &Budget) -> Result<(), Stop> {
        if options.iter().fold(false, |found, &option| found | (self.get(option) == Label::Lost)) {
            self.settle(node, Label::Won);
            return Ok(());
        }
        let first_move = self.moves.len();
        if first_move + options.len() >= NO_MOVE as usize {
            return Err(budget.out_of_memory());
        }
        budget.reserve(&mut self.moves, options.len())?;
        for &to in options {
            let option = &mut self.nodes[to as usize];
            if option.label != Label::Won {
                let earlier_arrival = std::mem::replace(&mut option.last_arrival, self.moves.len() as u32);
                self.moves.push(Move { from: node, to, earlier_arrival });
            }
        }
        let waits_for = (self.moves.len() - first_move) as u32;
        let listed = &mut self.nodes[node as usize];
        *listed = Node { label: Label::Open, has_failure, waits_for, first_move: first_move as u32, ..*listed };
        if waits_for == 0 && !has_failure {
            self.settle(node, Label::Lost);
        }
        Ok(())
    }

    /// Gives a node its final label. Those that lead to it hear of that in [`Labels::pass_back`].
    #[inline]
    pub(super) fn settle(&mut self, node: u32, label: Label) {
        let node = &mut self.nodes[node as usize];
        node.label = label;
        if node.last_arrival != NO_MOVE && label != Label::Drawn {
            self.news.push((node.last_arrival, label == Label::Lost));
        }
    }

    /// Follows several chains of moves side by side, so that their waits for memory overlap. It cannot be stopped, as
    /// that would leave the counts wrong.
    pub(super) fn pass_back(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut steps = 0;
        while !self.news.is_empty() {
            let wave = self.news.drain(self.news.len().saturating_sub(WAVE)..);
            let wave: SmallVec<[_; WAVE]> =
                wave.map(|(index, is_lost)| (self.moves[index as usize], is_lost)).collect();
            wave.iter().for_each(|(step, _)| _ = std::hint::black_box(self.get(step.from)));
            for &(Move { from, earlier_arrival, .. }, is_lost) in &wave {
                if earlier_arrival != NO_MOVE {
                    self.news.push((earlier_arrival, is_lost));
                }
                let source = &mut self.nodes[from as usize];
                if source.label == Label::Open {
                    source.waits_for -= u32::from(!is_lost);
                    if is_lost || source.waits_for == 0 && !source.has_failure {
                        self.settle(from, if is_lost { Label::Won } else { Label::Lost });
                    }
                }
            }
            steps += wave.len() as u64;
        }
        budget.spend(steps)
    }

    /// If nothing is left to explore and nothing has failed, those of these nodes that are still open are draws.
    pub(super) fn settle_if_whole(&mut self, nodes: &[u32]) {
        // The first node stands for nothing.
        if self.nodes.iter().skip(1).all(|node| node.label != Label::Unlisted && !node.has_failure) {
            for &node in nodes {
                if self.get(node) == Label::Open {
                    self.settle(node, Label::Drawn);
                }
            }
        }
    }
}
