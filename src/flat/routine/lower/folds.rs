//! Sums, extremes and quantifiers.

use super::code::cell;
use super::loops::{GO_ON, Items};
use super::{Lowerer, Type, Typed};
use crate::base::operations::{Comparison, Operator};
use crate::flat::{Term, Var};
use crate::ir::builtin::Fold;
use crate::ir::{Expr, ExprKind};

/// A fold under way.
pub(super) struct Folding {
    fold: Fold,
    result: Var,
    /// The cell that says whether there has been an item.
    pub has_items: Var,
    ty: Type,
}

impl Lowerer<'_> {
    pub(super) fn fold(&mut self, fold: Fold, list: &Expr) -> Typed {
        let is_streamed = matches!(list.kind, ExprKind::Comprehension(..) | ExprKind::List(_));
        let escapes = self.code.escapes;
        let mut folding = self.start_folding(fold, Term::Const(0));
        let stopped = match fold {
            Fold::Sum { of_positions: true } => return self.position(|this| this.add_each(list, None)),
            _ if is_streamed => self.each_element(list, &mut |this, item| this.fold_in(item, &mut folding)),
            Fold::Len => {
                let items = self.items(list);
                return Type::Int.of_word(self.count(&items));
            }
            _ => match self.list_items(list) {
                items @ Items::Range(_) if matches!(fold, Fold::Min | Fold::Max) => {
                    let len = self.count(&items);
                    let place = self.code.place_within(Term::Const(if fold == Fold::Min { 0 } else { -1 }), &len);
                    return self.item_at(items, place);
                }
                items => self.each_item(items, &mut |this, item| this.fold_in(item, &mut folding)),
            },
        };
        self.code.escapes = escapes;
        let result = self.end_folding(stopped, &folding);
        if matches!(fold, Fold::Min | Fold::Max) {
            self.code.require(cell(folding.has_items));
        }
        result
    }

    pub(super) fn start_folding(&mut self, fold: Fold, total: Term) -> Folding {
        let ty = match fold {
            Fold::Min | Fold::Max => Type::Never,
            Fold::Any | Fold::All => Type::Bool,
            _ => Type::Int,
        };
        Folding { fold, result: self.code.new_cell(total), has_items: self.code.new_cell(Term::Const(0)), ty }
    }

    /// Gives whether the fold is decided.
    pub(super) fn fold_in(&mut self, item: Typed, folding: &mut Folding) -> Term {
        match folding.fold {
            Fold::Any => return self.word_of(item, &Type::Bool),
            Fold::All => return self.word_of(item, &Type::Bool).negated(),
            Fold::Min | Fold::Max => self.keep_if_better(item, folding),
            Fold::Len => self.code.update(folding.result, Operator::Add, Term::Const(1)),
            Fold::Sum { .. } | Fold::Nimsum => {
                let operator = if folding.fold == Fold::Nimsum { Operator::Xor } else { Operator::Add };
                let number = self.word_of(item, &Type::Int);
                self.code.update(folding.result, operator, number);
            }
        }
        self.code.assign(folding.has_items, Term::Const(1));
        GO_ON
    }

    fn keep_if_better(&mut self, item: Typed, folding: &mut Folding) {
        let item = self.stored(item);
        let Some(ty) = folding.ty.join(&item.ty) else { return self.code.fail() };
        self.code.escapes += usize::from(!ty.is_scalar());
        let order = if folding.fold == Fold::Min { Comparison::Lt } else { Comparison::Gt };
        let is_better = self.block(|this| {
            let best = ty.clone().of_word(this.code.bind(cell(folding.result)));
            this.comparison(item.clone(), order, best)
        });
        let is_taken = cell(folding.has_items).negated().or(is_better);
        self.code.assign(folding.result, is_taken.choose(item.word, cell(folding.result)));
        folding.ty = ty;
    }

    pub(super) fn end_folding(&mut self, stopped: Term, folding: &Folding) -> Typed {
        let result = match folding.fold {
            Fold::Any => stopped,
            Fold::All => stopped.negated(),
            _ => {
                self.code.perform(stopped);
                cell(folding.result)
            }
        };
        folding.ty.clone().of_word(self.code.bind(result))
    }
}
