//! Samples of unusual shapes, and those that have no formula.

use super::brute::*;
use crate::base::budget::{Budget, Stop};
use crate::formula::{Kind, Language, Sample, guess};

#[test]
fn noise_has_no_formula() {
    let mut random = fastrand::Rng::with_seed(1);
    assert!(guessed(&sample("n", grid(&[0..=40]), |_| random.u64(0..3))).is_none());
    assert!(guessed(&sample("a b", grid(&[0..=9, 0..=9]), |_| random.u64(0..2))).is_none());
}

#[test]
fn a_list_of_the_losing_cells_is_no_formula() {
    assert!(guessed(&losing_at(&[0, 7, 19, 61, 150, 433], 1000)).is_none());
}

fn losing_at(cells: &[i64], end: i64) -> Sample {
    let mut sample = sample("n", grid(&[0..=end]), |at| u64::from(!cells.contains(&at[0])));
    sample.rows.iter_mut().for_each(|row| row.value = None);
    sample
}

#[test]
fn losing_cells_may_follow_a_recurrence() {
    // Take at most three times the last amount.
    let cells = [1, 2, 3, 4, 6, 8, 11, 15, 21, 29, 40, 55, 76, 105, 145, 200, 276, 381, 526, 726, 1002];
    let formula = guessed(&losing_at(&cells, 300)).unwrap();
    assert_eq!((formula.kind(), refutation(&formula, &losing_at(&cells, 1100))), (Kind::Losing, None));
}

#[test]
fn one_wrong_cell_among_the_larger_refutes() {
    let formula = guessed(&sample("n", grid(&[1..=5000]), |at| (at[0] % 3 + i64::from(at[0] == 4999)) as u64)).unwrap();
    assert_eq!(formula.kind(), Kind::Losing);
}

#[test]
fn steps_disorder_constants_and_extremes() {
    let found =
        |variables, points, value: fn(&[i64]) -> u64| guessed(&sample(variables, points, value)).map(|f| text(&f));
    let stepped = (0..60).rev().map(|n| vec![7, 3 * n]).collect();
    assert_eq!(found("k; n", stepped, |at| at[1] as u64 % 4).unwrap(), "fn guessed(k, n) = n % 4");
    assert_eq!(found("n", vec![vec![5]], |_| 2).unwrap(), "fn guessed(n) = 2");
    assert_eq!(found("n", vec![], |_| 2), None);
    assert_eq!(found("n", grid(&[0..=5]), |at| at[0] as u64).unwrap(), "fn guessed(n) = n");
    assert_eq!(found("n", grid(&[i64::MAX - 50..=i64::MAX]), |at| at[0] as u64).unwrap(), "fn guessed(n) = n");
    let negative = grid(&[i64::MIN + 1..=i64::MIN + 6, 0..=20]);
    assert_eq!(found("k; n", negative, |at| (at[0] & 1) as u64).unwrap(), "fn guessed(k, n) = k % 2");
}

#[test]
fn rows_that_contradict_each_other_have_no_formula() {
    let mut twice = sample("n", grid(&[0..=50]), |at| at[0] as u64 % 2);
    twice.rows.extend(sample("n", grid(&[0..=50]), |at| at[0] as u64 % 3).rows);
    assert!(guessed(&twice).is_none());
}

#[test]
fn names_clash_with_nothing() {
    let formula = guessed(&sample("ctz", grid(&[1..=99]), |at| at[0].trailing_zeros().into())).unwrap();
    assert_eq!(text(&formula), "fn guessed(ctz_2) = ctz(ctz_2)");
    let shadowed = formula.source(Language::Sgl, &|name| ["ctz", "ctz_2"].contains(&name));
    assert!(shadowed.starts_with("fn ctz_3(n) = ") && shadowed.ends_with("fn guessed(ctz) = ctz_3(ctz)"), "{shadowed}");
}

#[test]
fn a_cancelled_budget_stops_the_search() {
    let budget = Budget::default();
    budget.cancel();
    assert_eq!(guess(&losing_at(&[3], 100), &budget).err(), Some(Stop::Cancelled));
}
