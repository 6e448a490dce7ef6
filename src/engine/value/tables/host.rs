//! What a sweep needs from the interpreter and from other games.
//!
//! Nobody may ever ask for the cell at hand, so any failure only gives it up. So does an assumed value, which has no
//! place in a table.

use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

use super::cells::{Attempt, Cell, CellRules, Grid, Point};
use crate::base::budget::Stop;
use crate::base::problem::Fallible;
use crate::engine::value::known::Found;
use crate::engine::{Engine, copies_of};
use crate::position::{Instance, Keep, Part, Position};

/// The most positions that a search in another game may discover for one cell.
const MOST_DISCOVERED: u64 = 1 << 20;

pub(super) struct Speculation<'a> {
    pub engine: &'a mut Engine,
    pub game: &'a Rc<Instance>,
    /// Running into a limit takes long, so after the first time every cell is given up.
    pub has_met_a_limit: bool,
    values: Vec<u64>,
    marks: Vec<bool>,
}

impl<'a> Speculation<'a> {
    pub(super) fn new(engine: &'a mut Engine, game: &'a Rc<Instance>) -> Self {
        Self { engine, game, has_met_a_limit: false, values: Vec::new(), marks: Vec::new() }
    }

    #[inline]
    fn try_to<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Option<T> {
        if self.has_met_a_limit {
            return None;
        }
        let assumed_before = self.engine.games.assumed_uses;
        let result = work(self).inspect_err(|problem| self.has_met_a_limit |= problem.is_stop());
        let assumed_after = std::mem::replace(&mut self.engine.games.assumed_uses, assumed_before);
        result.ok().filter(|_| assumed_after == assumed_before)
    }

    fn interpret(&mut self, at: &[i64], grid: &Grid) -> Fallible<Attempt> {
        let (Engine { interp, games, budget, .. }, values) = (&mut *self.engine, &mut self.values);
        let cell = Part { instance: self.game, at };
        if !interp.exists(cell)? {
            return Ok(Attempt::Done(Cell::Absent));
        }
        if interp.wins_at_once(cell)? {
            return Ok(Attempt::Done(Cell::Win));
        }
        let (mut needed, mut foreign) = (None, Position::default());
        values.clear();
        let _ = interp.options(cell, Keep::Safe, &mut |option| {
            let mut sum = 0;
            for (part, copies) in option.terms() {
                if Rc::ptr_eq(part.instance, cell.instance) {
                    let Some(Cell::Value(value)) = grid.get(part.at) else {
                        needed = Some(Point::from_slice(part.at));
                        return Ok(Break(()));
                    };
                    sum ^= copies_of(value.into(), copies);
                } else if let Found::Number(value) = games.find(part)? {
                    sum ^= copies_of(value, copies);
                } else {
                    foreign.push(part, 1);
                }
            }
            budget.reserve(values, 1)?;
            values.push(sum);
            Ok(if (foreign.len() as u64) < MOST_DISCOVERED { Continue(()) } else { Break(()) })
        })?;
        if let Some(needed) = needed {
            return Ok(Attempt::Needs(needed));
        }
        if foreign.is_empty() {
            return Ok(Attempt::Done(Cell::Value(self.mex())));
        }
        if foreign.len() as u64 >= MOST_DISCOVERED {
            return Err(budget.out_of_memory().into());
        }
        for (part, _) in foreign.terms() {
            self.foreign_number(part)?;
        }
        self.interpret(at, grid)
    }

    /// One game's sweep may start another's, and so on through any number of games.
    fn foreign_number(&mut self, part: Part) -> Fallible<u64> {
        crate::base::stack::with_room(|| self.engine.number_within(part, Some(MOST_DISCOVERED)))
    }

    fn mex(&mut self) -> u32 {
        let count = self.values.len();
        self.marks.clear();
        self.marks.resize(count, false);
        self.values.iter().filter(|&&value| value < count as u64).for_each(|&value| self.marks[value as usize] = true);
        self.marks.iter().take_while(|&&marked| marked).count().try_into().unwrap_or(u32::MAX)
    }
}

impl CellRules for Speculation<'_> {
    fn attempt(&mut self, at: &[i64], grid: &Grid) -> Result<Attempt, Stop> {
        match self.try_to(|this| this.interpret(at, grid)) {
            Some(attempt) => Ok(attempt),
            None => self.engine.budget.check().map(|()| Attempt::GiveUp),
        }
    }
}

#[cfg(feature = "jit")]
mod host {
    use super::{Part, Speculation};
    use crate::flat::jit::{Foreign, Host};
    use crate::position::Value;

    impl Host for Speculation<'_> {
        fn call(&mut self, outside: usize, arguments: &[i64]) -> Option<i64> {
            let outside = self.engine.games.by_id(self.game.id).analysis.as_ref()?.outside[outside];
            let arguments = arguments.iter().copied().map(Value::Int).collect();
            match self.try_to(|this| this.engine.interp.call(outside.function, arguments))? {
                Value::Int(number) if !outside.gives_truth => Some(number),
                Value::Bool(truth) if outside.gives_truth => Some(truth.into()),
                _ => None,
            }
        }

        fn other_game(&mut self, other: usize, at: &[i64]) -> Option<Foreign> {
            let instance = self.engine.games.by_id(self.game.id).analysis.as_ref()?.others[other].clone();
            let part = Part { instance: &instance, at };
            if let Some(number) = self.engine.games.request(part) {
                return Some(Foreign::Value(number));
            }
            if instance.loopy {
                return None;
            }
            self.try_to(|this| {
                Ok(if !this.engine.interp.exists(part)? {
                    Foreign::Absent
                } else if this.engine.interp.wins_at_once(part)? {
                    Foreign::Win
                } else {
                    Foreign::Value(this.foreign_number(part)?)
                })
            })
        }
    }
}
