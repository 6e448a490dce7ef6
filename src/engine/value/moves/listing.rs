//! Every move of a sum, winning or not.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::allowance::Allowance;
use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::position::{Keep, Position, Rules};

/// The whole positions that are one move away.
pub(crate) fn all_moves(position: &Position, rules: &mut dyn Rules, budget: &Budget) -> Fallible<BTreeSet<Position>> {
    rules.require_exists(position)?;
    let position = position.sorted()?;
    let mut sums = BTreeSet::new();
    if rules.is_won_at_once(&position)? {
        return Ok(sums);
    }
    for (term, (part, _)) in position.terms().enumerate() {
        // Counting is much quicker than keeping, so a hopeless list is refused before it is begun.
        let mut allowance = Allowance::for_all_of(part, budget);
        if allowance != Allowance::ENDLESS {
            allowance.list(part, Keep::Legal, rules, budget, &mut |_| Ok(()))?;
            allowance.require_left(part)?;
        }
        let _ = rules.options(part, Keep::Legal, &mut |option| {
            sums.insert(position.with_move(term, option)?);
            budget.spend(16 * position.len() as u64)?;
            Ok(Continue(()))
        })?;
    }
    Ok(sums)
}
