//! Positions and the other values of the language. Nothing here runs a rule.

mod faults;
mod instance;
mod progression;
mod rules;
mod sum;
mod value;

pub(crate) use instance::Instance;
pub(crate) use progression::Progression;
pub(crate) use rules::{Flow, Keep};
pub(crate) use sum::{CLOSE, OPEN, Part, Position};
pub(crate) use value::{Commas, ListRef, Value};
