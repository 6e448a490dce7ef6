//! Misère play from its definition: a search in which every node is a whole sum.

use super::forms::Genus;
use super::search::{Labelling, Marks};
use crate::base::problem::Fallible;
use crate::engine::common::{PartGraph, SumIds};
use crate::position::Position;

/// What is kept from one question to the next.
#[derive(Default)]
pub(super) struct WholeSums {
    sums: SumIds,
    genera: Marks<Genus>,
    finite_parts: Marks<Finite>,
}

pub(super) struct PlainSearch<'a, 'g> {
    pub graph: &'a mut PartGraph<'g>,
    pub known: &'a mut WholeSums,
}

/// All play from the part ends. A cycle that adds parts each time round would never repeat a whole sum.
#[derive(Clone)]
struct Finite;

impl<'g> Labelling<'g, Finite> for PlainSearch<'_, 'g> {
    fn graph(&self) -> &PartGraph<'g> {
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
    fn graph(&self) -> &PartGraph<'g> {
        self.graph
    }

    fn marks(&mut self) -> &mut Marks<Genus> {
        &mut self.known.genera
    }

    fn attempt(&mut self, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Genus>> {
        let budget = &self.graph.context.budget;
        let options = self.known.sums.options(node, self.graph)?;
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
        let root = self.known.sums.id(&mut terms, &self.graph.context.budget)?;
        self.label(root)
    }
}
