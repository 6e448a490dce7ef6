//! Guesses at a function from a table of it. Nothing here needs to be right, as every guess is then proven.

mod learning;
mod periods;

use super::automata::{Numeration, Workshop};
use super::graph::{Encoding, Graph};
use crate::base::budget::{Budget, Stop};
pub(super) use learning::{Lesson, learn};
pub(super) use periods::{Repetition, repetition};

const FEWEST_CELLS: usize = 48;
const MOST_CELLS: usize = 1 << 21;

/// A function on a cube, the last coordinate running fastest.
pub(super) struct Sample {
    pub dimensions: usize,
    pub side: usize,
    pub cells: Vec<Option<u64>>,
}

/// The sides of ever larger cubes. Each is a little more than a power of two: the rest tests what was learned.
pub(super) fn sides(dimensions: usize) -> Vec<usize> {
    let sides = (1..usize::BITS / 2 + 8).map(|digits| (1 << digits) + (1_usize << digits >> dimensions).max(1));
    let fits = |side: &usize| {
        side.checked_pow(dimensions as u32).is_some_and(|cells| (FEWEST_CELLS..=MOST_CELLS).contains(&cells))
    };
    sides.filter(fits).collect()
}

/// The coordinates of a cube's cell.
pub(super) fn coordinates(mut index: usize, side: usize, dimensions: usize) -> Vec<i64> {
    let mut at = vec![0; dimensions];
    for coordinate in at.iter_mut().rev() {
        *coordinate = (index % side) as i64;
        index /= side;
    }
    at
}

impl Sample {
    /// Whether a guess gives every number in the table.
    pub(super) fn fits(&self, graph: &Graph, workshop: Workshop) -> Result<bool, Stop> {
        let table = workshop.tabulate(&graph.relation)?;
        // A wrong guess is most often wrong in the cells that it was not learned from.
        for (index, cell) in self.cells.iter().enumerate().rev().filter(|(_, cell)| cell.is_some()) {
            workshop.budget.spend(30)?;
            if graph.read(&table, &coordinates(index, self.side, self.dimensions)) != *cell {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the values are small enough to be exponents.
    pub(super) fn suits(&self, encoding: Encoding, numeration: Numeration, budget: &Budget) -> Result<bool, Stop> {
        if encoding != Encoding::Power {
            return Ok(true);
        }
        budget.spend(self.cells.len() as u64 / 8)?;
        let greatest = self.cells.iter().flatten().copied().max().unwrap_or(0);
        Ok(numeration != Numeration::Zeckendorf && greatest <= u64::from(self.side.ilog2()) + 8)
    }
}
