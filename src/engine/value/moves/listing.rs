//! Every move of a sum, winning or not.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::allowance::Allowance;
use super::results::after_moves;
use crate::base::budget::Budget;
use crate::base::problem::Fallible;
use crate::engine::common::Move;
use crate::position::{Keep, Position, Rules};

/// The whole positions that are one move away.
pub(crate) fn all_moves(position: &Position, rules: &mut dyn Rules, budget: &Budget) -> Fallible<Vec<Position>> {
    rules.require_exists(position)?;
    let position = position.sorted()?;
    if rules.is_won_at_once(&position)? {
        return Ok(Vec::new());
    }
    let mut moves = Vec::new();
    for (term, (part, _)) in position.terms().enumerate() {
        // Counting is much quicker than keeping, so a hopeless list is refused before it is begun.
        let mut allowance = Allowance::for_all_of(part, budget);
        if allowance != Allowance::ENDLESS {
            allowance.list(part, Keep::Legal, rules, budget, &mut |_| Ok(()))?;
            allowance.require_left(part)?;
        }
        let mut options = BTreeSet::new();
        let _ = rules.options(part, Keep::Legal, &mut |option| {
            options.insert(option.sorted()?);
            budget.spend(16)?;
            Ok(Continue(()))
        })?;
        budget.reserve(&mut moves, options.len())?;
        moves.extend(options.into_iter().map(|to| Move { term, to }));
    }
    after_moves(&position, moves, budget)
}
