//! What went wrong and where, as data. [`crate::Error`] is the same in words, with its source line attached.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::budget::{MayStop, Stop};
use super::faults::Stopped;
pub use super::wording::Control;
pub(crate) use super::wording::{Naming, Wording, counted};

/// A stretch of one source's text, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Span {
    pub source: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// What kind of failure an [`Error`](crate::Error) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is wrong, and nothing was run.
    Invalid,
    /// Evaluation failed, for example by overflow or on a cycle.
    Runtime,
    /// The work passed the limit on time or memory.
    Limit,
    /// An `assume` turned out to be false.
    FalseAssumption,
    /// The run was cancelled.
    Cancelled,
}

/// One stage's ways to fail. Each stage has one such enum, in its `faults.rs`, and nothing else words its errors.
pub(crate) trait Fault: Debug + Send + Sync + RefUnwindSafe + 'static {
    fn kind(&self) -> ErrorKind;

    /// `naming` says what the reader calls a [`Control`], such as a flag of the command.
    fn wording(&self, naming: Naming) -> Wording;

    #[cold]
    fn at(self, span: Span) -> Problem
    where
        Self: Sized,
    {
        Problem::from(self).at(span)
    }
}

/// A fault and its circumstances. Boxed, so that a `Result` stays small on the interpreter's hot paths.
#[derive(Debug, Clone)]
pub(crate) struct Problem(Box<Details>);

#[derive(Debug, Clone)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    pub fault: Arc<dyn Fault>,
    pub span: Option<Span>,
    /// The position whose rules were being evaluated.
    pub position: Option<String>,
    /// The limit that ended the work, if that is the cause.
    pub stop: Option<Stop>,
}

pub(crate) type Fallible<T> = Result<T, Problem>;

impl Problem {
    /// The innermost place is the cause, so one that is already set stays.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn evaluating(mut self, position: impl FnOnce() -> String) -> Self {
        self.0.position.get_or_insert_with(position);
        self
    }

    pub(crate) fn details(&self) -> &Details {
        &self.0
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        matches!(self.0.stop, Some(Stop::Memory { .. }))
    }

    /// Whether the budget ran out, which must end the run even where other failures are put off.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.0.kind, ErrorKind::Limit | ErrorKind::Cancelled)
    }
}

impl<F: Fault> From<F> for Problem {
    #[cold]
    #[inline(never)]
    fn from(fault: F) -> Self {
        Self(Box::new(Details { kind: fault.kind(), fault: Arc::new(fault), span: None, position: None, stop: None }))
    }
}

impl From<Stop> for Problem {
    #[cold]
    fn from(stop: Stop) -> Self {
        let mut problem = Self::from(Stopped(stop));
        problem.0.stop = Some(stop);
        problem
    }
}

impl MayStop for Problem {
    fn stop(&self) -> Option<Stop> {
        self.0.stop
    }
}

/// A fault that is already in words, for the stages that have no enum of their own.
#[derive(Debug)]
struct Worded(ErrorKind, Wording);

impl Fault for Worded {
    fn kind(&self) -> ErrorKind {
        self.0
    }

    fn wording(&self, _: Naming) -> Wording {
        self.1.clone()
    }
}

impl Problem {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Worded(kind, Wording::new(message)).into()
    }

    pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message).at(span)
    }

    pub(crate) fn runtime(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Runtime, message)
    }

    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.0.fault = Arc::new(Amended { fault: self.0.fault, label: Some(label.into()), hint: None });
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.fault = Arc::new(Amended { fault: self.0.fault, label: None, hint: Some(hint.into()) });
        self
    }
}

#[derive(Debug)]
struct Amended {
    fault: Arc<dyn Fault>,
    label: Option<String>,
    hint: Option<String>,
}

impl Fault for Amended {
    fn kind(&self) -> ErrorKind {
        self.fault.kind()
    }

    fn wording(&self, naming: Naming) -> Wording {
        self.label.iter().fold(self.fault.wording(naming), Wording::label).maybe_hint(self.hint.as_ref())
    }
}
