//! Lists of winning moves, in normal and misère play alike.

use crate::position::Position;

#[derive(Debug, Clone)]
pub(crate) struct Move {
    /// The first term of the position that holds the part.
    pub term: usize,
    /// What the part becomes, sorted.
    pub to: Position,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Moves {
    pub moves: Vec<Move>,
    /// False only if the list is known to be whole.
    pub more: bool,
}
