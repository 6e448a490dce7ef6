//! The values of loopy games. Each question adds the positions that it newly reaches to one labelled graph.

mod retrograde;

use hashbrown::HashSet;

use super::common::part_ids::{MANY_PARTS, NOTHING, PartIds};
use super::loopy::retrograde::{Graph, Labels, ProgressKey};
use super::{Engine, Grundy};
use crate::base::problem::Fallible;
use crate::position::{Flow, Keep, Part, Position};

/// A part's number is its node. Between questions, every node is labelled.
#[derive(Default)]
pub(super) struct State {
    /// The games that have been asked about.
    games: HashSet<usize>,
    parts: PartIds,
    labels: Labels,
}

impl Engine {
    /// The part must exist.
    pub(super) fn loopy_value(&mut self, part: Part) -> Fallible<Grundy> {
        if self.interp.wins_at_once(part)? {
            return Ok(Grundy::Win);
        }
        if self.loopy.games.insert(part.instance.id) {
            self.config.note(part.instance, || "using backward analysis, as the game is loopy".into());
            if self.loopy.parts.len() > MANY_PARTS {
                (self.loopy.parts, self.loopy.labels) = Default::default();
            }
        }
        let node = self.labelled_node(part)?;
        let labels = &self.loopy.labels;
        Ok(match labels.value(node) {
            Some(value) => Grundy::Number(value.into()),
            None => Grundy::Infinite(labels.option_values(node).map(u64::from).collect()),
        })
    }

    /// Ranks the winning move from a part to one of its options.
    pub(super) fn loopy_progress(&mut self, from: Part, to: &Position) -> Fallible<ProgressKey> {
        if !from.instance.loopy {
            return Ok(ProgressKey::Ordinary);
        }
        let from = self.labelled_node(from)?;
        let to = to.single().map_or(Ok(NOTHING), |part| self.labelled_node(part))?;
        let weight = |node| (self.loopy.labels.value(node), self.loopy.labels.rank(node));
        Ok(ProgressKey::loopy(weight(from), weight(to)))
    }

    fn labelled_node(&mut self, part: Part) -> Fallible<u32> {
        let node = self.loopy.parts.id(part, &self.budget)?;
        if node as usize >= self.loopy.labels.len() {
            // A failure would leave nodes without labels.
            self.label_new_nodes(part).inspect_err(|_| self.loopy = State::default())?;
        }
        Ok(node)
    }

    fn label_new_nodes(&mut self, root: Part) -> Fallible<()> {
        /// Smaller graphs are done before their progress could be shown.
        const SHOWN_FROM: usize = 1 << 14;
        let Self { loopy: State { parts, labels, .. }, interp, budget, .. } = self;
        let (mut graph, mut options) = (Graph::new(), Vec::new());
        while labels.len() + graph.len() < parts.len() {
            let node = (labels.len() + graph.len()) as u32;
            options.clear();
            if node != NOTHING {
                let from = parts.get(node, interp.world());
                let _ = interp.options(from.part(), Keep::Safe, &mut |option| {
                    budget.reserve(&mut options, 1)?;
                    options.push(option.single().map_or(Ok(NOTHING), |part| parts.id(part, budget))?);
                    Ok(Flow::Continue(()))
                })?;
            }
            budget.spend(1 + options.len() as u64)?;
            options.sort_unstable();
            options.dedup();
            graph.push_node(&options, budget)?;
            if graph.len() == SHOWN_FROM {
                budget.begin(root.instance.to_string(), "positions", None);
            }
            if graph.len() >= SHOWN_FROM {
                budget.advance_to(graph.len() as u64);
            }
        }
        labels.extend(&graph, budget)?;
        if graph.len() >= SHOWN_FROM {
            budget.finish();
        }
        Ok(())
    }
}
