//! The built-ins that make texts, or read them.

use super::Gives::{ListOf, One};
use super::{Builtin, Entry};
use crate::ir::kinds::{LIST, NUMBER, TEXT};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextFunction {
    Join,
    Chars,
    Number,
}

pub(super) const ENTRIES: &[Entry] = &[
    Entry::function("join(xs[, between])", Builtin::Text(TextFunction::Join), &[LIST, TEXT], One(TEXT))
        .about("One text of the elements, each as [plain output](commands.md#plain) writes it.")
        .example("[join([1, [2, 3], \"x\"], \"-\")]", "[\"1-2 3-x\"]"),
    Entry::function("chars(s)", Builtin::Text(TextFunction::Chars), &[TEXT], ListOf(NUMBER))
        .about("The text's Unicode code points.")
        .example("chars(\"ab\")", "[97, 98]"),
    Entry::function("number(s)", Builtin::Text(TextFunction::Number), &[TEXT], One(NUMBER))
        .about("The whole number that the text spells, as in a number file.")
        .example("number(\"-042\")", "-42"),
];
