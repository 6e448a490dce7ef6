//! Has the interpreter evaluate a claim at the binding that the automata have found.

use std::cell::RefCell;
use std::rc::Rc;

use super::Counterexample;
use crate::base::budget::Budget;
use crate::base::numbers::Undefined;
use crate::base::problem::Fallible;
use crate::interp::{Interp, Solver, World};
use crate::ir::Clause;
use crate::ir::builtin::{PeriodFigure, Question};
use crate::position::{Cell, Instance, Part, Position, Provenance, Traced, Value};
use crate::proof::description::{Goal, Reader};
use crate::proof::reasons::Attempt;
use crate::proof::{Claim, Subject};

/// A fold over a huge range cannot be repeated by the interpreter.
const STEPS: u64 = 1 << 22;
const UNKNOWN: Undefined = Undefined::Domain("the proof has no answer for this position");

pub(super) struct Replayed {
    /// `None` if the interpreter cannot tell. A binding that the clauses exclude holds.
    pub holds: Option<bool>,
    pub counterexample: Counterexample,
}

/// Answers from descriptions alone.
struct Described(Vec<Rc<Reader>>);

/// There is a member for each `for` clause.
pub(super) fn replay(
    claim: Claim,
    members: &[Value],
    readers: Vec<Rc<Reader>>,
    world: &Rc<World>,
    budget: &Budget,
) -> Attempt<Replayed> {
    let solver: Rc<RefCell<dyn Solver>> = Rc::new(RefCell::new(Described(readers)));
    Interp::new(world.clone(), budget).with_solver(solver.clone()).in_frame(claim.frame, |interp| {
        let mut members = members.iter();
        let mut is_case = Some(true);
        for clause in claim.clauses {
            let passes = tolerantly(budget, || match clause {
                Clause::For(pattern, _) => {
                    members.next().map_or(Ok(()), |member| interp.bind(pattern, member.clone())).and(Ok(true))
                }
                Clause::With(pattern, value) => {
                    interp.eval(value).and_then(|value| interp.bind(pattern, value)).and(Ok(true))
                }
                Clause::If(condition) => interp.truth(condition),
            })?;
            is_case = if is_case == Some(true) { passes } else { is_case };
        }
        let frame = frame_of(interp, claim);
        let holds = match is_case {
            Some(true) => tolerantly(budget, || interp.truth(claim.condition))?,
            is_case => is_case.map(|_| true),
        };
        Ok(Replayed { holds, counterexample: Counterexample { frame, solver: Some(solver) } })
    })
}

pub(super) fn frame_of(interp: &Interp, claim: Claim) -> Vec<Value> {
    (0..claim.frame).map(|slot| interp.local(slot).clone()).collect()
}

fn tolerantly(budget: &Budget, work: impl FnOnce() -> Fallible<bool>) -> Attempt<Option<bool>> {
    match budget.within(STEPS, work) {
        Ok(truth) => Ok(truth),
        Err(_) => Ok(budget.check().map(|()| None)?),
    }
}

impl Described {
    fn cell(&self, part: Part, subject: Subject) -> Option<Cell> {
        if part.is_star() {
            let size = u64::try_from(part.at[0]).ok()?;
            return Some(Cell::Number(if subject == Subject::MisereOutcomes { u64::from(size != 1) } else { size }));
        }
        let goal = Goal { game: part.instance, subject, numeration: None };
        self.0.iter().filter(|reader| reader.description.serves(goal)).find_map(|reader| reader.cell(part.at))
    }

    fn sum(&self, position: &Position, subject: Subject) -> Option<Cell> {
        position.terms().try_fold(Cell::Number(0), |sum, (part, copies)| match (sum, self.cell(part, subject)?) {
            (_, Cell::Absent) => None,
            (Cell::Number(sum), Cell::Number(value)) => {
                Some(Cell::Number(if copies % 2 == 1 { sum ^ value } else { sum }))
            }
            _ => Some(Cell::Win),
        })
    }

    fn value(&self, question: Question, position: &Position) -> Option<Value> {
        let outcomes = if position.single().is_some() { Subject::Outcomes } else { Subject::Values };
        Some(match question {
            Question::Sg => match self.sum(position, Subject::Values) {
                Some(cell) => Value::Int(cell.number()? as i64),
                None => Value::Int(self.sum(position, outcomes)?.number().filter(|&outcome| outcome == 0)? as i64),
            },
            Question::Wins => Value::Bool(self.sum(position, outcomes)? != Cell::Number(0)),
            Question::Draws => self.sum(position, outcomes).map(|_| Value::Bool(false))?,
            Question::MisereWins => Value::Bool(self.cell(position.single()?, Subject::MisereOutcomes)?.number()? != 0),
            _ => return None,
        })
    }
}

impl Solver for Described {
    fn answer(&mut self, question: Question, position: &Position) -> Fallible<Traced<Value>> {
        Ok(Provenance::Proven.of(self.value(question, position).ok_or(UNKNOWN)?))
    }

    fn period_figure(&mut self, _: PeriodFigure, _: &Rc<Instance>) -> Fallible<Traced<Value>> {
        Err(UNKNOWN.into())
    }

    fn ready(&mut self, _: Part) -> Option<u64> {
        None
    }

    fn row(&mut self, _: Question, _: Part, _: usize, _: &mut Vec<u32>) {}
}
