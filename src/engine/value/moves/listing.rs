//! Goes through a part's options with the successor generator, stopping short where they may be too many.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::rc::Rc;
use std::time::Duration;

use super::{ALLOWANCE, Allowance};
use crate::base::numbers::Undefined;
use crate::base::problem::{ErrorKind, Fallible, Problem};
use crate::engine::value::known::{Found, Games};
use crate::engine::value::search::reach;
use crate::engine::value::tables::Method;
use crate::engine::{Engine, Grundy, copies_of};
use crate::ir::{Action, ExprKind, Heaps, Rule};
use crate::position::{Keep, Part, Position, Value};

/// What one generated option costs, in reads of a table.
pub(super) const OPTION_STEPS: u64 = 256;
/// A condition may reject moves for ever without giving one, so a part of this size is also held to a time.
const TIMED_SIZE: u128 = 1 << 22;
const LISTING_TIME: Duration = Duration::from_secs(1);

type OptionSink<'a> = dyn FnMut(&mut Games, &Position) -> Fallible<()> + 'a;

impl Engine {
    /// Whether the part's value did not come from its options, and they are too many to list.
    pub(crate) fn is_huge(&mut self, part: Part) -> bool {
        let mut allowance = Allowance(ALLOWANCE);
        let is_unlisted = self.choose_method(part.instance).is_ok() && self.needs_no_options(part);
        is_unlisted && self.list(part, Keep::Legal, &mut allowance, &mut |_, _| Ok(())).is_ok() && allowance.is_spent()
    }

    /// The `moves` built-in.
    pub(crate) fn all_moves(&mut self, position: &Position) -> Fallible<Value> {
        self.interp.require_exists(position)?;
        let (position, mut sums) = (position.sorted()?, BTreeSet::new());
        for (part, _) in position.terms() {
            if self.interp.wins_at_once(part)? {
                return Ok(as_list(sums));
            }
        }
        for (term, (part, _)) in position.terms().enumerate() {
            // Counting is much quicker than keeping, so a hopeless list is refused before it is begun.
            let mut allowance = Allowance::for_all_of(part, self);
            if allowance.0 < Allowance::ENDLESS.0 {
                self.list(part, Keep::Legal, &mut allowance, &mut |_, _| Ok(()))?;
                require_whole(allowance, part)?;
            }
            let _ = self.interp.options(part, Keep::Legal, &mut |option| {
                sums.insert(position.with_move(term, option)?);
                self.budget.check()?;
                Ok(Continue(()))
            })?;
        }
        Ok(as_list(sums))
    }

    /// The `winning_moves` built-in.
    pub(crate) fn all_winning_moves(&mut self, position: &Position) -> Fallible<Value> {
        let (found, mut sums) = (self.find_winning_moves(position, None)?, BTreeSet::new());
        if found.more {
            return Err(too_many_moves(position));
        }
        for found in found.moves {
            self.budget.check()?;
            sums.insert(position.with_move(found.term, &found.to)?);
        }
        Ok(as_list(sums))
    }

    /// The `winning_ways` built-in.
    pub(crate) fn winning_ways(&mut self, position: &Position) -> Fallible<i64> {
        let Some(aim) = self.aim(position)? else { return Ok(0) };
        let mut total: i64 = 0;
        for (part, copies) in position.sorted()?.terms() {
            self.budget.check()?;
            let Some(target) = aim.target(&self.part_value(part)?) else { continue };
            let ways = i64::try_from(self.ways_to(part, target)?).ok();
            total = ways.and_then(|ways| total.checked_add(ways.checked_mul(copies)?)).ok_or(Undefined::Overflow)?;
        }
        Ok(total)
    }

    fn ways_to(&mut self, part: Part, target: u64) -> Fallible<u64> {
        if !self.may_reach(part, target) {
            return Ok(0);
        }
        if let Method::Interval(interval) = self.games.state(part.instance).method
            && !self.games.is_assumed(part.instance)
            && part.instance.game.is_none_or(|id| gives_each_option_once(&self.interp.world().module.games[id].rules))
        {
            let runs = interval.options_with_value(part.at[0] as u64, target);
            return Ok(runs.iter().map(|run| run.end.saturating_sub(run.start)).sum());
        }
        let (mut ways, mut allowance) = (0, Allowance::for_all_of(part, self));
        self.each_option_worth(part, target, &mut allowance, &mut |_| {
            ways += 1;
            Ok(())
        })?;
        require_whole(allowance, part).map(|()| ways)
    }

    /// Gives each option with the target value, with repeats. The allowance binds only if the options were never
    /// listed for the part's own value.
    pub(super) fn each_option_worth(
        &mut self,
        part: Part,
        target: u64,
        allowance: &mut Allowance,
        sink: &mut dyn FnMut(&Position) -> Fallible<()>,
    ) -> Fallible<()> {
        let (mut endless, mut unknown, budget) = (Allowance::ENDLESS, Vec::new(), self.budget.clone());
        let allowance = if self.needs_no_options(part) { allowance } else { &mut endless };
        self.list(part, Keep::Safe, allowance, &mut |games, option| {
            let mut sum = 0;
            for (part, copies) in option.terms() {
                let Found::Number(number) = games.find(part)? else {
                    budget.reserve(&mut unknown, 1)?;
                    unknown.push(option.clone());
                    return Ok(());
                };
                sum ^= copies_of(number, copies);
            }
            if sum == target { sink(option) } else { Ok(()) }
        })?;
        for option in unknown {
            budget.spend(1)?;
            match self.value(&option) {
                Ok(value) if value == Grundy::Number(target) => sink(&option)?,
                Ok(_) => {}
                // An assumption may reach a position and not its options.
                Err(problem) if problem.details().kind == ErrorKind::Limit && self.games.is_assumed(part.instance) => {
                    *allowance = Allowance(0);
                    return Ok(budget.check()?);
                }
                Err(problem) => return Err(problem),
            }
        }
        Ok(())
    }

    /// Whether the part's value can be had without going through its options.
    fn needs_no_options(&mut self, part: Part) -> bool {
        let method = &self.games.state(part.instance).method;
        let is_by_shape = matches!(method, Method::Interval(_) | Method::Heaps(_)) && method.get(part.at).is_some();
        is_by_shape || self.games.is_assumed(part.instance) && !part.instance.loopy
    }

    /// Lists options until the allowance is spent.
    fn list(&mut self, part: Part, keep: Keep, allowance: &mut Allowance, sink: &mut OptionSink) -> Fallible<()> {
        let is_timed = allowance.0 <= ALLOWANCE && reach::size(part) >= TIMED_SIZE;
        let time =
            is_timed.then(|| self.budget.briefly(LISTING_TIME.mul_f64(allowance.0 as f64 / ALLOWANCE as f64 + 0.01)));
        self.interp.set_budget(time.as_ref().unwrap_or(&self.budget));
        let result = self.interp.options(part, keep, &mut |option| {
            sink(&mut self.games, option)?;
            Ok(allowance.spend(OPTION_STEPS))
        });
        self.interp.set_budget(&self.budget);
        match result {
            Err(problem) if problem.is_stop() && time.is_some_and(|time| time.check().is_err()) => {
                *allowance = Allowance(0);
                Ok(self.budget.check()?)
            }
            result => result.map(drop),
        }
    }
}

/// Whether the rules are one bare `take` of one range.
fn gives_each_option_once(rules: &[Rule]) -> bool {
    let [Rule { clauses, action: Action::Take(take), .. }] = rules else { return false };
    let is_one_range =
        matches!(&take.amounts[..], [only] if matches!(only.kind, ExprKind::Range(_) | ExprKind::Sequence(_)));
    clauses.is_empty() && is_one_range && take.leaving.is_none() && !matches!(take.from, Heaps::Several { .. })
}

fn as_list(sums: BTreeSet<Position>) -> Value {
    Value::List(sums.into_iter().map(|sum| Value::Position(Rc::new(sum))).collect())
}

fn require_whole(allowance: Allowance, part: Part) -> Fallible<()> {
    if allowance.is_spent() { Err(too_many_moves(&Position::of(part))) } else { Ok(()) }
}

fn too_many_moves(position: &Position) -> Problem {
    let subject = position.single().map_or_else(|| "this sum".to_owned(), |part| part.to_string());
    Problem::new(ErrorKind::Limit, format!("{subject} has too many moves to go through them all"))
        .hint("`solve` lists the first few winning moves")
}
