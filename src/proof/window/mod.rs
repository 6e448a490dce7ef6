//! Levine's theorem on Maximum Nim, for games whose values no automaton gives.
//!
//! A move takes from 1 to `f(n)` stones, where `f(0) = 0` and `f` rises by 0 or 1 at each step. The heaps from
//! `n - f(n)` to `n` then hold each value up to `f(n)` once. So where `f` rises the value is `f(n)`, and elsewhere it is
//! that of the heap which has just left the window, `n - f(n) - 1`.

mod recognition;

use super::automata::Dense;
use crate::base::budget::{Budget, Stop};
use crate::position::Progression;
use recognition::Curve;
pub(super) use recognition::{by_automata, by_slopes, widths};

/// The work after which a count of the lost heaps is given up.
const COUNT_STEPS: u64 = 1 << 28;

pub(super) enum Window {
    /// `f`, before it is held between 0 and `n`.
    Curve(Curve),
    /// The heap and `f`.
    Automatic(Dense),
}

/// The greatest number from 0 to `most` that passes a test, which 0 and all up to that number do.
fn last_passing(most: i64, mut passes: impl FnMut(i64) -> Result<bool, Stop>) -> Result<i64, Stop> {
    let mut passing = 0;
    let mut stride: i64 = 1;
    while stride <= most - passing && passes(passing + stride)? {
        passing += stride;
        stride = stride.saturating_mul(2).min(1 << 62);
    }
    while stride > 1 {
        stride /= 2;
        if stride <= most - passing && passes(passing + stride)? {
            passing += stride;
        }
    }
    Ok(passing)
}

impl Window {
    /// `f`: the most that can be taken from a heap.
    pub(super) fn width(&self, heap: i64, budget: &Budget) -> Result<i64, Stop> {
        match self {
            _ if heap == 0 => Ok(0),
            Self::Curve(curve) => budget.spend(2).map(|()| curve.at(heap.into()).clamp(0, heap.into()) as i64),
            Self::Automatic(table) => budget.spend(50).map(|()| table.completion(&[heap]).unwrap_or(0) as i64),
        }
    }

    pub(super) fn value(&self, mut heap: i64, budget: &Budget) -> Result<i64, Stop> {
        loop {
            let width = self.width(heap, budget)?;
            let is_level = |heap: i64| Ok(heap > 0 && self.width(heap - 1, budget)? == width);
            if !is_level(heap)? {
                return Ok(width);
            }
            // While the width stays the same the steps are equal, and are taken in one jump.
            let stride = width + 1;
            heap -= stride * (1 + last_passing(heap / stride - 1, |steps| is_level(heap - steps * stride))?);
        }
    }

    /// The next heap with the same value, if it is at most `last`, and how many more follow at the same distance.
    fn next_run(&self, heap: i64, last: i64, budget: &Budget) -> Result<Option<Progression>, Stop> {
        // That is the first heap whose window has left this one behind. It is at least a window's width away.
        let Some(nearest) = heap.checked_add(self.width(heap, budget)?).filter(|&nearest| nearest < last) else {
            return Ok(None);
        };
        let reaches = |more: i64| Ok(nearest + more - self.width(nearest + more, budget)? <= heap);
        let reaching = nearest + last_passing(last - nearest, reaches)?;
        if reaching == last {
            return Ok(None);
        }
        let first = reaching + 1;
        let step = first - heap;
        let more =
            last_passing((last - first) / step, |steps| Ok(self.width(first + steps * step, budget)? == step - 1))?;
        Ok(Some(Progression { first, step, len: more as u128 + 1 }))
    }

    pub(super) fn option_with_value(&self, heap: i64, value: u64, budget: &Budget) -> Result<Option<i64>, Stop> {
        let Some(value) =
            self.width(heap, budget).map(|width| i64::try_from(value).ok().filter(|&value| value <= width))?
        else {
            return Ok(None);
        };
        let mut found = match value {
            0 => 0,
            _ => 1 + last_passing(heap, |earlier| Ok(self.width(earlier, budget)? < value))?,
        };
        while let Some(later) = self.next_run(found, heap, budget)?.and_then(|run| run.last()) {
            found = later;
        }
        Ok((found < heap).then_some(found))
    }

    /// The axis has no negative member. `None` if it takes too long.
    pub(super) fn count_lost(&self, axis: Progression, budget: &Budget) -> Result<Option<u128>, Stop> {
        let Some(last) = axis.last() else { return Ok(Some(0)) };
        budget.within(COUNT_STEPS, || {
            let mut lost = 0;
            let mut run = Some(Progression { first: 0, step: 1, len: 1 });
            while let Some((heaps, end)) = run.and_then(|run| Some((run.within(axis.first, last), run.last()?))) {
                lost += common_members(heaps, axis, budget)?;
                run = self.next_run(end, last, budget)?;
            }
            Ok(lost)
        })
    }
}

/// The heaps lie between the ends of the axis. Which of them are on it repeats after as many as the axis's step.
fn common_members(heaps: Progression, axis: Progression, budget: &Budget) -> Result<u128, Stop> {
    let cycle = axis.step as u128;
    let mut count = 0;
    for (index, heap) in (0..cycle).zip(heaps.members()) {
        budget.spend(1)?;
        if (heap - axis.first) % axis.step == 0 {
            count += (heaps.len - index).div_ceil(cycle);
        }
    }
    Ok(count)
}
