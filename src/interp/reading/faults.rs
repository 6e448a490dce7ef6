//! The ways in which an input can fail to fit its `read`, and the words for them.

use crate::base::problem::{Control, ErrorKind, Fault, Naming, Problem, Wording, counted};
use crate::ir::input::Token;

#[derive(Debug)]
pub(super) enum InputFault {
    EndsEarly { field: String, wanted: Token, progress: Option<ListProgress> },
    NoTerminator { field: String },
    BadNumber { field: String, cause: Problem },
    NegativeCount { field: String, count: i64 },
    Endless { field: String },
    Unread { field: String, has_input: bool },
    LeftOver,
    NotText,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ListProgress {
    pub done: i64,
    pub count: Option<i64>,
}

impl InputFault {
    #[cold]
    pub(super) fn bad_number(field: &str, cause: Problem) -> Problem {
        let span = cause.details().span;
        span.into_iter().fold(Self::BadNumber { field: field.into(), cause }.into(), Problem::at)
    }
}

impl Fault for InputFault {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Runtime
    }

    fn wording(&self, naming: Naming) -> Wording {
        match self {
            Self::EndsEarly { field, wanted, progress } => {
                let wanted = match wanted {
                    Token::Number => "a number",
                    Token::Word => "a word",
                    Token::Line => "a line",
                };
                let reached = progress.map(|ListProgress { done, count }| match count {
                    Some(count) => format!("the list has {done} of its {}", counted(count, "element")),
                    None => format!("the list has {}, and a part of one more", counted(done, "element")),
                });
                Wording::new(format!("the input ends where `{field}` needs {wanted}"))
                    .label("the end")
                    .maybe_hint(reached)
            }
            Self::NoTerminator { field } => {
                Wording::new(format!("the input ends before the `until` of `{field}` is met"))
                    .label("the end")
                    .hint("without `until`, a list runs to the end of the input")
            }
            Self::BadNumber { field, cause } => Wording::new(format!(
                "in `{field}`: {}",
                cause.details().fault.wording(naming).message
            ))
            .label("a number is due here")
            .hint("check the counts before it; `word` reads anything but white space, and `number(s)` converts it"),
            Self::NegativeCount { field, count } => {
                Wording::new(format!("the count of `{field}` is negative: {count}"))
                    .label("the input is read up to here")
                    .hint("if a negative number ends a list, write `any of ... until -1`")
            }
            Self::Endless { field } => Wording::new(format!("`{field}` never ends, as its elements take no input"))
                .label("the input is read up to here")
                .hint("a count inside `any of` is 0"),
            Self::Unread { field, has_input: true } => Wording::new(format!("`{field}` is used before it is read"))
                .hint("a count can use constants, and the fields before it"),
            Self::Unread { field, has_input: false } => {
                Wording::new(format!("`{field}` has no value, as no input was read"))
                    .hint(format!("give the input with `{}`", naming(Control::Input)))
            }
            Self::NotText => Wording::new("the input has bytes that are not UTF-8, and they all read as one character")
                .label("first here")
                .hint("save the input as UTF-8"),
            Self::LeftOver => Wording::new("input is left over")
                .label("not read, from here on")
                .hint("check the counts, or drop the rest with `read _: any of word`"),
        }
    }
}
