//! How many heaps play is sure to reach. Only those past the exceptions are counted, as they all have the same moves.

use crate::base::numbers;
use crate::shape::{HeapRules, Leaves, Run};

/// How many of the least runs of amounts are paired with the very least amount.
const RUNS_TRIED: usize = 8;

/// A lower bound on the distinct smaller heaps that play reaches, if all heaps from `floor` on have these rules.
pub(super) fn least_reach(rules: &HeapRules, floor: u64, heap: u64) -> u64 {
    let floor = floor.max(1);
    let Some(room) = heap.checked_sub(floor) else { return 0 };
    let by_take = rules.takes.iter().map(|take| match take.leaves {
        Leaves::Nothing => 0,
        Leaves::One => {
            let least = take.amounts[0].first;
            let by_run = |run: &Run| by_one_run(*run, room).max(by_two_amounts(least, run.first, room));
            take.amounts.iter().take(RUNS_TRIED).map(by_run).max().unwrap_or(0)
        }
        split => by_one_split(split.counts().parts.first, floor, heap.saturating_sub(take.amounts[0].first)),
    });
    by_take.max().unwrap_or(0)
}

/// The totals from 1 to `room` that some moves take. `k` moves take anything from `k * first` to `k * last`, and from
/// some `k` on those ranges touch.
fn by_one_run(amounts: Run, room: u64) -> u64 {
    let Run { first, last } = amounts;
    let in_one_move = (last.min(room) + 1).saturating_sub(first);
    if first == last {
        return room / first;
    }
    let moves_until_they_touch = (first - 1).div_ceil(last - first).max(1);
    let beyond = (room + 1).saturating_sub(moves_until_they_touch.saturating_mul(first));
    in_one_move.max(beyond).max(by_two_amounts(first, first + 1, room))
}

/// The first few multiples of `other` lie in different classes modulo `least`, and each class is then run through.
fn by_two_amounts(least: u64, other: u64, room: u64) -> u64 {
    let Ok(divisor) = numbers::gcd(least as i64, other as i64) else { return 0 };
    let classes = (least / divisor as u64).min(room / other / 2 + 1);
    classes * ((room - (classes - 1) * other) / least)
}

/// All parts but two are as small as they can safely be, and those two share what is left in every way.
fn by_one_split(parts: u64, floor: u64, rest: u64) -> u64 {
    rest.saturating_sub(parts.saturating_mul(floor + parts))
}
