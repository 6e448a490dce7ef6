//! Steps as nested loops, and the fuel that bounds them.
//!
//! A loop pays for all its passes before the first, so its body holds no counter and a hopeless loop is given up at
//! once. A short loop is paid for by the one around it. Only a loop that may stop early pays as it goes.

use std::mem::{offset_of, replace};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, InstructionData, Opcode, Value};

use super::{Emitter, MEMORY, Number};
use crate::base::operations::Comparison::{Ge, Le};
use crate::flat::Step;
use crate::flat::jit::facts::Interval;
use crate::flat::jit::runner::{CELL_FUEL, Frame};

/// How often code may run in short loops that take no fuel themselves.
const FREE_REPEATS: u64 = 1 << 12;
/// More than the passes that any code makes for one cell, as each one outside the free repeats takes fuel.
pub(super) const MOST_PASSES: i128 = 2 * CELL_FUEL as i128;
/// Cranelift does not unroll, and the jump back is much of the time of a long loop with a light body.
const MOST_WORK_TO_UNROLL: u64 = 40;
const MOST_COPIES: usize = 4;
const UNROLLED_INSTRUCTIONS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    /// Every binding, in whichever order is fastest.
    All,
    /// In the language's order, until the body leaves the loop.
    UntilDecided,
}

/// Emits what is done with one item.
pub(super) type Body<'b, 'a> = &'b mut dyn FnMut(&mut Emitter<'a>, Number);

impl<'a> Emitter<'a> {
    /// Emits `body` so that it runs for each binding of the steps.
    pub(super) fn for_each(&mut self, steps: &[Step], visit: Visit, body: &mut dyn FnMut(&mut Self)) {
        let Some((step, rest)) = steps.split_first() else { return body(self) };
        self.nested(|emitter| match step {
            Step::If(condition) => emitter.skippable(|emitter, skip| {
                emitter.go_on_if(condition, true, skip);
                emitter.for_each(rest, visit, body);
            }),
            Step::Let(variable, value) => {
                let value = emitter.term(value);
                emitter.binding(*variable, value, |emitter| emitter.for_each(rest, visit, body));
            }
            Step::For(variable, source) => emitter.each_item(source, visit, &mut |emitter, item| {
                emitter.binding(*variable, item, |emitter| emitter.for_each(rest, visit, body));
            }),
        });
    }

    /// Emits code with a block that it can jump to in order to skip the rest of itself.
    pub(super) fn skippable(&mut self, emit: impl FnOnce(&mut Self, Block)) {
        let end = self.builder.create_block();
        self.scoped(|emitter| emit(emitter, end));
        self.flow_into(end);
    }

    /// Counts from `first` to `last` inclusive. The step is 1 or more.
    pub(super) fn count(&mut self, [first, last, step]: [&Number; 3], visit: Visit, body: Body<'_, 'a>) {
        self.skippable(|emitter, end| {
            emitter.go_on_when(first, Le, last, end);
            let (firsts, lasts, steps) = (emitter.bounds(first), emitter.bounds(last), emitter.bounds(step));
            let most_passes = (lasts.high - firsts.low).max(0) / steps.low.max(1) + 1;
            let later_passes = |emitter: &mut Self| {
                let span = emitter.ins().isub(last.value, first.value);
                emitter.ins().udiv(span, step.value)
            };
            emitter.repeat(first.value, most_passes, visit, later_passes, |emitter, value| {
                let item = emitter.unknown(value, Interval::new(firsts.low, lasts.high));
                emitter.assume(&item, Ge, first);
                emitter.assume(&item, Le, last);
                body(emitter, item);
                let next = emitter.ins().iadd(value, step.value);
                if lasts.high + steps.high <= Interval::ANY.high {
                    return (next, emitter.ins().icmp(IntCC::SignedLessThanOrEqual, next, last.value));
                }
                let left = emitter.ins().isub(last.value, value);
                (next, emitter.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, left, step.value))
            });
        });
    }

    /// A loop of one pass or more. A pass takes the state, and gives the next one and whether to go on.
    /// `later_passes` emits an unsigned bound on the passes after the first.
    pub(super) fn repeat(
        &mut self,
        start: Value,
        most_passes: i128,
        visit: Visit,
        later_passes: impl FnOnce(&mut Self) -> Value,
        mut pass: impl FnMut(&mut Self, Value) -> (Value, Value),
    ) {
        let is_short = most_passes * i128::from(self.repeats) <= FREE_REPEATS.into();
        // The body's work is known only once it is emitted, and is then written into this constant.
        let price = self.ins().iconst(I64, 0);
        if !is_short && visit == Visit::All {
            let (later, hopeless) = (later_passes(self), self.constant(CELL_FUEL));
            let later = self.ins().umin(later, hopeless.value);
            let passes = self.ins().iadd_imm_s(later, 1);
            let total = self.ins().imul(passes, price);
            self.take_fuel(total);
        }
        let (head, end) = (self.builder.create_block(), self.builder.create_block());
        let state = self.builder.append_block_param(head, I64);
        self.ins().jump(head, &[start.into()]);
        self.builder.switch_to_block(head);
        if !is_short && visit == Visit::UntilDecided {
            self.take_fuel(price);
        }
        let repeats = if is_short { self.repeats * most_passes as u64 } else { 1 };
        let outer = (replace(&mut self.work, 2), replace(&mut self.repeats, repeats));
        self.loops += 1;
        let (loops, instructions) = (self.loops, self.builder.func.dfg.num_insts());
        let (mut next, mut goes_on) = self.scoped(|emitter| pass(emitter, state));
        let work = self.work.min(CELL_FUEL as u64);
        let is_innermost = self.loops == loops;
        if is_innermost && !is_short && visit == Visit::All && work <= MOST_WORK_TO_UNROLL {
            let copies = UNROLLED_INSTRUCTIONS / (self.builder.func.dfg.num_insts() - instructions).max(1);
            for _ in 1..copies.min(MOST_COPIES) {
                self.unless_zero(goes_on, end);
                (next, goes_on) = self.scoped(|emitter| pass(emitter, next));
            }
        }
        self.ins().brif(goes_on, head, &[next.into()], end, &[]);
        self.builder.switch_to_block(end);

        (self.work, self.repeats) = outer;
        self.work += if is_short { work * most_passes as u64 } else { 8 };
        let graph = &mut self.builder.func.dfg;
        let constant = graph.value_def(price).unwrap_inst();
        graph.insts[constant] = InstructionData::UnaryImm { opcode: Opcode::Iconst, imm: (work as i64).into() };
    }

    pub(super) fn take_fuel(&mut self, amount: Value) {
        let frame = self.frame;
        let fuel = self.load(frame, offset_of!(Frame, fuel));
        let left = self.ins().isub(fuel, amount);
        self.ins().store(MEMORY, left, frame, offset_of!(Frame, fuel) as i32);
        self.require_fuel(left);
    }
}
