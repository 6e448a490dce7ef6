//! A wild game beside one large Nim heap, by a proven period in the heap's size.
//!
//! Let `f(n)` be the misère value of `Y + *n`, where `Y` is a follower of the game with any number of heaps of 2. It
//! is the `m` for which `Y + *n + *m` loses, so `f` is its own inverse. If `f(n)` has so far stayed within `d` of `n`,
//! the heap's moves therefore reach every value below `n - d`, and the last `2d` values of `f` tell which others. So
//! once those `2d` values repeat for every `Y` at once, `p` places later and `p` higher, they do so for ever.

use hashbrown::HashSet;

use super::Forms;
use super::genus::Genus;
use super::sums::Core;
use crate::base::budget::{Budget, Stop};

/// The heaps that are searched for a period, doubling from the first to the last. The cost grows with their square.
const FIRST_HORIZON: u64 = 1 << 5;
const LAST_HORIZON: u64 = 1 << 13;

/// From a heap of `start` on, `length` more stones add `length` to every misère value. Both are even.
#[derive(Debug, Clone, Copy)]
pub(super) struct Period {
    start: u64,
    length: u64,
}

impl Forms {
    /// `None` if the core is tame, has no large heap, or shows no period below its largest.
    pub(super) fn genus_by_period(&mut self, core: Core, budget: &Budget) -> Result<Option<Genus>, Stop> {
        let size = self.sums.largest_heap(core);
        if size <= FIRST_HORIZON || self.sums.as_nim(core).is_some() {
            return Ok(None);
        }
        let rest = self.sums.without_heap(core, size, budget)?;
        let period = match self.periods.get(&rest) {
            Some(&period) => Some(period),
            None => self.find_period(rest, LAST_HORIZON.min(size - 1), budget)?,
        };
        let Some(period) = period.filter(|period| period.start <= size) else { return Ok(None) };
        self.periods.insert(rest, period);
        let smaller = period.start + (size - period.start) % period.length;
        Ok(Some(self.genus_with_heap(rest, smaller, budget)?.with_heap_grown(smaller, size)))
    }

    fn find_period(&mut self, game: Core, limit: u64, budget: &Budget) -> Result<Option<Period>, Stop> {
        // A second heap makes the drift and the period about as large as itself, and both must fit.
        if self.sums.largest_heap(game) > limit / 4 {
            return Ok(None);
        }
        let followers = self.followers(game, budget)?;
        let (mut size, mut horizon, mut drift) = (0, FIRST_HORIZON, 0);
        while horizon <= limit {
            while size < horizon {
                for &follower in &followers {
                    // The next heap is odd: it and its value each differ from these by 1.
                    drift = drift.max(self.genus_with_heap(follower, size, budget)?.farthest_from(size) + 2);
                }
                size += 2;
            }
            for length in (2..=horizon.saturating_sub(2 * drift)).step_by(2) {
                let period = Period { start: horizon - length, length };
                if self.repeats_before(period, 2 * drift, &followers, budget)? {
                    return Ok(Some(period));
                }
            }
            horizon *= 2;
        }
        Ok(None)
    }

    /// Whether the period holds for every follower over the `window` sizes below its start.
    fn repeats_before(
        &mut self,
        period: Period,
        window: u64,
        followers: &[Core],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        for size in (period.start - window..period.start).step_by(2) {
            for &follower in followers {
                let predicted =
                    self.genus_with_heap(follower, size, budget)?.with_heap_grown(size, size + period.length);
                if predicted != self.genus_with_heap(follower, size + period.length, budget)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn genus_with_heap(&mut self, core: Core, size: u64, budget: &Budget) -> Result<Genus, Stop> {
        let sum = self.sums.total(&[(self.sums.form(core.into()), 1), (self.nim_heap(size), 1)], budget)?;
        self.search(sum.core, budget)?;
        Ok(self.genera.finished(sum.core).plus(sum.small))
    }

    /// Every core that play can reach, the first included.
    fn followers(&mut self, game: Core, budget: &Budget) -> Result<Vec<Core>, Stop> {
        let (mut followers, mut seen, mut options) = (vec![game], HashSet::<Core>::from([game]), Vec::new());
        let mut next = 0;
        while let Some(&core) = followers.get(next) {
            self.require_followers(core, budget)?;
            self.sums.options(core.into(), u64::MAX, &mut options, budget)?;
            budget.reserve(&mut followers, options.len())?;
            followers.extend(options.drain(..).map(|option| option.core).filter(|&core| seen.insert(core)));
            next += 1;
        }
        Ok(followers)
    }
}
