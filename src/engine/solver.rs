//! The built-ins that ask the engine.

use super::{Engine, Grundy, Winner};
use crate::base::problem::{Fallible, Problem};
use crate::interp::Solver;
use crate::ir::builtin::Question;
use crate::position::{Part, Position, Value};

impl Solver for Engine {
    #[inline]
    fn answer(&mut self, question: Question, position: &Position) -> Fallible<Value> {
        if matches!(question, Question::Sg | Question::Wins)
            && let Some(number) = self.ready_sum(position)
        {
            let is_sg = matches!(question, Question::Sg);
            return Ok(if is_sg { Value::Int(number as i64) } else { Value::Bool(number != 0) });
        }
        self.work_out_answer(question, position)
    }

    fn ready(&mut self, part: Part) -> Option<u64> {
        // The caller skips the part's arguments, which may rest on an assumption too.
        if self.games.oracle.is_some() { None } else { self.games.request(part) }
    }

    fn assumed_uses(&self) -> u64 {
        self.games.assumed_uses
    }

    fn note_assumed(&mut self) {
        self.games.assumed_uses += 1;
    }
}

impl Engine {
    #[inline(never)]
    fn work_out_answer(&mut self, question: Question, position: &Position) -> Fallible<Value> {
        Ok(match question {
            Question::Sg => match self.value(position)? {
                Grundy::Number(number) => Value::Int(number as i64),
                value => return Err(no_number(position, &value)),
            },
            Question::Wins => Value::Bool(self.value(position)?.winner() == Winner::First),
            Question::Draws => Value::Bool(self.value(position)?.winner() == Winner::Draw),
            Question::MisereSg | Question::MisereWins => {
                self.interp.require_exists(position)?;
                let value = self.misere_value(position)?;
                if matches!(question, Question::MisereSg) { Value::Int(value as i64) } else { Value::Bool(value != 0) }
            }
            Question::Moves => self.all_moves(position)?,
            Question::WinningMoves => self.all_winning_moves(position)?,
            Question::WinningWays => Value::Int(self.winning_ways(position)?),
        })
    }
}

#[cold]
fn no_number(position: &Position, value: &Grundy) -> Problem {
    let subject = if position.len() <= 4 { position.to_string() } else { "this sum".to_owned() };
    let hint = match value {
        Grundy::Win => "the player to move there wins at once; ask `wins(...)` instead",
        _ => "play there can go on for ever; ask `wins(...)` or `draws(...)` instead",
    };
    Problem::runtime(format!("{subject} has the value {value}, which is not a number")).hint(hint)
}
