//! Who wins, and how long play lasts.

mod backward;
mod length;
mod sieves;
mod winner;

pub(super) use length::{Length, LengthRecords, Lengths};
pub(crate) use sieves::Sieve;
pub(super) use sieves::{SieveRecords, Sieves, race};
pub(super) use winner::Outcomes;
