//! How an engine is set up.

use std::sync::Arc;

use super::store::TableStore;
use crate::ir::GameId;
use crate::position::Instance;

/// Takes each line that says which method a game got.
pub(crate) type Notes = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Config {
    /// Use only the rules and the definition of mex.
    pub plain: bool,
    pub jobs: usize,
    pub notes: Option<Notes>,
    pub store: Option<Arc<dyn TableStore>>,
    /// Stands for a game's checked rules and everything they use.
    pub fingerprint: Arc<dyn Fn(GameId) -> String + Send + Sync>,
}

impl Config {
    pub(crate) fn note(&self, game: &Instance, text: impl FnOnce() -> String) {
        if let Some(notes) = &self.notes {
            notes(&format!("{game}: {}", text()));
        }
    }
}
