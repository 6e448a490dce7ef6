//! Claims: a condition for every binding of clauses that may be endless.
//!
//! The games that a claim asks about are proven first, as a claim about some positions says nothing of the others.
//! The claim is then a formula like any other.

mod answers;
mod cases;
mod replay;
mod sampling;
mod windows;

use std::cell::RefCell;
use std::rc::Rc;

use super::Claim;
use super::automata::Numeration;
use super::prover::Prover;
use super::reasons::{Attempt, Halt, Unsettled, Why, bounded};
use super::theorem::Theorem;
use crate::base::problem::Fallible;
use crate::flat::lower::{Case, Notes, Refusal, noted_claim};
use crate::interp::{Interp, Solver};
use crate::position::{Provenance, Value};
use cases::{Cases, Finding};
use sampling::Sampled;

/// The longest loops to unroll, in the order of trying. A short loop is cheaper unrolled, unless there are several.
const UNROLLINGS: [u128; 3] = [64, 0, 4096];
const FIRST_SAMPLE_STEPS: u64 = 1 << 19;
/// A claim that is known to be false gets this long for its first counterexample in the order of the loops.
const FALSE_CLAIM_STEPS: u64 = 1 << 25;

pub(crate) enum Verdict {
    Proven {
        /// Those of the games that it asks about.
        theorems: Vec<Rc<Theorem>>,
        /// `None` if the loops are finite, and every binding was evaluated.
        numeration: Option<Numeration>,
        /// The bindings that were taken one by one.
        cases: usize,
    },
    Refuted(Counterexample),
    Unsettled(Unsettled),
}

pub(crate) struct Counterexample {
    /// The query's frame at the binding.
    pub frame: Vec<Value>,
    /// Knows the values that the condition needs there, which may lie beyond the engine's reach.
    pub solver: Option<Rc<RefCell<dyn Solver>>>,
}

impl Prover<'_> {
    /// The interpreter is the query's. It evaluates the claim's constants and tries its small bindings.
    pub(crate) fn claim(&mut self, interp: &mut Interp, claim: Claim, steps: u64) -> Fallible<Verdict> {
        let budget = self.budget.clone();
        let refuted = |frame| Verdict::Refuted(Counterexample { frame, solver: None });
        let early = sampling::sample(interp, claim, FIRST_SAMPLE_STEPS.min(steps / 8))?;
        let share = if matches!(early, Sampled::False(_)) { FALSE_CLAIM_STEPS.min(steps) } else { steps - steps / 8 };
        Ok(match (bounded(&budget, share, || self.decide(interp, claim))?, early) {
            (Ok(Verdict::Proven { .. }), Sampled::False(_)) => Verdict::Unsettled(Why::Disagreement.into()),
            (Ok(verdict), _) => verdict,
            (Err(_), Sampled::False(frame)) => refuted(frame),
            (Err(unsettled), _) if matches!(unsettled.why, Why::Disagreement | Why::MayNotEnd) => {
                Verdict::Unsettled(unsettled)
            }
            (Err(unsettled), _) => match sampling::sample(interp, claim, steps / 32)? {
                Sampled::False(frame) => refuted(frame),
                Sampled::Exhausted(cases @ 1..) => Verdict::Proven { theorems: Vec::new(), numeration: None, cases },
                _ => Verdict::Unsettled(unsettled),
            },
        })
    }

    fn decide(&mut self, interp: &mut Interp, claim: Claim) -> Attempt<Verdict> {
        let budget = self.budget.clone();
        if let Ok((cases, notes)) = flatten(interp, claim, UNROLLINGS[0])?
            && let Ok(Some(proven)) = bounded(&budget, budget.steps_left() / 4, || self.by_recurrence(&cases, &notes))?
        {
            return Ok(proven);
        }
        let cases = self.cases_in_scope(interp, claim)?;
        let mut theorems: Vec<Rc<Theorem>> = Vec::new();
        let mut numeration = None;
        let mut first: Option<(Vec<i128>, Counterexample)> = None;
        let mut unsettled = None;
        for case in 0..cases.len() {
            if first.as_ref().is_some_and(|first| cases.comes_after(case, &first.0)) {
                break;
            }
            match cases.decide(case, self) {
                Ok(Finding::Holds { used, numeration: read_in }) => {
                    numeration = numeration.or(Some(read_in));
                    let is_new = |theorem: &Rc<Theorem>| !theorems.iter().any(|known| Rc::ptr_eq(known, theorem));
                    theorems.extend(used.into_iter().filter(is_new).collect::<Vec<_>>());
                }
                Ok(Finding::Vacuous) => {}
                Ok(Finding::False { rank, counterexample }) => {
                    first = first.into_iter().chain([(rank, counterexample)]).min_by(|a, b| a.0.cmp(&b.0));
                }
                // A later case may still be false.
                Err(Halt::Unsettled(reason)) if reason.why != Why::Disagreement => {
                    unsettled = unsettled.or(Some(reason))
                }
                Err(halt) => return Err(halt),
            }
        }
        match (first, unsettled) {
            (Some((_, counterexample)), _) => Ok(Verdict::Refuted(counterexample)),
            (None, Some(unsettled)) => Err(unsettled.into()),
            _ if numeration.is_none() => Err(Why::NoCase.into()),
            _ => Ok(Verdict::Proven { theorems, numeration, cases: cases.len() }),
        }
    }

    fn cases_in_scope<'c>(&mut self, interp: &mut Interp, claim: Claim<'c>) -> Attempt<Cases<'c>> {
        let mut refusal = None;
        for longest in UNROLLINGS {
            let flat = flatten(interp, claim, longest)?;
            match flat.map_err(Halt::from).and_then(|(cases, notes)| Cases::new(claim, cases, notes, self)) {
                Err(Halt::Unsettled(unsettled)) => refusal = refusal.or(Some(unsettled)),
                result => return result,
            }
            self.budget.check()?;
        }
        Err(refusal.map_or(Why::Limit.into(), Halt::from))
    }
}

/// Its constants are evaluated on the way, and must not rest on an assumption.
fn flatten(interp: &mut Interp, claim: Claim, longest: u128) -> Attempt<Result<(Vec<Case>, Notes), Refusal>> {
    let flat = interp.trace(|interp| Ok(noted_claim(interp, claim, longest)))?;
    if flat.provenance == Provenance::Assumed { Err(Why::RestsOnAssumption.into()) } else { Ok(flat.value) }
}
