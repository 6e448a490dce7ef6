//! What is done with texts: the built-ins that make or read one, and their forms of the operations on lists.

use std::cell::Cell;

use super::faults::EvalFault;
use super::indexing::place_in;
use super::{GO_ON, Goal, Interp};
use crate::base::problem::{Fallible, Fault};
use crate::ir::Expr;
use crate::ir::builtin::{ListFunction, TextFunction};
use crate::position::{Text, Value};
use crate::syntax::number_file;

impl Interp {
    #[inline(never)]
    pub(super) fn text_function(&mut self, function: TextFunction, arguments: &[Expr]) -> Fallible<Value> {
        let first = &arguments[0];
        if function == TextFunction::Join {
            return self.join(first, arguments.get(1));
        }
        let value = self.eval(first)?;
        let text = value.text(first.span)?;
        self.make_room(text.len() as u128, size_of::<Value>())?;
        if function == TextFunction::Chars {
            return Ok(Value::ints(text.iter().map(|&character| character as i64)));
        }
        let number = number_file::any_number(&String::from_iter(text));
        number.map(Value::Int).map_err(|_| EvalFault::SpellsNoNumber(value.to_string()).at(first.span))
    }

    /// The texts one after another.
    pub(super) fn concatenate(&mut self, texts: &[&[char]]) -> Fallible<Value> {
        self.make_room(texts.iter().map(|text| text.len() as u128).sum(), 2 * size_of::<char>())?;
        Ok(Value::Text(texts.iter().copied().flatten().copied().collect()))
    }

    pub(super) fn repeat_text(&mut self, text: &[char], times: i64) -> Fallible<Value> {
        self.make_room(text.len() as u128 * times as u128, 2 * size_of::<char>())?;
        Ok(Value::Text(text.repeat(times as usize).as_slice().into()))
    }

    pub(super) fn has_substring(&mut self, text: &[char], wanted: &[char]) -> Fallible<bool> {
        /// Up to this length, trying each place beats a search in linear time.
        const SHORT: usize = 8;
        self.make_room((text.len() + wanted.len()) as u128, size_of::<char>())?;
        Ok(match wanted.len() {
            0 => true,
            len @ ..=SHORT => text.windows(len).any(|window| window == wanted),
            _ => String::from_iter(text).contains(&String::from_iter(wanted)),
        })
    }

    /// `reversed`, `replace` or `remove`, with the arguments after the text.
    pub(super) fn changed_text(&mut self, function: ListFunction, text: &[char], rest: &[Expr]) -> Fallible<Value> {
        if function == ListFunction::Reversed {
            self.make_room(text.len() as u128, 2 * size_of::<char>())?;
            return Ok(Value::Text(text.iter().rev().copied().collect()));
        }
        let place = place_in(text.len() as u128, true, self.int(&rest[0])?, rest[0].span)? as usize;
        let Some(new) = rest.get(1) else { return self.concatenate(&[&text[..place], &text[place + 1..]]) };
        let value = self.eval(new)?;
        self.concatenate(&[&text[..place], value.text(new.span)?, &text[place + 1..]])
    }

    fn join(&mut self, list: &Expr, between: Option<&Expr>) -> Fallible<Value> {
        let between = match between {
            Some(between) => self.eval(between)?.text(between.span)?.to_vec(),
            None => Vec::new(),
        };
        let mut joined = Vec::new();
        let mut separator: &[char] = &[];
        let goal = if between.is_empty() { Goal::Joined } else { Goal::Items };
        let _ = self.each_element(list, (goal, &Cell::new(0)), |interp, item| {
            interp.extend_text(&mut joined, std::mem::replace(&mut separator, &between))?;
            interp.write_plainly(&item, &mut joined, &mut false).and(GO_ON)
        })?;
        self.make_room(joined.len() as u128, size_of::<char>())?;
        Ok(Value::Text(joined.as_slice().into()))
    }

    /// Lists are flattened, with a space before each value once one `has_begun` the run.
    fn write_plainly(&mut self, value: &Value, out: &mut Vec<char>, has_begun: &mut bool) -> Fallible<()> {
        if let Some(list) = value.list() {
            self.make_room(list.len(), size_of::<char>())?;
            return list.iter().try_for_each(|item| self.write_plainly(&item, out, has_begun));
        }
        if std::mem::replace(has_begun, true) {
            self.extend_text(out, &[' '])?;
        }
        match value {
            Value::Text(text) => self.extend_text(out, text),
            _ => self.extend_text(out, &Text::from(value.to_string().as_str())),
        }
    }

    fn extend_text(&mut self, out: &mut Vec<char>, more: &[char]) -> Fallible<()> {
        self.budget.spend(more.len() as u64)?;
        self.budget.reserve(out, more.len())?;
        out.extend_from_slice(more);
        Ok(())
    }
}
