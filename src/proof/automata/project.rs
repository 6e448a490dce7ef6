//! "There exists": hides a track, and makes the result deterministic by the subset construction.
//!
//! The hidden number may be longer than the others. So the zeros that pad them must be allowed for: before the start if
//! the highest digit comes first, and after the end otherwise.

use std::rc::Rc;

use hashbrown::HashMap;

use super::diagram::{Bit, Diagram, LOOKUP, Link, Numbering};
use super::{Automaton, Made, Order, State, Track, Workshop};
use crate::base::budget::{Budget, Stop};

/// The most links to keep in all the sets together.
const MOST_MEMBERS: usize = 1 << 26;

struct Subsets<'a> {
    automaton: &'a Automaton,
    hidden: Track,
    budget: &'a Budget,
    rejecting: Option<Link>,
    accepting: Option<Link>,
    diagram: Diagram,
    /// Sorted sets of leaves.
    states: Numbering<Rc<[Link]>>,
    merged: HashMap<Rc<[Link]>, Link>,
    members: usize,
    /// For each node and then each state, the number of the last set that took it in.
    marks: Vec<u64>,
    sets: u64,
}

impl Workshop<'_> {
    pub(in crate::proof) fn project(self, automaton: &Automaton, hidden: Track) -> Made {
        let padding = padding_steps(automaton, hidden, self.budget)?;
        let mut start = vec![false; automaton.states()];
        start[0] = true;
        let mut accepting = automaton.accepts.clone();
        match self.system.order {
            Order::HighestFirst => spread(&mut start, padding),
            Order::LowestFirst => spread(&mut accepting, padding.into_iter().map(|(from, to)| (to, from)).collect()),
        }
        let mut subsets = Subsets {
            automaton,
            hidden,
            budget: self.budget,
            rejecting: automaton.sink(false).map(Link::to_state),
            accepting: automaton.sink(true).map(Link::to_state),
            diagram: Diagram::default(),
            states: Numbering::default(),
            merged: HashMap::new(),
            members: 0,
            marks: vec![0; automaton.nodes.len() + automaton.states()],
            sets: 0,
        };
        subsets.merge((0..).zip(start).filter(|pair| pair.1).map(|pair| Link::to_state(pair.0)).collect())?;
        let mut roots = Vec::new();
        let mut accepts = Vec::new();
        while let Some(set) = subsets.states.items.get(roots.len()).cloned() {
            let states = set.iter().filter_map(|leaf| leaf.state()).map(|state| state as usize);
            accepts.push(states.clone().any(|state| accepting[state]));
            roots.push(subsets.merge(states.map(|state| automaton.roots[state]).collect())?);
        }
        let tracks = automaton.tracks.iter().copied().filter(|track| *track != hidden).collect();
        self.minimise(Automaton { tracks, nodes: subsets.diagram.items, roots, accepts })
    }
}

/// The transitions on which all the tracks that stay read 0.
fn padding_steps(automaton: &Automaton, hidden: Track, budget: &Budget) -> Result<Vec<(State, State)>, Stop> {
    let mut steps = Vec::new();
    let mut visitor = vec![State::MAX; automaton.nodes.len()];
    let mut pending = Vec::new();
    for (from, &root) in (0..).zip(&automaton.roots) {
        pending.push(root);
        while let Some(link) = pending.pop() {
            budget.spend(1)?;
            if let Some(to) = link.state() {
                steps.push((from, to));
            } else if std::mem::replace(&mut visitor[link.index()], from) != from {
                let node = automaton.node(link);
                pending.push(node.low);
                pending.extend((node.bit.track() == hidden).then_some(node.high));
            }
        }
    }
    Ok(steps)
}

/// Marks all that the steps lead to from what is marked.
fn spread(marked: &mut [bool], mut steps: Vec<(State, State)>) {
    steps.sort_unstable();
    let mut pending: Vec<State> = (0..marked.len() as State).filter(|&state| marked[state as usize]).collect();
    while let Some(state) = pending.pop() {
        let first = steps.partition_point(|step| step.0 < state);
        for &(_, to) in steps[first..].iter().take_while(|step| step.0 == state) {
            if !std::mem::replace(&mut marked[to as usize], true) {
                pending.push(to);
            }
        }
    }
}

impl Subsets<'_> {
    /// The diagram that leads, for each choice of the digits that stay, to the set of all that the links can lead to.
    fn merge(&mut self, links: Vec<Link>) -> Result<Link, Stop> {
        let (set, bit) = self.past_hidden_bits(links)?;
        if let Some(&link) = self.merged.get(&set[..]) {
            return Ok(link);
        }
        self.members += set.len();
        if self.members > MOST_MEMBERS {
            return Err(self.budget.out_of_memory());
        }
        let set: Rc<[Link]> = set.into();
        let link = if bit == Bit::NONE {
            Link::to_state(self.states.number(set.clone(), self.budget)?)
        } else {
            let (lows, highs) = set.iter().map(|&link| self.automaton.node(link).branches(link, bit)).unzip();
            let low = self.merge(lows)?;
            let high = self.merge(highs)?;
            self.diagram.test(bit, low, high, self.budget)?
        };
        self.merged.insert(set, link);
        Ok(link)
    }

    /// Follows both branches of each hidden bit. Gives a sorted set, and the first bit that it tests.
    fn past_hidden_bits(&mut self, mut pending: Vec<Link>) -> Result<(Vec<Link>, Bit), Stop> {
        self.sets += 1;
        let mut set = Vec::with_capacity(pending.len());
        let mut first = Bit::NONE;
        let mut work = 5 * LOOKUP;
        while let Some(link) = pending.pop() {
            work += 1;
            if Some(link) == self.accepting {
                (set, first) = (vec![link], Bit::NONE);
                break;
            }
            let place = link.state().map_or(link.index(), |state| self.automaton.nodes.len() + state as usize);
            if Some(link) == self.rejecting || std::mem::replace(&mut self.marks[place], self.sets) == self.sets {
                continue;
            }
            let node = self.automaton.node(link);
            if node.bit.track() == self.hidden {
                pending.extend([node.low, node.high]);
            } else {
                first = first.min(node.bit);
                set.push(link);
            }
        }
        self.budget.spend(work + set.len() as u64)?;
        set.sort_unstable();
        Ok((set, first))
    }
}
