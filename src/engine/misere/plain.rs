//! Misère play from its definition: a search in which every node is a whole sum.

use super::forms::Genus;
use super::search::{Label, Marks};
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::engine::Engine;
use crate::engine::common::interner::Interner;
use crate::position::Position;

pub(super) struct State {
    /// Each is a sorted list of parts with their copies.
    sums: Interner<(u32, u64)>,
    genera: Marks<Genus>,
    finite_parts: Marks<Finite>,
}

impl Default for State {
    fn default() -> Self {
        Self { sums: Interner::new(), genera: Marks::default(), finite_parts: Marks::default() }
    }
}

/// All play from the part ends. A cycle that adds parts each time round would never repeat a whole sum.
#[derive(Clone)]
struct Finite;

impl Label for Finite {
    fn marks(state: &mut super::State) -> &mut Marks<Self> {
        &mut state.plain.finite_parts
    }

    fn attempt(engine: &mut Engine, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        let options = engine.options_of(node)?;
        Ok(engine.are_labelled::<Self>(&options, waiting)?.then_some(Self))
    }
}

impl Label for Genus {
    fn marks(state: &mut super::State) -> &mut Marks<Self> {
        &mut state.plain.genera
    }

    fn attempt(engine: &mut Engine, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        let sum = engine.misere.plain.sums.get(node).to_vec();
        let budget = &engine.budget.clone();
        let (mut options, mut terms) = (Vec::new(), Vec::new());
        for (index, &(part, _)) in sum.iter().enumerate() {
            for result in engine.options_of(part)?.iter() {
                budget.spend(sum.len() as u64)?;
                terms.clone_from(&sum);
                terms[index].1 -= 1;
                terms.extend_from_slice(result);
                engine.budget.reserve(&mut options, 1)?;
                options.push(engine.sum_node(&mut terms)?);
            }
        }
        let genera = &engine.misere.plain.genera;
        waiting.extend(options.iter().filter(|&&option| genera.get(option).is_none()));
        if !waiting.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self::of_game(options.iter().filter_map(|&option| genera.get(option)), budget)?))
    }
}

impl Engine {
    pub(super) fn plain_genus(&mut self, position: &Position) -> Fallible<Genus> {
        let mut terms = Vec::new();
        for (part, copies) in position.terms() {
            let node = self.misere.parts.id(part, &self.budget)?;
            self.label::<Finite>(node)?;
            terms.push((node, copies as u64));
        }
        let root = self.sum_node(&mut terms)?;
        self.label(root)
    }

    fn sum_node(&mut self, terms: &mut Vec<(u32, u64)>) -> Fallible<u32> {
        terms.sort_unstable();
        for index in 1..terms.len() {
            if terms[index - 1].0 == terms[index].0 {
                let earlier = std::mem::take(&mut terms[index - 1].1);
                terms[index].1 = terms[index].1.checked_add(earlier).ok_or(Undefined::Overflow)?;
            }
        }
        terms.retain(|term| term.1 > 0);
        Ok(self.misere.plain.sums.intern(terms, &self.budget)?)
    }
}
