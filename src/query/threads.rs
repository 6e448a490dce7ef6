//! When and how a query starts threads.

use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::base::stack::with_room;

/// A query that ends within this many steps starts no thread.
pub(super) const TRIAL_STEPS: u64 = 1 << 18;
pub(super) const MAX_THREADS: u64 = 1024;
const STACK_BYTES: usize = 16 << 20;

/// `None` if the system has no more threads to give.
pub(super) fn spawn<'a>(scope: &'a Scope<'a, '_>, work: impl FnOnce() + Send + 'a) -> Option<ScopedJoinHandle<'a, ()>> {
    Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || with_room(work)).ok()
}
