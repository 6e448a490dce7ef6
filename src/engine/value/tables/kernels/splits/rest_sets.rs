//! For each rest and number of parts, the set of values that its splits reach.
//!
//! A split in `k` parts is a smallest part and a split of what remains in `k - 1`. So each set is a union of earlier
//! sets, each xored with one value, and no partition is ever listed.

use super::super::pages::{PAGE, pack};
use super::super::rules::Leaves;
use super::super::storage::{Value, grow, held};
use super::for_each_xor;
use crate::base::budget::{Budget, Stop};

#[derive(Debug, Default)]
pub(super) struct RestSets {
    /// The splits in two unequal parts, then those in 3 parts, in 4, and so on.
    layers: Vec<Layer>,
    marks: Vec<u8>,
    /// One union for each value of the low six bits of the smallest part's value.
    unions: Vec<u64>,
    newest: Vec<u64>,
}

/// The sets of the rests from 0 on, end to end and without their empty last pages.
#[derive(Debug, Default)]
struct Layer {
    pages: Vec<u64>,
    ends: Vec<usize>,
}

impl Layer {
    #[inline]
    fn set(&self, rest: usize) -> &[u64] {
        &self.pages[rest.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[rest]]
    }

    fn push(&mut self, set: &[u64], budget: &Budget) -> Result<(), Stop> {
        let used = set.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1);
        budget.reserve(&mut self.pages, used)?;
        budget.reserve(&mut self.ends, 1)?;
        self.pages.extend_from_slice(&set[..used]);
        self.ends.push(self.pages.len());
        Ok(())
    }
}

impl RestSets {
    /// Computes the sets for `leaves` of every rest up to the next heap. `ceiling` is a power of two above every value.
    pub(super) fn catch_up<V: Value>(
        &mut self,
        values: &[V],
        ceiling: usize,
        leaves: Leaves,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let pages = ceiling.div_ceil(PAGE);
        for layer in 0..=layer_of(leaves) {
            if layer == self.layers.len() {
                self.layers.push(Layer::default());
            }
            for rest in self.layers[layer].ends.len()..=values.len() {
                self.newest.clear();
                if layer == 0 {
                    budget.spend((rest + pages) as u64)?;
                    self.split_in_two(values, rest, pages, budget)?;
                } else {
                    budget.spend(((rest + PAGE) * pages) as u64)?;
                    self.split_in_many(values, rest, layer + 2, pages, budget)?;
                }
                self.layers[layer].push(&self.newest, budget)?;
            }
        }
        Ok(())
    }

    /// One page of the values that `rest` reaches.
    #[inline]
    pub(super) fn page(&self, leaves: Leaves, rest: usize, page: usize) -> u64 {
        let equal_halves = leaves == Leaves::Two && page == 0 && has_equal_halves(rest);
        self.layers[layer_of(leaves)].set(rest).get(page).copied().unwrap_or(0) | u64::from(equal_halves)
    }

    pub(super) fn bytes(&self) -> usize {
        let layers: usize = self.layers.iter().map(|layer| held(&layer.pages) + held(&layer.ends)).sum();
        layers + held(&self.marks) + held(&self.unions) + held(&self.newest)
    }

    fn split_in_two<V: Value>(&mut self, values: &[V], rest: usize, pages: usize, budget: &Budget) -> Result<(), Stop> {
        self.marks.clear();
        grow(&mut self.marks, pages * PAGE, 0, budget)?;
        let marks = &mut self.marks[..];
        for_each_xor(values, rest, true, |value| marks[value] = 1);
        self.newest.extend(marks.as_chunks().0.iter().map(pack));
        Ok(())
    }

    fn split_in_many<V: Value>(
        &mut self,
        values: &[V],
        rest: usize,
        parts: usize,
        pages: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.unions.clear();
        grow(&mut self.unions, PAGE * pages, 0, budget)?;
        // An xor's high bits only reorder whole pages. Its low bits cost more, so they are applied once, afterwards.
        for (smallest, value) in values.iter().enumerate().take(rest / parts + 1).skip(1) {
            let (high, low) = (value.index() / PAGE, value.index() % PAGE);
            let union = &mut self.unions[low * pages..][..pages];
            for (page, bits) in self.layers[parts - 3].set(rest - smallest).iter().enumerate() {
                union[page ^ high] |= bits;
            }
            union[high] |= u64::from(parts == 3 && has_equal_halves(rest - smallest));
        }
        self.newest.resize(pages, 0);
        for (low, union) in self.unions.chunks(pages).enumerate() {
            for (newest, &bits) in self.newest.iter_mut().zip(union).filter(|(_, bits)| **bits != 0) {
                *newest |= xor_each(bits, low);
            }
        }
        Ok(())
    }
}

fn layer_of(leaves: Leaves) -> usize {
    if let Leaves::Many(parts) = leaves { parts - 2 } else { 0 }
}

fn has_equal_halves(rest: usize) -> bool {
    rest > 0 && rest.is_multiple_of(2)
}

/// Xors every value on a page with `low`, which is less than 64: each bit of it swaps neighbouring runs of bits.
fn xor_each(mut bits: u64, low: usize) -> u64 {
    for run in [1, 2, 4, 8, 16, 32] {
        let lower_runs = u64::MAX / ((1 << run) + 1);
        if low & run != 0 {
            bits = (bits & lower_runs) << run | (bits >> run) & lower_runs;
        }
    }
    bits
}
