//! Reads files of whole numbers, as judges and spreadsheets write them.

use super::Source;
use super::characters::plain;
use super::faults::SyntaxFault;
use super::literal::{self, BadNumber};
use crate::base::problem::{Fallible, Fault, Span};

/// Any run of this many digits fits in 64 bits.
const SAFE_DIGITS: usize = 18;
/// A 64-bit float holds any whole number of this many digits.
const FLOAT_DIGITS: usize = 15;

/// The numbers of each line that has any, with the line's span. Spans name source 0.
pub(crate) fn lines(source: &Source) -> impl Iterator<Item = Fallible<(Vec<i64>, Span)>> {
    let mut next_start = 0;
    source.text().split('\n').filter_map(move |line| {
        let start = next_start;
        next_start += line.len() + 1;
        match numbers(line, start) {
            Ok(numbers) if numbers.is_empty() => None,
            read => Some(read.map(|numbers| (numbers, span(start, line.len())))),
        }
    })
}

fn span(start: usize, len: usize) -> Span {
    Span { source: 0, start: start as u32, end: (start + len) as u32 }
}

fn is_separator(character: char) -> bool {
    matches!(plain(character), ' ' | ',' | ';')
}

fn numbers(line: &str, line_start: usize) -> Fallible<Vec<i64>> {
    let (bytes, mut numbers, mut start) = (line.as_bytes(), Vec::new(), 0);
    while start < bytes.len() {
        // Plain digits before a plain separator are nearly all of a large file.
        let (mut end, mut number) = (start, 0);
        while end < bytes.len().min(start + SAFE_DIGITS) && bytes[end].is_ascii_digit() {
            number = number * 10 + i64::from(bytes[end] - b'0');
            end += 1;
        }
        if end - start == 3 {
            refuse_thousands(line, start, line_start)?;
        }
        if matches!(bytes.get(end), None | Some(b' ' | b',' | b';' | b'\t')) {
            numbers.extend((end > start).then_some(number));
            start = end + 1;
            continue;
        }
        let rest = &line[start..];
        if rest.chars().next().map(plain) == Some('#') && !is_error_cell(rest, start == 0) {
            break;
        }
        let quoted_len = rest.strip_prefix('"').and_then(|inner| inner.find('"')).map_or(0, |len| len + 2);
        let word = &rest[..rest[quoted_len..].find(is_separator).map_or(rest.len(), |len| quoted_len + len)];
        if !word.is_empty() {
            numbers.push(unusual_number(word, span(line_start + start, word.len()))?);
        }
        start += word.len() + rest[word.len()..].chars().next().map_or(0, char::len_utf8);
    }
    Ok(numbers)
}

/// `1,234` is two numbers, but three digits at `start` that can only be a group, as in `1,000`, must not pass as one.
#[inline]
fn refuse_thousands(line: &str, start: usize, line_start: usize) -> Fallible<()> {
    let bytes = line.as_bytes();
    // A line that starts with a zero may pad all its numbers. No list is written with thin spaces.
    let is_padded = bytes[start] == b'0' && bytes[0] != b'0';
    if !is_padded && bytes[start.saturating_sub(1)].is_ascii() {
        return Ok(());
    }
    let marks: &[char] =
        if is_padded { &[',', ' ', '\u{a0}', '\u{202f}', '\u{2009}'] } else { &['\u{202f}', '\u{2009}'] };
    let Some(before) = line[..start].strip_suffix(marks) else { return Ok(()) };
    let first = before.trim_end_matches(|character: char| character.is_ascii_digit()).len();
    if !(1..=3).contains(&(before.len() - first)) {
        return Ok(());
    }
    let written = &line[first..start + 3];
    Err(SyntaxFault::ThousandsSeparator(written.into()).at(span(line_start + first, written.len())))
}

/// Whether a `#` starts a spreadsheet's `#N/A`, `#DIV/0!` or `####`, which as a comment would hide the rest of its row.
fn is_error_cell(rest: &str, starts_line: bool) -> bool {
    let (cell, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
    let name = cell.trim_start_matches('#');
    let is_code = name.starts_with(|letter: char| letter.is_ascii_uppercase())
        && !name.contains(char::is_lowercase)
        && (name.contains(['/', '!', '?']) || name == "NV");
    let is_overflow = name.is_empty() && cell.len() >= 3 && !after.contains(char::is_alphabetic);
    is_code || (is_overflow && (!starts_line || after.contains(|digit: char| digit.is_ascii_digit())))
}

/// A whole number that a program wrote as a float, such as `3.0`, `1e+05` or `1.200000e+03`, as the language writes it.
///
/// Left out are `1.2E+11`, which may have been rounded, and `1.000`, which may be a thousand.
fn exact_decimal(text: &str) -> Option<String> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).map_or((text, None), |(left, right)| (left, Some(right)));
    let shift: usize = exponent.unwrap_or("0").parse().ok()?;
    let Some((whole, fraction)) = mantissa.split_once('.') else {
        return (exponent.is_some() && is_digits(mantissa)).then(|| format!("{mantissa}e{shift}"));
    };
    let (raised, rest) = fraction.split_at_checked(shift)?;
    let is_exact = is_digits(whole) && is_digits(fraction) && whole.len() + shift <= FLOAT_DIGITS;
    let may_be_thousands = exponent.is_none() && fraction.len() == 3;
    (is_exact && !may_be_thousands && rest.bytes().all(|digit| digit == b'0')).then(|| format!("{whole}{raised}"))
}

fn unusual_number(word: &str, span: Span) -> Fallible<i64> {
    any_number(word).map_err(|bad| match bad {
        BadNumber::TooLarge => SyntaxFault::NumberTooLarge.at(span),
        BadNumber::Malformed => SyntaxFault::NotAWholeNumber(word.chars().take(40).collect()).at(span),
    })
}

/// The number that a word spells, in any of the ways that a number file may.
pub(crate) fn any_number(word: &str) -> Result<i64, BadNumber> {
    let ascii: String = word.chars().map(plain).collect();
    let bare = ascii.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(&ascii);
    let (sign, digits) =
        bare.strip_prefix('-').map_or((1, bare.strip_prefix('+').unwrap_or(bare)), |digits| (-1, digits));
    literal::whole_number(&exact_decimal(digits).unwrap_or_else(|| digits.to_owned())).map(|number| sign * number)
}
