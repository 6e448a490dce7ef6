//! And, or and not.

use hashbrown::HashMap;

use super::diagram::{Diagram, LOOKUP, Link, Numbering};
use super::{Automaton, Made, State, Track, Workshop};
use crate::base::budget::{Budget, Stop};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) enum Connective {
    And,
    Or,
}

impl Connective {
    /// The verdict of one side that decides the whole.
    pub(in crate::proof) fn deciding(self) -> bool {
        self == Self::Or
    }
}

struct Product<'a> {
    sides: [&'a Automaton; 2],
    /// The leaf of each side from which the verdict is decided.
    deciding: [Option<Link>; 2],
    budget: &'a Budget,
    diagram: Diagram,
    /// `None` is the state in which the verdict is decided.
    pairs: Numbering<Option<(State, State)>>,
    joined: HashMap<(Link, Link), Link>,
}

impl Workshop<'_> {
    pub(in crate::proof) fn join(self, left: &Automaton, right: &Automaton, connective: Connective) -> Made {
        let joined = self.product(left, right, connective)?;
        if connective == Connective::And {
            return Ok(joined);
        }
        // Each side has accepted any digits on the tracks that only the other has.
        let is_shared = |track: &Track| left.tracks.contains(track) && right.tracks.contains(track);
        let unshared: Vec<Track> = joined.tracks.iter().copied().filter(|track| !is_shared(track)).collect();
        self.with_valid_digits(joined, &unshared)
    }

    pub(in crate::proof) fn complement(self, automaton: &Automaton) -> Made {
        self.budget.spend(automaton.nodes.len() as u64 / 4)?;
        let mut opposite = automaton.clone();
        opposite.accepts.iter_mut().for_each(|accepts| *accepts = !*accepts);
        self.with_valid_digits(opposite, &automaton.tracks)
    }

    pub(super) fn product(self, left: &Automaton, right: &Automaton, connective: Connective) -> Made {
        let deciding = connective.deciding();
        let mut product = Product {
            sides: [left, right],
            deciding: [left, right].map(|side| side.sink(deciding).map(Link::to_state)),
            budget: self.budget,
            diagram: Diagram::default(),
            pairs: Numbering::default(),
            joined: HashMap::new(),
        };
        product.join(Link::to_state(0), Link::to_state(0))?;
        let mut roots = Vec::new();
        let mut accepts = Vec::new();
        while let Some(&pair) = product.pairs.items.get(roots.len()) {
            let Some((a, b)) = pair.map(|(a, b)| (a as usize, b as usize)) else {
                roots.push(Link::to_state(roots.len() as State));
                accepts.push(deciding);
                continue;
            };
            roots.push(product.join(left.roots[a], right.roots[b])?);
            accepts.push(if left.accepts[a] == deciding { deciding } else { right.accepts[b] });
        }
        let mut tracks = [&left.tracks[..], &right.tracks].concat();
        tracks.sort_unstable();
        tracks.dedup();
        self.minimise(Automaton { tracks, nodes: product.diagram.items, roots, accepts })
    }
}

impl Product<'_> {
    fn join(&mut self, left: Link, right: Link) -> Result<Link, Stop> {
        if self.deciding[0] == Some(left) || self.deciding[1] == Some(right) {
            return self.pairs.number(None, self.budget).map(Link::to_state);
        }
        if let Some(pair) = left.state().zip(right.state()) {
            return self.pairs.number(Some(pair), self.budget).map(Link::to_state);
        }
        self.budget.spend(2 * LOOKUP)?;
        if let Some(&link) = self.joined.get(&(left, right)) {
            return Ok(link);
        }
        let nodes = [self.sides[0].node(left), self.sides[1].node(right)];
        let bit = nodes[0].bit.min(nodes[1].bit);
        let (left_low, left_high) = nodes[0].branches(left, bit);
        let (right_low, right_high) = nodes[1].branches(right, bit);
        let low = self.join(left_low, right_low)?;
        let high = self.join(left_high, right_high)?;
        let link = self.diagram.test(bit, low, high, self.budget)?;
        self.joined.insert((left, right), link);
        Ok(link)
    }
}
