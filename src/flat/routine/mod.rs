//! Flat code for everything that runs often: the rules of any game, functions, loops and formulas.
//!
//! Every value is one word, whose meaning is a static [`Type`]: a number stands for itself, and anything else is a list
//! in the `runtime`'s memory. The `machine` has the interpreter's hot spots `lower`ed for the types that it meets there,
//! and runs them as machine code or on the `portable` evaluator.
//!
//! Code that succeeds gives what the interpreter would. Wherever that is in doubt it *fails*, and the interpreter does
//! the work again. So whatever has no flat form is simply lowered to a failure, and errors have one source.

mod form;
mod inputs;
mod lower;
mod machine;
mod portable;
pub(super) mod runtime;
#[cfg(test)]
mod tests;
mod types;

pub(crate) use form::Effect;
#[cfg(feature = "jit")]
pub(crate) use form::{Primitive, Routine, Statement};
pub(crate) use machine::Machine;
use types::Type;
