//! `check`: whether a condition holds for every binding.

use std::ops::Range;

use super::faults::QueryFault;
use super::results::{Check, Counterexample, Datum};
use super::stretches::{Body, Loop, Receiver, Rounds};
use super::{Worker, datum};
use crate::base::problem::{Fallible, Fault, Problem, Span};
use crate::interp::Interp;
use crate::ir::{Expr, ExprKind, Query, Relation};
use crate::position::Flow;

/// What some consecutive bindings have shown.
#[derive(Default)]
struct Findings {
    cases: u64,
    counterexample: Option<Counterexample>,
    /// The binding whose condition gave an error.
    failed_at: Option<String>,
}

impl Receiver<Findings> for Findings {
    fn receive(&mut self, later: Findings) -> Flow {
        *self = Findings { cases: self.cases + later.cases, ..later };
        Flow::Continue(())
    }
}

pub(super) fn run(worker: &mut Worker, cases: &Loop, condition: &Expr) -> Fallible<Check> {
    let query = cases.query;
    let body: Body<Findings> = &|worker, rounds, stretch, pass_on| {
        let mut findings = Findings::default();
        let ending = check_stretch(worker, rounds, stretch, query, condition, &mut findings);
        let _ = pass_on(findings);
        ending
    };
    let mut findings = Findings::default();
    let ending = cases.run(worker, body, &mut findings);
    let Findings { cases, counterexample, failed_at } = findings;
    match ending {
        Err(problem) if query.variables.is_empty() => Err(problem),
        Err(problem) => Err(with_account(problem, cases, failed_at)),
        Ok(_) if cases == 0 => Err(QueryFault::NoCaseToCheck.at(query.span)),
        Ok(_) => Ok(Check { cases, counterexample }),
    }
}

fn check_stretch(
    worker: &mut Worker,
    rounds: &Rounds,
    stretch: Range<u64>,
    query: &Query,
    condition: &Expr,
    findings: &mut Findings,
) -> Fallible<Flow> {
    rounds.each_binding(worker, stretch, |Worker { interp, engine }| {
        let holds = interp.truth(condition).inspect_err(|_| findings.failed_at = current_binding(interp, query))?;
        findings.cases += 1;
        if !holds {
            let bindings = datum::bindings(interp, query)?;
            findings.counterexample = Some(Counterexample { bindings, sides: failing_sides(interp, condition)? });
            return Ok(Flow::Break(()));
        }
        if !query.shares_tables {
            engine.borrow_mut().release_unused();
        }
        Ok(Flow::Continue(()))
    })
}

/// As in `a = 3, b = [1, 2]`.
fn current_binding(interp: &Interp, query: &Query) -> Option<String> {
    let variables = query.variables.iter().map(|(name, slot)| format!("{name} = {}", interp.local(*slot)));
    variables.reduce(|all, next| format!("{all}, {next}"))
}

/// Adds to the error for a limit or an interruption how far the check has come.
pub(super) fn with_account(cause: Problem, cases_held: u64, next: Option<String>) -> Problem {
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
