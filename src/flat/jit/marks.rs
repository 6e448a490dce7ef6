//! The set of a cell's option values, as one byte for each value, and its mex.
//!
//! A value is in the set if its byte holds the current stamp, so the bytes need clearing only when the stamps run out.
//! Even then only a window at the start is cleared: what lies beyond cannot matter until a mex reaches it.

use crate::flat::word::VALUE_LIMIT;

const FIRST_WINDOW: usize = 1 << 10;

pub(crate) struct Marks {
    /// One for every possible value, so that marking needs no bounds check. Untouched pages cost no memory.
    bytes: Vec<u8>,
    window: usize,
    stamp: u8,
}

impl Marks {
    pub(crate) fn new() -> Self {
        Self { bytes: vec![0; VALUE_LIMIT as usize], window: FIRST_WINDOW, stamp: 0 }
    }

    /// Empties the set, and gives its bytes and the stamp to write in them.
    #[inline]
    pub(crate) fn begin(&mut self) -> (*mut u8, u8) {
        if self.stamp == u8::MAX {
            self.clear();
        }
        self.stamp += 1;
        (self.bytes.as_mut_ptr(), self.stamp)
    }

    /// `None` if every value in the window is marked.
    #[inline]
    pub(crate) fn mex(&self) -> Option<u32> {
        let full = u64::from_le_bytes([self.stamp; 8]);
        self.bytes[..self.window].as_chunks().0.iter().enumerate().find_map(|(group, &bytes)| {
            let missing = u64::from_le_bytes(bytes) ^ full;
            (missing != 0).then(|| 8 * group as u32 + missing.trailing_zeros() / 8)
        })
    }

    /// Widens the window if it can be. The values must then be marked again.
    #[cold]
    pub(crate) fn widen(&mut self) -> bool {
        let can_widen = self.window < self.bytes.len();
        if can_widen {
            self.window = self.bytes.len().min(4 * self.window);
            self.clear();
        }
        can_widen
    }

    fn clear(&mut self) {
        self.bytes[..self.window].fill(0);
        self.stamp = 0;
    }
}
