//! Tries a claim on its small bindings, with every loop cut to a length that doubles.
//!
//! That refutes a false claim that is out of the automata's reach, and checks the translation of one that is not.

use std::ops::ControlFlow::{self, Break, Continue};

use super::replay::frame_of;
use crate::base::problem::Fallible;
use crate::interp::Interp;
use crate::ir::Clause;
use crate::position::{Provenance, Value};
use crate::proof::Claim;

pub(super) enum Sampled {
    /// The query's frame at a counterexample.
    False(Vec<Value>),
    /// The loops are finite, and it holds for all their bindings, which are so many.
    Exhausted(usize),
    Inconclusive,
}

struct Round<'a> {
    claim: Claim<'a>,
    longest: u64,
    cases: usize,
    was_cut: bool,
    /// Whether some binding failed, or rested on an assumption.
    has_doubts: bool,
}

pub(super) fn sample(interp: &mut Interp, claim: Claim, steps: u64) -> Fallible<Sampled> {
    let budget = interp.budget().clone();
    let sampled = budget.within(steps, || {
        for longest in (1..u64::BITS).map(|doublings| 1 << doublings) {
            let mut round = Round { claim, longest, cases: 0, was_cut: false, has_doubts: false };
            if let Break(frame) = interp.in_frame(claim.frame, |interp| round.tolerantly(interp, claim.clauses))? {
                return Ok(Sampled::False(frame));
            }
            if !round.was_cut {
                return Ok(if round.has_doubts { Sampled::Inconclusive } else { Sampled::Exhausted(round.cases) });
            }
        }
        Fallible::Ok(Sampled::Inconclusive)
    })?;
    Ok(sampled.unwrap_or(Sampled::Inconclusive))
}

impl Round<'_> {
    fn tolerantly(&mut self, interp: &mut Interp, clauses: &[Clause]) -> Fallible<ControlFlow<Vec<Value>>> {
        match interp.trace(|interp| self.walk(interp, clauses)) {
            Ok(flow) if flow.provenance != Provenance::Assumed => return Ok(flow.value),
            Ok(_) => {}
            Err(_) => {
                interp.budget().spend(100)?;
                interp.budget().check()?;
            }
        }
        self.has_doubts = true;
        Ok(Continue(()))
    }

    fn walk(&mut self, interp: &mut Interp, clauses: &[Clause]) -> Fallible<ControlFlow<Vec<Value>>> {
        interp.budget().spend(8)?;
        let Some((clause, inner)) = clauses.split_first() else {
            self.cases += 1;
            return Ok(if interp.truth(self.claim.condition)? {
                Continue(())
            } else {
                Break(frame_of(interp, self.claim))
            });
        };
        match clause {
            Clause::If(condition) if !interp.truth(condition)? => return Ok(Continue(())),
            Clause::If(_) => {}
            Clause::With(pattern, value) => interp.eval(value).and_then(|value| interp.bind(pattern, value))?,
            Clause::For(pattern, written) => {
                let list = interp.eval(written)?;
                for index in 0..self.longest {
                    let member = match &list {
                        Value::Sequence(sequence) => {
                            let member =
                                sequence.member(index as usize, &mut interp.world().sieve(), interp.budget())?;
                            // The sequence goes on beyond 64 bits.
                            self.has_doubts |= member.is_none();
                            member.map(Value::Int)
                        }
                        _ => (u128::from(index) < list.len(written.span)?).then(|| list.element(index)),
                    };
                    let Some(member) = member else { return Ok(Continue(())) };
                    interp.bind(pattern, member)?;
                    if let found @ Break(_) = self.tolerantly(interp, inner)? {
                        return Ok(found);
                    }
                }
                self.was_cut = true;
                return Ok(Continue(()));
            }
        }
        self.walk(interp, inner)
    }
}
