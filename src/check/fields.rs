//! Checks the fields of `read`.

use std::collections::HashSet;

use super::Checker;
use super::declarations::Written;
use super::faults::{CheckFault, Quantity};
use super::kind::Kind;
use crate::base::stack::with_room;
use crate::ir::input::{Field, Input, Shape, Token};
use crate::ir::kinds::{NUMBER, TEXT};
use crate::ir::{Expr, ExprKind, Slot};
use crate::syntax::ast::{self, Extent, Statement};

/// Where the check of the fields stands.
#[derive(Default)]
struct Progress {
    outer_field: usize,
    /// The fields of records that some count has used.
    counted_by: HashSet<Slot>,
}

pub(super) fn kind_of(shape: &ast::Shape) -> Kind {
    match shape {
        ast::Shape::Token(Token::Number) => Kind::of(NUMBER),
        ast::Shape::Token(Token::Word | Token::Line) => Kind::of(TEXT),
        ast::Shape::List(_, element) => kind_of(element).list(),
        ast::Shape::Record(fields) => {
            let kept = fields.iter().filter(|field| !field.name.is_ignored());
            kept.fold(Kind::of(0), |kind, field| kind.or(&kind_of(&field.shape))).list()
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn reads(&mut self) -> Input {
        let mut fields = Vec::new();
        let mut progress = Progress::default();
        for statement in self.input.statements {
            let Statement::Read(written) = statement else { continue };
            for field in written {
                progress.outer_field = fields.len();
                fields.push(self.field(field, &mut progress));
            }
        }
        let scope = std::mem::take(&mut self.scope);
        self.read_uses = scope.needs;
        Input { fields, frame: scope.frame, recordings: None }
    }

    fn field(&mut self, field: &'a ast::Field, progress: &mut Progress) -> Field {
        let name = (!field.name.is_ignored()).then(|| field.name.text.clone());
        Field { name, shape: with_room(|| self.shape(&field.shape, progress)), slot: None, span: field.span }
    }

    fn shape(&mut self, shape: &'a ast::Shape, progress: &mut Progress) -> Shape {
        match shape {
            ast::Shape::Token(token) => Shape::Token(*token),
            ast::Shape::Record(fields) => Shape::Record(self.record(fields, progress)),
            ast::Shape::List(Extent::Count(count), element) => {
                Shape::Counted(self.count(count, progress), Box::new(self.shape(element, progress)))
            }
            ast::Shape::List(Extent::Until(literals), element) => {
                Shape::Until(literals.clone(), Box::new(self.shape(element, progress)))
            }
        }
    }

    fn record(&mut self, written: &'a [ast::Field], progress: &mut Progress) -> Vec<Field> {
        let mark = self.scope.mark();
        let mut fields = Vec::new();
        for field in written {
            let lowered = self.field(field, progress);
            let slot = self.scope.fresh_slot();
            self.declare_new(&field.name, slot, kind_of(&field.shape), mark);
            fields.push(Field { slot: Some(slot), ..lowered });
        }
        self.scope.restore(mark);
        for field in &mut fields {
            field.slot = field.slot.filter(|slot| progress.counted_by.contains(slot));
        }
        fields
    }

    fn count(&mut self, written: &'a ast::Expr, progress: &mut Progress) -> Expr {
        if written.literal().is_some_and(|count| count < 0) {
            self.refuse(CheckFault::TooSmall(Quantity::Elements), written.span);
        }
        let earlier_uses = self.scope.needs.definitions.len();
        let count = self.typed(written, NUMBER);
        for place in earlier_uses..self.scope.needs.definitions.len() {
            let (used, span) = self.scope.needs.definitions[place];
            if let Written::Field { index, field } = self.definitions[used].written
                && index >= progress.outer_field
            {
                self.refuse(CheckFault::CountOfLaterField { name: field.name.text.clone() }, span);
            }
        }
        count.any(&mut |part| {
            if let ExprKind::Local(slot) = part.kind {
                progress.counted_by.insert(slot);
            }
            false
        });
        count
    }
}
