//! Halves the loops whose second half gives the same options as their first, as those that cut something in two do.
//!
//! A loop from `first` to `last` has that property if putting `first + last - x` for its variable `x` only reorders the
//! parts of the sum. Just linear terms with small factors are compared, so no skipped round could have overflowed.

use std::collections::BTreeMap;

use crate::base::operations::Operator;
use crate::flat::{FlatRule, Piece, Source, Step, Target, Term, Var};

/// A coordinate in a table is below 2 ** 32. No term may be larger than this.
const LARGEST: i128 = 1 << 60;

/// The factor of each variable, and under `None` the constant. No entry is 0.
type Linear = BTreeMap<Option<Var>, i128>;

/// What a variable stands for, and a bound on its size.
type Known = BTreeMap<Var, (Linear, i128)>;

pub(super) fn halved(rule: &FlatRule, coordinates: usize) -> FlatRule {
    let mut halved = rule.clone();
    for (place, step) in halved.steps.iter_mut().enumerate() {
        if let Step::For(_, Source::Range { first, last, step: Term::Const(1) }) = step
            && is_mirrored(rule, place, coordinates) == Some(true)
        {
            let middle = first.clone().binary(Operator::Add, last.clone()).binary(Operator::Div, Term::Const(2));
            *last = last.clone().min(middle);
        }
    }
    halved
}

/// `None` if a term is not linear, or a condition or another loop depends on the variable.
fn is_mirrored(rule: &FlatRule, place: usize, coordinates: usize) -> Option<bool> {
    let Target::Sum(pieces) = &rule.target else { return None };
    let parts_with = |is_turned: bool| {
        let mut known: Known = (0..coordinates).map(|variable| (variable, (lone(variable), 1 << 32))).collect();
        let mut dependent = Vec::new();
        for (at, step) in rule.steps.iter().enumerate() {
            let depends = step.terms().iter().any(|term| term.reads(&|variable| dependent.contains(&variable)));
            match step {
                Step::Let(variable, term) => {
                    dependent.extend(depends.then_some(variable));
                    known.insert(*variable, linear(term, &known)?);
                }
                _ if depends => return None,
                Step::For(variable, Source::Range { first, last, .. }) => {
                    let (first, last) = (linear(first, &known)?, linear(last, &known)?);
                    let turned = sum(&sum(&first.0, 1, &last.0), -1, &lone(*variable));
                    dependent.extend((at == place).then_some(variable));
                    known.insert(
                        *variable,
                        (if is_turned && at == place { turned } else { lone(*variable) }, first.1.max(last.1)),
                    );
                }
                Step::For(..) => return None,
                Step::If(_) => {}
            }
        }
        let part = |piece: &Piece| {
            let Piece::Part { other, coordinates, copies: Term::Const(copies) } = piece else { return None };
            let at: Vec<Linear> =
                coordinates.iter().map(|term| Some(linear(term, &known)?.0)).collect::<Option<_>>()?;
            Some((*other, *copies, at))
        };
        let mut parts: Vec<_> = pieces.iter().map(part).collect::<Option<_>>()?;
        parts.sort_unstable();
        Some(parts)
    };
    Some(parts_with(false)? == parts_with(true)?)
}

fn lone(variable: Var) -> Linear {
    Linear::from([(Some(variable), 1)])
}

/// `a + factor * b`.
fn sum(a: &Linear, factor: i128, b: &Linear) -> Linear {
    let mut sum = a.clone();
    b.iter().for_each(|(variable, times)| *sum.entry(*variable).or_default() += factor * times);
    sum.retain(|_, times| *times != 0);
    sum
}

fn linear(term: &Term, known: &Known) -> Option<(Linear, i128)> {
    let (form, size) = match term {
        Term::Const(number) => {
            (sum(&Linear::new(), (*number).into(), &Linear::from([(None, 1)])), i128::from(*number).abs())
        }
        Term::Var(variable) => known.get(variable)?.clone(),
        Term::Binary(operator @ (Operator::Add | Operator::Sub), a, b) => {
            let (a, b) = (linear(a, known)?, linear(b, known)?);
            (sum(&a.0, if *operator == Operator::Add { 1 } else { -1 }, &b.0), a.1 + b.1)
        }
        Term::Binary(Operator::Mul, a, b)
            if let (Term::Const(factor), other) | (other, Term::Const(factor)) = (&**a, &**b) =>
        {
            let (form, size) = linear(other, known)?;
            (sum(&Linear::new(), (*factor).into(), &form), size.max(1) * i128::from(*factor).abs())
        }
        _ => return None,
    };
    (size <= LARGEST && form.values().all(|factor| factor.abs() <= LARGEST)).then_some((form, size))
}
