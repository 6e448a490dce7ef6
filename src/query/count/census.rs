//! What a count needs to know of the cells, gathered without storing them. Each cell stands for `weight` cells.

use num_bigint::BigUint;

use crate::base::problem::{Fallible, Problem};
use crate::engine::{Grundy, Winner};
use crate::query::axes::{Axes, Stretch, Winners};
use crate::query::faults::QueryFault;
use crate::query::{Worker, sieved};

const VALUE_BITS: u32 = 24;

/// Enough for choosing one cell.
#[derive(Default)]
pub(super) struct Outcomes {
    pub losing: BigUint,
    pub winning: BigUint,
    /// With the draws.
    pub total: BigUint,
}

impl Outcomes {
    /// Gives false if no sieve serves.
    pub(super) fn add_sieved(&mut self, worker: &mut Worker, cells: &Axes) -> Fallible<bool> {
        let mut losing = 0_u64;
        let total = sieved::each_lost(worker, cells, false, |_| {
            losing += 1;
            Ok(())
        })?;
        let Some(total) = total else { return Ok(false) };
        self.losing += losing;
        self.winning += total - losing;
        self.total += total;
        Ok(true)
    }

    pub(super) fn add(&mut self, worker: &mut Worker, cells: &Axes, weight: &BigUint) -> Fallible<()> {
        let [mut losing, mut draws, mut total] = [0_u64; 3];
        cells.each_winner(worker, &mut |winners| {
            match winners {
                Winners::Numbers(numbers) => {
                    losing += numbers.iter().filter(|&&number| number == 0).count() as u64;
                    total += numbers.len() as u64;
                }
                Winners::One(winner) => {
                    losing += u64::from(winner == Some(Winner::Second));
                    draws += u64::from(winner == Some(Winner::Draw));
                    total += u64::from(winner.is_some());
                }
            }
            Ok(())
        })?;
        self.losing += weight * losing;
        self.winning += weight * (total - losing - draws);
        self.total += weight * total;
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Histogram {
    /// A value, which may come again, and a number of cells that have it.
    pub counts: Vec<(u32, u128)>,
    cells: BigUint,
}

impl Histogram {
    pub(super) fn add(&mut self, worker: &mut Worker, cells: &Axes, weight: &BigUint) -> Fallible<()> {
        let (mut counts, budget) = (Vec::<u64>::new(), worker.interp.budget().clone());
        let mut add = |value: u64| {
            if value >= counts.len() as u64 {
                if value >> VALUE_BITS != 0 {
                    return Err(unfit_value(&Grundy::Number(value)));
                }
                let missing = value as usize + 1 - counts.len();
                budget.reserve(&mut counts, missing)?;
                counts.resize(value as usize + 1, 0);
            }
            counts[value as usize] += 1;
            Ok(())
        };
        cells.sweep(worker, &mut |stretch| match stretch {
            Stretch::Numbers(numbers) => numbers.iter().try_for_each(|&number| add(number.into())),
            Stretch::One(Some(Grundy::Number(number))) => add(number),
            Stretch::One(Some(other)) => Err(unfit_value(&other)),
            Stretch::One(None) => Ok(()),
        })?;
        self.cells += weight * counts.iter().sum::<u64>();
        let (Ok(weight), Ok(_)) = (u128::try_from(weight), i128::try_from(&self.cells)) else {
            return Err(QueryFault::TooManyToChooseFrom.into());
        };
        for (value, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
            budget.reserve(&mut self.counts, 1)?;
            self.counts.push((value, u128::from(count) * weight));
        }
        Ok(())
    }
}

#[cold]
fn unfit_value(value: &Grundy) -> Problem {
    QueryFault::UnfitForChoosing { value: value.clone(), bits: VALUE_BITS }.into()
}
