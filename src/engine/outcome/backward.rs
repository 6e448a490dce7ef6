//! The length of play from each node of a graph, found backward from its ends, shortest first.
//!
//! A length is even where the player to move loses. One player hurries, and is satisfied by the first option that
//! suits. The other delays, and waits until all such options have a length. What never gets one is endless.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::budget::{Budget, Stop};

pub(super) const ENDLESS: u32 = u32::MAX;

/// Nodes whose numbers go on from those of the old ones, which lead to none of them.
#[derive(Default)]
pub(super) struct NewNodes {
    options: Vec<u32>,
    /// Where each node's options end.
    ends: Vec<usize>,
    won_at_once: Vec<u32>,
}

/// For each node, the length when the winner hurries and when the winner delays.
#[derive(Default)]
pub(super) struct KnownLengths {
    pub remoteness: Vec<u32>,
    pub suspense: Vec<u32>,
}

/// What an option of some length means for a node.
enum Effect {
    Settles,
    CountsDown,
    None,
}

/// A length to pass on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum News {
    /// To every node that leads to this new one.
    From(u32),
    /// From an old option of this new node.
    To(u32),
}

fn is_lost(length: u32) -> bool {
    length != ENDLESS && length.is_multiple_of(2)
}

impl NewNodes {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// `None` is a node that wins at once.
    pub(super) fn push(&mut self, options: Option<&[u32]>, budget: &Budget) -> Result<(), Stop> {
        if options.is_none() {
            self.won_at_once.push(self.len() as u32);
        }
        let options = options.unwrap_or_default();
        budget.reserve(&mut self.options, options.len())?;
        budget.reserve(&mut self.ends, 1)?;
        self.options.extend_from_slice(options);
        self.ends.push(self.options.len());
        Ok(())
    }

    fn options(&self, node: usize) -> &[u32] {
        &self.options[node.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[node]]
    }

    /// The same nodes with their moves among themselves turned round, all numbered from 0.
    fn reversed(&self, old: u32, budget: &Budget) -> Result<Self, Stop> {
        budget.require(self.options.len() as u128, size_of::<u32>())?;
        let new_options = |node| self.options(node).iter().filter_map(|option| option.checked_sub(old));
        let mut ends = vec![0; self.len()];
        (0..self.len()).flat_map(new_options).for_each(|option| ends[option as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut options = vec![0; total];
        for node in 0..self.len() {
            budget.spend(1 + self.options(node).len() as u64)?;
            for option in new_options(node) {
                options[ends[option as usize]] = node as u32;
                ends[option as usize] += 1;
            }
        }
        Ok(Self { options, ends, won_at_once: Vec::new() })
    }
}

impl KnownLengths {
    pub(super) fn len(&self) -> usize {
        self.remoteness.len()
    }

    pub(super) fn extend(&mut self, new: &NewNodes, budget: &Budget) -> Result<(), Stop> {
        let old = self.len();
        let pass = Pass { new, sources: &new.reversed(old as u32, budget)?, budget };
        let hurrying = |_, length| if is_lost(length) { Effect::Settles } else { Effect::CountsDown };
        pass.run(&mut self.remoteness, |options| options.len(), hurrying)?;

        let remoteness = &self.remoteness;
        let lost_options =
            |options: &[u32]| options.iter().filter(|&&option| is_lost(remoteness[option as usize])).count();
        let delaying = |node: usize, length| match (is_lost(remoteness[old + node]), is_lost(length)) {
            (true, _) => Effect::Settles,
            (false, true) => Effect::CountsDown,
            (false, false) => Effect::None,
        };
        pass.run(&mut self.suspense, lost_options, delaying)
    }
}

struct Pass<'a> {
    new: &'a NewNodes,
    sources: &'a NewNodes,
    budget: &'a Budget,
}

impl Pass<'_> {
    /// Appends the new nodes' lengths. `count` says how many of a node's options must count down to settle it.
    fn run(
        &self,
        all: &mut Vec<u32>,
        count: impl Fn(&[u32]) -> usize,
        effect: impl Fn(usize, u32) -> Effect,
    ) -> Result<(), Stop> {
        let first_new = all.len();
        self.budget.reserve(all, self.new.len())?;
        all.resize(first_new + self.new.len(), ENDLESS);
        let (old, lengths) = all.split_at_mut(first_new);
        let mut waiting_for = Vec::new();
        let mut news = Vec::new();
        self.budget.reserve(&mut waiting_for, self.new.len())?;
        for (node, length) in lengths.iter_mut().enumerate() {
            let options = self.new.options(node);
            self.budget.spend(1 + options.len() as u64)?;
            self.budget.reserve(&mut news, 1 + options.len())?;
            waiting_for.push(count(options) as u32);
            if options.is_empty() {
                *length = self.new.won_at_once.binary_search(&(node as u32)).is_ok().into();
                news.push(Reverse((*length, News::From(node as u32))));
            }
            let old_lengths =
                options.iter().filter_map(|&option| old.get(option as usize)).filter(|&&length| length != ENDLESS);
            news.extend(old_lengths.map(|&length| Reverse((length, News::To(node as u32)))));
        }
        let mut news = BinaryHeap::from(news);
        while let Some(Reverse((length, item))) = news.pop() {
            let hearers = match &item {
                News::From(node) => self.sources.options(*node as usize),
                News::To(node) => std::slice::from_ref(node),
            };
            self.budget.spend(4 + hearers.len() as u64)?;
            for &hearer in hearers {
                let node = hearer as usize;
                let is_settled = lengths[node] == ENDLESS
                    && match effect(node, length) {
                        Effect::Settles => true,
                        Effect::CountsDown => {
                            waiting_for[node] -= 1;
                            waiting_for[node] == 0
                        }
                        Effect::None => false,
                    };
                if is_settled {
                    lengths[node] = length + 1;
                    news.push(Reverse((length + 1, News::From(hearer))));
                }
            }
        }
        Ok(())
    }
}
