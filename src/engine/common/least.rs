//! The first few of many items that come in any order.

use std::collections::BTreeSet;

/// The least distinct items seen so far.
pub(crate) struct Least<T> {
    items: BTreeSet<T>,
    wanted: usize,
}

impl<T: Ord> Least<T> {
    pub(crate) fn new(wanted: usize) -> Self {
        Self { items: BTreeSet::new(), wanted }
    }

    pub(crate) fn wanted(&self) -> usize {
        self.wanted
    }

    pub(crate) fn offer(&mut self, item: T) {
        self.items.insert(item);
        if self.items.len() > self.wanted {
            self.items.pop_last();
        }
    }

    /// The item that a new one has to be below.
    #[inline]
    pub(crate) fn bar(&self) -> Option<&T> {
        if self.items.len() == self.wanted { self.items.last() } else { None }
    }

    pub(crate) fn into_rising(self) -> impl Iterator<Item = T> {
        self.items.into_iter()
    }
}
