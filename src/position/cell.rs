//! What a table holds for one position.

/// A position's value in a game without cycles, or the reason why it has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cell {
    Number(u64),
    /// There is no such position.
    Absent,
    /// `win if` holds.
    Win,
}

impl Cell {
    #[inline]
    pub(crate) fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}
