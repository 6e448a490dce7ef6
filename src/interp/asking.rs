//! The built-ins that ask the engine.

use super::Interp;
use super::faults::EvalFault;
use super::unboxed::number;
use crate::base::problem::Fallible;
use crate::ir::builtin::{PeriodFigure, Question};
use crate::ir::{Expr, ExprKind, GameRef};
use crate::position::{Part, Value};

const MOST_COORDINATES: usize = 4;

impl Interp {
    pub(super) fn ask(&mut self, question: Question, position: &Expr) -> Fallible<Value> {
        self.with_position(|interp, built| {
            interp.build(position, built)?;
            let solver = interp.solver.as_ref().ok_or(EvalFault::RulesAskEngine)?;
            let answer = solver.borrow_mut().answer(question, built)?;
            Ok(interp.rely_on(answer))
        })
    }

    pub(super) fn period_figure(&mut self, figure: PeriodFigure, game: &Expr) -> Fallible<Value> {
        let ExprKind::Position(game, _) = &game.kind else { unreachable!("the checker has seen a game") };
        let game = self.instance(game)?;
        let answer =
            self.solver.as_ref().ok_or(EvalFault::RulesAskEngine)?.borrow_mut().period_figure(figure, &game)?;
        Ok(self.rely_on(answer))
    }

    /// The value of one part of the game that was named last, if the engine has it in a table.
    pub(super) fn ready_value(&self, position: &Expr) -> Option<u64> {
        let ExprKind::Position(GameRef::Named(game, arguments), items) = &position.kind else { return None };
        let instance = self.latest.as_ref().filter(|latest| latest.game == Some(*game))?;
        let is_same = |(written, value): (&Option<Expr>, &Value)| {
            let given = written.as_ref().and_then(|written| self.unboxed_number(written));
            given.is_some() && given == number(value)
        };
        let names_it = self.fixed_site == arguments.as_ptr() || arguments.iter().zip(&instance.arguments).all(is_same);
        let mut at = [0; MOST_COORDINATES];
        if !names_it || instance.is_family || !instance.layout.is_numeric() || items.len() != instance.dimensions {
            return None;
        }
        let at = at.get_mut(..items.len())?;
        for (coordinate, item) in at.iter_mut().zip(items) {
            *coordinate = self.unboxed_number(item)?;
        }
        self.solver.as_ref()?.borrow_mut().ready(Part { instance, at })
    }
}
