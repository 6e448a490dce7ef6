//! Two proofs that a game's options are a window that the theorem covers.
//!
//! One reads the slopes of the bound as it is written, and so covers `n / 1000000` and `isqrt(n)`. The other asks
//! automata, and covers every spelling of the rules.

use super::Window;
use crate::base::budget::Stop;
use crate::base::operations::{Comparison, Operator};
use crate::flat::{FlatGame, FlatRule, Piece, Source, Step, Target, Term};
use crate::ir::builtin::NumberFunction;
use crate::proof::automata::Workshop;
use crate::proof::logic::{Formula, Linear, Relation};
use crate::proof::rules::{Destination, GameLogic};
use crate::proof::translate::Owner;

/// No curve is steeper, so that none overflows on a heap of 64 bits.
const STEEPEST: i128 = 1 << 40;

/// A function of the heap that cannot fail.
#[derive(Clone)]
pub(in crate::proof) enum Curve {
    Heap,
    Constant(i128),
    Sum(Box<Curve>, Box<Curve>),
    Multiple(i128, Box<Curve>),
    Quotient(Box<Curve>, i128),
    Least(Box<Curve>, Box<Curve>),
    Greatest(Box<Curve>, Box<Curve>),
    SquareRoot(Box<Curve>),
    Logarithm(Box<Curve>),
}

impl Curve {
    pub(super) fn at(&self, heap: i128) -> i128 {
        match self {
            Self::Heap => heap,
            Self::Constant(number) => *number,
            Self::Sum(a, b) => a.at(heap) + b.at(heap),
            Self::Multiple(factor, inner) => factor * inner.at(heap),
            Self::Quotient(inner, by) => match (i64::try_from(inner.at(heap)), i64::try_from(*by)) {
                (Ok(number), Ok(by)) => number.div_euclid(by).into(),
                _ => inner.at(heap).div_euclid(*by),
            },
            Self::Least(a, b) => a.at(heap).min(b.at(heap)),
            Self::Greatest(a, b) => a.at(heap).max(b.at(heap)),
            Self::SquareRoot(inner) => inner.at(heap).isqrt(),
            Self::Logarithm(inner) => inner.at(heap).ilog2().into(),
        }
    }

    /// The least and the most by which it changes from one heap to the next.
    fn slopes(&self) -> (i128, i128) {
        match self {
            Self::Heap => (1, 1),
            Self::Constant(_) => (0, 0),
            Self::Sum(a, b) => {
                let (a, b) = (a.slopes(), b.slopes());
                (a.0 + b.0, a.1 + b.1)
            }
            Self::Multiple(factor, inner) => {
                let (least, most) = inner.slopes();
                if *factor < 0 { (factor * most, factor * least) } else { (factor * least, factor * most) }
            }
            Self::Quotient(inner, by) => {
                let (least, most) = inner.slopes();
                (least.div_euclid(*by), -(-most).div_euclid(*by))
            }
            Self::Least(a, b) | Self::Greatest(a, b) => {
                let (a, b) = (a.slopes(), b.slopes());
                (a.0.min(b.0), a.1.max(b.1))
            }
            Self::SquareRoot(inner) | Self::Logarithm(inner) => (0, inner.slopes().1),
        }
    }

    fn minus(self, other: Self) -> Self {
        Self::Sum(self.into(), Self::Multiple(-1, other.into()).into())
    }

    /// `first` is the least heap on which the term is evaluated.
    fn of(term: &Term, first: i128) -> Option<Self> {
        let inner = |term| Self::of(term, first).map(Box::new);
        let rises_from = |term, least| inner(term).filter(|curve| curve.slopes().0 >= 0 && curve.at(first) >= least);
        let curve = match term {
            Term::Var(0) => Self::Heap,
            Term::Const(number) => Self::Constant((*number).into()),
            Term::Binary(operator, left, right) => match (operator, &**left, &**right) {
                (Operator::Add, ..) => Self::Sum(inner(left)?, inner(right)?),
                (Operator::Sub, ..) => inner(left)?.minus(*inner(right)?),
                (Operator::Mul, &Term::Const(factor), other) | (Operator::Mul, other, &Term::Const(factor))
                    if i128::from(factor).abs() <= STEEPEST =>
                {
                    Self::Multiple(factor.into(), inner(other)?)
                }
                (Operator::Div, _, &Term::Const(by @ 1..)) => Self::Quotient(inner(left)?, by.into()),
                (Operator::Shr, _, &Term::Const(by @ 0..63)) => Self::Quotient(inner(left)?, 1 << by),
                _ => return None,
            },
            Term::Function(function, arguments) => match (function, &arguments[..]) {
                (NumberFunction::Min, [a, b]) => Self::Least(inner(a)?, inner(b)?),
                (NumberFunction::Max, [a, b]) => Self::Greatest(inner(a)?, inner(b)?),
                (NumberFunction::Isqrt, [a]) => Self::SquareRoot(rises_from(a, 0)?),
                (NumberFunction::Ilog2, [a]) => Self::Logarithm(rises_from(a, 1)?),
                _ => return None,
            },
            _ => return None,
        };
        let (least, most) = curve.slopes();
        (least >= -STEEPEST && most <= STEEPEST && curve.at(first).abs() <= 1 << 70).then_some(curve)
    }
}

/// For one rule that takes each amount from 1 to a bound.
pub(in crate::proof) fn by_slopes(game: &FlatGame) -> Option<Window> {
    let ([FlatRule { steps, target: Target::Sum(pieces) }], 1, None, None) =
        (&game.rules[..], game.coordinates, &game.exists, &game.wins)
    else {
        return None;
    };
    let is_not_empty = Step::If(Term::Var(0).compare(Comparison::Gt, Term::Const(0)));
    let [Step::For(amount, Source::Range { first: Term::Const(1), last, step: Term::Const(1) })] =
        steps.strip_prefix(&[is_not_empty]).unwrap_or(steps)
    else {
        return None;
    };
    let rest =
        Piece::Part { other: None, coordinates: vec![Term::Var(0).minus(Term::Var(*amount))], copies: Term::Const(1) };
    let curve = Curve::of(last, steps.len() as i128 - 1).filter(|_| pieces[..] == [rest])?;
    // Held between 0 and the heap, it starts from 0 and has the same slopes.
    let (least, most) = curve.slopes();
    (least >= 0 && most <= 1).then_some(Window::Curve(curve))
}

/// The rules must have been proven not to fail.
pub(in crate::proof) fn by_automata(logic: &GameLogic, workshop: Workshop) -> Result<Option<Window>, Stop> {
    widths(logic, workshop)?.map(|widths| workshop.tabulate(&widths).map(Window::Automatic)).transpose()
}

/// Each heap with the most that can be taken from it, if the theorem covers the game.
pub(in crate::proof) fn widths(logic: &GameLogic, workshop: Workshop) -> Result<Option<Relation>, Stop> {
    let ([heap], Some(true)) = (&logic.coordinates[..], logic.numbered.body.as_constant()) else { return Ok(None) };
    let mut variables = logic.variables;
    let [amount, width, next_heap, next_width] = [(); 4].map(|()| variables.fresh());
    let [heap_size, amount_size, width_size] = [*heap, amount, width].map(Linear::of);
    let mut takings = Vec::new();
    for played in &logic.moves {
        let Destination::Sum(parts) = &played.result else { return Ok(None) };
        let [part] = &parts[..] else { return Ok(None) };
        let takes_amount = Linear::sum_of(&[part.at[0], amount]).equals(heap_size.clone());
        if part.owner != Owner::Own
            || part.copies.as_constant() != Some(1)
            || workshop.can_hold(&(played.legal.clone() & heap_size.clone().at_most(Linear::of(part.at[0]))))?
        {
            return Ok(None);
        }
        takings.push((played.legal.clone() & takes_amount).keeping(&[*heap, amount]));
    }
    let can_take = Formula::any(takings);
    let is_inside = !Formula::is(amount, 0) & amount_size.at_most(width_size.clone());
    let differs = can_take.choose(!is_inside.clone(), is_inside).hiding(&[amount]);
    let widths = Relation::new(&[*heap, width], !differs);
    let rise = Linear::of(next_width) - width_size;
    let steps_gently = Formula::all([
        widths.body.clone(),
        widths.of(&[next_heap, next_width]),
        Linear::of(next_heap).equals(heap_size + Linear::number(1)),
        rise.clone().at_most(Linear::number(1)),
        Linear::default().at_most(rise),
    ]);
    Ok((!workshop.can_hold(&!steps_gently.keeping(&[*heap]))?).then_some(widths))
}
