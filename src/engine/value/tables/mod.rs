//! Values without a search: closed forms and tables, and the choice of when a table pays.
//!
//! A table covers the whole box from the origin to a position, while play may reach very little of it. So a game
//! earns *credit* for each request and each position that a search discovers, at a rate that says how much cheaper
//! its table's cells are, and a box is filled only once the credit covers it. The work on tables thus stays in
//! proportion to what the search alone would have done.

pub(crate) mod cells;
#[cfg(feature = "jit")]
mod compiled;
pub(crate) mod heap;
mod host;
mod kernels;
mod lines;
mod sweep;

use std::rc::Rc;

use super::known::{GameState, Known};
use crate::base::budget::{Budget, Stop};
use crate::base::problem::Fallible;
use crate::engine::{Config, Engine};
use crate::position::{Instance, Part};
use crate::shape::{Analysis, Shape};
pub(crate) use heap::Heaps;
pub(crate) use heap::closed_form::Interval;
use lines::Lines;
use sweep::Sweep;

const KERNEL_RATE: u128 = 256;
/// A kernel fills this many cells before a search has got going.
const KERNEL_ADVANCE: u128 = 1 << 16;
/// A smaller fill reports no progress.
const NOTABLE_CELLS: u128 = 64;
/// A smaller table is not looked for in the store before its credit is there.
const BIG_TABLE: u128 = 4096;

pub(crate) enum Method {
    Undecided,
    Search,
    Interval(Interval),
    Heaps(Heaps),
    Lines(Lines),
    Sweep(Sweep),
}

/// Why a box is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// For a table whose corner it is.
    Table,
    /// For one position. Larger ones may well follow.
    Position,
    /// For a cell of another game's sweep, which nobody may ask for.
    Speculative,
}

impl Method {
    pub(crate) fn before_analysis(game: &Instance) -> Self {
        match game.game {
            None => Self::Interval(Interval::NIM),
            Some(_) if game.loopy || game.is_family => Self::Search,
            Some(_) => Self::Undecided,
        }
    }

    #[inline]
    pub(crate) fn get(&self, at: &[i64]) -> Option<Known> {
        match self {
            Self::Undecided | Self::Search => None,
            Self::Interval(interval) => Some(Known::Number(interval.value(at[0].try_into().ok()?))),
            Self::Heaps(heaps) => heaps.get(at[0].try_into().ok()?).map(Known::Number),
            Self::Lines(lines) => lines.get(at).map(Known::Number),
            Self::Sweep(sweep) => sweep.get(at),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Undecided | Self::Search | Self::Interval(_) => 0,
            Self::Heaps(heaps) => heaps.bytes(),
            Self::Lines(lines) => lines.bytes(),
            Self::Sweep(sweep) => sweep.bytes(),
        }
    }
}

impl GameState {
    fn credit(&self, rate: u128, advance: u128) -> u128 {
        (advance + rate * u128::from(self.demand)).saturating_sub(self.cells_granted)
    }

    fn kernel_credit(&self) -> u128 {
        self.credit(KERNEL_RATE, KERNEL_ADVANCE)
    }

    /// Whether so many new cells can be had, as far as is known ahead. A refusal is remembered.
    fn has_room(&mut self, cells: u128, bytes_per_cell: usize, budget: &Budget) -> bool {
        if cells < self.cells_refused && budget.require(cells, bytes_per_cell).is_err() {
            self.cells_refused = cells;
        }
        cells < self.cells_refused
    }

    /// Closes a fill of so many cells. A lack of memory only leaves them to the search, which may need less.
    fn after_fill(&mut self, cells: u128, result: Result<(), Stop>) -> Result<(), Stop> {
        self.cells_granted += cells;
        match result {
            Err(Stop::Memory { .. }) => self.cells_refused = cells / 2,
            other => other?,
        }
        Ok(())
    }

    pub(crate) fn save_at_last(&mut self, config: &Config, budget: &Budget) {
        if self.keeping.is_worth_a_last_save() {
            let Self { game, keeping, method, .. } = self;
            match method {
                Method::Heaps(heaps) => keeping.save(config, game, heap::ENCODING, || heaps.stored(budget)),
                Method::Lines(lines) => keeping.save(config, game, lines::ENCODING, || lines.stored(budget)),
                Method::Sweep(sweep) => keeping.save(config, game, sweep::ENCODING, || sweep.stored(budget)),
                Method::Undecided | Method::Search | Method::Interval(_) => {}
            }
        }
    }
}

impl Engine {
    /// Hints that a table of so many cells is coming, whose largest coordinates are `corner`. It refuses one that
    /// is known ahead not to fit.
    pub(crate) fn prepare(&mut self, game: &Rc<Instance>, corner: &[i64], cells: u128) -> Fallible<()> {
        let is_box =
            game.layout.is_numeric() && corner.len() == game.dimensions && corner.iter().all(|&last| last >= 0);
        if !is_box || game.is_family || self.games.is_assumed(game) {
            return Ok(());
        }
        let state = self.games.state(game);
        state.demand = state.demand.saturating_add(cells.try_into().unwrap_or(u64::MAX));
        self.cover(game, corner, Need::Table)?;
        if self.games.state(game).method.get(corner).is_none() {
            self.budget.require(cells.min(volume(corner)), 1)?;
        }
        Ok(())
    }

    /// Appends the numbers of up to `len` cells along the last coordinate from `at` on, while a table holds them.
    pub(crate) fn copy_row(&mut self, game: &Rc<Instance>, at: &[i64], len: usize, out: &mut Vec<u32>) {
        if self.games.is_assumed(game) || at.len() != game.dimensions || at.iter().any(|&coordinate| coordinate < 0) {
            return;
        }
        let first = at[at.len() - 1] as u64;
        let len = (len as u64).min(i64::MAX as u64 - first + 1);
        match &self.games.state(game).method {
            Method::Undecided | Method::Search => {}
            Method::Interval(interval) => {
                out.extend((first..first + len).map_while(|heap| u32::try_from(interval.value(heap)).ok()));
            }
            Method::Heaps(heaps) => heaps.copy_into(first..first + len, out),
            Method::Lines(lines) => out.extend_from_slice(lines.row(at, len as usize)),
            Method::Sweep(sweep) => sweep.copy_row(at, len as usize, out),
        }
    }

    /// The part's value, if a closed form gives it or a table that the game has earned.
    #[inline]
    pub(crate) fn directly(&mut self, part: Part, is_asked_for: bool) -> Fallible<Option<u64>> {
        let method = &self.games.state(part.instance).method;
        if matches!(method, Method::Search) {
            return Ok(None);
        }
        if method.get(part.at).is_none() {
            self.cover(part.instance, part.at, if is_asked_for { Need::Position } else { Need::Speculative })?;
        }
        Ok(match self.games.in_table(part) {
            Some(Known::Number(number)) => Some(number),
            _ => None,
        })
    }

    /// Fills the box up to `corner` if credit and memory allow.
    fn cover(&mut self, game: &Rc<Instance>, corner: &[i64], need: Need) -> Fallible<()> {
        self.choose_method(game)?;
        let (state, config, budget) = (self.games.state(game), &self.config, &self.budget);
        match state.method {
            Method::Undecided | Method::Search | Method::Interval(_) => {}
            Method::Heaps(_) => state.cover_heaps(corner[0] as u64 + 1, need, config, budget)?,
            Method::Lines(_) => state.cover_lines(corner, need, config, budget)?,
            Method::Sweep(_) => self.cover_by_sweep(game, corner, need)?,
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn choose_method(&mut self, game: &Rc<Instance>) -> Fallible<()> {
        if matches!(self.games.state(game).method, Method::Undecided) {
            let (method, note) = self.best_method(game)?;
            if let Some(note) = note {
                self.config.note(game, || note);
            }
            self.games.state(game).method = method;
        }
        Ok(())
    }

    /// A kernel says its name when it first runs, so it has no note here.
    #[cold]
    fn best_method(&mut self, game: &Rc<Instance>) -> Fallible<(Method, Option<String>)> {
        let noted = |method, note: &str| Ok((method, Some(note.to_owned())));
        if self.config.plain {
            return noted(Method::Search, "using the memoised search, as the engine is `plain`");
        }
        if !game.layout.is_numeric() {
            return noted(Method::Search, "using the memoised search, as its positions hold lists");
        }
        let Analysis { shape, flat, why_general, .. } = self.analysis(game)?;
        match shape {
            Shape::Heap(shape) => match shape.interval().map(Interval::new) {
                Some(interval) => noted(Method::Interval(interval), &format!("using a closed form, as {interval}")),
                None => Ok((Method::Heaps(Heaps::new(shape)), None)),
            },
            Shape::Grid(_) => Ok((Method::Lines(Lines::new(game.dimensions)), None)),
            Shape::General => {
                let reason = why_general.as_deref().unwrap_or("its rules have no known shape");
                let note = format!("using the memoised search, and a table once one pays; no kernel fits, as {reason}");
                noted(Method::Sweep(Sweep::new(game.dimensions, flat.is_some())), &note)
            }
        }
    }
}

/// The cells from the origin to a corner with no negative coordinate.
pub(crate) fn volume(corner: &[i64]) -> u128 {
    corner.iter().fold(1, |cells: u128, &last| cells.saturating_mul(last as u128 + 1))
}

/// Runs a fill as the budget's task. After an error the task stays, to say how far it got.
fn as_task<T>(
    game: &Instance,
    new_cells: u128,
    total: u128,
    need: Need,
    budget: &Budget,
    fill: impl FnOnce() -> Result<T, Stop>,
) -> Result<T, Stop> {
    if need == Need::Speculative || new_cells < NOTABLE_CELLS {
        return fill();
    }
    budget.begin(game.to_string(), if game.dimensions == 1 { "heaps" } else { "cells" }, total.try_into().ok());
    fill().inspect(|_| budget.finish())
}
