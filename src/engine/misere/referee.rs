//! The referee of misère play, for the search that only asks who wins.

use super::labels::{Labeller, LoneValue};
use super::repeats::LAST_SEARCHED;
use super::{Misere, MiserePlay};
use crate::base::problem::Fallible;
use crate::engine::common::{Context, PartGraph, Play};
use crate::engine::outcome::{Account, Referee, Ruling};
use crate::position::{Part, Position, Rules};

impl<'a> Referee<'a> for Misere<'a> {
    const IS_MISERE: bool = true;

    fn context(&self) -> &'a Context {
        self.context
    }

    fn rules(&mut self) -> &mut dyn Rules {
        self.rules
    }

    /// Only a game on one heap can have a closed form or a repeat.
    #[inline]
    fn shortcut(&mut self, part: Part, account: &mut Account) -> Fallible<Ruling> {
        MiserePlay.admit(part)?;
        if account.steps < account.next_try || self.context.config.plain || part.instance.dimensions != 1 {
            return Ok(Ruling::None);
        }
        let graph = PartGraph::new(self.context, self.rules, &mut self.records.parts, &MiserePlay);
        let value = Labeller { graph, labels: &mut self.records.labels }.without_search::<LoneValue>(part);
        if value.is_err() {
            *self.records = Default::default();
        }
        match value {
            Ok(Some(value)) => return Ok(Ruling::Wins(value.0 != 0)),
            Err(problem) if problem.is_stop() => return Err(problem),
            // The heaps that a repeat needs may fail where this one does not.
            Err(_) => account.next_try = u64::MAX,
            Ok(None) if matches!(part.at, [LAST_SEARCHED..=i64::MAX]) => account.next_try = 2 * account.steps,
            Ok(None) => account.next_try = account.steps + account.steps / 8,
        }
        Ok(Ruling::None)
    }

    fn sum(&mut self, sum: &Position) -> Fallible<Ruling> {
        Ok(Ruling::Wins(self.value(sum)? != 0))
    }
}
