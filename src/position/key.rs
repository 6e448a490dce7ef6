//! How lists and texts are laid out in a part's key.
//!
//! No position has a negative number, so the least ones are free to stand for brackets and characters. Whatever reads
//! a key as heaps passes over them. They sort below every number, as a shorter list sorts before a longer one.

use super::{Text, Value};

/// Ends a list or a text.
pub(crate) const CLOSE: i64 = i64::MIN;
pub(crate) const OPEN: i64 = CLOSE + 1;
pub(crate) const QUOTE: i64 = OPEN + 1;
pub(crate) const FIRST_CHARACTER: i64 = QUOTE + 1;
/// The least number that stands for itself, in a key that may hold more than numbers.
pub(crate) const LEAST_NUMBER: i64 = FIRST_CHARACTER + char::MAX as i64 + 1;

/// How much deeper in lists and texts a key is after this entry than before it.
#[inline]
pub(crate) fn nesting(entry: i64) -> i32 {
    i32::from(entry == OPEN || entry == QUOTE) - i32::from(entry == CLOSE)
}

pub(crate) fn encode_text(text: &[char], key: &mut Vec<i64>) {
    key.push(QUOTE);
    key.extend(text.iter().map(|&character| FIRST_CHARACTER + character as i64));
    key.push(CLOSE);
}

/// The values up to the end of the key, or of the list that it is in.
pub(super) fn decode(key: &mut std::slice::Iter<i64>) -> Vec<Value> {
    let mut items = Vec::new();
    while let Some(&number) = key.next().filter(|&&number| number != CLOSE) {
        items.push(match number {
            OPEN => Value::List(decode(key).into()),
            QUOTE => Value::Text(decode_text(key)),
            _ => Value::Int(number),
        });
    }
    items
}

fn decode_text(key: &mut std::slice::Iter<i64>) -> Text {
    let character = |code: &i64| char::from_u32((code - FIRST_CHARACTER) as u32).expect("it was a character");
    key.take_while(|&&code| code != CLOSE).map(character).collect()
}
