//! What the engine has learnt about each game, and when it lets go of it.

use std::rc::Rc;

use super::memo::{Memo, Node, Status};
use super::tables::Method;
use crate::base::problem::Fallible;
use crate::engine::common::store::Keeping;
use crate::engine::{Engine, Oracle};
use crate::position::{Instance, Part};
use crate::shape::Analysis;

/// Idle tables are dropped once they hold this much, or an eighth of the memory limit.
const IDLE_BYTES: u64 = 32 << 20;
/// A guess at what a game's analysis takes.
const BYTES_PER_GAME: usize = 2048;
/// Looking for idle tables is spread out so that a call pays for about this many games.
const GAMES_PER_RELEASE: usize = 16;

/// A cell of a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    Number(u64),
    Absent,
    Win,
}

/// What a look-up finds of a part that exists and does not win at once.
pub(crate) enum Found {
    Number(u64),
    Unsolved(Node),
    Unmet,
}

pub(crate) struct GameState {
    pub game: Rc<Instance>,
    pub analysis: Option<Analysis>,
    pub method: Method,
    pub memo: Memo,
    pub keeping: Keeping,
    /// The requests and the positions discovered so far, which earn a table its cells.
    pub demand: u64,
    /// The cells that the demand has paid for.
    pub cells_granted: u128,
    /// The fewest new cells that memory has refused.
    pub cells_refused: u128,
    /// How many options the interpreter has generated.
    pub options_seen: u64,
    used_in_round: u64,
}

#[derive(Default)]
pub(crate) struct Games {
    /// By the instance's id.
    states: Vec<Option<Box<GameState>>>,
    live: Vec<usize>,
    /// Counts the calls of [`Engine::release_unused`].
    round: u64,
    next_release: u64,
    pub oracle: Option<Box<dyn Oracle>>,
    pub assumed_uses: u64,
}

impl Games {
    #[inline]
    pub(crate) fn state(&mut self, game: &Rc<Instance>) -> &mut GameState {
        if !matches!(self.states.get(game.id), Some(Some(_))) {
            self.add(game);
        }
        let round = self.round;
        let state = self.by_id_mut(game.id);
        state.used_in_round = round;
        state
    }

    #[cold]
    fn add(&mut self, game: &Rc<Instance>) {
        self.states.resize_with(self.states.len().max(game.id + 1), || None);
        self.live.push(game.id);
        self.states[game.id] = Some(Box::new(GameState {
            game: game.clone(),
            analysis: None,
            method: Method::before_analysis(game),
            memo: Memo::default(),
            keeping: Keeping::default(),
            demand: 0,
            cells_granted: 0,
            cells_refused: u128::MAX,
            options_seen: 0,
            used_in_round: 0,
        }));
    }

    #[inline]
    pub(crate) fn by_id(&self, id: usize) -> &GameState {
        self.states[id].as_ref().expect("a game in use is not released")
    }

    #[inline]
    pub(crate) fn by_id_mut(&mut self, id: usize) -> &mut GameState {
        self.states[id].as_mut().expect("a game in use is not released")
    }

    #[inline]
    pub(crate) fn is_assumed(&self, game: &Instance) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.covers(game))
    }

    /// The part may be one that does not exist.
    #[inline]
    pub(crate) fn in_table(&mut self, part: Part) -> Option<Known> {
        self.state(part.instance).method.get(part.at)
    }

    /// Counts a request for any part, and answers it if a table holds a number that no assumption overrides.
    #[inline]
    pub(crate) fn request(&mut self, part: Part) -> Option<u64> {
        let state = self.state(part.instance);
        state.demand = state.demand.saturating_add(1);
        match state.method.get(part.at)? {
            Known::Number(number) if !self.is_assumed(part.instance) => Some(number),
            _ => None,
        }
    }

    /// Looks everywhere without computing. The part exists, and does not win at once.
    #[inline]
    pub(crate) fn find(&mut self, part: Part) -> Fallible<Found> {
        if let Some(oracle) = self.oracle.as_mut().filter(|oracle| oracle.covers(part.instance))
            && let Some((number, unchecked)) = oracle.value(part)?
        {
            self.assumed_uses += u64::from(unchecked);
            return Ok(Found::Number(number));
        }
        let state = self.state(part.instance);
        if let Some(Known::Number(number)) = state.method.get(part.at) {
            return Ok(Found::Number(number));
        }
        let Some(node) = state.memo.find(part.at) else { return Ok(Found::Unmet) };
        let Status::Solved { value, assumed } = state.memo.status(node) else { return Ok(Found::Unsolved(node)) };
        self.assumed_uses += u64::from(assumed);
        Ok(Found::Number(value.into()))
    }
}

impl Engine {
    /// Drops the tables that were not used since the last call, once they add up to much memory.
    pub(crate) fn release_unused(&mut self) {
        let Self { games, config, budget, .. } = self;
        let round = games.round;
        games.round += 1;
        if round < games.next_release {
            return;
        }
        let idle = games.live.iter().map(|&id| games.by_id(id)).filter(|state| state.used_in_round < round);
        let bytes: usize = idle.map(|state| BYTES_PER_GAME + state.memo.bytes() + state.method.bytes()).sum();
        if bytes as u64 > IDLE_BYTES.min(budget.max_memory() / 8) {
            games.live.retain(|&id| {
                let dropped = games.states[id].take_if(|state| state.used_in_round < round);
                dropped.map(|mut state| state.save_at_last(config, budget)).is_none()
            });
        }
        games.next_release = round + (games.live.len() / GAMES_PER_RELEASE) as u64;
    }

    /// Hands the store every table that took long. It also works after an error or an interruption.
    pub(crate) fn save_tables(&mut self) {
        if self.config.store.is_some() {
            self.games.states.iter_mut().flatten().for_each(|state| state.save_at_last(&self.config, &self.budget));
        }
    }
}
