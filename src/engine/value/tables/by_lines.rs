//! The table of a game that moves along lines of a grid. The kernel cannot extend a box, so it fills a larger one anew.

use std::rc::Rc;

use super::boxes::{Boxes, Cuboid};
use super::kernels::fill_grid;
use super::table::{Asked, Filling, Plan, Price, Request, Table};
use crate::base::budget::Stop;
use crate::engine::common::{Context, Point, StoredTable, volume};
use crate::flat::word::index_in;
use crate::position::{Cell, Instance};
use crate::shape::GridRules;

/// From this many boxes on, requests look like rising, and a box that grows takes room to spare.
const FILLS_BEFORE_SPARE_ROOM: u64 = 2;

pub(super) struct LinesTable {
    game: Rc<Instance>,
    rules: GridRules,
    boxes: Boxes<StoredTable>,
    fills: u64,
    has_started: bool,
}

impl Cuboid for StoredTable {
    fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    fn cells_to_cover(&self, corner: &[i64]) -> u128 {
        volume(&corner_with(self, corner, 0))
    }
}

/// The corner of a box that holds this one and `at`. A side that has to grow gains at least `halves` of itself.
fn corner_with(held: &StoredTable, at: &[i64], halves: i64) -> Point {
    let sides = held.sizes.iter().map(|&size| size as i64).zip(at);
    sides.map(|(size, &at)| if at < size { size - 1 } else { at.max(size + size * halves / 2 - 1) }).collect()
}

impl LinesTable {
    pub(super) fn new(game: &Rc<Instance>, rules: &GridRules) -> Self {
        Self { game: game.clone(), rules: rules.clone(), boxes: Boxes::new(), fills: 0, has_started: false }
    }

    /// The box that holds a cell, and the cell's index in it.
    #[inline]
    fn locate(&self, at: &[i64]) -> Option<(&StoredTable, usize)> {
        self.boxes.iter().find_map(|held| Some((held, index_in(&held.sizes, at)?)))
    }

    fn keep(&mut self, newest: StoredTable) {
        self.boxes.add(newest);
        self.boxes.drop_covered(|old, new| old.sizes.iter().zip(&new.sizes).all(|(old, new)| old <= new));
    }
}

impl Table for LinesTable {
    #[inline]
    fn get(&self, at: &[i64]) -> Option<Cell> {
        self.locate(at).map(|(held, index)| Cell::Number(held.cells[index].into()))
    }

    fn row(&self, at: &[i64], len: usize, out: &mut Vec<u32>) {
        let Some((held, index)) = self.locate(at) else { return };
        let last = at.len() - 1;
        out.extend_from_slice(&held.cells[index..][..len.min(held.sizes[last] - at[last] as usize)]);
    }

    fn plan(&self, request: Request, room: u128, _: &Context) -> Option<Plan> {
        let at = request.corner;
        if self.locate(at).is_some() {
            return None;
        }
        let grown = self.boxes.best_for(at);
        let is_rising = request.asked == Asked::Position && self.fills >= FILLS_BEFORE_SPARE_ROOM;
        let roomy = grown.filter(|_| is_rising).map(|held| corner_with(held, at, 1));
        let snug = grown.map(|held| corner_with(held, at, 0));
        let corner = [roomy, snug, Some(at.into())].into_iter().flatten().find(|corner| volume(corner) < room)?;
        let cells = volume(&corner);
        let price = Price::of_kernel(request, self.rules.least_reach(at), cells);
        Some(Plan { corner, cells, bytes_per_cell: size_of::<u32>(), price })
    }

    fn fill(&mut self, plan: &Plan, _: Request, filling: &mut Filling) -> Result<(), Stop> {
        let Context { config, budget, .. } = filling.context;
        if !std::mem::replace(&mut self.has_started, true) {
            config.note(&self.game, || "using the grid kernel, as its moves go along lines".into());
        }
        let sizes: Vec<usize> = plan.corner.iter().map(|&last| last as usize + 1).collect();
        let cells = fill_grid(&self.rules, &sizes, budget)?;
        self.fills += 1;
        self.keep(StoredTable { sizes, cells });
        Ok(())
    }

    fn cells_done(&self) -> u64 {
        self.boxes.iter().map(|held| held.cells.len() as u64).sum()
    }

    fn is_resumable(&self) -> bool {
        false
    }

    fn bytes(&self) -> usize {
        self.boxes.iter().map(|held| held.cells.capacity() * size_of::<u32>()).sum()
    }

    fn encoding(&self) -> &'static str {
        "box values 1"
    }

    fn save(&self, context: &Context) -> Option<StoredTable> {
        let largest = self.boxes.largest()?;
        context.budget.require(largest.cells.len() as u128, size_of::<u32>()).ok()?;
        Some(largest.clone())
    }

    fn resume(&mut self, stored: StoredTable, _: &Context) -> Result<(), Stop> {
        self.keep(stored);
        Ok(())
    }
}
