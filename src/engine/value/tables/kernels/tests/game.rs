//! A game on one heap, with a naive solver to check the kernels against.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;

use super::super::HeapTable;
use super::super::combined::Kernels;
use super::super::vector::Vectors;
use crate::base::budget::{Budget, Stop};
use crate::shape::{Counts, HeapRules, Leaves, Run, Take};

pub(super) type Window = fn(usize) -> Range<usize>;

pub(super) const WINDOWS: [Window; 6] = [
    |n| n - n / 2..n,
    |n| n / 3..n / 2,
    |n| n.saturating_sub(n.isqrt())..n,
    |n| n * 7919 % 101 * n / 101..n * 104_729 % 103 * n / 103,
    |n| if n % 5 == 0 { 0..0 } else { n.saturating_sub(9)..n - 1 },
    |n| 0..n.min(3),
];

#[derive(Debug, Default)]
pub(super) struct Game {
    /// Values that are given rather than computed. The kernels must be right whatever a table starts with.
    pub prefix: Vec<u32>,
    pub takes: Vec<Take>,
    pub windows: Vec<Window>,
    pub holes: BTreeSet<usize>,
    /// Heaps that have one more option, with its value.
    pub extras: BTreeMap<usize, u32>,
}

/// What the naive table has for a hole.
const HOLE: u32 = u32::MAX;

pub(super) fn many(fewest: u64, most: u64, unequal: bool) -> Leaves {
    Leaves::Many(Counts { parts: Run::new(fewest, most), unequal })
}

impl Game {
    pub(super) fn with(mut self, leaves: Leaves, amounts: impl IntoIterator<Item = usize>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for amount in amounts.into_iter().filter(|&amount| amount > 0 || leaves > Leaves::One).collect::<BTreeSet<_>>()
        {
            match runs.last_mut() {
                Some(run) if run.last + 1 == amount as u64 => run.last += 1,
                _ => runs.push(Run::new(amount as u64, amount as u64)),
            }
        }
        self.takes.extend((!runs.is_empty()).then_some(Take { leaves, amounts: runs }));
        self
    }

    pub(super) fn subtraction(amounts: impl IntoIterator<Item = usize> + Clone) -> Self {
        Self::default().with(Leaves::Nothing, amounts.clone()).with(Leaves::One, amounts)
    }

    /// The digits start with the one before the point.
    pub(super) fn octal(digits: &[usize]) -> Self {
        let kinds = [Leaves::Nothing, Leaves::One, Leaves::Two, many(3, 3, false)].into_iter().enumerate();
        kinds.fold(Self::default(), |game, (bit, leaves)| {
            game.with(leaves, (0..digits.len()).filter(|&amount| digits[amount] >> bit & 1 != 0))
        })
    }

    /// The rules with no amount that `end` heaps do not need.
    fn rules_below(&self, end: usize) -> HeapRules {
        let clip = |take: &Take| {
            let runs = take.amounts.iter().filter_map(|run| run.within(Run::new(0, (end as u64).checked_sub(1)?)));
            Take { leaves: take.leaves, amounts: runs.collect() }
        };
        let takes = self.takes.iter().map(clip).filter(|take| !take.amounts.is_empty()).collect();
        HeapRules { takes, windows: self.windows.len() }
    }

    pub(super) fn rules(&self) -> HeapRules {
        HeapRules { takes: self.takes.clone(), windows: self.windows.len() }
    }

    pub(super) fn extend(
        &self,
        table: &mut HeapTable,
        end: usize,
        rules: &HeapRules,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut windows = |heap: usize, ranges: &mut [Range<usize>]| {
            ranges.iter_mut().zip(&self.windows).for_each(|(range, window)| *range = window(heap));
            true
        };
        while table.len() < end {
            let heap = table.len();
            let next = self.holes.range(heap + 1..).chain(self.extras.range(heap + 1..).map(|extra| extra.0)).min();
            let stop = next.map_or(end, |&next| next.min(end));
            match self.extras.get(&heap) {
                _ if self.holes.contains(&heap) => table.add_holes(heap..heap + 1, budget)?,
                Some(&value) => table.extend(stop, rules, &mut windows, &[value], budget)?,
                None => table.extend(stop, rules, &mut windows, &[], budget)?,
            }
        }
        Ok(())
    }

    pub(super) fn naive(&self, end: usize) -> Vec<u32> {
        let mut values = if self.prefix.is_empty() { vec![0] } else { self.prefix.clone() };
        let mut seen_at = vec![0; 1 << 16];
        for heap in values.len()..end {
            if self.holes.contains(&heap) {
                values.push(HOLE);
                continue;
            }
            let mut mark = |value: u32| seen_at.get_mut(value as usize).into_iter().for_each(|seen| *seen = heap);
            self.windows.iter().flat_map(|window| window(heap)).for_each(|target| mark(values[target]));
            self.extras.get(&heap).into_iter().for_each(|&value| mark(value));
            for take in &self.takes {
                let Counts { parts, unequal } = take.leaves.counts();
                let amounts = take.amounts.iter().flat_map(|run| run.first..=run.last);
                for rest in amounts.map_while(|amount| heap.checked_sub(amount as usize)) {
                    for parts in parts.first..=parts.last.min(rest as u64) {
                        Partitions { values: &values, gap: unequal.into() }.each(rest, parts as usize, 1, 0, &mut mark);
                    }
                }
            }
            values.push(seen_at.iter().position(|&seen| seen != heap).unwrap() as u32);
        }
        values
    }

    /// Checks both vector paths, in uneven steps and through a resume. Says whether the sparse kernel ran to the end.
    pub(super) fn check(&self, end: usize, rng: &mut Rng) -> bool {
        let expected = self.naive(end);
        let mut sparse = true;
        for vectors in [Vectors::Portable, Vectors::detect()] {
            let start = |prefix: &[u32]| {
                let mut table = HeapTable::resume(prefix);
                *table.kernels = Kernels::new(vectors, None);
                for &hole in self.holes.range(..prefix.len()) {
                    table.add_holes(hole..hole + 1, &Budget::default()).unwrap();
                }
                table
            };
            let mut table = start(&self.prefix);
            let mut resume_at = rng.usize(..2 * end);
            let clipped = rng.bool();
            while table.len() < end {
                if table.len() >= resume_at {
                    (table, resume_at) = (start(&contents(&table)), usize::MAX);
                }
                let longest_step = [3, 70, end / 2][rng.usize(..3)];
                let next = end.min(table.len() + rng.usize(..=longest_step));
                let rules = if clipped { self.rules_below(next) } else { self.rules() };
                self.extend(&mut table, next, &rules, &Budget::default()).unwrap();
                assert_eq!(table.len(), next);
            }
            let wrong = (0..end).find(|&heap| ![table.get(heap), HOLE].contains(&expected[heap]));
            assert_eq!(wrong, None, "{vectors:?} on {:?} without {:?}", self.rules(), self.holes);
            sparse &= table.kernels.sparse.is_running();
        }
        sparse
    }
}

struct Partitions<'a> {
    values: &'a [u32],
    /// Each part is at least this much above the one before.
    gap: usize,
}

impl Partitions<'_> {
    fn each(&self, rest: usize, parts: usize, least: usize, xor: u32, mark: &mut impl FnMut(u32)) {
        match parts {
            0 if rest == 0 => mark(xor),
            1 if rest >= least && self.values[rest] != HOLE => mark(xor ^ self.values[rest]),
            0 | 1 => {}
            _ => {
                for part in (least..=rest / parts).filter(|&part| self.values[part] != HOLE) {
                    self.each(rest - part, parts - 1, part + self.gap, xor ^ self.values[part], mark);
                }
            }
        }
    }
}

pub(super) fn contents(table: &HeapTable) -> Vec<u32> {
    let mut values = Vec::new();
    table.copy_into(0..table.len(), &mut values);
    values
}
