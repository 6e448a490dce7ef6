//! The built-in endless sequences.

use super::{Builtin, Entry, Gives, Meaning};
use crate::base::sequence::Sequence;
use crate::ir::kinds::{NUMBER, SEQUENCE};

pub(super) const ENTRIES: &[Entry] = &[
    named(Sequence::Primes).about("The prime numbers.").example("upto(primes, 10)", "[2, 3, 5, 7]"),
    named(Sequence::Squares).about("The squares, from 1.").example("upto(squares, 20)", "[1, 4, 9, 16]"),
    named(Sequence::Triangulars)
        .about("The triangular numbers, from 1.")
        .example("upto(triangulars, 10)", "[1, 3, 6, 10]"),
    named(Sequence::Factorials)
        .about("The factorials, without repeats.")
        .example("upto(factorials, 30)", "[1, 2, 6, 24]"),
    named(Sequence::Fibonacci)
        .about("The Fibonacci numbers from 1, without repeats.")
        .example("upto(fibonacci, 10)", "[1, 2, 3, 5, 8]"),
    Entry::function("powers(base)", Builtin::Powers, &[NUMBER], Gives::One(SEQUENCE))
        .about("The powers of `base`, from 1.")
        .example("upto(powers(3), 30)", "[1, 3, 9, 27]"),
];

const fn named(sequence: Sequence) -> Entry {
    Entry::new(sequence.name().expect("it has no parameter"), Meaning::Sequence(sequence))
}
