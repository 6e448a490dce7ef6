//! When a table is loaded and saved. The clock sets the pace, as no result depends on it.

use std::time::Duration;

use super::by_sweep;
use super::table::Table;
use crate::base::budget::Stop;
use crate::engine::common::Context;
use crate::position::Instance;

/// A table that took less is quicker to compute again than to keep.
const WORTH_KEEPING: Duration = Duration::from_millis(300);
const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The work between two saves takes at least this many times as long as a save.
const WORK_PER_SAVE: u32 = 25;

#[derive(Debug, Default)]
pub(super) struct Saving {
    has_looked: bool,
    is_stored: bool,
    unsaved_work: Duration,
    last_save_took: Duration,
}

impl Saving {
    /// Asks the store, only once.
    pub(super) fn load(&mut self, game: &Instance, table: &mut dyn Table, context: &Context) -> Result<(), Stop> {
        let Some(store) = context.config.store.as_ref().filter(|_| !self.has_looked) else { return Ok(()) };
        self.has_looked = true;
        let load = |encoding| store.load(&key(game, encoding, context)).filter(|it| it.is_box_of(game.dimensions));
        // A game that has a kernel now may have been swept by the release that saved it.
        let swept = || load(by_sweep::ENCODING).and_then(by_sweep::finished_values);
        let has_kernel = table.encoding() != by_sweep::ENCODING;
        let Some(stored) = load(table.encoding()).or_else(|| has_kernel.then(swept)?) else { return Ok(()) };
        self.is_stored = true;
        context.config.note(game, || format!("resuming from {} saved cells", stored.cells.len()));
        table.resume(stored, context)
    }

    /// Runs a fill, and saves the table afterwards if that is due.
    pub(super) fn around<T>(
        &mut self,
        game: &Instance,
        table: &mut dyn Table,
        context: &Context,
        fill: impl FnOnce(&mut dyn Table) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if context.config.store.is_none() {
            return fill(table);
        }
        let start = context.budget.elapsed();
        let result = fill(table);
        self.unsaved_work += context.budget.elapsed() - start;
        if result.is_ok() && self.unsaved_work >= BETWEEN_SAVES.max(self.last_save_took * WORK_PER_SAVE) {
            self.save(game, table, context);
        }
        result
    }

    /// For when the table is dropped, or the run ends.
    pub(super) fn save_at_last(&mut self, game: &Instance, table: &dyn Table, context: &Context) {
        if self.unsaved_work > if self.is_stored { self.last_save_took } else { WORTH_KEEPING } {
            self.save(game, table, context);
        }
    }

    fn save(&mut self, game: &Instance, table: &dyn Table, context: &Context) {
        let Some(store) = &context.config.store else { return };
        let start = context.budget.elapsed();
        if let Some(stored) = table.save(context) {
            store.save(&key(game, table.encoding(), context), &stored);
        }
        let last_save_took = context.budget.elapsed() - start;
        *self = Self { has_looked: true, is_stored: true, unsaved_work: Duration::ZERO, last_save_took };
    }
}

/// Saved tables are found by this text, so it never changes.
fn key(game: &Instance, encoding: &str, context: &Context) -> String {
    let rules = (context.config.fingerprint)(game.game.expect("a star has a closed form, and no table"));
    format!("{encoding}\n{game}\n{rules}")
}
