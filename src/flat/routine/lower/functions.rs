//! Calls of the user's functions. A small one is copied into its caller, and any other becomes a routine for each
//! choice of types.

use super::code::{self, Code, cell, register, release};
use super::{Frame, Lowerer, Type, Typed};
use crate::base::operations::Operator;
use crate::flat::routine::form::{Effect, MemoId, Primitive, Routine};
use crate::flat::routine::runtime::{Register, Remembered};
use crate::flat::{Term, Var};
use crate::interp::MAX_TAIL_CALLS;
use crate::ir::{Expr, ExprKind, Function};

/// The most expressions in a function that is copied, and in all that is lowered before the copying ends.
const SMALL_FUNCTION: usize = 120;
const MOST_WORK_WITH_COPIES: usize = 3000;
/// A result's type only widens, and few steps lead from no type to any.
const MOST_GUESSES: usize = 6;
/// A power of two.
const CALLS_PER_LANDMARK: i64 = 64;

pub(super) struct Specialised {
    function: usize,
    arguments: Vec<Type>,
    /// While it is being lowered, a guess.
    result: Type,
    pub routine: Option<Routine>,
}

/// A call of a function that remembers, and those that follow it in tail position.
struct Chain {
    function: usize,
    memo: MemoId,
    /// The cell and the type of each parameter.
    parameters: Vec<(Var, Type)>,
    /// What they are in this round.
    arguments: Vec<Typed>,
    length: Var,
    goes_on: Var,
    result: Var,
    guess: Type,
    /// What the results have in common.
    found: Type,
    /// Whether a round hands a list of its own to the next.
    passes_lists: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn is_inlined(&self, function: usize) -> bool {
        let Function { body, remembers, .. } = &self.module.functions[function];
        let mut size = 0;
        let is_large = body.any(&mut |_| {
            size += 1;
            size > SMALL_FUNCTION
        });
        !remembers && !is_large && self.work < MOST_WORK_WITH_COPIES
    }

    pub(super) fn inline<T>(
        &mut self,
        function: usize,
        arguments: Vec<Typed>,
        lower: impl FnOnce(&mut Self, &Expr) -> T,
    ) -> T {
        let Function { body, frame, .. } = &self.module.functions[function];
        self.in_frame(Frame::new(*frame, arguments, None), |this| lower(this, body))
    }

    pub(super) fn call(&mut self, function: usize, arguments: Vec<Typed>) -> Typed {
        if self.is_inlined(function) {
            return self.inline(function, arguments, Self::expr);
        }
        if arguments.iter().any(|argument| argument.ty == Type::Never) {
            return self.fail();
        }
        let (words, types): (Vec<Term>, Vec<Type>) = arguments.into_iter().map(|typed| (typed.word, typed.ty)).unzip();
        let known = self.functions.iter().position(|known| known.function == function && known.arguments == types);
        let place = known.unwrap_or_else(|| self.specialise(function, types));
        let result = self.functions[place].result.clone();
        self.code.note_cost();
        self.code.allocations += usize::from(!result.is_scalar());
        result.of_word(self.code.bind(Effect::Call(place + 1, words).into()))
    }

    /// A recursive call has the type that is guessed for the result, so the body is lowered until that guess holds.
    fn specialise(&mut self, function: usize, arguments: Vec<Type>) -> usize {
        let place = self.functions.len();
        let parameters = arguments.len();
        self.functions.push(Specialised { function, arguments, result: Type::Never, routine: None });
        for guesses in 1.. {
            self.functions.truncate(place + 1);
            let outer = std::mem::replace(&mut self.code, Code::with_parameters(parameters));
            let (word, found) = self.body(place);
            let routine = std::mem::replace(&mut self.code, outer).into_routine(word);
            let Specialised { result: guess, routine: finished, .. } = &mut self.functions[place];
            // Results that do not fit the guess fail, so the routine is right whatever the guess is.
            match found.join(guess).filter(|wider| wider != guess && guesses < MOST_GUESSES) {
                Some(wider) => *guess = wider,
                None => {
                    *finished = Some(routine);
                    break;
                }
            }
        }
        place
    }

    /// Gives the word of the result, and the type that the results really have.
    fn body(&mut self, place: usize) -> (Term, Type) {
        let Specialised { function, arguments, result: guess, .. } = &self.functions[place];
        let (function, guess) = (*function, guess.clone());
        let arguments: Vec<Typed> = (0..).zip(arguments).map(|(at, ty)| ty.clone().of_word(Term::Var(at))).collect();
        let top = self.code.bind(register(Register::Top));
        let (word, found) = if self.module.functions[function].remembers {
            self.remembering(function, arguments, &guess, &top)
        } else {
            let value = self.inline(function, arguments, Self::expr);
            let found = value.ty.stored();
            (self.word_of(value, &guess), found)
        };
        if guess.is_scalar() && self.code.allocations > 0 {
            self.code.perform(release(top).1);
        }
        (word, found)
    }

    fn remembering(&mut self, function: usize, arguments: Vec<Typed>, guess: &Type, top: &Term) -> (Term, Type) {
        let types = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let memo = self.store.memos.id(Remembered::Results { function, arguments: types, result: guess.clone() });
        let start = self.push_key(&arguments);
        let is_known = self.code.call(Primitive::Recall(memo), &[&start]);
        let mut found = Type::Never;
        let computed = self.block(|this| {
            let parameters = arguments.into_iter().map(|Typed { word, ty }| (this.code.new_cell(word), ty)).collect();
            let [length, goes_on, result, is_costly] = [0; 4].map(|zero| this.code.new_cell(Term::Const(zero)));
            this.code.is_costly = Some(is_costly);
            let mut chain = Chain {
                function,
                memo,
                parameters,
                arguments: Vec::new(),
                length,
                goes_on,
                result,
                guess: guess.clone(),
                found: Type::Never,
                passes_lists: false,
            };
            this.rounds(&mut chain, top);
            found = chain.found;
            this.code.call(Primitive::Remember(memo, guess.clone()), &[&start, &cell(result), &cell(is_costly)])
        });
        (self.code.bind(is_known.choose(register(Register::Spare), computed)), found)
    }

    fn rounds(&mut self, chain: &mut Chain, top: &Term) {
        let (mut statements, ()) = self.apart(|this| {
            let current = |(variable, ty): &(Var, Type)| ty.clone().of_word(this.code.bind(cell(*variable)));
            chain.arguments = chain.parameters.iter().map(current).collect();
            this.code.assign(chain.goes_on, Term::Const(0));
            this.inline(chain.function, chain.arguments.clone(), |this, body| this.tail(body, false, chain));
        });
        if self.code.allocations > 0 && !chain.passes_lists {
            statements.insert(0, release(top.clone()));
        }
        self.code.perform(Effect::Repeat(code::block(statements, cell(chain.goes_on))).into());
    }

    /// Gives the height that the key starts at.
    fn push_key(&mut self, arguments: &[Typed]) -> Term {
        let start = self.code.height();
        for Typed { word, ty } in arguments {
            match ty.is_scalar() {
                true => self.code.push(word.clone()),
                false => drop(self.code.call(Primitive::PushKey(ty.clone()), &[word])),
            }
        }
        start
    }

    /// Lowers an expression whose value is the call's result. The last operand of `and` or `or` must be a truth value.
    fn tail(&mut self, expr: &Expr, is_condition: bool, chain: &mut Chain) {
        match &expr.kind {
            ExprKind::If(arms, otherwise) => {
                self.each_arm(arms, otherwise, &mut |this, arm| this.tail(arm, is_condition, chain));
            }
            ExprKind::And(operands) => self.tail_of_chain(operands, false, chain),
            ExprKind::Or(operands) => self.tail_of_chain(operands, true, chain),
            // Only a function that gives truth values lets the check wait.
            ExprKind::Call(function, arguments)
                if *function == chain.function && (!is_condition || chain.guess == Type::Bool) =>
            {
                let arguments = self.exprs(arguments);
                if arguments.iter().zip(&chain.parameters).all(|(argument, parameter)| argument.ty.fits(&parameter.1)) {
                    return self.go_round(arguments, chain);
                }
                let value = self.call(*function, arguments);
                self.give(value, chain);
            }
            _ if is_condition => {
                let truth = self.condition(expr);
                let truth = Type::Bool.of_word(self.code.bind(truth));
                self.give(truth, chain);
            }
            _ => {
                let value = self.expr(expr);
                self.give(value, chain);
            }
        }
    }

    fn tail_of_chain(&mut self, operands: &[Expr], decisive: bool, chain: &mut Chain) {
        let [first, later @ ..] = operands else { unreachable!("a chain has operands") };
        if later.is_empty() {
            return self.tail(first, true, chain);
        }
        let condition = self.condition(first);
        self.nested((), |this| {
            this.either(condition, |this, holds| match holds == decisive {
                true => this.give(Type::Bool.of_word(Term::Const(decisive.into())), chain),
                false => this.tail_of_chain(later, decisive, chain),
            });
        });
    }

    fn give(&mut self, value: Typed, chain: &mut Chain) {
        // Where results have no type in common, the later ones fail.
        chain.found = chain.found.join(&value.ty.stored()).unwrap_or(chain.found.clone());
        let word = self.word_of(value, &chain.guess);
        self.code.assign(chain.result, word);
    }

    fn go_round(&mut self, arguments: Vec<Typed>, chain: &mut Chain) {
        for ((argument, before), (variable, _)) in arguments.iter().zip(&chain.arguments).zip(&chain.parameters) {
            chain.passes_lists |= !argument.ty.is_scalar() && argument.word != before.word;
            self.code.assign(*variable, argument.word.clone());
        }
        let typed = |(argument, (_, ty)): (Typed, &(Var, Type))| ty.clone().of_word(argument.word);
        let arguments: Vec<Typed> = arguments.into_iter().zip(&chain.parameters).map(typed).collect();
        self.code.update(chain.length, Operator::Add, Term::Const(1));
        self.code.assign(chain.goes_on, Term::Const(1));
        let is_costly = cell(self.code.is_costly.expect("the function remembers"));
        let is_due = self.is_landmark(&arguments).or(is_costly.or(cell(chain.length).at_least(MAX_TAIL_CALLS)));
        self.when(is_due, |this| {
            let start = this.push_key(&arguments);
            let is_known = this.code.call(Primitive::RecallInTail(chain.memo), &[&start, &cell(chain.length)]);
            this.code.assign(chain.result, register(Register::Spare));
            this.code.assign(chain.goes_on, is_known.negated());
        });
    }

    /// Of the cheap calls in tail position, only the *landmarks* are looked up and remembered. The arguments alone decide
    /// which those are, so two chains that have met find that out soon after.
    fn is_landmark(&mut self, arguments: &[Typed]) -> Term {
        let constant = |operator, term: Term, number| term.binary(operator, Term::Const(number));
        let mut hash = Term::Const(1);
        for Typed { word, ty } in arguments {
            let word = if ty.is_scalar() { word.clone() } else { self.code.length(word) };
            let low_bits = constant(Operator::BitAnd, hash.binary(Operator::Xor, word), (1 << 31) - 1);
            hash = constant(Operator::Shr, constant(Operator::Mul, low_bits, 0x9e37_79b1), 16);
        }
        constant(Operator::BitAnd, hash, (CALLS_PER_LANDMARK - 1) << 10).negated()
    }
}
