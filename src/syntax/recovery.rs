//! After a syntax error, finds the others: each top-level statement is parsed by itself.

use super::characters::Tidied;
use super::tokens::{Class, Token, tokens};
use super::{Rule, Source, parse_tidied};
use crate::base::problem::Problem;

/// Working out what lies behind an error takes far longer than parsing a statement.
const MAX_ERRORS: usize = 10_000;

/// The first error of each statement of a program whose parsing ended with `first`.
pub(crate) fn every_error(source: &Source, index: u32, first: Problem) -> Vec<Problem> {
    let Some(starts) = source.check_size().ok().and_then(|()| statement_starts(source)) else { return vec![first] };
    let ends = starts.iter().skip(1).copied().chain([source.text().len()]);
    let error_in = |(&start, end): (&usize, usize)| {
        let statement = Tidied::new(&source.text()[start..end], index).found_at(start);
        parse_tidied(statement, Rule::program, |builder, pairs| builder.statements(pairs)).err()
    };
    let errors: Vec<Problem> = starts.iter().zip(ends).filter_map(error_in).take(MAX_ERRORS).collect();
    if errors.len() > 1 { errors } else { vec![first] }
}

/// The offsets of the lines that surely start a statement. There is no telling if the brackets do not pair up.
fn statement_starts(source: &Source) -> Option<Vec<usize>> {
    let tidied = Tidied::new(source.text(), 0);
    let mut starts = vec![0];
    let mut depth = 0_usize;
    let mut previous: Option<Token> = None;
    let mut starts_line = false;
    for token in tokens(&tidied.text) {
        if token.class == Class::LineBreak {
            starts_line = true;
            continue;
        }
        let may_end = previous.is_some_and(|previous| previous.ends_operand() && previous.text != "step");
        let may_start = token.is_name() || matches!(token.text, "game" | "fn" | "let");
        if starts_line && depth == 0 && may_end && may_start {
            starts.push(tidied.span(token.start, token.end()).start as usize);
        }
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
        previous = Some(token);
        starts_line = false;
    }
    (depth == 0).then_some(starts)
}
