//! Runs the examples of the table of built-ins, and keeps the manual and the editor grammar in step with it.
//!
//! `UPDATE_DOCS=1 cargo test docs` rewrites those two instead of comparing them.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::{env, fs};

use crate::ir::builtin::{Entry, Example, Meaning, TOPICS, entries};
use crate::{Budget, Format, Options, Program, Reporter, Session, Style};

fn printed(expression: &str) -> String {
    let program = Program::parse(&format!("game kayles {{ octal 0.77 }}\nprint {expression}")).unwrap();
    let mut text = Vec::new();
    let mut reporter = Reporter::new(&mut text, Format::Text, Style::default());
    let mut write = |outcome| {
        reporter.write(&outcome).unwrap();
        ControlFlow::Continue(())
    };
    Session::new(&program, Options::default(), Budget::default()).run(&mut write).unwrap();
    reporter.finish().unwrap();
    drop(reporter);
    String::from_utf8(text).unwrap().trim_end().into()
}

#[test]
fn every_example_prints_its_result() {
    for entry in entries() {
        let Example { expression, printed: expected } = entry.example;
        assert!(expression.contains(entry.name()) && !entry.about.is_empty(), "{} is not described", entry.usage);
        assert_eq!(printed(expression), expected, "{expression}");
    }
}

fn assert_current(file: &str, refresh: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let shown = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let fresh = refresh(&shown);
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, fresh).unwrap();
    } else {
        assert!(shown == fresh, "{file} is out of date; `UPDATE_DOCS=1 cargo test docs` rewrites it");
    }
}

fn row(entry: &Entry) -> String {
    let Entry { usage, about, example: Example { expression, printed }, .. } = entry;
    format!("| `{usage}` | {about} | `{expression}` is `{printed}` |\n")
}

#[test]
fn the_manual_has_a_row_for_each() {
    assert_current("docs/language.md", |shown| {
        TOPICS.iter().fold(shown.to_owned(), |page, (topic, entries)| {
            let header = format!("| {topic} | Result | Example |\n|---|---|---|\n");
            let (before, rest) = page.split_once(&header).unwrap_or_else(|| panic!("the manual lacks\n{header}"));
            let after: String = rest.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
            let rows: String = entries.iter().map(row).collect();
            [before, &header, &rows, &after].concat()
        })
    });
}

#[test]
fn the_editor_grammar_knows_each_function() {
    let functions = entries().filter(|entry| matches!(entry.meaning, Meaning::Function(_)));
    let names = Vec::from_iter(functions.map(Entry::name).collect::<BTreeSet<_>>()).join("|");
    assert_current("grammar/sgl.tmLanguage.json", |shown| {
        let inside = shown.find("|gcd|").expect("a pattern lists the functions");
        let start = shown[..inside].rfind('(').unwrap() + 1;
        let end = inside + shown[inside..].find(')').unwrap();
        [&shown[..start], &names, &shown[end..]].concat()
    });
}
