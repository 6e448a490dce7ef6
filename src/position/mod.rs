//! Positions and the other values of the language. Nothing here runs a rule.

mod cell;
mod faults;
mod instance;
mod progression;
mod provenance;
mod rules;
mod sum;
mod value;

pub(crate) use cell::Cell;
pub(crate) use instance::Instance;
pub(crate) use progression::Progression;
pub(crate) use provenance::{Provenance, Traced};
pub(crate) use rules::{Flow, Keep, Rules};
pub(crate) use sum::{CLOSE, OPEN, Part, Position};
pub(crate) use value::{Commas, ListRef, Value};
