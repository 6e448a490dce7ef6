//! Merges the states that accept the same words, by Moore's refinement, and numbers the rest in a fixed order.

use super::diagram::{Diagram, Link, Numbering};
use super::{Automaton, Made, State, Workshop};
use crate::base::budget::{Budget, Stop};

/// A large constant makes a long chain of states, which refinement would split one at a time. Their distances from
/// acceptance split them at once.
const ROUNDS_BEFORE_DISTANCES: usize = 3;

impl Workshop<'_> {
    pub(super) fn minimise(self, automaton: Automaton) -> Made {
        let mut classes: Vec<State> = automaton.accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut count = 0;
        let mut diagram = Diagram::default();
        let mut refined = Numbering::default();
        let mut images: Vec<Link> = Vec::with_capacity(automaton.nodes.len());
        for round in 0.. {
            if round == ROUNDS_BEFORE_DISTANCES {
                refined.clear();
                let distances = classes.iter().zip(distances(&automaton, self.budget)?);
                let behaviours = distances.map(|(&class, distance)| (class, Link::to_state(distance)));
                classes =
                    behaviours.map(|behaviour| refined.number(behaviour, self.budget)).collect::<Result<_, _>>()?;
                count = refined.items.len();
            }
            diagram.clear();
            refined.clear();
            images.clear();
            let image = |images: &[Link], link: Link| match link.state() {
                Some(state) => Link::to_state(classes[state as usize]),
                None => images[link.index()],
            };
            self.budget.spend(automaton.nodes.len() as u64 / 2)?;
            for node in &automaton.nodes {
                images.push(diagram.test(
                    node.bit,
                    image(&images, node.low),
                    image(&images, node.high),
                    self.budget,
                )?);
            }
            let behaviours = automaton.roots.iter().zip(&classes).map(|(&root, &class)| (class, image(&images, root)));
            classes = behaviours.map(|behaviour| refined.number(behaviour, self.budget)).collect::<Result<_, _>>()?;
            if std::mem::replace(&mut count, refined.items.len()) == count || count == classes.len() {
                break;
            }
        }
        quotient(&automaton, &classes, self.budget)
    }
}

/// For each state, one more than the length of the shortest word that it accepts, or 0.
fn distances(automaton: &Automaton, budget: &Budget) -> Result<Vec<u32>, Stop> {
    // The states and then the nodes are the vertices, each with a linked list of those that lead to it.
    let states = automaton.states();
    let vertex = |link: Link| link.state().map_or(states + link.index(), |state| state as usize);
    let branches = automaton
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(index, node)| [node.low, node.high].map(|to| (states + index, to)));
    let mut latest = vec![u32::MAX; states + automaton.nodes.len()];
    budget.spend(2 * latest.len() as u64)?;
    let mut edges = Vec::new();
    for (from, to) in automaton.roots.iter().copied().enumerate().chain(branches) {
        edges.push((from as u32, std::mem::replace(&mut latest[vertex(to)], edges.len() as u32)));
    }
    let mut distances = vec![0; latest.len()];
    let mut layer: Vec<usize> = (0..states).filter(|&state| automaton.accepts[state]).collect();
    layer.iter().for_each(|&state| distances[state] = 1);
    for distance in 2.. {
        let mut pending = std::mem::take(&mut layer);
        if pending.is_empty() {
            break;
        }
        while let Some(reached) = pending.pop() {
            let mut edge = latest[reached];
            while let Some(&(from, earlier)) = edges.get(edge as usize) {
                let from = from as usize;
                if distances[from] == 0 {
                    distances[from] = distance;
                    if from < states { &mut layer } else { &mut pending }.push(from);
                }
                edge = earlier;
            }
        }
    }
    distances.truncate(states);
    Ok(distances)
}

struct Quotient<'a> {
    automaton: &'a Automaton,
    classes: &'a [State],
    budget: &'a Budget,
    diagram: Diagram,
    images: Vec<Option<Link>>,
    /// The new state of each class that has been met.
    states: Vec<Option<State>>,
    /// An old state for each new one.
    members: Vec<State>,
}

fn quotient(automaton: &Automaton, classes: &[State], budget: &Budget) -> Made {
    let mut quotient = Quotient {
        automaton,
        classes,
        budget,
        diagram: Diagram::default(),
        images: vec![None; automaton.nodes.len()],
        states: vec![None; classes.len()],
        members: Vec::new(),
    };
    quotient.image(Link::to_state(0))?;
    let mut roots = Vec::new();
    while let Some(&member) = quotient.members.get(roots.len()) {
        roots.push(quotient.image(automaton.roots[member as usize])?);
    }
    let accepts = quotient.members.iter().map(|&member| automaton.accepts[member as usize]).collect();
    Ok(Automaton { tracks: automaton.tracks.clone(), nodes: quotient.diagram.items, roots, accepts })
}

impl Quotient<'_> {
    fn image(&mut self, link: Link) -> Result<Link, Stop> {
        if let Some(state) = link.state() {
            return Ok(Link::to_state(*self.states[self.classes[state as usize] as usize].get_or_insert_with(|| {
                self.members.push(state);
                self.members.len() as State - 1
            })));
        }
        if let Some(image) = self.images[link.index()] {
            return Ok(image);
        }
        let node = self.automaton.node(link);
        let low = self.image(node.low)?;
        let high = self.image(node.high)?;
        let image = self.diagram.test(node.bit, low, high, self.budget)?;
        self.images[link.index()] = Some(image);
        Ok(image)
    }
}
