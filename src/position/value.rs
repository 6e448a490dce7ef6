//! The values of the language.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::faults::ValueFault;
use super::progression::indices;
use super::{Position, Progression, Quoted, Text};
use crate::base::problem::{Fallible, Fault, Problem, Span};
use crate::base::sequence::Sequence;
use crate::ir::faults::Misuse;
use crate::ir::kinds;
use crate::ir::kinds::Kinds;
use crate::syntax::MAX_NESTING;

/// A longer range is shown by its ends, and hashed by its first members.
const LONG_RANGE: u128 = 1000;
/// A walk through this many characters takes as long as one through a value.
const CHARACTERS_PER_VALUE: u64 = 8;

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Int(i64),
    Bool(bool),
    List(Rc<[Value]>),
    /// A list that is never stored.
    Range(Rc<Progression>),
    Sequence(Rc<Sequence>),
    Position(Rc<Position>),
    Text(Text),
    /// A slot that has not been filled yet.
    Unset,
}

/// Values with the same identity are equal, for as long as one of them is held.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Address(usize),
    /// Of a value that is quick to compare.
    Itself(Value),
}

/// A stored list or a range.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ListRef<'a> {
    Stored(&'a [Value]),
    Range(&'a Progression),
}

impl<'a> ListRef<'a> {
    #[inline]
    pub(crate) fn len(self) -> u128 {
        match self {
            Self::Stored(items) => items.len() as u128,
            Self::Range(range) => range.len,
        }
    }

    #[inline]
    pub(crate) fn get(self, index: u64) -> Value {
        match self {
            Self::Stored(items) => items[index as usize].clone(),
            Self::Range(range) => Value::Int(range.get(index)),
        }
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = Value> + Clone + 'a {
        indices(self.len()).map(move |index| self.get(index))
    }

    /// The most pairs of elements that comparing the two looks at.
    pub(crate) fn pairs_to_compare(self, other: Self) -> u64 {
        if matches!((self, other), (Self::Range(_), Self::Range(_))) { 2 } else { self.len().min(other.len()) as u64 }
    }

    fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Stored(a), Self::Stored(b)) => a.cmp(b),
            // Two members fix all the others.
            (Self::Range(a), Self::Range(b)) => self.iter().take(2).cmp(other.iter().take(2)).then(a.len.cmp(&b.len)),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl Value {
    pub(crate) fn ints(numbers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(numbers.into_iter().map(Self::Int).collect())
    }

    pub(crate) fn identity(&self) -> Identity {
        match self {
            Self::List(items) => Identity::Address(Rc::as_ptr(items).addr()),
            Self::Text(Text::Shared(characters)) => Identity::Address(Rc::as_ptr(characters).addr()),
            Self::Range(range) => Identity::Address(Rc::as_ptr(range).addr()),
            _ => Identity::Itself(self.clone()),
        }
    }

    /// Whether it is a list or a text that nothing else holds.
    pub(crate) fn is_unshared(&self) -> bool {
        match self {
            Self::List(items) => Rc::strong_count(items) == 1,
            Self::Text(Text::Shared(characters)) => Rc::strong_count(characters) == 1,
            _ => false,
        }
    }

    pub(crate) fn kind(&self) -> Kinds {
        match self {
            Self::Int(_) | Self::Unset => kinds::NUMBER,
            Self::Bool(_) => kinds::TRUTH,
            Self::List(_) | Self::Range(_) => kinds::LIST,
            Self::Sequence(_) => kinds::SEQUENCE,
            Self::Position(_) => kinds::POSITION,
            Self::Text(_) => kinds::TEXT,
        }
    }

    /// The error for finding this value where another kind is wanted.
    #[cold]
    pub(crate) fn instead_of(&self, wanted: Kinds, span: Span) -> Problem {
        Misuse::WrongKind { wanted, found: self.kind() }.at(span)
    }

    #[inline]
    pub(crate) fn int(&self, span: Span) -> Fallible<i64> {
        if let Self::Int(number) = self { Ok(*number) } else { Err(self.instead_of(kinds::NUMBER, span)) }
    }

    #[inline]
    pub(crate) fn truth(&self, span: Span) -> Fallible<bool> {
        if let Self::Bool(truth) = self { Ok(*truth) } else { Err(self.instead_of(kinds::TRUTH, span)) }
    }

    #[inline]
    pub(crate) fn text(&self, span: Span) -> Fallible<&[char]> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.instead_of(kinds::TEXT, span)) }
    }

    /// The number of its elements or characters.
    #[inline]
    pub(crate) fn len(&self, span: Span) -> Fallible<u128> {
        match self {
            Self::Text(text) => Ok(text.len() as u128),
            _ => self.list().map(ListRef::len).ok_or_else(|| self.instead_of(kinds::LIST | kinds::TEXT, span)),
        }
    }

    /// An element of a list or a character of a text, at an index below its length.
    #[inline]
    pub(crate) fn element(&self, index: u64) -> Value {
        match self {
            Self::Text(text) => Self::Text(Text::One(text[index as usize])),
            _ => self.list().expect("it has a length").get(index),
        }
    }

    #[inline]
    pub(crate) fn list(&self) -> Option<ListRef<'_>> {
        match self {
            Self::List(items) => Some(ListRef::Stored(items)),
            Self::Range(range) => Some(ListRef::Range(range)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn require_list(&self, span: Span) -> Fallible<ListRef<'_>> {
        self.list().ok_or_else(|| self.instead_of(kinds::LIST, span))
    }

    /// How many values a walk through this one meets, or an error if it is too deep or too large to walk.
    ///
    /// Lists share their elements, so a few steps can build one that no comparison or printing would ever finish.
    /// Checking each value that goes into a list keeps all those walks short and shallow.
    #[inline]
    pub(crate) fn weigh_as_element(&self) -> Fallible<u64> {
        match self {
            Self::List(items) => weigh(items, 1),
            Self::Text(text) => Ok(1 + text.len() as u64 / CHARACTERS_PER_VALUE),
            _ => Ok(1),
        }
    }
}

fn weigh(items: &[Value], depth: usize) -> Fallible<u64> {
    const MAX_NESTED_VALUES: u64 = 1 << 26;
    let mut weight = items.len() as u64;
    for item in items {
        match item {
            Value::List(inner) => weight += weigh(inner, depth + 1)?,
            Value::Text(text) => weight += text.len() as u64 / CHARACTERS_PER_VALUE,
            _ => {}
        }
        if weight > MAX_NESTED_VALUES {
            return Err(ValueFault::TooManyNestedValues { limit: MAX_NESTED_VALUES }.into());
        }
    }
    if depth >= MAX_NESTING {
        return Err(ValueFault::NestedTooDeeply { limit: MAX_NESTING }.into());
    }
    Ok(weight + 1)
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) if Rc::ptr_eq(a, b) => Ordering::Equal,
            (Self::Sequence(a), Self::Sequence(b)) => a.cmp(b),
            (Self::Position(a), Self::Position(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a[..].cmp(b),
            _ => self.list().zip(other.list()).map_or_else(|| self.kind().cmp(&other.kind()), |(a, b)| a.compare(b)),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match (self, self.list()) {
            (Self::Int(number), _) => number.hash(state),
            (Self::Bool(truth), _) => truth.hash(state),
            (Self::Sequence(sequence), _) => sequence.hash(state),
            (Self::Position(position), _) => position.hash(state),
            (Self::Text(text), _) => text[..].hash(state),
            (_, Some(list)) => {
                (list.len() as u64).hash(state);
                list.iter().take(LONG_RANGE as usize).for_each(|item| item.hash(state));
            }
            (_, None) => {}
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => write!(formatter, "{number}"),
            Self::Bool(truth) => write!(formatter, "{truth}"),
            Self::Sequence(sequence) => write!(formatter, "{sequence}"),
            Self::Position(position) => write!(formatter, "{position}"),
            Self::Text(text) => Quoted(text.iter().copied()).fmt(formatter),
            Self::Range(range) if let Some(last) = range.last().filter(|_| range.len > LONG_RANGE) => {
                write!(formatter, "{}..={last}", range.first)?;
                if range.step == 1 { Ok(()) } else { write!(formatter, " step {}", range.step) }
            }
            _ => write!(formatter, "[{}]", Commas(self.list().into_iter().flat_map(ListRef::iter))),
        }
    }
}

/// Shows items with commas between them.
pub(crate) struct Commas<I>(pub I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Commas<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .clone()
            .enumerate()
            .try_for_each(|(place, item)| write!(formatter, "{}{item}", if place == 0 { "" } else { ", " }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comparison_is_charged_only_for_the_pairs_that_it_can_meet() {
        let long = ListRef::Range(&Progression::through(0, i64::MAX, 1));
        let short = ListRef::Stored(&[Value::Int(0), Value::Int(1), Value::Int(2)]);
        assert_eq!(long.pairs_to_compare(long), 2);
        assert_eq!(long.pairs_to_compare(short), 3);
    }
}
