//! Turns the interpreter's values into words, and back.

use std::rc::Rc;

use hashbrown::HashMap;

use super::memory::{Handle, Life, Memory};
use crate::flat::routine::Type;
use crate::interp::World;
use crate::position::{Identity, Part, Position, Progression, Value};

/// A longer range is no element of a list, as it would cost here what it does not cost the interpreter.
pub(in crate::flat::routine) const LONGEST_STORED_RANGE: i64 = 1 << 16;
/// A list of fewer numbers is quicker to copy than to recognise.
const WORTH_KEEPING: usize = 16;

/// The lists and texts that have been made to last, so that handing one over again costs nothing.
#[derive(Default)]
pub(crate) struct Imports {
    by_identity: HashMap<Identity, Option<(Handle, Type)>>,
    /// Holding them keeps their identities from being used again.
    originals: HashMap<Handle, Value>,
    untyped: Vec<Value>,
}

impl Imports {
    /// `None` if the value is not of the type, or does not fit.
    #[inline]
    pub(crate) fn word(&mut self, value: &Value, ty: &Type, memory: &mut Memory) -> Option<i64> {
        match value {
            Value::Int(number) if *ty == Type::Int => Some(*number),
            _ if is_worth_keeping(value) => {
                let fitting = |kept: &(Handle, Type)| kept.1.fits(ty).then_some(kept.0);
                match self.by_identity.get(&value.identity()) {
                    Some(kept) => fitting(kept.as_ref()?),
                    None => fitting(self.keep(value, memory)?),
                }
            }
            _ => import(value, ty, Life::Scratch, memory),
        }
    }

    pub(crate) fn type_of(&mut self, value: &Value, memory: &mut Memory) -> Option<Type> {
        if is_worth_keeping(value) { Some(self.keep(value, memory)?.1.clone()) } else { Type::of(value) }
    }

    /// A word that holds for as long as the memory does.
    pub(crate) fn lasting(&mut self, value: &Value, memory: &mut Memory) -> Option<(i64, Type)> {
        if is_worth_keeping(value) { self.keep(value, memory).cloned() } else { import_to_last(value, memory) }
    }

    fn keep(&mut self, value: &Value, memory: &mut Memory) -> Option<&(Handle, Type)> {
        let kept = self.by_identity.entry(value.identity()).or_insert_with(|| {
            let kept = import_to_last(value, memory);
            match &kept {
                Some((list, _)) => note_originals(value, *list, memory, &mut self.originals),
                None => self.untyped.push(value.clone()),
            }
            kept
        });
        kept.as_ref()
    }

    /// Whether most of the words are copies of values that nothing else holds any longer.
    pub(crate) fn are_mostly_dead(&self, memory: &Memory) -> bool {
        let dead = self.originals.values().filter(|value| value.is_unshared());
        2 * dead.map(|value| value.weigh_as_element().unwrap_or(0)).sum::<u64>() > memory.lasting_words() as u64 / 4
    }

    pub(crate) fn value(&self, word: i64, ty: &Type, memory: &Memory, world: &World) -> Value {
        match ty {
            Type::Never | Type::Int => Value::Int(word),
            Type::Bool => Value::Bool(word != 0),
            Type::Char => Value::Text([character(word)][..].into()),
            Type::Sequence(sequence) => Value::Sequence(Rc::new(*sequence)),
            Type::Text if let [only] = memory.list(word) => Value::Text([character(*only)][..].into()),
            // `chars` keeps the words of a text, and changes their type.
            _ if word < 0
                && let Some(original) = self.originals.get(&word)
                && matches!(original, Value::Text(_)) == (*ty == Type::Text) =>
            {
                original.clone()
            }
            Type::Text => Value::Text(memory.list(word).iter().copied().map(character).collect()),
            Type::Range => {
                let ends = memory.list(word);
                Value::Range(Rc::new(Progression::through(ends[0], ends[1], ends[2])))
            }
            Type::Position => {
                let mut position = Position::default();
                for (id, copies, at) in terms(memory.list(word)) {
                    position.push(Part { instance: &world.instance_by_id(id), at }, copies);
                }
                Value::Position(Rc::new(position))
            }
            Type::List(_) | Type::Tuple(_) => {
                let words = memory.list(word).iter().enumerate();
                Value::List(words.map(|(place, &word)| self.value(word, ty.element(place), memory, world)).collect())
            }
        }
    }
}

#[inline]
fn is_worth_keeping(value: &Value) -> bool {
    let is_long = |value: &Value| match value {
        Value::List(items) => items.len() >= WORTH_KEEPING,
        Value::Text(text) => text.len() >= WORTH_KEEPING,
        _ => false,
    };
    is_long(value) || matches!(value, Value::List(items) if items.iter().any(is_long))
}

/// The long lists inside a value count too, so that handing one of those back costs nothing either.
fn note_originals(value: &Value, list: Handle, memory: &Memory, originals: &mut HashMap<Handle, Value>) {
    originals.insert(list, value.clone());
    if let Value::List(items) = value {
        for (item, &word) in items.iter().zip(memory.list(list)).filter(|(item, _)| is_worth_keeping(item)) {
            note_originals(item, word, memory, originals);
        }
    }
}

fn character(word: i64) -> char {
    char::from_u32(word as u32).expect("it was a character")
}

fn import_to_last(value: &Value, memory: &mut Memory) -> Option<(i64, Type)> {
    let ty = Type::of(value)?;
    Some((import(value, &ty, Life::Lasting, memory)?, ty))
}

/// `None` if the value is not of the type, or does not fit.
pub(crate) fn import(value: &Value, ty: &Type, life: Life, memory: &mut Memory) -> Option<i64> {
    match (value, ty) {
        (Value::Int(number), Type::Int) => Some(*number),
        (Value::Bool(truth), Type::Bool) => Some((*truth).into()),
        (Value::Sequence(sequence), Type::Sequence(wanted)) => (**sequence == *wanted).then_some(0),
        (Value::Text(text), Type::Text) => add_all(text.iter().map(|&character| character as i64), life, memory),
        (Value::Range(range), Type::Range) => {
            memory.add(&range.last().map_or([0, -1, 1], |last| [range.first, last, range.step]), life)
        }
        (Value::Range(range), Type::List(element)) if range.len <= LONGEST_STORED_RANGE as u128 => {
            let members = (0..range.len as usize).map(|index| range.get(index as u64));
            (**element == Type::Int).then(|| add_all(members, life, memory))?
        }
        (Value::Position(position), Type::Position) => store_position(position, 0, life, memory),
        (Value::List(items), Type::Tuple(elements)) if items.len() != elements.len() => None,
        (Value::List(items), Type::List(_) | Type::Tuple(_)) => {
            let list = memory.allocate(items.len(), life)?;
            for (place, item) in items.iter().enumerate() {
                memory.list_mut(list)[place] = import(item, ty.element(place), life, memory)?;
            }
            Some(list)
        }
        _ => None,
    }
}

fn add_all(words: impl ExactSizeIterator<Item = i64>, life: Life, memory: &mut Memory) -> Option<Handle> {
    let list = memory.allocate(words.len(), life)?;
    memory.list_mut(list).iter_mut().zip(words).for_each(|(place, word)| *place = word);
    Some(list)
}

/// Stores the terms from the `first` on.
pub(super) fn store_position(position: &Position, first: usize, life: Life, memory: &mut Memory) -> Option<Handle> {
    let start = memory.height();
    for (part, copies) in position.terms().skip(first) {
        let head = [part.instance.id as i64, copies, part.at.len() as i64];
        head.iter().chain(part.at).try_for_each(|&word| memory.push(word))?;
    }
    memory.finish(start, life)
}

/// The instance, the copies and the key of each term of a stored position.
pub(super) fn terms(mut words: &[i64]) -> impl Iterator<Item = (usize, i64, &[i64])> {
    std::iter::from_fn(move || {
        let (&[id, copies, len], rest) = words.split_first_chunk()?;
        let key;
        (key, words) = rest.split_at(len as usize);
        Some((id as usize, copies, key))
    })
}

/// A copy that outlasts the scratch lists.
#[inline]
pub(super) fn make_lasting(word: i64, ty: &Type, memory: &mut Memory) -> Option<i64> {
    if ty.is_scalar() || word < 0 { Some(word) } else { copy_to_last(word, ty, memory) }
}

fn copy_to_last(list: Handle, ty: &Type, memory: &mut Memory) -> Option<Handle> {
    let copy = memory.duplicate(list, Life::Lasting)?;
    for place in 0..memory.list(copy).len() {
        memory.list_mut(copy)[place] = make_lasting(memory.list(copy)[place], ty.element(place), memory)?;
    }
    Some(copy)
}
