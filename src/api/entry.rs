//! A session at a prompt: text that adds to the program, or replaces parts of it.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::session::query_about;
use super::{Program, Session};
use crate::base::problem::Fallible;
use crate::syntax::ast::{Ask, Expr, Query, Statement};
use crate::syntax::{self, Source, words};
use crate::{Error, Outcome, Summary};

/// What all the `read`s together define, as only all of them can be replaced. It is no name.
const INPUT: &str = "<input>";

impl Session {
    /// Takes one entry at a prompt, and runs its queries.
    ///
    /// A definition replaces an earlier one of that name, rules outside any game replace `main`, a `read` replaces
    /// the earlier ones, and a bare expression is printed.
    /// Tables, positions and assumptions last until an entry has a definition. An entry that does not pass
    /// the checks changes nothing.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sgl::{Budget, Grundy, Options, Program, Session, Source};
    ///
    /// let mut session = Session::new(&Program::parse("take 1..=2")?, Options::default(), Budget::default());
    /// session.enter(Source::new("entry", "take 1..=4"), &mut |_| ControlFlow::Continue(()))?;
    /// let position = session.position("main[9]")?;
    /// assert_eq!(session.value(&position)?, Grundy::Number(4));
    /// # Ok::<(), sgl::Error>(())
    /// ```
    pub fn enter(
        &mut self,
        source: Source,
        sink: &mut dyn FnMut(Outcome) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        self.accept(source)?;
        self.run(sink)
    }

    /// The first half of [`enter`](Self::enter): checks an entry, and gives the program that [`run`](Self::run) now
    /// runs. It has only this entry's queries and warnings.
    pub fn accept(&mut self, source: Source) -> Result<&Program, Error> {
        let mut written = self.program.definitions();
        let is_named = |word| {
            written.statements.iter().flat_map(defined_names).any(|name| name == word)
                || written.settings.iter().any(|setting| setting.name.text == word)
        };
        let parser = if is_named("prove") { parse_expression_first } else { parse_entry };
        let entered = written.parse_statements(source, parser)?;
        let replaced: HashSet<&str> = entered.iter().flat_map(defined_names).collect();
        written.statements.retain_mut(|statement| {
            if let Statement::Unpacking(unpacking) = statement {
                unpacking.pattern.ignore(&|name| replaced.contains(name));
            }
            defined_names(statement).iter().all(|name| !replaced.contains(name))
        });
        if replaced.contains(INPUT) {
            written.recordings = None;
        }
        written.settings.retain(|setting| !replaced.contains(setting.name.text.as_str()));
        let has_definitions = entered.iter().any(|statement| !matches!(statement, Statement::Query(_)));
        written.statements.extend(entered);
        let program = Program::check_extended(written)?;
        if has_definitions {
            self.restart(program);
        } else {
            self.program = program;
        }
        Ok(&self.program)
    }

    /// The names of the games, functions and constants that are defined, sorted.
    pub fn names(&self) -> Vec<String> {
        let module = self.program.module();
        let functions = module.constants.iter().chain(&module.functions).map(|function| function.name.clone());
        let mut names: Vec<String> = module.games.iter().map(|game| game.name.clone()).chain(functions).collect();
        // The whole value of a `let` with a pattern goes by that pattern.
        names.retain(|name| !name.starts_with('('));
        names.sort_unstable();
        names
    }
}

fn defined_names(statement: &Statement) -> Vec<&str> {
    match statement {
        Statement::Rule(_) => vec!["main"],
        Statement::Read(_) => vec![INPUT],
        _ => statement.names().into_iter().map(|name| name.text.as_str()).collect(),
    }
}

fn parse_entry(source: &Source, index: u32) -> Fallible<Vec<Statement>> {
    syntax::parse_program(source, index).or_else(|as_statements| match syntax::parse_expression(source, index) {
        Ok(expr) => printing(expr),
        Err(as_expression) => Err(if opens_like_a_statement(source.text()) { as_statements } else { as_expression }),
    })
}

/// For a program that has a `prove` of its own, which `prove(3)` then calls.
fn parse_expression_first(source: &Source, index: u32) -> Fallible<Vec<Statement>> {
    let statements = parse_entry(source, index)?;
    match (&statements[..], syntax::parse_expression(source, index)) {
        ([Statement::Query(Query { ask: Ask::Prove(_), .. })], Ok(expr)) => printing(expr),
        _ => Ok(statements),
    }
}

fn printing(expr: Expr) -> Fallible<Vec<Statement>> {
    Ok(vec![query_about(expr, |expr| Ok(Ask::Print(vec![expr])))?])
}

/// Whether the first word starts a statement, or nearly does.
fn opens_like_a_statement(text: &str) -> bool {
    let first = text.trim_start().split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
    let keywords = words::keywords();
    let meant = words::closest(first, keywords.iter().map(String::as_str));
    words::starts_statement(first) || meant.is_some_and(words::starts_statement) || text.trim().contains('\n')
}
