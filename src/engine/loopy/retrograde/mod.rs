//! Smith's and Fraenkel's generalised Sprague-Grundy function, for games with cycles.
//!
//! Round `i` hands out the value `i`. A position still in the running takes it if no option has it, and every option
//! without a smaller value has a reply of value `i`. The round works backward from each position that it labels,
//! counting down the options that lack a reply. A position that neither takes `i` nor has an option with it can have
//! no larger value either: it is infinite.
//!
//! A graph may grow. No old position leads to a new one, so only the new ones go through the rounds.

mod graph;
mod progress;
mod rounds;
#[cfg(test)]
mod tests;

pub(crate) use graph::Graph;
pub(crate) use progress::ProgressKey;

use crate::base::budget::{Budget, Stop};

const INFINITE: u32 = u32::MAX;

/// A value, and the least rank with which it is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    value: u32,
    rank: u32,
}

/// The value and the rank of every node so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    labels: Vec<Label>,
    /// For each node, one label for each finite value among its options, rising.
    replies: Vec<Label>,
    /// Where each node's replies end.
    ends: Vec<usize>,
}

impl Labels {
    pub(crate) fn len(&self) -> usize {
        self.labels.len()
    }

    /// `None` is an infinite value.
    pub(crate) fn value(&self, node: u32) -> Option<u32> {
        Some(self.labels[node as usize].value).filter(|&value| value != INFINITE)
    }

    /// How often in a row a move that raises this node's value can be made and undone, if it is undone as well as
    /// possible. It depends only on what the node can reach, and is 0 for an infinite node.
    pub(crate) fn rank(&self, node: u32) -> u32 {
        self.labels[node as usize].rank
    }

    /// The finite values of a node's options, rising.
    pub(crate) fn option_values(&self, node: u32) -> impl Iterator<Item = u32> {
        self.replies(node).iter().map(|reply| reply.value)
    }

    fn replies(&self, node: u32) -> &[Label] {
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.replies[start..self.ends[node as usize]]
    }

    /// Labels more nodes, whose numbers go on from the last one. Each option is one of them or an old node.
    pub(crate) fn extend(&mut self, graph: &Graph, budget: &Budget) -> Result<(), Stop> {
        let labels = rounds::label(graph, self, budget)?;
        budget.reserve(&mut self.labels, labels.len())?;
        budget.reserve(&mut self.ends, labels.len())?;
        self.labels.extend(labels);
        let mut replies = Vec::new();
        for node in 0..graph.len() as u32 {
            budget.spend(1 + graph.options(node).len() as u64)?;
            let options = graph.options(node).iter().map(|&option| self.labels[option as usize]);
            replies.extend(options.filter(|label| label.value != INFINITE));
            replies.sort_unstable();
            replies.dedup_by_key(|reply| reply.value);
            budget.reserve(&mut self.replies, replies.len())?;
            self.replies.append(&mut replies);
            self.ends.push(self.replies.len());
        }
        Ok(())
    }
}
