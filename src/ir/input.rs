//! What a `read` describes, and what it has read.

use std::sync::{Arc, OnceLock};

use super::{Expr, Slot};
use crate::base::problem::Span;
pub(crate) use crate::syntax::ast::{Literal, Token};

/// The outer fields of all the `read`s.
#[derive(Debug, Default)]
pub(crate) struct Input {
    pub fields: Vec<Field>,
    /// The size of the frame that their counts are evaluated in.
    pub frame: usize,
    pub recordings: Option<Recordings>,
}

/// One for each outer field. They are filled in turn, as a count may use the earlier ones.
pub(crate) type Recordings = Arc<[OnceLock<Recording>]>;

/// A field's value as flat data, which threads can share. Its shape tells how to make a value of it.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    /// Each number, the length of each list before its elements, the bytes in each text, and a 0 after each record.
    pub numbers: Vec<i64>,
    pub texts: String,
}

#[derive(Debug)]
pub(crate) struct Field {
    /// `None` for `_`, which is dropped.
    pub name: Option<String>,
    pub shape: Shape,
    /// Where a later count of its record looks for it, if one does.
    pub slot: Option<Slot>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Token(Token),
    Record(Vec<Field>),
    Counted(Expr, Box<Shape>),
    /// With no literals, up to the end of the input.
    Until(Vec<Literal>, Box<Shape>),
}

impl Input {
    pub(crate) fn recording(&self, field: usize) -> Option<&Recording> {
        self.recordings.as_ref()?[field].get()
    }
}

impl Shape {
    pub(crate) fn first_token(&self) -> Token {
        match self {
            Self::Token(token) => *token,
            Self::Record(fields) => fields[0].shape.first_token(),
            Self::Counted(_, element) | Self::Until(_, element) => element.first_token(),
        }
    }
}
