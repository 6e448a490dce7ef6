//! The search by digits, at widths that games reach only in tables too large for a test.

use fastrand::Rng;

use super::super::vector::{Digits, TARGETS, Targets, Vectors};
use crate::base::budget::Budget;

#[test]
fn the_search_finds_exactly_the_xors_that_occur() {
    let rng = &mut Rng::with_seed(1);
    for bits in (1..32).cycle().take(600) {
        let ceiling = 1 << bits;
        let len = rng.usize(1..150);
        let values: Vec<u32> = (0..2 * len).map(|_| rng.u32(..ceiling)).collect();
        let mut digits = Digits::default();
        digits.append(values.iter().copied(), ceiling as usize, &Budget::default()).unwrap();
        let xors: Vec<u32> = (0..len).map(|place| values[place] ^ values[len + place]).collect();
        let mut targets = Targets::new(ceiling as usize);
        let mut expected = 0;
        for slot in 0..TARGETS {
            // Half the targets are near misses.
            let target = xors[rng.usize(..len)] ^ rng.u32(..2) << rng.u32(..bits);
            targets.set(slot, target as usize);
            expected |= u8::from(xors.contains(&target)) << slot;
        }
        for vectors in [Vectors::Portable, Vectors::detect()] {
            assert_eq!(vectors.find([(&digits, 0), (&digits, len)], len, &targets), expected, "{vectors:?}");
        }
    }
}
