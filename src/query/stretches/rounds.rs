//! The rounds of a loop's outermost `for`, of which any stretch can be run by itself.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use crate::base::problem::Fallible;
use crate::interp::{Gathering, Interp};
use crate::ir::{Clause, Expr, Pattern};
use crate::position::{Flow, Value, indices};
use crate::query::Worker;

/// It belongs to one worker's frame. Clauses that do not start with `for` are one round.
pub(in crate::query) struct Rounds<'a> {
    outermost: Option<(&'a Pattern, &'a Expr, Value)>,
    inner: &'a [Clause],
    pub len: u64,
}

impl<'a> Rounds<'a> {
    /// The query's frame is current.
    pub(in crate::query) fn of(interp: &mut Interp, clauses: &'a [Clause]) -> Fallible<Self> {
        let [Clause::For(pattern, list), inner @ ..] = clauses else {
            return Ok(Self { outermost: None, inner: clauses, len: 1 });
        };
        let members = interp.eval(list)?;
        let len = indices(members.len(list.span)?).end;
        Ok(Self { outermost: Some((pattern, list, members)), inner, len })
    }

    /// Lets compiled code run the rounds where it can.
    pub(in crate::query) fn gather(
        &self,
        interp: &mut Interp,
        stretch: Range<u64>,
        gathering: &mut Gathering,
    ) -> Fallible<Flow> {
        match &self.outermost {
            Some((pattern, list, members)) => {
                interp.gather_rounds((pattern, list, self.inner), members, stretch, gathering)
            }
            None => interp.gather(self.inner, gathering),
        }
    }

    #[inline]
    pub(in crate::query) fn each_binding(
        &self,
        Worker { interp, engine }: &mut Worker,
        stretch: Range<u64>,
        mut visit: impl FnMut(&mut Worker) -> Fallible<Flow>,
    ) -> Fallible<Flow> {
        for round in stretch {
            if let Some((pattern, _, members)) = &self.outermost {
                interp.budget().spend(1)?;
                interp.bind(pattern, members.element(round))?;
            }
            if interp.each_binding(self.inner, &mut |interp| visit(&mut Worker { interp, engine }))?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }
}
