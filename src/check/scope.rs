//! Local names, patterns and clauses, and what to say about a name that is not defined.

use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use super::definitions::{Global, defined_twice};
use super::dependencies::Needs;
use super::kind::Kind;
use crate::base::problem::{Fallible, Problem, Span};
use crate::base::sequence::Sequence;
use crate::ir::builtin::{builtin_names, signature};
use crate::ir::kinds::{LIST, NUMBER, SEQUENCE, TRUTH};
use crate::ir::{Clause, Expr, ExprKind, GameId, Pattern, Slot};
use crate::syntax::{ast, words};

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// In the order of declaration, with an index by name whose last entry is the innermost.
    locals: Vec<Local<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Slots are never reused, as a lazy binding may run in the middle of any other.
    pub frame: usize,
    pub game: Option<GameId>,
    /// How many conditions guard the expression being checked.
    pub conditions: usize,
    pub needs: Needs,
}

struct Local<'a> {
    name: &'a str,
    slot: Slot,
    kind: Kind,
    lazy: Option<Arc<(Pattern, Expr)>>,
}

impl<'a> Scope<'a> {
    pub(super) fn fresh_slot(&mut self) -> Slot {
        self.frame += 1;
        self.frame - 1
    }

    pub(super) fn declare_at(&mut self, name: &'a str, slot: Slot, kind: Kind) {
        self.by_name.entry(name).or_default().push(self.locals.len());
        self.locals.push(Local { name, slot, kind, lazy: None });
    }

    /// Declares the next parameter or coordinate. These take the first slots, in order.
    pub(super) fn declare_once(&mut self, name: &'a ast::Name, kind: Kind) -> Fallible<()> {
        if name.text != "_" && self.has(&name.text) {
            return Err(defined_twice(name));
        }
        self.declare_at(&name.text, self.locals.len(), kind);
        self.frame = self.frame.max(self.locals.len());
        Ok(())
    }

    fn find(&self, name: &str) -> Option<&Local<'a>> {
        Some(&self.locals[*self.by_name.get(name).filter(|_| name != "_")?.last()?])
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(super) fn mark(&self) -> usize {
        self.locals.len()
    }

    /// Forgets the names declared since the mark.
    pub(super) fn restore(&mut self, mark: usize) {
        for local in self.locals.drain(mark..) {
            self.by_name.get_mut(local.name).and_then(Vec::pop);
        }
    }

    /// The names that the `for` clauses bind, leaving out those that a later one hides.
    pub(super) fn loop_variables(&self, clauses: &[Clause]) -> Vec<(String, Slot)> {
        let slots = loop_slots(clauses);
        let loops: Vec<&Local> =
            self.locals.iter().filter(|local| local.name != "_" && slots.contains(&local.slot)).collect();
        let is_last = |local: &Local| {
            loops.iter().rfind(|other| other.name == local.name).is_some_and(|last| last.slot == local.slot)
        };
        loops.iter().filter(|local| is_last(local)).map(|local| (local.name.to_owned(), local.slot)).collect()
    }
}

pub(super) fn loop_slots(clauses: &[Clause]) -> Vec<Slot> {
    clauses
        .iter()
        .flat_map(|clause| if let Clause::For(pattern, _) = clause { pattern.slots() } else { Vec::new() })
        .collect()
}

impl<'a> Checker<'a> {
    fn pattern(&mut self, pattern: &'a ast::Pattern, kind: Kind, mark: usize) -> Fallible<Pattern> {
        match pattern {
            ast::Pattern::Name(name) => self.bind(name, kind, mark),
            ast::Pattern::Tuple(parts, span) => {
                kind.require(LIST, *span).map_err(|problem| {
                    problem.label("this needs a list").hint("a pattern in parentheses takes a list apart")
                })?;
                let parts = parts.iter().map(|part| self.pattern(part, kind.element(), mark));
                Ok(Pattern::Tuple(parts.collect::<Fallible<_>>()?, *span))
            }
        }
    }

    fn bind(&mut self, name: &'a ast::Name, kind: Kind, mark: usize) -> Fallible<Pattern> {
        if name.text != "_"
            && self.scope.by_name.get(name.text.as_str()).and_then(|places| places.last()) >= Some(&mark)
        {
            return Err(defined_twice(name));
        }
        let slot = self.scope.fresh_slot();
        self.scope.declare_at(&name.text, slot, kind);
        Ok(Pattern::Slot(slot))
    }

    /// Declares the names of a function's `with`, which is computed on first use.
    pub(super) fn lazy(&mut self, pattern: &'a ast::Pattern, value: &'a ast::Expr) -> Fallible<()> {
        self.lazily(value, |checker, kind, mark| checker.pattern(pattern, kind, mark))
    }

    /// The same for a `let` inside a game, whose name must be new there.
    pub(super) fn lazy_constant(&mut self, constant: &'a ast::Constant) -> Fallible<()> {
        self.lazily(&constant.value, |checker, kind, _| checker.bind(&constant.name, kind, 0))
    }

    fn lazily(
        &mut self,
        value: &'a ast::Expr,
        declare: impl FnOnce(&mut Self, Kind, usize) -> Fallible<Pattern>,
    ) -> Fallible<()> {
        let (value, kind) = self.guarded(|checker| checker.expression(value))?;
        let mark = self.scope.mark();
        let binding = Arc::new((declare(self, kind, mark)?, value));
        self.scope.locals[mark..].iter_mut().for_each(|local| local.lazy = Some(binding.clone()));
        Ok(())
    }

    /// Checks something that may never be evaluated.
    pub(super) fn guarded<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.conditions += 1;
        let checked = check(self);
        self.scope.conditions -= 1;
        checked
    }

    /// Leaves the clauses' names declared.
    pub(super) fn clauses(&mut self, clauses: &'a [ast::Clause]) -> Fallible<Vec<Clause>> {
        let lower = |clause: &'a ast::Clause| match clause {
            ast::Clause::If(condition) => Ok(Clause::If(self.typed(condition, TRUTH)?)),
            ast::Clause::For(pattern, list) => {
                let (list, kind) = self.expression(list)?;
                kind.require(LIST, list.span)?;
                Ok(Clause::For(self.pattern(pattern, kind.element(), self.scope.mark())?, list))
            }
            ast::Clause::With(pattern, value) => {
                let (value, kind) = self.expression(value)?;
                Ok(Clause::With(self.pattern(pattern, kind, self.scope.mark())?, value))
            }
        };
        clauses.iter().map(lower).collect()
    }

    pub(super) fn name(&mut self, name: &str, span: Span) -> Fallible<(Expr, Kind)> {
        if let Some(local) = self.scope.find(name) {
            let kind =
                local.lazy.clone().map_or(ExprKind::Local(local.slot), |binding| ExprKind::Lazy(local.slot, binding));
            return Ok((Expr::new(kind, span), local.kind.clone()));
        }
        if let Some(&index) = self.names.get(name) {
            return self.global(index, span);
        }
        if let Some(&(_, sequence)) = Sequence::NAMED.iter().find(|named| named.0 == name) {
            return Ok((Expr::new(ExprKind::Sequence(sequence), span), Kind::of(SEQUENCE)));
        }
        match (name, signature(name)) {
            ("nothing", _) => Ok((Expr::new(ExprKind::Nothing, span), Kind::position(None))),
            ("self", _) if self.scope.game.is_some() => Err(needs_coordinates(name, span)),
            (_, Some(signature)) => Err(Problem::invalid(span, format!("`{name}` is a function"))
                .hint(format!("call it as `{}`", signature.usage))),
            _ => Err(self.unknown(name, span, NUMBER)),
        }
    }

    pub(super) fn global(&mut self, index: usize, span: Span) -> Fallible<(Expr, Kind)> {
        let name = &self.definitions[index].name.text;
        match self.definitions[index].global {
            Global::Constant(id) => Ok((Expr::new(ExprKind::Constant(id), span), self.use_definition(index, span)?)),
            Global::Function(_) => {
                Err(Problem::invalid(span, format!("`{name}` is a function")).hint(format!("call it as `{name}(...)`")))
            }
            Global::Game(_) => Err(needs_coordinates(name, span)),
        }
    }

    /// `used_as` is `NUMBER` for a plain name, and anything else before brackets.
    pub(super) fn unknown(&self, name: &str, span: Span, used_as: crate::ir::kinds::Kinds) -> Problem {
        let locals = self.scope.locals.iter().map(|local| local.name);
        let words = ["both", "true", "false", "not", "heap"];
        let candidates =
            locals.chain(self.names.keys().copied()).chain(builtin_names().map(|name| name as &str)).chain(words);
        let hint = match (name, words::closest(name, candidates)) {
            ("heap", _) => {
                "`heap` is the heap that a `take` takes from; it is not defined where several lose the same amount"
                    .into()
            }
            ("self", _) => "`self` is the game whose rules it stands in; here, write the game's name".into(),
            ("main", _) => "`main` is the game of the rules outside any `game`, and there are none".into(),
            ("two" | "three" | "four", _) => "write the number in digits, as in `2 heaps`".into(),
            ("range", _) => "write a range as `a..b`, or `a..=b` to include its end".into(),
            ("pow", _) => "write a power as `a ** b`".into(),
            ("sqrt", _) => "did you mean `isqrt`?".into(),
            ("log2", _) => "did you mean `ilog2`?".into(),
            (_, Some(meant)) => format!("did you mean `{meant}`?"),
            ("n", _) if self.scope.game.is_none() => {
                "`n` is a coordinate only inside a game; here, bind it with `for n in ...` or pass it to a `fn`".into()
            }
            _ if used_as == NUMBER => format!("define it with `let {name} = ...`, or pass `--set {name}=...`"),
            _ => format!("define it with `game {name} {{ ... }}`, `fn {name}(...) = ...` or `let {name} = ...`"),
        };
        Problem::invalid(span, format!("unknown name `{name}`")).label("not defined").hint(hint)
    }
}

pub(super) fn needs_coordinates(name: &str, span: Span) -> Problem {
    Problem::invalid(span, format!("`{name}` is a game, not a position or a value"))
        .hint(format!("add its coordinates, as in `{name}[10]`"))
}
