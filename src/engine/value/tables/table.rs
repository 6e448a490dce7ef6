//! What every kind of table can do. Credit, memory, progress and saving are written once against this.

use super::heap::Period;
use crate::base::budget::Stop;
use crate::base::problem::Fallible;
use crate::engine::common::{Context, Point, StoredTable, volume};
use crate::engine::thresholds::{FAST_TABLE_RATE, KERNEL_ADVANCE, SURE_SHARE};
use crate::position::{Cell, Part};

/// The cells that are wanted of a table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The largest coordinates, none of which is negative.
    pub corner: &'a [i64],
    pub asked: Asked<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asked<'a> {
    /// The corner alone. Larger ones may well follow.
    Position,
    /// So many cells. If they are a whole box, `from` is its least corner.
    Cells { count: u128, from: Option<&'a [i64]> },
    /// The heaps up to the corner, or as many as a proof of their period needs.
    Period,
}

/// A fill that would serve a request.
#[derive(Debug, Clone)]
pub(super) struct Plan {
    pub corner: Point,
    /// How many new cells must have room before it starts, and what each takes.
    pub cells: u128,
    pub bytes_per_cell: usize,
    pub price: Price,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Price {
    /// The search would surely cost more.
    Sure,
    /// It may be wasted. It is not worth starting with fewer than `least_steps`, and gets `advance` steps plus `rate`
    /// for each that the search has done.
    Gamble { least_steps: u128, rate: u64, advance: u64 },
}

/// What a fill is handed.
pub(super) struct Filling<'a> {
    pub context: &'a Context,
    pub others: &'a mut dyn OtherGames,
    /// For the table to add the steps that went into cells that were asked for.
    pub asked_steps: u64,
}

/// Gives a table the values of the other games that its moves lead to. `None` is a value that has no place in a
/// table, as it is assumed.
pub(crate) trait OtherGames {
    /// Computes nothing, so it is also `None` for a value that is not at hand. The part need not exist.
    fn ready(&mut self, part: Part) -> Option<u64>;
    /// The part exists, is not loopy and does not win at once.
    fn work_out(&mut self, part: Part) -> Fallible<Option<u64>>;
}

pub(super) trait Table {
    /// `None` if the cell is not known.
    fn get(&self, at: &[i64]) -> Option<Cell>;

    /// Appends up to `len` cells along the last coordinate, while they are known and are numbers that fit.
    fn row(&self, at: &[i64], len: usize, out: &mut Vec<u32>);

    /// `None` if there is nothing to gain. Memory has room for fewer than `room` new cells.
    fn plan(&self, request: Request, room: u128, context: &Context) -> Option<Plan>;

    /// It may be stopped at any point, and the cells that are known stay right.
    fn fill(&mut self, plan: &Plan, request: Request, filling: &mut Filling) -> Result<(), Stop>;

    /// A proven period, by which it knows cells that it does not hold.
    fn period(&self) -> Option<Period> {
        None
    }

    /// Rises whenever a fill has kept some of its work.
    fn cells_done(&self) -> u64;

    /// Whether a fill that was stopped goes on where it left off.
    fn is_resumable(&self) -> bool;

    fn bytes(&self) -> usize;

    /// The name of the cells' encoding. It is part of a saved table's key, so it never changes.
    fn encoding(&self) -> &'static str;

    /// `None` if there is nothing to save, or no room for a copy.
    fn save(&self, context: &Context) -> Option<StoredTable>;

    /// Takes over a saved table of the right dimensions, if that has more to offer.
    fn resume(&mut self, stored: StoredTable, context: &Context) -> Result<(), Stop>;
}

impl Price {
    /// A kernel's cells cost about the same, so it is enough that play reaches a fair share of them.
    pub(super) fn of_kernel(request: Request, least_reach: u128, least_steps: u128) -> Self {
        let needed = match request.asked {
            Asked::Position => least_reach,
            Asked::Cells { count, .. } => least_reach.max(count),
            Asked::Period => return Self::Sure,
        };
        let cells = volume(request.corner);
        if needed.saturating_mul(SURE_SHARE) >= cells {
            return Self::Sure;
        }
        Self::Gamble { least_steps, rate: FAST_TABLE_RATE, advance: KERNEL_ADVANCE }
    }
}
