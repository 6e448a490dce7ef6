//! Checks calls of functions and built-ins.

use super::Checker;
use super::definitions::{Global, Written};
use super::expression::Lowered;
use super::kind::Kind;
use super::scope::needs_coordinates;
use crate::base::operations::NumberFunction;
use crate::base::problem::{Fallible, Problem, Span, counted};
use crate::ir::builtin::{Builtin, Fold, Gives, ListFunction, Question, Signature, signature};
use crate::ir::kinds::{Kinds, LIST, NUMBER, POSITION, TRUTH, mismatch};
use crate::ir::{Expr, ExprKind};
use crate::syntax::ast::{self, Argument};

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, callee: &'a ast::Expr, arguments: &'a [Argument], span: Span) -> Lowered {
        let not_callable = || {
            Problem::invalid(callee.span, "this is not a function")
                .hint("a product needs `*`, and an index needs `[ ]`")
        };
        let ast::ExprKind::Name(name) = &callee.kind else { return Err(not_callable()) };
        // Only functions are called, so a variable called `sum` does not hide the function.
        let definition = self
            .names
            .get(name.as_str())
            .map(|&index| (index, self.definitions[index].global, self.definitions[index].written));
        match (definition, signature(name)) {
            (Some((index, Global::Function(id), Written::Function(function))), _) => {
                self.call_function(index, id, function, by_place(arguments)?, span)
            }
            (Some((_, Global::Game(_), _)), _) => {
                Err(needs_coordinates(name, span)
                    .hint(format!("coordinates go in square brackets, as in `{name}[10]`")))
            }
            (_, Some(signature)) => self.call_builtin(signature, by_place(arguments)?, span),
            _ if name == "self" => Err(needs_coordinates(name, span)),
            (None, _) if !self.scope.has(name) && !crate::ir::builtin::builtin_names().any(|known| known == name) => {
                Err(self.unknown(name, callee.span, LIST))
            }
            _ => Err(not_callable()),
        }
    }

    fn call_function(
        &mut self,
        index: usize,
        id: usize,
        function: &ast::Function,
        arguments: Vec<&'a ast::Expr>,
        span: Span,
    ) -> Lowered {
        if arguments.len() != function.parameters.len() {
            let names: Vec<&str> = function.parameters.iter().map(|name| name.text.as_str()).collect();
            let usage = format!("{}({})", function.name.text, names.join(", "));
            return Err(wrong_arity(&function.name.text, &usage, names.len(), arguments.len(), span));
        }
        let mut kind = self.use_definition(index, span)?;
        let flowing = std::mem::take(&mut kind.origin.parameters);
        let mut lowered = Vec::new();
        for (place, argument) in arguments.into_iter().enumerate() {
            let (argument, given) = self.expression(argument)?;
            if flowing.checked_shr(place as u32).is_some_and(|bits| bits & 1 == 1) {
                kind.origin.merge(&given.origin);
            }
            lowered.push(argument);
        }
        Ok((ExprKind::Call(id, lowered), kind))
    }

    fn call_builtin(&mut self, signature: &Signature, arguments: Vec<&'a ast::Expr>, span: Span) -> Lowered {
        let mut builtin = signature.builtin;
        if matches!(builtin, Builtin::Fold(Fold::Min | Fold::Max)) && arguments.len() > 1 {
            return self.extreme(builtin, arguments, span);
        }
        if !(signature.least_arguments()..=signature.takes.len()).contains(&arguments.len()) {
            let wanted = arguments.len().clamp(signature.least_arguments(), signature.takes.len());
            return Err(wrong_arity(signature.name(), signature.usage, wanted, arguments.len(), span));
        }
        if builtin == Builtin::Chars {
            let ast::ExprKind::Text(text) = &arguments[0].ungrouped().kind else {
                return Err(Problem::invalid(arguments[0].span, "`chars` needs a text in quotes")
                    .hint("write it like `chars(\"abc\")`"));
            };
            return Ok((
                ExprKind::Numbers(text.chars().map(|character| u32::from(character).into()).collect()),
                Kind::of(NUMBER).list(),
            ));
        }
        let (mut lowered, mut kinds) = (Vec::new(), Vec::new());
        for (argument, &wanted) in arguments.into_iter().zip(signature.takes) {
            let (argument, kind) = self.expression(argument)?;
            kind.require(wanted, argument.span)?;
            lowered.push(argument);
            kinds.push(kind);
        }
        let first = &kinds[0];
        if first.may_be == LIST && first.element().may_be & wanted_elements(builtin) == 0 {
            let (message, hint) = mismatch(wanted_elements(builtin), first.elements);
            return Err(hint
                .into_iter()
                .fold(Problem::invalid(lowered[0].span, format!("in this list: {message}")), Problem::hint));
        }
        let mut kind = match signature.gives {
            Gives::One(POSITION) => Kind::position(None),
            Gives::One(kinds) => Kind::of(kinds),
            Gives::ListOf(POSITION) => Kind::position(None).or(first).list(),
            Gives::ListOf(LIST) => Kind { origin: first.origin.clone(), ..Kind::of(LIST).list() },
            Gives::ListOf(kinds) => Kind::of(kinds).list(),
            Gives::Element => first.element(),
            Gives::Same => kinds.get(2).map_or(first.element(), |added| first.element().or(added)).list(),
        };
        match &mut builtin {
            Builtin::Fold(Fold::Sum { of_positions }) => {
                *of_positions = kind.origin.positions;
                kind.may_be = kind.may_be & (NUMBER | POSITION) | if *of_positions { POSITION } else { NUMBER };
            }
            Builtin::Ask(question) => {
                self.scope.needs.asks.get_or_insert(span);
                if matches!(question, Question::MisereSg | Question::MisereWins) {
                    self.misere_uses.push((first.origin.clone(), span));
                }
            }
            _ => {}
        }
        Ok((ExprKind::Builtin(builtin, lowered), kind))
    }

    /// `min` or `max` of several arguments.
    fn extreme(&mut self, builtin: Builtin, arguments: Vec<&'a ast::Expr>, span: Span) -> Lowered {
        let (list, kind) = self.list(arguments.into_iter())?;
        let function = if builtin == Builtin::Fold(Fold::Min) { NumberFunction::Min } else { NumberFunction::Max };
        Ok(match list {
            ExprKind::List(pair) if pair.len() == 2 && kind.elements == NUMBER => {
                (ExprKind::Builtin(Builtin::Number(function), pair), Kind::of(NUMBER))
            }
            list => (ExprKind::Builtin(builtin, vec![Expr::new(list, span)]), kind.element()),
        })
    }
}

fn wanted_elements(builtin: Builtin) -> Kinds {
    match builtin {
        Builtin::Fold(Fold::Sum { .. }) => NUMBER | POSITION,
        Builtin::Fold(Fold::Nimsum) | Builtin::List(ListFunction::Mex | ListFunction::Upto) => NUMBER,
        Builtin::Fold(Fold::Any | Fold::All) => TRUTH,
        _ => crate::ir::kinds::ANYTHING,
    }
}

fn by_place(arguments: &[Argument]) -> Fallible<Vec<&ast::Expr>> {
    match arguments.iter().find_map(|argument| argument.name.as_ref()) {
        Some(name) => Err(Problem::invalid(name.span, "only a game's arguments can be named")
            .hint("give a function's arguments in order; to compare, write `==`")),
        None => Ok(arguments.iter().map(|argument| &argument.value).collect()),
    }
}

pub(super) fn wrong_arity(name: &str, usage: &str, wanted: usize, given: usize, span: Span) -> Problem {
    Problem::invalid(span, format!("`{name}` takes {}, not {given}", counted(wanted, "argument")))
        .hint(format!("write it as `{usage}`"))
}
