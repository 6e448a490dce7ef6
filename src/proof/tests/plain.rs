//! Values straight from the definition.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::Continue;
use std::rc::Rc;

use crate::base::budget::Budget;
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::base::stack::with_room;
use crate::interp::{Interp, Solver, World};
use crate::ir::builtin::{PeriodFigure, Question};
use crate::position::{Cell, Instance, Keep, Part, Position, Provenance, Rules, Traced, Value};
use crate::proof::hypotheses::coordinates;
use crate::proof::{Subject, Tables};

const NO_ANSWER: Undefined = Undefined::Domain("the plain search has no answer");
const DEEPEST: usize = 5000;

pub(super) struct Plain {
    pub interp: Interp,
    known: HashMap<(usize, Vec<i64>, bool), Cell>,
    depth: usize,
}

impl Plain {
    pub(super) fn new(world: &Rc<World>, budget: &Budget) -> Self {
        Self { interp: Interp::new(world.clone(), budget), known: HashMap::new(), depth: 0 }
    }

    pub(super) fn options(&mut self, part: Part) -> Fallible<BTreeSet<Position>> {
        let mut options = BTreeSet::new();
        let budget = self.interp.budget().clone();
        let _ = self.interp.options(part, Keep::Safe, &mut |option| {
            budget.spend(60)?;
            options.insert(option.sorted()?);
            Ok(Continue(()))
        })?;
        Ok(options)
    }

    /// Outcomes are 0 and 1.
    pub(super) fn cell(&mut self, part: Part, subject: Subject) -> Fallible<Cell> {
        Ok(match self.search(part, subject == Subject::MisereOutcomes)? {
            Cell::Number(value) if subject != Subject::Values => Cell::Number(value.min(1)),
            cell => cell,
        })
    }

    fn search(&mut self, part: Part, is_misere: bool) -> Fallible<Cell> {
        let key = (part.instance.id, part.at.to_vec(), is_misere);
        if let Some(&cell) = self.known.get(&key) {
            return Ok(cell);
        }
        let cell = match () {
            () if !self.interp.exists(part)? => Cell::Absent,
            () if self.interp.wins_at_once(part)? => Cell::Win,
            () if self.depth > DEEPEST => return Err(NO_ANSWER.into()),
            () => {
                let options = self.options(part)?;
                self.depth += 1;
                let values: Fallible<BTreeSet<u64>> =
                    with_room(|| options.iter().map(|option| self.sum(option, is_misere)).collect());
                self.depth -= 1;
                let values = values?;
                Cell::Number(
                    (u64::from(is_misere && values.is_empty())..).find(|value| !values.contains(value)).unwrap(),
                )
            }
        };
        self.known.insert(key, cell);
        Ok(cell)
    }

    /// In misère play it has at most one part.
    pub(super) fn sum(&mut self, position: &Position, is_misere: bool) -> Fallible<u64> {
        position.terms().try_fold(u64::from(is_misere && position.is_empty()), |sum, (part, copies)| {
            let value = self.search(part, is_misere)?.number().ok_or(NO_ANSWER)?;
            Ok(if copies % 2 == 1 { sum ^ value } else { sum })
        })
    }
}

impl Tables for Plain {
    fn cube(&mut self, game: &Rc<Instance>, side: usize, subject: Subject) -> Fallible<Vec<Cell>> {
        let cells = (0..side.pow(game.dimensions as u32)).map(|index| coordinates(index, side, game.dimensions));
        cells.map(|at| self.cell(Part { instance: game, at: &at }, subject)).collect()
    }
}

impl Solver for Plain {
    fn answer(&mut self, question: Question, position: &Position) -> Fallible<Traced<Value>> {
        let value = self.sum(position, question == Question::MisereWins)?;
        Ok(Provenance::Computed.of(match question {
            Question::Sg => Value::Int(value as i64),
            Question::Wins | Question::MisereWins => Value::Bool(value != 0),
            _ => return Err(NO_ANSWER.into()),
        }))
    }

    fn period_figure(&mut self, _: PeriodFigure, _: &Rc<Instance>) -> Fallible<Traced<Value>> {
        Err(NO_ANSWER.into())
    }

    fn ready(&mut self, _: Part) -> Option<u64> {
        None
    }

    fn row(&mut self, _: Question, _: Part, _: usize, _: &mut Vec<u32>) {}
}
