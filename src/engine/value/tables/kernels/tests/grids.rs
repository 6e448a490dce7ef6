//! The grid kernel.

use fastrand::Rng;

use super::super::fill_grid;
use crate::base::budget::{Budget, Stop};
use crate::shape::GridRules;

fn naive_grid(rules: &GridRules, sizes: &[usize]) -> Vec<u32> {
    let strides: Vec<usize> = (0..sizes.len()).map(|axis| sizes[axis + 1..].iter().product()).collect();
    let mut values: Vec<u32> = Vec::new();
    let mut seen_at = vec![usize::MAX; 1 << 16];
    for cell in 0..sizes.iter().product() {
        let directions = rules.directions.iter().map(|vector| (vector, usize::MAX));
        for (vector, most) in directions.chain(rules.steps.iter().map(|vector| (vector, 1))) {
            let target = |times: usize| -> Option<usize> {
                let along = |axis: usize| (cell / strides[axis] % sizes[axis]).checked_sub(times * vector[axis]);
                (0..sizes.len()).map(|axis| Some(along(axis)? * strides[axis])).sum()
            };
            (1..=most).map_while(target).for_each(|target| seen_at[values[target] as usize] = cell);
        }
        values.push(seen_at.iter().position(|&seen| seen != cell).unwrap() as u32);
    }
    values
}

#[test]
fn random_lines_and_steps() {
    let rng = &mut Rng::with_seed(11);
    let boxes: [&[usize]; 8] =
        [&[70, 90], &[3, 400], &[300, 7], &[1, 200], &[9, 20, 12], &[5, 6, 7, 8], &[0, 5], &[1, 1]];
    for sizes in boxes.into_iter().cycle().take(80) {
        let mut vectors = |most: usize| -> Vec<Vec<usize>> {
            let count = rng.usize(..=most);
            let vectors = (0..count).map(|_| sizes.iter().map(|_| [0, 0, 0, 1, 1, 1, 2, 11][rng.usize(..8)]).collect());
            vectors.filter(|vector: &Vec<usize>| vector.iter().any(|&part| part > 0)).collect()
        };
        let rules = GridRules { directions: vectors(6), steps: vectors(2) };
        assert!(
            fill_grid(&rules, sizes, &Budget::default()).unwrap() == naive_grid(&rules, sizes),
            "{rules:?} {sizes:?}"
        );
    }
}

#[test]
fn wythoffs_game_in_a_skinny_box() {
    let rules = GridRules { directions: vec![vec![1, 0], vec![0, 1], vec![1, 1]], steps: Vec::new() };
    for sizes in [[8, 900], [900, 8]] {
        assert!(fill_grid(&rules, &sizes, &Budget::default()).unwrap() == naive_grid(&rules, &sizes));
    }
}

#[test]
fn a_grid_that_cannot_fit_is_refused() {
    let refused = fill_grid(&GridRules::default(), &[usize::MAX, usize::MAX, 3], &Budget::default());
    assert!(matches!(refused, Err(Stop::Memory { .. })));
}
