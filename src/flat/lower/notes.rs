//! Flattening for a proof, which must be able to point at the expression that it cannot handle.

use std::rc::Rc;

use super::frame::{Frame, Item};
use super::{Flat, Flattener};
use crate::base::operations::Operator;
use crate::base::problem::Span;
use crate::base::sequence::Sequence;
use crate::flat::{FlatGame, Outside, Piece, Reason, Source, Step, Term, Var};
use crate::interp::Interp;
use crate::ir::builtin::Question;
use crate::position::{Instance, Value};

/// All that flat code refers to, and where its parts were written.
#[derive(Default)]
pub(crate) struct Notes {
    pub outside: Vec<Outside>,
    pub others: Vec<Rc<Instance>>,
    /// By the number in [`Outside::Asked`].
    pub asked: Vec<Asked>,
    /// In a claim, the variable that stands as the bound of every endless loop.
    pub endless: Option<Var>,
    /// Inner terms come first.
    pub terms: Vec<(Term, Span)>,
    pub sources: Vec<(Source, Span)>,
    pub sequences: Vec<(Sequence, Span)>,
    /// The innermost expression of the failure that is under way.
    failed_at: Option<Span>,
}

/// A question about a sum, whose terms read the variables that are in scope where it is asked.
pub(crate) struct Asked {
    pub question: Question,
    pub pieces: Vec<Piece>,
    pub span: Span,
}

pub(crate) struct Refusal {
    pub reason: Reason,
    pub span: Option<Span>,
}

pub(crate) fn noted_game(interp: &mut Interp, game: &Rc<Instance>) -> Result<(FlatGame, Notes), Refusal> {
    noting(interp, game, |flattener| flattener.any_game())
}

/// The body of a function of whole numbers, which are the first variables.
pub(crate) fn noted_function(interp: &mut Interp, function: usize, arity: usize) -> Result<(Term, Notes), Refusal> {
    let star = interp.world().star();
    noting(interp, &star, |flattener| {
        let function = &flattener.module.functions[function];
        flattener.frame = Frame::new(function.frame, (0..arity).map(|variable| Item::Number(Term::Var(variable))));
        flattener.variables = arity;
        if function.gives_truth { flattener.truth(&function.body) } else { flattener.number(&function.body) }
    })
}

pub(super) fn noting<T>(
    interp: &mut Interp,
    game: &Rc<Instance>,
    work: impl FnOnce(&mut Flattener) -> Flat<T>,
) -> Result<(T, Notes), Refusal> {
    let module = interp.world().module.clone();
    let mut flattener = Flattener { notes: Some(Notes::default()), ..Flattener::new(interp, &module, game) };
    let result = work(&mut flattener);
    let notes = Notes { outside: flattener.outside, others: flattener.others, ..flattener.notes.unwrap_or_default() };
    match result {
        Ok(flat) => Ok((flat, notes)),
        Err(reason) => Err(Refusal { reason, span: notes.failed_at }),
    }
}

impl Flattener<'_> {
    /// Does the work on what is written at this place.
    pub(super) fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Flat<T>) -> Flat<T> {
        let earlier = self.notes.as_mut().and_then(|notes| notes.failed_at.take());
        let result = work(self);
        if let Some(notes) = &mut self.notes {
            // A fallback that fails too gives the first reason, and so keeps the first place.
            notes.failed_at = if result.is_ok() { None } else { earlier.or(notes.failed_at).or(Some(span)) };
        }
        result
    }

    pub(super) fn note_term(&mut self, term: &Term, span: Span) {
        let is_plain =
            term.is_atom() || matches!(term, Term::Binary(Operator::Add | Operator::Sub, ..) | Term::Let(..));
        if let Some(notes) = self.notes.as_mut().filter(|_| !is_plain) {
            notes.terms.push((term.clone(), span));
        }
    }

    pub(super) fn note_step(&mut self, step: &Step, span: Span) {
        if let (Some(notes), Step::For(_, source)) = (&mut self.notes, step) {
            notes.sources.push((source.clone(), span));
        }
    }

    pub(super) fn note_value(&mut self, value: &Value, span: Span) {
        if let (Some(notes), Value::Sequence(sequence)) = (&mut self.notes, value) {
            notes.sequences.push((**sequence, span));
        }
    }
}
