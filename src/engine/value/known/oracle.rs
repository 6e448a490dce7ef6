//! What the user has assumed.

use crate::base::problem::{Fallible, Span};
use crate::position::{Flow, Instance, Part, Provenance, Traced};

/// What a formula gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claimed {
    Value,
    /// 1 where the player to move wins, and 0 elsewhere.
    Outcome,
}

pub(crate) trait Oracle {
    /// What the latest formula that fits the part gives. That is assumed only outside the bindings that were checked.
    fn evaluate(&mut self, part: Part, claimed: Claimed) -> Fallible<Option<Traced<u64>>>;

    /// The same for a part and the next ones along its last coordinate, for as long as `visit` wants one more. It may
    /// end earlier, even before the first.
    fn evaluate_row(
        &mut self,
        first: Part,
        claimed: Claimed,
        visit: &mut dyn FnMut(u64) -> Fallible<Flow>,
    ) -> Fallible<Provenance>;

    /// Where the latest formula for this game is written, if it has one.
    fn formula_for(&self, game: &Instance, claimed: Claimed) -> Option<Span>;
}
