//! Values, winning moves and periods.
//!
//! A part's value comes from the first of these that has it: an assumption, what is already known (`games`), a table
//! or closed form (`direct`), and the memoised `search`. Only the search reports a game's errors, so the choice of
//! method never changes one.

mod common;
mod loopy;
mod misere;
mod solver;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use crate::base::budget::Budget;
use crate::base::problem::{Fallible, Problem};
use crate::interp::{Interp, World};
use crate::ir::GameId;
use crate::position::{Instance, Part, Position};
use crate::shape::{self, Analysis};
pub use common::grundy::{Grundy, Winner};
pub use common::store::{StoredTable, TableStore};
use value::known::{Games, Known};
pub(crate) use value::moves::{Move, Moves};
pub use value::periods::Period;
pub(crate) use value::periods::PeriodSearch;

/// Takes each line that says which method a game got.
pub(crate) type Notes = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Config {
    /// Use only the successor generator and the definition of mex.
    pub plain: bool,
    pub jobs: usize,
    pub notes: Option<Notes>,
    pub store: Option<Arc<dyn TableStore>>,
    /// Stands for a game's checked rules and everything they use.
    pub fingerprint: Arc<dyn Fn(GameId) -> String + Send + Sync>,
}

impl Config {
    fn note(&self, game: &Instance, text: impl FnOnce() -> String) {
        if let Some(notes) = &self.notes {
            notes(&format!("{game}: {}", text()));
        }
    }
}

/// Gives the values that the user has assumed.
pub(crate) trait Oracle {
    /// The value, and whether the part lies outside the bindings that were checked.
    fn value(&mut self, part: Part) -> Fallible<Option<(u64, bool)>>;

    fn covers(&self, game: &Instance) -> bool;
}

pub(crate) struct Engine {
    interp: Interp,
    config: Config,
    budget: Budget,
    games: Games,
    misere: misere::State,
    loopy: loopy::State,
    /// The stacks of the last search, kept for their buffers.
    spare_stacks: value::search::Stacks,
}

impl Engine {
    pub(crate) fn new(world: Rc<World>, config: Config, budget: &Budget) -> Self {
        Self {
            interp: Interp::new(world, budget),
            config,
            budget: budget.clone(),
            games: Games::default(),
            misere: misere::State::default(),
            loopy: loopy::State::default(),
            spare_stacks: value::search::Stacks::default(),
        }
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.interp.set_budget(budget);
        self.budget = budget.clone();
    }

    pub(crate) fn set_oracle(&mut self, oracle: Box<dyn Oracle>) {
        self.games.oracle = Some(oracle);
    }

    /// It is an error if the position does not exist.
    pub(crate) fn value(&mut self, position: &Position) -> Fallible<Grundy> {
        if let Some(value) = self.cell(position)? {
            return Ok(value);
        }
        self.interp.require_exists(position)?;
        Err(Problem::runtime(format!("{position} does not exist")))
    }

    /// `None` if the position does not exist.
    #[inline]
    pub(crate) fn cell(&mut self, position: &Position) -> Fallible<Option<Grundy>> {
        match self.ready_sum(position) {
            Some(number) => Ok(Some(Grundy::Number(number))),
            None => self.work_out(position),
        }
    }

    /// The value, if every part is a number in a table.
    #[inline]
    fn ready_sum(&mut self, position: &Position) -> Option<u64> {
        position.terms().try_fold(0, |sum, (part, copies)| Some(sum ^ copies_of(self.games.request(part)?, copies)))
    }

    /// A sum that does not exist, or that is won at once, needs no values. So both are ruled out first.
    #[inline(never)]
    fn work_out(&mut self, position: &Position) -> Fallible<Option<Grundy>> {
        let mut wins = false;
        for (part, _) in position.terms() {
            match self.games.in_table(part) {
                Some(Known::Absent) => return Ok(None),
                None if !self.interp.exists(part)? => return Ok(None),
                _ => {}
            }
        }
        for (part, _) in position.terms().filter(|(part, _)| part.instance.may_win) {
            wins = wins || self.interp.wins_at_once(part)?;
        }
        if wins {
            return Ok(Some(Grundy::Win));
        }
        let mut sum = Grundy::Number(0);
        let budget = &self.budget.clone();
        for (part, copies) in position.terms() {
            budget.spend(1)?;
            sum = sum.plus(self.part_value(part)?.times(copies));
        }
        Ok(Some(sum))
    }

    /// The part exists, and does not win at once.
    #[inline]
    fn part_value(&mut self, part: Part) -> Fallible<Grundy> {
        if let Some(number) = self.games.request(part) {
            return Ok(Grundy::Number(number));
        }
        if part.instance.loopy { self.loopy_value(part) } else { self.number(part).map(Grundy::Number) }
    }

    fn analysis(&mut self, game: &Rc<Instance>) -> Fallible<&Analysis> {
        let analysis = &mut self.games.state(game).analysis;
        match analysis {
            Some(analysis) => Ok(analysis),
            None => Ok(analysis.insert(shape::analyse(&mut self.interp, game)?)),
        }
    }
}

/// The xor of so many copies of a value.
#[inline]
fn copies_of(value: u64, copies: i64) -> u64 {
    if copies & 1 == 1 { value } else { 0 }
}
