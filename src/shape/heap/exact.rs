//! Reads the amounts of a rule whose terms are all affine, for every heap at once.
//!
//! The constraints are rewritten in terms of the amount taken and the heaps left. The rule is accepted if each amount
//! is then allowed either with every rest of a kind, or with none. Where the constraints on the heap alone spoil that,
//! they are set aside as the range of heaps that the amounts apply to.

use super::groups::Group;
use super::rest::{Leaving, Rest, own_heaps};
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatRule, Target};
use crate::shape::affine::Affine;
use crate::shape::bounds::Bounds;
use crate::shape::regions::{self, Region};
use crate::shape::{Leaves, Run};

const HEAP: usize = 0;
/// The unknowns that replace the heap and at most two loop variables.
const AMOUNT: usize = 3;
const FIRST: usize = 4;
const SECOND: usize = 5;
/// The largest constant in a constraint on the two heaps of a split.
const LARGEST_OFFSET: i128 = 8;

pub(super) struct Exact {
    pub groups: Vec<Group>,
    /// No term of the rule overflows for a heap up to this.
    pub last_safe: u64,
}

/// The amounts that a region allows with one way to leave the rest.
struct Allowed {
    leaving: Leaving,
    amounts: Bounds,
    repeats: Repeats,
}

/// How a region gives each of its options.
#[derive(Clone, Copy)]
enum Repeats {
    Once,
    /// Once, with the two parts of the sum the other way round.
    Swapped,
    Unknown,
}

pub(super) fn read(rule: &FlatRule, evaluator: &mut Evaluator) -> Option<Exact> {
    let rest = Rest::of(&rule.target);
    let sizes = match (&rest, &rule.target) {
        (Some(rest), _) => vec![&rest.size],
        (None, Target::Sum(pieces)) => own_heaps(pieces).filter(|heaps| heaps.len() == 2)?,
        _ => return None,
    };
    regions::read(&rule.steps, &sizes, 1, evaluator, |found| {
        let mut groups = Vec::new();
        for region in &found.regions {
            let Some(rest) = &rest else {
                groups.extend(groups_of(region, splits)?);
                continue;
            };
            for &leaving in &rest.ways {
                groups.extend(groups_of(region, |constraints| {
                    Some(vec![Allowed {
                        leaving,
                        amounts: amounts(constraints, leaving.leaves)?,
                        repeats: Repeats::Once,
                    }])
                })?);
            }
        }
        Some(Exact { groups, last_safe: found.last_safe })
    })
}

fn groups_of(region: &Region, allowed_by: impl Fn(&[Affine]) -> Option<Vec<Allowed>>) -> Option<Vec<Group>> {
    let Some(heaps) = Bounds::of(HEAP, &region.constraints).as_run() else { return Some(Vec::new()) };
    let for_heaps = |heaps: Run, region: Region| {
        let binding = region.binding;
        let mut groups = Vec::new();
        for Allowed { leaving, amounts, repeats } in allowed_by(&by_amount(region)?)? {
            if !amounts.is_empty() && amounts.low < leaving.leaves.least_amount().into() {
                return None;
            }
            let source = match repeats {
                Repeats::Once => Some(2 * binding),
                Repeats::Swapped => Some(2 * binding + 1),
                Repeats::Unknown => None,
            };
            groups.extend(amounts.as_run().map(|amounts| Group { heaps, amounts, leaving, source }));
        }
        Some(groups)
    };
    for_heaps(Run::ALL, region.clone()).or_else(|| {
        let mut wider = region.clone();
        wider.constraints.retain(|constraint| constraint.unknowns().ne([HEAP]));
        for_heaps(heaps, wider)
    })
}

/// The constraints of a region on the amount and on the one or two sizes that it leaves.
fn by_amount(mut region: Region) -> Option<Vec<Affine>> {
    let heap = Affine::unknown(HEAP);
    let mut balance = heap.plus(-1, &Affine::unknown(AMOUNT))?;
    // The results become equations.
    for (result, size) in region.results.iter_mut().zip([FIRST, SECOND].map(Affine::unknown)) {
        *result = result.plus(-1, &size)?;
        balance = balance.plus(-1, &size)?;
    }
    region.constraints.push(heap);
    region.eliminate(HEAP, &balance)?;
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
    let least = leaves.least_rest().into();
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

/// What a region with two sizes can leave.
fn splits(constraints: &[Affine]) -> Option<Vec<Allowed>> {
    let amounts = Bounds::of(AMOUNT, constraints);
    if amounts.is_empty() {
        return Some(Vec::new());
    }
    if amounts.low < 0 {
        return None;
    }
    let lines = lines_between_sizes(constraints, amounts)?;
    let holds = |x: i64, y: i64| {
        let at_sizes = |line: &Affine| i128::from(line.coefficient(FIRST) * x + line.coefficient(SECOND) * y);
        lines.iter().all(|line| at_sizes(line) + line.constant >= 0)
    };
    // Each line bounds x, y, x + y or x - y by a small number, so the far rests only repeat the last two of these.
    let rests = 1..=4 * lines.iter().map(|line| line.constant.abs() as i64).max().unwrap_or(0) + 12;
    let allowed = |smaller: i64, rest: i64| holds(smaller, rest - smaller) || holds(rest - smaller, smaller);
    let pairs = || rests.clone().flat_map(|rest| (1..=rest / 2).map(move |smaller| (smaller, rest)));
    let unequal = all_or_none(
        pairs().filter(|&(smaller, rest)| 2 * smaller < rest).map(|(smaller, rest)| allowed(smaller, rest)),
    )?;
    let equal = all_or_none(
        pairs().filter(|&(smaller, rest)| 2 * smaller == rest).map(|(smaller, rest)| allowed(smaller, rest)),
    )?;
    if equal && !unequal {
        return None;
    }
    let mut found = Vec::new();
    let mut add = |is_allowed: bool, leaves, empty_heaps, repeats| {
        found.extend(is_allowed.then_some(Allowed { leaving: Leaving { leaves, empty_heaps }, amounts, repeats }));
    };
    add(holds(0, 0), Leaves::Nothing, 2, Repeats::Once);
    add(unequal, if equal { Leaves::Two } else { Leaves::TwoUnequal }, 0, Repeats::Unknown);
    let empty_first = all_or_none(rests.clone().map(|rest| holds(0, rest)));
    let empty_second = all_or_none(rests.clone().map(|rest| holds(rest, 0)));
    if let Some((empty_first, empty_second)) = empty_first.zip(empty_second) {
        add(empty_first, Leaves::One, 1, Repeats::Once);
        add(empty_second, Leaves::One, 1, Repeats::Swapped);
    } else {
        add(all_or_none(rests.map(|rest| allowed(0, rest)))?, Leaves::One, 1, Repeats::Unknown);
    }
    Some(found)
}

/// The constraints that tell pairs of sizes apart, if they are simple and the same for all the amounts.
fn lines_between_sizes(constraints: &[Affine], amounts: Bounds) -> Option<Vec<Affine>> {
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
    Some(lines)
}

fn all_or_none(mut truths: impl Iterator<Item = bool>) -> Option<bool> {
    let first = truths.next()?;
    truths.all(|truth| truth == first).then_some(first)
}
