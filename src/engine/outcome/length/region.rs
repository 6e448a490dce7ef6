//! The length of play where the graph has cycles or failures, or no end.
//!
//! A region around the root is labelled twice. With all that is unknown left out, each node gets the most that its
//! remoteness can be. With all that is unknown taken as both won and lost at once, it gets the least. Where the two
//! agree, nothing outside the region can change them. Suspense needs the whole graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::Length;
use super::backward::{Backward, ENDLESS, Given};
use super::nodes::{Figures, Listing, Node, Nodes};
use crate::base::problem::{Fallible, Problem};
use crate::engine::outcome::growth::Growth;

/// The member that stands for every option that fails.
const FAILED: u32 = 0;

struct Region<'r, 'a> {
    nodes: &'r mut Nodes<'a>,
    length: Length,
    /// The nodes in the order in which they were met, each with its lengths if those need no options.
    members: Vec<Member>,
    places: HashMap<Node, u32>,
    moves: Vec<(u32, u32)>,
    /// The first member that may be unlisted.
    next: usize,
    failure: Option<Problem>,
}

#[derive(Clone, Copy)]
struct Member {
    node: Node,
    is_listed: bool,
    has_options: bool,
}

/// Gives the root that length, and as many other nodes as it can.
pub(super) fn settle(root: Node, length: Length, nodes: &mut Nodes) -> Fallible<()> {
    let mut growth = Growth::default();
    // Each region starts afresh, so as not to pass through the nodes that the last one settled.
    while !nodes.figures(root).has(length) {
        let failed = Member { node: 0, is_listed: false, has_options: false };
        let (members, places) = (vec![failed], HashMap::new());
        let mut region = Region { nodes, length, members, places, moves: Vec::new(), next: 1, failure: None };
        region.place_of(root)?;
        if region.spread_out(&mut growth)? {
            region.label(true)?;
            return region.failure.filter(|_| !region.nodes.figures(root).has(length)).map_or(Ok(()), Err);
        }
        region.add_smallest(growth.nodes() / 2)?;
        region.label(false)?;
    }
    Ok(())
}

impl Region<'_, '_> {
    fn place_of(&mut self, node: Node) -> Fallible<u32> {
        let budget = self.nodes.budget();
        if self.places.len() == self.places.capacity() {
            budget.require(2 * self.places.len() as u128, size_of::<(Node, u32)>())?;
        }
        let place = *self.places.entry(node).or_insert(self.members.len() as u32);
        if place as usize == self.members.len() {
            budget.reserve(&mut self.members, 1)?;
            self.members.push(Member {
                node,
                is_listed: self.nodes.figures(node).has(self.length),
                has_options: false,
            });
        }
        Ok(place)
    }

    fn list(&mut self, place: usize) -> Fallible<()> {
        let node = self.members[place].node;
        let listing = self.nodes.list(node)?;
        let first_move = self.moves.len();
        self.nodes.budget().reserve(&mut self.moves, self.nodes.options().len() + 1)?;
        for index in 0..self.nodes.options().len() {
            let option = self.place_of(self.nodes.options()[index])?;
            self.moves.push((place as u32, option));
        }
        match listing {
            Listing::WonAtOnce => self.nodes.set(node, Figures::both(1))?,
            Listing::Whole if self.moves.len() == first_move => self.nodes.set(node, Figures::both(0))?,
            Listing::Whole => {}
            Listing::Failed(problem) if self.length == Length::Suspense => return Err(problem),
            Listing::Failed(problem) => {
                self.failure.get_or_insert(problem);
                self.moves.push((place as u32, FAILED));
            }
        }
        self.members[place] = Member { node, is_listed: true, has_options: self.moves.len() > first_move };
        Ok(())
    }

    /// Lists members, the nearest first, until a review is due. Gives whether it has listed them all.
    fn spread_out(&mut self, growth: &mut Growth) -> Fallible<bool> {
        while let Some(&Member { node, is_listed, .. }) = self.members.get(self.next) {
            self.next += 1;
            if !is_listed {
                self.list(self.next - 1)?;
                growth.meet(self.nodes.size(node));
                if growth.count_node() && self.length == Length::Remoteness {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Lists so many more, the smallest first. In an endless graph, that is where play tends to end.
    fn add_smallest(&mut self, count: usize) -> Fallible<()> {
        let mut frontier = BinaryHeap::new();
        for _ in 0..count {
            for place in (self.next..self.members.len()).filter(|&place| !self.members[place].is_listed) {
                frontier.push(Reverse((self.nodes.size(self.members[place].node), place)));
            }
            self.next = self.members.len();
            let Some(Reverse((_, place))) = frontier.pop() else { break };
            self.list(place)?;
        }
        Ok(())
    }

    /// The members that have a length without their options.
    fn given(&self, length: fn(Figures) -> u32) -> Vec<Given> {
        let ends = (0..).zip(&self.members).filter(|(_, member)| member.is_listed && !member.has_options);
        let lengths = ends.map(|(place, member)| (length(self.nodes.figures(member.node)), place));
        lengths.filter(|&(length, _)| length != ENDLESS).collect()
    }

    fn label(&mut self, is_whole: bool) -> Fallible<()> {
        let backward = Backward::new(self.members.len(), &self.moves, self.nodes.budget())?;
        let mut given = self.given(|figures| figures.remoteness);
        let most = backward.remoteness(given.clone())?;
        let mut least = None;
        if !is_whole || self.failure.is_some() {
            let unknown = (0..).zip(&self.members).filter(|(_, member)| !member.is_listed);
            given.extend(unknown.flat_map(|(place, _)| [(0, place), (1, place)]));
            least = Some(backward.remoteness(given)?);
        }
        let suspense = (self.length == Length::Suspense)
            .then(|| backward.suspense(self.given(|figures| figures.suspense), &most))
            .transpose()?;
        for (place, member) in self.members.iter().enumerate().filter(|(_, member)| member.has_options) {
            if least.as_ref().is_none_or(|least| least[place] == most[place]) {
                let remoteness = most[place][0].min(most[place][1]);
                let suspense = suspense.as_ref().map_or(Figures::UNKNOWN.suspense, |suspense| suspense[place]);
                self.nodes.set(member.node, Figures { remoteness, suspense })?;
            }
        }
        Ok(())
    }
}
