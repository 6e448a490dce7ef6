//! Judges how large a search from a huge position will grow, so that a hopeless one is refused at once.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use crate::base::budget::Budget;
use crate::base::problem::{ErrorKind, Fallible, Problem};
use crate::engine::Engine;
use crate::engine::value::memo::Memo;
use crate::engine::value::tables::cells::Point;
use crate::engine::value::tables::volume;
use crate::ir::Layout;
use crate::position::{Keep, Part};
use crate::shape::{Analysis, Shape};

/// A search is judged once it has discovered this many positions, and again whenever it has grown eightfold.
const FORESIGHT_AFTER: u64 = 1 << 17;
/// A slow search is judged sooner: this long after it has discovered so many.
const SLOW_SEARCH: (Duration, u64) = (Duration::from_millis(300), 1 << 12);
/// A vast position with this many options is not listed further.
pub(crate) const MANY_OPTIONS: u64 = 1 << 22;
/// A line of play is followed for this many moves, each the smallest among the first few options.
const STEPS: u128 = 20_000;
const OPTIONS_PER_STEP: usize = 32;
/// Where moves are slow to find, a walk that has run out of time still counts if it has made this many.
const FEWEST_STEPS: u128 = 500;
const WALKING_TIME: Duration = Duration::from_millis(400);

/// When a search is next judged.
#[derive(Debug, Default)]
pub(crate) struct Schedule {
    judged_at: u64,
    sizeable_since: Option<Instant>,
}

impl Schedule {
    #[inline]
    pub(crate) fn is_due(&mut self, discovered: u64) -> bool {
        let (patience, sizeable) = SLOW_SEARCH;
        let is_due = match self.judged_at {
            _ if discovered < sizeable => false,
            0 if discovered < FORESIGHT_AFTER => {
                self.sizeable_since.get_or_insert_with(Instant::now).elapsed() > patience
            }
            judged_at => discovered >= 8 * judged_at,
        };
        if is_due {
            self.judged_at = discovered;
        }
        is_due
    }
}

/// The total of the coordinates, or 0 for a position with lists.
pub(crate) fn size(part: Part) -> u128 {
    if part.instance.layout.is_numeric() { part.at.iter().map(|&coordinate| coordinate as u128).sum() } else { 0 }
}

/// Whether memory could not hold as many positions as the part has stones.
pub(crate) fn is_vast(part: Part, budget: &Budget) -> bool {
    size(part) > vast_size(budget)
}

/// The same, counting the elements of lists too. Those may be mere labels, so this alone proves nothing.
pub(crate) fn holds_vast_numbers(part: Part, budget: &Budget) -> bool {
    part.at.iter().filter_map(|&number| u128::try_from(number).ok()).sum::<u128>() > vast_size(budget)
}

fn vast_size(budget: &Budget) -> u128 {
    u128::from(budget.max_memory()) / size_of::<u64>() as u128
}

pub(crate) fn out_of_reach(part: Part, reason: &str) -> Problem {
    let game = part.instance;
    let period = if game.layout == Layout::Heap {
        format!("try for a proven period with `period {game} up to 1e7`, or ")
    } else {
        String::new()
    };
    Problem::new(ErrorKind::Limit, format!("{part} is too large to tabulate or search: {reason}")).hint(format!(
        "{period}find a formula with `guess` and rely on it with `assume`; `--max-memory` allows a larger table"
    ))
}

impl Engine {
    /// Credits the part's game with the positions that lie ahead, and refuses if they then still cannot be had.
    pub(crate) fn foresee(&mut self, part: Part) -> Fallible<()> {
        if volume(part.at) <= 4 * u128::from(FORESIGHT_AFTER) || self.games.is_assumed(part.instance) {
            return Ok(());
        }
        let ahead = if self.reaches_its_whole_box(part) { volume(part.at) } else { self.projected_line(part)? };
        let state = self.games.state(part.instance);
        state.demand = state.demand.saturating_add(ahead.try_into().unwrap_or(u64::MAX));
        let fits = ahead.saturating_mul(Memo::BYTES_PER_NODE as u128) <= self.budget.max_memory().into();
        if self.directly(part, true)?.is_some() || fits {
            return Ok(());
        }
        Err(out_of_reach(part, "play can reach more positions than memory holds"))
    }

    fn reaches_its_whole_box(&mut self, part: Part) -> bool {
        let Some(Analysis { shape: Shape::Grid(rules), .. }) = &self.games.state(part.instance).analysis else {
            return false;
        };
        let is_unit = |vector: &Vec<usize>, axis: usize| vector[axis] == 1 && vector.iter().sum::<usize>() == 1;
        (0..part.at.len()).all(|axis| rules.directions.iter().chain(&rules.steps).any(|vector| is_unit(vector, axis)))
    }

    /// The length of a line of play from the part, or 0 if there is no sign that it is long. The second walk guards
    /// against a line that only starts slowly.
    fn projected_line(&mut self, part: Part) -> Fallible<u128> {
        let lower: Point = part.at.iter().map(|coordinate| coordinate - coordinate / 4).collect();
        let mut length = u128::MAX;
        for start in [part, Part { at: &lower, ..part }] {
            let time = self.budget.briefly(WALKING_TIME);
            self.interp.set_budget(&time);
            let walked = self.walk(start, &time);
            self.interp.set_budget(&self.budget);
            self.budget.check()?;
            let Some((steps, shrinkage)) = walked else { return Ok(0) };
            length = length.min(size(part) * steps / shrinkage);
        }
        Ok(length)
    }

    /// How many small moves it made and how much smaller the part got, unless the line ended.
    fn walk(&mut self, start: Part, time: &Budget) -> Option<(u128, u128)> {
        let (mut at, mut steps) = (Point::from_slice(start.at), 0);
        while steps < STEPS && time.check().is_ok() {
            match self.small_move(Part { at: &at, ..start }) {
                Ok(next) => (at, steps) = (next?, steps + 1),
                Err(_) if time.check().is_err() => break,
                Err(_) => return None,
            }
        }
        (steps >= FEWEST_STEPS).then(|| (steps, size(start) - size(Part { at: &at, ..start })))
    }

    /// The largest of the smaller positions of the same game among the first few options.
    fn small_move(&mut self, from: Part) -> Fallible<Option<Point>> {
        let (mut next, mut next_size, mut options) = (None, 0, 0);
        let _ = self.interp.options(from, Keep::Safe, &mut |option| {
            for (part, _) in option.terms().filter(|(part, _)| part.instance.id == from.instance.id) {
                if (next_size..size(from)).contains(&size(part)) {
                    (next, next_size) = (Some(Point::from_slice(part.at)), size(part));
                }
            }
            options += 1;
            Ok(if options < OPTIONS_PER_STEP && next_size + 1 < size(from) { Continue(()) } else { Break(()) })
        })?;
        Ok(next)
    }
}
