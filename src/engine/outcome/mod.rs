//! Who wins, and how long play lasts.

mod backward;
mod length;
mod winner;

pub(super) use length::{Length, LengthRecords, Lengths};
pub(super) use winner::Outcomes;
