//! Expressions that give the same value every time, such as a set written inside a loop. They are computed once.

use super::{Lowerer, Typed};
use crate::flat::Term;
use crate::interp::Interp;
use crate::ir::builtin::Builtin;
use crate::ir::{Clause, Expr, ExprKind};

/// The code may never come to the expression.
const MOST_STEPS: u64 = 1 << 22;

impl Lowerer<'_> {
    /// `None` if it may vary, or fails, or takes long.
    pub(super) fn settled(&mut self, expr: &Expr) -> Option<Typed> {
        let mut own_slots = Vec::new();
        // A comprehension is met before the variables that it binds.
        let may_vary = expr.any(&mut |inner| match &inner.kind {
            ExprKind::Comprehension(_, clauses) => {
                for clause in clauses {
                    if let Clause::For(pattern, _) | Clause::With(pattern, _) = clause {
                        own_slots.extend(pattern.slots());
                    }
                }
                false
            }
            ExprKind::Local(slot) => !own_slots.contains(slot),
            ExprKind::Constant(constant) => self.caller.world.known_constant(*constant).is_none(),
            ExprKind::Builtin(builtin, _) => matches!(builtin, Builtin::Ask(_)),
            ExprKind::Lazy(..) | ExprKind::Call(..) | ExprKind::Position(..) | ExprKind::Field(_) => true,
            _ => false,
        });
        if may_vary {
            return None;
        }
        let frame = own_slots.iter().max().map_or(0, |slot| slot + 1);
        let mut interp = Interp::new(self.caller.world.clone(), self.caller.budget);
        let value =
            self.caller.budget.within(MOST_STEPS, || interp.in_frame(frame, |interp| interp.eval(expr))).ok()??;
        let (word, ty) = self.store.imports.lasting(&value, &mut self.store.memory)?;
        Some(ty.of_word(Term::Const(word)))
    }
}
