//! `check`: whether a condition holds for every binding.

use super::faults::QueryFault;
use super::results::{Check, Counterexample, Datum};
use super::{Worker, datum};
use crate::base::problem::{Fallible, Fault, Problem, Span};
use crate::interp::Interp;
use crate::ir::{Expr, ExprKind, Query, Relation};
use crate::position::Flow;

pub(super) fn run(worker: &mut Worker, query: &Query, condition: &Expr) -> Fallible<Check> {
    run_and_record(worker, query, condition, &mut |_| Ok(()))
}

/// Calls `record` for each binding that the condition holds for.
pub(super) fn run_and_record(
    worker: &mut Worker,
    query: &Query,
    condition: &Expr,
    record: &mut dyn FnMut(&mut Interp) -> Fallible<()>,
) -> Fallible<Check> {
    let mut check = Check { cases: 0, counterexample: None };
    let mut next = None;
    let walked = worker.each_binding(query, &mut |Worker { interp, engine }| {
        let holds = interp.truth(condition).inspect_err(|_| next = current_binding(interp, query))?;
        check.cases += 1;
        if !holds {
            let bindings = datum::bindings(interp, query)?;
            check.counterexample = Some(Counterexample { bindings, sides: failing_sides(interp, condition)? });
            return Ok(Flow::Break(()));
        }
        record(interp)?;
        if !query.shares_tables {
            engine.borrow_mut().release_unused();
        }
        Ok(Flow::Continue(()))
    });
    let _ =
        walked.map_err(
            |problem| if query.variables.is_empty() { problem } else { with_account(problem, check.cases, next) },
        )?;
    if check.cases == 0 {
        return Err(QueryFault::NoCaseToCheck.at(query.span));
    }
    Ok(check)
}

/// As in `a = 3, b = [1, 2]`.
fn current_binding(interp: &Interp, query: &Query) -> Option<String> {
    let variables = query.variables.iter().map(|(name, slot)| format!("{name} = {}", interp.local(*slot)));
    variables.reduce(|all, next| format!("{all}, {next}"))
}

/// Adds to the error for a limit or an interruption how far the check has come.
fn with_account(cause: Problem, cases_held: u64, next: Option<String>) -> Problem {
    if !cause.is_stop() {
        return cause;
    }
    let span = cause.details().span;
    span.into_iter().fold(QueryFault::CheckStopped { cause, cases_held, next }.into(), Problem::at)
}

/// The two sides of the comparison that makes a false condition false, if there is one.
pub(super) fn failing_sides(interp: &mut Interp, condition: &Expr) -> Fallible<Option<[(Span, Datum); 2]>> {
    match &condition.kind {
        ExprKind::And(terms) => {
            for term in terms {
                if !interp.truth(term)? {
                    return failing_sides(interp, term);
                }
            }
        }
        ExprKind::Relations(first, links) => {
            let (mut span, mut left) = (first.span, interp.eval(first)?);
            for link in links {
                let Relation::Compare(comparison) = link.operator else { break };
                let right = interp.eval(&link.operand)?;
                if !comparison.holds(left.cmp(&right)) {
                    let budget = interp.budget();
                    return Ok(Some([
                        (span, Datum::of(&left, budget)?),
                        (link.operand.span, Datum::of(&right, budget)?),
                    ]));
                }
                (span, left) = (link.operand.span, right);
            }
        }
        _ => {}
    }
    Ok(None)
}
