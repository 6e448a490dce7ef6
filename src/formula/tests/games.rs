//! A well-known game or two for each family.

use super::brute::*;
use crate::base::numbers::gcd;
use crate::formula::Kind::{Losing, Value};

#[test]
fn small_expressions_are_found_and_read_well() {
    let bash = Game::taking("k; n", |at| 1..=at[0]).expect(Value, &[1..=8, 0..=100], &[40..=40, 0..=300]);
    assert_eq!(text(&bash), "fn guessed(k, n) = n % (k + 1)");
    let window = Game::taking("low high; n", |at| at[0]..=at[1]).only(|at| at[0] <= at[1]);
    let window = window.expect(Value, &[1..=5, 1..=9, 0..=120], &[7..=11, 12..=19, 0..=99]);
    assert_eq!(text(&window), "fn guessed(low, high, n) = n % (low + high) / low");
    let ruler = Game::taking("n", |at| divisors(at[0])).only(|at| at[0] > 0).expect(Value, &[1..=300], &[1..=1100]);
    assert_eq!(text(&ruler), "fn guessed(n) = ctz(n)");
}

#[test]
fn bits_and_primes() {
    let mock_turtles = |at: &[i64]| {
        let pairs = (0..at[0]).flat_map(|a| (0..=a).map(move |b| vec![vec![a], vec![b]]));
        pairs.chain((0..at[0]).map(|a| vec![vec![a]])).chain([vec![]]).collect()
    };
    Game::splitting("n", mock_turtles).expect(Value, &[0..=60], &[0..=90]);
    let to_a_divisor = Game::taking("n", |at| divisors(at[0]).iter().map(|d| at[0] - d).collect::<Vec<_>>());
    to_a_divisor.expect(Value, &[1..=300], &[1..=1100]);
    let coprime = Game::taking("n", |at| (1..=at[0]).filter(|&t| gcd(t, at[0]) == Ok(1)).collect::<Vec<_>>());
    coprime.expect(Value, &[0..=150], &[0..=400]);
}

#[test]
fn periods_with_exceptions_or_a_saltus() {
    Game::octal(&[7, 7]).expect(Value, &[0..=300], &[0..=600]);
    let lasker = |at: &[i64]| (0..at[0]).map(|rest| vec![vec![rest]]).chain(splits(at[0])).collect();
    Game::splitting("n", lasker).expect(Value, &[0..=100], &[0..=300]);
}

#[test]
fn recurrences() {
    let half = Game::taking("n", |at| 1..=at[0] / 2).expect(Value, &[0..=300], &[0..=700]);
    assert_eq!(half.function.body.at(&[10_i64.pow(18)]), Ok(5 * 10_i64.pow(17)));
    Game::taking("k; n", |at| 1..=at[1] / at[0]).expect(Value, &[2..=6, 0..=100], &[9..=9, 0..=500]);
}

#[test]
fn cases_on_a_parameter() {
    let powers = |at: &[i64]| (0..10).map(|exponent| at[0].pow(exponent)).collect::<Vec<_>>();
    Game::taking("k; n", powers).expect(Value, &[2..=9, 0..=100], &[12..=15, 0..=400]);
}

#[test]
fn a_period_that_depends_on_the_parameters() {
    let two_amounts = Game::taking("a b; n", |at| [at[0], at[1]]).only(|at| at[0] < at[1]);
    two_amounts.expect(Value, &[1..=5, 2..=12, 0..=80], &[6..=8, 9..=30, 0..=100]);
}

#[test]
fn functions_of_each_axis() {
    let halves = |at: &[i64]| (0..2).flat_map(|axis| (1..=at[axis] / 2).map(move |t| less(at, axis, t))).collect();
    Game::moving("a b", halves).expect(Value, &[0..=50, 0..=50], &[0..=110, 0..=20]);
    let corners = |at: &[i64]| {
        let turned = |to: Position| vec![vec![at[0], to[1]], vec![to[0], at[1]], to];
        grid(&[0..=at[0] - 1, 0..=at[1] - 1]).into_iter().map(turned).collect()
    };
    Game::splitting("a b", corners).expect(Value, &[0..=12, 0..=12], &[0..=20, 0..=20]);
    let silver_dollar = Game::moving("a b c d", |at| {
        let room = |coin: usize| at[coin] - if coin == 0 { 0 } else { at[coin - 1] + 1 };
        (0..4).flat_map(|coin| (1..=room(coin)).map(move |t| less(at, coin, t))).collect()
    });
    let silver_dollar = silver_dollar.only(|at| at.is_sorted_by(|a, b| a < b));
    silver_dollar.expect(Value, &vec![0..=11; 4], &vec![0..=16; 4]);
}

#[test]
fn the_golden_ratio_is_exact_for_huge_heaps() {
    let wythoff = Game::moving("a b", |at| {
        nim_moves(at, 0).into_iter().chain((1..=at[0]).map(|t| vec![at[0] - t, at[1] - t])).collect()
    });
    let formula = wythoff.expect(Losing, &[0..=40, 0..=40], &[0..=80, 0..=80]);
    let k: i128 = 381_966_011_250_105_151;
    let smaller = ((k + (5 * k * k).isqrt()) / 2) as i64;
    for offset in -1..=1 {
        let at = [smaller + offset, smaller + offset + k as i64];
        assert_eq!(formula.function.body.at(&at), Ok((offset == 0).into()));
    }
}

#[test]
fn fibonacci_nim_follows_zeckendorf() {
    let game = Game::moving("n most", |at| (1..=at[0].min(at[1])).map(|t| vec![at[0] - t, 2 * t]).collect());
    game.expect(Losing, &[0..=60, 1..=40], &[0..=150, 1..=60]);
}
