//! Answers questions about positions. [`Engine`] keeps what has been learnt, and hands each question what it needs.
//!
//! Each folder uses only those before it: `thresholds`, `common`, `loopy`, `value`, `outcome`, `misere`.

mod common;
mod loopy;
mod misere;
mod outcome;
mod solver;
pub(crate) mod thresholds;
mod value;

use std::rc::Rc;

use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::interp::{Interp, World};
use crate::position::{Instance, Position, Rules, Value};
pub(crate) use common::{Config, Move, Moves, Notes};
use common::{Context, Shapes};
pub use common::{Grundy, StoredTable, TableStore, Winner};
use loopy::Loopy;
use misere::{Misere, MisereRecords};
pub(crate) use outcome::Sieve;
use outcome::{LengthRecords, Lengths, OutcomeRecords, Outcomes, SieveRecords, Sieves};
pub use value::Period;
pub(crate) use value::{Asked, Claimed, Oracle, PeriodSearch, Request};
use value::{Finder, Known, MoveFinder, PeriodQuestion, Values};

pub(crate) struct Engine {
    context: Context,
    /// It cannot ask the engine, as rules may not.
    interp: Interp,
    known: Known,
    loopy: Loopy,
    sieves: SieveRecords,
    lengths: LengthRecords,
    misere: MisereRecords,
    outcomes: OutcomeRecords,
    misere_outcomes: OutcomeRecords,
    steps_on_answers: u64,
    /// For what must ignore the assumptions, if there are any.
    exact: Option<Box<Engine>>,
}

impl Engine {
    pub(crate) fn new(world: Rc<World>, config: Config, oracle: Option<Box<dyn Oracle>>, budget: &Budget) -> Self {
        Self {
            interp: Interp::new(world.clone(), budget),
            context: Context { config, budget: budget.clone(), shapes: Shapes::new(world) },
            known: Known::new(oracle),
            loopy: Loopy::default(),
            sieves: SieveRecords::default(),
            lengths: LengthRecords::default(),
            misere: MisereRecords::default(),
            outcomes: OutcomeRecords::default(),
            misere_outcomes: OutcomeRecords::default(),
            steps_on_answers: 0,
            exact: None,
        }
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.interp.set_budget(budget);
        self.context.budget = budget.clone();
        self.exact.iter_mut().for_each(|exact| exact.set_budget(budget));
    }

    /// The work so far on the built-ins' questions whose answers were not at hand.
    pub(crate) fn steps_on_answers(&self) -> u64 {
        self.steps_on_answers
    }

    /// Roughly what the values that it knows take.
    pub(crate) fn bytes_of_values(&self) -> usize {
        self.known.bytes()
    }

    fn without_assumptions(&mut self) -> &mut Self {
        if !self.known.has_assumptions() {
            return self;
        }
        let Context { config, budget, shapes } = &self.context;
        self.exact.get_or_insert_with(|| Box::new(Self::new(shapes.world().clone(), config.clone(), None, budget)))
    }

    /// Values in normal play.
    #[inline]
    pub(crate) fn values(&mut self) -> Values<'_> {
        Values { finder: Finder::new(&self.context, &mut self.interp, &mut self.known), loopy: &mut self.loopy }
    }

    /// Winning moves in normal play.
    pub(crate) fn moves(&mut self) -> MoveFinder<'_> {
        MoveFinder::new(self.values())
    }

    /// Who wins in normal play.
    pub(crate) fn outcomes(&mut self) -> Outcomes<'_> {
        let finder = Finder::new(&self.context, &mut self.interp, &mut self.known);
        Outcomes { values: Values { finder, loopy: &mut self.loopy }, records: &mut self.outcomes }
    }

    /// Who wins a whole box of positions.
    #[inline]
    pub(crate) fn sieves(&mut self) -> Sieves<'_> {
        let finder = Finder::new(&self.context, &mut self.interp, &mut self.known);
        Sieves { values: Values { finder, loopy: &mut self.loopy }, records: &mut self.sieves }
    }

    fn lengths(&mut self) -> Lengths<'_> {
        Lengths { context: &self.context, rules: &mut self.interp, records: &mut self.lengths }
    }

    pub(crate) fn misere(&mut self) -> Misere<'_> {
        Misere { context: &self.context, rules: &mut self.interp, records: &mut self.misere }
    }

    /// Whether the player to move wins in misère play.
    pub(crate) fn misere_wins(&mut self, position: &Position) -> Fallible<bool> {
        let mut misere = Misere { context: &self.context, rules: &mut self.interp, records: &mut self.misere };
        misere.wins(position, &mut self.misere_outcomes)
    }

    /// Looks at a game's heaps up to `last`, and at no more than a proof needs.
    pub(crate) fn period(&mut self, game: &Rc<Instance>, last: u64, misere: bool) -> Fallible<PeriodSearch> {
        let question = PeriodQuestion::new(game, last, misere, &mut self.values().finder)?;
        if let Some(answer) = question.by_shape(&mut self.values())? {
            return Ok(answer);
        }
        let budget = self.context.budget.clone();
        let span = game.span.expect("a period is asked of a named game");
        let mut position = Position::default();
        question.by_cells(&budget, |heap| {
            position.clear();
            self.interp.push_position(game, &[Value::Int(heap)], &mut position, span)?;
            if !misere {
                return Ok(self.values().cell(&position)?.value);
            }
            let exists = self.interp.all_exist(&position)?;
            exists.then(|| self.misere().value(&position).map(Grundy::Number)).transpose()
        })
    }

    /// A game's period, if the work that a heap as large as `heap` would get can prove one.
    pub(crate) fn proven_period(&mut self, game: &Rc<Instance>, heap: i64) -> Fallible<Option<Period>> {
        Ok(PeriodQuestion::proven(game, heap, &mut self.values().finder)?)
    }

    /// Drops the tables that were not used since the last call, once they add up to much memory.
    pub(crate) fn release_unused(&mut self) {
        self.known.release_unused(&self.context);
        self.sieves.release_unused(&self.context.budget);
        self.outcomes.release_unused();
        self.misere_outcomes.release_unused();
        self.exact.iter_mut().for_each(|exact| exact.release_unused());
    }

    /// Hands the store every table that took long. It also works after an error or an interruption.
    pub(crate) fn save_tables(&self) {
        self.known.save_tables(&self.context);
    }
}
