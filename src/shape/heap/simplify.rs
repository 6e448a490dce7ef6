//! Simplifies flat code for the heaps from one on. Each linear comparison of the heap is decided for that first heap,
//! and the result holds until one of them would turn. Nothing that may fail is ever dropped.

use hashbrown::HashMap;

use crate::base::operations::{Comparison, Operator};
use crate::flat::{FlatRule, Fold, Piece, Source, Step, Target, Term, Var};
use crate::ir::builtin::NumberFunction;
use crate::position::Progression;
use crate::shape::Run;
use crate::shape::affine::{Affine, Cases, Form};
use crate::shape::bounds::Bounds;
use crate::shape::overflow::Safety;

const HEAP: Var = 0;
/// The most terms to visit for all the stretches of one rule.
pub(super) const MOST_WORK: usize = 1 << 16;
/// The most members of a constant loop in a condition.
const MOST_MEMBERS: u128 = 256;

struct Simple {
    term: Term,
    /// What it is in terms of the heap alone.
    form: Option<Form>,
    cannot_fail: bool,
}

impl Simple {
    fn constant(constant: i64) -> Self {
        Self { term: Term::Const(constant), form: Some(Form::constant(constant)), cannot_fail: true }
    }

    fn formless(term: Term, cannot_fail: bool) -> Self {
        if let Term::Const(constant) = term { Self::constant(constant) } else { Self { term, form: None, cannot_fail } }
    }

    fn truth(&self) -> Option<bool> {
        if let Term::Const(constant) = self.term { Some(constant != 0) } else { None }
    }
}

pub(super) struct Simplifier {
    /// The heaps for which all decisions so far hold.
    pub heaps: Run,
    forms: HashMap<Var, Form>,
    pub safety: Safety,
    pub work: usize,
}

impl Simplifier {
    /// For the heaps from `first` on, after so much work.
    pub(super) fn new(first: u64, work: usize) -> Self {
        let forms = [(HEAP, Affine::unknown(HEAP).into())].into_iter().collect();
        Self { heaps: Run::new(first, Run::ENDLESS), forms, safety: Safety::new(1), work }
    }

    pub(super) fn simplified(&mut self, term: &Term) -> Term {
        self.term(term).term
    }

    /// `None` if it gives no move and cannot fail.
    pub(super) fn rule(&mut self, rule: &FlatRule) -> Option<FlatRule> {
        let mut steps = Vec::new();
        let mut cannot_fail = true;
        for step in &rule.steps {
            let (step, is_safe) = self.step(step);
            cannot_fail &= is_safe;
            match step {
                Step::If(Term::Const(0)) if cannot_fail => return None,
                Step::If(Term::Const(1)) => {}
                Step::If(condition) => steps.extend(Step::requiring(condition)),
                _ => steps.push(step),
            }
        }
        let mut target = rule.target.clone();
        let terms = match &mut target {
            Target::Sum(pieces) => pieces.iter_mut().flat_map(coordinates_of).collect(),
            Target::Heaps { total, .. } | Target::ManyHeaps { total, .. } => vec![total],
        };
        terms.into_iter().for_each(|term| *term = self.term(term).term);
        Some(FlatRule { steps, target })
    }

    /// The simpler step, and whether it cannot fail.
    fn step(&mut self, step: &Step) -> (Step, bool) {
        match step {
            Step::If(condition) => {
                let condition = self.term(condition);
                (Step::If(condition.term), condition.cannot_fail)
            }
            Step::Let(variable, value) => {
                let value = self.term(value);
                self.bind(*variable, value.form);
                (Step::Let(*variable, value.term), value.cannot_fail)
            }
            Step::For(variable, source) => {
                let (source, cannot_fail) = self.source(source);
                self.bind(*variable, None);
                (Step::For(*variable, source), cannot_fail)
            }
        }
    }

    fn source(&mut self, source: &Source) -> (Source, bool) {
        match source {
            Source::Range { first, last, step } => {
                let [first, last, step] = [first, last, step].map(|term| self.term(term));
                let cannot_fail = first.cannot_fail && last.cannot_fail && matches!(step.term, Term::Const(1..));
                (Source::Range { first: first.term, last: last.term, step: step.term }, cannot_fail)
            }
            Source::UpTo(sequence, bound) => {
                let bound = self.term(bound);
                (Source::UpTo(*sequence, bound.term), bound.cannot_fail)
            }
            Source::List(_) => (source.clone(), true),
            Source::Digits(number, Term::Const(2..)) | Source::Divisors(number) | Source::PrimeFactors(number) => {
                let number = self.term(number);
                (source.clone(), self.is_at_least(&number, 0))
            }
            Source::Digits(..) | Source::Terms(_) => (source.clone(), false),
        }
    }

    fn bind(&mut self, variable: Var, form: Option<Form>) {
        match form {
            Some(form) => self.forms.insert(variable, form),
            None => self.forms.remove(&variable),
        };
    }

    fn term(&mut self, term: &Term) -> Simple {
        self.work += 1;
        match term {
            Term::Const(constant) => Simple::constant(*constant),
            Term::Var(variable) => match self.forms.get(variable) {
                Some(form) if let Some(constant) = form.as_constant() => Simple::constant(constant),
                form => Simple { term: term.clone(), form: form.cloned(), cannot_fail: true },
            },
            Term::Binary(operator, a, b) => self.binary(*operator, a, b),
            Term::Compare(comparison, a, b) => {
                let [a, b] = [a, b].map(|term| self.term(term));
                match self.compare(&a, *comparison, &b) {
                    Some(truth) => Simple::constant(truth.into()),
                    None => Simple::formless(a.term.compare(*comparison, b.term), a.cannot_fail && b.cannot_fail),
                }
            }
            Term::If(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Term::Function(function, arguments) => self.function(*function, arguments),
            Term::Let(variable, value, body) => {
                let value = self.term(value);
                self.bind(*variable, value.form);
                let body = self.term(body);
                if value.cannot_fail && body.truth().is_some() {
                    return body;
                }
                let term = Term::Let(*variable, value.term.into(), body.term.into());
                let form = body.form.filter(|_| value.cannot_fail);
                Simple { term, form, cannot_fail: value.cannot_fail && body.cannot_fail }
            }
            Term::InList(list, number) => self.in_list(list, number).unwrap_or_else(|| self.test_of(term, number)),
            Term::InSequence(_, number) => self.test_of(term, number),
            Term::Fold(fold @ (Fold::Any | Fold::All), steps, item)
                if let Some(is_found) = self.finds(steps, item, *fold == Fold::Any) =>
            {
                Simple::constant((is_found == (*fold == Fold::Any)).into())
            }
            _ => Simple::formless(term.clone(), false),
        }
    }

    fn binary(&mut self, operator: Operator, a: &Term, b: &Term) -> Simple {
        let [a, b] = [a, b].map(|term| self.term(term));
        let form = a.form.zip(b.form).and_then(|(a, b)| a.binary(operator, &b)).filter(|form| self.safety.admit(form));
        let is_total = matches!(
            (operator, &b.term),
            (Operator::Div | Operator::Rem, Term::Const(1..)) | (Operator::BitAnd | Operator::BitOr | Operator::Xor, _)
        );
        let term = a.term.binary(operator, b.term);
        match form {
            Some(_) if !matches!(term, Term::Const(_)) => Simple { term, form, cannot_fail: true },
            _ => Simple::formless(term, is_total && a.cannot_fail && b.cannot_fail),
        }
    }

    fn choice(&mut self, condition: &Term, then: &Term, otherwise: &Term) -> Simple {
        let condition = self.term(condition);
        if let Some(truth) = condition.truth() {
            return self.term(if truth { then } else { otherwise });
        }
        let [then, otherwise] = [then, otherwise].map(|term| self.term(term));
        if condition.cannot_fail && then.term == otherwise.term {
            return then;
        }
        let cannot_fail = condition.cannot_fail && then.cannot_fail && otherwise.cannot_fail;
        Simple::formless(condition.term.choose(then.term, otherwise.term), cannot_fail)
    }

    fn function(&mut self, function: NumberFunction, arguments: &[Term]) -> Simple {
        use NumberFunction::{Ilog2, IsPrime, Isqrt, Max, Min, Popcount};
        let mut arguments: Vec<Simple> = arguments.iter().map(|argument| self.term(argument)).collect();
        if matches!(function, Min | Max)
            && let Some(is_in_order) = self.compare(&arguments[0], Comparison::Le, &arguments[1])
        {
            return arguments.swap_remove(usize::from(is_in_order != (function == Min)));
        }
        let cannot_fail = match function {
            Min | Max | IsPrime => arguments.iter().all(|argument| argument.cannot_fail),
            Isqrt | Popcount => self.is_at_least(&arguments[0], 0),
            Ilog2 => self.is_at_least(&arguments[0], 1),
            _ => false,
        };
        let terms = arguments.into_iter().map(|argument| argument.term).collect();
        Simple::formless(Term::Function(function, terms), cannot_fail)
    }

    /// A test that fails only if its number does.
    fn test_of(&mut self, test: &Term, number: &Term) -> Simple {
        Simple::formless(test.clone(), self.term(number).cannot_fail)
    }

    fn in_list(&mut self, sorted: &[i64], number: &Term) -> Option<Simple> {
        if *number != Term::Var(HEAP) {
            return None;
        }
        let heap = self.heaps.first as i64;
        let next = sorted.get(sorted.partition_point(|&member| member < heap));
        if let Some(&next) = next {
            self.heaps.last = self.heaps.last.min(heap.max(next - 1) as u64);
        }
        Some(Simple::constant((next == Some(&heap)).into()))
    }

    /// Whether the item has the wanted truth for some binding of constant loops.
    fn finds(&mut self, steps: &[Step], item: &Term, wanted: bool) -> Option<bool> {
        let Some((step, inner)) = steps.split_first() else { return Some(self.term(item).truth()? == wanted) };
        let (variable, members): (Var, Vec<i64>) = match self.step(step) {
            _ if self.work > MOST_WORK => return None,
            (Step::If(Term::Const(0)), _) => return Some(false),
            (Step::If(Term::Const(_)) | Step::Let(..), true) => return self.finds(inner, item, wanted),
            (Step::For(variable, Source::List(list)), _) if list.len() as u128 <= MOST_MEMBERS => {
                (variable, list.to_vec())
            }
            (Step::For(variable, Source::Range { first: Term::Const(first), last: Term::Const(last), step }), true) => {
                let Term::Const(step) = step else { return None };
                let range = Some(Progression::through(first, last, step)).filter(|range| range.len <= MOST_MEMBERS)?;
                (variable, range.members().collect())
            }
            _ => return None,
        };
        for member in members {
            self.bind(variable, Some(Form::constant(member)));
            if self.finds(inner, item, wanted)? {
                return Some(true);
            }
        }
        Some(false)
    }

    fn is_at_least(&mut self, number: &Simple, least: i64) -> bool {
        self.compare(number, Comparison::Ge, &Simple::constant(least)) == Some(true)
    }

    fn compare(&mut self, a: &Simple, comparison: Comparison, b: &Simple) -> Option<bool> {
        let cases = a.form.as_ref()?.compared(comparison, b.form.as_ref()?)?;
        Some(self.decide(&cases))
    }

    fn decide(&mut self, cases: &Cases) -> bool {
        let mut holding = cases.iter().filter_map(|case| Bounds::of(HEAP, case).as_run()).collect();
        Run::join(&mut holding);
        let Some(next) = holding.into_iter().find(|run| run.last >= self.heaps.first) else { return false };
        let holds = next.contains(self.heaps.first);
        self.heaps.last = self.heaps.last.min(if holds { next.last } else { next.first - 1 });
        holds
    }
}

fn coordinates_of(piece: &mut Piece) -> &mut [Term] {
    if let Piece::Part { coordinates, .. } = piece { coordinates } else { &mut [] }
}
