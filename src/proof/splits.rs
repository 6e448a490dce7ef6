//! The values of the ways to split a total into heaps. A split into more heaps is one heap and the rest.
//!
//! With a saltus, the automaton for all the splits into three can be huge. A proof seldom needs it: that no split has a
//! value is seen without hiding the values of the heaps, and the small values are mostly reached by heaps that cancel.

use super::description::Description;
use super::logic::{Formula, Linear, Relation, Variable};
use super::rules::Destination;

/// Heaps nearly cancel if the value of their sum is below this.
const NEARLY_ZERO: i64 = 16;

/// The variables inside the relations.
const TOTAL: Variable = 0;
const VALUE: Variable = 1;
const HEAP: Variable = 2;
const HEAP_VALUE: Variable = 3;
const REST: Variable = 4;
const REST_VALUE: Variable = 5;

/// For each number of heaps from one.
pub(super) struct Splits(Vec<Split>);

struct Split {
    /// A total, the value of one heap, and that of the rest.
    shares: Relation,
    all: Relation,
    balanced: Relation,
}

impl Splits {
    pub(super) fn new(description: &Description) -> Self {
        let counts = description.logic.moves.iter().filter_map(|played| match played.result {
            Destination::Split { heaps, .. } => Some(heaps),
            Destination::Sum(_) => None,
        });
        let Some(most) = counts.max() else { return Self(Vec::new()) };
        let valued = |body| Relation::new(&[TOTAL, VALUE], body);
        let shared = |body| Relation::new(&[TOTAL, HEAP_VALUE, REST_VALUE], body);
        let one = valued(description.graph.relation.of(&[TOTAL, VALUE]) & !Formula::is(TOTAL, 0));
        let alone = shared(one.of(&[TOTAL, HEAP_VALUE]) & Formula::is(REST_VALUE, 0));
        let mut splits = vec![Split { shares: alone, all: one.clone(), balanced: one.clone() }];
        let beside = |rest: Formula| {
            let adds_up = Linear::sum_of(&[HEAP, REST]).equals(Linear::of(TOTAL));
            shared(Formula::all([one.of(&[HEAP, HEAP_VALUE]), rest, adds_up]))
        };
        let summed = |shares: &Relation| valued(shares.body.clone() & Formula::is_xor(VALUE, HEAP_VALUE, REST_VALUE));
        for heaps in 2..=most {
            let rest = splits[heaps - 2].all.of(&[REST, REST_VALUE]);
            let cancels = rest.clone() & Linear::of(REST_VALUE).below(Linear::number(NEARLY_ZERO));
            let shares = beside(rest);
            let all = summed(&shares);
            let balanced = if heaps == 2 { all.clone() } else { summed(&beside(cancels)) };
            splits.push(Split { shares, all, balanced });
        }
        Self(splits)
    }

    pub(super) fn has_many_heaps(&self) -> bool {
        self.0.len() > 2
    }

    /// The totals and values of all the splits into so many heaps.
    pub(super) fn all(&self, heaps: usize) -> &Relation {
        &self.0[heaps - 1].all
    }

    /// Those of the splits in which all heaps but one nearly cancel, if there are more than two.
    pub(super) fn balanced(&self, heaps: usize) -> &Relation {
        &self.0[heaps - 1].balanced
    }

    /// That some split has the value, with two spare variables left free for the values that make it up.
    pub(super) fn open(&self, heaps: usize, total: Variable, value: Variable, [heap, rest]: [Variable; 2]) -> Formula {
        self.0[heaps - 1].shares.of(&[total, heap, rest]) & Formula::is_xor(value, heap, rest)
    }
}
