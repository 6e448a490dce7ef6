//! The targets of moves, as options for the sink. One that is just another part of the same game skips the sum.

use super::code::cell;
use super::lists::is_written_list;
use super::positions::{Named, Pushed, has_conditions, is_written_sum};
use super::{Lowerer, Type, Typed};
use crate::flat::routine::form::{KeyForm, Primitive};
use crate::flat::{Term, Var};
use crate::ir::builtin::{Builtin, Fold};
use crate::ir::{Expr, ExprKind, GameRef, Layout};

impl Lowerer<'_> {
    /// In a game with one coordinate, the target may be just its new value.
    pub(super) fn offer_target(&mut self, own: &Named, target: &Expr) {
        match &target.kind {
            ExprKind::If(arms, otherwise) => {
                self.each_arm(arms, otherwise, &mut |this, arm| this.offer_target(own, arm))
            }
            ExprKind::Call(function, arguments) if self.is_inlined(*function) => {
                let arguments = self.exprs(arguments);
                self.nested((), |this| this.inline(*function, arguments, |this, body| this.offer_target(own, body)));
            }
            ExprKind::Position(GameRef::Current, items) => match &items[..] {
                [only] if self.can_add_pushed(own, only, true) => self.offer_list(own, only),
                _ => {
                    let items = self.exprs(items);
                    self.offer_items(own, items);
                }
            },
            _ if is_written_sum(target)
                || matches!(target.kind, ExprKind::Builtin(Builtin::Fold(Fold::Sum { of_positions: true }), _)) =>
            {
                self.offer_sum(|this, found| this.add_position(target, found));
            }
            _ if is_written_list(target) && self.can_add_pushed(own, target, true) => self.offer_list(own, target),
            _ => {
                let value = self.expr(target);
                match (self.layout(own), value.ty.stored()) {
                    (Layout::Heap, Type::Int)
                    | (Layout::Text, Type::Text)
                    | (Layout::List, Type::List(_) | Type::Tuple(_)) => self.offer_items(own, vec![value]),
                    _ => self.offer_sum(|this, found| this.add_value(value, found)),
                }
            }
        }
    }

    fn offer_sum(&mut self, add: impl FnOnce(&mut Self, Option<Var>)) {
        let found = self.code.new_cell(Term::Const(0));
        add(self, Some(found));
        self.code.call(Primitive::Offer, &[&cell(found)]);
    }

    fn offer_list(&mut self, own: &Named, coordinate: &Expr) {
        match self.push_list(own, coordinate) {
            Pushed::Key(start, form) => drop(self.code.call(Primitive::OfferPart(form), &[&start])),
            Pushed::List(list) if list.ty.is_list() => self.offer_items(own, vec![list]),
            Pushed::List(_) => self.code.fail(),
        }
    }

    /// Offers `self[items]`.
    fn offer_items(&mut self, own: &Named, items: Vec<Typed>) {
        let are_coordinates = match (self.layout(own), &items[..]) {
            (Layout::Heap | Layout::Text, [only]) => !only.ty.is_list(),
            (Layout::List, [only]) => only.ty.is_list(),
            (layout, _) => matches!(layout, Layout::Numbers | Layout::Mixed),
        };
        if !are_coordinates || self.definition(own).is_none_or(has_conditions) {
            return self.offer_sum(|this, found| this.add_items(own, items, found));
        }
        let Some((_, start)) = self.push_coordinates(own, items) else { return self.code.fail() };
        self.code.call(Primitive::OfferPart(KeyForm::Finished), &[&start]);
    }
}
