//! The meaning of flat rules, written as plainly as possible. `None` is a failure.

use std::collections::{BTreeSet, HashMap};

use crate::base::budget::Budget;
use crate::base::numbers;
use crate::base::operations::Sizes;
use crate::base::sequence::Sequence;
use crate::base::sieve::Sieve;
use crate::flat::jit::Host;
use crate::flat::{FlatGame, Fold, Piece, Source, Step, Target, Term};
use crate::position::Cell;

const MOST_STEPS: usize = 20_000;
const FURTHEST_COORDINATE: i64 = 40;
const DEEPEST: usize = 60;

/// A host with every kind of answer.
pub(super) struct Toy;

impl Host for Toy {
    fn call(&mut self, outside: usize, arguments: &[i64]) -> Option<i64> {
        let mixed = arguments.iter().fold(outside as i64, |mixed, &argument| mixed.wrapping_mul(3) ^ argument);
        (mixed != 13).then_some(mixed)
    }

    fn other_game(&mut self, other: usize, at: &[i64]) -> Option<Cell> {
        assert!(at.iter().all(|&coordinate| coordinate >= 0));
        Some(match self.call(other, at)? {
            4 => Cell::Absent,
            5 => Cell::Win,
            6 => Cell::Number(1 << 63 | 1),
            7 => Cell::Number(1 << 32),
            value => Cell::Number(value as u64),
        })
    }
}

type Variables = HashMap<usize, i64>;

enum Part {
    Own(Vec<i64>, i64),
    Other(usize, Vec<i64>, i64),
    Star(i64),
}

pub(super) struct Naive<'a> {
    game: &'a FlatGame,
    /// A cell in progress counts as failed, which is right for whatever meets it, as that is on its cycle.
    cells: HashMap<Vec<i64>, Option<Cell>>,
    steps: usize,
    depth: usize,
    /// Whether something was too large to try, after which a failure proves nothing.
    pub overwhelmed: bool,
}

impl<'a> Naive<'a> {
    pub(super) fn new(game: &'a FlatGame) -> Self {
        Self { game, cells: HashMap::new(), steps: 0, depth: 0, overwhelmed: false }
    }

    fn within_reach(&mut self, is_small: bool) -> Option<()> {
        self.steps += 1;
        self.overwhelmed |= !is_small || self.steps > MOST_STEPS;
        (!self.overwhelmed).then_some(())
    }

    pub(super) fn cell(&mut self, at: &[i64]) -> Option<Cell> {
        if let Some(&cell) = self.cells.get(at) {
            return cell;
        }
        self.cells.insert(at.to_vec(), None);
        self.depth += 1;
        let cell = self.evaluate(at);
        self.depth -= 1;
        self.cells.insert(at.to_vec(), cell);
        cell
    }

    fn evaluate(&mut self, at: &[i64]) -> Option<Cell> {
        if !self.exists(at)? {
            return Some(Cell::Absent);
        }
        self.within_reach(self.depth < DEEPEST && at.iter().all(|&coordinate| coordinate <= FURTHEST_COORDINATE))?;
        let variables: Variables = at.iter().copied().enumerate().collect();
        if self.game.wins.as_ref().map_or(Some(0), |wins| self.term(wins, &variables))? != 0 {
            return Some(Cell::Win);
        }
        let mut values = BTreeSet::new();
        for rule in &self.game.rules {
            self.each(&rule.steps, &variables, &mut |naive, variables| {
                for parts in naive.options(&rule.target, variables)? {
                    values.extend(naive.value(&parts)?);
                }
                Some(true)
            })?;
        }
        (0..).find(|&value| !values.contains(&value)).map(Cell::Number)
    }

    fn exists(&mut self, at: &[i64]) -> Option<bool> {
        match &self.game.exists {
            _ if at.iter().any(|&coordinate| coordinate < 0) => Some(false),
            Some(exists) => Some(self.term(exists, &at.iter().copied().enumerate().collect())? != 0),
            None => Some(true),
        }
    }

    fn options(&mut self, target: &Target, variables: &Variables) -> Option<Vec<Vec<Part>>> {
        match target {
            Target::Sum(pieces) => Some(vec![self.parts(pieces, variables)?]),
            Target::ManyHeaps { .. } => unreachable!("such rules are never compiled"),
            Target::Heaps { total, count, sizes } => {
                let total = self.term(total, variables)?;
                self.within_reach(total <= 20)?;
                let allowed = |heaps: &Vec<i64>| match sizes {
                    Sizes::Any => true,
                    Sizes::Equal => heaps.windows(2).all(|pair| pair[0] == pair[1]),
                    Sizes::Unequal => heaps.windows(2).all(|pair| pair[0] != pair[1]),
                };
                let as_parts = |heaps: Vec<i64>| heaps.into_iter().map(|heap| Part::Own(vec![heap], 1)).collect();
                Some(partitions(total, *count, 1).into_iter().filter(allowed).map(as_parts).collect())
            }
        }
    }

    fn parts(&mut self, pieces: &[Piece], variables: &Variables) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Star(size) => parts.push(Part::Star(self.term(size, variables)?)),
                Piece::Part { other, coordinates, copies } => {
                    let at = self.terms(coordinates, variables)?;
                    match (self.term(copies, variables)?, other) {
                        (..0, _) => return None,
                        (0, _) => {}
                        (copies, None) => parts.push(Part::Own(at, copies)),
                        (copies, Some(other)) => parts.push(Part::Other(*other, at, copies)),
                    }
                }
                Piece::Each(steps, pieces) => {
                    self.each(steps, variables, &mut |naive, variables| {
                        parts.extend(naive.parts(pieces, variables)?);
                        Some(true)
                    })?;
                }
            }
        }
        Some(parts)
    }

    /// The inner `None` is an option that does not count.
    fn value(&mut self, parts: &[Part]) -> Option<Option<u64>> {
        let mut is_move = true;
        for part in parts {
            is_move &= match part {
                Part::Own(at, _) => self.exists(at)?,
                Part::Other(other, at, _) => at.iter().all(|&x| x >= 0) && Toy.other_game(*other, at)? != Cell::Absent,
                Part::Star(size) => *size >= 0,
            };
        }
        let mut xor = is_move.then_some(0);
        for part in parts.iter().filter(|_| is_move) {
            let value = match part {
                Part::Own(at, copies) => match self.cell(at)? {
                    Cell::Number(value) => Some(value * (copies % 2) as u64),
                    _ => None,
                },
                Part::Other(other, at, copies) => match Toy.other_game(*other, at)? {
                    Cell::Number(value) => Some(value * (copies % 2) as u64),
                    _ => None,
                },
                Part::Star(size) => Some(*size as u64),
            };
            xor = xor.zip(value).map(|(xor, value)| xor ^ value);
        }
        Some(xor)
    }

    /// The visitor gives whether to go on, and so does this.
    fn each(
        &mut self,
        steps: &[Step],
        variables: &Variables,
        visit: &mut dyn FnMut(&mut Self, &Variables) -> Option<bool>,
    ) -> Option<bool> {
        let Some((step, rest)) = steps.split_first() else { return visit(self, variables) };
        let (variable, items) = match step {
            Step::If(condition) if self.term(condition, variables)? == 0 => return Some(true),
            Step::If(_) => return self.each(rest, variables, visit),
            Step::Let(variable, value) => (variable, vec![self.term(value, variables)?]),
            Step::For(variable, source) => (variable, self.items(source, variables)?),
        };
        let mut variables = variables.clone();
        for item in items {
            self.within_reach(true)?;
            variables.insert(*variable, item);
            if !self.each(rest, &variables, visit)? {
                return Some(false);
            }
        }
        Some(true)
    }

    fn items(&mut self, source: &Source, variables: &Variables) -> Option<Vec<i64>> {
        let items: Vec<i64> = match source {
            Source::Range { first, last, step } => {
                let (first, last) = (self.term(first, variables)?, self.term(last, variables)?);
                let step = usize::try_from(self.term(step, variables)?).ok().filter(|&step| step > 0)?;
                (first..=last).step_by(step).take(201).collect()
            }
            Source::List(list) => list.to_vec(),
            Source::Terms(terms) => self.terms(terms, variables)?,
            Source::UpTo(sequence, bound) => {
                let (bound, mut sieve) = (self.term(bound, variables)?, Sieve::default());
                let member = |index| Sequence::member(*sequence, index, &mut sieve, &Budget::default()).unwrap();
                (0..201).map_while(member).take_while(|&member| member <= bound).collect()
            }
            Source::Digits(n, base) => numbers::digits(self.term(n, variables)?, self.term(base, variables)?).ok()?,
            Source::Divisors(n) => {
                let n = self.term(n, variables).filter(|&n| n >= 0)?;
                self.within_reach(n < 5000)?;
                (1..=n).filter(|divisor| n % divisor == 0).collect()
            }
            Source::PrimeFactors(n) => {
                let n = self.term(n, variables)?;
                self.within_reach(n < 1 << 33)?;
                numbers::prime_factors(n).ok()?
            }
        };
        self.within_reach(items.len() <= 200).map(|()| items)
    }

    fn terms(&mut self, terms: &[Term], variables: &Variables) -> Option<Vec<i64>> {
        terms.iter().map(|term| self.term(term, variables)).collect()
    }

    pub(super) fn term(&mut self, term: &Term, variables: &Variables) -> Option<i64> {
        let mut value = |term| self.term(term, variables);
        match term {
            Term::Effect(_) => unreachable!("only a routine has effects"),
            Term::Const(constant) => Some(*constant),
            Term::Var(variable) => Some(variables[variable]),
            Term::Binary(operator, a, b) => operator.apply(value(a)?, value(b)?).ok(),
            Term::Compare(comparison, a, b) => Some(comparison.holds(value(a)?.cmp(&value(b)?)).into()),
            Term::If(condition, then, otherwise) => {
                let chosen = if value(condition)? != 0 { then } else { otherwise };
                value(chosen)
            }
            Term::Function(function, arguments) => {
                let arguments = self.terms(arguments, variables)?;
                function.apply(std::array::from_fn(|place| arguments.get(place).copied().unwrap_or(0))).ok()
            }
            Term::Let(variable, bound, body) => {
                let mut inner = variables.clone();
                inner.insert(*variable, value(bound)?);
                self.term(body, &inner)
            }
            Term::Element(list, index) => {
                let index = value(index)?;
                list.get(usize::try_from(if index < 0 { index + list.len() as i64 } else { index }).ok()?).copied()
            }
            Term::InList(list, number) => Some(list.contains(&value(number)?).into()),
            Term::InSequence(sequence, number) => Some(sequence.contains(value(number)?).into()),
            Term::Outside(outside, arguments) => Toy.call(*outside, &self.terms(arguments, variables)?),
            Term::Fold(fold, steps, item) => {
                let mut items = Vec::new();
                self.each(steps, variables, &mut |naive, variables| {
                    items.push(naive.term(item, variables)?);
                    Some(!matches!((fold, items[items.len() - 1] != 0), (Fold::Any, true) | (Fold::All, false)))
                })?;
                let mut items = items.into_iter();
                match fold {
                    Fold::Sum => items.try_fold(0, i64::checked_add),
                    Fold::Xor => Some(items.fold(0, |xor, item| xor ^ item)),
                    Fold::Min => items.min(),
                    Fold::Max => items.max(),
                    Fold::Any => Some(items.any(|item| item != 0).into()),
                    Fold::All => Some(items.all(|item| item != 0).into()),
                }
            }
        }
    }
}

/// The ascending lists of `count` numbers, each `least` or more, that add up to `total`.
fn partitions(total: i64, count: usize, least: i64) -> Vec<Vec<i64>> {
    if count == 0 {
        return vec![Vec::new(); (total == 0).into()];
    }
    let starting_with =
        |first| partitions(total - first, count - 1, first).into_iter().map(move |rest| [vec![first], rest].concat());
    (least..=total).flat_map(starting_with).collect()
}
