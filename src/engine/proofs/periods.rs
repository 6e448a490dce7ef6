//! The search for a period, in tables of doubling length. What a table cannot prove by itself goes to the prover.

use std::rc::Rc;

use super::samples::value_cell;
use super::workshop::Proven;
use crate::base::problem::Fallible;
use crate::engine::common::EngineFault;
use crate::engine::thresholds::{
    DEFAULT_LAST_HEAP, FIRST_PERIOD_HEAPS, FIRST_PROOF_STEPS, PERIOD_SEEKING_STEPS, QUICK_PERIOD_PROOF_STEPS,
};
use crate::engine::value::{PeriodQuestion, PeriodSearch, needs_no_automaton};
use crate::engine::{Engine, Grundy, Period};
use crate::ir::Layout;
use crate::position::{Cell, Instance, Position, Rules, Value};
use crate::proof::{ASKED_STEPS, SeenPeriod, Subject, UNASKED_STEPS, Unsettled, Why};

pub(crate) struct PeriodFinding {
    pub search: PeriodSearch,
    /// What the prover made of that period, if it was asked.
    pub proof: Option<Proven>,
}

/// Whether another pattern might be proven, as opposed to the rules being out of reach.
fn is_down_to_learning(why: &Why) -> bool {
    matches!(why, Why::NoPattern { .. } | Why::FailsAt(_) | Why::FailsSomewhere | Why::Limit)
}

impl Engine {
    /// Looks at a game's heaps up to `last`, and ends at the first proof.
    pub(crate) fn period(&mut self, game: &Rc<Instance>, last: u64, misere: bool) -> Fallible<PeriodFinding> {
        if misere {
            return Ok(PeriodFinding { search: self.period_in_table(game, last, true)?, proof: None });
        }
        let budget = self.context.budget.clone();
        // A table that cannot fit is refused, after a bounded look at its start.
        let patience = if budget.require(last.into(), 1).is_ok() { u64::MAX } else { PERIOD_SEEKING_STEPS };
        let start = budget.steps();
        let mut end = if self.needs_no_automaton(game)? { last } else { FIRST_PERIOD_HEAPS };
        let mut seen_before = None;
        let mut failed: Option<(Period, Unsettled)> = None;
        loop {
            if end > last / 2 {
                end = last;
            }
            let steps_left = if end == last { u64::MAX } else { patience.saturating_sub(budget.steps() - start) };
            let Some(mut search) = budget.within(steps_left, || self.period_in_table(game, end, false))? else {
                end = last;
                continue;
            };
            if search.found.is_some_and(|found| found.proven) {
                return Ok(PeriodFinding { search, proof: None });
            }
            // A false pattern can cost the prover much, so it must first outlast a doubling of the table.
            if let Some(seen) = search.found.filter(|&seen| end == last || seen_before == Some(seen))
                && failed.as_ref().is_none_or(|(tried, _)| *tried != seen)
            {
                match self.prove_period(game, seen, end)? {
                    Ok(theorem) => {
                        search.found = Some(Period { proven: true, ..seen });
                        self.known.theorems.standing(game, Subject::Values).period = search.found;
                        return Ok(PeriodFinding { search, proof: Some(Ok(theorem)) });
                    }
                    Err(failure) => failed = Some((seen, failure)),
                }
            }
            if end == last {
                let failure = failed.filter(|(tried, _)| search.found == Some(*tried));
                return Ok(PeriodFinding { search, proof: failure.map(|(_, failure)| Err(failure)) });
            }
            let is_out_of_reach = failed.as_ref().is_some_and(|(_, failure)| !is_down_to_learning(&failure.why));
            end = if is_out_of_reach { last } else { 2 * end };
            seen_before = search.found;
        }
    }

    /// The period shows in the heaps up to `end`.
    fn prove_period(&mut self, game: &Rc<Instance>, seen: Period, end: u64) -> Fallible<Proven> {
        let Period { period, preperiod, saltus, .. } = seen;
        let mut workshop = self.workshop();
        // Such values have no cells, and the prover can say why it leaves them alone.
        if game.loopy || game.is_family {
            return workshop.game(game, Subject::Values, ASKED_STEPS);
        }
        let (mut cells, mut position) = (Vec::new(), Position::default());
        self.context.budget.require(u128::from(preperiod) + u128::from(period), size_of::<u128>())?;
        for heap in 0..preperiod + period {
            self.context.budget.spend(1)?;
            self.set_heap(&mut position, game, heap as i64)?;
            cells.push(value_cell(self, &position)?);
        }
        let seen = &SeenPeriod { cells: &cells, preperiod, period, saltus };
        let mut proven = workshop.period(game, seen, QUICK_PERIOD_PROOF_STEPS)?;
        if proven.as_ref().is_err_and(|failure| !failure.why.is_final()) {
            proven = match self.next_exception(game, seen, end)? {
                Some(heap) => Err(Why::FailsAt(vec![heap]).into()),
                None => workshop.period(game, seen, ASKED_STEPS)?,
            };
        }
        self.adopt(workshop.theorems());
        Ok(proven)
    }

    /// The first heap past `end` that breaks the pattern, if a table of twice the length is quick to show one.
    fn next_exception(&mut self, game: &Rc<Instance>, seen: &SeenPeriod, end: u64) -> Fallible<Option<i64>> {
        let (budget, mut position) = (self.context.budget.clone(), Position::default());
        let exception = budget.within(UNASKED_STEPS, || -> Fallible<Option<i64>> {
            for heap in end + 1..=2 * end {
                budget.spend(1)?;
                let periods = (heap - seen.preperiod) / seen.period;
                let expected = match seen.cells[(heap - periods * seen.period) as usize] {
                    Cell::Number(number) => Cell::Number(number + periods * seen.saltus),
                    hole => hole,
                };
                self.set_heap(&mut position, game, heap as i64)?;
                if value_cell(self, &position)? != expected {
                    return Ok(Some(heap as i64));
                }
            }
            Ok(None)
        });
        match exception {
            // Nobody has asked for these heaps, so their errors are not the query's.
            Err(problem) if !problem.is_stop() || problem.is_refusal() => Ok(None),
            exception => exception.map(Option::flatten),
        }
    }

    fn set_heap(&mut self, position: &mut Position, game: &Rc<Instance>, heap: i64) -> Fallible<()> {
        position.clear();
        let span = game.span.expect("a period is asked of a named game");
        self.interp.push_position(game, &[Value::Int(heap)], position, span)
    }

    /// Looks at a game's heaps up to `last`, and at no more than a proof from them needs.
    fn period_in_table(&mut self, game: &Rc<Instance>, last: u64, misere: bool) -> Fallible<PeriodSearch> {
        let question = PeriodQuestion::new(game, last, misere, &mut self.values().finder)?;
        if let Some(answer) = question.by_shape(&mut self.values())? {
            return Ok(answer);
        }
        let budget = self.context.budget.clone();
        let mut position = Position::default();
        question.by_cells(&budget, |heap| {
            self.set_heap(&mut position, game, heap)?;
            if !misere {
                return Ok(self.values().cell(&position)?.value);
            }
            let exists = self.interp.all_exist(&position)?;
            exists.then(|| self.misere().value(&position).map(Grundy::Number)).transpose()
        })
    }

    /// Whether the game's first heaps prove any period that it may have.
    pub(super) fn needs_no_automaton(&mut self, game: &Rc<Instance>) -> Fallible<bool> {
        Ok(game.layout == Layout::Heap && needs_no_automaton(game, &mut self.values().finder)?)
    }

    /// Whether some table could prove a period of the game by itself.
    pub(crate) fn table_may_prove_period(&mut self, game: &Rc<Instance>, misere: bool) -> Fallible<bool> {
        Ok(PeriodQuestion::new(game, DEFAULT_LAST_HEAP, misere, &mut self.values().finder)?.can_be_proven())
    }

    /// A period that holds for all heaps, if the work that a huge heap would get can prove one from a table.
    pub(super) fn period_by_first_heaps(&mut self, game: &Rc<Instance>) -> Fallible<Option<Period>> {
        if !self.table_may_prove_period(game, false)? {
            return Ok(None);
        }
        let budget = self.context.budget.clone();
        let search = budget.within(PERIOD_SEEKING_STEPS, || self.period_in_table(game, DEFAULT_LAST_HEAP, false))?;
        match search.and_then(|search| search.found) {
            Some(found) if found.proven => Ok(Some(found)),
            _ => self.proven_period(game, DEFAULT_LAST_HEAP as i64),
        }
    }

    /// A game's period, if it is known or the work that a heap as large as `heap` would get can prove one.
    pub(crate) fn proven_period(&mut self, game: &Rc<Instance>, heap: i64) -> Fallible<Option<Period>> {
        if let Some(known) = self.known.theorems.period(game).filter(|_| !self.context.config.plain) {
            return Ok(Some(known));
        }
        Ok(PeriodQuestion::proven(game, heap, &mut self.values().finder)?)
    }

    /// What the query `period` proves, or failing that what a huge heap would get. It is an error if there is neither.
    pub(in crate::engine) fn required_period(&mut self, game: &Rc<Instance>) -> Fallible<Period> {
        let unproven = |last| EngineFault::NoProvenPeriod { game: game.to_string(), last }.into();
        if !self.table_may_prove_period(game, false)?
            && let Err(failure) = self.workshop().game(game, Subject::Values, FIRST_PROOF_STEPS)?
            && !is_down_to_learning(&failure.why)
        {
            return Err(unproven(None));
        }
        if let Some(found) = self.period(game, DEFAULT_LAST_HEAP, false)?.search.found.filter(|found| found.proven) {
            return Ok(found);
        }
        let by_table = self.table_may_prove_period(game, false)?;
        let found = if by_table { self.proven_period(game, DEFAULT_LAST_HEAP as i64)? } else { None };
        found.ok_or_else(|| unproven(Some(self.known.heaps_tabulated(game).max(DEFAULT_LAST_HEAP + 1) - 1)))
    }
}
