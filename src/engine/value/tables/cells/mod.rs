//! Values of a game whose positions are whole-number coordinates, kept in a box and swept from the origin.
//!
//! A sweep is speculative: it computes cells that nobody may ask for. So it reports no error of the game's. A cell
//! that fails, lies on a cycle or needs a cell that was given up is itself given up, and is left to the search.

pub(crate) mod grid;
pub(crate) mod order;
pub(crate) mod slab;
#[cfg(test)]
mod tests;
use crate::flat::word;

use smallvec::SmallVec;

use crate::base::budget::{Budget, Stop};
pub(crate) use grid::Grid;
use order::Evaluator;
pub(crate) use word::Cell;
use word::Evaluation;

/// The coordinates of a cell.
pub(crate) type Point = SmallVec<[i64; 4]>;

#[derive(Debug)]
pub(crate) enum Attempt {
    Done(Cell),
    /// A cell of this grid that is not ready. The attempt is repeated once it is.
    Needs(Point),
    GiveUp,
}

pub(crate) trait CellRules {
    /// The sweep checks the budget only between attempts, so a long one checks it too.
    fn attempt(&mut self, at: &[i64], grid: &Grid) -> Result<Attempt, Stop>;
}

impl Grid {
    /// Sweeps the least box that holds the origin, `corner` and every earlier corner. After an error the finished
    /// cells stay valid, and a later call goes on.
    pub(crate) fn fill(&mut self, corner: &[i64], rules: &mut dyn CellRules, budget: &Budget) -> Result<(), Stop> {
        order::fill(self, corner, &mut Interpreted { rules, needed: Point::new() }, budget)
    }
}

struct Interpreted<'a> {
    rules: &'a mut dyn CellRules,
    needed: Point,
}

impl Evaluator for Interpreted<'_> {
    fn evaluate(&mut self, at: &[i64], grid: &Grid) -> Result<Evaluation, Stop> {
        let word = match self.rules.attempt(at, grid)? {
            Attempt::Done(cell) => word::encode(cell),
            Attempt::GiveUp => word::GIVEN_UP,
            Attempt::Needs(needed) => {
                self.needed = needed;
                word::UNKNOWN
            }
        };
        Ok(Evaluation { word, work: order::WORK_PER_CHECK / 16 })
    }

    fn needed(&self) -> &[i64] {
        &self.needed
    }
}
