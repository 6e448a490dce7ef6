//! What went wrong and where, as every stage reports it. [`crate::Error`] is the same with its source line attached.

use super::budget::{MayStop, Stop};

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

/// Boxed, so that a `Result` stays small on the interpreter's hot paths.
#[derive(Debug, Clone)]
pub(crate) struct Problem(Box<Details>);

#[derive(Debug, Clone)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Option<Span>,
    pub label: Option<String>,
    pub hint: Option<String>,
    /// The position whose rules were being evaluated.
    pub position: Option<String>,
    /// The limit that ended the work, if that is the cause.
    pub stop: Option<Stop>,
}

pub(crate) type Fallible<T> = Result<T, Problem>;

impl Problem {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            label: None,
            hint: None,
            position: None,
            stop: None,
        }))
    }

    pub(crate) fn invalid(span: Span, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message).at(span)
    }

    pub(crate) fn runtime(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Runtime, message)
    }

    /// The innermost place is the cause, so one that is already set stays.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.0.label = Some(label.into());
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn evaluating(mut self, position: impl FnOnce() -> String) -> Self {
        self.0.position.get_or_insert_with(position);
        self
    }

    pub(crate) fn details(&self) -> &Details {
        &self.0
    }

    /// Whether the budget ran out, which must end the run even where other failures are put off.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.0.kind, ErrorKind::Limit | ErrorKind::Cancelled)
    }
}

impl From<Stop> for Problem {
    #[cold]
    fn from(stop: Stop) -> Self {
        let mut problem = match stop {
            Stop::OutOfSteps => Self::new(ErrorKind::Limit, "gave up, as this takes too much work"),
            Stop::Cancelled => Self::new(ErrorKind::Cancelled, "interrupted"),
            Stop::Timeout(limit) => {
                Self::new(ErrorKind::Limit, format!("not finished within the time limit of {} s", limit.as_secs_f64()))
                    .hint("allow more time with `--timeout`, or ask for less")
            }
            Stop::Memory { limit, needed } => {
                let limit = size_text(limit.into());
                let message = match needed {
                    Some(bytes) => format!("this needs at least {}, and the memory limit is {limit}", size_text(bytes)),
                    None => format!("this needs more than the memory limit of {limit}"),
                };
                Self::new(ErrorKind::Limit, message).hint("allow more with `--max-memory`, or ask for less")
            }
        };
        problem.0.stop = Some(stop);
        problem
    }
}

impl MayStop for Problem {
    fn stop(&self) -> Option<Stop> {
        self.0.stop
    }
}

impl From<super::numbers::Undefined> for Problem {
    #[cold]
    fn from(undefined: super::numbers::Undefined) -> Self {
        let problem = Self::runtime(undefined.to_string());
        match undefined {
            super::numbers::Undefined::Overflow => problem.hint("whole numbers lie between about -9.2e18 and 9.2e18"),
            _ => problem.hint("guard it with a condition, such as `if`"),
        }
    }
}

fn size_text(bytes: u128) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let size = (bytes as f64 / 1024_f64.powi(unit as i32)).min(1e6);
    format!("{} {}", (size * 10.0).floor() / 10.0, UNITS[unit])
}

/// `1 heap`, `2 heaps`.
pub(crate) fn counted<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
