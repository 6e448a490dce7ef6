//! The grid kernel: moves along lines, as in Wythoff's game.
//!
//! Each direction keeps, for every line that is under way, a bitset of the values met on it so far. A cell's value is
//! the first clear bit in the union of its lines. The cells are visited with the longest axis slowest, so that few
//! lines are under way at once however skinny the box is. Single steps, and directions whose lines are very short or
//! whose bitsets would be too large, are walked cell by cell instead.

use std::cmp::Reverse;

use super::pages::{PAGE, mex};
use super::storage::grow;
use crate::base::budget::{Budget, Stop};
use crate::shape::GridRules;

/// Lines of up to this many moves are cheaper to walk.
const SHORT_LINE: usize = 4;
/// The bitsets of one direction may always take this many words, and otherwise no more memory than the table.
const SMALL_BITSETS: usize = 1 << 18;

/// The values of the whole box with coordinates in `0..sizes[i]`, the last coordinate fastest.
pub(crate) fn fill_grid(rules: &GridRules, sizes: &[usize], budget: &Budget) -> Result<Vec<u32>, Stop> {
    let cells = sizes.iter().fold(1_u128, |cells, &size| cells.saturating_mul(size as u128));
    budget.require(cells, size_of::<u32>())?;
    if cells == 0 {
        return Ok(Vec::new());
    }
    // Each cell takes a step, and a stopped fill keeps nothing. So a hopeless attempt ends before it takes the memory.
    if u128::from(budget.steps_left()) < cells {
        budget.spend(budget.steps_left())?;
    }
    let mut values = zeros(usize::try_from(cells).unwrap_or(usize::MAX), budget)?;
    let mut cursor = Cursor::new(sizes);
    let mut moves = Moves::new(rules, &cursor, values.len(), budget)?;
    for done in 0..values.len() {
        let (value, work) = moves.visit(&cursor, &values);
        values[cursor.cell] = value as u32;
        cursor.advance();
        budget.spend(work as u64)?;
        if done % 1024 == 0 {
            budget.advance_to(done as u64);
        }
    }
    budget.advance_to(values.len() as u64);
    Ok(values)
}

/// A large table takes seconds to clear, so it is done in pieces.
fn zeros(cells: usize, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut values = Vec::new();
    budget.reserve(&mut values, cells)?;
    while values.len() < cells {
        budget.check()?;
        values.resize(cells.min(values.len() + (1 << 20)), 0);
    }
    Ok(values)
}

/// Goes through the box with its longest axis slowest.
struct Cursor<'a> {
    sizes: &'a [usize],
    /// How far apart neighbours along each axis are in the table.
    strides: Vec<usize>,
    fastest_first: Vec<usize>,
    coordinates: Vec<usize>,
    cell: usize,
}

impl<'a> Cursor<'a> {
    fn new(sizes: &'a [usize]) -> Self {
        let strides = (0..sizes.len()).map(|axis| sizes[axis + 1..].iter().product()).collect();
        let mut fastest_first: Vec<usize> = (0..sizes.len()).collect();
        fastest_first.sort_by_key(|&axis| (sizes[axis], Reverse(axis)));
        Self { sizes, strides, fastest_first, coordinates: vec![0; sizes.len()], cell: 0 }
    }

    #[inline]
    fn advance(&mut self) {
        for &axis in &self.fastest_first {
            self.coordinates[axis] += 1;
            self.cell += self.strides[axis];
            if self.coordinates[axis] < self.sizes[axis] {
                return;
            }
            self.coordinates[axis] = 0;
            self.cell -= self.sizes[axis] * self.strides[axis];
        }
    }

    /// How many visits apart two cells are that differ by `vector`.
    fn visits_between(&self, vector: &[usize]) -> usize {
        self.fastest_first.iter().rev().fold(0, |visits, &axis| visits * self.sizes[axis] + vector[axis])
    }
}

/// How many times `vector` can be subtracted from `coordinates`.
#[inline]
fn multiples(vector: &[usize], coordinates: &[usize]) -> usize {
    vector.iter().zip(coordinates).filter_map(|(&part, coordinate)| coordinate.checked_div(part)).min().unwrap_or(0)
}

/// A vector that is followed cell by cell, at most `most` times.
struct Walk<'a> {
    vector: &'a [usize],
    cells_apart: usize,
    most: usize,
}

/// The lines of one direction. A line's cells are a fixed number of visits apart, so the lines under way take turns.
struct Lines<'a> {
    direction: &'a [usize],
    /// The bitsets, end to end.
    words: Vec<u64>,
    extents: Vec<Extent>,
    /// The line that the cursor is on.
    turn: usize,
}

/// Which pages of a line's bitset are worth reading or clearing.
#[derive(Debug, Clone, Copy)]
struct Extent {
    first_open: usize,
    first_used: usize,
    end_used: usize,
}

impl Extent {
    const EMPTY: Self = Self { first_open: 0, first_used: usize::MAX, end_used: 0 };
}

impl Lines<'_> {
    /// Empties the bitset if a line begins at this cell. Returns the first page that the line does not fill.
    #[inline]
    fn enter(&mut self, coordinates: &[usize], pages: usize) -> usize {
        let extent = &mut self.extents[self.turn];
        if self.direction.iter().zip(coordinates).any(|(part, coordinate)| part > coordinate) {
            self.words[self.turn * pages..][extent.first_used.min(extent.end_used)..extent.end_used].fill(0);
            *extent = Extent::EMPTY;
        }
        extent.first_open
    }

    /// Adds the cell's value, and turns to the line of the next cell.
    #[inline]
    fn leave(&mut self, value: usize, pages: usize) {
        let words = &mut self.words[self.turn * pages..][..pages];
        let extent = &mut self.extents[self.turn];
        let page = value / PAGE;
        words[page] |= 1 << (value % PAGE);
        (extent.first_used, extent.end_used) = (extent.first_used.min(page), extent.end_used.max(page + 1));
        while words[extent.first_open] == u64::MAX {
            extent.first_open += 1;
        }
        self.turn = if self.turn + 1 == self.extents.len() { 0 } else { self.turn + 1 };
    }
}

struct Moves<'a> {
    /// The pages in a bitset. The last is never full.
    pages: usize,
    lines: Vec<Lines<'a>>,
    walks: Vec<Walk<'a>>,
    /// The values that the walks reach from the current cell, and the pages to clear afterwards.
    walked: Vec<u64>,
    walked_pages: Vec<usize>,
}

impl<'a> Moves<'a> {
    fn new(rules: &'a GridRules, cursor: &Cursor, cells: usize, budget: &Budget) -> Result<Self, Stop> {
        let corner: Vec<usize> = cursor.sizes.iter().map(|size| size - 1).collect();
        let directions = rules.directions.iter().map(|vector| (vector, multiples(vector, &corner)));
        let steps = rules.steps.iter().map(|vector| (vector, multiples(vector, &corner).min(1)));
        let vectors = directions.chain(steps).filter(|&(_, most)| most > 0);
        // No value exceeds the number of moves.
        let pages = vectors.clone().map(|(_, most)| most).sum::<usize>() / PAGE + 2;
        let mut moves =
            Self { pages, lines: Vec::new(), walks: Vec::new(), walked: Vec::new(), walked_pages: Vec::new() };
        grow(&mut moves.walked, pages, 0, budget)?;
        for (vector, most) in vectors {
            let under_way = cursor.visits_between(vector);
            let words_needed = under_way.saturating_mul(pages + size_of::<Extent>() / size_of::<u64>());
            if most <= SHORT_LINE || words_needed > SMALL_BITSETS.max(cells / 2) {
                let cells_apart = vector.iter().zip(&cursor.strides).map(|(part, stride)| part * stride).sum();
                moves.walks.push(Walk { vector, cells_apart, most });
            } else {
                let mut lines = Lines { direction: vector, words: Vec::new(), extents: Vec::new(), turn: 0 };
                grow(&mut lines.words, under_way * pages, 0, budget)?;
                grow(&mut lines.extents, under_way, Extent::EMPTY, budget)?;
                moves.lines.push(lines);
            }
        }
        Ok(moves)
    }

    /// The value of the cursor's cell, and a measure of the work it took. Every cell must be visited, in order.
    #[inline]
    fn visit(&mut self, cursor: &Cursor, values: &[u32]) -> (usize, usize) {
        for walk in &self.walks {
            for multiple in 1..=multiples(walk.vector, &cursor.coordinates).min(walk.most) {
                let value = values[cursor.cell - multiple * walk.cells_apart] as usize;
                self.walked[value / PAGE] |= 1 << (value % PAGE);
                self.walked_pages.push(value / PAGE);
            }
        }
        let pages = self.pages;
        let first_open = self.lines.iter_mut().map(|lines| lines.enter(&cursor.coordinates, pages)).max().unwrap_or(0);
        let union = |page: usize| {
            self.lines.iter().fold(self.walked[page], |bits, lines| bits | lines.words[lines.turn * pages + page])
        };
        let beyond = mex(|page| union(first_open + page));
        let value = first_open * PAGE + beyond;
        let work = 1 + self.walks.len() + self.walked_pages.len() + (1 + beyond / PAGE) * self.lines.len();
        self.lines.iter_mut().for_each(|lines| lines.leave(value, pages));
        self.walked_pages.drain(..).for_each(|page| self.walked[page] = 0);
        (value, work)
    }
}
