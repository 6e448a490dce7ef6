//! `period`, `count`, `check`, `assume` and `guess`: each says plainly how far its finding can be trusted.

use std::io;

use super::columns::Columns;
use super::page::{Ink, Page};
use super::phrases;
use crate::base::problem::counted;
use crate::formula::{Kind, Subject};
use crate::query::results::{Answer, Check, Count, Guess, Outcome, PeriodAnswer};
use crate::report::Language;

pub(super) fn period(page: &mut Page, outcome: &Outcome, answer: &PeriodAnswer) -> io::Result<()> {
    page.heading(&phrases::subject(outcome, &answer.game))?;
    let last = answer.search.computed;
    let Some(found) = &answer.search.found else {
        return page
            .say(&format!("No period shows in heaps 0 to {last}. A longer search, with `up to`, may find one."));
    };
    let (period, start) = (found.period, found.preperiod);
    let (saltus, rise) = match found.saltus {
        0 => Default::default(),
        saltus => (format!(", saltus {saltus}"), format!(" + {saltus}")),
    };
    let figures = format!("period {period}, preperiod {start}{saltus}");
    let law = format!("g(n + {period}) = g(n){rise}");
    if found.proven {
        page.notice(Ink::Good, &format!("Proven: {figures}."))?;
        // A closed form needs no table.
        let evidence = if last > 0 { format!(" The proof needs heaps up to {last}.") } else { String::new() };
        page.say(&format!("{law} for every n >= {start}.{evidence}"))
    } else {
        page.notice(Ink::Caution, &format!("Not proven, only seen: {figures}."))?;
        page.say(&format!("{law} from n = {start} as far as heap {last}. Larger heaps may break the pattern."))
    }
}

pub(super) fn count(page: &mut Page, outcome: &Outcome, count: &Count) -> io::Result<()> {
    let order = if count.unordered { "ignoring their order" } else { "in every order" };
    let mut subject = match count.size {
        1 => format!("Positions of {}", phrases::quoted(&count.position)),
        size => format!("Sums of {size} positions of {}, {order}", phrases::quoted(&count.position)),
    };
    subject.extend(count.modulus.map(|modulus| format!(", counted modulo {modulus}")));
    page.heading(&phrases::subject(outcome, &subject))?;
    let rows = [
        ("the player to move loses", &count.losing),
        ("the player to move wins", &count.winning),
        ("total", &count.total),
    ];
    Columns::write_all(page, &rows.map(|(name, number)| vec![name.into(), number.clone()]))
}

pub(super) fn check(page: &mut Page, outcome: &Outcome, check: &Check) -> io::Result<()> {
    page.heading(&phrases::query(outcome))?;
    let verdict = format!("It {}.", phrases::verdict(check));
    let Some(failure) = &check.counterexample else {
        page.notice(Ink::Good, &verdict)?;
        if matches!(outcome.answer, Answer::Assume(_)) {
            page.say("Beyond what was checked it is taken on trust, and results that need it are marked as assumed.")?;
        }
        return Ok(());
    };
    page.notice(Ink::Bad, &verdict)?;
    let (Some(origin), Some(sides)) = (&outcome.origin, &failure.sides) else { return Ok(()) };
    for (span, value) in sides {
        let (written, value) = (phrases::source(origin.text(*span)), phrases::quoted(&phrases::datum(value)));
        if written != value {
            page.indented(2, &format!("{written} is {value}"))?;
        }
    }
    Ok(())
}

pub(super) fn guess(page: &mut Page, outcome: &Outcome, guess: &Guess) -> io::Result<()> {
    page.heading(&phrases::query(outcome))?;
    let cases = counted(guess.cases, "case");
    let failure = guess.counterexample.as_ref().map(phrases::bindings);
    let Some(found) = &guess.found else {
        let sought = match guess.subject {
            Subject::Position => "the values or for the losing positions of ",
            Subject::Number | Subject::Truth => "",
        };
        return page.say(&match failure {
            None => format!("No short formula was found for {sought}the {cases}."),
            Some(cell) => {
                format!("No short formula was found. One fits the {cases}, but fails beyond them, for {cell}.")
            }
        });
    };
    let meaning = match (guess.subject, found.formula.kind()) {
        (Subject::Position, Kind::Value) => "gives the value",
        (Subject::Position, Kind::Losing) => "is true exactly where the player to move loses",
        (Subject::Number, _) => "gives the number",
        (Subject::Truth, _) => "is true exactly where the condition is",
    };
    let tried = if guess.went_outside { "and some beyond" } else { "tried" };
    page.notice(Ink::Caution, &format!("An unproven guess. In the {cases} {tried}, it {meaning}:"))?;
    if let Some(cell) = failure {
        page.notice(Ink::Bad, &format!("(It FAILS where a short range is extended, for {cell}.)"))?;
    }
    page.gap()?;
    page.line(found.source(Language::Sgl))?;
    let (language, comment) = match page.style.emit {
        Some(Language::Cpp) => (Language::Cpp, "// The same unproven guess in C++"),
        Some(Language::Python) => (Language::Python, "# The same unproven guess in Python"),
        Some(Language::Sgl) | None => return Ok(()),
    };
    page.gap()?;
    page.line(comment)?;
    page.line(found.source(language))
}
