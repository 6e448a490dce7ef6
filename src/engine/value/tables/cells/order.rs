//! The order in which cells are computed, for the interpreter and machine code alike.
//!
//! The swept box is widened one side at a time, and each new slab is taken row by row. That order suits moves that
//! lower coordinates. A cell that needs any other is put on a stack while that one is chased.

use smallvec::smallvec;

use super::grid::volume;
use super::slab::Slab;
use super::{Grid, Point};
use crate::base::budget::{Budget, Stop};
use crate::flat::word;
use crate::flat::word::Evaluation;

/// About a millisecond.
pub(crate) const WORK_PER_CHECK: u64 = 1 << 22;
/// What the sweep itself spends on a cell.
const WORK_PER_CELL: u64 = 16;
/// A chase may grow the box to this many times the cells asked for, and the allowance beyond that.
const CHASE_FACTOR: u128 = 8;
const CHASE_ALLOWANCE: u128 = 1 << 20;
/// The cells of a chase count as asked for, so that a long line of play upward stays in the grid. As the chase may
/// be endless, only this many do, and only as many as a small share of the memory holds.
const MOST_CHASED: u64 = 1 << 22;
const MEMORY_PER_CHASED_CELL: u64 = 1024;

pub(crate) trait Evaluator {
    /// `at` is inside the grid.
    fn evaluate(&mut self, at: &[i64], grid: &Grid) -> Result<Evaluation, Stop>;

    /// The cell that the last evaluation found not ready.
    fn needed(&self) -> &[i64];

    /// A chance to settle cells of this row and later ones before the sweep comes to them.
    fn run_ahead(&mut self, _grid: &mut Grid, _slab: &Slab, _row: usize) -> Result<(), Stop> {
        Ok(())
    }
}

pub(crate) fn fill(grid: &mut Grid, corner: &[i64], rules: &mut impl Evaluator, budget: &Budget) -> Result<(), Stop> {
    assert_eq!(corner.len(), grid.swept.len(), "the corner must have the grid's coordinates");
    if grid.has_swept(corner) {
        return Ok(());
    }
    if grid.index(corner).is_none() {
        grid.grow_to_hold(corner, u128::MAX, budget)?;
    }
    let mut sweep = Sweep { grid, rules, budget, corner, waiting: Vec::new(), done: 0 };
    let result = (0..corner.len()).rev().try_for_each(|axis| sweep.widen(axis));
    for at in sweep.waiting.chunks(corner.len()) {
        *word_at(sweep.grid, at) = word::UNKNOWN;
    }
    result
}

struct Sweep<'a, E> {
    grid: &'a mut Grid,
    rules: &'a mut E,
    budget: &'a Budget,
    corner: &'a [i64],
    /// The coordinates of the cells in progress, end to end. Indices would not survive the growth of the box.
    waiting: Vec<i64>,
    done: u64,
}

impl<E: Evaluator> Sweep<'_, E> {
    fn widen(&mut self, axis: usize) -> Result<(), Stop> {
        let (old, new) = (self.grid.swept[axis], self.corner[axis] + 1);
        if new <= old {
            return Ok(());
        }
        let mut slab = Slab { start: smallvec![0; self.corner.len()], end: Point::from_slice(&self.grid.swept) };
        (slab.start[axis], slab.end[axis]) = (old, new);
        self.done = self.grid.cells_swept();
        for row in 0..slab.rows() {
            self.rules.run_ahead(self.grid, &slab, row)?;
            self.sweep_row(&mut slab.row_start(row), slab.row_length())?;
        }
        self.grid.swept[axis] = new;
        Ok(())
    }

    fn sweep_row(&mut self, at: &mut [i64], length: usize) -> Result<(), Stop> {
        let mut index = self.grid.index(at).expect("the box holds the corner");
        for _ in 0..length {
            let mut work = WORK_PER_CELL;
            if self.grid.words[index] == word::UNKNOWN {
                let evaluation = self.rules.evaluate(at, self.grid)?;
                self.grid.words[index] = evaluation.word;
                work += evaluation.work;
                if evaluation.word == word::UNKNOWN {
                    self.chase(at)?;
                    index = self.grid.index(at).expect("the box only grows");
                }
            }
            self.done += 1;
            self.spend(work)?;
            index += 1;
            at[at.len() - 1] += 1;
        }
        Ok(())
    }

    /// Settles a cell whose evaluation has just asked for another.
    #[inline(never)]
    fn chase(&mut self, start: &[i64]) -> Result<(), Stop> {
        self.push(start)?;
        let mut latest = word::UNKNOWN;
        loop {
            let needed = Point::from_slice(self.rules.needed());
            if latest == word::UNKNOWN && self.can_chase(&needed) {
                self.push(&needed)?;
            } else {
                let top = self.waiting.len() - start.len();
                *word_at(self.grid, &self.waiting[top..]) =
                    if latest == word::UNKNOWN { word::GIVEN_UP } else { latest };
                self.waiting.truncate(top);
            }
            let Some(at) = self.waiting.rchunks(start.len()).next() else { return Ok(()) };
            let evaluation = self.rules.evaluate(at, self.grid)?;
            latest = evaluation.word;
            self.spend(WORK_PER_CELL + evaluation.work)?;
        }
    }

    fn push(&mut self, at: &[i64]) -> Result<(), Stop> {
        self.budget.reserve(&mut self.waiting, at.len())?;
        self.waiting.extend_from_slice(at);
        *word_at(self.grid, at) = word::IN_PROGRESS;
        Ok(())
    }

    /// Whether the cell is untried, and is inside the box or could be brought inside.
    fn can_chase(&mut self, at: &[i64]) -> bool {
        if let Some(index) = self.grid.index(at) {
            return self.grid.words[index] == word::UNKNOWN;
        }
        let asked = volume(self.grid.swept.iter().zip(self.corner).map(|(&size, &last)| size.max(last + 1) as u64));
        let most_chased = MOST_CHASED.min(self.budget.max_memory() / MEMORY_PER_CHASED_CELL);
        let asked = asked + u128::from(most_chased.min((self.waiting.len() / at.len()) as u64));
        at.iter().all(|&coordinate| coordinate >= 0)
            && self.grid.grow_to_hold(at, CHASE_FACTOR * asked + CHASE_ALLOWANCE, self.budget).is_ok()
    }

    #[inline]
    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.grid.unchecked_work += work;
        if self.grid.unchecked_work < WORK_PER_CHECK {
            return Ok(());
        }
        self.grid.unchecked_work = 0;
        self.budget.advance_to(self.done);
        self.budget.check()
    }
}

fn word_at<'a>(grid: &'a mut Grid, at: &[i64]) -> &'a mut u32 {
    let index = grid.index(at).expect("cells in progress are inside the box");
    &mut grid.words[index]
}
