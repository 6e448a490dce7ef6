//! Misère play from its definition: a search in which every node is a whole sum.

use super::forms::Genus;
use super::graph::Graph;
use super::search::{Labelling, Marks};
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::engine::common::Interner;
use crate::position::Position;

/// What is kept from one question to the next.
pub(super) struct WholeSums {
    /// Each is a sorted list of parts with their copies.
    sums: Interner<(u32, u64)>,
    genera: Marks<Genus>,
    finite_parts: Marks<Finite>,
}

impl Default for WholeSums {
    fn default() -> Self {
        Self { sums: Interner::new(), genera: Marks::default(), finite_parts: Marks::default() }
    }
}

pub(super) struct PlainSearch<'a, 'g> {
    pub graph: &'a mut Graph<'g>,
    pub known: &'a mut WholeSums,
}

/// All play from the part ends. A cycle that adds parts each time round would never repeat a whole sum.
#[derive(Clone)]
struct Finite;

impl<'g> Labelling<'g, Finite> for PlainSearch<'_, 'g> {
    fn graph(&self) -> &Graph<'g> {
        self.graph
    }

    fn marks(&mut self) -> &mut Marks<Finite> {
        &mut self.known.finite_parts
    }

    fn attempt(&mut self, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Finite>> {
        let options = self.graph.options(node)?;
        Ok(self.known.finite_parts.cover(&options, waiting, &self.graph.context.budget)?.then_some(Finite))
    }
}

impl<'g> Labelling<'g, Genus> for PlainSearch<'_, 'g> {
    fn graph(&self) -> &Graph<'g> {
        self.graph
    }

    fn marks(&mut self) -> &mut Marks<Genus> {
        &mut self.known.genera
    }

    fn attempt(&mut self, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Genus>> {
        let budget = &self.graph.context.budget;
        let sum = self.known.sums.get(node).to_vec();
        let mut options = Vec::new();
        let mut terms = Vec::new();
        for (index, &(part, _)) in sum.iter().enumerate() {
            for result in self.graph.options(part)?.iter() {
                budget.spend(sum.len() as u64)?;
                terms.clone_from(&sum);
                terms[index].1 -= 1;
                terms.extend_from_slice(result);
                budget.reserve(&mut options, 1)?;
                options.push(self.sum_node(&mut terms)?);
            }
        }
        let genera = &self.known.genera;
        waiting.extend(options.iter().filter(|&&option| genera.get(option).is_none()));
        if !waiting.is_empty() {
            return Ok(None);
        }
        Ok(Some(Genus::of_game(options.iter().filter_map(|&option| genera.get(option)), budget)?))
    }
}

impl PlainSearch<'_, '_> {
    pub(super) fn genus(mut self, position: &Position) -> Fallible<Genus> {
        let mut terms = Vec::new();
        for (part, copies) in position.terms() {
            let node = self.graph.node(part)?;
            let Finite = self.label(node)?;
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
        Ok(self.known.sums.intern(terms, &self.graph.context.budget)?)
    }
}
