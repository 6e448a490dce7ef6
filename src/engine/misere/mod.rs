//! Misère play. Each part is reduced to a form, and [`Forms`] values their sum.
//!
//! [`search`] labels a part from the labels of its options: with its form or, where that is enough, its value alone
//! ([`labels`]). [`heaps`] answers large heaps without a search, and [`plain`] searches whole sums instead.

mod forms;
mod labels;
mod moves;
mod plain;
mod repeats;
mod search;

use std::rc::Rc;

use hashbrown::HashSet;

use super::Engine;
use super::common::part_ids::{MANY_PARTS, PartIds};
use super::misere::forms::{Form, Forms, Genus};
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::position::{Instance, Position};
use labels::LoneValue;
use search::Marks;

#[derive(Default)]
pub(super) struct State {
    /// The games that have been asked about.
    games: HashSet<usize>,
    parts: PartIds,
    forms: Forms,
    part_forms: Marks<Form>,
    lone_values: Marks<LoneValue>,
    plain: plain::State,
    /// Set once this question has met a huge position: the number of parts at which it gives up, and that position.
    allowance: Option<(usize, u32)>,
}

/// Each form in a sum once, with its number of copies.
type FormSum = Vec<(Form, u64)>;

impl Engine {
    /// 1 with no options, and otherwise the mex over the options of the whole sum.
    pub(crate) fn misere_value(&mut self, position: &Position) -> Fallible<u64> {
        let value = self.ask_misere(position, |engine| engine.value_of_sum(position))?;
        if i64::try_from(value).is_ok() { Ok(value) } else { Err(Undefined::Overflow.into()) }
    }

    /// As in `4^146`.
    pub(crate) fn misere_genus(&mut self, position: &Position) -> Fallible<String> {
        self.ask_misere(position, |engine| engine.genus_of_sum(position)).map(|genus| genus.to_string())
    }

    fn ask_misere<T>(&mut self, position: &Position, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        self.interp.require_exists(position)?;
        self.meet_games(position)?;
        self.misere.allowance = None;
        // A failed search leaves its line of play marked as open, and may hold most of the memory.
        work(self).inspect_err(|_| self.misere = State::default())
    }

    /// A survey that has moved on to other games lets go of what it knew.
    fn meet_games(&mut self, position: &Position) -> Fallible<()> {
        let mut games = position.terms().map(|(part, _)| part.instance).filter(|game| game.game.is_some()).peekable();
        let is_new = |game: &Rc<Instance>| !self.misere.games.contains(&game.id);
        if self.misere.parts.len() > MANY_PARTS && games.peek().is_some() && games.clone().all(is_new) {
            self.misere = State::default();
        }
        for game in games {
            if self.misere.games.insert(game.id) {
                let method = match self.config.plain {
                    true => "a search of the whole sum".into(),
                    false => self.as_interval(game)?.map_or_else(
                        || "a search of each part, reduced to a simpler form for sums".into(),
                        |interval| format!("a closed form, as {interval}"),
                    ),
                };
                self.config.note(game, || format!("in misère play, using {method}"));
            }
        }
        Ok(())
    }

    fn value_of_sum(&mut self, position: &Position) -> Fallible<u64> {
        match position.single().filter(|_| !self.config.plain) {
            Some(part) => Ok(self.label_of_part::<LoneValue>(part)?.0),
            None => Ok(self.genus_of_sum(position)?.misere_value(0)),
        }
    }

    fn genus_of_sum(&mut self, position: &Position) -> Fallible<Genus> {
        if self.config.plain {
            return self.plain_genus(position);
        }
        let sum = self.forms_of(position)?;
        Ok(self.misere.forms.genus(&sum, &self.budget)?)
    }

    fn forms_of(&mut self, position: &Position) -> Fallible<FormSum> {
        let mut sum = FormSum::new();
        let budget = &self.budget.clone();
        self.budget.reserve(&mut sum, position.len())?;
        for (part, copies) in position.terms() {
            budget.spend(1)?;
            sum.push((self.label_of_part(part)?, copies as u64));
        }
        sum.sort_unstable();
        sum.dedup_by(|next, kept| {
            let total = kept.1.checked_add(next.1).filter(|_| kept.0 == next.0);
            total.inspect(|&total| kept.1 = total).is_some()
        });
        Ok(sum)
    }
}
