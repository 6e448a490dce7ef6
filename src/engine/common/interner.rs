//! Stores each distinct slice once, and numbers them from 0.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::budget::{Budget, Stop};

/// The index is in pieces so that growing one is too quick to hold up a cancellation.
const SHARDS: usize = 256;

#[derive(Clone, Copy)]
struct Slot {
    id: u32,
    /// Kept so that a shard can grow without reading the slices.
    hash: u32,
}

pub(crate) struct Interner<T> {
    items: Vec<T>,
    /// Where each slice starts, and then where the last one ends.
    starts: Vec<usize>,
    shards: Vec<HashTable<Slot>>,
    hasher: DefaultHashBuilder,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// The empty slice is there from the start, with the number 0.
    pub(crate) fn new() -> Self {
        let shards = vec![HashTable::new(); SHARDS];
        Self { items: Vec::new(), starts: vec![0, 0], shards, hasher: DefaultHashBuilder::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn get(&self, id: u32) -> &[T] {
        &self.items[self.starts[id as usize]..self.starts[id as usize + 1]]
    }

    pub(crate) fn intern(&mut self, slice: &[T], budget: &Budget) -> Result<u32, Stop> {
        if slice.is_empty() {
            return Ok(0);
        }
        let full_hash = self.hasher.hash_one(slice);
        let (shard, hash) = ((full_hash >> 32) as usize % SHARDS, full_hash as u32);
        if let Some(slot) =
            self.shards[shard].find(spread(hash), |slot| slot.hash == hash && self.get(slot.id) == slice)
        {
            return Ok(slot.id);
        }
        let id = u32::try_from(self.len()).map_err(|_| budget.out_of_memory())?;
        budget.reserve(&mut self.items, slice.len())?;
        budget.reserve(&mut self.starts, 1)?;
        let shard = &mut self.shards[shard];
        if shard.len() == shard.capacity() {
            budget.require(2 * shard.len() as u128, size_of::<Slot>())?;
        }
        shard.insert_unique(spread(hash), Slot { id, hash }, |slot| spread(slot.hash));
        self.items.extend_from_slice(slice);
        self.starts.push(self.items.len());
        Ok(id)
    }
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
