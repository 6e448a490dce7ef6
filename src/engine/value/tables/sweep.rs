//! The table of a game with no known shape: its rules sweep a grid, as machine code where they can be compiled.

use std::rc::Rc;
use std::time::{Duration, Instant};

use super::cells::{Cell, Grid, Point};
#[cfg(feature = "jit")]
use super::compiled::Compiled;
use super::host::Speculation;
use super::{BIG_TABLE, Method, Need, as_task, volume};
use crate::base::budget::{Budget, Stop};
use crate::engine::value::known::{GameState, Known};
use crate::engine::{Config, Engine, StoredTable};
use crate::flat::word;
use crate::position::Instance;

pub(crate) const ENCODING: &str = "grid words 1";
const COMPILED_RATE: u128 = 64;
const INTERPRETED_RATE: u128 = 2;
/// Compiling takes about as long as interpreting this many options, or a table of this many cells.
const OPTIONS_WORTH_COMPILING: u64 = 20_000;
const CELLS_WORTH_COMPILING: u128 = 2048;
/// Rising requests for one coordinate extend a compiled table by at least this share of it.
const OVERSHOOT: i64 = 64;
/// A guess at what a game's machine code holds.
const CODE_BYTES: usize = 1 << 16;
/// With a store, the grid grows in steps of about this long.
const STEP_TIME: Duration = Duration::from_millis(250);

pub(crate) struct Sweep {
    grid: Grid,
    runs: Runs,
}

enum Runs {
    /// Nothing is swept until the work is worth compiling for.
    NotYet,
    Interpreted,
    #[cfg(feature = "jit")]
    Compiled(Box<Compiled>),
}

impl Sweep {
    pub(crate) fn new(dimensions: usize, is_flat: bool) -> Self {
        let runs = if is_flat && cfg!(feature = "jit") { Runs::NotYet } else { Runs::Interpreted };
        Self { grid: Grid::new(dimensions), runs }
    }

    #[inline]
    pub(crate) fn get(&self, at: &[i64]) -> Option<Known> {
        Some(match self.grid.get(at)? {
            Cell::Value(value) => Known::Number(value.into()),
            Cell::Absent => Known::Absent,
            Cell::Win => Known::Win,
        })
    }

    pub(crate) fn copy_row(&self, at: &[i64], len: usize, out: &mut Vec<u32>) {
        let (Some(index), last) = (self.grid.index(at), at.len() - 1) else { return };
        let row = &self.grid.words[index..][..len.min(self.grid.sizes()[last] - at[last] as usize)];
        let numbers = row.iter().take_while(|&&word| word < word::VALUE_LIMIT).count();
        out.extend_from_slice(&row[..numbers]);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.grid.bytes() + if self.is_compiled() { CODE_BYTES } else { 0 }
    }

    /// Rows that were only allocated are left out, so that a larger stored table is one that got further.
    pub(crate) fn stored(&self, budget: &Budget) -> Option<StoredTable> {
        let (mut sizes, words) = self.grid.save();
        let last_known = words.iter().rposition(|&word| word != word::UNKNOWN)?;
        let row = words.len() / sizes[0];
        sizes[0] = last_known / row + 1;
        let cells = &words[..sizes[0] * row];
        budget
            .require(cells.len() as u128, size_of::<u32>())
            .ok()
            .map(|()| StoredTable { sizes, cells: cells.to_vec() })
    }

    fn is_compiled(&self) -> bool {
        !matches!(self.runs, Runs::NotYet | Runs::Interpreted)
    }

    fn fill(&mut self, corner: &[i64], rules: &mut Speculation, budget: &Budget) -> Result<(), Stop> {
        #[cfg(feature = "jit")]
        if let Runs::Compiled(compiled) = &mut self.runs {
            let jobs = rules.engine.config.jobs;
            return compiled.fill(&mut self.grid, corner, rules, jobs, budget);
        }
        self.grid.fill(corner, rules, budget)
    }
}

impl GameState {
    /// Loads and compiles, if the time for that has come. Gives the corner to fill to, if any, and its new cells.
    fn plan_sweep(&mut self, at: &[i64], need: Need, config: &Config, budget: &Budget) -> Option<(Point, u128)> {
        let Method::Sweep(sweep) = &mut self.method else { return None };
        let is_worth_compiling = self.options_seen >= OPTIONS_WORTH_COMPILING
            || need == Need::Table && volume(at).min(self.demand.into()) >= CELLS_WORTH_COMPILING;
        if (is_worth_compiling || volume(at) >= BIG_TABLE)
            && let Some(stored) = self.keeping.load(config, &self.game, ENCODING)
            && stored.cells.len() > sweep.grid.words.len()
            && let Some(grid) = Grid::restore(&stored.sizes, stored.cells)
        {
            sweep.grid = grid;
        }
        let rate = match sweep.runs {
            Runs::NotYet if !is_worth_compiling => return None,
            Runs::Interpreted => INTERPRETED_RATE,
            _ => COMPILED_RATE,
        };
        // A loaded grid may hold the corner and yet have gaps, which a table would meet.
        let cells = sweep.grid.cells_to_cover(at);
        if cells == 0 || need != Need::Table && sweep.get(at).is_some() {
            return None;
        }
        if cells > self.credit(rate, 0) || !self.has_room(cells, size_of::<u32>(), budget) {
            return None;
        }
        let Method::Sweep(sweep) = &mut self.method else { return None };
        #[cfg(feature = "jit")]
        if let (Runs::NotYet, Some(flat)) = (&sweep.runs, self.analysis.as_ref()?.flat.as_ref()) {
            let (runs, note) = match Compiled::new(flat) {
                Ok(code) => (Runs::Compiled(Box::new(code)), "using a table, with its rules as machine code".into()),
                Err(reason) => (Runs::Interpreted, format!("its rules cannot be compiled: {reason}")),
            };
            sweep.runs = runs;
            config.note(&self.game, || note);
            return self.plan_sweep(at, need, config, budget);
        }
        if !sweep.is_compiled() && self.cells_granted == 0 {
            config.note(&self.game, || "using a table, with its rules interpreted".into());
        }
        let mut corner = Point::from_slice(at);
        if let [last] = &mut corner[..]
            && sweep.is_compiled()
            && need != Need::Table
        {
            let swept = sweep.grid.cells_swept() as i64;
            *last = (*last).max(swept + swept / OVERSHOOT);
        }
        Some((corner, cells))
    }
}

impl Engine {
    pub(crate) fn cover_by_sweep(&mut self, game: &Rc<Instance>, at: &[i64], need: Need) -> Result<(), Stop> {
        let plan = self.games.state(game).plan_sweep(at, need, &self.config, &self.budget);
        let Some((corner, cells)) = plan else { return Ok(()) };
        // While the rules run, they may reach this game again through another. It is then searched.
        let Method::Sweep(mut sweep) = std::mem::replace(&mut self.games.state(game).method, Method::Search) else {
            unreachable!("only a sweep has a plan")
        };
        let budget = self.budget.clone();
        let mut rules = Speculation::new(self, game);
        let result = as_task(game, cells, volume(&corner), need, &budget, || match rules.engine.config.store {
            Some(_) => fill_in_steps(&mut sweep, &corner, &mut rules, &budget),
            None => sweep.fill(&corner, &mut rules, &budget),
        });
        let (has_met_a_limit, state) = (rules.has_met_a_limit, self.games.state(game));
        state.method = Method::Sweep(sweep);
        state.after_fill(cells, result)?;
        if has_met_a_limit {
            state.cells_refused = 0;
        }
        Ok(())
    }
}

/// Advances the first coordinate a few rows at a time, with a save whenever one is due.
fn fill_in_steps(sweep: &mut Sweep, corner: &[i64], rules: &mut Speculation, budget: &Budget) -> Result<(), Stop> {
    let (mut step_corner, mut rows) = (Point::from_slice(corner), 1);
    let is_wider = corner.iter().zip(&sweep.grid.swept).skip(1).any(|(last, swept)| last >= swept);
    step_corner[0] = if is_wider { -1 } else { sweep.grid.swept[0] - 1 };
    loop {
        step_corner[0] = corner[0].min(step_corner[0] + rows);
        let start = Instant::now();
        let result = sweep.fill(&step_corner, rules, budget);
        let (took, keeping) = (start.elapsed(), &mut rules.engine.games.state(rules.game).keeping);
        keeping.count_work(took);
        result?;
        if keeping.is_due() {
            keeping.save(&rules.engine.config, rules.game, ENCODING, || sweep.stored(budget));
        }
        if step_corner[0] == corner[0] {
            return Ok(());
        }
        rows = if took < STEP_TIME { 2 * rows } else { (rows * 3 / 4).max(1) };
    }
}
