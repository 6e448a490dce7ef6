//! Both sieves against a brute force, with random stops on the way.

use fastrand::Rng;

use super::amounts::AmountSieve;
use super::lines::LineSieve;
use crate::Program;
use crate::base::budget::{Budget, Stop};
use crate::interp::World;
use crate::shape::{self, GridRules, Shape};

/// Runs the work in attempts of random lengths.
fn with_stops(rng: &mut Rng, mut work: impl FnMut(&Budget) -> Result<(), Stop>) {
    let budget = Budget::default();
    let mut most = 16;
    while budget.within(rng.u64(1..most), || work(&budget)).unwrap().is_none() {
        most += most / 4;
    }
}

fn amount_sieve(rules: &str, misere: bool) -> AmountSieve {
    let program = Program::parse(&format!("game g[n] {rules}")).unwrap();
    let world = World::new(program.module().clone());
    let analysis = shape::analyse(&world, &world.instance(0, &[]), &Budget::default()).unwrap();
    let Shape::Heap(shape) = &analysis.shape else { panic!("no shape: {rules}") };
    AmountSieve::new(shape, misere).unwrap_or_else(|| panic!("no sieve: {rules}"))
}

/// The rules, and their amounts below `end`.
fn random_amounts(end: usize, rng: &mut Rng) -> (String, Vec<usize>) {
    let factor = rng.usize(1..5);
    let up_to_end = |amount: fn(usize) -> usize| (1..).map(amount).take_while(|&amount| amount < end).collect();
    match rng.u8(..8) {
        0 => ("take squares".into(), up_to_end(|k| k * k)),
        1 => ("take primes".into(), (2..end).filter(|&k| (2..=k.isqrt()).all(|d| k % d > 0)).collect()),
        2 => (
            format!("take {factor} * k * k for k in 1..=isqrt(n)"),
            (1..=end.isqrt()).map(|k| factor * k * k).collect(),
        ),
        _ => {
            let least = rng.choice([1, 1, 60, 1000, 33_000]).unwrap();
            let spread = rng.choice([10, 100, 2000, 70_000]).unwrap();
            let count = rng.choice([1, 3, 12, 90]).unwrap();
            let mut amounts: Vec<usize> = (0..count).map(|_| least + rng.usize(..spread)).collect();
            amounts.push(least + spread + 1);
            amounts.sort_unstable();
            (format!("take {amounts:?}"), amounts)
        }
    }
}

#[test]
fn sieved_heaps_match_a_brute_force() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let end = rng.choice([3000, 40_000, 150_000]).unwrap();
        let (take, amounts) = random_amounts(end, rng);
        let misere = rng.u8(..3) == 0;
        let holes = if misere || rng.bool() { [end; 2] } else { [rng.usize(..3), rng.usize(3..end)] };
        let rules = match holes {
            [absent, win] if absent < end => format!("where n != {absent} {{ {take}; win if n == {win} }}"),
            _ => format!("{{ {take} }}"),
        };
        let (mut won, mut lost) = (vec![false; end], Vec::new());
        for heap in (0..end).filter(|heap| !holes.contains(heap)) {
            if !(won[heap] || misere && heap < amounts[0]) {
                lost.push(heap);
                amounts.iter().take_while(|&amount| heap + amount < end).for_each(|amount| won[heap + amount] = true);
            }
        }
        let mut sieve = amount_sieve(&rules, misere);
        for last in [rng.usize(..end / 8), rng.usize(..end), end - 1] {
            if !sieve.covers(last as u64) {
                with_stops(rng, |budget| sieve.run_to(last as u64, budget));
            }
        }
        assert!(sieve.covers(end as u64 - 1), "{rules}");
        let mut found = Vec::new();
        let _ = sieve.each_lost(0..=end - 1, |heap| {
            found.push(heap);
            Ok::<_, ()>(())
        });
        assert!(found == lost, "seed {seed}, misère {misere}: {rules}");
    }
}

fn random_vectors(count: usize, dimensions: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut vector = || (0..dimensions).map(|_| rng.choice([0, 0, 0, 0, 1, 1, 1, 1, 2, 3, 70]).unwrap()).collect();
    std::iter::repeat_with(&mut vector)
        .filter(|vector: &Vec<usize>| vector.iter().any(|&loss| loss > 0))
        .take(count)
        .collect()
}

#[test]
fn sieved_grids_match_a_brute_force() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let longest = rng.choice([&[300, 300][..], &[8, 2000], &[900, 5], &[12, 12, 150], &[7, 7, 7, 7]]).unwrap();
        let sizes: Vec<usize> = longest.iter().map(|&size| rng.usize(1..=size)).collect();
        let directions = random_vectors(rng.usize(1..7), sizes.len(), rng);
        let steps = random_vectors(rng.usize(..6).saturating_sub(2), sizes.len(), rng);
        let (rules, misere) = (GridRules { directions, steps }, rng.bool());
        let mut sieve = LineSieve::new(&rules, &sizes, misere, &Budget::default()).unwrap();
        with_stops(rng, |budget| sieve.run_to(sizes[0] - 1, budget));
        let mut won = vec![false; sizes.iter().product()];
        for cell in 0..won.len() {
            let coordinate = |axis: usize| cell / sizes[axis + 1..].iter().product::<usize>() % sizes[axis];
            let at: Vec<usize> = (0..sizes.len()).map(coordinate).collect();
            let moves =
                rules.directions.iter().map(|line| (line, usize::MAX)).chain(rules.steps.iter().map(|step| (step, 1)));
            let can_move = moves.clone().any(|(vector, _)| vector.iter().zip(&at).all(|(loss, at)| loss <= at));
            let is_lost = !won[cell] && (can_move || !misere);
            let signed: Vec<i64> = at.iter().map(|&coordinate| coordinate as i64).collect();
            assert_eq!(sieve.is_lost(&signed), Some(is_lost), "seed {seed}, {at:?}, misère {misere}: {rules:?}");
            for (vector, most) in moves.filter(|_| is_lost) {
                let source = |times: usize| {
                    (0..sizes.len()).try_fold(0, |index, axis| {
                        let coordinate = at[axis] + times * vector[axis];
                        (coordinate < sizes[axis]).then(|| index * sizes[axis] + coordinate)
                    })
                };
                (1..=most).map_while(source).for_each(|source| won[source] = true);
            }
        }
    }
}
