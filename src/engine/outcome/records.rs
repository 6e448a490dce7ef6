//! What has been learnt about who wins in one kind of play, and which search a part gets.

use hashbrown::HashSet;

use super::exploration::{Exploration, Graph};
use super::prospects::Prospects;
use super::pruned::{Ending, PrunedSearch, Stacks};
use super::referee::Referee;
use super::verdicts::Verdicts;
use crate::base::budget::MayStop;
use crate::base::problem::Fallible;
use crate::engine::common::{EngineFault, Winner};
use crate::engine::thresholds::{MANY_OUTCOMES, MANY_PARTS};
use crate::position::{Instance, Part};

#[derive(Default)]
pub(crate) struct OutcomeRecords {
    verdicts: Verdicts,
    stacks: Stacks,
    graph: Graph,
    /// The games that have been asked about.
    games: HashSet<usize>,
    /// How often a game was asked about again after it had been dropped.
    regrets: u32,
    /// Whether there has been a question since the last call of [`OutcomeRecords::release_unused`].
    is_in_use: bool,
}

impl OutcomeRecords {
    /// Whether the player to move wins a part that exists, is not loopy and does not win at once. `None` if the
    /// question is left to the values, which also give the reason if it is out of reach.
    pub(in crate::engine) fn wins<'a>(&mut self, part: Part, referee: &mut impl Referee<'a>) -> Fallible<Option<bool>> {
        self.is_in_use = true;
        if !self.verdicts.has_game(part.instance) {
            self.turn_to(part.instance);
        }
        match self.search(part, referee) {
            Err(problem) if problem.is_out_of_memory() || problem.is_stop() && problem.stop().is_none() => {
                self.forget();
                Ok(None)
            }
            result => result,
        }
    }

    fn search<'a>(&mut self, part: Part, referee: &mut impl Referee<'a>) -> Fallible<Option<bool>> {
        let Self { verdicts, stacks, graph, .. } = self;
        let cycle = match PrunedSearch::run(referee, verdicts, stacks, part)? {
            Ending::Wins(wins) => return Ok(Some(wins)),
            Ending::LeftToValues => return Ok(None),
            Ending::Unknown => None,
            Ending::Cycle(cycle) => Some(cycle),
        };
        let prospects = Exploration { referee, graph, verdicts, cycle }.run(part, |_| false)?;
        Ok(prospects.map(|prospects| prospects.winner() == Some(Winner::First)))
    }

    /// For a loopy part that exists and does not win at once.
    #[inline]
    pub(super) fn prospects<'a>(
        &mut self,
        part: Part,
        enough: fn(Prospects) -> bool,
        referee: &mut impl Referee<'a>,
    ) -> Fallible<Prospects> {
        self.is_in_use = true;
        if !self.graph.parts.has_game(part.instance) && self.turn_to(part.instance) {
            let note = || "using backward labelling for who wins, as the game is loopy".into();
            referee.context().config.note(part.instance, note);
        }
        let held = self.graph.parts.len();
        let Self { verdicts, graph, .. } = self;
        match (Exploration { referee, graph, verdicts, cycle: None }).run(part, enough) {
            Ok(prospects) => Ok(prospects.expect("no assumption is used in a loopy game")),
            Err(problem) if problem.is_out_of_memory() => {
                let was_crowded = held > self.graph.parts.len() / 8;
                self.forget();
                if was_crowded && held > 1 {
                    return self.prospects(part, enough, referee);
                }
                Err(EngineFault::Undecided { part: part.to_string() }.into())
            }
            Err(problem) => Err(problem.evaluating(|| part.to_string())),
        }
    }

    /// Lets go of other games if they hold much, and tells whether this one is new. Questions that go to and fro
    /// between games raise the bar.
    #[cold]
    fn turn_to(&mut self, game: &Instance) -> bool {
        let is_new = self.games.insert(game.id);
        self.regrets += u32::from(!is_new);
        if self.positions() >> self.regrets.min(31) > MANY_OUTCOMES {
            self.forget();
        }
        is_new
    }

    fn positions(&self) -> usize {
        self.verdicts.positions + self.graph.parts.len()
    }

    /// Drops everything if that is much, and was not used since the last call.
    pub(in crate::engine) fn release_unused(&mut self) {
        if !std::mem::take(&mut self.is_in_use) && self.positions() > MANY_PARTS {
            self.forget();
        }
    }

    fn forget(&mut self) {
        *self = Self { games: std::mem::take(&mut self.games), regrets: self.regrets, ..Self::default() };
    }
}
