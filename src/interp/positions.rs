//! Builds positions from expressions, straight into a buffer.

use std::cell::Cell;
use std::rc::Rc;

use super::faults::EvalFault;
use super::{GO_ON, Gathering, Goal, Interp};
use crate::base::operations::Operator;
use crate::base::problem::{Fallible, Span};
use crate::ir::builtin::{Builtin, Fold};
use crate::ir::kinds::{ANYTHING, LIST, NUMBER, POSITION, TEXT};
use crate::ir::{CoordinateKind, Expr, ExprKind, GameId, GameRef, Layout};
use crate::position::{CLOSE, Instance, LEAST_NUMBER, ListRef, OPEN, Part, Position, Value};

/// Whether the text alone shows that this gives a position.
fn is_written_position(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Position(..) | ExprKind::Nothing => true,
        ExprKind::Arithmetic(first, links) => {
            links.iter().all(|link| link.operator == Operator::Add && is_written_position(&link.operand))
                && is_written_position(first)
        }
        ExprKind::Builtin(Builtin::Fold(Fold::Sum { .. }), list) => {
            matches!(&list[0].kind, ExprKind::Comprehension(element, _) if is_written_position(element))
        }
        _ => false,
    }
}

impl Interp {
    /// Adds the position that an expression gives to a sum.
    pub(crate) fn build(&mut self, expr: &Expr, sum: &mut Position) -> Fallible<()> {
        match &expr.kind {
            ExprKind::Nothing => Ok(()),
            ExprKind::Position(game, items) => self.build_written(game, items, sum, expr.span),
            ExprKind::Arithmetic(first, links) if is_written_position(expr) => {
                self.build(first, sum)?;
                links.iter().try_for_each(|link| self.build(&link.operand, sum))
            }
            ExprKind::Builtin(_, list)
                if is_written_position(expr)
                    && let ExprKind::Comprehension(element, clauses) = &list[0].kind =>
            {
                let take = &mut |interp: &mut Self, gathered| match gathered {
                    Some(Value::Position(position)) => interp.append(&position, sum).and(GO_ON),
                    _ => interp.build(element, sum).and(GO_ON),
                };
                self.gather(clauses, &mut Gathering { element, goal: Goal::Parts, total: &Cell::new(0), take })
                    .map(|_| ())
            }
            _ => match self.eval(expr)? {
                Value::Position(position) => self.append(&position, sum),
                other => Err(other.instead_of(POSITION, expr.span)),
            },
        }
    }

    fn append(&mut self, position: &Position, sum: &mut Position) -> Fallible<()> {
        self.make_room(position.len() as u128, Position::BYTES_PER_TERM)?;
        sum.append(position);
        Ok(())
    }

    /// The same for a move's target, which in a game with one coordinate may be just its new value.
    pub(super) fn build_target(&mut self, game: &Rc<Instance>, target: &Expr, sum: &mut Position) -> Fallible<()> {
        match &target.kind {
            _ if is_written_position(target) => return self.build(target, sum),
            ExprKind::If(arms, otherwise) => {
                let chosen = self.choose(arms, otherwise)?;
                return self.build_target(game, chosen, sum);
            }
            _ => {}
        }
        match (self.eval(target)?, game.layout) {
            (Value::Position(position), _) => self.append(&position, sum),
            (Value::Int(heap), Layout::Heap) => {
                sum.push(Part { instance: game, at: &[heap] }, 1);
                Ok(())
            }
            (list, Layout::List) if list.list().is_some() => self.push_position(game, &[list], sum, target.span),
            (text @ Value::Text(_), Layout::Text) => self.push_position(game, &[text], sum, target.span),
            (other, Layout::Text) => Err(other.instead_of(POSITION | TEXT, target.span)),
            (other, Layout::Heap) => Err(other.instead_of(POSITION | NUMBER, target.span)),
            (other, Layout::List) => Err(other.instead_of(POSITION | LIST, target.span)),
            (other, _) => Err(other.instead_of(POSITION, target.span)),
        }
    }

    pub(super) fn coordinate_kind(&self, game: &Instance, place: usize) -> CoordinateKind {
        game.game.map_or(CoordinateKind::Number, |id| self.world.module.games[id].coordinates[place].1)
    }

    fn build_written(&mut self, game: &GameRef, items: &[Expr], sum: &mut Position, span: Span) -> Fallible<()> {
        let game = self.instance(game)?;
        if game.layout == Layout::Numbers && !game.is_family {
            for item in items {
                let number = self.int(item)?;
                sum.keys.push(number);
            }
            sum.close_term(&game, 1);
            return Ok(());
        }
        if let [item] = items {
            let value = self.eval(item)?;
            return self.push_position(&game, &[value], sum, item.span);
        }
        let values = items.iter().map(|item| self.eval(item)).collect::<Fallible<smallvec::SmallVec<[Value; 4]>>>()?;
        self.push_position(&game, &values, sum, span)
    }

    #[inline]
    pub(crate) fn instance(&mut self, game: &GameRef) -> Fallible<Rc<Instance>> {
        match (game, &self.latest) {
            (GameRef::Current, _) => self.current.clone().ok_or_else(|| EvalFault::SelfOutsideGame.into()),
            (GameRef::Named(id, arguments), Some(latest)) if latest.game == Some(*id) && arguments.is_empty() => {
                Ok(latest.clone())
            }
            (GameRef::Named(id, arguments), _) => {
                let base = self.stack.len();
                let instance = self.instance_from(*id, arguments, base);
                self.stack.truncate(base);
                instance
            }
        }
    }

    fn instance_from(&mut self, id: GameId, arguments: &[Option<Expr>], base: usize) -> Fallible<Rc<Instance>> {
        for argument in arguments {
            let value = argument.as_ref().map_or(Ok(Value::Unset), |argument| self.argument(argument))?;
            self.stack.push(value);
        }
        let world = self.world.clone();
        let game = &world.module.games[id];
        for (place, parameter) in game.parameters.iter().enumerate() {
            if let (Value::Unset, Some(default)) = (&self.stack[base + place], &parameter.default) {
                // A default sees the parameters before it, in the game's own frame.
                let frame = self.stack.len();
                self.stack.extend_from_within(base..);
                self.stack[base + place] =
                    self.nested(|interp| interp.enter(frame, game.frame, |interp| interp.argument(default)))?;
            }
        }
        Ok(self.latest.insert(world.instance(id, &self.stack[base..])).clone())
    }

    fn argument(&mut self, expr: &Expr) -> Fallible<Value> {
        fn has_position(value: &Value) -> bool {
            matches!(value, Value::Position(_)) || matches!(value, Value::List(items) if items.iter().any(has_position))
        }
        let value = self.eval(expr)?;
        if !self.world.has_met(&value) && has_position(&value) {
            Err(Value::Position(Rc::default()).instead_of(ANYTHING & !POSITION, expr.span))
        } else {
            Ok(value)
        }
    }

    /// Adds `game[items]` to a sum.
    pub(crate) fn push_position(
        &mut self,
        game: &Rc<Instance>,
        items: &[Value],
        sum: &mut Position,
        span: Span,
    ) -> Fallible<()> {
        match (game.layout, items) {
            (Layout::Heap, _) => return items.iter().try_for_each(|item| self.push_heaps(game, item, sum, span)),
            (Layout::Text, _) => return items.iter().try_for_each(|item| self.push_texts(game, item, sum, span)),
            (Layout::List, _) => {
                let whole = if let [only] = items { only.list() } else { None };
                self.encode_list(
                    whole.unwrap_or(ListRef::Stored(items)),
                    self.coordinate_kind(game, 0),
                    &mut sum.keys,
                    span,
                )?;
            }
            _ => {
                for (place, item) in items.iter().enumerate() {
                    match self.coordinate_kind(game, place) {
                        CoordinateKind::Number if game.layout == Layout::Numbers => sum.keys.push(item.int(span)?),
                        CoordinateKind::Number => sum.keys.push(item.int(span)?.max(LEAST_NUMBER)),
                        CoordinateKind::Text => self.encode_text(item.text(span)?, &mut sum.keys)?,
                        kind => {
                            sum.keys.push(OPEN);
                            self.encode_list(item.require_list(span)?, kind, &mut sum.keys, span)?;
                            sum.keys.push(CLOSE);
                        }
                    }
                }
            }
        }
        self.close(game, sum, span)
    }

    #[inline]
    fn push_heaps(&mut self, game: &Rc<Instance>, heaps: &Value, sum: &mut Position, span: Span) -> Fallible<()> {
        let Some(list) = heaps.list() else {
            sum.keys.push(heaps.int(span)?);
            return self.close(game, sum, span);
        };
        self.budget().require(list.len(), Position::BYTES_PER_TERM)?;
        sum.reserve(list.len() as usize);
        list.iter().try_for_each(|heap| {
            self.budget.spend(1)?;
            sum.keys.push(heap.int(span)?);
            self.close(game, sum, span)
        })
    }

    /// Adds a part for a text, or for each text of a list.
    fn push_texts(&mut self, game: &Rc<Instance>, texts: &Value, sum: &mut Position, span: Span) -> Fallible<()> {
        texts.list().unwrap_or(ListRef::Stored(std::slice::from_ref(texts))).iter().try_for_each(|text| {
            self.encode_text(text.text(span)?, &mut sum.keys)?;
            self.close(game, sum, span)
        })
    }

    /// Ends a part whose key has just been added. A member of a family gives way to the position that it stands for.
    #[inline]
    fn close(&mut self, game: &Rc<Instance>, sum: &mut Position, span: Span) -> Fallible<()> {
        sum.close_term(game, 1);
        if game.is_family { self.expand_last(game, sum).map_err(|problem| problem.at(span)) } else { Ok(()) }
    }

    fn expand_last(&mut self, family: &Rc<Instance>, sum: &mut Position) -> Fallible<()> {
        let at = smallvec::SmallVec::<[i64; 4]>::from_slice(sum.term(sum.len() - 1).0.at);
        let member = Part { instance: family, at: &at };
        if member.has_negative() {
            return Ok(());
        }
        self.nested(|interp| {
            interp.in_part(member, |interp, game| {
                if game.exists.as_ref().map_or(Ok(true), |condition| interp.truth(condition))? {
                    sum.pop();
                    game.family.iter().try_for_each(|position| interp.build(position, sum))?;
                }
                Ok(())
            })
        })
    }
}
