//! Moves an automaton to other tracks.

use hashbrown::HashMap;

use super::diagram::{Bit, Diagram, LOOKUP, Link, Node, node_at};
use super::{Automaton, Made, Track, Workshop};
use crate::base::budget::{Budget, Stop};

struct Reordering<'a> {
    budget: &'a Budget,
    diagram: Diagram,
    placed: HashMap<Node, Link>,
}

impl Workshop<'_> {
    /// Two tracks may get the same name, and then hold the same number.
    pub(in crate::proof) fn rename(self, automaton: &Automaton, name: &dyn Fn(Track) -> Track) -> Made {
        let renamed = |bit: Bit| Bit::of(name(bit.track()), bit.place());
        let mut tracks: Vec<Track> = automaton.tracks.iter().map(|&track| name(track)).collect();
        self.budget.spend(automaton.nodes.len() as u64)?;
        if tracks.is_sorted_by(|a, b| a < b) {
            let nodes = automaton.nodes.iter().map(|&node| Node { bit: renamed(node.bit), ..node }).collect();
            return Ok(Automaton { tracks, nodes, roots: automaton.roots.clone(), accepts: automaton.accepts.clone() });
        }
        let mut reordering = Reordering { budget: self.budget, diagram: Diagram::default(), placed: HashMap::new() };
        let mut images = Vec::new();
        let image = |images: &[Link], link: Link| if link.state().is_some() { link } else { images[link.index()] };
        for node in &automaton.nodes {
            let node = Node { bit: renamed(node.bit), low: image(&images, node.low), high: image(&images, node.high) };
            images.push(reordering.place(node)?);
        }
        tracks.sort_unstable();
        tracks.dedup();
        let roots = automaton.roots.iter().map(|&root| image(&images, root)).collect();
        self.minimise(Automaton { tracks, nodes: reordering.diagram.items, roots, accepts: automaton.accepts.clone() })
    }
}

impl Reordering<'_> {
    /// Sinks a test to its place in the order, as its branches may test earlier bits or the same one.
    fn place(&mut self, node: Node) -> Result<Link, Stop> {
        let [low, high] = [node.low, node.high].map(|link| node_at(&self.diagram.items, link));
        let first = node.bit.min(low.bit).min(high.bit);
        let (low_low, low_high) = low.branches(node.low, first);
        let (high_low, high_high) = high.branches(node.high, first);
        if first == node.bit {
            return self.diagram.test(first, low_low, high_high, self.budget);
        }
        self.budget.spend(2 * LOOKUP)?;
        if let Some(&link) = self.placed.get(&node) {
            return Ok(link);
        }
        let low = self.place(Node { low: low_low, high: high_low, ..node })?;
        let high = self.place(Node { low: low_high, high: high_high, ..node })?;
        let link = self.diagram.test(first, low, high, self.budget)?;
        self.placed.insert(node, link);
        Ok(link)
    }
}
