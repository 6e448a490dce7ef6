//! The boxes of cells that one game holds.
//!
//! Two thin boxes at right angles are cheap, and the one box around both is not. So a box grows to take in a new
//! corner only if that costs little more than a box of the corner's own.

use crate::engine::common::volume;
use crate::engine::thresholds::MOST_BOXES;

/// Cells from the origin on.
pub(super) trait Cuboid {
    fn sizes(&self) -> &[usize];

    /// How many cells it would have to compute or allocate to hold this corner too.
    fn cells_to_cover(&self, corner: &[i64]) -> u128;

    fn cells(&self) -> usize {
        self.sizes().iter().product()
    }
}

/// The newest comes first.
pub(super) struct Boxes<B>(Vec<B>);

impl<B: Cuboid> Boxes<B> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub(super) fn iter(&self) -> std::slice::Iter<'_, B> {
        self.0.iter()
    }

    /// The box that should grow to hold the corner, if any should.
    pub(super) fn best_for(&self, corner: &[i64]) -> Option<&B> {
        self.place_for(corner).map(|place| &self.0[place])
    }

    fn place_for(&self, corner: &[i64]) -> Option<usize> {
        let alone = volume(corner);
        let most_cells = if corner.len() == 1 { u128::MAX } else { alone.saturating_add(alone / 4) };
        let candidates = self.0.iter().map(|held| (held.cells_to_cover(corner), held.cells())).enumerate();
        // Rising requests keep to the largest box, or each new row would start one of its own.
        let affordable = candidates.filter(|&(_, (missing, _))| missing <= most_cells);
        Some(affordable.max_by_key(|&(_, (missing, cells))| (missing == 0, cells))?.0)
    }

    /// Makes the box for this corner the newest, and gives it.
    pub(super) fn open(&mut self, corner: &[i64], empty: impl FnOnce() -> B) -> &mut B {
        match self.place_for(corner) {
            Some(place) => self.0[..=place].rotate_right(1),
            None => self.add(empty()),
        }
        &mut self.0[0]
    }

    /// With too many, the smallest of the others goes.
    pub(super) fn add(&mut self, newest: B) {
        if self.0.len() == MOST_BOXES {
            let smallest = (0..MOST_BOXES).min_by_key(|&place| self.0[place].cells());
            self.0.remove(smallest.unwrap_or(0));
        }
        self.0.insert(0, newest);
    }

    /// Drops the boxes that the newest has made useless.
    pub(super) fn drop_covered(&mut self, is_covered: impl Fn(&B, &B) -> bool) {
        for place in (1..self.0.len()).rev() {
            if is_covered(&self.0[place], &self.0[0]) {
                self.0.remove(place);
            }
        }
    }

    pub(super) fn largest(&self) -> Option<&B> {
        self.0.iter().max_by_key(|held| held.cells())
    }
}
