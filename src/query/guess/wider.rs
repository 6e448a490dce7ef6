//! What lies beyond the values of a loop or an axis: more of a range, and longer lists with larger elements.

use std::collections::BTreeSet;

use crate::formula::FEW_MEMBERS;
use crate::position::Progression;

/// The most lists of one length that a ring adds.
const LISTS_PER_LENGTH: usize = 300;
/// A collection with a longer list is not extended.
const LONGEST_LIST: usize = 64;

/// How much is added to the sample, up to and including one ring.
#[derive(Clone, Copy)]
struct Growth {
    /// To a range: this many eighths of its members, and at least `members`.
    eighths: u128,
    members: u128,
    lengths: u128,
}

const GROWTH: [Growth; 5] = [
    Growth { eighths: 0, members: 0, lengths: 0 },
    Growth { eighths: 1, members: 1, lengths: 1 },
    Growth { eighths: 4, members: 3, lengths: 2 },
    Growth { eighths: 8, members: 8, lengths: 4 },
    Growth { eighths: 24, members: 24, lengths: 8 },
];

/// A layer of cells around the sample.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    /// Indices of [`GROWTH`]: the cells before the ring, and with it.
    inner: usize,
    outer: usize,
    /// Whether it extends just the ranges with a few members, or just the others.
    pub widens_short_ranges: bool,
}

/// A range before a ring and with it.
pub(super) struct Widened {
    pub known: Progression,
    pub whole: Progression,
}

impl Widened {
    pub(super) fn added(&self) -> Progression {
        self.whole.slice(self.known.len..self.whole.len)
    }
}

impl Ring {
    /// Nearest first.
    pub(super) const ALL: [Ring; 5] = [
        Ring { inner: 0, outer: 1, widens_short_ranges: false },
        Ring { inner: 1, outer: 2, widens_short_ranges: false },
        Ring { inner: 2, outer: 3, widens_short_ranges: false },
        Ring { inner: 3, outer: 4, widens_short_ranges: false },
        Ring { inner: 0, outer: 2, widens_short_ranges: true },
    ];

    /// A range whose start follows another variable is short only by accident.
    pub(super) fn range(self, range: Progression, start_varies: bool) -> Widened {
        let is_short = range.len <= FEW_MEMBERS as u128 && !start_varies;
        let is_fixed = range.len == 0 || range.len == 1 && !start_varies;
        let extra = |growth: Growth| if is_fixed { 0 } else { (range.len * growth.eighths / 8).max(growth.members) };
        self.widen(range, is_short, extra)
    }

    fn widen(self, range: Progression, is_short: bool, extra: impl Fn(Growth) -> u128) -> Widened {
        let room = Progression::through(range.first, i64::MAX, range.step).len;
        let grown = |level: usize| {
            let extra = if is_short == self.widens_short_ranges { extra(GROWTH[level]) } else { 0 };
            Progression { len: (range.len + extra).min(room), ..range }
        };
        Widened { known: grown(self.inner), whole: grown(self.outer) }
    }

    /// Some more lists of the same kind, smallest first. There are none unless `lists` holds every list of some kind:
    /// a collection with gaps may follow a rule that cannot be seen here.
    pub(super) fn lists(self, lists: &BTreeSet<Vec<i64>>) -> Vec<Vec<i64>> {
        let elements: BTreeSet<i64> = lists.iter().flatten().copied().collect();
        let lengths: BTreeSet<i64> = lists.iter().map(|list| list.len() as i64).collect();
        let is_complete = |order: &Order| {
            let counts = lengths.iter().map(|&length| order.count(elements.len() as u128, length as u128));
            lists.iter().all(|list| list.len() <= LONGEST_LIST && order.admits(list))
                && counts.fold(0, u128::saturating_add) == lists.len() as u128
        };
        let (Some(order), Some(elements), Some(lengths)) =
            (Order::ALL.into_iter().find(is_complete), evenly_spaced(&elements), evenly_spaced(&lengths))
        else {
            return Vec::new();
        };
        let wider = self.range(elements, false);
        let longer = self.widen(lengths, lengths.len == 1, |growth| growth.lengths);
        let mut added = BTreeSet::new();
        for length in longer.added().members().filter(|&length| length <= 2 * LONGEST_LIST as i64) {
            added.extend(order.some_lists(elements, length as usize));
            // Sorted and rising lists are rare among all lists, and are where the pattern of a sample often ends.
            for stricter in Order::ALL.into_iter().filter(|&other| other >= order) {
                added.extend(stricter.some_lists(wider.whole, length as usize));
            }
        }
        for length in lengths.members() {
            let is_new = |list: &Vec<i64>| list.iter().max().copied() > wider.known.last();
            added.extend(order.some_lists(wider.whole, length as usize).filter(is_new));
        }
        let mut added: Vec<Vec<i64>> = added.into_iter().collect();
        // The bits that a list takes to write, which is about how costly its position is.
        added.sort_by_cached_key(|list| list.iter().map(|x| 65 - x.unsigned_abs().leading_zeros()).sum::<u32>());
        added
    }
}

fn evenly_spaced(numbers: &BTreeSet<i64>) -> Option<Progression> {
    let first = *numbers.first()?;
    let step = numbers.iter().nth(1).map_or(Some(1), |second| second.checked_sub(first))?;
    let range = Progression { first, step, len: numbers.len() as u128 };
    range.members().eq(numbers.iter().copied()).then_some(range)
}

/// How the elements of a list follow each other. Each admits only lists that the one before it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Any,
    Sorted,
    Rising,
}

impl Order {
    const ALL: [Order; 3] = [Self::Any, Self::Sorted, Self::Rising];

    fn admits(self, list: &[i64]) -> bool {
        match self {
            Self::Any => true,
            Self::Sorted => list.is_sorted(),
            Self::Rising => list.is_sorted_by(|a, b| a < b),
        }
    }

    /// How many lists there are of this length. It is too low where it would overflow.
    fn count(self, elements: u128, length: u128) -> u128 {
        (0..length).fold(1, |count: u128, chosen| match self {
            Self::Any => count.saturating_mul(elements),
            Self::Sorted => count.saturating_mul(elements + chosen) / (chosen + 1),
            Self::Rising => count.saturating_mul(elements.saturating_sub(chosen)) / (chosen + 1),
        })
    }

    /// A fixed scattering of lists, which may repeat.
    fn some_lists(self, elements: Progression, length: usize) -> impl Iterator<Item = Vec<i64>> {
        let mut state = length as u64;
        let mut below = move |end: u128| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (u128::from(state >> 32) % end) as u64
        };
        // A rising list is a sorted one with each element moved up by its place.
        let spread = if self == Self::Rising { length.saturating_sub(1) as u128 } else { 0 };
        let choices = elements.len.saturating_sub(spread);
        (0..if choices == 0 { 0 } else { LISTS_PER_LENGTH }).map(move |_| {
            let mut indices: Vec<u64> = (0..length).map(|_| below(choices)).collect();
            if self != Self::Any {
                indices.sort_unstable();
            }
            let shift = |place: u64| if self == Self::Rising { place } else { 0 };
            indices.into_iter().zip(0..).map(|(index, place)| elements.get(index + shift(place))).collect()
        })
    }
}
