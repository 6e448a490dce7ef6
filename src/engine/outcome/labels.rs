//! Who wins each node of a graph that is still being explored, with no values.
//!
//! A node is won once an option is lost, and lost once all are won. Each node counts the options that it waits for,
//! and each label is passed back along the moves as soon as it is found.

use crate::base::budget::{Budget, Stop};

const NO_MOVE: u32 = u32::MAX;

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
    /// The nodes whose labels have yet to be passed back.
    news: Vec<u32>,
}

impl Label {
    #[inline]
    pub(super) fn is_final(self) -> bool {
        !matches!(self, Self::Unlisted | Self::Open)
    }
}

impl Labels {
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
        budget.reserve(&mut self.nodes, more)?;
        self.nodes.resize(len, node);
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

    /// Gives an unlisted node its options, which may repeat. A stop leaves the labels right.
    #[inline]
    pub(super) fn list(&mut self, node: u32, options: &[u32], has_failure: bool, budget: &Budget) -> Result<(), Stop> {
        if options.iter().fold(false, |found, &option| found | (self.get(option) == Label::Lost)) {
            return self.settle(node, Label::Won, budget);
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
        if waits_for == 0 && !has_failure { self.settle(node, Label::Lost, budget) } else { Ok(()) }
    }

    /// Gives a node its final label, and passes that back.
    #[inline]
    pub(super) fn settle(&mut self, node: u32, label: Label, budget: &Budget) -> Result<(), Stop> {
        let Self { nodes, moves, news } = self;
        nodes[node as usize].label = label;
        let mut next = Some(node).filter(|_| label != Label::Drawn);
        let mut steps = 0;
        while let Some(settled) = next {
            let Node { label, last_arrival: mut arrival, .. } = nodes[settled as usize];
            while let Some(&Move { from, earlier_arrival, .. }) = moves.get(arrival as usize) {
                let source = &mut nodes[from as usize];
                if source.label == Label::Open {
                    source.waits_for -= u32::from(label == Label::Won);
                    if label == Label::Lost || source.waits_for == 0 && !source.has_failure {
                        source.label = if label == Label::Lost { Label::Won } else { Label::Lost };
                        news.push(from);
                    }
                }
                arrival = earlier_arrival;
                steps += 1;
            }
            next = news.pop();
        }
        budget.spend(steps)
    }
}
