//! Reads of the grid and writes of the marks: the only accesses whose addresses the rules compute.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, MEMORY, Number};
use crate::base::operations::Comparison::{Ge, Lt};
use crate::flat::word;

impl Emitter<'_> {
    /// Goes on if the position is in the box. One that is both negative and beyond it may go to either block.
    pub(super) fn go_on_inside(&mut self, at: &[Number], negative: Block, beyond: Block) {
        for (coordinate, size) in at.iter().zip(self.sizes.clone()) {
            self.go_on_against(coordinate, Ge, 0, negative);
            self.go_on_when(coordinate, Lt, &size, beyond);
        }
    }

    /// The position must be in the box.
    pub(super) fn read_word(&mut self, at: &[Number]) -> Value {
        let mut stride = self.ins().iconst(I64, size_of::<u32>() as i64);
        let mut offsets = Vec::new();
        for (axis, coordinate) in at.iter().enumerate().rev() {
            offsets.push((coordinate.form.newest_symbol(), self.ins().imul(coordinate.value, stride)));
            let size = self.sizes[axis].value;
            stride = self.ins().imul(stride, size);
        }
        // What changes least often is added first, so that it can be moved out of the inner loops.
        offsets.sort_by_key(|offset| offset.0);
        let address = offsets.into_iter().fold(self.grid().words, |address, offset| self.ins().iadd(address, offset.1));
        self.ins().load(I32, MEMORY, address, 0)
    }

    pub(super) fn go_on_with_value(&mut self, word: Value, otherwise: Block) {
        let is_value = self.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, word, 0);
        self.unless_zero(is_value, otherwise);
    }

    pub(super) fn go_on_with_mark(&mut self, word: Value, otherwise: Block) {
        let is_mark = self.ins().icmp_imm_s(IntCC::SignedLessThan, word, 0);
        self.unless_zero(is_mark, otherwise);
    }

    /// A larger value cannot change a mex that a grid can hold.
    pub(super) fn go_on_below_limit(&mut self, value: Value, otherwise: Block) {
        let is_below = self.ins().icmp_imm_s(IntCC::UnsignedLessThan, value, i64::from(word::VALUE_LIMIT));
        self.unless_zero(is_below, otherwise);
    }

    /// The value must be below the limit.
    pub(super) fn mark(&mut self, value: Value) {
        let (marks, stamp) = (self.grid().marks, self.grid().stamp);
        let address = self.ins().iadd(marks, value);
        self.ins().istore8(MEMORY, stamp, address, 0);
    }
}
