//! Lowers a task of the interpreter to routines, for the types of its present inputs.
//!
//! Each expression becomes statements, in the order in which the interpreter evaluates its parts, and leaves its word in
//! a constant or a variable. Nothing is evaluated ahead but what the interpreter already knows.

mod asks;
mod builtins;
mod code;
mod expressions;
mod folds;
mod frames;
mod functions;
mod lists;
mod loops;
mod positions;
mod tasks;

use super::form::Routine;
use super::inputs::Input;
use super::runtime::Store;
use super::types::Type;
use crate::flat::Term;
use crate::interp::{Caller, Task};
use crate::ir::Module;
use code::Code;
use frames::Frame;
use functions::Specialised;

/// The most expressions to lower for one task, and how deep they may nest with the functions that they call.
const MOST_WORK: usize = 20_000;
const DEEPEST: usize = 120;

pub(super) struct Lowered {
    /// The first one takes the list of the inputs.
    pub routines: Vec<Routine>,
    pub inputs: Vec<(Input, Type)>,
    pub result: Type,
    /// The code fails where it needs one of these, as the interpreter had not computed them.
    pub unknown_constants: Vec<usize>,
}

/// A constant or a variable, and what its word stands for.
#[derive(Clone)]
struct Typed {
    word: Term,
    ty: Type,
}

impl Type {
    fn of_word(self, word: Term) -> Typed {
        Typed { word, ty: self }
    }
}

struct Lowerer<'a> {
    task: Task<'a>,
    caller: Caller<'a>,
    module: &'a Module,
    store: &'a mut Store,
    /// Of the routine that is being written.
    code: Code,
    frame: Frame,
    /// The routines after the first.
    functions: Vec<Specialised>,
    inputs: Vec<(Input, Typed)>,
    unknown_constants: Vec<usize>,
    work: usize,
    depth: usize,
}

/// `None` if code would be of no use.
pub(super) fn lower<'a>(task: Task<'a>, caller: Caller<'a>, store: &'a mut Store) -> Option<Lowered> {
    let mut lowerer = Lowerer {
        task,
        caller,
        module: &caller.world.module,
        store,
        code: Code::with_parameters(1),
        frame: Frame::of_interpreter(caller.frame.len()),
        functions: Vec::new(),
        inputs: Vec::new(),
        unknown_constants: Vec::new(),
        work: 0,
        depth: 0,
    };
    let result = lowerer.task()?;
    let Lowerer { mut code, frame, functions, inputs, unknown_constants, work, .. } = lowerer;
    code.prepend(0, frame.opening());
    code.prepend(0, (0..).zip(&inputs).map(|(place, (_, input))| code::read_input(place, &input.word)).collect());
    let callees = functions.into_iter().map(|function| function.routine.expect("every function has been lowered"));
    let routines = [code.into_routine(result.word)].into_iter().chain(callees).collect();
    let inputs = inputs.into_iter().map(|(input, typed)| (input, typed.ty)).collect();
    (work <= MOST_WORK).then_some(Lowered { routines, inputs, result: result.ty, unknown_constants })
}

impl Lowerer<'_> {
    fn input(&mut self, input: Input) -> Typed {
        if let Some((_, typed)) = self.inputs.iter().find(|known| known.0 == input) {
            return typed.clone();
        }
        let Some(ty) = input.present_type(self.task, self.caller.frame, self.store) else { return self.fail() };
        let typed = ty.of_word(Term::Var(self.code.variable()));
        self.inputs.push((input, typed.clone()));
        typed
    }

    fn fail(&mut self) -> Typed {
        self.code.fail();
        Type::Never.of_word(Term::Const(0))
    }

    /// Counts one more level, for anything that may recurse. Past the limits there is only a failure.
    fn nested<T>(&mut self, failed: T, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.work += 1;
        if self.depth >= DEEPEST || self.work > MOST_WORK {
            self.code.fail();
            return failed;
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    /// Lowers code that may be skipped, or run many times. What it learns of lazy names is forgotten.
    fn apart<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (code::Statements, T) {
        let outer = self.code.swap_statements(Vec::new());
        let forced = self.frame.forced_count();
        let result = lower(self);
        self.frame.forget_forced_since(forced);
        (self.code.swap_statements(outer), result)
    }

    fn block(&mut self, lower: impl FnOnce(&mut Self) -> Term) -> Term {
        let (statements, last) = self.apart(lower);
        code::block(statements, last)
    }

    /// Lowers something for each truth of the condition.
    fn either(&mut self, condition: Term, mut lower: impl FnMut(&mut Self, bool)) {
        let [then, otherwise] = [true, false].map(|holds| {
            self.block(|this| {
                lower(this, holds);
                Term::Const(0)
            })
        });
        self.code.perform(Term::If(condition.into(), then.into(), otherwise.into()));
    }

    fn when(&mut self, condition: Term, lower: impl FnOnce(&mut Self)) {
        let (statements, ()) = self.apart(lower);
        self.code.perform(condition.choose(code::block(statements, Term::Const(0)), Term::Const(0)));
    }
}
