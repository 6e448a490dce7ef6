//! Values in normal play.

pub(super) mod known;
pub(super) mod memo;
pub(super) mod moves;
pub(super) mod periods;
pub(super) mod search;
pub(super) mod tables;
