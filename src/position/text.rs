//! Texts: sequences of code points.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::rc::Rc;

/// Stored as code points, so that an index takes constant time.
#[derive(Debug, Clone)]
pub(crate) enum Text {
    /// What an index or a loop gives, without allocating.
    One(char),
    Shared(Rc<[char]>),
}

impl Deref for Text {
    type Target = [char];

    #[inline]
    fn deref(&self) -> &[char] {
        match self {
            Self::One(character) => std::slice::from_ref(character),
            Self::Shared(characters) => characters,
        }
    }
}

impl From<&[char]> for Text {
    #[inline]
    fn from(characters: &[char]) -> Self {
        if let [only] = characters { Self::One(*only) } else { Self::Shared(characters.into()) }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.chars().collect()
    }
}

impl FromIterator<char> for Text {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        smallvec::SmallVec::<[char; 32]>::from_iter(characters).as_slice().into()
    }
}

/// Shows a text as it would be typed.
pub(crate) struct Quoted<I>(pub I);

impl<I: Iterator<Item = char> + Clone> fmt::Display for Quoted<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for character in self.0.clone() {
            match character {
                '"' | '\\' | '\n' | '\t' => write!(formatter, "{}", character.escape_default())?,
                _ => formatter.write_char(character)?,
            }
        }
        formatter.write_char('"')
    }
}
