//! Gathers the sources and settings of a program.

use super::faults::CallFault;
use super::program::{Program, Written};
use crate::Error;
use crate::base::problem::Fallible;
use crate::check::{Setting, SettingValue};
use crate::syntax::ast::{ExprKind, Statement};
use crate::syntax::{self, Source, ast};

/// Builds a [`Program`] from several sources and from constants given outside them.
///
/// ```
/// use sgl::{Loader, Source};
///
/// let rules = Source::new("bash.game", "game bash(k) { take 1..=k }");
/// let program = Loader::new().source(rules).set("k", "2 + 2").load()?;
/// assert!(!program.games()[0].needs_arguments);
/// # Ok::<(), sgl::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Loader {
    /// Each with whether its queries are kept.
    sources: Vec<(Source, bool)>,
    settings: Vec<(String, Given)>,
    up_to: Option<i64>,
    default_tables: bool,
    allows_unused_settings: bool,
    allows_unset_names: bool,
}

#[derive(Debug, Clone)]
enum Given {
    Expression(String),
    Numbers(Vec<i64>),
}

impl Loader {
    /// A loader with no source yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a source's definitions and queries.
    pub fn source(mut self, source: Source) -> Self {
        self.sources.push((source, true));
        self
    }

    /// Adds a source's definitions, and drops its queries.
    pub fn definitions(mut self, source: Source) -> Self {
        self.sources.push((source, false));
        self
    }

    /// Defines or replaces a constant, and the default of every parameter of that name.
    pub fn set(mut self, name: &str, expression: &str) -> Self {
        self.settings.push((name.into(), Given::Expression(expression.into())));
        self
    }

    /// Like [`set`](Self::set), for a list of numbers of any length.
    pub fn set_numbers(mut self, name: &str, numbers: Vec<i64>) -> Self {
        self.settings.push((name.into(), Given::Numbers(numbers)));
        self
    }

    /// Sets the end of the axes of a table that names none.
    pub fn up_to(self, end: i64) -> Self {
        Self { up_to: Some(end), ..self }
    }

    /// Whether a program with no query gets a table of each game that needs no arguments. By default it does not.
    pub fn default_tables(self, default_tables: bool) -> Self {
        Self { default_tables, ..self }
    }

    /// Whether a setting may go unused, as at a prompt, where its use may be yet to come. By default that is an error.
    pub fn allow_unused_settings(self, allows_unused_settings: bool) -> Self {
        Self { allows_unused_settings, ..self }
    }

    /// Whether a definition may use a name that has no value, as long as no query needs that definition. A later
    /// question that does need it is an error. By default every such name is.
    pub fn allow_unset_names(self, allows_unset_names: bool) -> Self {
        Self { allows_unset_names, ..self }
    }

    /// Parses and checks everything. No query is run.
    pub fn load(self) -> Result<Program, Error> {
        let Self { up_to, default_tables, allows_unset_names, .. } = self;
        let mut written = Written { up_to, default_tables, allows_unset_names, ..Written::default() };
        let mut dropped = Vec::new();
        for (source, keeps_queries) in self.sources {
            for statement in written.parse_statements(source, syntax::parse_program)? {
                match statement {
                    Statement::Query(query) if !keeps_queries => dropped.push(query),
                    kept => written.statements.push(kept),
                }
            }
        }
        for (label, given) in self.settings {
            let source = |text: &str| Source::of_setting(&label, text);
            let name = written.parse(source(&label), parse_name)?;
            let value = match given {
                Given::Expression(text) => SettingValue::Expr(written.parse(source(&text), syntax::parse_expression)?),
                Given::Numbers(numbers) => SettingValue::Numbers(numbers.into()),
            };
            written.settings.push(Setting { name, value });
        }
        Program::check(written, &dropped, !self.allows_unused_settings)
    }
}

fn parse_name(source: &Source, index: u32) -> Fallible<ast::Name> {
    match syntax::parse_expression(source, index) {
        Ok(ast::Expr { kind: ExprKind::Name(text), span }) => Ok(ast::Name { text, span }),
        _ => Err(CallFault::BadSettingName(source.text().into()).into()),
    }
}
