//! The winning moves of a sum in misère play: those to a sum of misère value 0.

use std::collections::BTreeSet;

use hashbrown::HashSet;

use super::FormSum;
use super::forms::Form;
use crate::base::problem::Fallible;
use crate::engine::value::tables::Interval;
use crate::engine::{Engine, Move, Moves};
use crate::position::{Flow, Keep, Part, Position};

/// A sum of forms, arranged so that what is beside one part is found quickly however many parts there are.
struct Whole {
    forms: FormSum,
    /// If all are tame: the xor of their values, and how many have their normal value in misère play too.
    as_nim: Option<(u64, u128)>,
}

impl Engine {
    /// By part as written, then by result.
    pub(crate) fn misere_winning_moves(&mut self, position: &Position, limit: usize) -> Fallible<Moves> {
        self.ask_misere(position, |engine| engine.list_misere_moves(position, limit))
    }

    fn list_misere_moves(&mut self, position: &Position, limit: usize) -> Fallible<Moves> {
        let mut moves = Vec::new();
        if self.value_of_sum(position)? == 0 {
            return Ok(Moves { moves, more: false });
        }
        let whole = if self.config.plain || position.single().is_some() { None } else { Some(self.whole(position)?) };
        let mut seen = HashSet::new();
        let budget = &self.budget.clone();
        for (term, (part, _)) in position.terms().enumerate() {
            budget.spend(4)?;
            if !seen.insert(part) {
                continue;
            }
            let wanted = (limit - moves.len()).saturating_add(1);
            let interval = if self.config.plain { None } else { self.as_interval(part.instance)? };
            let results = match interval {
                Some(interval) => self.wins_in_interval(part, interval, whole.as_ref(), wanted)?,
                None => self.wins_among_options(position, term, whole.as_ref())?,
            };
            moves.extend(results.into_iter().take(wanted).map(|to| Move { term, to }));
            if moves.len() > limit {
                moves.truncate(limit);
                return Ok(Moves { moves, more: true });
            }
        }
        Ok(Moves { moves, more: false })
    }

    fn wins_among_options(
        &mut self,
        position: &Position,
        term: usize,
        whole: Option<&Whole>,
    ) -> Fallible<BTreeSet<Position>> {
        let (part, mut results) = (position.term(term).0, BTreeSet::new());
        let node = self.misere.parts.id(part, &self.budget)?;
        for terms in self.options_of(node)?.iter() {
            let mut option = Position::default();
            for &(node, copies) in terms {
                option.push(self.misere.parts.get(node, self.interp.world()).part(), copies as i64);
            }
            let value = match whole {
                Some(whole) => {
                    let (from, to) = (self.label_of_part(part)?, self.forms_of(&option)?);
                    self.value_after(whole, from, to)?
                }
                None => self.value_of_sum(&position.with_move(term, &option)?)?,
            };
            if value == 0 {
                results.insert(option.sorted()?);
            }
        }
        Ok(results)
    }

    /// The one Nim heap that loses beside a game is that game's misère value.
    fn wins_in_interval(
        &mut self,
        part: Part,
        interval: Interval,
        whole: Option<&Whole>,
        wanted: usize,
    ) -> Fallible<BTreeSet<Position>> {
        let from = self.misere.forms.nim_heap(interval.value(part.at[0] as u64));
        let size = whole.map_or(Ok(1), |whole| self.value_after(whole, from, Vec::new()))?;
        let mut results = BTreeSet::new();
        let budget = &self.budget.clone();
        for heap in interval.options_with_value(part.at[0] as u64, size).into_iter().flatten().take(wanted) {
            budget.spend(4)?;
            if heap > 0 {
                results.insert(Position::of(Part { at: &[heap as i64], ..part }));
                continue;
            }
            // The rules say whether an emptied heap stays as a part.
            let _ =
                self.interp.options(Part { at: &[interval.least as i64], ..part }, Keep::Legal, &mut |emptied| {
                    results.insert(emptied.clone());
                    Ok(Flow::Continue(()))
                })?;
        }
        Ok(results)
    }

    fn whole(&mut self, position: &Position) -> Fallible<Whole> {
        let forms = self.forms_of(position)?;
        let add = |(xor, firm): (u64, u128), &(form, copies): &(Form, u64)| {
            let part = self.misere.forms.as_nim(form)?;
            Some((xor ^ (part.value * (copies % 2)), firm + u128::from(part.firm) * u128::from(copies)))
        };
        Ok(Whole { as_nim: forms.iter().try_fold((0, 0), add), forms })
    }

    /// The misère value once one part of the form `from` has become the sum `to`.
    fn value_after(&mut self, whole: &Whole, from: Form, mut to: FormSum) -> Fallible<u64> {
        let forms = &mut self.misere.forms;
        // A tame form may stand for a position with a wild option, if that option can be reversed.
        let stays_tame = to.iter().all(|&(form, _)| forms.is_tame(form));
        match whole.as_nim.zip(forms.as_nim(from)).filter(|_| stays_tame) {
            Some(((xor, firm), part)) => {
                let twos = if firm > part.firm.into() { 2 } else { 0 };
                to.extend([(forms.nim_heap(xor ^ part.value), 1), (forms.nim_heap(2), twos)]);
            }
            None => {
                let moved = whole.forms.iter().position(|term| term.0 == from);
                let kept =
                    |(index, &(form, copies)): (usize, &(Form, u64))| (form, copies - u64::from(Some(index) == moved));
                to.extend(whole.forms.iter().enumerate().map(kept));
            }
        }
        Ok(forms.misere_value(&to, &self.budget)?)
    }
}
