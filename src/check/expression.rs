//! Checks expressions, and works out their kinds.

use super::Checker;
use super::kind::Kind;
use crate::base::operations::{Comparison, Operator};
use crate::base::problem::{Fallible, Problem, Span};
use crate::base::stack::with_room;
use crate::ir::builtin::{Builtin, ListFunction};
use crate::ir::kinds::{Kinds, LIST, NUMBER, POSITION, SEQUENCE, TRUTH, describe};
use crate::ir::{Expr, ExprKind, Link, Range, Relation};
use crate::syntax::ast::{self, Infix};

pub(super) type Lowered = Fallible<(ExprKind, Kind)>;
type Lower<'a, 'f> = dyn FnMut(&mut Checker<'a>, &'a ast::Expr) -> Fallible<(Expr, Kind)> + 'f;

impl<'a> Checker<'a> {
    pub(super) fn typed(&mut self, expr: &'a ast::Expr, wanted: Kinds) -> Fallible<Expr> {
        let (expr, kind) = self.expression(expr)?;
        kind.require(wanted, expr.span)?;
        Ok(expr)
    }

    pub(super) fn expression(&mut self, expr: &'a ast::Expr) -> Fallible<(Expr, Kind)> {
        let (lowered, kind) = with_room(|| self.lower(expr))?;
        Ok((Expr::new(lowered, expr.span), kind))
    }

    fn lower(&mut self, expr: &'a ast::Expr) -> Lowered {
        let span = expr.span;
        Ok(match &expr.kind {
            ast::ExprKind::Int(number) => (ExprKind::Int(*number), Kind::of(NUMBER)),
            ast::ExprKind::Bool(truth) => (ExprKind::Bool(*truth), Kind::of(TRUTH)),
            ast::ExprKind::Text(_) => {
                return Err(Problem::invalid(span, "a text can only be an argument of `print` or `chars`").hint(
                    "to choose a text, write `print \"YES\" if c`; `chars(\"abc\")` is the list of its code points",
                ));
            }
            ast::ExprKind::Any => (
                ExprKind::Sequence(crate::base::sequence::Sequence::Arithmetic { start: 1, step: 1 }),
                Kind::of(SEQUENCE),
            ),
            ast::ExprKind::Name(name) => self.name(name, span).map(|(expr, kind)| (expr.kind, kind))?,
            ast::ExprKind::Group(inner) => self.lower(inner)?,
            ast::ExprKind::List(items) => self.list(items.iter())?,
            ast::ExprKind::Comprehension(element, clauses) => {
                let mark = self.scope.mark();
                let (clauses, (element, kind)) = self
                    .guarded(|checker| Ok::<_, Problem>((checker.clauses(clauses)?, checker.expression(element)?)))?;
                self.scope.restore(mark);
                (ExprKind::Comprehension(Box::new(element), clauses), kind.list())
            }
            ast::ExprKind::Set(list) => {
                let (list, kind) = self.expression(list)?;
                (ExprKind::Builtin(Builtin::List(ListFunction::Set), vec![list]), kind)
            }
            ast::ExprKind::Range(range) if range.start.is_none() => {
                return Err(Problem::invalid(span, "this range has no start").hint("write it like `0..=10`"));
            }
            ast::ExprKind::Range(range) => {
                let kind = if range.end.is_some() { Kind::of(NUMBER).list() } else { Kind::of(SEQUENCE) };
                (ExprKind::Range(self.range(range, span)?), kind)
            }
            ast::ExprKind::Negate(inner) => match expr.literal() {
                Some(number) => (ExprKind::Int(number), Kind::of(NUMBER)),
                None => (ExprKind::Negate(Box::new(self.typed(inner, NUMBER)?)), Kind::of(NUMBER)),
            },
            ast::ExprKind::Not(inner) => (ExprKind::Not(Box::new(self.typed(inner, TRUTH)?)), Kind::of(TRUTH)),
            ast::ExprKind::Chain(first, links) => self.chain(first, links)?,
            ast::ExprKind::If(arms, otherwise) => self.guarded(|checker| checker.conditional(arms, otherwise))?,
            ast::ExprKind::Call(callee, arguments) => self.call(callee, arguments, span)?,
            ast::ExprKind::Subscript(target, items) => match self.game_ref(target)? {
                Some(game) => self.position(game, items, span, None)?,
                None => self.subscript(target, items, span)?,
            },
        })
    }

    pub(super) fn list(&mut self, items: impl Iterator<Item = &'a ast::Expr>) -> Lowered {
        let (mut lowered, mut element) = (Vec::new(), Kind::of(0));
        for item in items {
            let (item, kind) = self.expression(item)?;
            lowered.push(item);
            element = element.or(&kind);
        }
        Ok((ExprKind::List(lowered), element.list()))
    }

    fn range(&mut self, range: &'a ast::Range, span: Span) -> Fallible<Box<Range>> {
        if let Some(step) = range.step.as_ref().filter(|step| step.literal().is_some_and(|step| step < 1)) {
            return Err(Problem::invalid(step.span, "a range's step must be 1 or more")
                .hint("to count down, write `reversed(a..=b)`"));
        }
        let mut number = |part: &'a Option<ast::Expr>| part.as_ref().map(|part| self.typed(part, NUMBER)).transpose();
        let start = number(&range.start)?.unwrap_or(Expr::new(ExprKind::Int(0), span));
        Ok(Box::new(Range { start, end: number(&range.end)?, inclusive: range.inclusive, step: number(&range.step)? }))
    }

    fn conditional(&mut self, arms: &'a [(ast::Expr, ast::Expr)], otherwise: &'a ast::Expr) -> Lowered {
        let (mut lowered, mut kind) = (Vec::new(), Kind::of(0));
        for (condition, result) in arms {
            let (condition, (result, result_kind)) = (self.typed(condition, TRUTH)?, self.expression(result)?);
            lowered.push((condition, result));
            kind = kind.or(&result_kind);
        }
        let (otherwise, last_kind) = self.expression(otherwise)?;
        Ok((ExprKind::If(lowered, Box::new(otherwise)), kind.or(&last_kind)))
    }

    fn subscript(&mut self, target: &'a ast::Expr, items: &'a [ast::Expr], span: Span) -> Lowered {
        let (list, kind) = self.expression(target)?;
        kind.require(LIST, list.span)
            .map_err(|problem| problem.hint("`[ ]` goes after a list or the name of a game"))?;
        match items {
            [ast::Expr { kind: ast::ExprKind::Range(range), span }] => match &range.step {
                None => Ok((ExprKind::Slice(Box::new(list), self.range(range, *span)?), Kind { may_be: LIST, ..kind })),
                Some(step) => {
                    Err(Problem::invalid(step.span, "a slice has no step").hint("write `[xs[i] for i in a..b step s]`"))
                }
            },
            [index] => Ok((ExprKind::Index(Box::new(list), Box::new(self.typed(index, NUMBER)?)), kind.element())),
            _ => Err(Problem::invalid(span, "a list takes one index").hint("for a list of lists, write `xs[i][j]`")),
        }
    }

    fn chain(&mut self, first: &'a ast::Expr, links: &'a [ast::Link]) -> Lowered {
        match links[0].infix {
            Infix::Arithmetic(_) => self.arithmetic(first, links, &mut Self::expression),
            Infix::Relation(_) => self.relations(first, links),
            connective => {
                let operands = [first].into_iter().chain(links.iter().map(|link| &link.operand));
                let operands = self.guarded(|checker| {
                    operands.map(|operand| checker.typed(operand, TRUTH)).collect::<Fallible<_>>()
                })?;
                Ok((
                    if connective == Infix::And { ExprKind::And(operands) } else { ExprKind::Or(operands) },
                    Kind::of(TRUTH),
                ))
            }
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &'a ast::Expr,
        links: &'a [ast::Link],
        lower: &mut Lower<'a, '_>,
    ) -> Lowered {
        let (first, mut kind) = lower(self, first)?;
        let mut lowered = Vec::with_capacity(links.len());
        let mut left = first.span;
        for link in links {
            let Infix::Arithmetic(operator) = link.infix else { unreachable!("a chain has one precedence") };
            let (operand, right) = lower(self, &link.operand)?;
            let numbers = kind.may_be & right.may_be & NUMBER;
            let scaled = |a: &Kind, b: &Kind| if a.may_be & NUMBER == 0 { 0 } else { b.may_be & (LIST | POSITION) };
            let may_be = match operator {
                Operator::Add => kind.may_be & right.may_be & (NUMBER | LIST | POSITION),
                Operator::Mul => numbers | scaled(&kind, &right) | scaled(&right, &kind),
                _ => kind.require(NUMBER, left).and(right.require(NUMBER, operand.span)).map(|()| numbers)?,
            };
            if may_be == 0 {
                let (message, hint) = cannot_combine(operator, kind.may_be, right.may_be);
                return Err(Problem::invalid(link.span, message).hint(hint));
            }
            kind = if may_be == NUMBER { Kind::of(NUMBER) } else { Kind { may_be, ..kind.or(&right) } };
            left = left.to(operand.span);
            lowered.push(Link { operator, span: link.span, operand });
        }
        Ok((ExprKind::Arithmetic(Box::new(first), lowered), kind))
    }

    fn relations(&mut self, first: &'a ast::Expr, links: &'a [ast::Link]) -> Lowered {
        let (first, mut left) = self.expression(first)?;
        let mut lowered = Vec::with_capacity(links.len());
        for link in links {
            let Infix::Relation(relation) = link.infix else { unreachable!("a chain has one precedence") };
            if relation == Relation::Compare(Comparison::Ne) && links.len() > 1 {
                return Err(Problem::invalid(link.span, "`!=` does not chain")
                    .hint("write each comparison out, as in `a != b and b != c and a != c`"));
            }
            let (operand, right) = self.expression(&link.operand)?;
            let compared = match relation {
                Relation::Compare(_) => right.may_be,
                _ if right.may_be == SEQUENCE => NUMBER,
                _ => right.require(LIST | SEQUENCE, operand.span).map(|()| right.element().may_be)?,
            };
            if left.may_be & compared == 0 {
                return Err(Problem::invalid(link.span, cannot_compare(left.may_be, compared))
                    .hint("both sides must be of one kind"));
            }
            lowered.push(Link { operator: relation, span: link.span, operand });
            left = right;
        }
        Ok((ExprKind::Relations(Box::new(first), lowered), Kind::of(TRUTH)))
    }
}

pub(crate) fn cannot_compare(left: Kinds, right: Kinds) -> String {
    format!("cannot compare {} with {}", describe(left), describe(right))
}

/// The message and the hint for a `+` or `*` between the wrong kinds.
pub(crate) fn cannot_combine(operator: Operator, left: Kinds, right: Kinds) -> (String, &'static str) {
    let hint = match (operator, left | right) {
        (_, kinds) if kinds & TRUTH != 0 && kinds.count_ones() <= 2 => {
            "a truth value is not a number; write `if c then 1 else 0`"
        }
        (Operator::Add, kinds) if kinds & POSITION != 0 => {
            "both sides must be positions: write a heap as `self[a]`, or a Nim heap as `star(k)`"
        }
        (Operator::Add, _) => {
            "`+` adds two numbers, joins two lists, or sums two positions; to append, write `xs + [x]`"
        }
        _ => "`*` multiplies two numbers, or repeats a list or a position a number of times",
    };
    (format!("cannot use `{}` between {} and {}", operator.symbol(), describe(left), describe(right)), hint)
}
