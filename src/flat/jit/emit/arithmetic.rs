//! The operators, with a check wherever the facts do not rule a failure out.
//!
//! Overflow is detected with plain instructions, as Cranelift's flagged ones are not on all its targets.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Emitter, Number};
use crate::base::operations::{Comparison, Operator};
use crate::flat::jit::facts::{Form, Interval};
use crate::flat::jit::shims::{self, Shim};

impl Emitter<'_> {
    pub(super) fn binary(&mut self, operator: Operator, a: &Number, b: &Number) -> Number {
        if let (Some(a), Some(b)) = (a.form.as_constant(), b.form.as_constant())
            && let Ok(result) = operator.apply(a, b)
        {
            return self.constant(result);
        }
        match operator {
            Operator::Add => self.add(a, 1, b),
            Operator::Sub => self.add(a, -1, b),
            Operator::Mul => self.multiply(a, b),
            Operator::Div | Operator::Rem => self.divide(operator, a, b),
            Operator::Pow => self.power(a, b),
            Operator::Shl => self.shift_left(a, b),
            Operator::Shr => self.shift_right(a, b),
            Operator::BitAnd | Operator::BitOr | Operator::Xor => self.bitwise(operator, a, b),
        }
    }

    /// `sign` is 1 or -1.
    fn add(&mut self, a: &Number, sign: i64, b: &Number) -> Number {
        let value = if sign > 0 { self.ins().iadd(a.value, b.value) } else { self.ins().isub(a.value, b.value) };
        let form = Form::sum(0, &[(1, &a.form), (sign, &b.form)]);
        let may_overflow = !form.as_ref().is_some_and(|form| self.facts.bounds(form).within(Interval::ANY));
        if may_overflow && self.bounds(b).low >= 0 {
            let direction = if sign > 0 { IntCC::SignedGreaterThanOrEqual } else { IntCC::SignedLessThanOrEqual };
            let fits = self.ins().icmp(direction, value, a.value);
            self.unless_zero(fits, self.give_up);
        } else if may_overflow {
            // An addition overflows if the sum's sign differs from that of both addends.
            let (sum, addend) = if sign > 0 { (value, a.value) } else { (a.value, value) };
            let (first, second) = (self.ins().bxor(sum, addend), self.ins().bxor(sum, b.value));
            let both = self.ins().band(first, second);
            let fits = self.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, both, 0);
            self.unless_zero(fits, self.give_up);
        }
        self.affine_or(value, form, Interval::ANY)
    }

    fn affine_or(&mut self, value: Value, form: Option<Form>, interval: Interval) -> Number {
        Number { value, form: form.unwrap_or_else(|| self.facts.symbol(interval)) }
    }

    fn multiply(&mut self, a: &Number, b: &Number) -> Number {
        let value = self.ins().imul(a.value, b.value);
        let mut interval = self.bounds(a).times(self.bounds(b));
        if a.value == b.value {
            interval.low = interval.low.max(0);
        }
        if !interval.within(Interval::ANY) {
            let (high, sign) = (self.ins().smulhi(a.value, b.value), self.ins().sshr_imm_s(value, 63));
            let fits = self.ins().icmp(IntCC::Equal, high, sign);
            self.unless_zero(fits, self.give_up);
        }
        let scaled = |factor: &Number, other: &Number| Form::sum(0, &[(factor.form.as_constant()?, &other.form)]);
        self.affine_or(value, scaled(a, b).or_else(|| scaled(b, a)), interval)
    }

    fn divide(&mut self, operator: Operator, a: &Number, b: &Number) -> Number {
        if self.bounds(b).low >= 0 {
            self.require(b, Comparison::Ge, 1);
            return self.divide_by_positive(operator, a, b);
        }
        let (unusual, join) = (self.builder.create_block(), self.builder.create_block());
        let result = self.builder.declare_var(I64);
        let usual = self.scoped(|emitter| {
            emitter.go_on_against(b, Comparison::Ge, 1, unusual);
            emitter.divide_by_positive(operator, a, b)
        });
        self.builder.def_var(result, usual.value);
        self.jump(join);
        self.switch_to_cold(unusual);
        let shim: Shim = if operator == Operator::Div { shims::div } else { shims::rem };
        let called = self.call(shim, 8, &[a, b], Interval::ANY);
        self.builder.def_var(result, called.value);
        self.flow_into(join);
        let most = self.bounds(if operator == Operator::Div { a } else { b }).magnitude();
        let value = self.builder.use_var(result);
        self.unknown(value, Interval::new(-most, most))
    }

    fn divide_by_positive(&mut self, operator: Operator, a: &Number, b: &Number) -> Number {
        let (dividends, divisors) = (self.bounds(a), self.bounds(b));
        if operator == Operator::Div {
            let quotient = self.floor_quotient(a, b);
            return self.as_quotient(quotient, a, divisors);
        }
        let value = match b.form.as_constant() {
            Some(divisor) if divisor > 0 && divisor.count_ones() == 1 => self.ins().band_imm_s(a.value, divisor - 1),
            Some(_) => {
                let quotient = self.floor_quotient(a, b);
                self.remainder(a, b, quotient)
            }
            None => self.divide_by_unknown(Operator::Rem, a, b),
        };
        let remainder = self.unknown(value, Interval::new(0, divisors.high - 1));
        self.assume(&remainder, Comparison::Lt, b);
        if dividends.low >= 0 {
            self.assume(&remainder, Comparison::Le, a);
        }
        remainder
    }

    /// `b` is 1 or more.
    pub(super) fn floor_quotient(&mut self, a: &Number, b: &Number) -> Value {
        let (dividends, divisor) = (self.bounds(a), b.form.as_constant());
        match divisor {
            Some(divisor) if divisor.count_ones() == 1 => {
                return self.ins().sshr_imm_s(a.value, i64::from(divisor.trailing_zeros()));
            }
            // Below 2^32, a reciprocal that is rounded up to 64 bits is exact.
            Some(divisor @ 2..0x1_0000_0000) if dividends.within(Interval::WORD) => {
                let reciprocal = self.constant((u64::MAX / divisor as u64 + 1) as i64);
                return self.ins().umulhi(a.value, reciprocal.value);
            }
            Some(_) => self.work += 4,
            None => return self.divide_by_unknown(Operator::Div, a, b),
        }
        self.wide_quotient(a, b)
    }

    fn remainder(&mut self, a: &Number, b: &Number, quotient: Value) -> Value {
        let multiple = self.ins().imul(quotient, b.value);
        self.ins().isub(a.value, multiple)
    }

    /// Most numbers are small, and a division of 32 bits takes half as long or less.
    fn divide_by_unknown(&mut self, operator: Operator, a: &Number, b: &Number) -> Value {
        self.work += 16;
        if self.bounds(a).join(self.bounds(b)).within(Interval::WORD) {
            return self.divide_narrowly(operator, a, b);
        }
        let (wide, join, result) =
            (self.builder.create_block(), self.builder.create_block(), self.builder.declare_var(I64));
        let both = self.ins().bor(a.value, b.value);
        let high = self.ins().ushr_imm_s(both, 32);
        let is_narrow = self.ins().icmp_imm_s(IntCC::Equal, high, 0);
        self.unless_zero(is_narrow, wide);
        let narrow = self.divide_narrowly(operator, a, b);
        self.builder.def_var(result, narrow);
        self.jump(join);
        self.switch_to_cold(wide);
        let quotient = self.wide_quotient(a, b);
        let value = if operator == Operator::Div { quotient } else { self.remainder(a, b, quotient) };
        self.builder.def_var(result, value);
        self.flow_into(join);
        self.builder.use_var(result)
    }

    fn divide_narrowly(&mut self, operator: Operator, a: &Number, b: &Number) -> Value {
        let [a, b] = [a, b].map(|number| self.ins().ireduce(I32, number.value));
        let result = if operator == Operator::Div { self.ins().udiv(a, b) } else { self.ins().urem(a, b) };
        self.ins().uextend(I64, result)
    }

    fn wide_quotient(&mut self, a: &Number, b: &Number) -> Value {
        if self.bounds(a).low >= 0 {
            return self.ins().udiv(a.value, b.value);
        }
        // Rounding down commutes with flipping every bit.
        let sign = self.ins().sshr_imm_s(a.value, 63);
        let flipped = self.ins().bxor(a.value, sign);
        let quotient = self.ins().udiv(flipped, b.value);
        self.ins().bxor(quotient, sign)
    }

    /// What is known of `a` divided by a positive number and rounded down.
    fn as_quotient(&mut self, value: Value, a: &Number, divisors: Interval) -> Number {
        let (dividends, least, most) = (self.bounds(a), divisors.low.max(1), divisors.high.max(1));
        let ends =
            [dividends.low, dividends.high].into_iter().flat_map(|end| [least, most].map(|by| end.div_euclid(by)));
        let quotient = self.unknown(value, Interval::around(ends));
        if let Ok(divisor) = i64::try_from(least) {
            if least == most || dividends.low >= 0 {
                self.facts.assume(0, &[(1, &a.form), (-divisor, &quotient.form)]);
            }
            if least == most {
                self.facts.assume(divisor - 1, &[(divisor, &quotient.form), (-1, &a.form)]);
            }
        }
        quotient
    }

    fn power(&mut self, base: &Number, exponent: &Number) -> Number {
        match (base.form.as_constant(), exponent.form.as_constant()) {
            (_, Some(exponent @ 1..=8)) => (1..exponent).fold(base.clone(), |power, _| self.multiply(&power, base)),
            (Some(2), _) => {
                let one = self.constant(1);
                self.shift_left(&one, exponent)
            }
            _ => {
                let low = if self.bounds(base).low >= 0 { self.bounds(base).low.min(1) } else { Interval::ANY.low };
                self.call(shims::pow, 32, &[base, exponent], Interval::new(low, Interval::ANY.high))
            }
        }
    }

    /// The shift as one that the processor does not wrap, and the powers of two that it stands for.
    fn shift_amount(&mut self, by: &Number) -> (Value, Interval) {
        self.require(by, Comparison::Ge, 0);
        let Interval { low, high } = self.bounds(by);
        let most = self.constant(63);
        let value = if high > 63 { self.ins().umin(by.value, most.value) } else { by.value };
        (value, Interval::new(1 << low.clamp(0, 63), 1 << high.clamp(0, 63)))
    }

    fn shift_left(&mut self, a: &Number, by: &Number) -> Number {
        if let Some(by @ 0..63) = by.form.as_constant() {
            let factor = self.constant(1 << by);
            return self.multiply(a, &factor);
        }
        if let Some(a @ 1..) = a.form.as_constant() {
            self.require(by, Comparison::Lt, a.leading_zeros().into());
        }
        let (amount, factors) = self.shift_amount(by);
        let (value, interval) = (self.ins().ishl(a.value, amount), self.bounds(a).times(factors));
        if self.bounds(by).high > 63 || !interval.within(Interval::ANY) {
            // Only 0 can be shifted past 63, which is what comparing with 0 instead of the way back allows.
            let (back, zero) = (self.ins().sshr(value, amount), self.constant(0));
            let in_range = self.ins().icmp_imm_s(IntCC::SignedLessThan, by.value, 64);
            let back = self.ins().select(in_range, back, zero.value);
            let fits = self.ins().icmp(IntCC::Equal, back, a.value);
            self.unless_zero(fits, self.give_up);
        }
        self.unknown(value, interval)
    }

    fn shift_right(&mut self, a: &Number, by: &Number) -> Number {
        let (amount, divisors) = self.shift_amount(by);
        let value = self.ins().sshr(a.value, amount);
        self.as_quotient(value, a, divisors)
    }

    pub(super) fn bitwise(&mut self, operator: Operator, a: &Number, b: &Number) -> Number {
        let value = match operator {
            Operator::BitAnd => self.ins().band(a.value, b.value),
            Operator::BitOr => self.ins().bor(a.value, b.value),
            _ => self.ins().bxor(a.value, b.value),
        };
        let operands = [(a, self.bounds(a)), (b, self.bounds(b))];
        let masks = operands.iter().filter(|operand| operator == Operator::BitAnd && operand.1.low >= 0);
        let interval = match masks.clone().map(|mask| mask.1.high).min() {
            Some(high) => Interval::new(0, high),
            None => same_width(operands[0].1.join(operands[1].1)),
        };
        let result = self.unknown(value, interval);
        masks.for_each(|mask| self.assume(&result, Comparison::Le, mask.0));
        result
    }
}

/// The numbers that take no more bits than these do.
pub(super) fn same_width(numbers: Interval) -> Interval {
    let limit = ((numbers.high.max(!numbers.low).max(0) + 1) as u128).next_power_of_two() as i128;
    Interval::new(if numbers.low < 0 { -limit } else { 0 }, limit - 1)
}
