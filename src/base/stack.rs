//! Room for deep recursion, on any thread.

/// Enough for the deepest expression that the nesting limit lets through.
const HEADROOM: usize = 4 << 20;
const SEGMENT: usize = 64 << 20;

/// Runs `work`, on a fresh stack segment if this one is nearly used up.
#[inline]
pub(crate) fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(HEADROOM, SEGMENT, work)
}
