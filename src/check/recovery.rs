//! How the checker notes an error and goes on.
//!
//! Only what is wrong for every kind that a value may have is refused. So an expression that failed is taken to be
//! anything at all, and nothing that uses it can fail on its account.

use std::cell::Cell;

use super::expression::Lowered;
use super::faults::{CheckFault, Role};
use super::kind::Kind;
use super::{Checker, Warning};
use crate::base::problem::{Fault, Problem, Span};
use crate::ir::kinds::Kinds;
use crate::ir::{ExprKind, GameId};
use crate::syntax::{ast, words};

/// Bounds the memory for a file that is nothing but errors.
const MAX_ERRORS: usize = 100_000;
/// Each unknown name is compared with every known one, and there may be thousands of both.
const MAX_COMPARED_NAMES: usize = 1 << 19;

#[derive(Default)]
pub(super) struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The warnings that stand only if a move of their game can break the order that its `where` asks for.
    pub ordered_games: Vec<(GameId, Problem)>,
    refusals: usize,
    compared_names: Cell<usize>,
}

impl Findings {
    pub(super) fn warnings_in_order(self) -> Vec<Warning> {
        let certain = in_order(self.warnings).into_iter().map(|problem| Warning { problem, if_disorders: None });
        let open = self.ordered_games.into_iter().map(|(game, problem)| Warning { problem, if_disorders: Some(game) });
        let mut warnings: Vec<Warning> = certain.chain(open).collect();
        warnings.sort_by_key(|warning| place(&warning.problem));
        warnings
    }

    /// The name that a wrong one probably meant, as long as looking for it stays cheap.
    pub(super) fn meant<'a>(&self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        if self.compared_names.get() > MAX_COMPARED_NAMES {
            return None;
        }
        let known = known.into_iter().inspect(|_| self.compared_names.update(|count| count + 1));
        words::closest(name, known).map(str::to_owned)
    }
}

fn place(problem: &Problem) -> Option<[u32; 3]> {
    problem.details().span.map(|span| [span.source, span.start, span.end])
}

/// Sorts by place. Of several problems with the same stretch of text, the one that was found first is the cause.
pub(super) fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort_by_key(place);
    problems.dedup_by(|later, earlier| place(later).is_some() && place(later) == place(earlier));
    problems
}

impl<'a> Checker<'a> {
    pub(super) fn refuse(&mut self, fault: CheckFault, span: Span) {
        self.scope.failures += 1;
        let is_unset =
            matches!(fault, CheckFault::UnknownName { is_applied: false, .. } | CheckFault::MissingArgument { .. });
        let may_wait = is_unset && self.input.allows_unset_names;
        let errors = if may_wait { &mut self.scope.needs.unset } else { &mut self.findings.errors };
        // Each list keeps its first error, so that whichever is looked at shows the failure.
        self.findings.refusals += 1;
        if self.findings.refusals <= MAX_ERRORS || errors.is_empty() {
            errors.push(fault.at(span));
        }
    }

    pub(super) fn fail(&mut self, fault: CheckFault, span: Span) -> Lowered {
        self.refuse(fault, span);
        self.failed()
    }

    /// Stands in for an expression whose error has been noted, here or at a definition that it uses.
    pub(super) fn failed(&mut self) -> Lowered {
        self.scope.failures += 1;
        (ExprKind::Nothing, Kind::failed())
    }

    /// Refuses a value that cannot be of a wanted kind, and says whether it may be.
    pub(super) fn require(&mut self, kind: &Kind, wanted: Kinds, role: Role, span: Span) -> bool {
        let fits = kind.may_be & wanted != 0;
        if !fits {
            self.refuse(CheckFault::WrongKind { wanted, found: kind.may_be, role }, span);
        }
        fits
    }

    /// Finds the errors of their own in the arguments or items of something that failed. It may have been meant to take
    /// a slice, so that passes.
    pub(super) fn look_over(&mut self, parts: impl IntoIterator<Item = &'a ast::Expr>) {
        for part in parts {
            match &part.ungrouped().kind {
                ast::ExprKind::Range(range) => {
                    for bound in [&range.start, &range.end, &range.step].into_iter().flatten() {
                        self.expression(bound);
                    }
                }
                _ => drop(self.expression(part)),
            }
        }
    }
}
