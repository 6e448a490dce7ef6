//! Reads a rule as regions: the whole-number solutions of linear constraints on the coordinates and loop variables.
//!
//! A rule has regions only if every term in it has a [`Form`] or is constant, so such a rule fails only by overflow.

use hashbrown::HashMap;

use super::affine::{Affine, Cases, Form, always, both, either};
use super::overflow::Safety;
use crate::base::operations::Comparison;
use crate::flat::evaluate::Evaluator;
use crate::flat::{Fold, Source, Step, Term, Var};
use crate::ir::builtin::NumberFunction;
use crate::position::Progression;

/// The most bindings of constant loops, and cases of conditions, to go through.
const MOST_WORK: usize = 4096;

/// The first unknowns are the coordinates, and the others are loop variables.
#[derive(Clone)]
pub(super) struct Region {
    /// Numbers the bindings of the unrolled loops. Where the regions of one binding overlap, they give one option.
    pub binding: usize,
    pub unknowns: usize,
    pub constraints: Vec<Affine>,
    /// The terms that were asked for.
    pub results: Vec<Affine>,
}

impl Region {
    /// Removes an unknown by means of an equation `zero = 0` in which its coefficient is 1 or -1.
    pub(super) fn eliminate(&mut self, unknown: usize, zero: &Affine) -> Option<()> {
        self.constraints
            .iter_mut()
            .chain(&mut self.results)
            .try_for_each(|affine| affine.without(unknown, zero).map(|new| *affine = new))
    }
}

pub(super) struct Regions {
    pub regions: Vec<Region>,
    /// No term overflows while the coordinates are at most this.
    pub last_safe: u64,
}

/// Gives `accept` the regions with consecutive numbers as unknowns and, if it refuses, with all short loops unrolled.
pub(super) fn read<T>(
    steps: &[Step],
    results: &[&Term],
    coordinates: usize,
    evaluator: &mut Evaluator,
    accept: impl Fn(Regions) -> Option<T>,
) -> Option<T> {
    [false, true].into_iter().find_map(|unrolls_all| {
        let forms = (0..coordinates).map(|coordinate| (coordinate, Affine::unknown(coordinate).into())).collect();
        let safety = Safety::new(coordinates);
        let mut reader = Reader {
            evaluator,
            results,
            forms,
            safety,
            unrolls_all,
            most_loops: coordinates.max(2),
            work_left: MOST_WORK,
            regions: Vec::new(),
        };
        reader.steps(steps, coordinates, always(true))?;
        accept(Regions { regions: reader.regions, last_safe: reader.safety.last_safe() })
    })
}

struct Reader<'a> {
    evaluator: &'a mut Evaluator,
    results: &'a [&'a Term],
    forms: HashMap<Var, Form>,
    safety: Safety,
    unrolls_all: bool,
    /// The most loops whose variables are unknowns.
    most_loops: usize,
    work_left: usize,
    regions: Vec<Region>,
}

impl Reader<'_> {
    fn steps(&mut self, steps: &[Step], mut unknowns: usize, mut cases: Cases) -> Option<()> {
        for (place, step) in steps.iter().enumerate() {
            let rest = &steps[place + 1..];
            match step {
                Step::If(condition) => cases = both(&cases, &self.condition(condition)?)?,
                Step::Let(variable, value) => self.form(value).map(|form| self.bind(*variable, form))?,
                Step::For(variable, Source::List(list)) => {
                    return self.unroll(*variable, list.iter().copied(), None, rest, unknowns, &cases);
                }
                Step::For(variable, Source::Range { first, last, step }) => {
                    let first = self.form(first)?;
                    let last = self.form(last)?;
                    let step = self.form(step)?.as_constant().filter(|&step| step >= 1)?;
                    let members = first
                        .as_constant()
                        .zip(last.ceiling())
                        .map(|(first, last)| Progression::through(first, last, step));
                    if let Some(members) = members.filter(|members| members.len <= MOST_WORK as u128)
                        && (self.unrolls_all || step > 1)
                    {
                        return self.unroll(*variable, members.members(), Some(&last), rest, unknowns, &cases);
                    }
                    if step > 1 || self.safety.loops_before(unknowns) == self.most_loops {
                        return None;
                    }
                    let member = Form::from(Affine::unknown(unknowns));
                    cases = both(
                        &cases,
                        &both(&first.compared(Comparison::Le, &member)?, &member.compared(Comparison::Le, &last)?)?,
                    )?;
                    self.bind(*variable, member);
                    self.safety.enter_loop(unknowns, first, last);
                    unknowns += 1;
                }
                Step::For(..) => return None,
            }
            if cases.is_empty() {
                return Some(());
            }
        }
        let results = self.results.iter().map(|term| self.form(term)?.affine().cloned()).collect::<Option<Vec<_>>>()?;
        self.work_left = self.work_left.checked_sub(cases.len() - 1)?;
        let binding = self.regions.len();
        self.regions.extend(cases.into_iter().map(|constraints| Region {
            binding,
            unknowns,
            constraints,
            results: results.clone(),
        }));
        Some(())
    }

    fn unroll(
        &mut self,
        variable: Var,
        members: impl Iterator<Item = i64>,
        last: Option<&Form>,
        rest: &[Step],
        unknowns: usize,
        cases: &Cases,
    ) -> Option<()> {
        self.work_left = self.work_left.checked_sub(members.size_hint().0)?;
        for member in members {
            let cases = both(cases, &last.map_or(Some(always(true)), |last| last.at_least(member))?)?;
            self.bind(variable, Form::constant(member));
            if !cases.is_empty() {
                self.steps(rest, unknowns, cases)?;
            }
        }
        Some(())
    }

    fn bind(&mut self, variable: Var, form: Form) {
        if let Some(constant) = form.as_constant() {
            self.evaluator.variables[variable] = constant;
        }
        self.forms.insert(variable, form);
    }

    fn is_constant(&self, term: &Term) -> bool {
        !term.reads(&|variable| self.forms.get(&variable).is_some_and(|form| form.as_constant().is_none()))
    }

    fn form(&mut self, term: &Term) -> Option<Form> {
        match term {
            Term::Var(variable) => self.forms.get(variable).cloned(),
            _ if self.is_constant(term) => self.evaluator.term(term).map(Form::constant),
            Term::Binary(operator, a, b) => {
                let form = self.form(a)?.binary(*operator, &self.form(b)?)?;
                self.safety.admit(&form).then_some(form)
            }
            Term::Function(function @ (NumberFunction::Min | NumberFunction::Max), pair) => {
                Form::extreme(*function == NumberFunction::Min, self.form(&pair[0])?, self.form(&pair[1])?)
            }
            Term::Fold(fold @ (Fold::Min | Fold::Max), steps, item) => {
                let [Step::For(variable, Source::Terms(terms))] = &steps[..] else { return None };
                let mut items = terms.iter().map(|term| {
                    self.form(term).map(|form| self.bind(*variable, form))?;
                    self.form(item)
                });
                let first = items.next()??;
                items.try_fold(first, |extreme, item| Form::extreme(*fold == Fold::Min, extreme, item?))
            }
            Term::Let(variable, value, body) => {
                self.form(value).map(|form| self.bind(*variable, form))?;
                self.form(body)
            }
            _ => None,
        }
    }

    fn condition(&mut self, term: &Term) -> Option<Cases> {
        match term {
            _ if self.is_constant(term) => Some(always(self.evaluator.term(term)? != 0)),
            Term::Compare(comparison, left, right) => self.form(left)?.compared(*comparison, &self.form(right)?),
            Term::If(condition, then, otherwise) => {
                let holds = self.condition(condition)?;
                let then = self.condition(then)?;
                let is_or = then.iter().any(Vec::is_empty);
                let otherwise = self.condition(otherwise)?;
                let fails = if is_or || otherwise.is_empty() {
                    always(true)
                } else {
                    self.work_left = self.work_left.checked_sub(1)?;
                    self.condition(&(**condition).clone().negated())?
                };
                either(both(&holds, &then)?, both(&fails, &otherwise)?)
            }
            Term::Let(variable, value, body) => {
                self.form(value).map(|form| self.bind(*variable, form))?;
                self.condition(body)
            }
            Term::InList(list, number) => {
                let number = self.form(number)?;
                list.iter().try_fold(always(false), |cases, &member| {
                    either(cases, number.compared(Comparison::Eq, &Form::constant(member))?)
                })
            }
            _ => None,
        }
    }
}
