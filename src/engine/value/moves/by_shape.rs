//! Finds a heap's options of one value from its game's shape and table, without the successor generator.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::listing::OPTION_STEPS;
use super::{Allowance, Hunt, Least};
use crate::base::budget::{Budget, Stop};
use crate::base::problem::Fallible;
use crate::engine::Engine;
use crate::engine::value::known::Known;
use crate::engine::value::tables::{Heaps, Method};
use crate::flat::{FlatGame, Piece, Target, Term};
use crate::position::{Part, Position};
use crate::shape::{HeapRules, Leaves};

/// An index is built once the scans have read the table this many times over.
const SCANS_PER_INDEX: u64 = 8;

/// An option's heaps in ascending order.
type Heapful = SmallVec<[u64; 2]>;

/// A table's heaps by value, for sums of very many heaps.
#[derive(Debug, Default)]
pub(super) struct ValueIndex {
    steps_without: u64,
    /// Pairs of a value and a heap, sorted. Empty until it is worth building.
    sorted: Vec<(u32, u32)>,
}

impl ValueIndex {
    fn count_scan(&mut self, steps: u64, heaps: &Heaps, budget: &Budget) {
        self.steps_without += steps;
        let table = heaps.table();
        let is_due = self.sorted.is_empty() && self.steps_without > SCANS_PER_INDEX * table.len() as u64;
        if is_due && budget.reserve(&mut self.sorted, table.len()).is_ok() {
            self.sorted.extend((0..table.len()).map(|heap| (table.get(heap), heap as u32)));
            self.sorted.sort_unstable();
        }
    }

    fn with_value(&self, value: u64) -> Option<&[(u32, u32)]> {
        let end_of = |value| self.sorted.partition_point(|pair| u64::from(pair.0) < value);
        (!self.sorted.is_empty()).then(|| &self.sorted[end_of(value)..end_of(value + 1)])
    }

    fn is_above_every_xor(&self, value: u64) -> bool {
        self.sorted.last().is_some_and(|largest| value >= (u64::from(largest.0) + 1).next_power_of_two())
    }
}

/// How the rules write a move that leaves no stones, which a shape does not tell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Emptied {
    AsHeap,
    AsNothing,
    BothWays,
}

impl Emptied {
    /// `None` if a rule writes a sum that could hold empty heaps or cancelling pairs, as the shape leaves those out.
    fn of(flat: &FlatGame) -> Option<Self> {
        let (mut as_heap, mut as_nothing) = (false, false);
        for rule in &flat.rules {
            match &rule.target {
                Target::Heaps { count, .. } => as_nothing |= *count == 0,
                Target::Sum(pieces) => match &pieces[..] {
                    [] => as_nothing = true,
                    [Piece::Part { other: None, copies: Term::Const(1), .. }] => as_heap = true,
                    _ => return None,
                },
            }
        }
        Some(match (as_heap, as_nothing) {
            (true, true) => Self::BothWays,
            (true, false) => Self::AsHeap,
            (false, _) => Self::AsNothing,
        })
    }
}

impl Engine {
    /// `None` where only the successor generator can tell.
    pub(super) fn results_by_shape(
        &mut self,
        hunt: &mut Hunt,
        value: u64,
        indexes: &mut HashMap<usize, ValueIndex>,
    ) -> Fallible<Option<Vec<Position>>> {
        let (part, state) = (hunt.part, self.games.state(hunt.part.instance));
        if !matches!(state.method, Method::Interval(_) | Method::Heaps(_))
            || state.method.get(part.at) != Some(Known::Number(value))
        {
            return Ok(None);
        }
        let flat = state.analysis.as_ref().and_then(|analysis| analysis.flat.as_ref());
        let Some(emptied) = flat.map_or(Some(Emptied::AsHeap), Emptied::of) else { return Ok(None) };
        let (heap, allowance) = (part.at[0] as u64, hunt.allowance);
        let mut finds = Finds {
            least: Least::new(hunt.wanted),
            allowance,
            budget: self.budget.clone(),
            emptied,
            has_emptied: false,
        };
        let flow = if let Method::Interval(interval) = state.method {
            let mut options = interval.options_with_value(heap, hunt.target).into_iter().flatten().take(hunt.wanted);
            options.try_for_each(|option| finds.offer_heap(option))
        } else {
            let Some((heaps, shape)) = state.heaps() else { return Ok(None) };
            if shape.finite().is_none() && !heaps.known_rules(shape, &self.budget)? {
                return Ok(None);
            }
            let mut windows = vec![0..0; shape.finite().unwrap_or(heaps.rules()).windows];
            if !windows.is_empty() && !shape.windows(heap as usize, &mut windows) {
                return Ok(None);
            }
            let index = indexes.entry(part.instance.id).or_default();
            let scan = Scan { heaps, index, target: hunt.target, finds: &mut finds };
            let flow = scan.options(heap, shape.finite().unwrap_or(heaps.rules()), &windows);
            index.count_scan(allowance.0 - finds.allowance.0, heaps, &self.budget);
            flow
        };
        if let Break(Some(stop)) = flow {
            return Err(stop.into());
        }
        if finds.has_emptied && emptied == Emptied::BothWays {
            return Ok(None);
        }
        hunt.allowance = finds.allowance;
        finds.least.items.iter().map(|heaps| sum_of(part, heaps)).collect::<Fallible<_>>().map(Some)
    }
}

fn sum_of(like: Part, heaps: &[u64]) -> Fallible<Position> {
    let mut sum = Position::default();
    heaps.iter().for_each(|&heap| sum.push(Part { at: &[heap as i64], ..like }, 1));
    sum.sorted()
}

/// Breaks when the budget or, with `None`, the allowance runs out.
type Going = ControlFlow<Option<Stop>>;

struct Finds {
    least: Least<Heapful>,
    allowance: Allowance,
    budget: Budget,
    emptied: Emptied,
    has_emptied: bool,
}

impl Finds {
    #[inline]
    fn spend(&mut self, steps: u64) -> Going {
        match self.budget.spend(steps) {
            Ok(()) => self.allowance.spend(steps).map_break(|()| None),
            Err(stop) => Break(Some(stop)),
        }
    }

    fn offer(&mut self, heaps: Heapful) -> Going {
        self.least.offer(heaps);
        self.spend(OPTION_STEPS)
    }

    fn offer_heap(&mut self, heap: u64) -> Going {
        self.has_emptied |= heap == 0;
        self.offer(if heap == 0 && self.emptied != Emptied::AsHeap { smallvec![] } else { smallvec![heap] })
    }

    /// Whether an option that starts with these heaps is too late in the order to be wanted.
    #[inline]
    fn is_past(&self, start: &[u64]) -> bool {
        self.least.bar().is_some_and(|bar| start > &bar[..])
    }
}

struct Scan<'a> {
    heaps: &'a Heaps,
    index: &'a ValueIndex,
    target: u64,
    finds: &'a mut Finds,
}

impl Scan<'_> {
    fn options(mut self, heap: u64, rules: &HeapRules, windows: &[Range<usize>]) -> Going {
        if self.index.is_above_every_xor(self.target) {
            return Continue(());
        }
        let matching = self.index.with_value(self.target);
        let has_no_single = matching.is_some_and(|heaps| heaps.first().is_none_or(|first| u64::from(first.1) >= heap));
        // Heaps past the table are not in the index.
        let matching = matching.filter(|_| heap <= self.heaps.table().len() as u64);
        for window in windows.iter().filter(|_| !has_no_single) {
            self.single_heaps(window.start as u64..window.end as u64, matching)?;
        }
        for take in rules.takes.iter().filter(|take| take.leaves > Leaves::One || !has_no_single) {
            let runs = &take.amounts[..take.amounts.partition_point(|run| *run.start() as u64 <= heap)];
            // The largest amounts leave the least, which is what is listed first.
            for run in runs.iter().rev() {
                self.finds.spend(1)?;
                let rests = heap.saturating_sub(*run.end() as u64)..heap - *run.start() as u64 + 1;
                let (count, gap) = match take.leaves {
                    Leaves::Nothing => {
                        self.single_heaps(rests.start..1, matching)?;
                        break;
                    }
                    Leaves::One if self.finds.is_past(&[rests.start.max(1)]) => break,
                    Leaves::One => {
                        self.single_heaps(rests.start.max(1)..rests.end, matching)?;
                        continue;
                    }
                    Leaves::Two => (2, 0),
                    Leaves::TwoUnequal => (2, 1),
                    Leaves::Many(count) => (count as u64, 0),
                };
                for rest in rests {
                    self.finds.spend(1)?;
                    self.splits(&mut Heapful::new(), rest, count, gap, self.target)?;
                }
            }
        }
        Continue(())
    }

    #[inline]
    fn value(&self, heap: u64) -> u64 {
        self.heaps.get(heap).expect("the table holds every heap below one that it holds")
    }

    /// After this many heaps in a row without a find, the period rules out any more.
    fn patience(&self) -> u64 {
        self.heaps.period().map_or(u64::MAX, |period| period.preperiod + period.period + 1)
    }

    fn single_heaps(&mut self, range: Range<u64>, matching: Option<&[(u32, u32)]>) -> Going {
        if let Some(matching) = matching {
            let matching = &matching[matching.partition_point(|pair| u64::from(pair.1) < range.start)..];
            let within = matching.iter().map(|pair| u64::from(pair.1)).take_while(|&heap| heap < range.end);
            return within.take(self.finds.least.wanted).try_for_each(|heap| self.finds.offer_heap(heap));
        }
        let (patience, mut latest, mut found) = (self.patience(), range.start, 0);
        for heap in range {
            if heap - latest > patience || found == self.finds.least.wanted {
                break;
            }
            self.finds.spend(1)?;
            if self.value(heap) == self.target {
                (latest, found) = (heap, found + 1);
                self.finds.offer_heap(heap)?;
            }
        }
        Continue(())
    }

    /// Offers each way to follow `start` with `count` more heaps that add up to `rest`, each at least `gap` above
    /// the one before, and whose values xor to `target`. Gives whether there was one.
    fn splits(
        &mut self,
        start: &mut Heapful,
        rest: u64,
        count: u64,
        gap: u64,
        target: u64,
    ) -> ControlFlow<Option<Stop>, bool> {
        let least = start.last().map_or(1, |last| last + gap);
        let (patience, mut latest, mut has_found) = (self.patience(), least, false);
        for heap in least..=rest.saturating_sub(gap) / count {
            start.push(heap);
            let is_done = heap - latest > patience || self.finds.is_past(start);
            let others = target ^ self.value(heap);
            self.finds.spend(1)?;
            let finds_one = match count {
                _ if is_done => false,
                2 if self.value(rest - heap) != others => false,
                2 => self.finds.offer(start.iter().copied().chain([rest - heap]).collect()).map_continue(|()| true)?,
                _ => self.splits(start, rest - heap, count - 1, gap, others)?,
            };
            start.pop();
            if is_done {
                break;
            }
            if finds_one {
                (latest, has_found) = (heap, true);
            }
        }
        Continue(has_found)
    }
}
