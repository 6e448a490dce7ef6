//! A game on one heap, with a naive solver to check the kernels against.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;

use super::super::HeapTable;
use super::super::combined::Kernels;
use super::super::vector::Vectors;
use crate::base::budget::{Budget, Stop};
use crate::shape::{HeapRules, Leaves, Take};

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
}

impl Game {
    pub(super) fn with(mut self, leaves: Leaves, amounts: impl IntoIterator<Item = usize>) -> Self {
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for amount in amounts.into_iter().filter(|&amount| amount > 0 || leaves > Leaves::One).collect::<BTreeSet<_>>()
        {
            match runs.last_mut() {
                Some(run) if run.end() + 1 == amount => *run = *run.start()..=amount,
                _ => runs.push(amount..=amount),
            }
        }
        self.takes.push(Take { leaves, amounts: runs });
        self
    }

    pub(super) fn subtraction(amounts: impl IntoIterator<Item = usize> + Clone) -> Self {
        Self::default().with(Leaves::Nothing, amounts.clone()).with(Leaves::One, amounts)
    }

    /// The digits start with the one before the point.
    pub(super) fn octal(digits: &[usize]) -> Self {
        let kinds = [Leaves::Nothing, Leaves::One, Leaves::Two, Leaves::Many(3)].into_iter().enumerate();
        kinds.fold(Self::default(), |game, (bit, leaves)| {
            game.with(leaves, (0..digits.len()).filter(|&amount| digits[amount] >> bit & 1 != 0))
        })
    }

    /// The rules with no amount that `end` heaps do not need.
    fn rules_below(&self, end: usize) -> HeapRules {
        let clip = |take: &Take| {
            let runs = take.amounts.iter().filter(|run| *run.start() < end);
            Take { leaves: take.leaves, amounts: runs.map(|run| *run.start()..=(end - 1).min(*run.end())).collect() }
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
        table.extend(end, rules, &mut windows, budget)
    }

    pub(super) fn naive(&self, end: usize) -> Vec<u32> {
        let mut values = if self.prefix.is_empty() { vec![0] } else { self.prefix.clone() };
        let mut seen_at = vec![0; 1 << 16];
        for heap in values.len()..end {
            let mut mark = |value: u32| seen_at[value as usize] = heap;
            self.windows.iter().flat_map(|window| window(heap)).for_each(|target| mark(values[target]));
            for take in &self.takes {
                for amount in take.amounts.iter().cloned().flatten().take_while(|&amount| amount <= heap) {
                    let rest = heap - amount;
                    match take.leaves {
                        Leaves::Nothing if rest == 0 => mark(0),
                        Leaves::Nothing => {}
                        Leaves::One => partitions(&values, rest, 1, 1, 0, &mut mark),
                        Leaves::Two => (1..rest / 2 + 1).for_each(|part| mark(values[part] ^ values[rest - part])),
                        Leaves::TwoUnequal => {
                            (1..rest.div_ceil(2)).for_each(|part| mark(values[part] ^ values[rest - part]));
                        }
                        Leaves::Many(parts) => partitions(&values, rest, parts, 1, 0, &mut mark),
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
                *table.kernels = Kernels::new(vectors);
                table
            };
            let (mut table, mut resume_at, clipped) = (start(&self.prefix), rng.usize(..2 * end), rng.bool());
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
            let wrong = (0..end).find(|&heap| table.get(heap) != expected[heap]);
            assert_eq!(wrong, None, "{vectors:?} on {:?}", self.rules());
            sparse &= table.kernels.sparse.is_running();
        }
        sparse
    }
}

fn partitions(values: &[u32], rest: usize, parts: usize, least: usize, xor: u32, mark: &mut impl FnMut(u32)) {
    if parts > 1 {
        (least..=rest / parts)
            .for_each(|part| partitions(values, rest - part, parts - 1, part, xor ^ values[part], mark));
    } else if rest >= least {
        mark(xor ^ values[rest]);
    }
}

pub(super) fn contents(table: &HeapTable) -> Vec<u32> {
    let mut values = Vec::new();
    table.copy_into(0..table.len(), &mut values);
    values
}
