//! Random rules of every kind, with numbers from the edges of 32 and 64 bits among the small ones.

use std::sync::Arc;

use fastrand::Rng;

use super::{binary, compare};
use crate::base::operations::{Comparison, Operator, Sizes};
use crate::base::sequence::Sequence;
use crate::flat::{FlatGame, FlatRule, Fold, Piece, Source, Step, Target, Term};
use crate::ir::builtin::NumberFunction;

pub(super) const OPERATORS: [Operator; 11] = {
    use Operator::*;
    [Add, Sub, Mul, Div, Rem, Pow, Shl, Shr, BitAnd, BitOr, Xor]
};
pub(super) const FUNCTIONS: [(NumberFunction, usize); 14] = {
    use NumberFunction::*;
    [
        (Abs, 1),
        (Gcd, 2),
        (Lcm, 2),
        (Isqrt, 1),
        (Ilog2, 1),
        (Popcount, 1),
        (Ctz, 1),
        (Factorial, 1),
        (Binomial, 2),
        (Powmod, 3),
        (IsPrime, 1),
        (Nimmul, 2),
        (Min, 2),
        (Max, 2),
    ]
};
pub(super) const EDGES: [i64; 16] = [
    i64::MIN,
    i64::MIN + 1,
    -(1 << 32),
    62,
    63,
    64,
    1 << 22,
    (1 << 31) - 1,
    (1 << 32) - 1,
    1 << 32,
    3_037_000_500,
    (1 << 52) + (1 << 27),
    1 << 62,
    3_037_000_499 * 3_037_000_499 - 1,
    i64::MAX - 1,
    i64::MAX,
];
const SEQUENCES: [Sequence; 7] = {
    use Sequence::*;
    [Primes, Squares, Triangulars, Factorials, Fibonacci, Powers(2), Powers(3)]
};

pub(super) struct Random {
    random: Rng,
    coordinates: usize,
    /// The variables below this are bound.
    bound: usize,
    /// One constant in this many is from the edges.
    edge_odds: u32,
    needs_host: bool,
}

impl Random {
    pub(super) fn new(seed: u64, coordinates: usize, edge_odds: u32) -> Self {
        Self { random: Rng::with_seed(seed), coordinates, bound: coordinates, edge_odds, needs_host: false }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn several<T>(&mut self, least: usize, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.random.usize(least..=most)).map(|_| make(self)).collect()
    }

    fn scoped<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let bound = self.bound;
        let made = make(self);
        self.bound = bound;
        made
    }

    fn bind(&mut self) -> usize {
        self.bound += 1;
        self.bound - 1
    }

    fn number(&mut self) -> i64 {
        if self.one_in(self.edge_odds) {
            self.pick(&EDGES)
        } else {
            self.pick(&[-3, -1, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 10])
        }
    }

    fn list(&mut self) -> Arc<[i64]> {
        let mut list = self.several(0, 8, Self::number);
        list.sort_unstable();
        list.into()
    }

    pub(super) fn term(&mut self, depth: u32) -> Term {
        if depth == 0 || self.one_in(6) {
            return if self.one_in(3) {
                Term::Const(self.number())
            } else {
                Term::Var(self.random.usize(..self.bound))
            };
        }
        let depth = depth - 1;
        match self.random.u32(..24) {
            0..5 => binary(self.pick(&[Operator::Add, Operator::Sub]), self.term(depth), self.term(depth)),
            5..8 => binary(self.pick(&OPERATORS), self.term(depth), Term::Const(self.number())),
            8..12 => binary(self.pick(&OPERATORS), self.term(depth), self.term(depth)),
            12 => self.condition(depth),
            13 | 14 => Term::If(self.condition(depth).into(), self.term(depth).into(), self.term(depth).into()),
            15..19 => {
                let choices = if self.one_in(3) { &FUNCTIONS[12..] } else { &FUNCTIONS };
                let (function, count) = self.pick(choices);
                Term::Function(function, self.several(count, count, |random| random.term(depth)))
            }
            19 => {
                let value = self.term(depth).into();
                self.scoped(|random| Term::Let(random.bind(), value, random.term(depth).into()))
            }
            20 => Term::Element(self.list(), self.term(depth).into()),
            21 if self.one_in(2) => {
                self.needs_host = true;
                Term::Outside(self.random.usize(..3), self.several(0, 3, |random| random.term(depth)))
            }
            _ => {
                let fold = self.pick(&[Fold::Sum, Fold::Sum, Fold::Xor, Fold::Min, Fold::Max]);
                self.scoped(|random| Term::Fold(fold, random.steps(depth), random.term(depth).into()))
            }
        }
    }

    fn condition(&mut self, depth: u32) -> Term {
        use Comparison::*;
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 9 } else { 15 }) {
            0 => Term::InList(self.list(), self.term(depth).into()),
            1 => Term::InSequence(self.pick(&SEQUENCES), self.term(depth).into()),
            2 => {
                let sequence = Sequence::Arithmetic { start: self.number(), step: self.number().max(1) };
                Term::InSequence(sequence, self.term(depth).into())
            }
            3..9 => compare(self.pick(&[Eq, Ne, Lt, Le, Gt, Ge]), self.term(depth), self.term(depth)),
            9..13 => {
                let condition = self.condition(inner).into();
                let [then, otherwise] = [(); 2].map(|()| {
                    if self.random.bool() { Term::Const(self.random.i64(0..2)) } else { self.condition(inner) }
                });
                Term::If(condition, then.into(), otherwise.into())
            }
            13 => {
                let value = self.term(inner).into();
                self.scoped(|random| Term::Let(random.bind(), value, random.condition(inner).into()))
            }
            _ => {
                let fold = self.pick(&[Fold::Any, Fold::All]);
                self.scoped(|random| Term::Fold(fold, random.steps(inner), random.condition(inner).into()))
            }
        }
    }

    fn steps(&mut self, depth: u32) -> Vec<Step> {
        self.several(0, 3, |random| match random.random.u32(..6) {
            0 | 1 => Step::If(random.condition(depth)),
            2 => {
                let value = random.term(depth);
                Step::Let(random.bind(), value)
            }
            _ => {
                let source = random.source(depth);
                Step::For(random.bind(), source)
            }
        })
    }

    fn source(&mut self, depth: u32) -> Source {
        match self.random.u32(..12) {
            0..4 => Source::Range { first: self.term(0), last: self.term(depth), step: Term::Const(1) },
            4 | 5 => Source::Range { first: self.term(depth), last: self.term(depth), step: self.term(depth) },
            6 => Source::List(self.list()),
            7 => Source::Terms(self.several(0, 3, |random| random.term(depth))),
            8 => Source::UpTo(self.pick(&SEQUENCES), self.term(depth)),
            9 => Source::Digits(self.term(depth), if self.one_in(3) { self.term(0) } else { Term::Const(3) }),
            10 => Source::Divisors(self.term(depth)),
            _ => Source::PrimeFactors(self.term(depth)),
        }
    }

    /// Mostly lower than the cell, as a game that is all cycles tests little.
    fn position(&mut self) -> Vec<Term> {
        let (axes, lowered) = (0..self.coordinates, self.random.usize(..self.coordinates));
        let coordinate = |axis| match self.random.u32(..8) {
            0 => self.term(1),
            1..5 if axis != lowered => Term::Var(axis),
            1 | 2 => binary(Operator::Sub, Term::Var(axis), self.term(0)),
            _ => {
                let amount = Term::Function(NumberFunction::Max, vec![self.term(1), Term::Const(1)]);
                binary(Operator::Sub, Term::Var(axis), amount)
            }
        };
        axes.map(coordinate).collect()
    }

    fn pieces(&mut self, depth: u32) -> Vec<Piece> {
        let (least, most) = self.pick(&[(1, 1), (1, 1), (0, 3)]);
        self.several(least, most, |random| {
            let copies = if random.one_in(4) { random.term(0) } else { Term::Const(1) };
            match random.random.u32(..10) {
                0 | 1 => Piece::Star(random.term(1)),
                2 if depth > 0 => random.scoped(|random| Piece::Each(random.steps(0), random.pieces(depth - 1))),
                3 => {
                    random.needs_host = true;
                    Piece::Part { other: Some(1), coordinates: random.several(0, 2, |random| random.term(1)), copies }
                }
                _ => Piece::Part { other: None, coordinates: random.position(), copies },
            }
        })
    }

    fn rule(&mut self) -> FlatRule {
        let steps = self.steps(1);
        if self.coordinates > 1 || !self.one_in(3) {
            return FlatRule { steps, target: Target::Sum(self.pieces(2)) };
        }
        let (total, sizes) = (self.position().remove(0), self.pick(&[Sizes::Any, Sizes::Equal, Sizes::Unequal]));
        FlatRule { steps, target: Target::Heaps { total, count: self.random.usize(..5), sizes } }
    }

    pub(super) fn game(mut self) -> FlatGame {
        let exists = self.one_in(3).then(|| self.condition(1));
        let wins = self.one_in(5).then(|| self.condition(1));
        let rules = self.several(1, 3, |random| random.scoped(Self::rule));
        FlatGame {
            coordinates: self.coordinates,
            variables: 64,
            exists,
            wins,
            rules,
            needs_host: self.needs_host,
            keeps_repeats: true,
        }
    }
}
