//! A box of cells that need not start at the origin, seen as numbered rows along the last coordinate.

use super::Point;

#[derive(Debug)]
pub(crate) struct Slab {
    pub start: Point,
    /// Not included.
    pub end: Point,
}

impl Slab {
    #[inline]
    fn side(&self, axis: usize) -> usize {
        (self.end[axis] - self.start[axis]) as usize
    }

    #[inline]
    pub(crate) fn row_length(&self) -> usize {
        self.side(self.start.len() - 1)
    }

    #[inline]
    pub(crate) fn rows(&self) -> usize {
        (0..self.start.len() - 1).map(|axis| self.side(axis)).product()
    }

    #[inline]
    pub(crate) fn row_start(&self, mut row: usize) -> Point {
        let mut at = Point::from_slice(&self.start);
        for axis in (0..at.len() - 1).rev() {
            at[axis] += (row % self.side(axis)) as i64;
            row /= self.side(axis);
        }
        at
    }
}
