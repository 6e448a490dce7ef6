//! The sieve of one game, of either kind, and the box of cells that it covers.

use std::ops::RangeInclusive;

use super::amounts::AmountSieve;
use super::lines::LineSieve;
use crate::base::budget::{Budget, Stop};
use crate::engine::common::volume;
use crate::engine::thresholds::{HOPEFUL_SIEVE_STEPS, LONGEST_SIEVE_STEPS};
use crate::shape::{GridRules, Hole, Run, Shape};

/// Which of the cells up to some corner are lost.
pub(crate) struct Sieve(Kind);

enum Kind {
    Heap(Box<AmountSieve>),
    Grid(Grid),
}

/// A sieve for lines cannot widen its box, so it starts anew on a larger one.
struct Grid {
    rules: GridRules,
    misere: bool,
    sieve: Option<Box<LineSieve>>,
    /// The work on boxes that only leaps could have got through.
    hopeful_steps: u64,
}

/// How a sieve would get to a corner.
pub(super) struct Route {
    /// It is not worth starting with fewer.
    pub least_steps: u64,
    /// It is given up after so many.
    pub most_steps: u64,
    /// The box of a new sieve for lines.
    sizes: Option<Vec<usize>>,
}

impl Sieve {
    pub(super) fn for_shape(shape: &Shape, misere: bool) -> Option<Self> {
        Some(Self(match shape {
            Shape::Heap(shape) => Kind::Heap(Box::new(AmountSieve::new(shape, misere)?)),
            Shape::Grid(rules) => Kind::Grid(Grid { rules: rules.clone(), misere, sieve: None, hopeful_steps: 0 }),
            Shape::General(_) => return None,
        }))
    }

    pub(super) fn description(&self) -> &'static str {
        match self.0 {
            Kind::Heap(_) => "a sieve for who wins, as its moves take fixed amounts",
            Kind::Grid(_) => "a sieve for who wins, as its moves go along lines",
        }
    }

    pub(super) fn may_have_period(&self) -> bool {
        matches!(&self.0, Kind::Heap(sieve) if sieve.may_have_period())
    }

    /// `None` if the cell has not been sieved. A heap that does not exist is not lost.
    #[inline]
    pub(crate) fn is_lost(&self, at: &[i64]) -> Option<bool> {
        match &self.0 {
            Kind::Heap(sieve) => sieve.covers(at[0] as u64).then(|| sieve.is_lost(at[0] as usize)),
            Kind::Grid(grid) => grid.sieve.as_ref()?.is_lost(at),
        }
    }

    /// For a cell that has been sieved.
    #[inline]
    pub(super) fn exists(&self, at: &[i64]) -> bool {
        !matches!(&self.0, Kind::Heap(sieve) if sieve.holes().get(at[0] as u64) == Some(Hole::Absent))
    }

    /// The heaps that do not exist, in ascending runs.
    pub(crate) fn absent_heaps(&self) -> &[Run] {
        if let Kind::Heap(sieve) = &self.0 { sieve.holes().absent() } else { &[] }
    }

    /// Visits in order the last coordinates of the lost cells, in a stretch of a row that has been sieved.
    pub(crate) fn each_lost<E>(
        &self,
        leading: &[i64],
        stretch: RangeInclusive<usize>,
        visit: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let grid = match &self.0 {
            Kind::Heap(sieve) => return sieve.each_lost(stretch, visit),
            Kind::Grid(grid) => grid,
        };
        let row = grid.sieve.as_ref().and_then(|sieve| sieve.lost_in_row(leading)).expect("the row has been sieved");
        row.iter().map(|&cell| cell as usize).filter(|cell| stretch.contains(cell)).try_for_each(visit)
    }

    pub(super) fn bytes(&self) -> usize {
        match &self.0 {
            Kind::Heap(sieve) => sieve.bytes(),
            Kind::Grid(grid) => grid.sieve.as_ref().map_or(0, |sieve| sieve.bytes()),
        }
    }

    /// `None` if the corner, which has no negative coordinate, is out of reach.
    pub(super) fn route_to(&self, corner: &[i64], may_rise: bool, budget: &Budget) -> Option<Route> {
        match &self.0 {
            Kind::Heap(sieve) => {
                let least_steps = sieve.steps_to(corner[0] as u64, budget)?;
                Some(Route { least_steps, most_steps: u64::MAX, sizes: None })
            }
            Kind::Grid(grid) => grid.route_to(corner, may_rise, budget),
        }
    }

    /// After a stop it can go on, unless memory ran out.
    pub(super) fn follow(&mut self, route: &Route, corner: &[i64], budget: &Budget) -> Result<(), Stop> {
        let grid = match &mut self.0 {
            Kind::Heap(sieve) => return sieve.run_to(corner[0] as u64, budget),
            Kind::Grid(grid) => grid,
        };
        if let Some(sizes) = &route.sizes {
            grid.sieve = None;
            grid.sieve = Some(Box::new(LineSieve::new(&grid.rules, sizes, grid.misere, budget)?));
        }
        let start = budget.steps();
        let ended = grid.sieve.as_mut().expect("a route has a box").run_to(corner[0] as usize, budget);
        if route.most_steps < u64::MAX {
            grid.hopeful_steps += budget.steps() - start;
        }
        ended
    }
}

impl Grid {
    fn route_to(&self, corner: &[i64], may_rise: bool, budget: &Budget) -> Option<Route> {
        let snug =
            corner.iter().map(|&last| Some(i32::try_from(last).ok()? as usize + 1)).collect::<Option<Vec<_>>>()?;
        let Some(held) = self.sieve.as_ref().map(|sieve| sieve.sizes()) else { return self.anew(snug, corner, budget) };
        if held.iter().zip(&snug).all(|(held, size)| size <= held)
            && let Some(most_steps) = self.patience(held, corner, budget)
        {
            return Some(Route { least_steps: 1, most_steps, sizes: None });
        }
        let grown = |(&held, &size): (&usize, &usize)| if size <= held { held } else { size.max(2 * held) };
        let roomy = held.iter().zip(&snug).map(grown).collect();
        let route = if may_rise { self.anew(roomy, corner, budget) } else { None };
        route.filter(|route| route.most_steps == u64::MAX).or_else(|| self.anew(snug, corner, budget))
    }

    fn anew(&self, sizes: Vec<usize>, corner: &[i64], budget: &Budget) -> Option<Route> {
        let effort = LineSieve::effort(&self.rules, &sizes, corner[0] as usize);
        budget.require(effort.bytes, 1).ok()?;
        let most_steps = self.patience(&sizes, corner, budget)?;
        let least_steps = u64::try_from(effort.least_steps).ok().filter(|&least| least < most_steps)?;
        Some(Route { least_steps, most_steps, sizes: Some(sizes) })
    }

    /// A box that no table could hold, and that might take hours, is refused unless leaps soon get through it.
    fn patience(&self, sizes: &[usize], corner: &[i64], budget: &Budget) -> Option<u64> {
        let is_long = LineSieve::effort(&self.rules, sizes, corner[0] as usize).most_steps > LONGEST_SIEVE_STEPS;
        if is_long && volume(corner) > budget.max_memory().into() {
            return HOPEFUL_SIEVE_STEPS.checked_sub(self.hopeful_steps).filter(|&left| left > 0);
        }
        Some(u64::MAX)
    }
}
