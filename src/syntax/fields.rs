//! The fields of a `read`, and how they are built from the parse tree.

use super::ast::{Expr, Name};
use super::faults::SyntaxFault;
use super::{Builder, Children, MAX_NESTING, Pair, Rule, literal};
use crate::base::problem::{Fallible, Fault, Span};
use crate::base::stack::with_room;

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub name: Name,
    pub shape: Shape,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Token(Token),
    Record(Vec<Field>),
    List(Extent, Box<Shape>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    Number,
    Word,
    Line,
}

/// Where a list ends.
#[derive(Debug, Clone)]
pub(crate) enum Extent {
    Count(Expr),
    /// At these literals or, if there are none, at the end of the input.
    Until(Vec<Literal>),
}

#[derive(Debug, Clone)]
pub(crate) enum Literal {
    Number(i64),
    Text(String),
}

impl Builder<'_> {
    /// Those of a `read` or a record that is inside `depth` lists and records.
    pub(super) fn fields(&self, pair: Pair, depth: usize) -> Fallible<Vec<Field>> {
        let fields = pair.into_inner().filter(|part| part.as_rule() == Rule::field);
        with_room(|| fields.map(|field| self.field(field, depth)).collect())
    }

    fn field(&self, pair: Pair, depth: usize) -> Fallible<Field> {
        let span = self.span(&pair);
        let mut parts = Children::of(pair);
        let name = self.name(&parts.first());
        if !parts.has(Rule::colon) {
            return Ok(Field { name, shape: Shape::Token(Token::Number), span });
        }
        let repetitions: Vec<Pair> = std::iter::from_fn(|| parts.accept(Rule::repetition)).collect();
        let depth = depth + repetitions.len() + 1;
        if depth > MAX_NESTING {
            return Err(SyntaxFault::TooDeep.at(span));
        }
        let mut shape = match parts.first() {
            word if word.as_rule() == Rule::kw_number => Shape::Token(Token::Number),
            word if word.as_rule() == Rule::kw_word => Shape::Token(Token::Word),
            word if word.as_rule() == Rule::kw_line => Shape::Token(Token::Line),
            record => Shape::Record(self.fields(record, depth)?),
        };
        for repetition in repetitions.into_iter().rev() {
            let extent = match Children::of(repetition).accept(Rule::expression) {
                Some(count) => Extent::Count(self.expression(count)?),
                None => Extent::Until(parts.accept(Rule::terminator).map_or(Ok(Vec::new()), |end| self.literals(end))?),
            };
            shape = Shape::List(extent, Box::new(shape));
        }
        match parts.accept(Rule::terminator) {
            Some(stray) => Err(SyntaxFault::UntilWithoutAny.at(self.span(&stray))),
            None => Ok(Field { name, shape, span }),
        }
    }

    fn literals(&self, terminator: Pair) -> Fallible<Vec<Literal>> {
        let build = |pair| {
            let mut parts = Children::of(pair);
            let sign = if parts.has(Rule::negate) { -1 } else { 1 };
            let written = parts.first();
            if written.as_rule() == Rule::text {
                return Ok(Literal::Text(literal::text(written.as_str())));
            }
            Ok(Literal::Number(sign * literal::number(written.as_str(), self.span(&written))?))
        };
        terminator.into_inner().filter(|part| part.as_rule() == Rule::literal).map(build).collect()
    }
}
