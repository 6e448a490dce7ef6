//! Keeping long tables between runs.

use std::time::{Duration, Instant};

use crate::engine::Config;
use crate::position::Instance;

/// A table that took less is quicker to compute again than to keep.
const WORTH_KEEPING: Duration = Duration::from_millis(300);
const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The work between two saves takes at least this many times as long as a save.
const WORK_PER_SAVE: u32 = 25;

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
    fn is_box_of(&self, dimensions: usize) -> bool {
        let cells = self.sizes.iter().try_fold(1_usize, |cells, &size| cells.checked_mul(size));
        self.sizes.len() == dimensions && cells == Some(self.cells.len())
    }
}

/// When one game's table is loaded and saved.
#[derive(Debug, Default)]
pub(crate) struct Keeping {
    has_looked: bool,
    is_stored: bool,
    unsaved_work: Duration,
    last_save_took: Duration,
}

impl Keeping {
    /// Asks the store, only once.
    pub(crate) fn load(&mut self, config: &Config, game: &Instance, encoding: &str) -> Option<StoredTable> {
        let store = config.store.as_ref().filter(|_| !self.has_looked)?;
        self.has_looked = true;
        let table = store.load(&key(config, game, encoding)?).filter(|table| table.is_box_of(game.dimensions))?;
        self.is_stored = true;
        config.note(game, || format!("resuming from {} saved cells", table.cells.len()));
        Some(table)
    }

    pub(crate) fn count_work(&mut self, work: Duration) {
        self.unsaved_work += work;
    }

    pub(crate) fn is_due(&self) -> bool {
        self.unsaved_work >= BETWEEN_SAVES.max(self.last_save_took * WORK_PER_SAVE)
    }

    pub(crate) fn is_worth_a_last_save(&self) -> bool {
        self.unsaved_work > if self.is_stored { self.last_save_took } else { WORTH_KEEPING }
    }

    /// `table` gives `None` if there is no room for a copy.
    pub(crate) fn save(
        &mut self,
        config: &Config,
        game: &Instance,
        encoding: &str,
        table: impl FnOnce() -> Option<StoredTable>,
    ) {
        let Some(store) = &config.store else { return };
        let start = Instant::now();
        if let Some((key, table)) = key(config, game, encoding).zip(table()) {
            store.save(&key, &table);
        }
        *self =
            Self { has_looked: true, is_stored: true, unsaved_work: Duration::ZERO, last_save_took: start.elapsed() };
    }
}

fn key(config: &Config, game: &Instance, encoding: &str) -> Option<String> {
    Some(format!("{encoding}\n{game}\n{}", (config.fingerprint)(game.game?)))
}
