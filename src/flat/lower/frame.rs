//! What is known about the local names, and the evaluation of all that does not depend on the coordinates.

use super::{Flat, Flattener, NOT_EVALUATED, NOT_NUMBERS, TOO_LARGE};
use crate::base::problem::Fallible;
use crate::base::stack::with_room;
use crate::flat::{Step, Term};
use crate::interp::Interp;
use crate::ir::{Expr, ExprKind, Pattern, Slot};
use crate::position::Value;

/// The longest list whose elements are treated one by one.
pub(super) const MOST_ITEMS: usize = 1024;

/// A value as far as it is known. Its terms are variables or constants, so they can be copied and cannot fail.
#[derive(Clone)]
pub(super) enum Item {
    Known(Value),
    Number(Term),
    Truth(Term),
    List(Vec<Item>),
}

impl Item {
    pub(super) fn number(&self) -> Flat<Term> {
        match self {
            Self::Known(Value::Int(number)) => Ok(Term::Const(*number)),
            Self::Number(term) => Ok(term.clone()),
            _ => Err(NOT_NUMBERS),
        }
    }

    pub(super) fn truth(&self) -> Flat<Term> {
        match self {
            Self::Known(Value::Bool(truth)) => Ok(Term::Const((*truth).into())),
            Self::Truth(term) => Ok(term.clone()),
            _ => Err(NOT_NUMBERS),
        }
    }

    pub(super) fn elements(&self) -> Flat<Vec<Item>> {
        match self {
            Self::List(items) => Ok(items.clone()),
            Self::Known(value) if let Some(list) = value.list() => {
                if list.len() > MOST_ITEMS as u128 {
                    Err(TOO_LARGE)
                } else {
                    Ok(list.iter().map(Self::Known).collect())
                }
            }
            _ => Err(NOT_NUMBERS),
        }
    }

    fn size(&self) -> usize {
        if let Self::List(items) = self { 1 + items.iter().map(Self::size).sum::<usize>() } else { 1 }
    }
}

pub(super) struct Frame {
    slots: Vec<Item>,
    /// For each lazy name that has been looked at, whether it depends on the coordinates.
    lazy_varies: Vec<Option<bool>>,
}

impl Frame {
    pub(super) fn new(size: usize, first: impl IntoIterator<Item = Item>) -> Self {
        let mut slots: Vec<Item> = first.into_iter().collect();
        slots.resize(size, Item::Known(Value::Unset));
        Self { slots, lazy_varies: vec![None; size] }
    }

    pub(super) fn set(&mut self, slot: Slot, item: Item) {
        self.slots[slot] = item;
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, item: Item) -> Flat<()> {
        match pattern {
            Pattern::Slot(slot) => self.set(*slot, item),
            Pattern::Tuple(parts, _) => {
                let items = item.elements()?;
                if items.len() != parts.len() {
                    return Err("a pattern does not fit its list");
                }
                parts.iter().zip(items).try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }

    pub(super) fn unbind(&mut self, pattern: &Pattern) {
        pattern.slots().into_iter().for_each(|slot| self.set(slot, Item::Known(Value::Unset)));
    }

    /// Whether it depends on the coordinates. Names that it binds itself are unset, and so count as known.
    pub(super) fn varies(&mut self, expr: &Expr) -> bool {
        expr.any(&mut |inner| match &inner.kind {
            ExprKind::Local(slot) => !matches!(self.slots[*slot], Item::Known(_)),
            ExprKind::Lazy(slot, binding) => {
                let varies = self.lazy_varies[*slot].unwrap_or_else(|| with_room(|| self.varies(&binding.1)));
                *self.lazy_varies[*slot].insert(varies)
            }
            _ => false,
        })
    }

    /// Runs in an interpreter's frame that holds the known values, and keeps the lazy ones that it computes.
    fn lend<T>(&mut self, interp: &mut Interp, work: impl FnOnce(&mut Interp) -> T) -> T {
        interp.in_frame(self.slots.len(), |interp| {
            for (slot, item) in self.slots.iter().enumerate() {
                if let Item::Known(value) = item {
                    interp.set_local(slot, value.clone());
                }
            }
            let result = work(interp);
            for (slot, item) in self.slots.iter_mut().enumerate() {
                if let Item::Known(value @ Value::Unset) = item {
                    *value = interp.local(slot).clone();
                }
            }
            result
        })
    }
}

impl Flattener<'_> {
    pub(super) fn interpret<T>(&mut self, work: impl FnOnce(&mut Interp) -> Fallible<T>) -> Flat<T> {
        self.spend(self.frame.slots.len() / 64)?;
        self.interp.in_game(self.game, |interp| self.frame.lend(interp, work)).map_err(|_| {
            // No other way would fare better, and the failure may have been slow.
            self.work = usize::MAX / 2;
            NOT_EVALUATED
        })
    }

    /// The value of an expression, unless it depends on the coordinates.
    pub(super) fn constant(&mut self, expr: &Expr) -> Flat<Option<Value>> {
        match expr.kind {
            ExprKind::Int(number) => Ok(Some(Value::Int(number))),
            _ if self.frame.varies(expr) => Ok(None),
            _ => {
                let value = self.at(expr.span, |this| this.interpret(|interp| interp.eval(expr)))?;
                self.note_value(&value, expr.span);
                Ok(Some(value))
            }
        }
    }

    /// Evaluates an expression once, by the `Let` steps that it adds.
    pub(super) fn item(&mut self, expr: &Expr, steps: &mut Vec<Step>) -> Flat<Item> {
        if let Some(value) = self.constant(expr)? {
            return Ok(Item::Known(value));
        }
        self.nested(|this| match &expr.kind {
            ExprKind::Local(slot) => this.local(*slot),
            ExprKind::Lazy(slot, binding) => {
                let whole = this.item(&binding.1, steps)?;
                let mut scratch = Frame::new(this.frame.slots.len(), []);
                scratch.bind(&binding.0, whole)?;
                Ok(scratch.slots.swap_remove(*slot))
            }
            ExprKind::List(items) => {
                items.iter().map(|item| this.item(item, steps)).collect::<Flat<_>>().map(Item::List)
            }
            _ => Ok(match this.scalar(expr)? {
                (Term::Const(truth), true) => Item::Known(Value::Bool(truth != 0)),
                (Term::Const(number), false) => Item::Known(Value::Int(number)),
                (term, true) => Item::Truth(this.named(term, steps)),
                (term, false) => Item::Number(this.named(term, steps)),
            }),
        })
    }

    fn local(&mut self, slot: Slot) -> Flat<Item> {
        self.spend(self.frame.slots[slot].size())?;
        Ok(self.frame.slots[slot].clone())
    }

    /// A term that can be copied, for one that is evaluated here.
    pub(super) fn named(&mut self, term: Term, steps: &mut Vec<Step>) -> Term {
        if term.is_atom() {
            return term;
        }
        let variable = self.fresh_variable();
        steps.push(Step::Let(variable, term));
        Term::Var(variable)
    }

    pub(super) fn in_frame<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> Flat<T>) -> Flat<T> {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = self.nested(work);
        self.frame = outer;
        result
    }

    /// Flattens a function's body in place of a call, after the steps that evaluate the arguments.
    pub(super) fn inline<T>(
        &mut self,
        function: usize,
        arguments: &[Expr],
        body: impl FnOnce(&mut Self, &Expr) -> Flat<T>,
    ) -> Flat<(Vec<Step>, T)> {
        let function = &self.module.functions[function];
        if function.remembers {
            return Err("its rules call a recursive function");
        }
        let mut steps = Vec::new();
        let items = arguments.iter().map(|argument| self.item(argument, &mut steps)).collect::<Flat<Vec<_>>>()?;
        let result = self.in_frame(Frame::new(function.frame, items), |this| body(this, &function.body))?;
        Ok((steps, result))
    }
}
