//! Sprague-Grundy values straight from the definition.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::base::budget::Budget;
use crate::formula::{Formula, Kind, Row, Sample, Subject, guess};

/// The variables, parameters first.
pub type Position = Vec<i64>;
/// Each option is a sum of positions.
pub type Options = Vec<Vec<Position>>;
pub type Ranges<'a> = &'a [RangeInclusive<i64>];
type Rule<T> = Box<dyn Fn(&[i64]) -> T>;

pub struct Game {
    /// As in `k; a b`, with the parameters before the semicolon.
    variables: &'static str,
    options: Rule<Options>,
    exists: Rule<bool>,
    values: HashMap<Position, u64>,
}

impl Game {
    pub fn splitting(variables: &'static str, options: impl Fn(&[i64]) -> Options + 'static) -> Self {
        Self { variables, options: Box::new(options), exists: Box::new(|_| true), values: HashMap::new() }
    }

    pub fn moving(variables: &'static str, targets: impl Fn(&[i64]) -> Vec<Position> + 'static) -> Self {
        Self::splitting(variables, move |at| targets(at).into_iter().map(|target| vec![target]).collect())
    }

    /// Takes one of the amounts from the last variable.
    pub fn taking<I: IntoIterator<Item = i64>>(
        variables: &'static str,
        amounts: impl Fn(&[i64]) -> I + 'static,
    ) -> Self {
        Self::moving(variables, move |at| {
            amounts(at).into_iter().filter(|&amount| amount > 0).map(|amount| less(at, at.len() - 1, amount)).collect()
        })
    }

    pub fn octal(digits: &'static [u8]) -> Self {
        Self::splitting("n", move |at| {
            let mut options = Vec::new();
            for (digit, rest) in digits.iter().zip((0..at[0]).rev()) {
                options.extend((digit & if rest == 0 { 1 } else { 2 } != 0).then(|| vec![vec![rest]]));
                options.extend(splits(rest).into_iter().filter(|_| digit & 4 != 0));
            }
            options
        })
    }

    pub fn only(self, exists: impl Fn(&[i64]) -> bool + 'static) -> Self {
        Self { exists: Box::new(exists), ..self }
    }

    fn exists(&self, at: &[i64]) -> bool {
        at.iter().all(|&number| number >= 0) && (self.exists)(at)
    }

    fn value(&mut self, at: &[i64]) -> u64 {
        if let Some(&value) = self.values.get(at) {
            return value;
        }
        let mut options = (self.options)(at);
        options.retain(|parts| parts.iter().all(|part| self.exists(part)));
        let seen: Vec<u64> =
            options.iter().map(|parts| parts.iter().fold(0, |sum, part| sum ^ self.value(part))).collect();
        let mex = (0..).find(|value| !seen.contains(value)).unwrap();
        self.values.insert(at.to_vec(), mex);
        mex
    }

    pub fn sample(&mut self, ranges: Ranges) -> Sample {
        let mut points = grid(ranges);
        points.retain(|at| self.exists(at));
        sample(self.variables, points, |at| self.value(at))
    }

    /// Guesses from `small`, and requires a formula of this kind that holds on `large`.
    #[track_caller]
    pub fn expect(mut self, kind: Kind, small: Ranges, large: Ranges) -> Formula {
        let formula = guessed(&self.sample(small)).expect("a formula");
        assert_eq!((formula.kind(), refutation(&formula, &self.sample(large))), (kind, None), "{}", text(&formula));
        formula
    }
}

pub fn sample(variables: &str, points: Vec<Position>, mut value: impl FnMut(&[i64]) -> u64) -> Sample {
    let row = |at: Position| {
        let value = value(&at);
        Row { at, list: [].into(), value: Some(value as i64), truth: value == 0 }
    };
    Sample {
        subject: Subject::Position,
        list: None,
        variables: variables.replace(';', "").split_whitespace().map(String::from).collect(),
        parameters: variables.split_once(';').map_or(0, |(parameters, _)| parameters.split_whitespace().count()),
        rows: points.into_iter().map(row).collect(),
    }
}

pub fn guessed(sample: &Sample) -> Option<Formula> {
    guess(sample, &Budget::default()).unwrap()
}

pub fn text(formula: &Formula) -> String {
    formula.source(crate::formula::Language::Sgl, &|_| false)
}

pub fn refutation(formula: &Formula, sample: &Sample) -> Option<Position> {
    sample.rows.iter().find(|row| !formula.holds(row)).map(|row| row.at.clone())
}

pub fn grid(ranges: Ranges) -> Vec<Position> {
    ranges.iter().fold(vec![vec![]], |starts, range| {
        starts.iter().flat_map(|start| range.clone().map(move |last| [&start[..], &[last]].concat())).collect()
    })
}

pub fn less(at: &[i64], index: usize, amount: i64) -> Position {
    let mut target = at.to_vec();
    target[index] -= amount;
    target
}

/// Any amount from any one of the variables from `first` on.
pub fn nim_moves(at: &[i64], first: usize) -> Vec<Position> {
    (first..at.len()).flat_map(|index| (1..=at[index]).map(move |amount| less(at, index, amount))).collect()
}

pub fn splits(heap: i64) -> Options {
    (1..=heap / 2).map(|part| vec![vec![part], vec![heap - part]]).collect()
}

pub fn divisors(n: i64) -> Vec<i64> {
    (1..=n).filter(|d| n % d == 0).collect()
}
