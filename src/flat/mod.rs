//! First-order code: the form that rules are lowered to, for speed and for reading their shape.

pub(crate) mod evaluate;
mod form;
#[cfg(feature = "jit")]
pub(crate) mod jit;
pub(crate) mod lower;
pub(crate) mod routine;
mod terms;
pub(crate) mod word;

pub(crate) use form::{FlatGame, FlatRule, Fold, Outside, Piece, Source, Step, Target, Term, Var};

/// Why a game has no flat form or no shape, as a clause about the game.
pub(crate) type Reason = &'static str;
