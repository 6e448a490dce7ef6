//! The table of a game on one heap, stored in the narrowest type that holds its values.

use std::ops::Range;

use super::combined::Kernels;
use super::holes::StandIn;
use super::rules::{HeapRules, Windows};
use super::storage::{Halt, Value, grow, held};
use super::vector::Vectors;
use crate::base::budget::{Budget, Stop};

#[derive(Debug)]
enum Values {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

/// Evaluates `$body` with `$name` bound to the vector, whatever its type.
macro_rules! with_values {
    ($values:expr, $name:ident => $body:expr) => {
        match $values {
            Values::Narrow($name) => $body,
            Values::Medium($name) => $body,
            Values::Wide($name) => $body,
        }
    };
}

/// The values of the heaps `0..len`, with what the kernels need to go on from there. A hole holds a [`StandIn`].
#[derive(Debug)]
pub(crate) struct HeapTable {
    values: Values,
    holes: Vec<Range<usize>>,
    pub(super) kernels: Box<Kernels>,
}

impl HeapTable {
    pub(crate) fn new() -> Self {
        Self::resume(&[])
    }

    /// A table that starts with values computed earlier. The kernels catch up with them in [`HeapTable::extend`].
    pub(crate) fn resume(values: &[u32]) -> Self {
        let values = match values.iter().copied().max().unwrap_or(0) {
            0..=0xFF => Values::Narrow(values.iter().map(|&value| value as u8).collect()),
            0x100..=0xFFFF => Values::Medium(values.iter().map(|&value| value as u16).collect()),
            _ => Values::Wide(values.to_vec()),
        };
        Self { values, holes: Vec::new(), kernels: Box::new(Kernels::new(Vectors::detect(), None)) }
    }

    pub(crate) fn len(&self) -> usize {
        with_values!(&self.values, values => values.len())
    }

    #[inline]
    pub(crate) fn get(&self, heap: usize) -> u32 {
        with_values!(&self.values, values => values[heap].index() as u32)
    }

    /// Appends the values of `heaps` to `out`.
    pub(crate) fn copy_into(&self, heaps: Range<usize>, out: &mut Vec<u32>) {
        with_values!(&self.values, values => out.extend(values[heaps].iter().map(|value| value.index() as u32)));
    }

    /// Grows the table to `end` heaps, or to just before the first heap that `windows` refuses.
    ///
    /// `rules` lists every amount below `end`. Short of a [`HeapTable::restart`], it may only gain amounts from the
    /// earlier `end` on. A call costs little beyond its new heaps. After an error the table is shorter but right, and
    /// a later call goes on from there.
    ///
    /// The first new heap, unless it is heap 0, may have more options, whose values are `also_reached`.
    pub(crate) fn extend(
        &mut self,
        end: usize,
        rules: &HeapRules,
        windows: &mut Windows,
        also_reached: &[u32],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let first = self.len();
        loop {
            let also_reached = if self.len() == first { also_reached } else { &[] };
            let kernels = &mut self.kernels;
            match with_values!(&mut self.values, values => kernels.extend(values, end, rules, windows, also_reached, budget))
            {
                Ok(()) | Err(Halt::NoWindows) => return Ok(()),
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::TooNarrow) => self.widen(budget)?,
                Err(Halt::StandInTooLow) => {
                    // The kernels have seen values that are gone.
                    self.restart();
                    let too_low = self.kernels.stand_in.map_or(0, |stand_in| stand_in.value);
                    self.stand_in_above(too_low, budget)?;
                }
            }
        }
    }

    /// Makes the kernels forget the rules, which may then be any others.
    pub(crate) fn restart(&mut self) {
        *self.kernels = Kernels::new(self.kernels.vectors, self.kernels.stand_in);
    }

    /// Makes holes of some heaps after heap 0. They lie above all earlier holes, and no higher than the next heap.
    pub(crate) fn add_holes(&mut self, heaps: Range<usize>, budget: &Budget) -> Result<(), Stop> {
        let len = self.len();
        budget.spend(heaps.len() as u64 / 16)?;
        let first_hole = self.holes.first().map_or(heaps.start, |holes| holes.start);
        let value = match self.kernels.stand_in {
            Some(stand_in) => stand_in.value,
            None => {
                with_values!(&self.values, values => StandIn::above(values.iter().map(|value| value.index()).max()))
            }
        };
        self.make_room_for(value, budget)?;
        with_values!(&mut self.values, values => grow(values, heaps.end, 0, budget))?;
        self.fill(heaps.clone(), value);
        let is_news = self.kernels.stand_in.is_none() || heaps.start < len;
        self.kernels.stand_in = Some(StandIn { value, first_hole, last_hole: heaps.end - 1 });
        self.holes.push(heaps);
        if is_news {
            self.restart();
        }
        Ok(())
    }

    /// The memory held, the kernels' included.
    pub(crate) fn bytes(&self) -> usize {
        with_values!(&self.values, values => held(values)) + self.kernels.bytes()
    }

    fn stand_in_above(&mut self, too_low: usize, budget: &Budget) -> Result<(), Stop> {
        let value = StandIn::above(Some(too_low));
        self.make_room_for(value, budget)?;
        self.holes.clone().into_iter().for_each(|holes| self.fill(holes, value));
        self.kernels.stand_in = self.kernels.stand_in.map(|stand_in| StandIn { value, ..stand_in });
        self.restart();
        Ok(())
    }

    /// The value must fit the table's type.
    fn fill(&mut self, heaps: Range<usize>, value: usize) {
        match &mut self.values {
            Values::Narrow(values) => values[heaps].fill(value as u8),
            Values::Medium(values) => values[heaps].fill(value as u16),
            Values::Wide(values) => values[heaps].fill(value as u32),
        }
    }

    fn make_room_for(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        loop {
            match (&self.values, value) {
                (_, 0x4000_0001..) => return Err(budget.out_of_memory()),
                (Values::Narrow(_), 0x100..) | (Values::Medium(_), 0x1_0000..) => self.widen(budget)?,
                _ => return Ok(()),
            }
        }
    }

    fn widen(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.values = match &self.values {
            Values::Narrow(values) => Values::Medium(widened(values, budget)?),
            Values::Medium(values) => Values::Wide(widened(values, budget)?),
            Values::Wide(_) => unreachable!("every value fits 32 bits"),
        };
        Ok(())
    }
}

fn widened<V: Copy, W: From<V>>(values: &[V], budget: &Budget) -> Result<Vec<W>, Stop> {
    let mut wider = Vec::new();
    budget.reserve(&mut wider, values.len())?;
    wider.extend(values.iter().map(|&value| W::from(value)));
    Ok(wider)
}
