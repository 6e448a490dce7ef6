//! Calls of built-ins, and those that work on numbers and positions or reduce a list.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::eval::{located, require_comparable};
use super::faults::EvalFault;
use super::{GO_ON, Goal, Interp};
use crate::base::numbers;
use crate::base::operations::Operator;
use crate::base::problem::{Fallible, Problem, Span};
use crate::base::sequence::Sequence;
use crate::ir::builtin::{Builtin, Fold, NumberFunction};
use crate::ir::faults::Misuse;
use crate::ir::kinds::{NUMBER, POSITION};
use crate::ir::{Expr, ExprKind};
use crate::position::{ListRef, Part, Position, Value};

impl Interp {
    #[inline(never)]
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], span: Span) -> Fallible<Value> {
        let first = &arguments[0];
        match builtin {
            Builtin::Number(NumberFunction::IsPrime) => {
                self.int(first).map(|n| Value::Bool(self.world.sieve().is_prime(n)))
            }
            Builtin::Number(function) if function.gives_truth() => {
                self.number_function(function, arguments, span).map(|truth| Value::Bool(truth != 0))
            }
            Builtin::Number(function) => self.number_function(function, arguments, span).map(Value::Int),
            Builtin::Fold(fold) => self.fold(fold, first, span),
            Builtin::List(function) => self.list_function(function, arguments, span),
            Builtin::Text(function) => self.text_function(function, arguments),
            Builtin::Ask(question) => self.ask(question, first),
            Builtin::OfPeriod(figure) => self.period_figure(figure, first),
            Builtin::CodeMoves(base) => self.code_moves(base, first),
            Builtin::Powers => self.int(first).and_then(powers),
            Builtin::Star | Builtin::Parts | Builtin::Coords => self.position_function(builtin, first),
        }
        .map_err(|problem| problem.at(span))
    }

    #[inline]
    fn number_function(&mut self, function: NumberFunction, arguments: &[Expr], span: Span) -> Fallible<i64> {
        let mut numbers = [0; 3];
        for (number, argument) in numbers.iter_mut().zip(arguments) {
            *number = self.int(argument)?;
        }
        located(function.apply(numbers), span)
    }

    #[inline(never)]
    fn position_function(&mut self, builtin: Builtin, argument: &Expr) -> Fallible<Value> {
        let one = |part: Part| Value::Position(Rc::new(Position::of(part)));
        if builtin == Builtin::Star {
            return Ok(one(Part { instance: &self.world.star(), at: &[self.int(argument)?] }));
        }
        let mut position = Position::default();
        self.build(argument, &mut position)?;
        if builtin == Builtin::Coords {
            let not_single = || EvalFault::CoordsOfSum.into();
            return position.single().map(|part| Value::List(part.listed().into())).ok_or_else(not_single);
        }
        let sorted = position.sorted()?;
        self.make_room(sorted.terms().map(|term| term.1 as u128).sum(), 2 * size_of::<Value>())?;
        Ok(Value::List(
            sorted.terms().flat_map(|(part, copies)| std::iter::repeat_n(one(part), copies as usize)).collect(),
        ))
    }

    /// A built-in on values that are at hand.
    pub(crate) fn apply_builtin(&mut self, builtin: Builtin, values: Vec<Value>) -> Fallible<Value> {
        let span = Span { source: 0, start: 0, end: 0 };
        let arguments: Vec<Expr> = (0..values.len()).map(|slot| Expr::new(ExprKind::Local(slot), span)).collect();
        let base = self.stack.len();
        self.stack.extend(values);
        self.enter(base, arguments.len(), |interp| interp.builtin(builtin, &arguments, span))
    }

    #[inline(never)]
    fn fold(&mut self, fold: Fold, list: &Expr, span: Span) -> Fallible<Value> {
        let mut total = 0;
        let goal = (Goal::Fold(fold), &Cell::new(0));
        match fold {
            Fold::Any | Fold::All => {
                let decides = fold == Fold::Any;
                let flow = self.each_element(list, goal, |_, item| {
                    if item.truth(list.span)? == decides { Ok(ControlFlow::Break(())) } else { GO_ON }
                })?;
                return Ok(Value::Bool(flow.is_break() == decides));
            }
            Fold::Min | Fold::Max => return self.extreme(fold, list, span),
            Fold::Sum { of_positions } => return self.sum(of_positions, list),
            Fold::Len if !matches!(list.kind, ExprKind::Comprehension(..)) => {
                total = self.eval(list)?.len(list.span)?.try_into().map_err(|_| numbers::Undefined::Overflow)?
            }
            Fold::Len | Fold::Nimsum => {
                let operator = if fold == Fold::Len { Operator::Add } else { Operator::Xor };
                let _ = self.each_element(list, goal, |_, item| {
                    total = operator.apply(total, item.int(list.span)?)?;
                    GO_ON
                })?;
            }
        }
        Ok(Value::Int(total))
    }

    fn extreme(&mut self, fold: Fold, list: &Expr, span: Span) -> Fallible<Value> {
        let least = fold == Fold::Min;
        let mut best: Option<Value> = None;
        let mut consider = |item: Value| {
            best.as_ref().map_or(Ok(()), |best| require_comparable(best, &item, span))?;
            if best.as_ref().is_none_or(|best| if least { item < *best } else { item > *best }) {
                best = Some(item);
            }
            Ok(())
        };
        if matches!(list.kind, ExprKind::List(_) | ExprKind::Comprehension(..)) {
            let _ = self.each_element(list, (Goal::Fold(fold), &Cell::new(0)), |_, item| consider(item).and(GO_ON))?;
        } else {
            match self.eval(list)?.require_list(list.span)? {
                ListRef::Range(range) => range
                    .last()
                    .into_iter()
                    .try_for_each(|last| consider(Value::Int(if least { range.first } else { last })))?,
                stored => self
                    .budget
                    .spend(stored.len() as u64)
                    .map_err(Problem::from)
                    .and_then(|()| stored.iter().try_for_each(consider))?,
            }
        }
        best.ok_or_else(|| EvalFault::NoExtreme.into())
    }

    fn sum(&mut self, of_positions: bool, list: &Expr) -> Fallible<Value> {
        let (mut total, mut sum) = (None, None::<Position>);
        let goal = if of_positions { Goal::Items } else { Goal::Fold(Fold::Sum { of_positions }) };
        let running = &Cell::new(0);
        let _ = self.each_element(list, (goal, running), |interp, item| {
            match item {
                Value::Int(number) if sum.is_none() => running.set(*total.insert(numbers::add(running.get(), number)?)),
                Value::Position(position) if total.is_none() => {
                    interp.budget.spend(position.len() as u64)?;
                    sum.get_or_insert_default().append(&position);
                }
                _ if sum.is_some() => return Err(item.instead_of(POSITION, list.span)),
                _ => return Err(item.instead_of(if total.is_some() { NUMBER } else { NUMBER | POSITION }, list.span)),
            }
            GO_ON
        })?;
        Ok(match (total, sum) {
            (None, sum) if of_positions || sum.is_some() => Value::Position(Rc::new(sum.unwrap_or_default())),
            (total, _) => Value::Int(total.unwrap_or(0)),
        })
    }

    fn code_moves(&mut self, base: i64, digits: &Expr) -> Fallible<Value> {
        let mut moves = Vec::new();
        for (place, digit) in self.collect(digits)?.iter().enumerate() {
            let digit = digit.int(digits.span)?;
            if let Some(misuse) = Misuse::of_code_digit(base, place, digit) {
                return Err(misuse.into());
            }
            if digit != 0 {
                let counts = Value::ints((0..4).filter(|bit| digit >> bit & 1 == 1));
                moves.push(Value::List([Value::Int(place as i64), counts].into()));
            }
        }
        Ok(Value::List(moves.into()))
    }
}

fn powers(base: i64) -> Fallible<Value> {
    if base < 2 {
        return Err(EvalFault::PowersOfSmallBase(base).into());
    }
    Ok(Value::Sequence(Rc::new(Sequence::Powers(base))))
}
