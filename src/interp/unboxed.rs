//! Short cuts for the expressions that loops spend their time in: numbers, conditions and flat lists of numbers.
//!
//! They work in registers and in the key under construction, and never make a [`Value`]. At anything else, an error
//! included, they give `None` and the general evaluator starts afresh, so that errors have one source.

use super::Interp;
use crate::base::numbers;
use crate::base::operations::Operator;
use crate::ir::builtin::{Builtin, Fold, ListFunction, Question};
use crate::ir::{Clause, Expr, ExprKind, Link, Pattern, Range, Relation, Slot};
use crate::position::Value;

/// A longer list is left to the general evaluator, which heeds the budget.
const LONGEST: usize = 1 << 10;

pub(super) fn number(value: &Value) -> Option<i64> {
    if let Value::Int(number) = value { Some(*number) } else { None }
}

impl Interp {
    #[inline(always)]
    pub(super) fn set_number(&mut self, slot: Slot, number: i64) {
        match &mut self.stack[self.base + slot] {
            Value::Int(held) => *held = number,
            other => *other = Value::Int(number),
        }
    }

    #[inline]
    fn stored(&self, list: &Expr) -> Option<&[Value]> {
        let (ExprKind::Local(slot) | ExprKind::Lazy(slot, _)) = list.kind else { return None };
        if let Value::List(items) = self.local(slot) {
            Some(&**items).filter(|items| items.len() <= LONGEST)
        } else {
            None
        }
    }

    #[inline(always)]
    pub(super) fn unboxed_number(&self, expr: &Expr) -> Option<i64> {
        match expr.kind {
            ExprKind::Int(number) => Some(number),
            ExprKind::Local(slot) | ExprKind::Lazy(slot, _) => number(self.local(slot)),
            _ => self.compound_number(expr),
        }
    }

    fn compound_number(&self, expr: &Expr) -> Option<i64> {
        match &expr.kind {
            ExprKind::Arithmetic(first, links) => {
                let mut left = self.unboxed_number(first)?;
                for link in links {
                    left = link.operator.apply(left, self.unboxed_number(&link.operand)?).ok()?;
                }
                Some(left)
            }
            ExprKind::Builtin(Builtin::Ask(Question::Sg), position) => self.ready_value(&position[0])?.try_into().ok(),
            ExprKind::Index(list, index) => {
                let items = self.stored(list)?;
                number(numbers::element(items, self.unboxed_number(index)?)?)
            }
            ExprKind::If(arms, otherwise) => {
                for (condition, result) in arms {
                    if self.unboxed_truth(condition)? {
                        return self.unboxed_number(result);
                    }
                }
                self.unboxed_number(otherwise)
            }
            ExprKind::Builtin(Builtin::Fold(Fold::Len), list) => Some(self.stored(&list[0])?.len() as i64),
            ExprKind::Builtin(Builtin::Fold(fold @ (Fold::Min | Fold::Max)), list) => {
                let ExprKind::List(items) = &list[0].kind else { return None };
                let (first, others) = items.split_first()?;
                let mut best = self.unboxed_number(first)?;
                for item in others {
                    let item = self.unboxed_number(item)?;
                    best = if *fold == Fold::Min { best.min(item) } else { best.max(item) };
                }
                Some(best)
            }
            ExprKind::Builtin(Builtin::Number(function), arguments) if !function.gives_truth() => {
                let mut numbers = [0; 3];
                for (number, argument) in numbers.iter_mut().zip(arguments) {
                    *number = self.unboxed_number(argument)?;
                }
                function.apply(numbers).ok()
            }
            _ => None,
        }
    }

    pub(super) fn unboxed_truth(&self, expr: &Expr) -> Option<bool> {
        match &expr.kind {
            ExprKind::Builtin(Builtin::Ask(Question::Wins), position) => {
                self.ready_value(&position[0]).map(|value| value != 0)
            }
            ExprKind::Not(inner) => self.unboxed_truth(inner).map(|truth| !truth),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let decides = matches!(expr.kind, ExprKind::Or(_));
                operands
                    .iter()
                    .map(|operand| self.unboxed_truth(operand))
                    .find(|&truth| truth != Some(!decides))
                    .unwrap_or(Some(!decides))
            }
            ExprKind::Relations(first, links) => {
                let Some(mut left) = self.unboxed_number(first) else { return self.compare_characters(first, links) };
                for link in links {
                    let Relation::Compare(comparison) = link.operator else {
                        let items = self.stored(&link.operand).filter(|_| links.len() == 1)?;
                        let found =
                            items.iter().try_fold(false, |found, item| Some(found | (number(item)? == left)))?;
                        return Some(found == (link.operator == Relation::In));
                    };
                    let right = self.unboxed_number(&link.operand)?;
                    if !comparison.holds(left.cmp(&right)) {
                        return Some(false);
                    }
                    left = right;
                }
                Some(true)
            }
            _ => None,
        }
    }

    /// A comparison such as `board[x][y] != "X"`.
    fn compare_characters(&self, first: &Expr, links: &[Link<Relation>]) -> Option<bool> {
        let [Link { operator: Relation::Compare(comparison), operand, .. }] = links else { return None };
        let right = self.unboxed_character(operand)?;
        Some(comparison.holds(self.unboxed_character(first)?.cmp(&right)))
    }

    fn unboxed_character(&self, expr: &Expr) -> Option<char> {
        let text: &[char] = match &expr.kind {
            ExprKind::Text(text) => text,
            ExprKind::Index(text, index) if let Value::Text(text) = self.borrowed(text)? => {
                return numbers::element(text, self.unboxed_number(index)?).copied();
            }
            _ if let Value::Text(text) = self.borrowed(expr)? => text,
            _ => return None,
        };
        if let [only] = text { Some(*only) } else { None }
    }

    /// A local, or an element of one at any depth.
    fn borrowed(&self, expr: &Expr) -> Option<&Value> {
        match &expr.kind {
            ExprKind::Local(slot) | ExprKind::Lazy(slot, _) => Some(self.local(*slot)),
            ExprKind::Index(list, index) if let Value::List(items) = self.borrowed(list)? => {
                numbers::element(items, self.unboxed_number(index)?)
            }
            _ => None,
        }
    }

    /// Appends a flat list of numbers. After `None`, the caller drops what was appended.
    pub(super) fn unboxed_list(&mut self, expr: &Expr, out: &mut Vec<i64>) -> Option<()> {
        let start = out.len();
        match &expr.kind {
            ExprKind::Local(_) | ExprKind::Lazy(..) => append(self.stored(expr)?, out)?,
            ExprKind::List(items) => {
                items.iter().try_for_each(|item| self.unboxed_number(item).map(|number| out.push(number)))?
            }
            ExprKind::Slice(list, range) => append(self.unboxed_slice(list, range)?, out)?,
            ExprKind::Arithmetic(first, links) => {
                self.unboxed_list(first, out)?;
                for link in links {
                    (link.operator == Operator::Add && out.len() - start <= LONGEST).then_some(())?;
                    self.unboxed_list(&link.operand, out)?;
                }
            }
            ExprKind::Comprehension(element, clauses) => self.unboxed_comprehension(element, clauses, out)?,
            ExprKind::Builtin(Builtin::List(function), arguments) => {
                self.unboxed_list_function(*function, arguments, out)?
            }
            _ => return None,
        }
        (out.len() - start <= LONGEST).then_some(())
    }

    fn unboxed_slice(&self, list: &Expr, range: &Range) -> Option<&[Value]> {
        let (items, start) = (self.stored(list)?, self.unboxed_number(&range.start)?);
        let end = match &range.end {
            Some(end) => Some(self.unboxed_number(end)?),
            None => None,
        };
        let places = super::indexing::slice_places(items.len() as u128, start, end, range.inclusive);
        Some(&items[places.start as usize..places.end as usize])
    }

    /// One loop and its conditions. The elements take the places of the numbers that they are made from.
    fn unboxed_comprehension(&mut self, element: &Expr, clauses: &[Clause], out: &mut Vec<i64>) -> Option<()> {
        let [Clause::For(Pattern::Slot(slot), source), conditions @ ..] = clauses else { return None };
        let start = out.len();
        self.unboxed_list(source, out)?;
        let mut kept = start;
        'elements: for place in start..out.len() {
            self.set_number(*slot, out[place]);
            for clause in conditions {
                let Clause::If(condition) = clause else { return None };
                if !self.unboxed_truth(condition)? {
                    continue 'elements;
                }
            }
            out[kept] = self.unboxed_number(element)?;
            kept += 1;
        }
        out.truncate(kept);
        Some(())
    }

    fn unboxed_list_function(&mut self, function: ListFunction, arguments: &[Expr], out: &mut Vec<i64>) -> Option<()> {
        let start = out.len();
        self.unboxed_list(&arguments[0], out)?;
        let len = out.len() - start;
        let indexed = || Some(start + numbers::place(self.unboxed_number(&arguments[1])?, len as u128)? as usize);
        match function {
            ListFunction::Replace => out[indexed()?] = self.unboxed_number(&arguments[2])?,
            ListFunction::Remove => drop(out.remove(indexed()?)),
            ListFunction::Reversed => out[start..].reverse(),
            ListFunction::Sorted => out[start..].sort_unstable(),
            _ => return None,
        }
        Some(())
    }
}

#[inline]
fn append(items: &[Value], out: &mut Vec<i64>) -> Option<()> {
    let mut all_numbers = true;
    out.extend(items.iter().map(|item| {
        all_numbers &= number(item).is_some();
        number(item).unwrap_or(0)
    }));
    all_numbers.then_some(())
}
