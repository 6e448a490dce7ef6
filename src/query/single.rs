//! Answers one binding of a query that gives a result for each.

use super::faults::QueryFault;
use super::results::{Answer, Datum, PeriodAnswer};
use super::{Worker, count, explain, solve, table};
use crate::base::problem::{Fallible, Fault};
use crate::engine::thresholds::DEFAULT_LAST_HEAP;
use crate::interp::Interp;
use crate::ir::faults::QueryNumber;
use crate::ir::{Ask, Expr, GameRef, Query};
use crate::position::Position;

/// The query's frame is current, with its variables bound.
pub(super) fn answer(worker: &mut Worker, query: &Query, max_moves: usize) -> Fallible<Answer> {
    Ok(match &query.ask {
        Ask::Table(cells) => Answer::Table(table::table(worker, query, cells)?),
        Ask::Losing(cells) => Answer::Losing(table::losing(worker, query, cells)?),
        Ask::Solve(sum) => {
            let position = position(worker.interp, sum)?;
            Answer::Solve(
                solve::solve(worker, &position, query.misere, max_moves).map_err(|problem| problem.at(sum.span))?,
            )
        }
        Ask::Explain(sum) => {
            let position = position(worker.interp, sum)?;
            Answer::Explain(
                explain::explain(worker, &position, query.misere, max_moves).map_err(|problem| problem.at(sum.span))?,
            )
        }
        Ask::Period { game, limit } => Answer::Period(period(worker, game, limit.as_ref(), query.misere)?),
        Ask::Count { size, cells, unordered, modulus } => {
            Answer::Count(count::run(worker, size.as_ref(), cells, *unordered, modulus.as_ref())?)
        }
        Ask::Print(items) => {
            Answer::Print(items.iter().map(|item| printed(worker.interp, item)).collect::<Fallible<_>>()?)
        }
        Ask::Check(_) | Ask::Assume(_) | Ask::Guess(_) => unreachable!("these give one result over all their bindings"),
    })
}

fn position(interp: &mut Interp, sum: &Expr) -> Fallible<Position> {
    let mut position = Position::default();
    interp.build(sum, &mut position)?;
    Ok(position)
}

fn period(worker: &mut Worker, game: &GameRef, limit: Option<&Expr>, misere: bool) -> Fallible<PeriodAnswer> {
    let game = worker.interp.instance(game)?;
    let last = match limit {
        None => DEFAULT_LAST_HEAP,
        Some(limit) => {
            let last = worker.interp.int(limit)?;
            last.try_into()
                .map_err(|_| QueryFault::TooSmall { quantity: QueryNumber::LastHeap, number: last }.at(limit.span))?
        }
    };
    Ok(PeriodAnswer { game: game.to_string(), search: worker.engine.borrow_mut().period(&game, last, misere)? })
}

pub(super) fn printed(interp: &mut Interp, item: &Expr) -> Fallible<Datum> {
    Ok(Datum::of(&interp.eval(item)?, interp.budget())?)
}
