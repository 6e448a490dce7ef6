//! What has been learnt about who wins in one kind of play, and which search a part gets.

use std::rc::Rc;

use hashbrown::HashSet;

use super::exploration::Exploration;
use super::graph::{BATCH, Graph};
use super::labels::Label;
use super::prospects::Prospects;
use super::pruned::{Ending, PrunedSearch, Stacks};
use super::referee::Referee;
use super::siblings::Siblings;
use super::verdicts::Verdicts;
use crate::base::problem::Fallible;
use crate::engine::common::{Context, EngineFault, NOTHING, Winner};
use crate::engine::thresholds::{MANY_OUTCOMES, MANY_PARTS, SHARED_GRAPH_PARTS};
use crate::position::{Instance, Part};

#[derive(Default)]
pub(crate) struct OutcomeRecords {
    verdicts: Verdicts,
    stacks: Stacks,
    graph: Graph,
    /// The games that have been asked about.
    games: HashSet<usize>,
    /// The loopy game that was asked about last.
    latest: Option<Rc<Instance>>,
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
            Err(problem) if problem.is_refusal() => {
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
        self.use_loopy(part.instance, referee.context());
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

    /// Says that a loopy part, which exists and does not win at once, is about to be asked for. Parts that are
    /// announced in a row lie side by side in memory.
    #[inline]
    pub(super) fn announce(&mut self, part: Part, context: &Context) -> Fallible<u32> {
        self.use_loopy(part.instance, context);
        self.graph.node(part, &context.budget)
    }

    /// Lists the options of parts that were announced, which is quicker than a walk from each, and gives the
    /// winners that this decides. Some of the nodes may be [`NOTHING`].
    pub(super) fn expand<'a>(
        &mut self,
        nodes: &[u32],
        referee: &mut impl Referee<'a>,
    ) -> Fallible<Vec<Option<Winner>>> {
        self.graph.labels.cover(self.graph.parts.len(), &referee.context().budget)?;
        let mut batch = Vec::new();
        for nodes in nodes.chunks(BATCH) {
            batch.clear();
            batch.extend(
                nodes.iter().filter(|&&node| node != NOTHING && self.graph.labels.get(node) == Label::Unlisted),
            );
            let budget = &referee.context().budget;
            self.graph.expand(&batch, referee.rules(), budget)?;
        }
        // That looks at the whole graph, so a small table in a large one leaves it to the walks.
        if self.graph.parts.len() <= 2 * nodes.len() {
            self.graph.labels.settle_if_whole(nodes);
        }
        Ok(nodes.iter().map(|&node| self.graph.labels.get(node).winner()).collect())
    }

    #[inline]
    fn use_loopy(&mut self, game: &Rc<Instance>, context: &Context) {
        self.is_in_use = true;
        if self.latest.as_ref().is_none_or(|latest| latest.id != game.id) {
            self.turn_to_loopy(game, context);
        }
    }

    #[cold]
    fn turn_to_loopy(&mut self, game: &Rc<Instance>, context: &Context) {
        let is_new = !self.games.contains(&game.id);
        if is_new {
            context.config.note(game, || "using backward labelling for who wins, as the game is loopy".into());
        }
        // Siblings have labels for one game at a time, which does not suit questions that go to and fro.
        let may_share = is_new && !context.config.plain;
        if let Some(siblings) = self.graph.siblings.as_mut().filter(|siblings| may_share && siblings.include(game)) {
            siblings.current = game.clone();
            self.graph.labels.clear();
            self.games.insert(game.id);
        } else {
            let latest = self.latest.as_ref().filter(|_| may_share && self.graph.parts.len() >= SHARED_GRAPH_PARTS);
            let siblings = latest.and_then(|latest| Siblings::of(game, latest, &context.shapes.world().module));
            if siblings.is_some() || self.graph.siblings.is_some() {
                self.graph = Graph::default();
            }
            if !self.graph.parts.has_game(game) {
                self.turn_to(game);
            }
            self.graph.siblings = siblings;
        }
        self.latest = Some(game.clone());
    }

    /// Lets go of other games if they hold much. Questions that go to and fro between games raise the bar.
    #[cold]
    fn turn_to(&mut self, game: &Instance) {
        let is_new = self.games.insert(game.id);
        self.regrets += u32::from(!is_new);
        if self.positions() >> self.regrets.min(31) > MANY_OUTCOMES {
            self.forget();
        }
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

    pub(super) fn forget(&mut self) {
        *self = Self { games: std::mem::take(&mut self.games), regrets: self.regrets, ..Self::default() };
    }
}
