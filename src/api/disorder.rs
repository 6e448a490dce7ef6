//! Looks for a move that a `where` such as `a <= b` deletes, by trying the rules on a few positions.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::base::budget::{Budget, Limits};
use crate::base::problem::Fallible;
use crate::base::stack::with_room;
use crate::interp::{Interp, World};
use crate::ir::{Expr, ExprKind, GameId, GameRef, Module};
use crate::position::{Keep, Part, Position, Rules};

/// Neighbours, as most moves are short, and a few numbers that can pay for long ones.
const COORDINATES: [i64; 9] = [0, 1, 2, 3, 4, 7, 12, 50, 1000];
/// For a parameter without a default.
const ARGUMENT: i64 = 3;
const STEPS_PER_GAME: u64 = 200_000;
const STEPS_IN_ALL: u64 = 20 * STEPS_PER_GAME;
const MAX_MEMORY: u64 = 64 << 20;

pub(super) struct Trial(Interp);

impl Trial {
    pub(super) fn new(module: &Arc<Module>) -> Self {
        let budget = Budget::new(Limits { max_memory: Some(MAX_MEMORY), ..Limits::default() });
        Self(Interp::new(World::new(module.clone()), &budget))
    }

    /// Rules that cannot be tried may.
    pub(super) fn may_break_order(&mut self, game: GameId) -> bool {
        let budget = self.0.budget().clone();
        if budget.steps() > STEPS_IN_ALL {
            return true;
        }
        let mut tried = 0;
        match budget.within(STEPS_PER_GAME, || with_room(|| self.breaks_order(game, &mut tried))) {
            Ok(Some(breaks)) => breaks,
            Ok(None) => tried < COORDINATES.len(),
            Err(_) => true,
        }
    }

    fn breaks_order(&mut self, id: GameId, tried: &mut usize) -> Fallible<bool> {
        let world = self.0.world().clone();
        let game = &world.module.games[id];
        let argument = || Expr::new(ExprKind::Int(ARGUMENT), game.span);
        let arguments = game.parameters.iter().map(|parameter| parameter.default.is_none().then(argument));
        let instance = &self.0.instance(&GameRef::Named(id, arguments.collect()))?;
        if !instance.layout.is_numeric() {
            return Ok(true);
        }
        let mut choices = vec![0; instance.dimensions];
        loop {
            self.0.budget().spend(choices.len() as u64)?;
            let at: Vec<i64> = choices.iter().map(|&choice| COORDINATES[choice]).collect();
            if self.loses_a_move(Part { instance, at: &at })? {
                return Ok(true);
            }
            *tried += 1;
            let Some(next) = choices.iter().position(|&choice| choice + 1 < COORDINATES.len()) else {
                return Ok(false);
            };
            choices[..next].fill(0);
            choices[next] += 1;
        }
    }

    fn loses_a_move(&mut self, from: Part) -> Fallible<bool> {
        if !self.0.exists(from)? {
            return Ok(false);
        }
        let flow = self.0.options(from, Keep::Dropped, &mut |target: &Position| {
            let mut parts = target.terms().map(|(part, _)| part);
            let would_exist = !parts.clone().any(Part::has_negative);
            let stays_in_game = parts.any(|part| part.instance.game == from.instance.game);
            Ok(if would_exist && stays_in_game { Break(()) } else { Continue(()) })
        })?;
        Ok(flow.is_break())
    }
}
