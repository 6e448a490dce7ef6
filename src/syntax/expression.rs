//! Builds expressions and clauses from the parse tree, and gives the operators their precedence.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{Argument, Clause, Expr, ExprKind, Infix, Link, Name, Pattern, Range, Relation};
use super::faults::SyntaxFault;
use super::{Builder, Children, GRAMMAR, MAX_NESTING, Pair, Rule, literal};
use crate::base::operations::{Comparison, Operator};
use crate::base::problem::{Fallible, Fault, Span};
use crate::base::stack::with_room;

/// The operators, loosest first.
const LEVELS: [&[Rule]; 14] = [
    &[Rule::kw_or],
    &[Rule::kw_and],
    &[Rule::kw_not],
    &[Rule::comparison, Rule::kw_in, Rule::not_in],
    &[Rule::through, Rule::until, Rule::endless, Rule::kw_step],
    &[Rule::bit_or],
    &[Rule::kw_xor],
    &[Rule::bit_and],
    &[Rule::shift],
    &[Rule::additive],
    &[Rule::multiplicative],
    &[Rule::negate],
    &[Rule::power],
    &[Rule::call, Rule::subscript],
];

static PRATT: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let operator = |&rule: &Rule| match rule {
        Rule::kw_not | Rule::negate => Op::prefix(rule),
        Rule::endless | Rule::call | Rule::subscript => Op::postfix(rule),
        Rule::power => Op::infix(rule, Assoc::Right),
        _ => Op::infix(rule, Assoc::Left),
    };
    LEVELS
        .iter()
        .filter_map(|level| level.iter().map(operator).reduce(|a, b| a | b))
        .fold(PrattParser::new(), PrattParser::op)
});

fn level(rule: Rule) -> Option<usize> {
    LEVELS.iter().position(|level| level.contains(&rule))
}

/// An expression, with the level of the chain that it is, if more operators of that level may join it.
type Built = Fallible<(Expr, Option<usize>)>;

impl Builder<'_> {
    pub(super) fn expression(&self, pair: Pair) -> Fallible<Expr> {
        let outer = self.depth.get();
        self.depth.set(outer + self.operator_depth(&pair)?);
        let built = with_room(|| {
            PRATT
                .map_primary(|pair| Ok((self.primary(pair)?, None)))
                .map_prefix(|operator, operand| self.prefix(&operator, operand))
                .map_postfix(|operand, operator| self.postfix(operand, operator))
                .map_infix(|left, operator, right| self.infix(left, &operator, right))
                .parse(pair.into_inner())
        });
        self.depth.set(outer);
        Ok(built?.0)
    }

    /// How deep the operators that nest without brackets go: prefixes, powers, ranges and runs of subscripts.
    fn operator_depth(&self, pair: &Pair) -> Fallible<usize> {
        let (mut waiting, mut deepest) = (Vec::new(), 0);
        for part in pair.clone().into_inner() {
            let rule = part.as_rule();
            let Some(level) = level(rule) else { continue };
            if !matches!(rule, Rule::kw_not | Rule::negate) {
                waiting.truncate(waiting.iter().rposition(|&outer| outer <= level).map_or(0, |last| last + 1));
            }
            if matches!(rule, Rule::kw_not | Rule::negate | Rule::power | Rule::call | Rule::subscript | Rule::endless)
            {
                waiting.push(level);
            }
            // One call or subscript is the bracket that was already counted.
            deepest = deepest.max(waiting.len() - usize::from(matches!(rule, Rule::call | Rule::subscript)));
            if self.depth.get() + deepest > MAX_NESTING {
                return Err(SyntaxFault::TooDeep.at(self.span(&part)));
            }
        }
        Ok(deepest)
    }

    fn primary(&self, pair: Pair) -> Fallible<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Int(literal::number(pair.as_str(), span)?),
            Rule::text => ExprKind::Text(literal::text(pair.as_str())),
            Rule::kw_true => ExprKind::Bool(true),
            Rule::kw_false => ExprKind::Bool(false),
            Rule::name => ExprKind::Name(pair.as_str().into()),
            Rule::square => self.items(pair)?.0,
            Rule::curly => ExprKind::Set(Box::new(Expr { kind: self.items(pair)?.0, span })),
            Rule::round => match self.items(pair)? {
                (ExprKind::List(mut items), false) if items.len() == 1 => ExprKind::Group(Box::new(items.remove(0))),
                (kind, _) => kind,
            },
            _ => self.conditional(pair)?,
        };
        Ok(Expr { kind, span })
    }

    /// A list or a comprehension, and whether it has a comma.
    fn items(&self, pair: Pair) -> Fallible<(ExprKind, bool)> {
        let mut children = Children::of(pair);
        let (mut items, mut comma) = (Vec::new(), false);
        while let Some(item) = children.accept(Rule::expression) {
            items.push(self.expression(item)?);
            comma |= children.has(Rule::comma);
        }
        let clauses = self.clauses(&mut children)?;
        if clauses.is_empty() {
            return Ok((ExprKind::List(items), comma));
        }
        Ok((ExprKind::Comprehension(Box::new(items.remove(0)), clauses), comma))
    }

    fn conditional(&self, pair: Pair) -> Fallible<ExprKind> {
        let mut parts = pair.into_inner().filter(|part| part.as_rule() == Rule::expression);
        let mut arms = Vec::new();
        loop {
            let first = self.expression(parts.next().expect(GRAMMAR))?;
            match parts.next() {
                Some(result) => arms.push((first, self.expression(result)?)),
                None => return Ok(ExprKind::If(arms, Box::new(first))),
            }
        }
    }

    fn prefix(&self, operator: &Pair, operand: Built) -> Built {
        let operand = Box::new(operand?.0);
        let span = self.span(operator).to(operand.span);
        let kind = if operator.as_rule() == Rule::negate { ExprKind::Negate(operand) } else { ExprKind::Not(operand) };
        Ok((Expr { kind, span }, None))
    }

    fn postfix(&self, operand: Built, operator: Pair) -> Built {
        let (operand, brackets) = (operand?.0, self.span(&operator));
        let span = operand.span.to(brackets);
        let kind = match operator.as_rule() {
            Rule::endless => range(Some(operand), None, false),
            Rule::call => ExprKind::Call(Box::new(operand), self.arguments(operator)?),
            _ => ExprKind::Subscript(Box::new(operand), self.subscripts(operator, brackets)?),
        };
        Ok((Expr { kind, span }, None))
    }

    fn arguments(&self, pair: Pair) -> Fallible<Vec<Argument>> {
        let span = self.span(&pair);
        let mut children = Children::of(pair);
        let mut arguments = Vec::new();
        while let Some(argument) = children.accept(Rule::argument) {
            let mut parts = Children::of(argument);
            let name = parts.accept(Rule::name).map(|name| self.name(&name));
            let mut value = self.expression(parts.seek(Rule::expression))?;
            let clauses = self.clauses(&mut children)?;
            if !clauses.is_empty() {
                value = Expr { kind: ExprKind::Comprehension(Box::new(value), clauses), span };
            }
            arguments.push(Argument { name, value });
            children.has(Rule::comma);
        }
        Ok(arguments)
    }

    fn subscripts(&self, pair: Pair, span: Span) -> Fallible<Vec<Expr>> {
        if let Some(slice) = Children::of(pair.clone()).accept(Rule::from_start) {
            let span = self.span(&slice);
            let mut parts = Children::of(slice);
            let inclusive = parts.first().as_rule() == Rule::through;
            let end = parts.accept(Rule::expression).map(|end| self.expression(end)).transpose()?;
            return Ok(vec![Expr { kind: range(None, end, inclusive), span }]);
        }
        Ok(match self.items(pair)?.0 {
            ExprKind::List(items) => items,
            kind => vec![Expr { kind, span }],
        })
    }

    fn infix(&self, left: Built, operator: &Pair, right: Built) -> Built {
        let ((mut left, open_level), (right, _)) = (left?, right?);
        let (rule, at, span) = (operator.as_rule(), self.span(operator), left.span.to(right.span));
        match (rule, &mut left.kind) {
            (Rule::kw_step, ExprKind::Range(range)) if range.step.is_none() => range.step = Some(right),
            (Rule::kw_step, _) => {
                return Err(SyntaxFault::StepWithoutRange.at(at));
            }
            (Rule::through | Rule::until, ExprKind::Range(_)) => {
                return Err(SyntaxFault::ThirdEndOfRange.at(at));
            }
            (Rule::through | Rule::until, _) => {
                return Ok((Expr { kind: range(Some(left), Some(right), rule == Rule::through), span }, None));
            }
            (_, ExprKind::Chain(_, links)) if open_level == level(rule) => {
                links.push(Link { infix: infix(operator), span: at, operand: right });
            }
            _ => {
                let link = Link { infix: infix(operator), span: at, operand: right };
                left = Expr { kind: ExprKind::Chain(Box::new(left), vec![link]), span };
            }
        }
        Ok((Expr { span, ..left }, level(rule).filter(|_| rule != Rule::power)))
    }

    pub(super) fn clauses(&self, children: &mut Children) -> Fallible<Vec<Clause>> {
        let outer = self.depth.get();
        let mut clauses = Vec::new();
        while let Some(pair) =
            [Rule::for_clause, Rule::if_clause, Rule::with_clause].iter().find_map(|&rule| children.accept(rule))
        {
            if outer + clauses.len() >= MAX_NESTING {
                return Err(SyntaxFault::TooDeep.at(self.span(&pair)));
            }
            self.depth.set(outer + clauses.len());
            clauses.push(match pair.as_rule() {
                Rule::if_clause => Clause::If(self.expression(Children::of(pair).seek(Rule::expression))?),
                Rule::for_clause => self.binding(pair).map(|(pattern, list)| Clause::For(pattern, list))?,
                _ => self.binding(pair).map(|(pattern, value)| Clause::With(pattern, value))?,
            });
        }
        self.depth.set(outer);
        Ok(clauses)
    }

    /// The two halves of a `for` or a `with`.
    pub(super) fn binding(&self, pair: Pair) -> Fallible<(Pattern, Expr)> {
        let mut parts = Children::of(pair);
        parts.first();
        Ok((self.pattern(parts.first()), self.expression(parts.seek(Rule::expression))?))
    }

    fn pattern(&self, pair: Pair) -> Pattern {
        if pair.as_rule() == Rule::name {
            return Pattern::Name(self.name(&pair));
        }
        let span = self.span(&pair);
        let parts = pair.into_inner().filter(|part| matches!(part.as_rule(), Rule::name | Rule::tuple));
        Pattern::Tuple(parts.map(|part| self.pattern(part)).collect(), span)
    }

    pub(super) fn name(&self, pair: &Pair) -> Name {
        Name { text: pair.as_str().into(), span: self.span(pair) }
    }
}

fn range(start: Option<Expr>, end: Option<Expr>, inclusive: bool) -> ExprKind {
    ExprKind::Range(Box::new(Range { start, end, inclusive, step: None }))
}

fn infix(operator: &Pair) -> Infix {
    let compare = |comparison| Infix::Relation(Relation::Compare(comparison));
    match operator.as_str() {
        "or" => Infix::Or,
        "and" => Infix::And,
        "==" => compare(Comparison::Eq),
        "!=" => compare(Comparison::Ne),
        "<" => compare(Comparison::Lt),
        "<=" => compare(Comparison::Le),
        ">" => compare(Comparison::Gt),
        ">=" => compare(Comparison::Ge),
        "in" => Infix::Relation(Relation::In),
        "|" => Infix::Arithmetic(Operator::BitOr),
        "xor" => Infix::Arithmetic(Operator::Xor),
        "&" => Infix::Arithmetic(Operator::BitAnd),
        "<<" => Infix::Arithmetic(Operator::Shl),
        ">>" => Infix::Arithmetic(Operator::Shr),
        "+" => Infix::Arithmetic(Operator::Add),
        "-" => Infix::Arithmetic(Operator::Sub),
        "*" => Infix::Arithmetic(Operator::Mul),
        "/" => Infix::Arithmetic(Operator::Div),
        "%" => Infix::Arithmetic(Operator::Rem),
        "**" => Infix::Arithmetic(Operator::Pow),
        _ => Infix::Relation(Relation::NotIn),
    }
}
