//! What can be asked of a game's rules.

use std::ops::ControlFlow;

/// Whether a loop goes on.
pub(crate) type Flow = ControlFlow<()>;

/// Which of the rules' targets the sink gets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// Every move.
    Legal,
    /// The moves that count for the mex: not those that hand over a part that wins at once.
    Safe,
    /// Only the targets that are no moves, as they do not exist.
    Dropped,
}
