//! Calls of the user's functions, and constants. Both remember their results where the language says so.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Interp;
use super::faults::EvalFault;
use crate::base::problem::{Fallible, Fault, Span};
use crate::base::stack::with_room;
use crate::ir::{Expr, Function};
use crate::position::{Traced, Value};

const MAX_CALLS: usize = 1_000_000;

pub(super) type Memory = HashMap<SmallVec<[Value; 1]>, Traced<Value>>;

#[derive(Clone)]
pub(super) enum Constant {
    Unknown,
    UnderWay,
    Known(Traced<Value>),
}

impl Interp {
    pub(super) fn constant(&mut self, index: usize, span: Span) -> Fallible<Value> {
        let state = self.world.constants.borrow()[index].clone();
        if let Constant::Known(known) = state {
            return Ok(self.rely_on(known));
        }
        let world = self.world.clone();
        let constant = &world.module.constants[index];
        if matches!(state, Constant::UnderWay) {
            return Err(EvalFault::CircularConstant { name: constant.name.clone() }.at(span));
        }
        world.constants.borrow_mut()[index] = Constant::UnderWay;
        let known = self.trace(|interp| interp.run(constant, interp.stack.len()));
        world.constants.borrow_mut()[index] = known.clone().map_or(Constant::Unknown, Constant::Known);
        Ok(self.rely_on(known?))
    }

    /// Evaluates a body whose arguments are on the stack from `base` on.
    #[inline]
    fn run(&mut self, function: &Function, base: usize) -> Fallible<Value> {
        self.nested(|interp| interp.enter(base, function.frame, |interp| interp.eval(&function.body)))
    }

    /// Counts one more level of calls, for anything that may recurse.
    #[inline]
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.calls >= MAX_CALLS {
            return Err(EvalFault::TooManyCalls.into());
        }
        self.budget.spend(4)?;
        self.calls += 1;
        let result = with_room(|| work(self));
        self.calls -= 1;
        result
    }

    pub(crate) fn call(&mut self, function: usize, arguments: Vec<Value>) -> Fallible<Value> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        let result = self.call_pushed(function, base);
        self.stack.truncate(base);
        result
    }

    #[inline(never)]
    pub(super) fn call_with(&mut self, function: usize, arguments: &[Expr], span: Span) -> Fallible<Value> {
        let base = self.stack.len();
        let result = self.push_all(arguments).and_then(|()| self.call_pushed(function, base));
        self.stack.truncate(base);
        result.map_err(|problem| problem.at(span))
    }

    #[inline(never)]
    pub(super) fn push_all(&mut self, arguments: &[Expr]) -> Fallible<()> {
        for argument in arguments {
            let value = self.eval(argument)?;
            self.stack.push(value);
        }
        Ok(())
    }

    #[inline]
    fn call_pushed(&mut self, index: usize, base: usize) -> Fallible<Value> {
        let world = self.world.clone();
        let function = &world.module.functions[index];
        if !function.remembers {
            return self.run(function, base);
        }
        if let Some(known) = self.remembered.get(index).and_then(|memory| memory.get(&self.stack[base..])) {
            return Ok(self.rely_on(known.clone()));
        }
        // The arguments stay below the frame, to be the key afterwards.
        let frame = self.stack.len();
        self.stack.extend_from_within(base..);
        let known = self.trace(|interp| interp.run(function, frame))?;
        self.remember(index, base, known)
    }

    #[inline(never)]
    fn remember(&mut self, function: usize, base: usize, known: Traced<Value>) -> Fallible<Value> {
        if self.remembered.len() <= function {
            self.remembered.resize_with(function + 1, Memory::new);
        }
        let memory = &mut self.remembered[function];
        if memory.len() == memory.capacity() {
            self.budget.require(2 * memory.len() as u128, size_of::<(SmallVec<[Value; 1]>, Traced<Value>)>())?;
        }
        memory.insert(self.stack.drain(base..).collect(), known.clone());
        Ok(self.rely_on(known))
    }
}
