//! From syntax to a checked [`ir::Module`]: names, kinds of values, arity, and which rules fit which games.
//! Nothing is evaluated here.

mod calls;
mod definitions;
mod dependencies;
mod expression;
mod kind;
mod positions;
mod queries;
mod rules;
mod scope;
mod warnings;

use std::collections::{HashMap, HashSet};

use crate::base::problem::{Fallible, Problem, Span};
use crate::base::stack::with_room;
use crate::ir;
use crate::syntax::ast;
use definitions::{Definition, Global};
pub(crate) use dependencies::{Uses, not_for_misere};
pub(crate) use expression::{cannot_combine, cannot_compare};
use kind::Origin;
pub(crate) use queries::assumed_sides;
use queries::default_query_example;
pub(crate) use rules::{LOOPY_SUM, bad_code_digit, loopy_mismatch, too_many_heaps};
use scope::Scope;

/// A constant given from outside the file, as with `--set`.
#[derive(Debug, Clone)]
pub(crate) struct Setting {
    pub name: ast::Name,
    pub value: SettingValue,
}

#[derive(Debug, Clone)]
pub(crate) enum SettingValue {
    Expr(ast::Expr),
    /// Kept as they are: a million numbers would make a heavy tree.
    Numbers(std::sync::Arc<[i64]>),
}

pub(crate) struct Input<'a> {
    pub statements: &'a [ast::Statement],
    pub settings: &'a [Setting],
    /// Whether to add a table of each game when there is no query.
    pub default_tables: bool,
    pub up_to: Option<i64>,
    /// Whether a setting that nothing uses is an error. At a prompt, its use may be yet to come.
    pub every_setting_is_used: bool,
}

#[derive(Debug)]
pub(crate) struct Checked {
    pub module: ir::Module,
    pub uses: Uses,
    pub warnings: Vec<Problem>,
}

pub(crate) fn check(input: &Input) -> Fallible<Checked> {
    let main = definitions::main_game(input.statements);
    let mut positional = HashSet::new();
    // A recursive function is used before its kind is known. If it then turns out to give positions, an empty sum of
    // its results was misjudged, and the check runs again with that knowledge.
    loop {
        let mut checker = Checker::new(input, main.as_ref(), &positional)?;
        let queries = with_room(|| checker.everything())?;
        let learned = checker.recursive_position_givers();
        if learned.is_subset(&positional) {
            return checker.finish(queries);
        }
        positional.extend(learned);
    }
}

struct Checker<'a> {
    input: &'a Input<'a>,
    known_positional: &'a HashSet<usize>,
    names: HashMap<&'a str, usize>,
    definitions: Vec<Definition<'a>>,
    /// The index among the definitions of each game.
    games: Vec<usize>,
    /// The definitions being checked, each with whether its use of the next is under a condition.
    active: Vec<(usize, bool)>,
    scope: Scope<'a>,
    /// The games that are asked about in misère play, and where.
    misere_uses: Vec<(Origin, Span)>,
    query_uses: Vec<dependencies::Needs>,
    warnings: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn everything(&mut self) -> Fallible<Vec<ir::Query>> {
        for index in 0..self.definitions.len() {
            self.definition(index)?;
        }
        self.queries()
    }

    fn finish(mut self, mut queries: Vec<ir::Query>) -> Fallible<Checked> {
        self.check_dependencies(&mut queries)?;
        let uses = self.uses();
        let mut module = ir::Module { queries, ..ir::Module::default() };
        for definition in self.definitions {
            match (definition.global, definition.function, definition.game) {
                (Global::Constant(_), Some(constant), _) => module.constants.push(constant),
                (_, function, game) => {
                    module.functions.extend(function);
                    module.games.extend(game);
                }
            }
        }
        self.warnings.sort_by_key(|warning| warning.details().span.map(|span| (span.source, span.start)));
        Ok(Checked { module, uses, warnings: self.warnings })
    }
}
