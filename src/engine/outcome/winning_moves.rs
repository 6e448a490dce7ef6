//! All the winning moves of a lone part, from who wins each option.

use std::collections::BTreeSet;

use super::winner::Outcomes;
use crate::base::problem::Fallible;
use crate::engine::value::{Allowance, MoveFinder};
use crate::position::{Keep, Position, Provenance, Traced};

impl Outcomes<'_> {
    /// The whole positions that the winning moves lead to, in order.
    pub(crate) fn all_winning_moves(mut self, position: &Position) -> Fallible<Traced<Vec<Position>>> {
        let Some(part) = position.single().filter(|part| !self.has_formula(part.instance)) else {
            return MoveFinder::new(self.values).all(position);
        };
        let wins = self.wins(position)?;
        let finder = &mut self.values.finder;
        // A table may find the moves without going through them all.
        let has_value = finder.known.has_value_formula(part.instance) || finder.known.ready(part).is_some();
        if has_value || wins.provenance == Provenance::Assumed {
            return MoveFinder::new(self.values).all(position);
        }
        let budget = &finder.context.budget;
        let mut options = BTreeSet::new();
        if wins.value {
            // Counting is much quicker than keeping, so a hopeless list is refused before it is begun.
            let mut allowance = Allowance::for_all_of(part, budget);
            if allowance != Allowance::ENDLESS {
                allowance.list(part, Keep::Safe, finder.rules, budget, &mut |_| Ok(()))?;
                allowance.require_left(part)?;
            }
            let mut endless = Allowance::ENDLESS;
            endless.list(part, Keep::Safe, finder.rules, budget, &mut |option| {
                options.insert(option.sorted()?);
                Ok(budget.spend(16 * option.len() as u64)?)
            })?;
        }
        let mut lost = Provenance::Computed.of(Vec::new());
        for option in options {
            if lost.provenance.take_in(self.loses(&option)?) {
                lost.value.push(option);
            }
        }
        Ok(lost)
    }
}
