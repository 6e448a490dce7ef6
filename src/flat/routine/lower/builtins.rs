//! Calls of built-ins. One with no case here is left to the interpreter's own code for it.

use super::{Lowerer, Type, Typed};
use crate::base::sequence::Sequence;
use crate::flat::Term;
use crate::flat::routine::form::Primitive;
use crate::ir::Expr;
use crate::ir::builtin::{Builtin, Gives, ListFunction, TextFunction};
use crate::ir::kinds::{LIST, NUMBER, POSITION, TEXT, TRUTH};

/// The type that the table of built-ins leads one to expect. A result of another type makes the code fail.
pub(super) fn expected_result(builtin: Builtin, first_argument: &Type) -> Option<Type> {
    let list_of = |element: Type| Type::List(element.into()).if_shallow();
    match builtin.gives()? {
        Gives::One(NUMBER) => Some(Type::Int),
        Gives::One(TRUTH) => Some(Type::Bool),
        Gives::One(TEXT) => Some(Type::Text),
        Gives::ListOf(POSITION) => list_of(Type::Position),
        Gives::ListOf(LIST) if first_argument.is_list() => list_of(first_argument.stored()),
        Gives::ListOf(LIST) => list_of(Type::numbers()),
        Gives::ListOf(_) => Some(Type::numbers()),
        Gives::Same => Some(first_argument.stored()),
        Gives::One(_) | Gives::Element => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], call: &Expr) -> Typed {
        use ListFunction::*;
        let first = &arguments[0];
        match builtin {
            Builtin::Number(function) => {
                let numbers = arguments.iter().map(|argument| self.int(argument)).collect();
                let ty = if function.gives_truth() { Type::Bool } else { Type::Int };
                ty.of_word(self.code.bind(Term::Function(function, numbers)))
            }
            Builtin::Fold(fold) => self.fold(fold, first),
            Builtin::Ask(question) => self.ask(question, first, call.span),
            Builtin::Star => self.position(|this| this.add_position(call, None)),
            Builtin::OfPeriod(_) => self.fail(),
            Builtin::Powers => match self.int(first) {
                Term::Const(base @ 2..) => Type::Sequence(Sequence::Powers(base)).of_word(Term::Const(0)),
                _ => self.fail(),
            },
            Builtin::List(Replace | Remove | Reversed | Upto) => self.list(|this| this.push_all(call)),
            Builtin::List(function @ (Sorted | Set)) => {
                let list = self.expr(first);
                self.sorted(list, function == Set)
            }
            Builtin::List(Mex) => {
                let list = self.expr(first);
                let list = self.word_of(list, &Type::numbers());
                Type::Int.of_word(self.code.make(Primitive::Mex, &[&list]))
            }
            Builtin::List(Digits) => {
                let number = self.int(first);
                let base = arguments.get(1).map_or(Term::Const(10), |base| self.int(base));
                Type::numbers().of_word(self.code.make(Primitive::Digits, &[&number, &base]))
            }
            Builtin::List(function @ (Divisors | PrimeFactors)) => {
                let number = self.int(first);
                let primitive = if function == Divisors { Primitive::Divisors } else { Primitive::PrimeFactors };
                Type::numbers().of_word(self.code.make(primitive, &[&number]))
            }
            Builtin::Text(TextFunction::Chars) => {
                let text = self.expr(first);
                Type::numbers().of_word(self.word_of(text, &Type::Text))
            }
            _ => self.interpreted(builtin, arguments),
        }
    }

    pub(super) fn sorted(&mut self, list: Typed, drops_repeats: bool) -> Typed {
        let list = self.stored(list);
        let Type::List(element) = &list.ty else { return self.fail() };
        if !element.is_ordered() {
            return self.fail();
        }
        let sorted = self.code.make(Primitive::Sort { element: (**element).clone(), drops_repeats }, &[&list.word]);
        list.ty.of_word(sorted)
    }

    fn interpreted(&mut self, builtin: Builtin, arguments: &[Expr]) -> Typed {
        let values = self.exprs(arguments);
        let Some(result) = expected_result(builtin, &values[0].ty) else { return self.fail() };
        let start = self.code.height();
        let mut arguments = Vec::new();
        for Typed { word, ty } in values {
            self.code.push(word);
            arguments.push(ty);
        }
        self.code.note_cost();
        result.clone().of_word(self.code.make(Primitive::Builtin { builtin, arguments, result }, &[&start]))
    }
}
