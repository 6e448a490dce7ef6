//! Flattens clauses. Unrolled loops and choices make several branches of one chain of clauses.

use super::frame::{Item, MOST_ITEMS};
use super::{Flat, Flattener};
use crate::flat::{Source, Step, Term};
use crate::ir::{Clause, Expr, Pattern};

/// Constant loops are unrolled unasked while the rule is repeated at most this often.
const MOST_UNROLLED: usize = 8;

/// Steps, and what each of their bindings leads to.
pub(super) struct Branch<T> {
    pub steps: Vec<Step>,
    /// `None` if the steps let nothing through, and are kept only because they may fail.
    pub end: Option<T>,
}

pub(super) type Branches<T> = Flat<Vec<Branch<T>>>;
type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Flattener<'a>) -> Branches<T>;

pub(super) fn only<T>(steps: Vec<Step>, end: T) -> Branches<T> {
    Ok(vec![Branch { steps, end: Some(end) }])
}

/// How much of a list matters to its reader, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Walk {
    AsSet,
    WithRepeats,
    InOrder,
    /// The reader may stop early, but only after all that the interpreter stores has been evaluated.
    UntilDecided,
}

fn cannot_fail(step: &Step) -> bool {
    match step {
        Step::If(Term::Compare(_, left, right)) => left.is_atom() && right.is_atom(),
        Step::For(_, Source::Range { first, last, step: Term::Const(1..) }) => first.is_atom() && last.is_atom(),
        Step::If(Term::Const(_) | Term::Var(_)) | Step::For(_, Source::List(_)) => true,
        _ => false,
    }
}

impl<'a> Flattener<'a> {
    /// The branches of `rest`, each behind a copy of the steps.
    pub(super) fn after<T>(
        &mut self,
        mut steps: Vec<Step>,
        rest: impl FnOnce(&mut Self) -> Branches<T>,
    ) -> Branches<T> {
        let dead_end = steps.iter().position(|step| *step == Step::If(Term::Const(0)));
        let mut branches = if dead_end.is_some() { Vec::new() } else { rest(self)? };
        if branches.is_empty() {
            steps.truncate(dead_end.unwrap_or(steps.len()));
            if steps.iter().all(cannot_fail) {
                return Ok(branches);
            }
            branches.push(Branch { steps: vec![Step::If(Term::Const(0))], end: None });
        }
        self.spend(branches.len() * steps.iter().map(Step::size).sum::<usize>())?;
        for branch in &mut branches {
            branch.steps.splice(..0, steps.iter().cloned());
        }
        Ok(branches)
    }

    pub(super) fn for_each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut each: impl FnMut(&mut Self, I) -> Branches<T>,
    ) -> Branches<T> {
        let mut branches = Vec::new();
        for item in items {
            self.spend(1)?;
            branches.extend(each(self, item)?);
        }
        Ok(branches)
    }

    /// Goes on from the end of each branch.
    pub(super) fn continued<T, U>(
        &mut self,
        branches: Vec<Branch<T>>,
        mut rest: impl FnMut(&mut Self, T) -> Branches<U>,
    ) -> Branches<U> {
        self.for_each(branches, |this, branch| {
            this.after(branch.steps, |this| branch.end.map_or(Ok(Vec::new()), |end| rest(this, end)))
        })
    }

    /// The branches of whichever result of an `if` is chosen.
    pub(super) fn chosen<T>(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        each: &mut dyn FnMut(&mut Self, &Expr) -> Branches<T>,
    ) -> Branches<T> {
        let Some(((condition, result), later)) = arms.split_first() else { return each(self, otherwise) };
        let condition = self.truth(condition)?;
        let mut branches = self.after(Step::requiring(condition.clone()), |this| each(this, result))?;
        branches.extend(self.after(Step::requiring(condition.negated()), |this| {
            this.nested(|this| this.chosen(later, otherwise, each))
        })?);
        Ok(branches)
    }

    pub(super) fn bindings<T>(&mut self, clauses: &[Clause], walk: Walk, body: Body<'_, 'a, T>) -> Branches<T> {
        let Some((clause, inner)) = clauses.split_first() else { return body(self) };
        let mut rest = |this: &mut Self| this.bindings(inner, walk, body);
        self.nested(|this| match clause {
            Clause::If(condition) => {
                let steps = Step::requiring(this.truth(condition)?);
                this.after(steps, rest)
            }
            Clause::With(pattern, value) => {
                let mut steps = Vec::new();
                let item = this.item(value, &mut steps)?;
                this.after(steps, |this| this.bound(pattern, item, &mut rest))
            }
            Clause::For(pattern, list) => this.looped(pattern, list, walk, &mut rest),
        })
    }

    fn bound<T>(&mut self, pattern: &Pattern, item: Item, body: Body<'_, 'a, T>) -> Branches<T> {
        let result = self.frame.bind(pattern, item).and_then(|()| body(self));
        self.frame.unbind(pattern);
        result
    }

    fn looped<T>(&mut self, pattern: &Pattern, list: &Expr, walk: Walk, body: Body<'_, 'a, T>) -> Branches<T> {
        let Some(list) = self.constant(list)? else {
            let members = self.members(list, walk, None)?;
            return self.continued(members, |this, item| this.bound(pattern, item, body));
        };
        let len = list.list().map_or(u128::MAX, |list| list.len());
        if walk != Walk::AsSet || len > (MOST_UNROLLED / self.unrolled) as u128 {
            let as_loop = self.attempt(|this| {
                let members = this.known_members(&list, None)?;
                this.continued(members, |this, item| this.bound(pattern, item, body))
            });
            // The body may need the variable to be known, as a game's argument or as a count of heaps.
            if as_loop.is_ok() || len > MOST_ITEMS as u128 {
                return as_loop;
            }
        }
        let items = Item::Known(list).elements()?;
        let outer = self.unrolled;
        self.unrolled = outer.saturating_mul(items.len().max(1));
        let branches = self.for_each(items, |this, item| this.bound(pattern, item, body));
        self.unrolled = outer;
        branches
    }
}
