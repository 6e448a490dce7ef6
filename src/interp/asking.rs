//! The built-ins that ask the engine.

use super::Interp;
use super::faults::EvalFault;
use crate::base::problem::Fallible;
use crate::ir::builtin::{PeriodFigure, Question};
use crate::ir::{Expr, ExprKind};
use crate::position::Value;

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
}
