//! Heaps that need no search of their own, at any size.
//!
//! In a subtraction game every heap of value 0 that has a move has one to the value 1 (Ferguson's pairing). So each
//! heap equals the Nim heap of its normal value in misère play too, and `take L..=R` keeps its closed form.

use std::rc::Rc;

use super::labels::PartLabel;
use crate::base::problem::Fallible;
use crate::engine::Engine;
use crate::engine::value::tables::Interval;
use crate::position::{Instance, Part};
use crate::shape::{HeapShape, Leaves, Shape};

/// Smaller heaps are searched, and larger ones are answered from a repeat among these.
const LAST_SEARCHED: i64 = 1 << 16;
/// The most options that are looked at for a repeat.
const REPEAT_WORK: usize = 1 << 24;

/// Heaps from `start` on have the labels of those `length` larger.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    start: i64,
    length: i64,
}

impl Engine {
    pub(super) fn label_without_search<L: PartLabel>(&mut self, part: Part) -> Fallible<Option<L>> {
        if let Some(interval) = self.as_interval(part.instance)? {
            return Ok(Some(L::of_nim_heap(&self.misere, interval.value(part.at[0] as u64))));
        }
        let &[heap @ LAST_SEARCHED..=i64::MAX] = part.at else { return Ok(None) };
        let repeat = match L::marks(&mut self.misere).repeats.get(&part.instance.id) {
            Some(&known) => known,
            None => self.find_repeat::<L>(part.instance)?,
        };
        L::marks(&mut self.misere).repeats.insert(part.instance.id, repeat);
        let Some(Repeat { start, length }) = repeat else { return Ok(None) };
        self.label_of_part(Part { at: &[start + (heap - start) % length], ..part }).map(Some)
    }

    pub(super) fn as_interval(&mut self, game: &Rc<Instance>) -> Fallible<Option<Interval>> {
        if game.game.is_none() {
            return Ok(Some(Interval::NIM));
        }
        Ok(self.misere_shape(game)?.and_then(HeapShape::interval).map(Interval::new))
    }

    fn misere_shape(&mut self, game: &Rc<Instance>) -> Fallible<Option<&HeapShape>> {
        if game.loopy || game.may_win || game.dimensions != 1 {
            return Ok(None);
        }
        Ok(if let Shape::Heap(shape) = &self.analysis(game)?.shape { Some(shape) } else { None })
    }

    /// Without splitting, a heap above the largest amount is decided by that many heaps before it. Once such a
    /// stretch of labels repeats, so does all that follows.
    fn find_repeat<L: PartLabel>(&mut self, game: &Rc<Instance>) -> Fallible<Option<Repeat>> {
        let Some(rules) = self.misere_shape(game)?.and_then(HeapShape::finite) else { return Ok(None) };
        if rules.takes.iter().any(|take| take.leaves > Leaves::One) {
            return Ok(None);
        }
        let runs = || rules.takes.iter().flat_map(|take| &take.amounts);
        let reach = runs().map(|run| *run.end()).max().unwrap_or(0).max(1);
        let amounts = runs().fold(1, |count: usize, run| count.saturating_add(run.end() - run.start() + 1));
        let last = (REPEAT_WORK / amounts).min(LAST_SEARCHED as usize);
        let (mut labels, mut len) = (Vec::<L>::new(), reach.saturating_mul(2).saturating_add(2));
        while len <= last && len > labels.len() {
            for heap in labels.len()..len {
                labels.push(self.label_of_part(Part { instance: game, at: &[heap as i64] })?);
            }
            let latest = len - reach;
            if let Some(start) = (1..latest).rfind(|&start| labels[start..start + reach] == labels[latest..]) {
                return Ok(Some(Repeat { start: start as i64, length: (latest - start) as i64 }));
            }
            len = last.min(2 * len);
        }
        Ok(None)
    }
}
