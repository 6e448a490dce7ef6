//! Misère play. Each part is reduced to one of the `forms`, whose sums have known values.
//!
//! `search` labels parts from the labels of their options: with their forms or, where that is
//! enough, their values alone (`labels`). `repeats` answers large heaps without a search, and `plain` searches whole
//! sums instead. Who wins a lone part is left to the pruned search, with a `referee` of misère play.

mod forms;
mod labels;
mod moves;
mod plain;
mod referee;
mod repeats;
mod search;
mod sums;

use hashbrown::HashSet;

use super::common::{Advice, Context, Moves, PartGraph, PartIds, Play};
use super::outcome::OutcomeRecords;
use super::thresholds::MANY_PARTS;
use super::value::ClosedForm;
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::ir::faults::Misuse;
use crate::position::{Part, Position, Rules};
use labels::{Labeller, Labels};
use moves::MisereMoves;
use plain::WholeSums;
use sums::Sums;

/// What has been learnt in misère play.
#[derive(Default)]
pub(super) struct MisereRecords {
    /// The games that have been asked about.
    games: HashSet<usize>,
    parts: PartIds,
    labels: Labels,
    whole_sums: WholeSums,
    /// The steps that earlier questions took, as a measure of what they left behind.
    steps: u64,
}

pub(crate) struct Misere<'a> {
    pub(super) context: &'a Context,
    pub(super) rules: &'a mut dyn Rules,
    pub(super) records: &'a mut MisereRecords,
}

impl Misere<'_> {
    /// 1 with no options, and otherwise the mex over the options of the whole sum.
    pub(crate) fn value(&mut self, position: &Position) -> Fallible<u64> {
        let value = self.ask(position, &|sums| sums.value(position))?;
        if i64::try_from(value).is_ok() { Ok(value) } else { Err(Undefined::Overflow.into()) }
    }

    /// Whether the player to move wins.
    pub(super) fn wins(&mut self, position: &Position, outcomes: &mut OutcomeRecords) -> Fallible<bool> {
        if let Some(part) = position.single() {
            self.rules.require_exists(position)?;
            MiserePlay.admit(part)?;
            if let Some(wins) = outcomes.wins(part, self)? {
                return Ok(wins);
            }
        }
        Ok(self.value(position)? != 0)
    }

    /// As in `4^146`.
    pub(crate) fn genus(&mut self, position: &Position) -> Fallible<String> {
        self.ask(position, &|sums| sums.genus(position)).map(|genus| genus.to_string())
    }

    /// By part as written, then by result.
    pub(crate) fn winning_moves(&mut self, position: &Position, limit: usize) -> Fallible<Moves> {
        self.ask(position, &|sums| MisereMoves::first(sums, position, limit))
    }

    fn ask<T>(&mut self, position: &Position, question: &dyn Fn(&mut Sums) -> Fallible<T>) -> Fallible<T> {
        let Context { config, budget, .. } = self.context;
        self.rules.require_exists(position)?;
        self.forget_other_games(position);
        let MisereRecords { games, parts, labels, whole_sums, steps } = self.records;
        let start = budget.steps();
        let labeller = Labeller { graph: PartGraph::new(self.context, self.rules, parts, &MiserePlay), labels };
        let mut sums = Sums { labeller, whole_sums: config.plain.then_some(whole_sums) };
        let problem = match note_methods(position, games, &mut sums).and_then(|()| question(&mut sums)) {
            Ok(answer) => {
                *steps += budget.steps() - start;
                return Ok(answer);
            }
            Err(problem) => problem,
        };
        // A failed search leaves its line of play marked as open, and may hold most of the memory.
        let earlier_steps = std::mem::take(self.records).steps;
        let was_crowded = problem.is_out_of_memory() && earlier_steps > (budget.steps() - start) / 8;
        if was_crowded { self.ask(position, question) } else { Err(problem) }
    }

    /// A survey that has moved on lets go of what it knew.
    fn forget_other_games(&mut self, position: &Position) {
        if self.records.parts.len() > MANY_PARTS {
            let mut parts = position.terms().map(|(part, _)| part).filter(|part| !part.is_star()).peekable();
            if parts.peek().is_some() && parts.all(|part| !self.records.games.contains(&part.instance.id)) {
                *self.records = MisereRecords::default();
            }
        }
    }
}

struct MiserePlay;

impl Play for MiserePlay {
    fn admit(&self, Part { instance: game, .. }: Part) -> Fallible<()> {
        if game.loopy || game.may_win {
            return Err(Misuse::NotForMisere { game: game.name.clone(), is_loopy: game.loopy }.into());
        }
        Ok(())
    }

    fn advice(&self, part: Part, context: &Context) -> Advice {
        let analysis = context.shapes.read(part.instance, 0, &context.budget).ok().flatten();
        let has_closed_form = analysis.as_ref().and_then(ClosedForm::of).is_some();
        if context.config.plain && has_closed_form { Advice::DefaultEngine } else { Advice::MiserePattern }
    }
}

/// Says which method each new game gets.
fn note_methods(position: &Position, games: &mut HashSet<usize>, sums: &mut Sums) -> Fallible<()> {
    let config = &sums.labeller.graph.context.config;
    for (part, _) in position.terms().filter(|(part, _)| !part.is_star() && games.insert(part.instance.id)) {
        let method = match config.plain {
            true => "a search of the whole sum".into(),
            false => sums.labeller.closed_form(part)?.map_or_else(
                || "a search of each part, reduced to a simpler form for sums".into(),
                |form| format!("a closed form, as {form}"),
            ),
        };
        config.note(part.instance, || format!("in misère play, using {method}"));
    }
    Ok(())
}
