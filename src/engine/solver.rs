//! The built-ins that ask the engine.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::common::EngineFault;
use super::value::all_moves;
use super::{Engine, Grundy, Winner};
use crate::base::problem::Fallible;
use crate::interp::Solver;
use crate::ir::builtin::Question;
use crate::position::{Part, Position, Provenance, Traced, Value};

/// A longer sum is not spelled out in an error.
const MOST_TERMS_NAMED: usize = 4;

impl Solver for Engine {
    #[inline]
    fn answer(&mut self, question: Question, position: &Position) -> Fallible<Traced<Value>> {
        match question {
            Question::Sg if let Some(sum) = self.known.ready_sum(position) => Ok(sum.map(|sum| Value::Int(sum as i64))),
            Question::Wins if let Some(sum) = self.known.ready_sum(position) => {
                Ok(sum.map(|sum| Value::Bool(sum != 0)))
            }
            _ => work_out(self, question, position),
        }
    }

    fn ready(&mut self, part: Part) -> Option<u64> {
        // The caller skips the part's arguments, which may rest on an assumption too.
        if self.known.has_assumptions() { None } else { Some(self.known.ready(part)?.value) }
    }
}

#[inline(never)]
fn work_out(engine: &mut Engine, question: Question, position: &Position) -> Fallible<Traced<Value>> {
    let computed = |value| Provenance::Computed.of(value);
    Ok(match question {
        Question::Sg => {
            let Traced { value, provenance } = engine.values().value(position)?;
            let Grundy::Number(number) = value else {
                let position =
                    if position.len() <= MOST_TERMS_NAMED { position.to_string() } else { "this sum".into() };
                return Err(EngineFault::NoNumber { position, value }.into());
            };
            provenance.of(Value::Int(number as i64))
        }
        Question::Wins => engine.values().value(position)?.map(|value| Value::Bool(value.winner() == Winner::First)),
        Question::Draws => engine.values().value(position)?.map(|value| Value::Bool(value.winner() == Winner::Draw)),
        Question::MisereSg => computed(Value::Int(engine.misere().value(position)? as i64)),
        Question::MisereWins => computed(Value::Bool(engine.misere().value(position)? != 0)),
        Question::Moves => computed(as_list(all_moves(position, &mut engine.interp, &engine.context.budget)?)),
        Question::WinningMoves => engine.moves().all(position)?.map(as_list),
        Question::WinningWays => engine.moves().ways(position)?.map(Value::Int),
    })
}

fn as_list(sums: BTreeSet<Position>) -> Value {
    Value::List(sums.into_iter().map(|sum| Value::Position(Rc::new(sum))).collect())
}
