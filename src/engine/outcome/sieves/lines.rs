//! The sieve for moves along lines of a grid: a cell is won if an earlier cell on one of its lines is lost.
//!
//! Each line has a flag that says so. A *row* runs along the last coordinate, and the lines of one direction that cross
//! it have consecutive flags, so the row is searched for a cell without a flag 64 cells at a time.

use super::flags::Flags;
use crate::base::budget::{Budget, Stop};
use crate::flat::word::index_in;
use crate::shape::GridRules;

const WORDS_PER_STEP: usize = 4;
/// What finding a row among the lines of one direction counts for.
const WORDS_PER_ROW: usize = 2;

pub(super) struct LineSieve {
    sizes: Vec<usize>,
    /// All the moves, in misère play, where a cell without any is won.
    misere_moves: Option<Vec<Vec<usize>>>,
    families: Vec<Family>,
    /// The lengths of the directions that run along a row.
    strides: Vec<usize>,
    steps: Vec<Vec<usize>>,
    /// The cells of the current row that are won by a stride or a step, if the game has such moves.
    marks: Option<Flags>,
    /// The leading coordinates of the next row.
    row: Vec<usize>,
    /// Where each finished row starts in `lost`, and where the last one ends.
    row_starts: Vec<u32>,
    /// The last coordinate of each lost cell.
    lost: Vec<u32>,
}

/// The lines of one direction. Each is known by the cell at which it leaves a slab across one leading axis.
struct Family {
    layout: Layout,
    flags: Flags,
    /// The flag of the current row's first cell.
    offset: usize,
}

/// The sides of a family's slab, which is widened so that every line meets it.
struct Layout {
    direction: Vec<usize>,
    axis: usize,
    /// The most moves that fit along the axis.
    most_moves: usize,
    sides: Vec<u64>,
}

impl Layout {
    /// `None` if the direction runs along a row.
    fn smallest(direction: &[usize], sizes: &[usize]) -> Option<Self> {
        let across = |axis: usize| {
            let most_moves = (sizes[axis] - 1) / direction[axis];
            let widened = |(&size, &loss): (&usize, &usize)| size as u64 + most_moves as u64 * loss as u64;
            let mut sides: Vec<u64> = sizes.iter().zip(direction).map(widened).collect();
            sides[axis] = direction[axis] as u64;
            Self { direction: direction.to_vec(), axis, most_moves, sides }
        };
        (0..sizes.len() - 1).filter(|&axis| direction[axis] > 0).map(across).min_by_key(Self::lines)
    }

    fn lines(&self) -> u128 {
        self.sides.iter().fold(1, |lines: u128, &side| lines.saturating_mul(side.into()))
    }

    #[inline]
    fn first_flag_of(&self, row: &[usize]) -> usize {
        let moves = row[self.axis] / self.direction[self.axis];
        (0..self.sides.len()).fold(0, |flag, axis| {
            let (at, loss) = (row.get(axis).copied().unwrap_or(0), self.direction[axis]);
            let place = if axis == self.axis { at - moves * loss } else { at + (self.most_moves - moves) * loss };
            flag * self.sides[axis] as usize + place
        })
    }
}

/// What sieving a box up to some row takes.
pub(super) struct Effort {
    pub least_steps: u128,
    /// With no leaps, and with few lost cells.
    pub most_steps: u128,
    pub bytes: u128,
}

fn fitting<'a>(vectors: &'a [Vec<usize>], sizes: &[usize]) -> impl Iterator<Item = &'a Vec<usize>> {
    vectors.iter().filter(move |vector| vector.iter().zip(sizes).all(|(loss, size)| loss < size))
}

impl LineSieve {
    /// For the box with coordinates in `0..sizes[i]`, each of which fits 32 bits.
    pub(super) fn new(rules: &GridRules, sizes: &[usize], misere: bool, budget: &Budget) -> Result<Self, Stop> {
        let last = sizes.len() - 1;
        let (mut families, mut strides) = (Vec::new(), Vec::new());
        for direction in fitting(&rules.directions, sizes) {
            match Layout::smallest(direction, sizes) {
                Some(layout) => families.push(Family { flags: Flags::new(layout.lines(), budget)?, layout, offset: 0 }),
                None => strides.push(direction[last]),
            }
        }
        let steps: Vec<_> = fitting(&rules.steps, sizes).cloned().collect();
        let needs_marks = !steps.is_empty() || !strides.is_empty() && !strides.contains(&1);
        Ok(Self {
            sizes: sizes.to_vec(),
            misere_moves: misere.then(|| [&rules.directions[..], &rules.steps].concat()),
            families,
            strides,
            steps,
            marks: needs_marks.then(|| Flags::new(sizes[last] as u128, budget)).transpose()?,
            row: vec![0; last],
            row_starts: vec![0],
            lost: Vec::new(),
        })
    }

    /// Of a new sieve for this box, up to and with the first coordinate `first`.
    pub(super) fn effort(rules: &GridRules, sizes: &[usize], first: usize) -> Effort {
        let last = sizes.len() - 1;
        let rows = sizes[1..last].iter().fold(first as u128 + 1, |rows, &size| rows.saturating_mul(size as u128));
        let layouts = fitting(&rules.directions, sizes).filter_map(|direction| Layout::smallest(direction, sizes));
        let flag_words = layouts.map(|layout| layout.lines() / 64).fold(sizes[last] as u128 / 64, u128::saturating_add);
        let steps = |words_per_row: usize| {
            let words = rows.saturating_mul(words_per_row as u128).saturating_mul(rules.directions.len() as u128);
            words.saturating_add(flag_words) / WORDS_PER_STEP as u128
        };
        let row_bytes = rows.saturating_mul(size_of::<u32>() as u128);
        Effort {
            least_steps: steps(WORDS_PER_ROW),
            most_steps: steps(WORDS_PER_ROW + sizes[last] / 64),
            bytes: flag_words.saturating_mul(Flags::BYTES_PER_WORD as u128).saturating_add(row_bytes),
        }
    }

    pub(super) fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The last coordinates of a row's lost cells, rising, if it has been sieved.
    #[inline]
    pub(super) fn lost_in_row(&self, leading: &[i64]) -> Option<&[u32]> {
        let row = index_in(&self.sizes[..leading.len()], leading)?;
        let &[start, end] = self.row_starts.get(row..)?.first_chunk()?;
        Some(&self.lost[start as usize..end as usize])
    }

    /// `None` if the cell has not been sieved.
    #[inline]
    pub(super) fn is_lost(&self, at: &[i64]) -> Option<bool> {
        let (&last, leading) = at.split_last()?;
        let last = u32::try_from(last).ok().filter(|&last| (last as usize) < self.sizes[leading.len()])?;
        Some(self.lost_in_row(leading)?.binary_search(&last).is_ok())
    }

    pub(super) fn bytes(&self) -> usize {
        let flags = self.families.iter().map(|family| &family.flags).chain(&self.marks);
        let listed = self.row_starts.capacity() + self.lost.capacity();
        flags.map(Flags::words).sum::<usize>() * Flags::BYTES_PER_WORD + listed * size_of::<u32>()
    }

    /// Sieves the rows whose first coordinate is at most `first`. After a stop it can go on, unless memory ran out.
    pub(super) fn run_to(&mut self, first: usize, budget: &Budget) -> Result<(), Stop> {
        let last = self.row.len();
        while self.row[0] <= first {
            let words = self.sieve_row(budget)?;
            budget.reserve(&mut self.row_starts, 1)?;
            self.row_starts.push(self.lost.len().try_into().map_err(|_| budget.out_of_memory())?);
            let rising = (1..last).rfind(|&axis| self.row[axis] + 1 < self.sizes[axis]).unwrap_or(0);
            self.row[rising] += 1;
            self.row[rising + 1..].fill(0);
            budget.advance_to(((self.row_starts.len() - 1) as u64).saturating_mul(self.sizes[last] as u64));
            budget.spend(words.div_ceil(WORDS_PER_STEP) as u64)?;
        }
        Ok(())
    }

    /// Gives how many words it went through.
    fn sieve_row(&mut self, budget: &Budget) -> Result<usize, Stop> {
        let len = self.sizes[self.row.len()];
        let words_per_look = 1 + self.families.len();
        let mut words = WORDS_PER_ROW * words_per_look + self.mark_steps_from_earlier_rows();
        self.families.iter_mut().for_each(|family| family.offset = family.layout.first_flag_of(&self.row));
        let mut cell = self.first_cell_that_can_lose();
        'row: while cell < len {
            words += words_per_look;
            let mut won = self.marks.as_ref().map_or(0, |marks| marks.word_from(cell));
            for Family { flags, offset, .. } in &mut self.families {
                let flagged = flags.word_from(*offset + cell);
                if flagged == u64::MAX {
                    cell = flags.leap_from(*offset + cell + 64) - *offset;
                    continue 'row;
                }
                won |= flagged;
            }
            cell += won.trailing_ones() as usize;
            if won == u64::MAX || cell >= len {
                continue;
            }
            budget.reserve(&mut self.lost, 1)?;
            self.lost.push(cell as u32);
            self.families.iter_mut().for_each(|family| family.flags.set_from(family.offset + cell, 1));
            if self.strides.contains(&1) {
                break;
            }
            words += self.mark_along_row(cell);
            cell += 1;
        }
        Ok(words)
    }

    fn first_cell_that_can_lose(&self) -> usize {
        let Some(moves) = &self.misere_moves else { return 0 };
        let fitting = moves.iter().filter(|vector| vector.iter().zip(&self.row).all(|(loss, at)| loss <= at));
        fitting.map(|vector| vector[self.row.len()]).min().unwrap_or(usize::MAX)
    }

    fn mark_steps_from_earlier_rows(&mut self) -> usize {
        let Some(marks) = &mut self.marks else { return 0 };
        marks.clear();
        let last = self.row.len();
        let mut words = marks.words() / 8 + WORDS_PER_ROW * self.steps.len();
        for step in &self.steps {
            let source = (0..last)
                .try_fold(0, |row, axis| Some(row * self.sizes[axis] + self.row[axis].checked_sub(step[axis])?));
            let Some(&[start, end]) = source.and_then(|row| self.row_starts[row..].first_chunk()) else { continue };
            let won = self.lost[start as usize..end as usize].iter().map(|&cell| cell as usize + step[last]);
            won.take_while(|&cell| cell < self.sizes[last]).for_each(|cell| marks.set_from(cell, 1));
            words += (end - start) as usize;
        }
        words
    }

    /// Marks the cells of the current row that can move to this one.
    fn mark_along_row(&mut self, lost: usize) -> usize {
        let Some(marks) = &mut self.marks else { return 0 };
        let (last, len) = (self.row.len(), self.sizes[self.row.len()]);
        let mut words = self.steps.len();
        for step in self.steps.iter().filter(|step| step[..last].iter().all(|&loss| loss == 0)) {
            marks.set_from(len.min(lost + step[last]), 1);
        }
        for &stride in &self.strides {
            let comb = (0..64).step_by(stride).fold(0, |comb: u64, bit| comb | 1 << bit);
            let starts = (lost..len).step_by(64_usize.next_multiple_of(stride));
            words += starts.len();
            starts.for_each(|start| marks.set_from(start, comb));
        }
        words
    }
}
