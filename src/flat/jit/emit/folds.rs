//! Sums, extremes and quantifiers over the bindings of some steps.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;

use super::arithmetic::same_width;
use super::loops::{MOST_PASSES, Visit};
use super::{Emitter, Number};
use crate::base::operations::Operator;
use crate::flat::jit::facts::Interval;
use crate::flat::{Fold, Source, Step, Term};
use crate::ir::builtin::NumberFunction;

impl Emitter<'_> {
    pub(super) fn fold(&mut self, fold: Fold, steps: &[Step], item: &Term) -> Number {
        self.scoped(|emitter| match fold {
            Fold::Sum => emitter.sum(steps, item),
            Fold::Xor => emitter.xor(steps, item),
            Fold::Min | Fold::Max => emitter.extreme_item(fold == Fold::Min, steps, item),
            Fold::Any | Fold::All => emitter.quantifier(fold == Fold::Any, steps, item),
        })
    }

    pub(super) fn accumulator(&mut self, start: i64) -> Variable {
        let (variable, start) = (self.builder.declare_var(I64), self.constant(start));
        self.builder.def_var(variable, start.value);
        variable
    }

    fn read(&mut self, accumulator: Variable, interval: Interval) -> Number {
        let value = self.builder.use_var(accumulator);
        self.unknown(value, interval)
    }

    fn sum(&mut self, steps: &[Step], item: &Term) -> Number {
        let reordered = steps.iter().any(|step| matches!(step, Step::For(_, Source::Digits(..) | Source::Divisors(_))));
        let (total, total_size, mut totals) = (self.accumulator(0), self.accumulator(0), Interval::ANY);
        self.for_each(steps, Visit::All, &mut |emitter| {
            let item = emitter.term(item);
            let items = emitter.bounds(&item);
            totals = items.times(Interval::new(0, MOST_PASSES));
            if reordered && items.low < 0 && !totals.within(Interval::ANY) {
                // Whether a sum of both signs overflows depends on the order, unless the sum of the sizes fits.
                let size = emitter.function(NumberFunction::Abs, vec![item.clone()]);
                emitter.add_to(total_size, Interval::NATURAL, &size);
            }
            emitter.add_to(total, totals, &item);
        });
        self.read(total, totals)
    }

    fn add_to(&mut self, total: Variable, totals: Interval, item: &Number) {
        let before = self.read(total, totals);
        let after = self.binary(Operator::Add, &before, item);
        self.builder.def_var(total, after.value);
    }

    fn xor(&mut self, steps: &[Step], item: &Term) -> Number {
        let (total, mut items) = (self.accumulator(0), Interval::ANY);
        self.for_each(steps, Visit::All, &mut |emitter| {
            let (item, before) = (emitter.term(item), emitter.builder.use_var(total));
            let after = emitter.ins().bxor(before, item.value);
            emitter.builder.def_var(total, after);
            items = emitter.bounds(&item);
        });
        self.read(total, same_width(items))
    }

    fn extreme_item(&mut self, least: bool, steps: &[Step], item: &Term) -> Number {
        let best = self.accumulator(if least { i64::MAX } else { i64::MIN });
        let (found, mut items) = (self.accumulator(0), Interval::ANY);
        self.for_each(steps, Visit::All, &mut |emitter| {
            let (item, before, yes) = (emitter.term(item), emitter.builder.use_var(best), emitter.constant(1));
            let after =
                if least { emitter.ins().smin(before, item.value) } else { emitter.ins().smax(before, item.value) };
            emitter.builder.def_var(best, after);
            emitter.builder.def_var(found, yes.value);
            items = emitter.bounds(&item);
        });
        let found = self.builder.use_var(found);
        self.unless_zero(found, self.give_up);
        self.read(best, items)
    }

    /// An item whose truth is `decisive` ends the search with that result.
    fn quantifier(&mut self, decisive: bool, steps: &[Step], item: &Term) -> Number {
        let result = self.accumulator(decisive.into());
        self.skippable(|emitter, decided| {
            emitter.for_each(steps, Visit::UntilDecided, &mut |emitter| emitter.go_on_if(item, !decisive, decided));
            let undecided = emitter.constant((!decisive).into());
            emitter.builder.def_var(result, undecided.value);
        });
        self.read(result, Interval::TRUTH)
    }
}
