//! Operators, conditions and choices.

use super::code::{self, Statements};
use super::lists::is_written_list;
use super::loops::Items;
use super::positions::is_written_sum;
use super::{Lowerer, Type, Typed};
use crate::base::operations::{Comparison, Operator};
use crate::base::sequence::Sequence;
use crate::flat::Term;
use crate::flat::routine::form::Primitive;
use crate::flat::routine::runtime::Life;
use crate::ir::{Expr, ExprKind, Link, Relation};
use crate::position::Value;

const SHORT_TEXT: usize = 8;

impl Lowerer<'_> {
    pub(super) fn expr(&mut self, expr: &Expr) -> Typed {
        self.nested(Type::Never.of_word(Term::Const(0)), |this| this.expr_within_limits(expr))
    }

    fn expr_within_limits(&mut self, expr: &Expr) -> Typed {
        match &expr.kind {
            ExprKind::Int(number) => Type::Int.of_word(Term::Const(*number)),
            ExprKind::Text(text) => match text[..] {
                [character] => Type::Char.of_word(Term::Const(character as i64)),
                _ => self.lasting_list(&Vec::from_iter(text.iter().map(|&character| character as i64)), Type::Text),
            },
            ExprKind::Sequence(sequence) => Type::Sequence(*sequence).of_word(Term::Const(0)),
            ExprKind::Local(slot) => self.local(*slot),
            ExprKind::Lazy(slot, binding) => self.lazy(*slot, binding),
            ExprKind::Constant(constant) => match self.caller.world.known_constant(*constant) {
                Some(value) => self.known(&value),
                None => {
                    self.unknown_constants.push(*constant);
                    self.fail()
                }
            },
            ExprKind::Numbers(_) | ExprKind::Field(_) => self.fail(),
            ExprKind::Comprehension(..) | ExprKind::Builtin(..) if let Some(settled) = self.settled(expr) => settled,
            ExprKind::List(items) => self.literal(items),
            ExprKind::Nothing | ExprKind::Position(..) => self.position(|this| this.add_position(expr, None)),
            _ if is_written_sum(expr) => self.position(|this| this.add_position(expr, None)),
            ExprKind::Comprehension(..) | ExprKind::Slice(..) => self.list(|this| this.push_all(expr)),
            ExprKind::Arithmetic(..) if is_written_list(expr) => self.list(|this| this.push_all(expr)),
            ExprKind::Range(range) => self.range(range),
            ExprKind::Negate(inner) => {
                let negated = Term::Const(0).minus(self.int(inner));
                Type::Int.of_word(self.code.bind(negated))
            }
            ExprKind::Bool(_) | ExprKind::Not(_) | ExprKind::Relations(..) | ExprKind::And(_) | ExprKind::Or(_) => {
                let truth = self.condition(expr);
                Type::Bool.of_word(self.code.bind(truth))
            }
            ExprKind::Arithmetic(first, links) => {
                let first = self.expr(first);
                links.iter().fold(first, |left, link| {
                    let right = self.expr(&link.operand);
                    self.operation(left, link.operator, right)
                })
            }
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise),
            ExprKind::Index(list, index) => self.index(list, index),
            ExprKind::Call(function, arguments) => {
                let arguments = self.exprs(arguments);
                self.call(*function, arguments)
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, expr),
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr]) -> Vec<Typed> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn known(&mut self, value: &Value) -> Typed {
        let Some((word, ty)) = self.store.imports.lasting(value, &mut self.store.memory) else { return self.fail() };
        ty.of_word(Term::Const(word))
    }

    pub(super) fn lasting_list(&mut self, words: &[i64], ty: Type) -> Typed {
        let Some(list) = self.store.memory.add(words, Life::Lasting) else { return self.fail() };
        ty.of_word(Term::Const(list))
    }

    /// The word of a value that must fit the type.
    pub(super) fn word_of(&mut self, value: Typed, wanted: &Type) -> Term {
        let value = if value.ty.fits(wanted) { value } else { self.stored(value) };
        if value.ty.fits(wanted) { value.word } else { self.fail().word }
    }

    pub(super) fn int(&mut self, expr: &Expr) -> Term {
        let value = self.expr(expr);
        self.word_of(value, &Type::Int)
    }

    /// A term that must be evaluated next.
    pub(super) fn condition(&mut self, expr: &Expr) -> Term {
        self.nested(Term::Const(0), |this| match &expr.kind {
            ExprKind::Bool(truth) => Term::Const((*truth).into()),
            ExprKind::Not(inner) => this.condition(inner).negated(),
            ExprKind::And(operands) => this.chain(operands, Term::and),
            ExprKind::Or(operands) => this.chain(operands, Term::or),
            ExprKind::Relations(first, links) if let Some(holds) = this.slice_against_text(first, links) => holds,
            ExprKind::Relations(first, links) => {
                let first = this.expr(first);
                this.relations(first, links)
            }
            _ => {
                let value = this.expr(expr);
                this.word_of(value, &Type::Bool)
            }
        })
    }

    fn chain(&mut self, operands: &[Expr], join: fn(Term, Term) -> Term) -> Term {
        let first = self.condition(&operands[0]);
        if operands.len() == 1 {
            return first;
        }
        join(first, self.block(|this| this.nested(Term::Const(0), |this| this.chain(&operands[1..], join))))
    }

    fn relations(&mut self, left: Typed, links: &[Link<Relation>]) -> Term {
        let (link, later) = links.split_first().expect("a chain has a link");
        let is_in = |holds: Term| if link.operator == Relation::In { holds } else { holds.negated() };
        if later.is_empty() && !matches!(link.operator, Relation::Compare(_)) {
            return is_in(self.is_in_written(left, &link.operand));
        }
        let right = self.expr(&link.operand);
        let holds = match link.operator {
            Relation::Compare(comparison) => self.comparison(left, comparison, right.clone()),
            _ => is_in(self.is_in(left, right.clone())),
        };
        if later.is_empty() {
            return holds;
        }
        holds.and(self.block(|this| this.nested(Term::Const(0), |this| this.relations(right, later))))
    }

    /// A slice need not be made to see whether it is a short text. `None`, and no code, for any other comparison.
    fn slice_against_text(&mut self, left: &Expr, links: &[Link<Relation>]) -> Option<Term> {
        let [Link { operator: Relation::Compare(comparison @ (Comparison::Eq | Comparison::Ne)), operand, .. }] = links
        else {
            return None;
        };
        let (slice, text) = [(left, operand), (operand, left)].into_iter().find_map(|(slice, other)| {
            match (&slice.kind, &other.kind) {
                (ExprKind::Slice(..), ExprKind::Text(text)) if text.len() <= SHORT_TEXT => Some((slice, text)),
                _ => None,
            }
        })?;
        let Items::Stored { list: Typed { word, ty: Type::Text }, from, to } = self.items(slice) else {
            return Some(self.fail().word);
        };
        let has_length = to.minus(from.clone()).compare(Comparison::Eq, Term::Const(text.len() as i64));
        let is_equal = (0..).zip(text).fold(has_length, |so_far, (place, &character)| {
            let found = code::word_at(&word, from.clone().binary(Operator::Add, Term::Const(place)));
            so_far.and(found.compare(Comparison::Eq, Term::Const(character as i64)))
        });
        Some(if *comparison == Comparison::Eq { is_equal } else { is_equal.negated() })
    }

    /// Both values in one type.
    fn alike(&mut self, a: Typed, b: Typed) -> Option<(Term, Term, Type)> {
        let (a, b) = if a.ty == b.ty && a.ty.is_scalar() { (a, b) } else { (self.stored(a), self.stored(b)) };
        Some((a.word, b.word, a.ty.join(&b.ty).filter(Type::is_ordered)?))
    }

    pub(super) fn comparison(&mut self, left: Typed, comparison: Comparison, right: Typed) -> Term {
        match self.alike(left, right) {
            Some((a, b, ty)) if ty.is_scalar() => a.compare(comparison, b),
            Some((a, b, ty)) => self.code.call(Primitive::Compare(ty), &[&a, &b]).compare(comparison, Term::Const(0)),
            None => self.fail().word,
        }
    }

    /// A written range is not made.
    fn is_in_written(&mut self, item: Typed, collection: &Expr) -> Term {
        match &collection.kind {
            ExprKind::Range(range) if let Some(ends) = self.ends(range) => self.is_in_range(item, ends),
            _ => {
                let collection = self.expr(collection);
                self.is_in(item, collection)
            }
        }
    }

    fn is_in_range(&mut self, item: Typed, [first, last, step]: [Term; 3]) -> Term {
        let number = self.word_of(item, &Type::Int);
        let is_hit = match step {
            Term::Const(1) => Term::Const(1),
            _ => {
                number.clone().minus(first.clone()).binary(Operator::Rem, step).compare(Comparison::Eq, Term::Const(0))
            }
        };
        first.compare(Comparison::Le, number.clone()).and(number.compare(Comparison::Le, last).and(is_hit))
    }

    fn is_in(&mut self, item: Typed, collection: Typed) -> Term {
        match (&collection.ty, &item.ty) {
            (&Type::Sequence(sequence), _) => Term::InSequence(sequence, self.word_of(item, &Type::Int).into()),
            (Type::Range, _) if let Items::Range(ends) = self.items_of(collection.clone()) => {
                self.is_in_range(item, ends)
            }
            (Type::Text, Type::Char) => {
                self.code.call(Primitive::Contains(Type::Char), &[&collection.word, &item.word])
            }
            (Type::Text | Type::Char, _) => {
                let [text, wanted] = [collection, item].map(|text| self.word_of(text, &Type::Text));
                self.code.call(Primitive::HasSubstring, &[&text, &wanted])
            }
            (Type::List(element), _) => {
                let item = self.stored(item);
                let Some(ty) = element.join(&item.ty).filter(Type::is_ordered) else { return self.fail().word };
                self.code.call(Primitive::Contains(ty), &[&collection.word, &item.word])
            }
            _ => self.fail().word,
        }
    }

    pub(super) fn operation(&mut self, left: Typed, operator: Operator, right: Typed) -> Typed {
        match (&left.ty, operator, &right.ty) {
            (Type::Int, _, Type::Int) => Type::Int.of_word(self.code.bind(left.word.binary(operator, right.word))),
            (Type::Position, Operator::Add, Type::Position) => self.position(|this| {
                this.add_stored(&left.word, &Term::Const(1), None);
                this.add_stored(&right.word, &Term::Const(1), None);
            }),
            (Type::Int, Operator::Mul, Type::Position) => {
                self.position(|this| this.add_stored(&right.word, &left.word, None))
            }
            (Type::Int, Operator::Mul, _) => self.list(|this| this.push_copies(right, left.word)),
            (_, Operator::Mul, Type::Int) => self.operation(right, operator, left),
            (_, Operator::Add, _) => self.list(|this| {
                let [first, second] = [left, right].map(|list| this.push_value(list));
                this.concatenated(first, second)
            }),
            _ => self.fail(),
        }
    }

    fn choice(&mut self, arms: &[(Expr, Expr)], otherwise: &Expr) -> Typed {
        let Some(((condition, result), later)) = arms.split_first() else { return self.expr(otherwise) };
        let condition = self.condition(condition);
        let then = self.apart(|this| this.expr(result));
        let failed = Type::Never.of_word(Term::Const(0));
        let otherwise = self.apart(|this| this.nested(failed, |this| this.choice(later, otherwise)));
        let (a, b) = (&then.1.ty, &otherwise.1.ty);
        // Where the arms have no type in common, the second one fails.
        let ty = a.join(b).or_else(|| a.stored().join(&b.stored())).unwrap_or(a.clone());
        let [then, otherwise] = [then, otherwise].map(|arm| self.arm(arm, &ty));
        ty.of_word(self.code.bind(condition.choose(then, otherwise)))
    }

    fn arm(&mut self, (mut statements, value): (Statements, Typed), ty: &Type) -> Term {
        let (conversion, word) = self.apart(|this| this.word_of(value, ty));
        statements.extend(conversion);
        code::block(statements, word)
    }

    /// Lowers something for each arm of an `if`.
    pub(super) fn each_arm(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        lower: &mut dyn FnMut(&mut Self, &Expr),
    ) {
        let Some(((condition, result), later)) = arms.split_first() else { return lower(self, otherwise) };
        let condition = self.condition(condition);
        self.nested((), |this| {
            this.either(condition, |this, holds| match holds {
                true => lower(this, result),
                false => this.each_arm(later, otherwise, lower),
            });
        });
    }

    fn range(&mut self, range: &crate::ir::Range) -> Typed {
        if let Some(ends) = self.ends(range) {
            return Type::Range.of_word(self.code.list_of(ends));
        }
        let start = self.int(&range.start);
        match (start, range.step.as_ref().map_or(Term::Const(1), |step| self.int(step))) {
            (Term::Const(start), Term::Const(step @ 1..)) => {
                Type::Sequence(Sequence::Arithmetic { start, step }).of_word(Term::Const(0))
            }
            _ => self.fail(),
        }
    }

    /// The first member, a bound on the last, and the step. `None`, and no code, if the range has no end.
    pub(super) fn ends(&mut self, range: &crate::ir::Range) -> Option<[Term; 3]> {
        let end = range.end.as_ref()?;
        let first = self.int(&range.start);
        let last = self.int(end).minus(Term::Const((!range.inclusive).into()));
        let last = self.code.bind(last);
        let step = range.step.as_ref().map_or(Term::Const(1), |step| self.int(step));
        self.code.require(step.clone().at_least(1));
        Some([first, last, step])
    }
}
