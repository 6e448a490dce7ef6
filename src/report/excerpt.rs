//! The part of a source line that an error shows.
//!
//! miette never sees the file itself: it panics on a very long line, drops a label at the end of the file, counts
//! columns in bytes, and passes control characters on to the terminal.

use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::terminal::printable;
use crate::base::problem::Span;
use crate::syntax::Source;

/// How many characters are shown before the cause, of it, and after it.
const BEFORE: usize = 60;
const MARKED: usize = 80;
const AFTER: usize = 40;

#[derive(Debug)]
pub(super) struct Excerpt {
    name: String,
    line: usize,
    column: usize,
    text: String,
    /// The cause, in bytes of `text`. It is never empty.
    pub marked: Range<usize>,
}

impl Excerpt {
    /// A span over several lines is marked on its first.
    pub(super) fn new(source: &Source, span: Span) -> Self {
        let whole = source.text();
        let mut start = whole.floor_char_boundary(span.start as usize);
        if start == whole.len() {
            // What is missing at the end of the file belongs after its last word.
            start = whole.trim_end().len();
        }
        let (head, tail) = whole.split_at(start);
        let on_the_line = |character: &char| *character != '\n';
        let before: usize = head.chars().rev().take_while(on_the_line).take(BEFORE).map(char::len_utf8).sum();
        let line_prefix = |text: &str, characters| -> usize {
            text.chars().take_while(on_the_line).take(characters).map(char::len_utf8).sum()
        };
        let marked = line_prefix(tail, MARKED).min((span.end as usize).saturating_sub(start));
        let (cause, rest) = tail.split_at(tail.ceil_char_boundary(marked));
        let (after, hidden_after) = rest.split_at(line_prefix(rest, AFTER));
        let (hidden_before, before) = head.split_at(start - before);

        let show = |part: &str| printable(&part.replace('\t', "    ")).into_owned();
        let ellipsis = |hidden: Option<char>| if hidden.as_ref().is_some_and(on_the_line) { "…" } else { "" };
        let mut text = format!("{}{}", ellipsis(hidden_before.chars().next_back()), show(before));
        let from = text.len();
        text += &show(cause);
        let to = text.len();
        text += &format!("{}{} ", show(after), ellipsis(hidden_after.chars().next()));
        let (line, column) = source.locate(start);
        let marked = from..text.ceil_char_boundary(to.max(from + 1));
        Self { name: printable(source.name()).into_owned(), line, column, text, marked }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (name, text) = (self.name.clone(), self.text.as_bytes());
        let all = (0..text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(name, text, all, self.line - 1, self.column - 1, 1)))
    }
}
