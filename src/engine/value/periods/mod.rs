//! Periods of games on one heap: proven by a closed form or by Guy and Smith's theorem, or else only seen.

use std::rc::Rc;

use hashbrown::HashMap;

use super::tables::heap::repeats;
use super::tables::{Interval, Method};
use crate::base::budget::Stop;
use crate::base::problem::Fallible;
use crate::engine::{Engine, Grundy};
use crate::position::{Instance, Position, Value};
use crate::shape::Shape;
pub(crate) use repeats::Theorem;

/// The cells of a table that are no numbers. The infinite values follow them downwards.
const BLANK: i64 = -1;
const WIN: i64 = -2;
const FIRST_PROOF: usize = 16;

/// How a game's values repeat: `g(n + period) = g(n) + saltus` for every `n` from `preperiod` on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The least period.
    pub period: u64,
    /// The least heap from which it holds.
    pub preperiod: u64,
    /// What each period adds to the values.
    pub saltus: u64,
    /// Whether it holds for ever. If not, it was only seen in a table, and may fail just past its end.
    pub proven: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PeriodSearch {
    pub found: Option<Period>,
    /// The largest heap that the proof needs, or else the last that was looked at.
    pub computed: u64,
}

impl Engine {
    /// Looks at the heaps up to `last`, and at no more than a proof needs.
    pub(crate) fn period(&mut self, game: &Rc<Instance>, last: u64, misere: bool) -> Fallible<PeriodSearch> {
        let (mut interval, mut theorem) = (None, None);
        if !game.is_family
            && let Shape::Heap(shape) = &self.analysis(game)?.shape
        {
            interval = shape.interval().map(Interval::new);
            // A misère sum is not worth the xor of its parts, so there the theorem fails for splits.
            theorem = shape.finite().and_then(Theorem::covering).filter(|theorem| !misere || theorem.most_left == 1);
        }
        let closed_form = match interval {
            Some(Interval::NIM) if misere => Some(Period { preperiod: 2, ..Interval::NIM.period() }),
            _ => interval.filter(|_| !misere).map(Interval::period),
        };
        if closed_form.is_some() {
            return Ok(PeriodSearch { found: closed_form, computed: 0 });
        }
        let by_kernel = if misere { None } else { self.period_by_kernel(game, last, theorem)? };
        let found = by_kernel.map_or_else(|| self.period_of_cells(game, last, theorem, misere), Ok)?;
        let computed = match found.filter(|found| found.proven).zip(theorem) {
            Some((found, theorem)) => theorem.heaps_needed(found.period, found.preperiod) - 1,
            None => last,
        };
        Ok(PeriodSearch { found, computed })
    }

    /// Spends about a second at most.
    pub(crate) fn proven_period(&mut self, game: &Rc<Instance>) -> Fallible<Option<Period>> {
        if self.config.plain {
            return Ok(None);
        }
        self.choose_method(game)?;
        let state = self.games.state(game);
        state.seek_period(&self.config, &self.budget)?;
        Ok(match &state.method {
            Method::Interval(interval) => Some(interval.period()),
            Method::Heaps(heaps) => heaps.period(),
            _ => None,
        })
    }

    /// `None` if no kernel reaches `last`.
    fn period_by_kernel(
        &mut self,
        game: &Rc<Instance>,
        last: u64,
        theorem: Option<Theorem>,
    ) -> Fallible<Option<Option<Period>>> {
        self.choose_method(game)?;
        let state = self.games.state(game);
        if matches!(state.method, Method::Heaps(_)) {
            state.grow_to_proof(last, &self.config, &self.budget)?;
        }
        let Method::Heaps(heaps) = &state.method else { return Ok(None) };
        // A proof that an earlier query found counts only if it lies within this one's heaps.
        if let Some((found, theorem)) = heaps.period().zip(theorem)
            && theorem.heaps_needed(found.period, found.preperiod) <= last + 1
        {
            return Ok(Some(Some(found)));
        }
        let table = heaps.table();
        if last >= table.len() as u64 {
            return Ok(None);
        }
        let cell = |heap| i64::from(table.get(heap));
        let step = |heap: usize| cell(heap) - heap.checked_sub(1).map_or(0, cell);
        Ok(Some(repeats::seen(last as usize + 1, cell, step, &self.budget)?))
    }

    fn period_of_cells(
        &mut self,
        game: &Rc<Instance>,
        last: u64,
        theorem: Option<Theorem>,
        misere: bool,
    ) -> Fallible<Option<Period>> {
        let len = u128::from(last) + 1;
        if theorem.is_none() {
            self.budget.require(len, 2 * size_of::<i64>())?;
            if !misere {
                self.prepare(game, &[last as i64], len)?;
            }
        }
        let (mut cells, mut symbols, mut position) = (Vec::new(), HashMap::new(), Position::default());
        let mut next_proof = FIRST_PROOF;
        let budget = &self.budget.clone();
        for heap in 0..=last {
            budget.spend(1)?;
            self.budget.reserve(&mut cells, 1)?;
            cells.push(match self.heap_cell(game, heap as i64, misere, &mut position)? {
                None => BLANK,
                Some(Grundy::Number(number)) => number as i64,
                Some(Grundy::Win) => WIN,
                Some(Grundy::Infinite(values)) => {
                    let unused = WIN - 1 - symbols.len() as i64;
                    *symbols.entry(values).or_insert(unused)
                }
            });
            if let Some(theorem) = theorem.filter(|_| cells.len() == next_proof || heap == last) {
                next_proof += next_proof / 4;
                if let Some(found) = theorem.prove(cells.len(), |heap| cells[heap] as u64, &self.budget)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(self.seen_in(&cells)?)
    }

    fn heap_cell(
        &mut self,
        game: &Rc<Instance>,
        heap: i64,
        misere: bool,
        position: &mut Position,
    ) -> Fallible<Option<Grundy>> {
        let span = self.interp.world().module.games[game.game.expect("a period is asked of a named game")].span;
        position.clear();
        self.interp.push_position(game, &[Value::Int(heap)], position, span)?;
        if !misere {
            return self.cell(position);
        }
        for (part, _) in position.terms() {
            if !self.interp.exists(part)? {
                return Ok(None);
            }
        }
        Ok(Some(Grundy::Number(self.misere_value(position)?)))
    }

    fn seen_in(&self, cells: &[i64]) -> Result<Option<Period>, Stop> {
        let (mut steps, mut latest) = (Vec::new(), 0);
        self.budget.reserve(&mut steps, cells.len())?;
        steps.extend(cells.iter().map(|&cell| if cell < 0 { 0 } else { cell - std::mem::replace(&mut latest, cell) }));
        repeats::seen(cells.len(), |heap| cells[heap], |heap| steps[heap], &self.budget)
    }
}
