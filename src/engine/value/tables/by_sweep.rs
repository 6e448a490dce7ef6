//! The table of a game with no known shape: its rules sweep a grid, as machine code where they can be compiled.

use std::rc::Rc;

use super::boxes::{Boxes, Cuboid};
use super::cells::{Grid, Target};
#[cfg(feature = "jit")]
use super::compiled::Compiled;
use super::host::CellHost;
use super::table::{Asked, Filling, Plan, Price, Request, Table};
use crate::base::budget::Stop;
use crate::engine::common::{Context, Point, StoredTable, volume};
use crate::engine::thresholds::{
    FAST_TABLE_RATE, INTERPRETED_TABLE_RATE, STEPS_PER_POSITION, STEPS_TO_COMPILE, STEPS_TO_COMPILE_A_RULE,
};
use crate::flat::word;
use crate::interp::Interp;
use crate::position::{Cell, Instance};
use crate::shape::Analysis;

/// Rising requests for one coordinate are served a few cheap cells at a time: as many as take so many steps, and at
/// most this share of the table.
const OVERSHOOT_STEPS: u64 = 256;
const OVERSHOOT_SHARE: u64 = 64;
/// A guess at what a game's machine code holds.
const CODE_BYTES: usize = 1 << 16;

pub(super) const ENCODING: &str = "grid words 1";

pub(super) struct SweepTable {
    game: Rc<Instance>,
    analysis: Rc<Analysis>,
    boxes: Boxes<Grid>,
    /// The longest side of any box, along each axis. It turns most of a sparse search away at once.
    extent: Point,
    evaluator: Evaluator,
    /// The table's own, as the search's may be in the middle of a position.
    interp: Interp,
    /// What a cell of the last fill took on average, and at least 1.
    steps_per_cell: u64,
    steps_to_compile: u64,
}

enum Evaluator {
    /// Nothing is swept until the work is worth compiling for.
    ToCompile,
    ToInterpret,
    Interpreted,
    #[cfg(feature = "jit")]
    Compiled(Box<Compiled>),
}

impl Cuboid for Grid {
    fn sizes(&self) -> &[usize] {
        self.sizes()
    }

    fn cells_to_cover(&self, corner: &[i64]) -> u128 {
        self.cells_to_cover(corner)
    }
}

impl SweepTable {
    pub(super) fn new(game: &Rc<Instance>, analysis: &Rc<Analysis>, context: &Context) -> Self {
        let rules = analysis.flat.as_ref().map_or(0, |flat| flat.rules.len());
        let can_compile = analysis.flat.is_some() && cfg!(feature = "jit");
        Self {
            game: game.clone(),
            analysis: analysis.clone(),
            boxes: Boxes::new(),
            extent: Point::from_elem(0, game.dimensions),
            evaluator: if can_compile { Evaluator::ToCompile } else { Evaluator::ToInterpret },
            interp: Interp::new(context.shapes.world().clone(), &context.budget),
            steps_per_cell: OVERSHOOT_STEPS,
            steps_to_compile: STEPS_TO_COMPILE.max(STEPS_TO_COMPILE_A_RULE * rules as u64),
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.boxes.iter().len() == 0
    }

    fn measure(&mut self) {
        for (axis, side) in self.extent.iter_mut().enumerate() {
            *side = self.boxes.iter().map(|grid| grid.sizes()[axis] as i64).max().unwrap_or(0);
        }
    }

    fn is_compiled(&self) -> bool {
        !matches!(self.evaluator, Evaluator::ToCompile | Evaluator::ToInterpret | Evaluator::Interpreted)
    }

    fn start(&mut self, context: &Context) -> Result<(), Stop> {
        let note = |text: &str| context.config.note(&self.game, || text.into());
        #[cfg(feature = "jit")]
        if let (Evaluator::ToCompile, Some(flat)) = (&self.evaluator, &self.analysis.flat) {
            match Compiled::new(flat) {
                Ok(code) => {
                    note("using a table, with its rules as machine code");
                    self.evaluator = Evaluator::Compiled(Box::new(code));
                }
                Err(reason) => {
                    note(&format!("its rules cannot be compiled: {reason}"));
                    self.evaluator = Evaluator::ToInterpret;
                }
            }
            context.budget.spend(self.steps_to_compile)?;
        }
        if matches!(self.evaluator, Evaluator::ToInterpret) {
            note("using a table, with its rules interpreted");
            self.evaluator = Evaluator::Interpreted;
        }
        Ok(())
    }

    fn price(&self, cells: u128) -> Price {
        let (least_steps, rate) = match self.evaluator {
            Evaluator::ToCompile => (cells.saturating_add(self.steps_to_compile.into()), FAST_TABLE_RATE),
            _ if self.is_compiled() => (cells, FAST_TABLE_RATE),
            _ => (cells.saturating_mul(STEPS_PER_POSITION.into()), INTERPRETED_TABLE_RATE),
        };
        Price::Gamble { least_steps, rate, advance: 0 }
    }
}

impl Table for SweepTable {
    #[inline]
    fn get(&self, at: &[i64]) -> Option<Cell> {
        let is_near =
            at.iter().zip(&self.extent).fold(true, |is_near, (coordinate, side)| is_near & (coordinate < side));
        is_near.then(|| self.boxes.iter().find_map(|grid| grid.get(at)))?
    }

    fn row(&self, at: &[i64], len: usize, out: &mut Vec<u32>) {
        let Some(row) = self.boxes.iter().find(|grid| grid.get(at).is_some()).map(|grid| grid.row(at)) else { return };
        let numbers = row.iter().take(len).take_while(|&&word| word < word::VALUE_LIMIT).count();
        out.extend_from_slice(&row[..numbers]);
    }

    fn plan(&self, request: Request, room: u128, _: &Context) -> Option<Plan> {
        let grid = self.boxes.best_for(request.corner);
        // A loaded grid may hold the corner and yet have gaps, so only one that is swept that far has nothing to gain.
        let cells = grid.map_or(volume(request.corner), |grid| grid.cells_to_cover(request.corner));
        if cells == 0 || cells >= room {
            return None;
        }
        let mut corner = Point::from_slice(request.corner);
        if let ([last], Some(grid), Asked::Position) = (&mut corner[..], grid, request.asked) {
            let swept = grid.cells_swept();
            let overshoot = (OVERSHOOT_STEPS / self.steps_per_cell).min(swept / OVERSHOOT_SHARE);
            *last = (*last).max((swept + overshoot) as i64 - 1);
        }
        Some(Plan { corner, cells, bytes_per_cell: size_of::<u32>(), price: self.price(cells) })
    }

    fn fill(&mut self, plan: &Plan, request: Request, filling: &mut Filling) -> Result<(), Stop> {
        let context = filling.context;
        let budget = &context.budget;
        self.start(context)?;
        self.interp.set_budget(budget);
        let asked_from = match request.asked {
            Asked::Cells { from: Some(from), .. } => from,
            _ => request.corner,
        };
        let target = Target::new(&plan.corner, asked_from, request.corner);
        let grid = self.boxes.open(&plan.corner, || Grid::new(self.game.dimensions));
        let mut host = CellHost::new(&self.game, &self.analysis, &mut self.interp, filling.others, budget);
        let start = budget.steps();
        let swept_before = grid.cells_swept();
        let result = match &mut self.evaluator {
            #[cfg(feature = "jit")]
            Evaluator::Compiled(code) => code.fill(grid, &target, &mut host, context.config.jobs, budget),
            _ => grid.fill(&target, &mut host, budget),
        };
        filling.asked_steps += target.asked_steps();
        self.steps_per_cell = 1 + (budget.steps() - start) / (grid.cells_swept() - swept_before).max(1);
        self.boxes.drop_covered(|old, new| old.sizes().iter().zip(&new.swept).all(|(&old, &new)| old as i64 <= new));
        self.measure();
        result
    }

    fn cells_done(&self) -> u64 {
        self.boxes.iter().map(Grid::cells_swept).sum()
    }

    fn is_resumable(&self) -> bool {
        true
    }

    fn bytes(&self) -> usize {
        self.boxes.iter().map(Grid::bytes).sum::<usize>() + if self.is_compiled() { CODE_BYTES } else { 0 }
    }

    fn encoding(&self) -> &'static str {
        ENCODING
    }

    /// Rows that were only allocated are left out, so that a larger stored table is one that got further.
    fn save(&self, context: &Context) -> Option<StoredTable> {
        let (mut sizes, words) = self.boxes.largest()?.save();
        let last_known = words.iter().rposition(|&word| word != word::UNKNOWN)?;
        let row = words.len() / sizes[0];
        sizes[0] = last_known / row + 1;
        let cells = &words[..sizes[0] * row];
        context.budget.require(cells.len() as u128, size_of::<u32>()).ok()?;
        Some(StoredTable { sizes, cells: cells.to_vec() })
    }

    fn resume(&mut self, stored: StoredTable, _: &Context) -> Result<(), Stop> {
        if self.boxes.largest().is_none_or(|largest| largest.cells() < stored.cells.len())
            && let Some(grid) = Grid::restore(&stored.sizes, stored.cells)
        {
            self.boxes = Boxes::new();
            self.boxes.add(grid);
            self.measure();
        }
        Ok(())
    }
}

/// The leading rows of a saved sweep that have no gap, as plain values, with 0 for a cell that has none.
pub(super) fn finished_values(StoredTable { mut sizes, mut cells }: StoredTable) -> Option<StoredTable> {
    let is_finished = |&&word: &&u32| word < word::VALUE_LIMIT || word == word::ABSENT || word == word::WIN;
    let row = cells.len().checked_div(sizes[0])?;
    sizes[0] = cells.iter().take_while(is_finished).count().checked_div(row)?;
    cells.truncate(sizes[0] * row);
    cells.iter_mut().filter(|word| **word >= word::VALUE_LIMIT).for_each(|word| *word = 0);
    (sizes[0] > 0).then_some(StoredTable { sizes, cells })
}
