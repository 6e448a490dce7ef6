//! What a `for` runs over. Ranges and digits are counted inline, and everything else is an array.

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::{InstBuilder, Value};

use super::loops::{Body, Visit};
use super::{Emitter, Number};
use crate::base::operations::Comparison::{Ge, Le, Lt};
use crate::base::operations::Operator;
use crate::flat::Source;
use crate::flat::jit::facts::Interval;
use crate::flat::jit::runner::Frame;
use crate::flat::jit::shims::{self, Shim};

/// More than any list that a shim makes.
const MOST_ITEMS: i128 = 1 << 32;

impl<'a> Emitter<'a> {
    pub(super) fn each_item(&mut self, source: &Source, visit: Visit, body: Body<'_, 'a>) {
        match source {
            Source::Range { first, last, step } => {
                let [first, last, step] = [first, last, step].map(|term| self.term(term));
                self.require(&step, Ge, 1);
                self.count([&first, &last, &step], visit, body);
            }
            Source::List(list) => {
                let (items, count) = (self.keep(list.clone()), self.constant(list.len() as i64));
                let interval = Interval::around(list.iter().map(|&item| item.into()));
                self.each_in_array(items.value, &count, interval, visit, body);
            }
            Source::Terms(terms) => {
                let numbers = self.terms(terms);
                let interval = numbers.iter().fold(Interval::EMPTY, |all, number| all.join(self.bounds(number)));
                let [items, count] = self.on_stack(&numbers);
                self.each_in_array(items.value, &count, interval, visit, body);
            }
            Source::UpTo(sequence, bound) => {
                let (sequence, bound) = (self.keep(Arc::new([*sequence])), self.term(bound));
                self.each_made(shims::members_up_to, [&sequence, &bound], (1, &bound), visit, body);
            }
            Source::Digits(number, base) => {
                let (number, base) = (self.term(number), self.term(base));
                match visit {
                    Visit::All => self.each_digit_from_the_right(&number, &base, body),
                    Visit::UntilDecided => self.each_made(shims::digits, [&number, &base], (0, &number), visit, body),
                }
            }
            Source::Divisors(number) => {
                let (number, ascending) = (self.term(number), self.constant((visit == Visit::UntilDecided).into()));
                self.each_made(shims::divisors, [&number, &ascending], (1, &number), visit, body);
            }
            Source::PrimeFactors(number) => {
                let number = self.term(number);
                self.each_made(shims::prime_factors, [&number, &number], (2, &number), visit, body);
            }
        }
    }

    fn each_in_array(&mut self, items: Value, count: &Number, interval: Interval, visit: Visit, body: Body<'_, 'a>) {
        let (zero, one) = (self.constant(0), self.constant(1));
        let last = self.binary(Operator::Sub, count, &one);
        self.count([&zero, &last, &one], visit, &mut |emitter, index| {
            let value = emitter.item(items, index.value);
            let item = emitter.unknown(value, interval);
            body(emitter, item);
        });
    }

    /// Runs over the list that a shim makes, whose items are from `least` to `most`.
    fn each_made(
        &mut self,
        shim: Shim,
        [a, b]: [&Number; 2],
        (least, most): (i128, &Number),
        visit: Visit,
        body: Body<'_, 'a>,
    ) {
        let list = self.constant(self.emitted.lists as i64);
        self.emitted.lists += 1;
        let count = self.call(shim, 128, &[&list, a, b], Interval::new(0, MOST_ITEMS));
        let items = self.load(self.frame, offset_of!(Frame, items));
        self.each_in_array(items, &count, Interval::new(least, self.bounds(most).high), visit, &mut |emitter, item| {
            emitter.assume(&item, Le, most);
            body(emitter, item);
        });
    }

    fn each_digit_from_the_right(&mut self, number: &Number, base: &Number, body: Body<'_, 'a>) {
        self.require(number, Ge, 0);
        self.require(base, Ge, 2);
        let (most, bases) = (self.bounds(number).high, self.bounds(base));
        let later_digits = most.max(1).ilog(bases.low.max(2));
        let later_passes = |emitter: &mut Self| emitter.constant(later_digits.into()).value;
        self.repeat(number.value, (later_digits + 1).into(), Visit::All, later_passes, |emitter, rest| {
            let rest = emitter.unknown(rest, Interval::new(0, most));
            let next = emitter.floor_quotient(&rest, base);
            let multiple = emitter.ins().imul(next, base.value);
            let value = emitter.ins().isub(rest.value, multiple);
            let digit = emitter.unknown(value, Interval::new(0, most));
            emitter.assume(&digit, Le, number);
            emitter.assume(&digit, Lt, base);
            body(emitter, digit);
            (next, next)
        });
    }
}
