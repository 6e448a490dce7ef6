//! Checks positions and the games that they name, and finds the axes of a table.

use super::Checker;
use super::calls::wrong_arity;
use super::definitions::Global;
use super::expression::Lowered;
use super::kind::Kind;
use crate::base::problem::{Fallible, Problem, Span, counted};
use crate::ir::kinds::{ANYTHING, LIST, NUMBER, POSITION};
use crate::ir::{Axis, CoordinateKind, Expr, ExprKind, GameId, GameRef, Layout, Range, Tabulated};
use crate::syntax::ast::{self, Argument, Infix};
use crate::syntax::words;

/// The default end of a table's axes, for one coordinate and for two.
const DEFAULT_ENDS: [i64; 2] = [30, 10];

pub(super) struct NamedGame {
    pub reference: GameRef,
    pub id: GameId,
    pub kind: Kind,
}

impl<'a> Checker<'a> {
    /// The game that an expression names, with its arguments, if it names one.
    pub(super) fn game_ref(&mut self, expr: &'a ast::Expr) -> Fallible<Option<NamedGame>> {
        let (callee, arguments) = match &expr.kind {
            ast::ExprKind::Call(callee, arguments) => (&**callee, arguments.as_slice()),
            _ => (expr, [].as_slice()),
        };
        let ast::ExprKind::Name(name) = &callee.kind else { return Ok(None) };
        if self.scope.has(name) && arguments.is_empty() {
            return Ok(None);
        }
        match (self.names.get(name.as_str()).map(|&index| self.definitions[index].global), self.scope.game) {
            (Some(Global::Game(id)), _) => self.named_game(id, arguments, expr.span).map(Some),
            (None, Some(id)) if name == "self" && std::ptr::eq(callee, expr) => {
                Ok(Some(NamedGame { reference: GameRef::Current, id, kind: Kind::position(Some(id)) }))
            }
            (None, Some(id)) if name == "self" => {
                Err(Problem::invalid(expr.span, "`self` keeps the current parameters")
                    .hint(format!("to change them, name the game: `{}(...)[...]`", self.written_game(id).name.text)))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn named_game(&mut self, id: GameId, arguments: &'a [Argument], span: Span) -> Fallible<NamedGame> {
        let game = self.written_game(id);
        let names: Vec<&str> = game.parameters.iter().map(|parameter| parameter.0.text.as_str()).collect();
        let usage = || {
            if names.is_empty() { game.name.text.clone() } else { format!("{}({})", game.name.text, names.join(", ")) }
        };
        let mut given: Vec<Option<Expr>> = names.iter().map(|_| None).collect();
        for (order, argument) in arguments.iter().enumerate() {
            let place = match &argument.name {
                None if order < names.len() => order,
                None => {
                    return Err(wrong_arity(
                        &game.name.text,
                        &format!("{}[...]", usage()),
                        names.len(),
                        arguments.len(),
                        span,
                    ));
                }
                Some(name) => names.iter().position(|&known| known == name.text).ok_or_else(|| {
                    let meant = words::closest(&name.text, names.iter().copied())
                        .map(|meant| format!("did you mean `{meant}`?"));
                    Problem::invalid(name.span, format!("`{}` has no parameter `{}`", game.name.text, name.text))
                        .hint(meant.unwrap_or_else(|| format!("the game is `{}`", usage())))
                })?,
            };
            let value = self.typed(&argument.value, ANYTHING & !POSITION)?;
            self.scope.needs.varies_arguments |= value.reads(|_| true);
            if given[place].replace(value).is_some() {
                return Err(Problem::invalid(argument.value.span, format!("`{}` is given twice", names[place]))
                    .hint("remove one of them"));
            }
        }
        if let Some(place) = (0..names.len()).find(|&place| given[place].is_none() && !self.has_default(game, place)) {
            return Err(Problem::invalid(span, format!("`{}` needs a value for `{}`", game.name.text, names[place]))
                .hint(format!("write `{}[...]`, or pass `--set {}=...`", usage(), names[place])));
        }
        let mut kind = Kind::position(None);
        kind.origin.games = self.use_definition(self.games[id], span)?.origin.games;
        Ok(NamedGame { reference: GameRef::Named(id, given), id, kind })
    }

    pub(super) fn has_default(&self, game: &ast::Game, place: usize) -> bool {
        let (name, default) = &game.parameters[place];
        default.is_some() || self.setting(&name.text).is_some()
    }

    /// With `axes`, each item that may be an axis is moved there.
    pub(super) fn position(
        &mut self,
        game: NamedGame,
        items: &'a [ast::Expr],
        span: Span,
        mut axes: Option<&mut Vec<Axis>>,
    ) -> Lowered {
        let written = self.written_game(game.id);
        let layout = Layout::of(&written.coordinates);
        if matches!(layout, Layout::Numbers | Layout::Mixed) && items.len() != written.coordinates.len() {
            let names: Vec<&str> = written.coordinates.iter().map(|coordinate| coordinate.0.text.as_str()).collect();
            let message =
                format!("`{}` has {}, not {}", written.name.text, counted(names.len(), "coordinate"), items.len());
            return Err(Problem::invalid(span, message).hint(format!(
                "write `{}[{}]`, and join positions with `+`",
                written.name.text,
                names.join(", ")
            )));
        }
        let mut lowered = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let (name, coordinate) = &written.coordinates[place.min(written.coordinates.len() - 1)];
            let is_axis = match coordinate {
                CoordinateKind::Number => true,
                _ => layout == Layout::List && matches!(item.ungrouped().kind, ast::ExprKind::Range(_)),
            };
            let (expr, kind) = match axes.as_deref_mut() {
                Some(axes) if is_axis => self.axis(&name.text, item, axes)?,
                Some(axes) => self.list_with_axes(&name.text, item, axes)?,
                None => self.expression(item)?,
            };
            let wanted = match (layout, coordinate) {
                (Layout::Heap | Layout::List, _) => NUMBER | LIST,
                (_, CoordinateKind::Number) => NUMBER,
                _ => LIST,
            };
            kind.require(wanted, expr.span)?;
            lowered.push(expr);
        }
        Ok((ExprKind::Position(game.reference, lowered), game.kind))
    }

    fn axis(&mut self, name: &str, item: &'a ast::Expr, axes: &mut Vec<Axis>) -> Fallible<(Expr, Kind)> {
        let members = self.typed(item, NUMBER | LIST)?;
        Ok((self.add_axis(name, members, axes), Kind::of(NUMBER)))
    }

    fn add_axis(&mut self, name: &str, members: Expr, axes: &mut Vec<Axis>) -> Expr {
        let (slot, span) = (self.scope.fresh_slot(), members.span);
        axes.push(Axis { name: name.into(), slot, members });
        Expr::new(ExprKind::Local(slot), span)
    }

    /// In a list coordinate, only a range written among the elements is an axis.
    fn list_with_axes(&mut self, name: &str, item: &'a ast::Expr, axes: &mut Vec<Axis>) -> Fallible<(Expr, Kind)> {
        let ast::ExprKind::List(elements) = &item.kind else { return self.expression(item) };
        let lower = |element: &'a ast::Expr| match element.ungrouped().kind {
            ast::ExprKind::Range(_) => Ok(self.axis(name, element, axes)?.0),
            _ => Ok(self.list_with_axes(name, element, axes)?.0),
        };
        Ok((Expr::new(ExprKind::List(elements.iter().map(lower).collect::<Fallible<_>>()?), item.span), Kind::of(LIST)))
    }

    pub(super) fn tabulated(&mut self, expr: &'a ast::Expr) -> Fallible<(Tabulated, Kind)> {
        if let Some(game) = self.game_ref(expr)? {
            let kind = game.kind.clone();
            return Ok((self.default_table(game, expr.span)?, kind));
        }
        let mut axes = Vec::new();
        let (position, kind) = self.sum_with_axes(expr, &mut axes)?;
        kind.require(POSITION, position.span)?;
        Ok((Tabulated { position, axes }, kind))
    }

    fn sum_with_axes(&mut self, expr: &'a ast::Expr, axes: &mut Vec<Axis>) -> Fallible<(Expr, Kind)> {
        let (lowered, kind) = match &expr.ungrouped().kind {
            ast::ExprKind::Chain(first, links) if matches!(links[0].infix, Infix::Arithmetic(_)) => {
                self.arithmetic(first, links, &mut |checker, term| checker.sum_with_axes(term, axes))?
            }
            ast::ExprKind::Subscript(target, items) => match self.game_ref(target)? {
                Some(game) => self.position(game, items, expr.span, Some(axes))?,
                None => return self.expression(expr),
            },
            _ => return self.expression(expr),
        };
        Ok((Expr::new(lowered, expr.span), kind))
    }

    pub(super) fn default_table(&mut self, game: NamedGame, span: Span) -> Fallible<Tabulated> {
        let written = self.written_game(game.id);
        if !has_default_axes(written) {
            return Err(Problem::invalid(span, format!("`{}` has no default table", written.name.text))
                .hint(format!("say which positions, as in `{}`", super::default_query_example(written))));
        }
        let end = self.input.up_to.unwrap_or(DEFAULT_ENDS[written.coordinates.len() - 1]);
        let number = |number| Expr::new(ExprKind::Int(number), span);
        let (mut axes, mut items) = (Vec::new(), Vec::new());
        for (name, _) in &written.coordinates {
            let range = Range { start: number(0), end: Some(number(end)), inclusive: true, step: None };
            items.push(self.add_axis(&name.text, Expr::new(ExprKind::Range(Box::new(range)), span), &mut axes));
        }
        Ok(Tabulated { position: Expr::new(ExprKind::Position(game.reference, items), span), axes })
    }
}

pub(super) fn has_default_axes(game: &ast::Game) -> bool {
    Layout::of(&game.coordinates).is_numeric() && game.coordinates.len() <= DEFAULT_ENDS.len()
}
