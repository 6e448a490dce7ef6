//! A `sum`, `nimsum`, `len`, `any`, `all`, `min` or `max` over a comprehension, as a loop whose stretches threads can share.
//!
//! It only gives numbers and truth values. Anything else, and every error, is left to the interpreter.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use super::Worker;
use super::results::Datum;
use super::stretches::{Body, Loop, Receiver, Rounds};
use crate::base::problem::Fallible;
use crate::interp::{Gathering, Goal, Interp};
use crate::ir::builtin::{Builtin, Fold};
use crate::ir::{Expr, ExprKind};
use crate::position::{Flow, Value};

/// A sum must see each of its terms. That only pays if a sample of so many, early in the loop, take so many steps each.
const SAMPLE: u64 = 1 << 8;
const STEPS_PER_TERM: u64 = 32;
/// Compiled code lists the terms of a whole round.
const MOST_TERMS_IN_STRETCH: u64 = 1 << 20;

/// The fold of some consecutive items. Truth values are 1 and 0.
#[derive(Clone, Copy)]
struct Partial {
    fold: Fold,
    total: Option<i128>,
    /// The least and the largest that a sum has been on the way, as it must not overflow there.
    extremes: [i128; 2],
    is_unfit: bool,
}

impl Partial {
    fn new(fold: Fold) -> Self {
        Self { fold, total: None, extremes: [0; 2], is_unfit: false }
    }

    fn of(fold: Fold, item: &Value) -> Self {
        let number = match (fold, item) {
            (Fold::Any | Fold::All, Value::Bool(truth)) => Some(i128::from(*truth)),
            (Fold::Any | Fold::All, _) => None,
            (_, Value::Int(number)) => Some(i128::from(*number)),
            _ => None,
        };
        Self { fold, total: number, extremes: [number.unwrap_or(0); 2], is_unfit: number.is_none() }
    }

    fn datum(self) -> Option<Datum> {
        match self.fold {
            _ if self.is_unfit => None,
            Fold::Any | Fold::All => Some(Datum::Bool(self.total.map_or(self.fold == Fold::All, |last| last == 1))),
            Fold::Min | Fold::Max => Some(Datum::Int(self.total? as i64)),
            _ => Some(Datum::Int(self.total.unwrap_or(0) as i64)),
        }
    }
}

impl Receiver<Partial> for Partial {
    #[inline]
    fn receive(&mut self, later: Partial) -> Flow {
        self.is_unfit |= later.is_unfit;
        let Some(more) = later.total.filter(|_| !self.is_unfit) else {
            return if self.is_unfit { Break(()) } else { Continue(()) };
        };
        let so_far = self.total.unwrap_or(0);
        let total = *self.total.insert(match self.fold {
            Fold::Sum { .. } | Fold::Len => {
                let [least, largest] = later.extremes.map(|extreme| so_far + extreme);
                self.extremes = [least.min(self.extremes[0]), largest.max(self.extremes[1])];
                so_far + more
            }
            Fold::Nimsum => so_far ^ more,
            Fold::Min => self.total.map_or(more, |least| least.min(more)),
            Fold::Max => self.total.map_or(more, |largest| largest.max(more)),
            Fold::Any | Fold::All => more,
        });
        self.is_unfit = self.extremes.iter().any(|&extreme| i64::try_from(extreme).is_err());
        let is_decided = matches!((self.fold, total), (Fold::Any, 1) | (Fold::All, 0));
        if is_decided || self.is_unfit { Break(()) } else { Continue(()) }
    }
}

/// The value of an item that reads no variable, if it is such a fold and comes out well.
pub(super) fn shared(worker: &mut Worker, whole: &Loop, item: &Expr) -> Option<Datum> {
    let ExprKind::Builtin(Builtin::Fold(fold), arguments) = &item.kind else { return None };
    let [Expr { kind: ExprKind::Comprehension(element, clauses), .. }] = &arguments[..] else { return None };
    if *fold == (Fold::Sum { of_positions: true }) {
        return None;
    }
    let body: Body<Partial> = &|worker, rounds, stretch, pass_on| {
        let mut partial = Partial::new(*fold);
        let flow = fold_stretch(worker.interp, rounds, stretch, element, &mut partial)?;
        Ok(if pass_on(partial).is_break() { Break(()) } else { flow })
    };
    let mut all = Partial::new(*fold);
    let _ = Loop { clauses, ..*whole }.run(worker, body, &mut all).ok()?;
    all.datum()
}

fn fold_stretch(
    interp: &mut Interp,
    rounds: &Rounds,
    stretch: Range<u64>,
    element: &Expr,
    partial: &mut Partial,
) -> Fallible<Flow> {
    let fold = partial.fold;
    let goal = if matches!(fold, Fold::Sum { .. }) { Goal::Items } else { Goal::Fold(fold) };
    let is_sampled = goal == Goal::Items && stretch.start < 4 * SAMPLE;
    let (first_step, mut items) = (interp.budget().steps(), 0);
    let take = &mut |interp: &mut Interp, gathered: Option<Value>| {
        let item = match gathered {
            Some(gathered) => gathered,
            None if fold == Fold::Len => interp.eval(element).map(|_| Value::Int(1))?,
            None => interp.eval(element)?,
        };
        items += 1;
        if is_sampled && items == SAMPLE {
            partial.is_unfit = interp.budget().steps() - first_step < SAMPLE * STEPS_PER_TERM;
        }
        partial.is_unfit |= goal == Goal::Items && items > MOST_TERMS_IN_STRETCH;
        Ok(partial.receive(Partial::of(fold, &item)))
    };
    rounds.gather(interp, stretch, &mut Gathering { element, goal, total: &Cell::new(0), take })
}
