//! The number functions. Any of them can be called through a shim; the cases here are faster, or know more of the result.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};

use super::{Emitter, Number};
use crate::base::operations::Comparison::{Ge, Gt, Le, Lt};
use crate::flat::jit::facts::Interval;
use crate::flat::jit::shims;
use crate::ir::builtin::{NumberFunction, Results};

impl Emitter<'_> {
    /// Missing arguments are 0.
    pub(super) fn function(&mut self, function: NumberFunction, arguments: Vec<Number>) -> Number {
        let mut arguments = arguments.into_iter();
        let [a, b, c] = &std::array::from_fn(|_| arguments.next().unwrap_or_else(|| self.constant(0)));
        let highest_bit = self.bounds(a).high.max(1).ilog2().into();
        match function {
            NumberFunction::Min | NumberFunction::Max => self.extreme(function == NumberFunction::Min, a, b),
            NumberFunction::Abs => {
                self.require(a, Gt, i64::MIN);
                let value = self.ins().iabs(a.value);
                self.unknown(value, Interval::new(0, self.bounds(a).magnitude()))
            }
            NumberFunction::Isqrt => self.square_root(a),
            NumberFunction::Ilog2 => {
                self.require(a, Ge, 1);
                let zeros = self.ins().clz(a.value);
                let value = self.ins().bxor_imm_s(zeros, 63);
                self.unknown(value, Interval::new(0, highest_bit))
            }
            NumberFunction::Popcount => {
                self.require(a, Ge, 0);
                let value = self.ins().popcnt(a.value);
                let ones = self.unknown(value, Interval::new(0, highest_bit + 1));
                self.assume(&ones, Le, a);
                ones
            }
            NumberFunction::Ctz => {
                self.require(a, Ge, 1);
                let value = self.ins().ctz(a.value);
                self.unknown(value, Interval::new(0, highest_bit))
            }
            NumberFunction::Gcd => {
                let most = self.bounds(a).join(self.bounds(b)).magnitude();
                let cost = 32 + 4 * u64::from(most.max(1).ilog2());
                self.call(shims::of_function(function), cost, &[a, b], Interval::new(0, most))
            }
            NumberFunction::Powmod => {
                let power = self.call_function(function, [a, b, c]);
                self.assume(&power, Lt, c);
                power
            }
            NumberFunction::IsPrime => self.call(shims::is_prime, function.cost(), &[a], Interval::TRUTH),
            _ => self.call_function(function, [a, b, c]),
        }
    }

    fn call_function(&mut self, function: NumberFunction, arguments: [&Number; 3]) -> Number {
        let results = match function.results() {
            Results::Any => Interval::ANY,
            Results::Natural => Interval::NATURAL,
            Results::Truth => Interval::TRUTH,
        };
        self.call(shims::of_function(function), function.cost(), &arguments, results)
    }

    fn extreme(&mut self, least: bool, a: &Number, b: &Number) -> Number {
        let order = if least { Le } else { Ge };
        if let Some((winner, _)) = [(a, b), (b, a)].into_iter().find(|pair| self.proves(pair.0, order, pair.1)) {
            return winner.clone();
        }
        let value = if least { self.ins().smin(a.value, b.value) } else { self.ins().smax(a.value, b.value) };
        let result = self.unknown(value, self.bounds(a).join(self.bounds(b)));
        self.assume(&result, order, a);
        self.assume(&result, order, b);
        result
    }

    fn square_root(&mut self, a: &Number) -> Number {
        self.require(a, Ge, 0);
        self.work += NumberFunction::Isqrt.cost();
        let most = self.bounds(a).high.max(0);
        let real = self.ins().fcvt_from_sint(F64, a.value);
        let real_root = self.ins().sqrt(real);
        let mut value = self.ins().fcvt_to_sint_sat(I64, real_root);
        if most >= 1 << 52 {
            // Rounding can then carry a root up to the next whole number, but never down past one.
            let square = self.ins().imul(value, value);
            let too_large = self.ins().icmp(IntCC::UnsignedGreaterThan, square, a.value);
            let excess = self.ins().uextend(I64, too_large);
            value = self.ins().isub(value, excess);
        }
        let root = self.unknown(value, Interval::new(0, most.isqrt()));
        self.assume(&root, Le, a);
        root
    }
}
