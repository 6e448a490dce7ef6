//! Flattens the targets of `move to`.

use std::rc::Rc;

use super::clauses::{Branch, Branches, Walk, only};
use super::frame::{Frame, Item};
use super::{Flat, Flattener, NOT_NUMBERS, own_position, place_among};
use crate::base::operations::Operator;
use crate::flat::{Piece, Step, Target, Term};
use crate::ir::builtin::{Builtin, Fold};
use crate::ir::{Expr, ExprKind, GameRef, Layout, Link, Pattern};
use crate::position::{Instance, Value};

fn sum_over(branches: Vec<Branch<Vec<Piece>>>) -> Vec<Piece> {
    let pieces = |Branch { steps, end }: Branch<Vec<Piece>>| match end.unwrap_or_default() {
        pieces if steps.is_empty() => pieces,
        pieces => vec![Piece::Each(steps, pieces)],
    };
    branches.into_iter().flat_map(pieces).collect()
}

impl Flattener<'_> {
    pub(super) fn target(&mut self, target: &Expr) -> Branches<Target> {
        if let ExprKind::If(arms, otherwise) = &target.kind {
            return self.chosen(arms, otherwise, &mut |this, target| this.nested(|this| this.target(target)));
        }
        let mut steps = Vec::new();
        let target = match self.attempt(|this| this.pieces(target)) {
            Ok(mut pieces) => {
                // Names for the whole sum become steps of the rule, where shapes can read them.
                while let [Piece::Each(lets, inner)] = &mut pieces[..]
                    && lets.iter().all(|step| matches!(step, Step::Let(..)))
                {
                    steps.append(lets);
                    pieces = std::mem::take(inner);
                }
                Target::Sum(pieces)
            }
            Err(reason) if self.game.layout == Layout::Heap => {
                own_position(vec![self.number(target).map_err(|_| reason)?])
            }
            Err(reason) => return Err(reason),
        };
        only(steps, target)
    }

    pub(super) fn pieces(&mut self, position: &Expr) -> Flat<Vec<Piece>> {
        self.nested(|this| match this.constant(position)? {
            Some(Value::Position(sum)) => {
                this.spend(sum.len())?;
                let constants = |at: &[i64]| at.iter().copied().map(Term::Const).collect();
                sum.terms().map(|(part, copies)| this.part(part.instance, constants(part.at), copies)).collect()
            }
            Some(_) => Err(NOT_NUMBERS),
            None => this.at(position.span, |this| this.varying_pieces(position)),
        })
    }

    fn varying_pieces(&mut self, position: &Expr) -> Flat<Vec<Piece>> {
        let whole = &mut |this: &mut Self, position: &Expr| only(Vec::new(), this.pieces(position)?);
        let branches = match &position.kind {
            ExprKind::Position(game, items) => return self.written_position(game, items),
            ExprKind::Builtin(Builtin::Star, size) => return Ok(vec![Piece::Star(self.number(&size[0])?)]),
            ExprKind::Lazy(_, binding) if matches!(binding.0, Pattern::Slot(_)) => return self.pieces(&binding.1),
            ExprKind::Arithmetic(first, links) if links.iter().all(|link| link.operator == Operator::Add) => {
                self.for_each([&**first].into_iter().chain(links.iter().map(|link| &link.operand)), whole)?
            }
            ExprKind::Arithmetic(first, links) if let [Link { operator: Operator::Mul, operand, .. }] = &links[..] => {
                return self.attempt(|this| this.copies(first, operand)).or_else(|_| self.copies(operand, first));
            }
            ExprKind::If(arms, otherwise) => self.chosen(arms, otherwise, whole)?,
            ExprKind::Call(function, arguments) => {
                let (steps, pieces) = self.inline(*function, arguments, Self::pieces)?;
                only(steps, pieces)?
            }
            ExprKind::Builtin(Builtin::Fold(Fold::Sum { of_positions: true }), list) => match &list[0].kind {
                ExprKind::Comprehension(element, clauses) => {
                    self.bindings(clauses, Walk::WithRepeats, &mut |this| whole(this, element))?
                }
                ExprKind::List(items) => self.for_each(items, whole)?,
                _ => return Err(NOT_NUMBERS),
            },
            _ => return Err(NOT_NUMBERS),
        };
        Ok(sum_over(branches))
    }

    fn copies(&mut self, times: &Expr, position: &Expr) -> Flat<Vec<Piece>> {
        let mut pieces = self.pieces(position)?;
        let times = self.number(times)?;
        self.spend(pieces.len() * times.size())?;
        for piece in &mut pieces {
            let Piece::Part { copies: copies @ Term::Const(1), .. } = piece else { return Err(NOT_NUMBERS) };
            *copies = times.clone();
        }
        // With no part to carry it, a negative number of copies would not fail.
        if pieces.is_empty() { Err(NOT_NUMBERS) } else { Ok(pieces) }
    }

    fn written_position(&mut self, game: &GameRef, items: &[Expr]) -> Flat<Vec<Piece>> {
        if game.arguments().any(|argument| self.frame.varies(argument)) {
            let is_claim = self.notes.as_ref().is_some_and(|notes| notes.endless.is_some());
            return Err(if is_claim {
                "a game gets its arguments from a loop that is too long to unroll"
            } else {
                "a move changes a game's arguments"
            });
        }
        let game = self.interpret(|interp| interp.instance(game))?;
        if game.layout != Layout::Heap {
            let coordinates = self.all_numbers(items)?;
            return self.member(&game, coordinates);
        }
        let heaps = self.for_each(items, |this, item| match this.attempt(|this| this.number(item)) {
            Ok(heap) if !this.may_be_list(&heap, item) => only(Vec::new(), heap),
            _ => {
                let members = this.members(item, Walk::WithRepeats, None)?;
                this.continued(members, |_, heap| only(Vec::new(), heap.number()?))
            }
        })?;
        self.continued(heaps, |this, heap| only(Vec::new(), this.member(&game, vec![heap])?)).map(sum_over)
    }

    /// Whether the number is only a call to a function that is seen to give a list.
    fn may_be_list(&mut self, number: &Term, item: &Expr) -> bool {
        matches!(number, Term::Outside(..)) && self.attempt(|this| this.members(item, Walk::WithRepeats, None)).is_ok()
    }

    /// One position of a game, or what a member of a family stands for.
    fn member(&mut self, game: &Rc<Instance>, coordinates: Vec<Term>) -> Flat<Vec<Piece>> {
        let written = game.game.map(|id| &self.module.games[id]);
        let Some((family, position)) =
            written.and_then(|game| Some((game, game.family.as_ref()?))).filter(|_| game.layout.is_numeric())
        else {
            return Ok(vec![self.part(game, coordinates, 1)?]);
        };
        let mut steps = Vec::new();
        let at: Vec<Term> = coordinates.into_iter().map(|term| self.named(term, &mut steps)).collect();
        let slots = game.arguments.iter().cloned().map(Item::Known).chain(at.iter().cloned().map(Item::Number));
        let pieces = self.in_frame(Frame::new(family.frame, slots), |this| {
            let condition = family.exists.as_ref().map_or(Ok(Term::Const(1)), |condition| this.truth(condition))?;
            let exists = this.shallow(at.into_iter().fold(condition, |later, number| number.at_least(0).and(later)))?;
            let mut branches =
                this.after(Step::requiring(exists.clone()), |this| only(Vec::new(), this.pieces(position)?))?;
            let missing = Piece::Star(Term::Const(-1));
            branches.extend(this.after(Step::requiring(exists.negated()), |_| only(Vec::new(), vec![missing]))?);
            Ok(sum_over(branches))
        })?;
        only(steps, pieces).map(sum_over)
    }

    fn part(&mut self, game: &Rc<Instance>, mut coordinates: Vec<Term>, copies: i64) -> Flat<Piece> {
        if !game.layout.is_numeric() || game.loopy || game.is_family {
            return Err("it moves to a game that is loopy or not all whole numbers");
        }
        if game.game.is_none() && copies == 1 {
            return Ok(Piece::Star(coordinates.remove(0)));
        }
        let other = (game.id != self.game.id).then(|| place_among(&mut self.others, game.clone(), Rc::ptr_eq));
        Ok(Piece::Part { other, coordinates, copies: Term::Const(copies) })
    }
}
