//! The positions of one game that a search has met, each stored once.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::budget::{Budget, Stop};
use crate::position::{Provenance, Traced};

/// Where a position's record starts.
pub(crate) type Node = u32;

/// What the search knows of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Open,
    /// It is on the line of play under way, and has this provenance so far.
    InProgress(Provenance),
    Solved(Traced<u32>),
}

/// A record's first word holds, from the bottom, the value, the status and the length of the key that follows.
const IN_PROGRESS: i64 = 1 << 32;
const SOLVED: i64 = 1 << 33;
const PROVENANCE_SHIFT: u32 = 34;
const LENGTH_SHIFT: u32 = 36;
const LONGEST_KEY: usize = 1 << 27;

#[derive(Debug, Default)]
pub(crate) struct Memo {
    /// A key lies next to its status, so that a look-up reads one place.
    records: Vec<i64>,
    nodes: HashTable<Node>,
    hasher: DefaultHashBuilder,
}

impl Memo {
    #[inline]
    pub(crate) fn find(&self, key: &[i64]) -> Option<Node> {
        if self.nodes.is_empty() {
            return None;
        }
        let is_same = |&node: &Node| self.key(node).iter().eq(key);
        self.nodes.find(hash(&self.hasher, key), is_same).copied()
    }

    /// Adds an open position that [`Memo::find`] did not find.
    pub(crate) fn insert(&mut self, key: &[i64], budget: &Budget) -> Result<Node, Stop> {
        let node = Node::try_from(self.records.len()).ok().filter(|_| key.len() < LONGEST_KEY);
        let node = node.ok_or_else(|| budget.out_of_memory())?;
        if self.nodes.len() == self.nodes.capacity() {
            self.grow(budget)?;
        }
        budget.reserve(&mut self.records, 1 + key.len())?;
        self.records.push((key.len() as i64) << LENGTH_SHIFT);
        self.records.extend_from_slice(key);
        let hash_of = |&node: &Node| hash(&self.hasher, key_in(&self.records, node));
        self.nodes.insert_unique(hash_of(&node), node, hash_of);
        Ok(node)
    }

    /// Reading the records in order is much quicker than a rehash, and can be interrupted.
    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let capacity = (2 * self.nodes.len()).max(14);
        budget.require(capacity as u128, size_of::<Node>() + 2)?;
        let (mut nodes, mut start) = (HashTable::with_capacity(capacity), 0);
        let hash_of = |&node: &Node| hash(&self.hasher, self.key(node));
        while start < self.records.len() {
            budget.spend(1)?;
            let node = start as Node;
            nodes.insert_unique(hash_of(&node), node, hash_of);
            start += 1 + self.key(node).len();
        }
        self.nodes = nodes;
        Ok(())
    }

    #[inline]
    pub(crate) fn key(&self, node: Node) -> &[i64] {
        key_in(&self.records, node)
    }

    #[inline]
    pub(crate) fn status(&self, node: Node) -> Status {
        let word = self.records[node as usize];
        let provenance = match word >> PROVENANCE_SHIFT & 3 {
            0 => Provenance::Computed,
            1 => Provenance::Proven,
            _ => Provenance::Assumed,
        };
        match word {
            _ if word & SOLVED != 0 => Status::Solved(provenance.of(word as u32)),
            _ if word & IN_PROGRESS != 0 => Status::InProgress(provenance),
            _ => Status::Open,
        }
    }

    #[inline]
    pub(crate) fn set_status(&mut self, node: Node, status: Status) {
        let word = &mut self.records[node as usize];
        *word = (*word >> LENGTH_SHIFT << LENGTH_SHIFT)
            | match status {
                Status::Open => 0,
                Status::InProgress(provenance) => IN_PROGRESS | (provenance as i64) << PROVENANCE_SHIFT,
                Status::Solved(Traced { value, provenance }) => {
                    SOLVED | (provenance as i64) << PROVENANCE_SHIFT | i64::from(value)
                }
            };
    }

    pub(crate) fn bytes(&self) -> usize {
        self.records.capacity() * size_of::<i64>() + self.nodes.allocation_size()
    }
}

/// Keys that differ only in the last few bits land side by side, as a search tends to meet them together.
#[inline]
fn hash(hasher: &DefaultHashBuilder, key: &[i64]) -> u64 {
    /// Steps both the bucket, in the low bits, and the table's tag, in the top seven.
    const NEXT_BUCKET: u64 = 1 << 57 | 1;
    let (Some((&last, others)), mut hasher) = (key.split_last(), hasher.build_hasher()) else { return 0 };
    i64::hash_slice(others, &mut hasher);
    // The length tells apart lists that differ only by zeros.
    hasher.write_u128((key.len() as u128) << 64 | u128::from(last as u64 >> 3));
    hasher.finish().wrapping_add((last as u64 & 7) * NEXT_BUCKET)
}

#[inline]
fn key_in(records: &[i64], node: Node) -> &[i64] {
    let start = node as usize + 1;
    &records[start..start + (records[start - 1] >> LENGTH_SHIFT) as usize]
}
