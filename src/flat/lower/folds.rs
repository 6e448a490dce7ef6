//! Flattens what reduces a list to one value.

use super::clauses::{Branch, Walk, only};
use super::frame::Item;
use super::scalars::after_lets;
use super::{Flat, Flattener, NOT_NUMBERS};
use crate::base::operations::{Comparison, Operator};
use crate::flat::{Fold, Source, Step, Term};
use crate::ir::builtin::Fold as Written;
use crate::ir::{Clause, Expr, ExprKind};

/// The interpreter measures and searches a range without walking it, however long it is.
fn refuse_ranges(members: &[Branch<Item>]) -> Flat<()> {
    let is_range = |step: &Step| matches!(step, Step::For(_, Source::Range { .. }));
    if members.iter().flat_map(|branch| &branch.steps).any(is_range) { Err(NOT_NUMBERS) } else { Ok(()) }
}

impl Flattener<'_> {
    /// The term, and whether it is a truth value.
    pub(super) fn fold(&mut self, written: Written, list: &Expr) -> Flat<(Term, bool)> {
        let (fold, walk) = match written {
            Written::Sum { of_positions: true } => return Err(NOT_NUMBERS),
            Written::Sum { of_positions: false } => (Fold::Sum, Walk::InOrder),
            Written::Len => (Fold::Sum, Walk::WithRepeats),
            Written::Nimsum => (Fold::Xor, Walk::WithRepeats),
            Written::Min => (Fold::Min, Walk::WithRepeats),
            Written::Max => (Fold::Max, Walk::WithRepeats),
            Written::Any => (Fold::Any, Walk::UntilDecided),
            Written::All => (Fold::All, Walk::UntilDecided),
        };
        let members = self.streamed_members(list, walk)?;
        let is_truth = walk == Walk::UntilDecided;
        if matches!(written, Written::Len | Written::Min | Written::Max)
            && !matches!(list.kind, ExprKind::Comprehension(..))
        {
            refuse_ranges(&members)?;
        }
        let terms = self.continued(members, |_, item| match written {
            Written::Len => only(Vec::new(), Term::Const(1)),
            _ => only(Vec::new(), if is_truth { item.truth()? } else { item.number()? }),
        })?;
        Ok((self.folded(fold, terms)?, is_truth))
    }

    pub(super) fn holds_for_any(&mut self, clauses: &[Clause], condition: &Expr) -> Flat<Term> {
        let truths =
            self.bindings(clauses, Walk::UntilDecided, &mut |this| only(Vec::new(), this.truth(condition)?))?;
        self.folded(Fold::Any, truths)
    }

    pub(super) fn is_among(&mut self, number: &Term, list: &Expr) -> Flat<Term> {
        let members = self.members(list, Walk::UntilDecided, None)?;
        refuse_ranges(&members)?;
        let truths = self
            .continued(members, |_, item| only(Vec::new(), item.number()?.compare(Comparison::Eq, number.clone())))?;
        self.folded(Fold::Any, truths)
    }

    fn folded(&mut self, fold: Fold, branches: Vec<Branch<Term>>) -> Flat<Term> {
        // Branches that share a loop take turns, and their order decides what overflows or is never evaluated.
        let loops = branches.iter().flat_map(|branch| &branch.steps).any(Step::is_loop);
        if branches.len() > 1 && loops && fold != Fold::Xor {
            return Err(NOT_NUMBERS);
        }
        let mut total: Option<Term> = None;
        let is_alone = branches.len() == 1;
        for Branch { steps, end } in branches {
            let item = end.unwrap_or(Term::Const(0));
            let next = match fold {
                _ if steps.iter().all(|step| matches!(step, Step::Let(..))) => after_lets(steps, item)?,
                Fold::Min | Fold::Max if !is_alone => return Err(NOT_NUMBERS),
                _ => Term::Fold(fold, steps, item.into()),
            };
            total = Some(match (total, fold) {
                (None, _) => next,
                (Some(total), Fold::Sum) => total.binary(Operator::Add, next),
                (Some(total), Fold::Xor) => total.binary(Operator::Xor, next),
                (Some(total), Fold::Min) => total.min(next),
                (Some(total), Fold::Max) => total.max(next),
                (Some(total), Fold::Any) => total.or(next),
                (Some(total), Fold::All) => total.and(next),
            })
            .map(|total| self.shallow(total))
            .transpose()?;
        }
        Ok(total.unwrap_or_else(|| Term::Fold(fold, vec![Step::If(Term::Const(0))], Term::Const(0).into())))
    }
}
