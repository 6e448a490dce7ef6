//! The biases of all masks, by a Walsh-Hadamard transform over the span of the values.

use std::ops::{Add, Sub};

use hashbrown::HashMap;

use crate::base::budget::{Budget, Stop};

/// How many butterflies run between two looks at the budget.
const STRETCH: usize = 1 << 12;

pub(super) struct Spectrum {
    pub(super) cells: u128,
    /// There are `2 ** dimension` masks.
    pub(super) dimension: u32,
    /// By ascending bias.
    pub(super) lines: Vec<Line>,
}

/// The masks whose bias is this number or its negative.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) bias: u128,
    /// How many there are. In a choice of odd size, those with a negative bias count as -1.
    pub(super) weight: i64,
}

impl Spectrum {
    pub(super) fn new(histogram: &[(u32, u128)], cells: u128, odd_size: bool, budget: &Budget) -> Result<Self, Stop> {
        let pivots = pivots(histogram, budget)?;
        let masks_by_count = match cells {
            0..0x1_0000_0000 => positive_cells::<u32>(histogram, pivots, budget)?,
            0x1_0000_0000..0x1_0000_0000_0000_0000 => positive_cells::<u64>(histogram, pivots, budget)?,
            _ => positive_cells::<u128>(histogram, pivots, budget)?,
        };
        let mut lines = Vec::new();
        budget.reserve(&mut lines, masks_by_count.len())?;
        for (positive, masks) in masks_by_count {
            budget.spend(1)?;
            let negative = cells - positive;
            let sign = if odd_size && negative > positive { -1 } else { 1 };
            lines.push(Line { bias: positive.abs_diff(negative), weight: sign * i64::from(masks) });
        }
        lines.sort_unstable_by_key(|line| line.bias);
        lines.dedup_by(|line, kept| {
            let same = line.bias == kept.bias;
            kept.weight += if same { line.weight } else { 0 };
            same
        });
        lines.retain(|line| line.weight != 0);
        Ok(Self { cells, dimension: pivots.count_ones(), lines })
    }
}

/// The leading bits of a basis of the values' span. An xor of values is 0 as soon as these bits of it are.
fn pivots(histogram: &[(u32, u128)], budget: &Budget) -> Result<u32, Stop> {
    let used = histogram.iter().fold(0, |used, &(value, _)| used | value);
    let (mut basis, mut pivots) = ([0; u32::BITS as usize], 0);
    for &(mut value, _) in histogram {
        budget.spend(1)?;
        while let Some(bit) = value.checked_ilog2() {
            if basis[bit as usize] == 0 {
                basis[bit as usize] = value;
                pivots |= 1 << bit;
            }
            value ^= basis[bit as usize];
        }
        if pivots == used {
            break;
        }
    }
    Ok(pivots)
}

/// The bits of `value` at the places in `pivots`, closed up.
fn project(mut value: u32, mut pivots: u32) -> usize {
    // Each turn drops the lowest bit that is not a pivot.
    while pivots & pivots.wrapping_add(1) != 0 {
        let below = (1 << pivots.trailing_ones()) - 1;
        value = (value & below) | (value >> 1 & !below);
        pivots = (pivots & below) | (pivots >> 1 & !below);
    }
    (value & pivots) as usize
}

/// For each number of cells with a positive sign, how many masks have it. `Count` must hold the number of all cells.
fn positive_cells<Count>(histogram: &[(u32, u128)], pivots: u32, budget: &Budget) -> Result<HashMap<u128, u32>, Stop>
where
    Count: Copy + Default + Add<Output = Count> + Sub<Output = Count> + Into<u128> + TryFrom<u128>,
{
    let len = 1 << pivots.count_ones();
    budget.require(len as u128, size_of::<Count>())?;
    let mut counts = vec![Count::default(); len];
    for &(value, cells) in histogram {
        budget.spend(1)?;
        let count = &mut counts[project(value, pivots)];
        *count = *count + Count::try_from(cells).unwrap_or_else(|_| unreachable!("the total fits"));
    }
    for half in (0..pivots.count_ones()).map(|level| 1 << level) {
        for block in counts.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            // The mask 0 makes every cell positive.
            let high_cells = high[0];
            for (low, high) in low.chunks_mut(STRETCH).zip(high.chunks_mut(STRETCH)) {
                budget.spend(low.len() as u64)?;
                for (low, high) in low.iter_mut().zip(high) {
                    (*low, *high) = (*low + *high, *low + (high_cells - *high));
                }
            }
        }
    }
    let mut masks = HashMap::new();
    for count in counts {
        budget.spend(1)?;
        if masks.len() == masks.capacity() {
            budget.require(2 * masks.len() as u128, size_of::<(u128, u32)>())?;
        }
        *masks.entry(count.into()).or_default() += 1;
    }
    Ok(masks)
}
