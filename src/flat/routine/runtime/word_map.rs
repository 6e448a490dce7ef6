//! A map from runs of words to a word, which holds the short keys in its buckets.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::base::budget::Budget;

const BLOCK: usize = 16;

/// No key may be the beginning of another, as short ones are padded.
#[derive(Default)]
pub(super) struct WordMap {
    single: Neighbourly,
    double: HashMap<u128, i64>,
    short: HashMap<[i64; 4], i64>,
    long: HashMap<Box<[i64]>, i64>,
}

impl WordMap {
    #[inline]
    pub(super) fn get(&self, key: &[i64]) -> Option<i64> {
        match *key {
            _ if let Some(word) = packed(key) => return self.single.get(word),
            [a, b] => self.double.get(&pair(a, b)),
            _ if key.len() <= 4 => self.short.get(&padded(key)),
            _ => self.long.get(key),
        }
        .copied()
    }

    /// `None` if there is no room.
    #[inline]
    pub(super) fn insert(&mut self, key: &[i64], value: i64, budget: &Budget) -> Option<()> {
        match *key {
            _ if let Some(word) = packed(key) => self.single.insert(word, value, budget),
            [a, b] => insert(&mut self.double, pair(a, b), value, budget),
            _ if key.len() <= 4 => insert(&mut self.short, padded(key), value, budget),
            _ => insert(&mut self.long, key.into(), value, budget),
        }
    }
}

/// An open table in which keys that differ only in their lowest bits share a *block*. The calls of a recursion mostly
/// differ by little, and so find their neighbours in the processor's cache.
#[derive(Default)]
struct Neighbourly {
    /// A key and its value. A free slot has the key 0, and the number of slots is a power of two.
    slots: Vec<(i64, i64)>,
    len: usize,
}

impl Neighbourly {
    /// The slot that has the key, or that would get it. There are free slots.
    #[inline]
    fn place(&self, key: i64) -> usize {
        let mixed = (key as u64 / BLOCK as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32) as usize;
        let mut place = hash ^ (key as usize % BLOCK);
        loop {
            place &= self.slots.len() - 1;
            if self.slots[place].0 == key || self.slots[place].0 == 0 {
                return place;
            }
            // An odd stride comes to every slot, and this one takes a whole block to the same next ones.
            place += BLOCK + 1;
        }
    }

    #[inline]
    fn get(&self, key: i64) -> Option<i64> {
        let (held, value) = (self.len > 0).then(|| self.slots[self.place(key)])?;
        (held == key).then_some(value)
    }

    #[inline]
    fn insert(&mut self, key: i64, value: i64, budget: &Budget) -> Option<()> {
        if 8 * self.len >= 5 * self.slots.len() {
            self.grow(budget)?;
        }
        let place = self.place(key);
        self.len += usize::from(self.slots[place].0 == 0);
        self.slots[place] = (key, value);
        Some(())
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Option<()> {
        let slots = (2 * self.slots.len()).max(2 * BLOCK);
        budget.require(slots as u128, size_of::<(i64, i64)>()).ok()?;
        for (key, value) in std::mem::replace(&mut self.slots, vec![(0, 0); slots]) {
            if key != 0 {
                let place = self.place(key);
                self.slots[place] = (key, value);
            }
        }
        Some(())
    }
}

/// Up to three small numbers in one word, below their count plus one. So it is never 0.
#[inline]
fn packed(key: &[i64]) -> Option<i64> {
    let bits = *[0, 60, 30, 20].get(key.len())?;
    key.iter().try_fold(key.len() as i64 + 1, |word, &number| (number >> bits == 0).then_some(word << bits | number))
}

fn pair(a: i64, b: i64) -> u128 {
    u128::from(a as u64) << 64 | u128::from(b as u64)
}

fn padded(key: &[i64]) -> [i64; 4] {
    std::array::from_fn(|place| key.get(place).copied().unwrap_or(0))
}

#[inline]
fn insert<K: Hash + Eq>(map: &mut HashMap<K, i64>, key: K, value: i64, budget: &Budget) -> Option<()> {
    if map.len() == map.capacity() {
        budget.require(3 * map.len() as u128, size_of::<(K, i64)>()).ok()?;
        map.try_reserve(1).ok()?;
    }
    map.insert(key, value);
    Some(())
}
