//! Checks queries, and supplies the default tables of a file that has none.

use super::Checker;
use super::kind::Kind;
use super::positions::has_default_axes;
use super::scope::{Scope, loop_slots};
use crate::base::operations::Comparison;
use crate::base::problem::{ErrorKind, Fallible, Problem, Span};
use crate::ir::builtin::{Builtin, Question};
use crate::ir::kinds::{ANYTHING, NUMBER, POSITION, TRUTH};
use crate::ir::{Ask, Clause, CoordinateKind, Expr, ExprKind, Layout, Query, Relation, Slot};
use crate::syntax::ast::{self, Statement};

impl<'a> Checker<'a> {
    pub(super) fn queries(&mut self) -> Fallible<Vec<Query>> {
        let mut queries = Vec::new();
        for statement in self.input.statements {
            if let Statement::Query(query) = statement {
                let clauses = self.clauses(&query.clauses)?;
                let ask = self.ask(query, &clauses)?;
                queries.push(self.finish_query(ask, query.misere, clauses, query.span));
            }
        }
        if queries.is_empty() && self.input.default_tables { self.default_tables() } else { Ok(queries) }
    }

    fn finish_query(&mut self, ask: Ask, misere: bool, clauses: Vec<Clause>, span: Span) -> Query {
        let variables = self.scope.loop_variables(&clauses);
        let Scope { frame, mut needs, .. } = std::mem::take(&mut self.scope);
        if !matches!(ask, Ask::Print(_) | Ask::Check(_)) {
            needs.asks = Some(span);
        }
        self.query_uses.push(needs);
        Query { ask, misere, clauses, variables, frame, span, shares_tables: false }
    }

    fn default_tables(&mut self) -> Fallible<Vec<Query>> {
        let mut queries = Vec::new();
        for id in 0..self.games.len() {
            let game = self.written_game(id);
            if has_default_axes(game) && (0..game.parameters.len()).all(|place| self.has_default(game, place)) {
                let named = self.named_game(id, &[], game.name.span)?;
                let table = self.default_table(named, game.name.span)?;
                queries.push(self.finish_query(Ask::Table(table), false, Vec::new(), game.name.span));
            }
        }
        if !queries.is_empty() {
            return Ok(queries);
        }
        Err(match (!self.games.is_empty()).then(|| self.written_game(0)) {
            Some(game) => Problem::invalid(game.name.span, "there is no query, and no game has a default table")
                .hint(format!("add a query, such as `{}`", default_query_example(game))),
            None => Problem::new(ErrorKind::Invalid, "there is no game and no query")
                .hint("write a rule such as `take 1..=3`, or a query such as `print 2 + 2`"),
        })
    }

    fn ask(&mut self, query: &'a ast::Query, clauses: &[Clause]) -> Fallible<Ask> {
        let tabulated = |checker: &mut Self, position| {
            checker.tabulated(position).map(|(table, kind)| checker.played(query, table, kind))
        };
        let position = |checker: &mut Self, position: &'a ast::Expr| {
            let (position, kind) = checker.expression(position)?;
            kind.require(POSITION, position.span).map(|()| checker.played(query, position, kind))
        };
        Ok(match &query.ask {
            ast::Ask::Table(cells) => Ask::Table(tabulated(self, cells)?),
            ast::Ask::Losing(cells) => Ask::Losing(tabulated(self, cells)?),
            ast::Ask::Guess(cells) => Ask::Guess(tabulated(self, cells)?),
            ast::Ask::Solve(sum) => Ask::Solve(position(self, sum)?),
            ast::Ask::Explain(sum) => Ask::Explain(position(self, sum)?),
            ast::Ask::Period { game, limit } => self.period(query, game, limit.as_ref())?,
            ast::Ask::Count { size, position, unordered, modulus } => Ask::Count {
                size: self.at_least(0, size.as_ref(), "the number of cells to choose")?,
                cells: tabulated(self, position)?,
                unordered: *unordered,
                modulus: self.at_least(1, modulus.as_ref(), "a modulus")?,
            },
            ast::Ask::Check(condition) => Ask::Check(self.typed(condition, TRUTH)?),
            ast::Ask::Assume(claim) => Ask::Assume(assumption(self.typed(claim, TRUTH)?, clauses)?),
            ast::Ask::Print(items) => Ask::Print(items.iter().map(|item| self.printed(item)).collect::<Fallible<_>>()?),
        })
    }

    /// Notes the games that a misère query plays.
    fn played<T>(&mut self, query: &ast::Query, lowered: T, kind: Kind) -> T {
        if query.misere {
            self.misere_uses.push((kind.origin, query.span));
        }
        lowered
    }

    fn printed(&mut self, item: &'a ast::Expr) -> Fallible<Expr> {
        match &item.ungrouped().kind {
            ast::ExprKind::Text(text) => Ok(Expr::new(ExprKind::Text(text.clone()), item.span)),
            _ => self.typed(item, ANYTHING),
        }
    }

    fn at_least(&mut self, least: i64, number: Option<&'a ast::Expr>, what: &str) -> Fallible<Option<Expr>> {
        let Some(number) = number else { return Ok(None) };
        if number.literal().is_some_and(|number| number < least) {
            let problem = Problem::invalid(number.span, format!("{what} must be {least} or more"));
            return Err(problem.hint("give a larger number, or leave this part of the query out"));
        }
        self.typed(number, NUMBER).map(Some)
    }

    fn period(&mut self, query: &ast::Query, game: &'a ast::Expr, limit: Option<&'a ast::Expr>) -> Fallible<Ask> {
        let Some(named) = self.game_ref(game.ungrouped())? else {
            self.expression(game)?;
            return Err(Problem::invalid(game.span, "`period` needs a game, without coordinates")
                .hint("write it like `period main up to 1000`"));
        };
        if Layout::of(&self.written_game(named.id).coordinates) != Layout::Heap {
            return Err(Problem::invalid(game.span, "`period` is for games with one whole-number coordinate")
                .hint("name a line of positions with a family, as in `game row = g[3, n]`"));
        }
        let game = self.played(query, named.reference, named.kind);
        Ok(Ask::Period { game, limit: self.at_least(0, limit, "the last heap")? })
    }
}

/// Checks that a claim has the form `sg(G(ARGS)[COORDS]) == EXPR`, so that positions can be matched against it.
fn assumption(claim: Expr, clauses: &[Clause]) -> Fallible<Expr> {
    let wrong = |span, message| {
        Err(Problem::invalid(span, message)
            .hint("write it like `assume sg(g(k)[n]) == n % (k + 1) for k in 1..=5 for n in 0..=100`"))
    };
    let Some(ExprKind::Position(game, items)) = assumed_sides(&claim).map(|(position, _)| &position.kind) else {
        return wrong(claim.span, "`assume` needs the value of one position, then `==` and a formula");
    };
    let variables = loop_slots(clauses);
    let bound: Vec<Slot> = clauses
        .iter()
        .flat_map(|clause| if let Clause::With(pattern, _) = clause { pattern.slots() } else { Vec::new() })
        .collect();
    let mut standing = Vec::new();
    for item in game.arguments().chain(items) {
        match item.kind {
            ExprKind::Local(slot) if variables.contains(&slot) => standing.push(slot),
            _ if item.reads(|slot| variables.contains(&slot) || bound.contains(&slot)) => {
                return wrong(item.span, "each argument and coordinate here must be a `for` variable or a constant");
            }
            _ => {}
        }
    }
    if variables.iter().any(|slot| !standing.contains(slot)) {
        return wrong(claim.span, "every `for` variable must stand in the position");
    }
    Ok(claim)
}

/// The position and the formula of `sg(position) == formula`.
pub(crate) fn assumed_sides(claim: &Expr) -> Option<(&Expr, &Expr)> {
    let ExprKind::Relations(left, links) = &claim.kind else { return None };
    match (&left.kind, links.as_slice()) {
        (ExprKind::Builtin(Builtin::Ask(Question::Sg), position), [link])
            if link.operator == Relation::Compare(Comparison::Eq) =>
        {
            Some((&position[0], &link.operand))
        }
        _ => None,
    }
}

/// A query that would suit the game, for a hint.
pub(super) fn default_query_example(game: &ast::Game) -> String {
    let arguments = if game.parameters.is_empty() {
        String::new()
    } else {
        format!("({})", vec!["3"; game.parameters.len()].join(", "))
    };
    let coordinates = game.coordinates.iter().enumerate().map(|(place, coordinate)| match coordinate.1 {
        CoordinateKind::Number if place + 2 >= game.coordinates.len() => "0..=10",
        CoordinateKind::Number => "3",
        _ if game.coordinates.len() == 1 => "3, 0..=10",
        _ => "[3, 4]",
    });
    format!("table {}{arguments}[{}]", game.name.text, coordinates.collect::<Vec<_>>().join(", "))
}
