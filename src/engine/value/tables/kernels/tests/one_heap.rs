//! The kernels for one heap.

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;

use super::super::{HeapTable, method_name};
use super::game::{Game, WINDOWS, contents, many};
use crate::base::budget::{Budget, Limits};
use crate::shape::{HeapRules, Leaves, Run, Take};

fn random_amounts(rng: &mut Rng, end: usize) -> Vec<usize> {
    let first = rng.usize(..40);
    let sparseness = rng.usize(2..40);
    match rng.usize(..7) {
        0 | 1 => (0..rng.usize(1..5)).map(|_| rng.usize(..8)).collect(),
        2 => (0..rng.usize(1..30)).map(|_| rng.usize(..end)).collect(),
        3 => (0..end).filter(|_| rng.usize(..sparseness) == 0).collect(),
        4 => (0..end).filter(|_| rng.usize(..sparseness) != 0).collect(),
        5 => (first..first + rng.usize(..60)).chain([rng.usize(..end)]).collect(),
        _ => (first..end).collect(),
    }
}

fn random_game(rng: &mut Rng, kinds: &[Leaves], end: usize) -> Game {
    let mut game = Game::default();
    for &leaves in kinds {
        if rng.usize(..3) > 0 {
            game = game.with(leaves, random_amounts(rng, end));
        }
    }
    while rng.usize(..4) == 0 {
        game.windows.push(WINDOWS[rng.usize(..WINDOWS.len())]);
    }
    game
}

fn check_random_games(seed: u64, count: usize, kinds: &[Leaves], end: usize) {
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..count {
        random_game(rng, kinds, end).check(end, rng);
    }
}

#[test]
fn sets_and_windows() {
    check_random_games(1, 80, &[Leaves::Nothing, Leaves::One], 1500);
}

#[test]
fn splits_in_two_with_any_other_moves() {
    check_random_games(2, 100, &[Leaves::Nothing, Leaves::One, Leaves::Two, Leaves::TwoUnequal], 330);
}

#[test]
fn splits_in_many() {
    check_random_games(3, 25, &[Leaves::Nothing, Leaves::One, Leaves::Two, many(3, 3, false)], 130);
    check_random_games(4, 25, &[Leaves::One, Leaves::TwoUnequal, many(4, 4, false), many(5, 5, false)], 50);
    check_random_games(5, 10, &[Leaves::One, many(16, 16, false)], 40);
    Game::octal(&[0, 15, 9, 11]).check(400, &mut Rng::with_seed(6));
}

fn random_counts(rng: &mut Rng) -> Leaves {
    let fewest = rng.u64(3..7);
    many(fewest, [fewest, fewest + rng.u64(1..20), Run::ENDLESS][rng.usize(..3)], rng.bool())
}

/// Adds a few holes, and a few heaps with an option of their own.
fn with_exceptions(mut game: Game, rng: &mut Rng, end: usize) -> Game {
    for _ in 0..rng.usize(1..4) {
        let below = [4, 12, end / 2][rng.usize(..3)];
        let first = rng.usize(1..below);
        game.holes.extend(first..=first + rng.usize(..3));
        game.extras.insert(rng.usize(1..end), rng.u32(..4));
    }
    game
}

#[test]
fn splits_in_any_number() {
    let rng = &mut Rng::with_seed(15);
    for round in 0..60 {
        let kinds = [Leaves::One, Leaves::Two, random_counts(rng)];
        let game = random_game(rng, &kinds, 28);
        if round % 2 == 0 { game } else { with_exceptions(game, rng, 28) }.check(28, rng);
    }
}

#[test]
fn many_parts_are_right_for_values_of_any_size() {
    let rng = &mut Rng::with_seed(16);
    for _ in 0..30 {
        let counts = random_counts(rng);
        let end = if counts.counts().unequal { 80 } else { 40 };
        let mut game = Game::default().with(counts, [0, 1, 2]);
        game.prefix = [0].into_iter().chain((1..end - 10).map(|_| rng.u32(..256))).collect();
        game.check(end, rng);
    }
}

#[test]
fn holes_are_no_options() {
    let rng = &mut Rng::with_seed(17);
    let kinds = [Leaves::Nothing, Leaves::One, Leaves::Two, Leaves::TwoUnequal, many(3, 3, false)];
    for (kinds, end, count) in [(&kinds[..2], 1200, 50), (&kinds[..4], 300, 60), (&kinds[..], 90, 20)] {
        for _ in 0..count {
            with_exceptions(random_game(rng, kinds, end), rng, end).check(end, rng);
        }
    }
    for _ in 0..40 {
        let digits: Vec<usize> = [0].into_iter().chain((0..3).map(|_| rng.usize(..8))).collect();
        with_exceptions(Game::octal(&digits), rng, 2000).check(2000, rng);
    }
}

#[test]
fn thin_sets_with_large_values() {
    let rng = &mut Rng::with_seed(7);
    Game::subtraction((1..140).map(|root| root * root)).check(20_000, rng);
    Game::subtraction((1..700).chain((27..90).map(|root| root * root))).check(8_000, rng);
}

#[test]
fn random_octal_games() {
    let rng = &mut Rng::with_seed(8);
    let mut sparse_games = 0;
    for _ in 0..60 {
        let mut digits: Vec<usize> = (0..rng.usize(2..6)).map(|_| rng.usize(..8)).collect();
        digits[0] = if rng.usize(..5) == 0 { 4 } else { 0 };
        sparse_games += usize::from(Game::octal(&digits).check(2500, rng));
    }
    assert!(sparse_games >= 10, "only {sparse_games} games used the sparse kernel");
}

#[test]
fn the_sparse_kernel_runs_where_it_should() {
    let rng = &mut Rng::with_seed(9);
    for digits in [&[0, 1, 6][..], &[0, 5, 6], &[0, 1, 0, 6], &[0, 1, 0, 4], &[0, 3, 7, 6], &[0, 1, 6, 1]] {
        assert!(Game::octal(digits).check(6000, rng), "{digits:?}");
    }
    assert!(Game::octal(&[0, 6]).check(16_000, rng));
    assert!(Game::default().with(Leaves::TwoUnequal, [0]).check(16_000, rng));
}

#[test]
fn the_sparse_kernel_takes_on_late_amounts() {
    let rng = &mut Rng::with_seed(10);
    for _ in 0..12 {
        let mut with_late = |early: &[usize]| [early, &[rng.usize(300..2000), rng.usize(300..2000)]].concat();
        let game = Game::default().with(Leaves::Nothing, with_late(&[1])).with(Leaves::One, with_late(&[2]));
        game.with(Leaves::Two, with_late(&[2])).check(3000, rng);
    }
}

/// A table of values below `ceiling` in which only the first `rare` heaps are rare.
fn sparse_prefix(rng: &mut Rng, len: usize, rare: usize, ceiling: u32) -> Vec<u32> {
    let mask = rng.u32(1..ceiling);
    let alternates = rng.bool();
    let draw = |heap: usize| {
        let is_common = |value: &u32| ((value & mask).count_ones() % 2 == 1) != (alternates && heap % 2 == 1);
        std::iter::repeat_with(|| rng.u32(..ceiling)).find(|value| is_common(value) == (heap > rare)).unwrap()
    };
    [0].into_iter().chain((1..len).map(draw)).collect()
}

#[test]
fn the_sparse_kernel_is_right_for_any_coding() {
    let rng = &mut Rng::with_seed(12);
    for ceiling in [2, 4, 16, 64, 256, 1024].into_iter().cycle().take(36) {
        let splits = if rng.bool() { Leaves::Two } else { Leaves::TwoUnequal };
        let mut game = Game::default().with(splits, [0, 2, 2 * rng.usize(..30)]).with(Leaves::Nothing, 4000..4010);
        game = game.with(Leaves::One, (0..rng.usize(..4)).map(|_| rng.usize(1..70)));
        let rare = rng.usize(..60);
        game.prefix = sparse_prefix(rng, 3990, rare, ceiling);
        game.check(4200, rng);
    }
}

#[test]
fn the_sparse_kernel_hands_over_when_values_outgrow_it() {
    let rng = &mut Rng::with_seed(13);
    let mut game = Game::default().with(Leaves::Two, [0, 2, 4, 6]);
    game.prefix = sparse_prefix(rng, 12_000, 1500, 1024);
    assert!(!game.check(12_100, rng));
    assert!(game.naive(12_100).iter().any(|&value| value >= 1024));
}

#[test]
fn sets_are_right_for_values_of_any_size() {
    let rng = &mut Rng::with_seed(14);
    for ceiling in [3, 16, 17, 33, 200, 600, 3000] {
        for gap in [2, 40, 500] {
            let mut game = Game::subtraction((1..4300).filter(|_| rng.usize(..gap) == 0).collect::<Vec<_>>());
            game.prefix =
                [0].into_iter().chain((1..4000).map(|_| rng.u32(..ceiling).min(rng.u32(..ceiling)))).collect();
            game.check(4200, rng);
        }
    }
}

#[test]
fn laskers_nim_has_its_closed_form() {
    let mut game = Game::default().with(Leaves::Two, [0]);
    game.takes
        .extend([Leaves::Nothing, Leaves::One].map(|leaves| Take { leaves, amounts: vec![Run::new(1, Run::ENDLESS)] }));
    let mut table = HeapTable::new();
    game.extend(&mut table, 10_000, &game.rules(), &Budget::default()).unwrap();
    assert!((1..10_000).all(|heap| table.get(heap) as usize == [heap - 1, heap, heap, heap + 1][heap % 4]));
}

#[test]
fn values_outgrow_eight_and_sixteen_bits() {
    let game = Game { windows: vec![|n| 0..n], ..Game::default() };
    for prefix in [0, 256, 257, 65_536, 65_537] {
        let mut table = HeapTable::resume(&(0..prefix).collect::<Vec<_>>());
        game.extend(&mut table, 300_000, &game.rules(), &Budget::default()).unwrap();
        assert!(contents(&table).into_iter().eq(0..300_000));
        assert!(table.bytes() >= 4 * 300_000);
    }
}

#[test]
fn a_refused_window_ends_the_table() {
    let mut table = HeapTable::new();
    let rules = HeapRules { takes: Vec::new(), windows: 1 };
    for refused in [40, 77] {
        let mut windows = |heap: usize, ranges: &mut [Range<usize>]| {
            ranges[0] = 0..heap;
            heap < refused
        };
        table.extend(100, &rules, &mut windows, &[], &Budget::default()).unwrap();
        assert!(contents(&table).into_iter().eq(0..refused as u32));
    }
}

#[test]
fn work_goes_on_after_a_stop() {
    let in_many_runs = Game::default().with(Leaves::One, [1]).with(Leaves::Two, (3..30).chain(50..70));
    for (game, end) in
        [(Game::octal(&[0, 1, 6]), 6000), (Game::subtraction((1..4000).step_by(3)), 4000), (in_many_runs, 900)]
    {
        let mut table = HeapTable::new();
        let mut timeout = Duration::ZERO;
        while game
            .extend(
                &mut table,
                end,
                &game.rules(),
                &Budget::new(Limits { timeout: Some(timeout), ..Limits::default() }),
            )
            .is_err()
        {
            timeout += Duration::from_micros(5);
        }
        assert_eq!(contents(&table), game.naive(end));
    }
}

#[test]
fn methods_have_names() {
    assert_eq!(method_name(&Game::subtraction([1, 3, 4]).rules()), "the fixed-set kernel");
    assert_eq!(method_name(&Game::subtraction(1..99).rules()), "the sliding-interval kernel");
    let lasker = Game::subtraction(1..99).with(Leaves::Two, [0]);
    assert_eq!(method_name(&lasker.rules()), "the take-and-break kernel with a sliding interval");
}
