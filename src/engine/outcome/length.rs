//! Remoteness and suspense. Neither adds up over parts, so each node is a whole sum.

use super::backward::{ENDLESS, KnownLengths, NewNodes};
use crate::base::problem::Fallible;
use crate::engine::common::{Advice, Context, EngineFault, PartGraph, PartIds, Play, SumIds, Term, subject};
use crate::engine::thresholds::{MANY_PARTS, STEPS_PER_POSITION};
use crate::position::{Part, Position, Rules};

/// Smaller graphs are done before their progress could be shown.
const SHOWN_FROM: usize = 1 << 14;

/// The number of moves that are left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    /// When the winner hurries, and the loser delays.
    Remoteness,
    /// When the winner delays, and the loser hurries.
    Suspense,
}

/// Between questions, every sum has its lengths.
#[derive(Default)]
pub(crate) struct LengthRecords {
    parts: PartIds,
    sums: SumIds,
    lengths: KnownLengths,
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
        let sum = self.labelled(position)? as usize;
        let KnownLengths { remoteness, suspense } = &self.records.lengths;
        match length {
            _ if remoteness[sum] == ENDLESS => Ok(None),
            Length::Remoteness => Ok(Some(remoteness[sum])),
            Length::Suspense if suspense[sum] != ENDLESS => Ok(Some(suspense[sum])),
            Length::Suspense => Err(EngineFault::EndlessDelay { position: subject(position) }.into()),
        }
    }

    fn labelled(&mut self, position: &Position) -> Fallible<u32> {
        let held_much = self.records.lengths.len() > MANY_PARTS;
        self.label(position).or_else(|problem| {
            // A failure leaves sums without lengths.
            *self.records = LengthRecords::default();
            if held_much && problem.is_out_of_memory() { self.labelled(position) } else { Err(problem) }
        })
    }

    fn label(&mut self, position: &Position) -> Fallible<u32> {
        let budget = &self.context.budget;
        let LengthRecords { parts, sums, lengths } = self.records;
        let mut graph = PartGraph::new(self.context, self.rules, parts, &AnyPlay);
        let terms = position.terms().map(|(part, copies)| Ok((graph.node(part)?, copies as u64)));
        let root = sums.id(&mut terms.collect::<Fallible<_>>()?, budget)?;
        let mut new = NewNodes::default();
        while lengths.len() + new.len() < sums.len() {
            budget.spend(STEPS_PER_POSITION)?;
            let sum = (lengths.len() + new.len()) as u32;
            if is_won_at_once(sums.terms(sum), &mut graph)? {
                new.push(None, budget)?;
            } else {
                let mut options = sums.options(sum, &mut graph)?;
                options.sort_unstable();
                options.dedup();
                new.push(Some(&options), budget)?;
            }
            if new.len() == SHOWN_FROM {
                budget.begin("the length of play".into(), "positions", None);
            }
            if new.len() >= SHOWN_FROM {
                budget.advance_to(new.len() as u64);
            }
        }
        lengths.extend(&new, budget)?;
        if new.len() >= SHOWN_FROM {
            budget.finish();
        }
        Ok(root)
    }
}

fn is_won_at_once(terms: &[Term], graph: &mut PartGraph) -> Fallible<bool> {
    for &(node, _) in terms {
        if graph.rules.wins_at_once(graph.part(node).part())? {
            return Ok(true);
        }
    }
    Ok(false)
}
