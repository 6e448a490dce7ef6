//! Questions about a formula: whether it can hold, and where it first does.

use super::{Formula, Linear, Relation, Variable};
use crate::base::budget::{Budget, MayStop, Stop};
use crate::base::stack::with_room;
use crate::proof::automata::{Dense, Numeration, Order, Workshop};

/// The steps that each order of digits gets at first.
const FIRST_TURN: u64 = 1 << 21;
/// Reading the lowest digit first is the better way less often, so its turns are shorter by this factor.
const HANDICAP: u64 = 3;

/// The first solution of a formula.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::proof) enum Least {
    At(Vec<i64>),
    Beyond64Bits,
}

impl Least {
    /// Empty if it cannot be written.
    pub(in crate::proof) fn numbers(self) -> Vec<i64> {
        if let Self::At(numbers) = self { numbers } else { Vec::new() }
    }
}

impl Numeration {
    /// Each order of digits blows up somewhere, so they take turns under a limit that doubles. What a turn has
    /// compiled is kept for the next.
    pub(in crate::proof) fn in_either_order<T, E: MayStop + From<Stop>>(
        self,
        budget: &Budget,
        mut work: impl FnMut(Workshop) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut systems = self.systems();
        let mut steps = FIRST_TURN;
        loop {
            for system in systems.clone() {
                let workshop = Workshop { system, budget };
                if systems.len() == 1 {
                    return with_room(|| work(workshop));
                }
                let turn = if system.order == Order::HighestFirst { steps } else { steps / HANDICAP };
                match budget.within(turn, || with_room(|| work(workshop))) {
                    Ok(None) => {}
                    Ok(Some(result)) => return Ok(result),
                    Err(error) if matches!(error.stop(), Some(Stop::Memory { .. })) => {
                        systems.retain(|other| *other != system);
                    }
                    Err(error) => return Err(error),
                }
            }
            steps = steps.saturating_mul(2);
        }
    }
}

impl Workshop<'_> {
    pub(in crate::proof) fn can_hold(self, formula: &Formula) -> Result<bool, Stop> {
        Ok(!self.compile(formula)?.is_empty())
    }

    pub(in crate::proof) fn tabulate(self, relation: &Relation) -> Result<Dense, Stop> {
        self.dense(&*self.compile(&relation.body)?, &relation.parameters)
    }

    /// The solution that is least in the first of these variables, then in the second, and so on.
    pub(in crate::proof) fn least(self, formula: &Formula, variables: &[Variable]) -> Result<Option<Least>, Stop> {
        let mut formula = formula.clone().keeping(variables);
        if !self.can_hold(&formula)? {
            return Ok(None);
        }
        let mut numbers = Vec::new();
        for &variable in variables {
            let least = self.least_of(&formula, variable)?;
            let Some(number) = least.and_then(|least| i64::try_from(least).ok()) else {
                return Ok(Some(Least::Beyond64Bits));
            };
            numbers.push(number);
            formula = (formula & Formula::is(variable, number as u128)).hiding(&[variable]);
        }
        Ok(Some(Least::At(numbers)))
    }

    /// The least value of one variable, if it can have one of at most 65 bits.
    pub(in crate::proof) fn least_of(self, formula: &Formula, variable: Variable) -> Result<Option<u128>, Stop> {
        self.tabulate(&Relation::new(&[variable], formula.clone()))?.least(self.budget)
    }
}

/// Whether one list comes before another of the same length.
pub(in crate::proof) fn lexically_less(left: &[Linear], right: &[Linear]) -> Formula {
    left.iter().zip(right).rev().fold(Formula::constant(false), |later, (left, right)| {
        left.clone().below(right.clone()) | (left.clone().equals(right.clone()) & later)
    })
}
