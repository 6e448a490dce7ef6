//! Merges the states that accept the same words, by Moore's refinement, and numbers the rest in a fixed order.

use super::diagram::{Diagram, Link, Numbering};
use super::{Automaton, Made, State, Workshop};
use crate::base::budget::{Budget, Stop};

impl Workshop<'_> {
    pub(super) fn minimise(self, automaton: Automaton) -> Made {
        let mut classes: Vec<State> = automaton.accepts.iter().map(|&accepts| accepts.into()).collect();
        let mut count = 0;
        let mut diagram = Diagram::default();
        let mut refined = Numbering::default();
        let mut images: Vec<Link> = Vec::with_capacity(automaton.nodes.len());
        loop {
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
            if std::mem::replace(&mut count, refined.items.len()) == count {
                return quotient(&automaton, &classes, self.budget);
            }
        }
    }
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
