//! Clauses and folds. A loop is a variable with a condition, and is unrolled only where its rounds are added up.

use super::definitions::times;
use super::logarithms::places_for_powers;
use super::{Bounds, Number, Translator, located, out_of_scope};
use crate::base::operations::{Comparison, Operator};
use crate::base::sequence::Sequence;
use crate::flat::{Fold, Source, Step, Term, Var};
use crate::ir::builtin::NumberFunction;
use crate::position::Progression;
use crate::proof::automata::{Atom, Numeration};
use crate::proof::logic::{Formula, Linear, Variable};
use crate::proof::reasons::{Attempt, Halt};

const MOST_ROUNDS: usize = 64;
/// Up to here the members of any sequence are simply listed.
const MOST_LISTED: i128 = 1 << 12;

/// The bindings of some steps.
pub(in crate::proof) struct Scope {
    pub variables: Vec<Variable>,
    /// It is closed.
    pub condition: Formula,
}

/// Whether a term is the variable, perhaps with others added.
fn rises_with(term: &Term, name: Var) -> bool {
    match term {
        Term::Binary(Operator::Add, left, right) => rises_with(left, name) || rises_with(right, name),
        Term::Binary(Operator::Sub, left, _) => rises_with(left, name),
        _ => *term == Term::Var(name),
    }
}

impl Translator<'_> {
    /// Translates what is evaluated for each binding of the steps.
    pub(in crate::proof) fn within<T>(
        &mut self,
        steps: &[Step],
        body: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<(Scope, T)> {
        let outer = self.path.len();
        let mut variables = Vec::new();
        for step in steps {
            let condition = match step {
                Step::If(condition) => self.truth(condition)?,
                Step::Let(variable, value) => {
                    let value = self.number(value)?;
                    self.bindings.insert(*variable, value);
                    continue;
                }
                Step::For(variable, source) => {
                    let (open, member, condition) =
                        self.member(*variable, source).map_err(|halt| self.blame_loop(halt, source))?;
                    variables.push(open);
                    self.bindings.insert(*variable, member);
                    condition
                }
            };
            self.path.push(condition);
        }
        let result = body(self)?;
        Ok((Scope { variables, condition: Formula::all(self.path.split_off(outer)) }, result))
    }

    fn blame_loop(&self, halt: Halt, source: &Source) -> Halt {
        located(halt, || self.notes.sources.iter().find(|noted| noted.0 == *source).map(|noted| noted.1))
    }

    /// A new variable, the member that it stands for, and the closed condition that this is one.
    fn member(&mut self, name: Var, source: &Source) -> Attempt<(Variable, Number, Formula)> {
        let (variable, member, condition) = match source {
            Source::Range { first, last, step } => return self.member_of_range(name, first, last, step),
            Source::List(list) => {
                self.budget.spend(10 * list.len() as u64)?;
                let least = list.iter().copied().fold(0, i64::min);
                let variable = self.open(list.iter().max().map(|&most| i128::from(most) - i128::from(least)));
                let member = Linear::of(variable) + Linear::number(least);
                let rows: Vec<Vec<i64>> = list.iter().map(|&number| vec![number]).collect();
                (variable, member.clone(), self.is_among(&[member], &rows))
            }
            Source::Terms(terms) => {
                let members = self.linears(terms)?;
                let variable = self.open(Some(members.len() as i128));
                let places: Vec<Formula> =
                    (0..members.len()).map(|place| Formula::is(variable, place as u128)).collect();
                (variable, self.one_of(places.iter().cloned().zip(members).collect()), Formula::any(places))
            }
            Source::UpTo(sequence, bound) => {
                let bounds = self.upper_bounds(bound)?;
                let variable = self.open(self.least_of(&bounds));
                let member = Linear::of(variable);
                let condition = self.is_in_sequence(*sequence, &member)?
                    & self.is_within(variable, &member.clone().into(), bounds)?;
                (variable, member, condition)
            }
            Source::Digits(number, base) => {
                let (number, base) = self.written_digits(number, base)?;
                let whole = self.in_digits(&number, base)?;
                let variable = self.open(Some(base - 1));
                let has = |digit| Formula::is(variable, digit) & Formula::atom(Atom::HasDigit(digit as u8), &[whole]);
                let is_only_zero = Formula::is(whole, 0) & Formula::is(variable, 0);
                (variable, Linear::of(variable), self.close(Formula::any((0..base as u128).map(has)) | is_only_zero))
            }
            Source::Divisors(_) => return out_of_scope("`divisors` of a variable"),
            Source::PrimeFactors(_) => return out_of_scope("`prime_factors` of a variable"),
        };
        Ok((variable, member.into(), condition))
    }

    fn written_digits(&mut self, number: &Term, base: &Term) -> Attempt<(Linear, i128)> {
        let number = self.linear(number)?;
        self.number(base)?.as_constant().map_or_else(|| out_of_scope("a base that varies"), |base| Ok((number, base)))
    }

    fn member_of_range(
        &mut self,
        name: Var,
        first: &Term,
        last: &Term,
        step: &Term,
    ) -> Attempt<(Variable, Number, Formula)> {
        let first = self.linear(first)?;
        let lasts = self.upper_bounds(last)?;
        let Some(step) = self.number(step)?.as_constant() else { return out_of_scope("a step that varies") };
        if step < 1 {
            return Ok((self.open(None), self.failing().into(), Formula::constant(false)));
        }
        let span = self.least_of(&lasts).zip(self.bounds(&first).least).map(|(most, least)| most - least);
        let base = lasts.iter().find_map(Number::as_exponent).map(|last| last.0).or_else(|| self.base_raised_to(name));
        if let Some(base) = base.filter(|_| Bounds::natural(span).cases().is_none() && step <= MOST_ROUNDS as i128) {
            let (numeration, places) = places_for_powers(base)?;
            self.require(numeration)?;
            let power = self.open(None);
            let member = Number::exponent(base, power) + first.into();
            let is_power = Formula::atom(Atom::Unit { modulus: places * step as u32, residue: 0 }, &[power]);
            let condition = is_power & self.is_within(power, &member, lasts)?;
            return Ok((power, member, condition));
        }
        let rounds = self.open(span.map(|span| span / step));
        let member = Number::from(first + times(&Linear::of(rounds), step)?);
        let condition = self.is_within(rounds, &member, lasts)?;
        Ok((rounds, member, condition))
    }

    /// The base of a power that has this variable in its exponent.
    fn base_raised_to(&self, name: Var) -> Option<i64> {
        self.notes.terms.iter().find_map(|(term, _)| match term {
            Term::Binary(operator, base, exponent) if rises_with(exponent, name) => match (operator, &**base) {
                (Operator::Pow, &Term::Const(base @ 2..)) => Some(base),
                (Operator::Shl | Operator::Shr, _) => Some(2),
                _ => None,
            },
            _ => None,
        })
    }

    /// The numbers of which a loop's end is the least. An endless loop has none.
    fn upper_bounds(&mut self, last: &Term) -> Attempt<Vec<Number>> {
        match last {
            Term::Var(variable) if self.notes.endless == Some(*variable) => Ok(Vec::new()),
            Term::Function(NumberFunction::Min, sides) => {
                Ok([self.upper_bounds(&sides[0])?, self.upper_bounds(&sides[1])?].concat())
            }
            _ => Ok(vec![self.number(last)?]),
        }
    }

    fn least_of(&self, bounds: &[Number]) -> Option<i128> {
        bounds.iter().filter_map(|bound| self.bounds(&bound.clone().linear().ok()?).most).min()
    }

    /// The bound on the loop's variable follows from this condition, so it must not be used to simplify it.
    fn is_within(&mut self, variable: Variable, member: &Number, bounds: Vec<Number>) -> Attempt<Formula> {
        let greatest = self.greatest.remove(&variable);
        let conditions = bounds.into_iter().map(|bound| self.compare(member.clone(), Comparison::Le, bound));
        let condition = Formula::all(conditions.collect::<Attempt<Vec<_>>>()?);
        self.greatest.extend(greatest.map(|greatest| (variable, greatest)));
        Ok(condition)
    }

    pub(super) fn is_in_sequence(&mut self, sequence: Sequence, number: &Linear) -> Attempt<Formula> {
        let place = self.notes.sequences.iter().find(|noted| noted.0 == sequence).map(|noted| noted.1);
        self.is_member(sequence, number).map_err(|halt| located(halt, || place))
    }

    fn is_member(&mut self, sequence: Sequence, number: &Linear) -> Attempt<Formula> {
        let (numeration, places) = match (sequence, self.bounds(number).most) {
            (Sequence::Arithmetic { start, step }, _) => {
                let rest = self.remainder(&(number.clone() - Linear::number(start)), step.into())?;
                return Ok(!self.is_below(number, start) & self.is_below(&rest, 1));
            }
            (_, Some(most @ ..=MOST_LISTED)) => {
                self.budget.spend(10 * most.max(0) as u64)?;
                let members = (0..=most.max(0) as i64).filter(|&member| sequence.contains(member));
                return Ok(self
                    .is_among(std::slice::from_ref(number), &members.map(|member| vec![member]).collect::<Vec<_>>()));
            }
            (Sequence::Powers(base), _) => places_for_powers(base)?,
            (Sequence::Fibonacci, _) => (Numeration::Zeckendorf, 1),
            _ => return out_of_scope(format!("`{sequence}`")),
        };
        self.require(numeration)?;
        let variable = self.named(number);
        Ok(self.close(Formula::atom(Atom::Unit { modulus: places, residue: 0 }, &[variable])))
    }

    /// The members of a short loop whose length is fixed.
    pub(super) fn rounds(&mut self, source: &Source) -> Attempt<Vec<Number>> {
        let listed: Vec<i64> = match *source {
            Source::Terms(ref terms) => return terms.iter().map(|term| self.number(term)).collect(),
            Source::List(ref list) => list.iter().copied().take(MOST_ROUNDS + 1).collect(),
            Source::Range { first: Term::Const(first), last: Term::Const(last), step: Term::Const(step @ 1..) } => {
                Progression::through(first, last, step).members().take(MOST_ROUNDS + 1).collect()
            }
            _ => {
                return out_of_scope("a sum over a list whose length varies")
                    .map_err(|halt| self.blame_loop(halt, source));
            }
        };
        if listed.len() > MOST_ROUNDS {
            return out_of_scope("a sum over so long a list");
        }
        Ok(listed.into_iter().map(|member| Linear::number(member).into()).collect())
    }

    pub(super) fn total(&mut self, fold: Fold, steps: &[Step], item: &Term) -> Attempt<Number> {
        let mut total = Number::from(Linear::default());
        match steps {
            [] => self.number(item),
            [Step::For(digit, Source::Digits(number, base))] if fold == Fold::Sum && *item == Term::Var(*digit) => {
                let (number, base) = self.written_digits(number, base)?;
                self.digit_sum(&number, base)
            }
            [Step::For(variable, source), inner @ ..] => {
                for member in self.rounds(source)? {
                    self.bindings.insert(*variable, member);
                    let more = self.total(fold, inner, item)?;
                    total = self.binary(if fold == Fold::Sum { Operator::Add } else { Operator::Xor }, total, more)?;
                }
                Ok(total)
            }
            [first, inner @ ..] => {
                let (scope, rest) = self.within(std::slice::from_ref(first), |this| this.total(fold, inner, item))?;
                self.choose(scope.condition, rest, total)
            }
        }
    }

    pub(super) fn extreme(&mut self, fold: Fold, steps: &[Step], item: &Term) -> Attempt<Linear> {
        let (scope, item) = self.within(steps, |this| this.linear(item))?;
        self.fail_if(!scope.condition.clone().hiding(&scope.variables));
        let better = if fold == Fold::Min { Comparison::Lt } else { Comparison::Gt };
        Ok(self.define(self.bounds(&item), |this, result| {
            let some_is = |comparison| {
                (scope.condition.clone() & this.close(item.clone().compare(comparison, result.clone())))
                    .hiding(&scope.variables)
            };
            some_is(Comparison::Eq) & !some_is(better)
        }))
    }
}
