//! Remoteness and suspense. Neither adds up over parts, so each node is a whole sum.
//!
//! Without cycles and failures, one `descent` finds both. Otherwise a `region` of the graph is labelled `backward`.

mod backward;
mod descent;
mod nodes;
mod region;

use crate::base::problem::Fallible;
use crate::engine::common::{Advice, Context, EngineFault, PartGraph, PartIds, Play, subject};
use crate::engine::thresholds::MANY_PARTS;
use crate::position::{Part, Position, Rules};
use backward::ENDLESS;
use descent::Descent;
use nodes::{Figures, NodeRecords, Nodes};

/// The number of moves that are left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// When the winner hurries, and the loser delays.
    Remoteness,
    /// When the winner delays, and the loser hurries.
    Suspense,
}

#[derive(Default)]
pub(crate) struct LengthRecords {
    parts: PartIds,
    nodes: NodeRecords,
    descent: Descent,
}

pub(crate) struct Lengths<'a> {
    pub(in crate::engine) context: &'a Context,
    pub(in crate::engine) rules: &'a mut dyn Rules,
    pub(in crate::engine) records: &'a mut LengthRecords,
}

struct AnyPlay;

impl Play for AnyPlay {
    fn admit(&self, _: Part) -> Fallible<()> {
        Ok(())
    }

    fn advice(&self, _: Part, _: &Context) -> Advice {
        Advice::LengthPattern
    }
}

impl Lengths<'_> {
    /// `None` if the position has no outcome, as play can go round a cycle.
    pub(crate) fn of(&mut self, position: &Position, length: Length) -> Fallible<Option<u32>> {
        self.rules.require_exists(position)?;
        let Figures { remoteness, suspense } = self.figures(position, length)?;
        match length {
            _ if remoteness == ENDLESS => Ok(None),
            Length::Remoteness => Ok(Some(remoteness)),
            Length::Suspense if suspense != ENDLESS => Ok(Some(suspense)),
            Length::Suspense => Err(EngineFault::EndlessDelay { position: subject(position) }.into()),
        }
    }

    fn figures(&mut self, position: &Position, length: Length) -> Fallible<Figures> {
        let held_much = self.records.parts.len() > MANY_PARTS;
        let is_loopy = position.terms().any(|(part, _)| part.instance.loopy);
        self.work_out(position, length, is_loopy).or_else(|problem| {
            // A failure may leave a line of play marked, and most of the memory taken.
            *self.records = LengthRecords::default();
            match problem.is_out_of_memory() {
                true if held_much => self.figures(position, length),
                true if is_loopy => Err(EngineFault::Undecided { part: subject(position) }.into()),
                _ => Err(problem),
            }
        })
    }

    fn work_out(&mut self, position: &Position, length: Length, is_loopy: bool) -> Fallible<Figures> {
        let LengthRecords { parts, nodes: records, descent } = self.records;
        let mut nodes = Nodes::new(PartGraph::new(self.context, self.rules, parts, &AnyPlay), records);
        let root = nodes.of(position)?;
        if !is_loopy && !nodes.figures(root).has(length) {
            descent.run(root, &mut nodes)?;
        }
        if !nodes.figures(root).has(length) {
            region::settle(root, length, &mut nodes)?;
        }
        nodes.finish();
        Ok(nodes.figures(root))
    }
}
