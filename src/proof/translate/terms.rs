//! Translates numbers and truth values, and hands each kind of term on.

use super::{Detail, Number, Translator, out_of_scope};
use crate::base::operations::{Comparison, Operator};
use crate::base::stack::with_room;
use crate::flat::{Fold, Term};
use crate::proof::logic::{Formula, Linear};
use crate::proof::reasons::Attempt;

/// The steps for the formulas that one term makes.
const TERM_STEPS: u64 = 60;

impl Translator<'_> {
    pub(in crate::proof) fn number(&mut self, term: &Term) -> Attempt<Number> {
        self.budget.spend(TERM_STEPS)?;
        with_room(|| self.number_of(term)).map_err(|halt| self.blame(halt, term))
    }

    /// For a number that must hold no logarithm.
    pub(in crate::proof) fn linear(&mut self, term: &Term) -> Attempt<Linear> {
        self.number(term)?.linear().map_err(|halt| self.blame(halt, term))
    }

    pub(super) fn linears(&mut self, terms: &[Term]) -> Attempt<Vec<Linear>> {
        terms.iter().map(|term| self.linear(term)).collect()
    }

    /// A closed formula.
    pub(in crate::proof) fn truth(&mut self, term: &Term) -> Attempt<Formula> {
        self.budget.spend(TERM_STEPS)?;
        with_room(|| self.truth_of(term)).map_err(|halt| self.blame(halt, term))
    }

    /// 1 where a closed formula holds, and 0 elsewhere.
    pub(in crate::proof) fn indicator(&mut self, truth: Formula) -> Number {
        self.one_of(vec![(truth.clone(), Linear::number(1)), (!truth, Linear::number(0))]).into()
    }

    fn number_of(&mut self, term: &Term) -> Attempt<Number> {
        match term {
            Term::Const(number) => Ok(Linear::number(*number).into()),
            Term::Var(variable) => {
                self.bindings.get(variable).cloned().map_or_else(|| out_of_scope("an endless list"), Ok)
            }
            Term::Binary(operator, left, right) => {
                if let (Operator::Rem, Term::Const(2)) | (Operator::BitAnd, Term::Const(1)) = (operator, &**right)
                    && let Term::Binary(Operator::Shr, number, place) = &**left
                {
                    let (number, place) = (self.linear(number)?, self.number(place)?);
                    return self.bit_of(&number, place);
                }
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.binary(*operator, left, right)
            }
            Term::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                let then = self.under(&condition, |this| this.number(then))?;
                let otherwise = self.under(&!condition.clone(), |this| this.number(otherwise))?;
                self.choose(condition, then, otherwise)
            }
            Term::Function(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.number(argument)).collect::<Attempt<_>>()?;
                self.function(*function, arguments)
            }
            Term::Let(variable, value, body) => {
                let value = self.number(value)?;
                self.bindings.insert(*variable, value);
                self.number(body)
            }
            Term::Element(list, index) => {
                let index = self.linear(index)?;
                self.element(list, index).map(Number::from)
            }
            Term::Fold(fold @ (Fold::Sum | Fold::Xor), steps, item) => self.total(*fold, steps, item),
            Term::Fold(fold @ (Fold::Min | Fold::Max), steps, item) => {
                self.extreme(*fold, steps, item).map(Number::from)
            }
            Term::Outside(outside, arguments) => self.outside(*outside, arguments, Detail::Whole),
            Term::Compare(..) | Term::InList(..) | Term::InSequence(..) | Term::Fold(..) => {
                self.truth_of(term).map(|truth| self.indicator(truth))
            }
            Term::Effect(_) => out_of_scope("a list"),
        }
    }

    fn truth_of(&mut self, term: &Term) -> Attempt<Formula> {
        match term {
            Term::Compare(comparison, left, right) => {
                let left = match (&**left, &**right) {
                    (Term::Outside(outside, arguments), Term::Const(0)) => {
                        self.outside(*outside, arguments, Detail::Sign).map_err(|halt| self.blame(halt, left))?
                    }
                    _ => self.number(left)?,
                };
                let right = self.number(right)?;
                self.compare(left, *comparison, right)
            }
            Term::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                let then = self.under(&condition, |this| this.truth(then))?;
                let otherwise = self.under(&!condition.clone(), |this| this.truth(otherwise))?;
                Ok(if then.as_constant() == Some(true) {
                    condition | otherwise
                } else {
                    condition.choose(then, otherwise)
                })
            }
            Term::Let(variable, value, body) => {
                let value = self.number(value)?;
                self.bindings.insert(*variable, value);
                self.truth(body)
            }
            Term::InList(list, number) => {
                self.budget.spend(10 * list.len() as u64)?;
                let number = self.linear(number)?;
                Ok(self.is_among(&[number], &list.iter().map(|&member| vec![member]).collect::<Vec<_>>()))
            }
            Term::InSequence(sequence, number) => {
                let number = self.linear(number)?;
                self.is_in_sequence(*sequence, &number)
            }
            Term::Fold(fold @ (Fold::Any | Fold::All), steps, item) => {
                let wanted = *fold == Fold::Any;
                let (scope, holds) = self.within(steps, |this| this.truth(item))?;
                let found = (scope.condition & if wanted { holds } else { !holds }).hiding(&scope.variables);
                Ok(if wanted { found } else { !found })
            }
            _ => {
                let number = self.number_of(term)?;
                self.compare(number, Comparison::Ne, Linear::default().into())
            }
        }
    }

    fn element(&mut self, list: &[i64], index: Linear) -> Attempt<Linear> {
        let len = list.len() as i64;
        self.budget.spend(20 * len as u64)?;
        self.fail_if(self.is_below(&index, -len) | !self.is_below(&index, len));
        let first = if self.bounds(&index).is_natural() { 0 } else { -len };
        let rows = (first..len).map(|place| (vec![place], list[place.rem_euclid(len) as usize]));
        Ok(self.looked_up(&[index], rows.collect()))
    }
}
