//! The guide to splits in many parts.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::super::SplitGuide;
use crate::base::budget::Budget;
use crate::shape::{Counts, Run};

/// The number of parts and the value of every split with no part below `least`.
fn splits(values: &[Option<u64>], rest: usize, least: usize, gap: usize) -> BTreeSet<(u64, u64)> {
    let mut found = BTreeSet::from_iter((rest == 0).then_some((0, 0)));
    for part in least..=rest {
        let Some(value) = values[part] else { continue };
        found.extend(
            splits(values, rest - part, part + gap, gap).into_iter().map(|(parts, xor)| (parts + 1, xor ^ value)),
        );
    }
    found
}

#[test]
fn a_guide_allows_just_what_can_be_finished() {
    let mut rng = Rng::with_seed(1);
    let budget = &Budget::default();
    for _ in 0..200 {
        let ceiling = rng.choice([4, 64, 256]).unwrap();
        let values: Vec<_> = (0..24).map(|_| (rng.u8(..8) > 0).then(|| rng.u64(..ceiling))).collect();
        let fewest = rng.u64(3..8);
        let most = rng.choice([fewest, fewest + 2, 23, 24, Run::ENDLESS]).unwrap();
        let counts = Counts { parts: Run::new(fewest, most), unequal: rng.bool() };
        let guide = SplitGuide::new(&values, counts, budget).unwrap().unwrap();
        let gap = usize::from(counts.unequal);
        for chosen in 0..most.min(6) as usize {
            // The parts that are chosen are as small as they can be.
            let used = chosen + gap * chosen * chosen.saturating_sub(1) / 2;
            let rest = rng.usize(1..values.len() - used);
            let least = 1 + gap * chosen + rng.usize(..3);
            let parts = Run::new(fewest.saturating_sub(chosen as u64).max(1), most - chosen as u64);
            let all = splits(&values, rest, least, gap);
            for value in 0..=ceiling {
                let is_possible = all.iter().any(|&(count, xor)| parts.contains(count) && xor == value);
                let is_allowed = guide.allows(rest, parts, least as u64, value, budget);
                assert_eq!(is_allowed, Ok(is_possible), "{counts:?}: {rest} from {least} after {chosen}");
            }
        }
    }
}
