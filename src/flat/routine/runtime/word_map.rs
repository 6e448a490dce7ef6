//! A map from runs of words to a word, which holds the short keys in its buckets.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::base::budget::Budget;

/// No key may be the beginning of another, as short ones are padded.
#[derive(Default)]
pub(super) struct WordMap {
    single: HashMap<i64, i64>,
    double: HashMap<u128, i64>,
    short: HashMap<[i64; 4], i64>,
    long: HashMap<Box<[i64]>, i64>,
}

impl WordMap {
    #[inline]
    pub(super) fn get(&self, key: &[i64]) -> Option<i64> {
        match *key {
            _ if let Some(word) = packed(key) => self.single.get(&word),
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
            _ if let Some(word) = packed(key) => insert(&mut self.single, word, value, budget),
            [a, b] => insert(&mut self.double, pair(a, b), value, budget),
            _ if key.len() <= 4 => insert(&mut self.short, padded(key), value, budget),
            _ => insert(&mut self.long, key.into(), value, budget),
        }
    }
}

/// Up to three small numbers in one word, below their count.
#[inline]
fn packed(key: &[i64]) -> Option<i64> {
    let bits = *[0, 60, 30, 20].get(key.len())?;
    key.iter().try_fold(key.len() as i64, |word, &number| (number >> bits == 0).then_some(word << bits | number))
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
