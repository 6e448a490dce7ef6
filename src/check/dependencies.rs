//! The checks that follow one definition's use of another, and the record of what each game rests on.

use std::collections::BTreeSet;

use super::definitions::{Global, Written};
use super::{Checker, SettingValue};
use crate::base::problem::{ErrorKind, Fallible, Problem, Span};
use crate::ir::{GameId, Query};
use crate::syntax::ast::{GameBody, Statement};
use crate::syntax::{Source, bare_tokens, words};

/// What one definition or query uses directly.
#[derive(Debug, Default)]
pub(super) struct Needs {
    pub definitions: Vec<(usize, Span)>,
    /// Where it first asks the engine.
    pub asks: Option<Span>,
    /// Whether it gives a game arguments that depend on a variable.
    pub varies_arguments: bool,
    /// The games that its moves lead to.
    pub targets: Vec<GameId>,
}

/// The text of every definition, and which others each one uses.
#[derive(Debug)]
pub(crate) struct Uses {
    games: Vec<usize>,
    definitions: Vec<Text>,
}

#[derive(Debug)]
struct Text {
    name: String,
    spans: Vec<Span>,
    numbers: Option<std::sync::Arc<[i64]>>,
    uses: Vec<usize>,
}

impl Uses {
    /// The tokens of a game and of everything that it uses. Games with the same fingerprint have the same values.
    pub(crate) fn fingerprint(&self, game: GameId, sources: &[Source]) -> String {
        let used = reachable([self.games[game]], |index| self.definitions[index].uses.clone());
        let line = |text: &Text| {
            let tokens = text.spans.iter().map(|span| bare_tokens(&sources[span.source as usize], *span));
            let numbers = text.numbers.iter().flat_map(|numbers| numbers.iter()).map(i64::to_string);
            format!("{}: {}\n", text.name, tokens.chain(numbers).collect::<Vec<_>>().join(" ; "))
        };
        used.into_iter().map(|index| line(&self.definitions[index])).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn reachable(starts: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> BTreeSet<usize> {
    let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(index) = waiting.pop() {
        if seen.insert(index) {
            waiting.extend(next(index));
        }
    }
    seen
}

pub(crate) fn not_for_misere(game: &str, is_loopy: bool) -> (String, &'static str) {
    if is_loopy {
        (format!("misère play is not defined for the loopy game `{game}`"), "ask without `misere`")
    } else {
        (
            format!("misère play is not defined for `{game}`, which has a `win if`"),
            "`win if` already says who wins, so ask without `misere`",
        )
    }
}

impl Checker<'_> {
    pub(super) fn check_dependencies(&self, queries: &mut [Query]) -> Fallible<()> {
        let mut users = vec![Vec::new(); self.definitions.len()];
        for (user, definition) in self.definitions.iter().enumerate() {
            definition.needs.definitions.iter().for_each(|&(used, _)| users[used].push(user));
        }
        let with_users = |has: fn(&Needs) -> bool| {
            let is_game = |index: usize| matches!(self.definitions[index].global, Global::Game(_));
            let direct = (0..users.len()).filter(|&index| has(&self.definitions[index].needs) && !is_game(index));
            reachable(direct, |index| users[index].iter().copied().filter(|&user| !is_game(user)).collect())
        };
        let (asking, varying) = (with_users(|needs| needs.asks.is_some()), with_users(|needs| needs.varies_arguments));
        let through =
            |needs: &Needs, set: &BTreeSet<usize>| needs.definitions.iter().find(|used| set.contains(&used.0)).copied();
        for needs in self.games.iter().map(|&index| &self.definitions[index].needs) {
            let indirect = through(needs, &asking)
                .map(|(used, span)| (span, format!("`{}` asks the engine", self.definitions[used].name.text)));
            if let Some((span, label)) = needs.asks.map(|span| (span, "this asks the engine".into())).or(indirect) {
                return Err(Problem::invalid(span, "a game's rules cannot ask for values, winners or moves")
                    .label(label)
                    .hint("a rule only says which moves exist; ask the engine in a query"));
            }
        }
        for (query, needs) in queries.iter_mut().zip(&self.query_uses) {
            let asks = needs.asks.is_some() || through(needs, &asking).is_some();
            query.shares_tables = asks && !needs.varies_arguments && through(needs, &varying).is_none();
        }
        self.check_misere()?;
        self.check_settings()
    }

    fn check_misere(&self) -> Fallible<()> {
        for (origin, span) in &self.misere_uses {
            let played = reachable(origin.games.iter().copied(), |game| {
                self.definitions[self.games[game]].needs.targets.clone()
            });
            let mut games = played.into_iter().filter_map(|game| self.definitions[self.games[game]].game.as_ref());
            if let Some(game) = games.find(|game| game.loopy || !game.wins.is_empty()) {
                let (message, hint) = not_for_misere(&game.name, game.loopy);
                return Err(Problem::invalid(*span, message).hint(hint));
            }
        }
        Ok(())
    }

    fn check_settings(&self) -> Fallible<()> {
        let mut settings =
            self.definitions.iter().filter(|definition| matches!(definition.written, Written::Setting(_)));
        let Some(unused) = settings.find(|setting| !setting.is_used && self.input.every_setting_is_used) else {
            return Ok(());
        };
        let parameters = (0..self.games.len())
            .flat_map(|game| &self.written_game(game).parameters)
            .map(|parameter| parameter.0.text.as_str());
        let name = &unused.name.text;
        let meant = words::closest(name, parameters.chain(self.names.keys().copied()))
            .map(|meant| format!("did you mean `{meant}`?"));
        Err(Problem::new(ErrorKind::Invalid, format!("`--set {name}` has no effect: nothing uses `{name}`"))
            .hint(meant.unwrap_or_else(|| "`--set` gives a constant, or the default of a game's parameter".into())))
    }

    pub(super) fn uses(&self) -> Uses {
        let text = |definition: &super::Definition| {
            let (spans, numbers) = match definition.written {
                Written::Constant(constant) => (vec![constant.value.span], None),
                Written::Function(function) => (vec![function.span], None),
                Written::Setting(setting) => match &setting.value {
                    SettingValue::Expr(value) => (vec![value.span], None),
                    SettingValue::Numbers(numbers) => (Vec::new(), Some(numbers.clone())),
                },
                // The rules outside any game may be scattered; that game's own span is only its first rule.
                Written::Game(game) => match &game.body {
                    GameBody::Rules(rules) if game.span == game.name.span => (
                        rules
                            .iter()
                            .filter_map(|rule| if let Statement::Rule(rule) = rule { Some(rule.span) } else { None })
                            .collect(),
                        None,
                    ),
                    _ => (vec![game.span], None),
                },
            };
            Text {
                name: definition.name.text.clone(),
                spans,
                numbers,
                uses: definition.needs.definitions.iter().map(|used| used.0).collect(),
            }
        };
        Uses { games: self.games.clone(), definitions: self.definitions.iter().map(text).collect() }
    }
}
