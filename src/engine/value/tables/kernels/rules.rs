//! The moves of a game on one heap, as the kernels understand them.

use std::ops::Range;

use super::amounts::LONG_RUN;
pub(super) use crate::shape::{Counts, HeapRules, Leaves, Run};

/// Writes, for a heap `n`, each window's range of target heaps, which ends by `n` and may be empty. Returns false if
/// it cannot, and the table then stops just before `n`. It may be asked about a heap more than once.
pub(crate) type Windows<'a> = dyn FnMut(usize, &mut [Range<usize>]) -> bool + 'a;

/// Names the kernels that these rules get, to follow "using".
pub(crate) fn method_name(rules: &HeapRules) -> String {
    let is_long = |run: &Run| run.len() >= LONG_RUN as u64;
    let plain = rules.amounts(Leaves::One);
    let slides = rules.windows > 0 || plain.iter().any(is_long);
    let name = match (rules.splits(), slides) {
        (true, true) => "the take-and-break kernel with a sliding interval",
        (true, false) => "the take-and-break kernel",
        (false, true) if plain.iter().all(is_long) => "the sliding-interval kernel",
        (false, true) => "the fixed-set kernel with a sliding interval",
        (false, false) => "the fixed-set kernel",
    };
    name.to_owned()
}
