//! Translates the pieces of a position into alternatives, each a sum with a fixed number of parts.

use super::{Translator, out_of_scope};
use crate::flat::{Piece, Step};
use crate::proof::logic::{Formula, Linear};
use crate::proof::reasons::Attempt;

const MOST_ALTERNATIVES: usize = 256;

/// The game that a part belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) enum Owner {
    Own,
    /// By its place among the other games.
    Other(usize),
    Star,
}

#[derive(Clone)]
pub(in crate::proof) struct Summand {
    pub owner: Owner,
    /// They may be negative.
    pub at: Vec<Linear>,
    /// 1 or more.
    pub copies: Linear,
}

/// What a position is where a closed condition holds.
#[derive(Clone)]
pub(in crate::proof) struct Sum {
    pub when: Formula,
    pub parts: Vec<Summand>,
}

fn empty(when: Formula) -> Sum {
    Sum { when, parts: Vec::new() }
}

fn added(left: &[Sum], right: &[Sum]) -> Attempt<Vec<Sum>> {
    if left.len() * right.len() > MOST_ALTERNATIVES {
        return out_of_scope("a sum with so many optional parts");
    }
    let add =
        |a: &Sum, b: &Sum| Sum { when: a.when.clone() & b.when.clone(), parts: [&a.parts[..], &b.parts].concat() };
    let sums = left.iter().flat_map(|a| right.iter().map(move |b| add(a, b)));
    Ok(sums.filter(|sum| sum.when.as_constant() != Some(false)).collect())
}

impl Translator<'_> {
    /// Exactly one alternative holds, unless a term fails.
    pub(in crate::proof) fn sums(&mut self, pieces: &[Piece]) -> Attempt<Vec<Sum>> {
        pieces.iter().try_fold(vec![empty(Formula::constant(true))], |sums, piece| added(&sums, &self.piece(piece)?))
    }

    fn piece(&mut self, piece: &Piece) -> Attempt<Vec<Sum>> {
        let part = match piece {
            Piece::Each(steps, pieces) => return self.each(steps, pieces),
            Piece::Star(size) => {
                Summand { owner: Owner::Star, at: vec![self.linear(size)?], copies: Linear::number(1) }
            }
            Piece::Part { other, coordinates, copies } => Summand {
                owner: other.map_or(Owner::Own, Owner::Other),
                at: self.linears(coordinates)?,
                copies: self.linear(copies)?,
            },
        };
        self.fail_if(self.is_below(&part.copies, 0));
        let has_none = self.is_below(&part.copies, 1);
        Ok(vec![empty(has_none.clone()), Sum { when: !has_none, parts: vec![part] }])
    }

    fn each(&mut self, steps: &[Step], pieces: &[Piece]) -> Attempt<Vec<Sum>> {
        match steps {
            [] => self.sums(pieces),
            [Step::For(variable, source), inner @ ..] => {
                self.rounds(source)?.into_iter().try_fold(vec![empty(Formula::constant(true))], |sums, member| {
                    self.bindings.insert(*variable, member);
                    added(&sums, &self.each(inner, pieces)?)
                })
            }
            [first, inner @ ..] => {
                let (scope, sums) = self.within(std::slice::from_ref(first), |this| this.each(inner, pieces))?;
                let mut sums = added(&[empty(scope.condition.clone())], &sums)?;
                sums.push(empty(!scope.condition));
                Ok(sums)
            }
        }
    }
}
