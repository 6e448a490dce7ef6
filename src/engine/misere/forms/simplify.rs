//! Conway's simplification: a game equals `H` if it has all the options of `H`, and each of its other options has a
//! move to `H`. If `H` is empty the game must also be a win, which comparing genera settles.

use super::genus::{Genus, mex};
use super::sums::{Atom, SmallHeaps, Sum};
use super::{Form, Forms, Shape};
use crate::base::budget::{Budget, Stop};

/// The rule for options that are all Nim heaps: the game is the heap of their mex, unless all are above 1.
pub(super) fn as_nim_heap(options: &[Form]) -> Option<u64> {
    let sizes = options.iter().map_while(|option| match option.0 {
        Shape::Heap(size) => Some(size),
        Shape::Sum(_) => None,
    });
    let applies = sizes.clone().count() == options.len() && sizes.clone().min().is_none_or(|least| least < 2);
    applies.then(|| mex(options.len(), sizes))
}

impl Forms {
    /// The game with this sorted, non-empty set of options: a known sum if it simplifies to one, or else an atom.
    pub(super) fn simplest(&mut self, options: &[Sum], budget: &Budget) -> Result<Sum, Stop> {
        for option in options {
            self.finish(option.core, budget)?;
        }
        let genus = self.genera.of_options(options, budget)?;
        for candidate in self.candidates(options, budget)? {
            if self.has_genus(candidate, &genus, budget)? && self.simplifies_to(options, candidate, budget)? {
                return Ok(candidate);
            }
        }
        let options_are_tame = options.iter().all(|option| self.sums.as_nim(option.core).is_some());
        let atom = Atom {
            moves: self.sums.listed(options, budget)?,
            normal_value: genus.normal_value(),
            as_nim: genus.as_nim().filter(|_| options_are_tame),
            height: options.iter().map(|&option| self.sums.height(option).saturating_add(1)).max().unwrap_or(0),
        };
        let core = self.sums.lone(atom, budget)?;
        self.genera.record(core, genus, budget)?;
        Ok(core.into())
    }

    /// If any option is reversed then the tallest is. Otherwise the game may be an option plus a heap of 1 or 2.
    fn candidates(&mut self, options: &[Sum], budget: &Budget) -> Result<Vec<Sum>, Stop> {
        let mut candidates = Vec::new();
        if let Some(&tallest) = options.iter().max_by_key(|&&option| self.sums.height(option)) {
            self.sums.options(tallest, heap_limit(options), &mut candidates, budget)?;
        }
        budget.reserve(&mut candidates, 2 * options.len())?;
        for option in options {
            for small in [SmallHeaps::ONE, SmallHeaps::TWO] {
                candidates.push(option.plus(small, budget)?);
            }
        }
        Ok(candidates)
    }

    fn has_genus(&mut self, sum: Sum, genus: &Genus, budget: &Budget) -> Result<bool, Stop> {
        budget.spend(1)?;
        let normal_value = (self.sums.atoms(sum.core))
            .fold(sum.small.nim_sum(), |value, (atom, copies)| value ^ (atom.normal_value * (copies % 2)));
        Ok(normal_value == genus.normal_value() && self.genus_of(sum, budget)? == *genus)
    }

    fn simplifies_to(&mut self, options: &[Sum], simpler: Sum, budget: &Budget) -> Result<bool, Stop> {
        let mut kept = Vec::new();
        self.sums.options(simpler, heap_limit(options), &mut kept, budget)?;
        if !kept.iter().all(|option| options.binary_search(option).is_ok()) {
            return Ok(false);
        }
        kept.sort_unstable();
        let mut replies = Vec::new();
        // `H + *1` has a move to `H` even when its stored form, with two heaps of 1 cancelled, does not show it.
        for &extra in
            options.iter().filter(|&&option| kept.binary_search(&option).is_err() && option != simpler.plus_one())
        {
            replies.clear();
            self.sums.options(extra, heap_limit(options), &mut replies, budget)?;
            if !replies.contains(&simpler) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A heap with this many moves has one that is not among `options`, so there is no need to list more.
fn heap_limit(options: &[Sum]) -> u64 {
    options.len() as u64 + 1
}
