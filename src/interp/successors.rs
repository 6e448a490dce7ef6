//! The successor generator: the only definition of a game. It hands each option of a position to a sink.

use std::ops::ControlFlow;

use super::faults::EvalFault;
use super::{GO_ON, Interp, proceed};
use crate::base::problem::{Fallible, Span};
use crate::ir::faults::Misuse;
use crate::ir::{Action, Game, Layout, Rule};
use crate::position::{Flow, Keep, Part, Position, Rules, Value};

/// The generation of one position's options.
pub(super) struct Generation<'a> {
    pub from: Part<'a>,
    /// Holds the option that is being built.
    pub option: &'a mut Position,
    keep: Keep,
    rule: Span,
    sink: &'a mut dyn FnMut(&Position) -> Fallible<Flow>,
}

impl Rules for Interp {
    #[inline]
    fn exists(&mut self, part: Part) -> Fallible<bool> {
        if part.has_negative() || part.instance.is_family {
            return Ok(false);
        }
        if part.instance.has_where { self.meets_where(part) } else { Ok(true) }
    }

    fn require_exists(&mut self, position: &Position) -> Fallible<()> {
        for (part, _) in position.terms() {
            self.budget.spend(1)?;
            if !self.exists(part)? {
                let fault = if part.has_negative() {
                    EvalFault::NegativePosition { part: part.to_string() }
                } else {
                    EvalFault::ExcludedPosition { part: part.to_string() }
                };
                return Err(fault.into());
            }
        }
        Ok(())
    }

    #[inline]
    fn wins_at_once(&mut self, part: Part) -> Fallible<bool> {
        if part.instance.may_win { self.in_part(part, Self::meets_win) } else { Ok(false) }
    }

    fn options(&mut self, from: Part, keep: Keep, sink: &mut dyn FnMut(&Position) -> Fallible<Flow>) -> Fallible<Flow> {
        self.with_position(|interp, option| {
            if from.is_star() {
                for heap in (0..from.at[0]).rev().take_while(|_| keep != Keep::Dropped) {
                    interp.budget.spend(1)?;
                    option.clear();
                    option.push(Part { at: &[heap], ..from }, 1);
                    proceed!(sink(option));
                }
                return GO_ON;
            }
            interp.in_part(from, |interp, game| {
                if interp.meets_win(game)? {
                    return GO_ON;
                }
                let mut generation = Generation { from, option, keep, rule: game.span, sink };
                for rule in &game.rules {
                    generation.rule = rule.span;
                    proceed!(interp.apply(rule, &mut generation));
                }
                GO_ON
            })
        })
    }
}

impl Interp {
    /// Runs in a game's frame with the part's coordinates set. A star has no such frame.
    pub(super) fn in_part<T>(&mut self, part: Part, work: impl FnOnce(&mut Self, &Game) -> Fallible<T>) -> Fallible<T> {
        let (world, first) = (self.world.clone(), part.instance.arguments.len());
        let game = &world.module.games[part.instance.game.expect("a star has no rules to run")];
        let result = self.in_game(part.instance, |interp| {
            match part.instance.layout {
                Layout::Heap | Layout::Numbers => {
                    (first..).zip(part.at).for_each(|(slot, &number)| interp.set_local(slot, Value::Int(number)))
                }
                _ => (first..).zip(part.coordinates()).for_each(|(slot, value)| interp.set_local(slot, value)),
            }
            work(interp, game)
        });
        result.map_err(|problem| if problem.is_stop() { problem } else { problem.evaluating(|| part.to_string()) })
    }

    fn meets_where(&mut self, part: Part) -> Fallible<bool> {
        self.in_part(part, |interp, game| game.exists.as_ref().map_or(Ok(true), |condition| interp.truth(condition)))
    }

    fn meets_win(&mut self, game: &Game) -> Fallible<bool> {
        for (clauses, condition) in &game.wins {
            let mut test =
                |interp: &mut Self| if interp.truth(condition)? { Ok(ControlFlow::Break(())) } else { GO_ON };
            if self.each_binding(clauses, &mut test)?.is_break() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn apply(&mut self, rule: &Rule, generation: &mut Generation) -> Fallible<Flow> {
        match &rule.action {
            Action::Take(take) => self.take(rule, take, generation),
            Action::Move(targets) => self.each_binding(&rule.clauses, &mut |interp| {
                for target in targets {
                    interp.build_target(generation.from.instance, target, generation.option)?;
                    proceed!(interp.offer(generation));
                }
                GO_ON
            }),
        }
    }

    /// Hands the option that has been built to the sink, if it is one to keep, and clears it.
    #[inline]
    pub(super) fn offer(&mut self, generation: &mut Generation) -> Fallible<Flow> {
        self.budget.spend(generation.option.len() as u64 + 1)?;
        let flow = if self.keeps(generation)? { (generation.sink)(generation.option) } else { GO_ON };
        generation.option.clear();
        flow
    }

    #[inline]
    fn keeps(&mut self, generation: &Generation) -> Fallible<bool> {
        let (mut may_win, mut is_loopy) = (false, generation.from.instance.loopy);
        for (part, _) in generation.option.terms() {
            if !self.exists(part)? {
                return Ok(generation.keep == Keep::Dropped);
            }
            may_win |= part.instance.may_win;
            is_loopy |= part.instance.loopy;
        }
        if is_loopy {
            require_loopy_rules(generation.from, generation.option).map_err(|problem| problem.at(generation.rule))?;
        }
        if may_win && generation.keep == Keep::Safe && self.is_won_at_once(generation.option)? {
            return Ok(false);
        }
        Ok(generation.keep != Keep::Dropped)
    }
}

fn require_loopy_rules(from: Part, option: &Position) -> Fallible<()> {
    let game = from.instance;
    if let Some((other, _)) = option.terms().find(|(part, _)| part.instance.loopy != game.loopy) {
        let target = other.instance.name.to_string();
        return Err(Misuse::MixesLoopy { game: game.name.to_string(), is_loopy: game.loopy, target }.into());
    }
    if option.is_empty() || option.single().is_some() { Ok(()) } else { Err(Misuse::LoopyMovesToSum.into()) }
}
