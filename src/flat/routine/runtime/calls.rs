//! The remembered results of recursive functions.
//!
//! While a call runs, its key is on the pile with its length above it, as are the keys of some of the calls that have
//! followed it in tail position. They all get its result.

use hashbrown::HashMap;

use super::memory::{Memory, Register};
use super::word_map::WordMap;
use crate::base::budget::Budget;
use crate::flat::routine::Type;
use crate::flat::routine::form::MemoId;
use crate::ir::GameId;

/// Beyond this many calls, a chain remembers half as many of them whenever its length has doubled.
const DENSE_CHAIN: i64 = 1 << 18;

/// What a memo is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::flat::routine) enum Remembered {
    Results { function: usize, arguments: Vec<Type>, result: Type },
    Instances { game: GameId, arguments: Vec<Type> },
}

#[derive(Default)]
pub(in crate::flat::routine) struct Memos {
    ids: HashMap<Remembered, MemoId>,
    maps: Vec<WordMap>,
    /// Those that took a result which may rest on an assumption. A later run would not know that.
    tainted: Vec<MemoId>,
}

impl Memos {
    pub(in crate::flat::routine) fn id(&mut self, purpose: Remembered) -> MemoId {
        *self.ids.entry(purpose).or_insert_with(|| {
            self.maps.push(WordMap::default());
            self.maps.len() - 1
        })
    }

    pub(super) fn map(&mut self, memo: MemoId) -> &mut WordMap {
        &mut self.maps[memo]
    }

    pub(super) fn taint(&mut self, memo: MemoId) {
        if !self.tainted.contains(&memo) {
            self.tainted.push(memo);
        }
    }

    #[inline]
    pub(super) fn forget_tainted(&mut self) {
        while let Some(memo) = self.tainted.pop() {
            self.maps[memo] = WordMap::default();
        }
    }

    /// Whether the result is known. If so it is in the spare register, and the key has left the pile.
    #[inline]
    pub(super) fn recall(&self, memo: MemoId, start: usize, memory: &mut Memory) -> Option<bool> {
        let key = memory.piled(start);
        let Some(result) = self.maps[memo].get(key) else { return memory.push(key.len() as i64).map(|()| false) };
        memory.pop(start);
        memory.set(Register::Spare, result);
        Some(true)
    }

    /// The same for a call that follows so many others in tail position. Its key may go even so.
    #[inline]
    pub(super) fn recall_in_tail(&self, memo: MemoId, start: usize, chain: i64, memory: &mut Memory) -> Option<bool> {
        let mix = |hash: u64, &word: &i64| (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let rarity = memory.piled(start).iter().fold(1, mix).leading_zeros();
        let is_known = self.recall(memo, start, memory)?;
        if rarity < (chain / DENSE_CHAIN * 2 + 1).ilog2() {
            memory.pop(start);
        }
        Some(is_known)
    }

    /// Gives the result to every key from this height of the pile on.
    #[inline]
    pub(super) fn remember(
        &mut self,
        memo: MemoId,
        start: usize,
        result: i64,
        memory: &mut Memory,
        budget: &Budget,
    ) -> Option<()> {
        let mut keys = &*memory.pop(start);
        while let Some(&len) = keys.split_off_last() {
            self.maps[memo].insert(keys.split_off(keys.len() - len as usize..)?, result, budget)?;
        }
        Some(())
    }
}
