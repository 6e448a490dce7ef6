//! `count`: how many choices of cells the player to move loses and wins.

mod census;
mod classes;
mod proven;

use num_bigint::BigUint;

use super::axes::Axes;
use super::faults::QueryFault;
use super::results::Count;
use super::tally::{self, Choice, Tally};
use super::{Worker, table_text};
use crate::base::problem::{Fallible, Fault};
use crate::interp::Interp;
use crate::ir::faults::QueryNumber;
use crate::ir::{Expr, Tabulated};
use census::{Histogram, Outcomes};
use classes::Classes;

const MOST_UNORDERED: u64 = 1_000_000;

pub(super) fn run(
    worker: &mut Worker,
    size: Option<&Expr>,
    cells: &Tabulated,
    unordered: bool,
    modulus: Option<&Expr>,
) -> Fallible<Count> {
    let choice = choice(worker.interp, size, unordered, modulus)?;
    let axes = Axes::evaluate(worker.interp, cells, &[])?;
    let position = table_text::position(worker.interp, &axes)?;
    let tally = count(worker, &axes, &choice).map_err(|problem| problem.at(cells.position.span))?;
    let decimal = |number| tally::decimal(number, worker.interp.budget());
    let (losing, winning, total) = (decimal(&tally.losing)?, decimal(&tally.winning)?, decimal(&tally.total)?);
    Ok(Count { position, size: choice.size, unordered, modulus: choice.modulus, losing, winning, total })
}

fn choice(interp: &mut Interp, size: Option<&Expr>, unordered: bool, modulus: Option<&Expr>) -> Fallible<Choice> {
    let mut read = |quantity: QueryNumber, expr: &Expr| match interp.int(expr)? {
        number if number >= quantity.least() => Ok(number as u64),
        number => Err(QueryFault::TooSmall { quantity, number }.at(expr.span)),
    };
    let choice = Choice {
        size: size.map_or(Ok(1), |size| read(QueryNumber::ChosenCells, size))?,
        unordered,
        modulus: modulus.map(|modulus| read(QueryNumber::Modulus, modulus)).transpose()?,
    };
    match size.filter(|_| unordered && choice.size > MOST_UNORDERED) {
        Some(size) => Err(QueryFault::TooManyUnordered { most: MOST_UNORDERED }.at(size.span)),
        None => Ok(choice),
    }
}

fn count(worker: &mut Worker, axes: &Axes, choice: &Choice) -> Fallible<Tally> {
    let budget = worker.interp.budget().clone();
    if choice.size == 0 {
        return Ok(tally::tally(&[], choice, &budget)?);
    }
    if choice.size > 1 {
        let mut histogram = Histogram::default();
        Classes::of(worker, axes)?.each_block(&mut |block, weight| histogram.add(worker, block, weight))?;
        return Ok(tally::tally(&histogram.counts, choice, &budget)?);
    }
    let outcomes = proven::by_theorem_or(worker, axes, |worker| {
        let mut outcomes = Outcomes::default();
        if !outcomes.add_sieved(worker, axes)? {
            Classes::of(worker, axes)?.each_block(&mut |block, weight| outcomes.add(worker, block, weight))?;
        }
        Ok(outcomes)
    })?;
    let reduced = |number: BigUint| choice.modulus.into_iter().fold(number, |number, modulus| number % modulus);
    Ok(Tally { losing: reduced(outcomes.losing), winning: reduced(outcomes.winning), total: reduced(outcomes.total) })
}
