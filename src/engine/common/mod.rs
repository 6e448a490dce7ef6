//! What every question uses.

pub(super) mod cycle;
pub(super) mod grundy;
pub(super) mod interner;
pub(super) mod part_ids;
pub(super) mod store;
