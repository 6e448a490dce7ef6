//! `check`: whether a condition holds for every binding.

use super::faults::QueryFault;
use super::results::{Check, Counterexample, Datum};
use super::{Worker, datum};
use crate::base::problem::{Fallible, Fault, Span};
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
    let _ = worker.each_binding(query, &mut |Worker { interp, engine }| {
        check.cases += 1;
        if !interp.truth(condition)? {
            let (bindings, sides) = (datum::bindings(interp, query)?, failing_sides(interp, condition)?);
            check.counterexample = Some(Counterexample { bindings, sides });
            return Ok(Flow::Break(()));
        }
        record(interp)?;
        if !query.shares_tables {
            engine.borrow_mut().release_unused();
        }
        Ok(Flow::Continue(()))
    })?;
    if check.cases == 0 {
        return Err(QueryFault::NoCaseToCheck.at(query.span));
    }
    Ok(check)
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
