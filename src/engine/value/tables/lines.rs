//! The box of a game that moves along lines of a grid. The kernel cannot extend a box, so it fills a larger one anew.

use std::time::Instant;

use super::kernels::fill_grid;
use super::{BIG_TABLE, Method, Need, as_task, volume};
use crate::base::budget::{Budget, Stop};
use crate::engine::value::known::GameState;
use crate::engine::{Config, StoredTable};
use crate::flat::word::index_in;
use crate::shape::{Analysis, Shape};

pub(crate) const ENCODING: &str = "box values 1";

pub(crate) struct Lines(StoredTable);

impl Lines {
    pub(crate) fn new(dimensions: usize) -> Self {
        Self(StoredTable { sizes: vec![0; dimensions], cells: Vec::new() })
    }

    #[inline]
    pub(crate) fn get(&self, at: &[i64]) -> Option<u64> {
        Some(self.0.cells[index_in(&self.0.sizes, at)?].into())
    }

    /// Up to `len` cells along the last coordinate.
    pub(crate) fn row(&self, at: &[i64], len: usize) -> &[u32] {
        let (Some(index), last) = (index_in(&self.0.sizes, at), at.len() - 1) else { return &[] };
        &self.0.cells[index..][..len.min(self.0.sizes[last] - at[last] as usize)]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.cells.capacity() * size_of::<u32>()
    }

    pub(crate) fn stored(&self, budget: &Budget) -> Option<StoredTable> {
        budget.require(self.bytes() as u128, 1).ok().map(|()| self.0.clone())
    }

    /// The corner of a box that holds this one and `at`. A side that has to grow gains at least `halves` of itself.
    fn corner_with(&self, at: &[i64], halves: i64) -> Vec<i64> {
        let sides = self.0.sizes.iter().map(|&size| size as i64).zip(at);
        sides.map(|(size, &at)| if at < size { size - 1 } else { at.max(size + size * halves / 2 - 1) }).collect()
    }
}

impl GameState {
    pub(crate) fn cover_lines(&mut self, at: &[i64], need: Need, config: &Config, budget: &Budget) -> Result<(), Stop> {
        let Method::Lines(lines) = &mut self.method else { return Ok(()) };
        if volume(at) >= BIG_TABLE
            && let Some(stored) = self.keeping.load(config, &self.game, ENCODING)
            && stored.cells.len() > lines.0.cells.len()
        {
            lines.0 = stored;
        }
        if lines.get(at).is_some() {
            return Ok(());
        }
        let (least, roomy, is_first) = (lines.corner_with(at, 0), lines.corner_with(at, 1), lines.0.cells.is_empty());
        let mut has_room = |corner: &[i64]| self.has_room(volume(corner), size_of::<u32>(), budget);
        let corner = match need {
            _ if !has_room(&least) => return Ok(()),
            Need::Position | Need::Speculative if has_room(&roomy) => &roomy,
            _ => &least,
        };
        let Some(Analysis { shape: Shape::Grid(rules), .. }) = &self.analysis else { return Ok(()) };
        if volume(&least) > self.kernel_credit() {
            return Ok(());
        }
        if is_first {
            config.note(&self.game, || "using the grid kernel, as its moves go along lines".into());
        }
        let sizes: Vec<usize> = corner.iter().map(|&last| last as usize + 1).collect();
        let (count, start) = (volume(corner), Instant::now());
        let result =
            as_task(&self.game, count, count, need, budget, || fill_grid(rules, &sizes, budget)).map(|cells| {
                self.method = Method::Lines(Lines(StoredTable { sizes, cells }));
                self.keeping.count_work(start.elapsed());
            });
        if self.keeping.is_due() {
            self.save_at_last(config, budget);
        }
        self.after_fill(count, result)
    }
}
