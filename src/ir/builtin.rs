//! The built-in functions: their names, and the kinds that they take and give.

use super::kinds::{ANYTHING, Kinds, LIST, NUMBER, POSITION, SEQUENCE, TRUTH};
use crate::base::operations::NumberFunction as Number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Number(Number),
    Fold(Fold),
    List(ListFunction),
    Ask(Question),
    Powers,
    Star,
    Parts,
    Coords,
    /// Only while checking: it becomes a list of numbers.
    Chars,
    /// The pairs of an amount and its counts of heaps that a code in this base allows.
    CodeMoves(i64),
}

/// Reduces a list to one value, without storing it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Min,
    Max,
    Len,
    Sum { of_positions: bool },
    Nimsum,
    Any,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ListFunction {
    Mex,
    Sorted,
    /// Sorted, without repeats.
    Set,
    Reversed,
    Digits,
    Divisors,
    PrimeFactors,
    Replace,
    Remove,
    Subsets,
    Combinations,
    Partitions,
    Upto,
}

/// What only the engine can answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Sg,
    Wins,
    Draws,
    MisereSg,
    MisereWins,
    Moves,
    WinningMoves,
    WinningWays,
}

#[derive(Clone, Copy)]
pub(crate) enum Gives {
    One(Kinds),
    ListOf(Kinds),
    /// An element of the first argument.
    Element,
    /// A list of the first argument's elements.
    Same,
}

pub(crate) struct Signature {
    /// How a call is written. A parameter in brackets may be left out.
    pub usage: &'static str,
    pub builtin: Builtin,
    pub takes: &'static [Kinds],
    pub gives: Gives,
}

impl Signature {
    pub(crate) fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub(crate) fn least_arguments(&self) -> usize {
        self.takes.len() - self.usage.matches('[').count()
    }
}

const fn entry(usage: &'static str, builtin: Builtin, takes: &'static [Kinds], gives: Gives) -> Signature {
    Signature { usage, builtin, takes, gives }
}

const fn on_numbers(usage: &'static str, function: Number, count: usize) -> Signature {
    entry(usage, Builtin::Number(function), [NUMBER; 3].split_at(count).0, Gives::One(NUMBER))
}

const fn ask(usage: &'static str, question: Question, gives: Gives) -> Signature {
    entry(usage, Builtin::Ask(question), &[POSITION], gives)
}

pub(crate) const SIGNATURES: &[Signature] = {
    use Builtin::{Fold as Folding, List};
    use Gives::{Element, ListOf, One, Same};
    use ListFunction as L;
    &[
        on_numbers("abs(n)", Number::Abs, 1),
        on_numbers("gcd(a, b)", Number::Gcd, 2),
        on_numbers("lcm(a, b)", Number::Lcm, 2),
        on_numbers("isqrt(n)", Number::Isqrt, 1),
        on_numbers("ilog2(n)", Number::Ilog2, 1),
        on_numbers("popcount(n)", Number::Popcount, 1),
        on_numbers("ctz(n)", Number::Ctz, 1),
        on_numbers("factorial(n)", Number::Factorial, 1),
        on_numbers("binomial(n, k)", Number::Binomial, 2),
        on_numbers("powmod(base, exponent, modulus)", Number::Powmod, 3),
        on_numbers("nimmul(a, b)", Number::Nimmul, 2),
        entry("is_prime(n)", Builtin::Number(Number::IsPrime), &[NUMBER], One(TRUTH)),
        entry("min(xs)", Folding(Fold::Min), &[LIST], Element),
        entry("max(xs)", Folding(Fold::Max), &[LIST], Element),
        entry("len(xs)", Folding(Fold::Len), &[LIST], One(NUMBER)),
        entry("sum(xs)", Folding(Fold::Sum { of_positions: false }), &[LIST], Element),
        entry("nimsum(xs)", Folding(Fold::Nimsum), &[LIST], One(NUMBER)),
        entry("any(xs)", Folding(Fold::Any), &[LIST], One(TRUTH)),
        entry("all(xs)", Folding(Fold::All), &[LIST], One(TRUTH)),
        entry("mex(xs)", List(L::Mex), &[LIST], One(NUMBER)),
        entry("sorted(xs)", List(L::Sorted), &[LIST], Same),
        entry("reversed(xs)", List(L::Reversed), &[LIST], Same),
        entry("digits(n[, base])", List(L::Digits), &[NUMBER, NUMBER], ListOf(NUMBER)),
        entry("divisors(n)", List(L::Divisors), &[NUMBER], ListOf(NUMBER)),
        entry("prime_factors(n)", List(L::PrimeFactors), &[NUMBER], ListOf(NUMBER)),
        entry("replace(xs, i, v)", List(L::Replace), &[LIST, NUMBER, ANYTHING], Same),
        entry("remove(xs, i)", List(L::Remove), &[LIST, NUMBER], Same),
        entry("subsets(xs)", List(L::Subsets), &[LIST], ListOf(LIST)),
        entry("combinations(xs, k)", List(L::Combinations), &[LIST, NUMBER], ListOf(LIST)),
        entry("partitions(n[, k])", List(L::Partitions), &[NUMBER, NUMBER], ListOf(LIST)),
        entry("upto(S, n)", List(L::Upto), &[LIST | SEQUENCE, NUMBER], ListOf(NUMBER)),
        entry("chars(\"text\")", Builtin::Chars, &[ANYTHING], ListOf(NUMBER)),
        entry("powers(base)", Builtin::Powers, &[NUMBER], One(SEQUENCE)),
        entry("star(k)", Builtin::Star, &[NUMBER], One(POSITION)),
        entry("parts(p)", Builtin::Parts, &[POSITION], ListOf(POSITION)),
        entry("coords(p)", Builtin::Coords, &[POSITION], ListOf(NUMBER | LIST)),
        ask("sg(p)", Question::Sg, One(NUMBER)),
        ask("wins(p)", Question::Wins, One(TRUTH)),
        ask("draws(p)", Question::Draws, One(TRUTH)),
        ask("misere_sg(p)", Question::MisereSg, One(NUMBER)),
        ask("misere_wins(p)", Question::MisereWins, One(TRUTH)),
        ask("moves(p)", Question::Moves, ListOf(POSITION)),
        ask("winning_moves(p)", Question::WinningMoves, ListOf(POSITION)),
        ask("winning_ways(p)", Question::WinningWays, One(NUMBER)),
    ]
};

pub(crate) fn signature(name: &str) -> Option<&'static Signature> {
    SIGNATURES.iter().find(|signature| signature.name() == name)
}

/// Every name that the language defines.
pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    let sequences = crate::base::sequence::Sequence::NAMED.into_iter().map(|named| named.0);
    SIGNATURES.iter().map(Signature::name).chain(sequences).chain(["nothing", "self"])
}
