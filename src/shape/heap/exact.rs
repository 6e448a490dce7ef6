//! Reads the amounts of a rule whose terms are all affine, for every heap at once.
//!
//! The constraints are rewritten in terms of the amount taken and the heaps left. The rule is accepted if each amount
//! is then allowed either with every rest of a kind, or with none.

use std::ops::RangeInclusive;

use super::{ENDLESS, Rest, own_heaps};
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatRule, Target};
use crate::shape::affine::Affine;
use crate::shape::regions::{self, Bounds, Region};
use crate::shape::{HeapRules, Leaves};

/// The unknowns that replace the heap and at most two loop variables.
const AMOUNT: usize = 3;
const FIRST: usize = 4;
const SECOND: usize = 5;
/// The largest constant in a constraint on the two heaps of a split.
const LARGEST_OFFSET: i64 = 8;

pub(super) struct Exact {
    pub rules: HeapRules,
    /// The largest coefficient in the rule's terms.
    pub steepness: u64,
}

pub(super) fn read(rule: &FlatRule, evaluator: &mut Evaluator) -> Option<Exact> {
    let rest = Rest::of(&rule.target);
    let sizes = match (&rest, &rule.target) {
        (Some(rest), _) => vec![&rest.size],
        (None, Target::Sum(pieces)) => own_heaps(pieces).filter(|heaps| heaps.len() == 2)?,
        _ => return None,
    };
    regions::read(&rule.steps, &sizes, 1, evaluator, |found| {
        let mut moves = Vec::new();
        for region in found.regions {
            let constraints = by_amount(region)?;
            match &rest {
                Some(rest) => rest
                    .leaves
                    .iter()
                    .try_for_each(|&leaves| amounts(&constraints, leaves).map(|bounds| moves.push((leaves, bounds))))?,
                None => moves.extend(splits(&constraints)?),
            }
        }
        moves.retain(|(_, amounts)| !amounts.is_empty());
        moves.sort_by_key(|(leaves, _)| *leaves);
        let mut rules = HeapRules::default();
        for alike in moves.chunk_by(|a, b| a.0 == b.0) {
            rules.add(
                alike[0].0,
                alike.iter().map(|&(leaves, amounts)| run(leaves, amounts)).collect::<Option<Vec<_>>>()?,
            );
        }
        Some(Exact { rules, steepness: found.steepness })
    })
}

fn run(leaves: Leaves, amounts: Bounds) -> Option<RangeInclusive<usize>> {
    let last = if amounts.high == i64::MAX { ENDLESS } else { usize::try_from(amounts.high).ok()? };
    (amounts.low >= leaves.least_amount()).then_some(usize::try_from(amounts.low).ok()?..=last)
}

/// The constraints of a region on the amount and on the one or two sizes that it leaves.
fn by_amount(mut region: Region) -> Option<Vec<Affine>> {
    if region.unknowns > AMOUNT {
        return None;
    }
    let heap = Affine::unknown(0);
    let mut balance = heap.plus(-1, &Affine::unknown(AMOUNT))?;
    // The results become equations.
    for (result, size) in region.results.iter_mut().zip([FIRST, SECOND].map(Affine::unknown)) {
        (*result, balance) = (result.plus(-1, &size)?, balance.plus(-1, &size)?);
    }
    region.constraints.push(heap);
    region.eliminate(0, &balance)?;
    for unknown in 1..region.unknowns {
        let place = region.results.iter().position(|zero| zero.coefficient(unknown).abs() == 1)?;
        let zero = region.results.remove(place);
        region.eliminate(unknown, &zero)?;
    }
    for zero in region.results {
        region.constraints.extend([zero.times(-1)?, zero]);
    }
    Some(region.constraints)
}

/// The amounts that can leave this, provided that the size of the rest makes no difference to them.
fn amounts(constraints: &[Affine], leaves: Leaves) -> Option<Bounds> {
    let least = leaves.least_rest();
    let at_least = constraints.iter().map(|constraint| constraint.at(FIRST, least)).collect::<Option<Vec<_>>>()?;
    let for_least = Bounds::of(AMOUNT, &at_least);
    if leaves == Leaves::Nothing {
        return Some(for_least);
    }
    // A constraint that a larger rest does not loosen rules an amount out for good.
    let binding = constraints.iter().zip(at_least).filter(|(constraint, _)| constraint.coefficient(FIRST) <= 0);
    let for_any = Bounds::of(AMOUNT, &binding.map(|(_, at_least)| at_least).collect::<Vec<_>>());
    if for_any.is_empty() {
        return Some(for_any);
    }
    (for_any == for_least && constraints.iter().all(|constraint| constraint.coefficient(FIRST) >= 0)).then_some(for_any)
}

/// What a region with two sizes can leave. A size of 0 is no heap.
fn splits(constraints: &[Affine]) -> Option<Vec<(Leaves, Bounds)>> {
    let amounts = Bounds::of(AMOUNT, constraints);
    if amounts.is_empty() {
        return Some(Vec::new());
    }
    if amounts.low < 0 {
        return None;
    }
    let mut lines = Vec::new();
    for constraint in constraints.iter().filter(|constraint| constraint.unknowns().any(|unknown| unknown != AMOUNT)) {
        let line = constraint.at(AMOUNT, amounts.low)?.reduced();
        let always_holds = line.constant >= 0 && [FIRST, SECOND].iter().all(|&size| line.coefficient(size) >= 0);
        let slope = if amounts.low == amounts.high { 0 } else { constraint.coefficient(AMOUNT) };
        if always_holds && slope >= 0 {
            continue;
        }
        if slope != 0 || line.steepness() > 1 || line.constant.abs() > LARGEST_OFFSET {
            return None;
        }
        lines.push(line);
    }
    let holds = |x: i64, y: i64| {
        lines.iter().all(|line| line.coefficient(FIRST) * x + line.coefficient(SECOND) * y + line.constant >= 0)
    };
    // Each line bounds x, y, x + y or x - y by a small number, so the far rests only repeat the last two of these.
    let rests = 1..=4 * lines.iter().map(|line| line.constant.abs()).max().unwrap_or(0) + 12;
    let allowed = |smaller: i64, rest: i64| holds(smaller, rest - smaller) || holds(rest - smaller, smaller);
    let pairs = || rests.clone().flat_map(|rest| (1..=rest / 2).map(move |smaller| (smaller, rest)));
    let one = all_or_none(rests.clone().map(|rest| allowed(0, rest)))?;
    let unequal = all_or_none(
        pairs().filter(|&(smaller, rest)| 2 * smaller < rest).map(|(smaller, rest)| allowed(smaller, rest)),
    )?;
    let equal = all_or_none(
        pairs().filter(|&(smaller, rest)| 2 * smaller == rest).map(|(smaller, rest)| allowed(smaller, rest)),
    )?;
    let kinds = [
        (Leaves::Nothing, holds(0, 0)),
        (Leaves::One, one),
        (if equal { Leaves::Two } else { Leaves::TwoUnequal }, unequal),
    ];
    (unequal || !equal).then(|| kinds.into_iter().filter(|kind| kind.1).map(|kind| (kind.0, amounts)).collect())
}

fn all_or_none(mut truths: impl Iterator<Item = bool>) -> Option<bool> {
    let first = truths.next()?;
    truths.all(|truth| truth == first).then_some(first)
}
