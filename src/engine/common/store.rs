//! Keeping long tables between runs.

/// Somewhere to keep tables, so that a later run can resume or extend them.
pub trait TableStore: Send + Sync {
    /// The table that was saved under this key, if it is there and undamaged.
    fn load(&self, key: &str) -> Option<StoredTable>;

    /// Keeps the table. The key names its encoding, the game with its arguments, and everything that the rules use.
    fn save(&self, key: &str, table: &StoredTable);
}

/// A box of cells, as a [`TableStore`] keeps it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredTable {
    /// The length of each axis.
    pub sizes: Vec<usize>,
    /// The cells, with the last axis fastest.
    pub cells: Vec<u32>,
}

impl StoredTable {
    pub(crate) fn is_box_of(&self, dimensions: usize) -> bool {
        let cells = self.sizes.iter().try_fold(1_usize, |cells, &size| cells.checked_mul(size));
        self.sizes.len() == dimensions && cells == Some(self.cells.len())
    }
}
