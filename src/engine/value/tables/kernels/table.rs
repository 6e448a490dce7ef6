//! The table of a game on one heap, stored in the narrowest type that holds its values.

use std::ops::Range;

use super::combined::Kernels;
use super::rules::{HeapRules, Windows};
use super::storage::{Halt, Value, held};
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

/// The values of the heaps `0..len`, with what the kernels need to go on from there.
#[derive(Debug)]
pub(crate) struct HeapTable {
    values: Values,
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
        Self { values, kernels: Box::new(Kernels::new(Vectors::detect())) }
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
    /// `rules` lists every amount below `end`. From one call to the next it may only gain amounts from the earlier
    /// `end` on. A call costs little beyond its new heaps. After an error the table is shorter but right, and a
    /// later call goes on from there.
    pub(crate) fn extend(
        &mut self,
        end: usize,
        rules: &HeapRules,
        windows: &mut Windows,
        budget: &Budget,
    ) -> Result<(), Stop> {
        loop {
            match with_values!(&mut self.values, values => self.kernels.extend(values, end, rules, windows, budget)) {
                Ok(()) | Err(Halt::NoWindows) => return Ok(()),
                Err(Halt::Stop(stop)) => return Err(stop),
                Err(Halt::TooNarrow) => self.widen(budget)?,
            }
        }
    }

    /// The memory held, the kernels' included.
    pub(crate) fn bytes(&self) -> usize {
        with_values!(&self.values, values => held(values)) + self.kernels.bytes()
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
