//! Marks the value of each option.
//!
//! The careful way takes the parts of a sum one at a time, and gathers the marks of those that have no value. A sum
//! of a fixed number of this game's positions tries a quick way first: load them all, and test their OR once.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::loops::Visit;
use super::{Emitter, MAX_NESTING, Number, TOO_LARGE};
use crate::base::operations::Comparison::{Ge, Ne};
use crate::base::operations::Sizes;
use crate::flat::jit::facts::Interval;
use crate::flat::jit::runner::Frame;
use crate::flat::jit::{shims, splits};
use crate::flat::{FlatRule, Piece, Target, Term, word};

/// A part or a star whose terms are evaluated.
enum Part {
    Position { other: Option<usize>, at: Vec<Number>, copies: Number },
    Star(Number),
}

/// A sum so far.
#[derive(Clone, Copy)]
struct Sum {
    xor: Variable,
    /// The OR of the words that are not values.
    marks: Variable,
}

impl Emitter<'_> {
    pub(super) fn rule(&mut self, rule: &FlatRule) {
        self.for_each(&rule.steps, Visit::All, &mut |emitter| match &rule.target {
            Target::Sum(pieces) => emitter.option(pieces),
            Target::ManyHeaps { .. } => emitter.refuse(TOO_LARGE),
            Target::Heaps { count, sizes, .. } if *count > MAX_NESTING && *sizes != Sizes::Equal => {
                emitter.refuse(TOO_LARGE);
            }
            Target::Heaps { total, count, sizes } => {
                let (steps, pieces) = splits::as_loops(total, *count, *sizes, emitter.grid().game.variables);
                emitter.for_each(&steps, Visit::All, &mut |emitter| emitter.option(&pieces));
            }
        });
    }

    fn option(&mut self, pieces: &[Piece]) {
        let is_fixed =
            |piece: &Piece| matches!(piece, Piece::Star(_) | Piece::Part { other: None, copies: Term::Const(1..), .. });
        self.work += 2;
        self.skippable(|emitter, next| {
            if !pieces.iter().all(is_fixed) {
                return emitter.mark_carefully(next, |emitter, sum| emitter.add_pieces(pieces, sum));
            }
            let parts: Vec<Part> = pieces.iter().filter_map(|piece| emitter.part(piece)).collect();
            let careful = emitter.builder.create_block();
            emitter.scoped(|emitter| emitter.mark_quickly(&parts, careful, next));
            emitter.jump(next);
            emitter.coldly(careful, |emitter| match &parts[..] {
                [Part::Position { at, .. }] => emitter.skip_or_ask_for(at, next),
                _ => emitter
                    .mark_carefully(next, |emitter, sum| parts.iter().for_each(|part| emitter.add_part(part, sum))),
            });
        });
    }

    fn coldly(&mut self, block: Block, emit: impl FnOnce(&mut Self)) {
        self.builder.switch_to_block(block);
        self.coldly_from(block, emit);
    }

    /// `None` for a piece that is not one part.
    fn part(&mut self, piece: &Piece) -> Option<Part> {
        self.work += 2;
        match piece {
            Piece::Part { other, coordinates, copies } => {
                if other.is_none() && coordinates.len() != self.grid().game.coordinates {
                    self.refuse("a move has the wrong number of coordinates");
                    return None;
                }
                let (at, copies) = (self.terms(coordinates), self.term(copies));
                self.require(&copies, Ge, 0);
                Some(Part::Position { other: *other, at, copies })
            }
            Piece::Star(size) => Some(Part::Star(self.term(size))),
            Piece::Each(..) => None,
        }
    }

    fn mark_quickly(&mut self, parts: &[Part], careful: Block, next: Block) {
        // A negative coordinate settles the matter, unless another part's `where` has yet to be seen not to fail.
        let negative = if parts.len() == 1 || self.grid().game.exists.is_none() { next } else { careful };
        for part in parts {
            match part {
                Part::Position { at, .. } => self.go_on_inside(at, negative, careful),
                Part::Star(size) => self.go_on_against(size, Ge, 0, negative),
            }
        }
        let (mut xor, mut any) = (self.ins().iconst(I32, 0), self.ins().iconst(I32, 0));
        for part in parts {
            if let Part::Position { at, copies, .. } = part {
                let word = self.read_word(at);
                any = self.ins().bor(any, word);
                if copies.form.as_constant().is_some_and(|copies| copies % 2 == 1) {
                    xor = self.ins().bxor(xor, word);
                }
            }
        }
        self.go_on_with_value(any, careful);
        let mut xor = self.ins().uextend(I64, xor);
        for part in parts {
            if let Part::Star(size) = part {
                xor = self.ins().bxor(xor, size.value);
            }
        }
        if parts.iter().any(|part| matches!(part, Part::Star(_))) {
            self.go_on_below_limit(xor, next);
        }
        self.mark(xor);
    }

    /// For an option of one position, with no negative coordinate, that has no value in the grid.
    fn skip_or_ask_for(&mut self, at: &[Number], next: Block) {
        let unready = self.builder.create_block();
        if self.grid().game.exists.is_some() || self.grid().game.wins.is_some() {
            self.scoped(|emitter| {
                emitter.go_on_inside(at, next, unready);
                let word = emitter.read_word(at);
                let is_unready = emitter.ins().band_imm_s(word, i64::from(word::UNREADY_BIT));
                // A value that another thread has just written must be read again, and not skipped.
                emitter.go_on_with_mark(word, unready);
                emitter.ins().brif(is_unready, unready, &[], next, &[]);
            });
        } else {
            self.jump(unready);
        }
        self.builder.switch_to_block(unready);
        at.iter().for_each(|coordinate| self.go_on_against(coordinate, Ge, 0, next));
        self.note_needed(at, next);
        self.finish_with(word::UNKNOWN);
        // The caller ends the option with a jump, which needs a block to be in.
        let unreachable = self.builder.create_block();
        self.builder.switch_to_block(unreachable);
    }

    fn mark_carefully(&mut self, next: Block, add_parts: impl FnOnce(&mut Self, Sum)) {
        let sum = Sum { xor: self.accumulator(0), marks: self.accumulator(0) };
        add_parts(self, sum);
        let [unusual, unready, usual] = std::array::from_fn(|_| self.builder.create_block());
        let (xor, marks) = (self.builder.use_var(sum.xor), self.builder.use_var(sum.marks));
        self.ins().brif(marks, unusual, &[], usual, &[]);
        // An absent part makes it no move. A winning part does not excuse the others, which may fail.
        self.switch_to_cold(unusual);
        let kinds = self.ins().band_imm_s(marks, i64::from(word::ABSENT_BIT | word::UNREADY_BIT));
        let must_wait = self.ins().icmp_imm_s(IntCC::Equal, kinds, i64::from(word::UNREADY_BIT));
        self.ins().brif(must_wait, unready, &[], next, &[]);
        self.switch_to_cold(unready);
        self.finish_with(word::UNKNOWN);
        self.builder.switch_to_block(usual);
        self.go_on_below_limit(xor, next);
        self.mark(xor);
    }

    fn add_pieces(&mut self, pieces: &[Piece], sum: Sum) {
        for piece in pieces {
            if let Piece::Each(steps, pieces) = piece {
                self.nested(|emitter| {
                    emitter.for_each(steps, Visit::All, &mut |emitter| emitter.add_pieces(pieces, sum))
                });
            } else if let Some(part) = self.part(piece) {
                self.add_part(&part, sum);
            }
        }
    }

    fn add_part(&mut self, part: &Part, sum: Sum) {
        self.work += 4;
        self.skippable(|emitter, done| {
            let absent = emitter.builder.create_block();
            match part {
                Part::Star(size) => {
                    emitter.go_on_against(size, Ge, 0, absent);
                    emitter.add_value(sum, size.value, None);
                    emitter.jump(done);
                }
                Part::Position { other, at, copies } => {
                    emitter.go_on_against(copies, Ne, 0, done);
                    at.iter().for_each(|coordinate| emitter.go_on_against(coordinate, Ge, 0, absent));
                    match other {
                        Some(other) => emitter.add_foreign(*other, at, copies, sum),
                        None => emitter.add_own(at, copies, sum, absent, done),
                    }
                    emitter.jump(done);
                }
            }
            emitter.switch_to_cold(absent);
            let mark = emitter.constant(word::ABSENT.into());
            emitter.add_mark(sum, mark.value);
        });
    }

    fn add_foreign(&mut self, other: usize, at: &[Number], copies: &Number, sum: Sum) {
        let (other, [address, count]) = (self.constant(other as i64), self.on_stack(at));
        let value = self.call(shims::other_game, 128, &[&other, &address, &count], Interval::ANY);
        let mark = self.load(self.frame, offset_of!(Frame, foreign_mark));
        self.add_value(sum, value.value, Some(copies));
        self.add_mark(sum, mark);
    }

    fn add_own(&mut self, at: &[Number], copies: &Number, sum: Sum, absent: Block, done: Block) {
        let (marked, unready) = (self.builder.create_block(), self.builder.create_block());
        let word = self.scoped(|emitter| {
            emitter.go_on_inside(at, absent, unready);
            emitter.read_word(at)
        });
        let wide = self.ins().uextend(I64, word);
        self.go_on_with_value(word, marked);
        self.add_value(sum, wide, Some(copies));
        self.jump(done);
        self.coldly(marked, |emitter| {
            let (is_unready, ready) =
                (emitter.ins().band_imm_s(wide, i64::from(word::UNREADY_BIT)), emitter.builder.create_block());
            emitter.ins().brif(is_unready, unready, &[], ready, &[]);
            emitter.builder.switch_to_block(ready);
            emitter.add_mark(sum, wide);
            emitter.jump(done);
            emitter.switch_to_cold(unready);
            emitter.note_needed(at, absent);
            let mark = emitter.constant(word::UNKNOWN.into());
            emitter.add_mark(sum, mark.value);
        });
    }

    /// Tests the `where` on the spot, so that the box need not grow for a position that does not exist.
    fn note_needed(&mut self, at: &[Number], absent: Block) {
        if let Some(exists) = &self.grid().game.exists {
            let own = std::mem::replace(&mut self.variables, at.iter().cloned().map(Some).collect());
            self.go_on_if(exists, true, absent);
            self.variables = own;
        }
        let needed = self.load(self.frame, offset_of!(Frame, needed));
        self.store_all(at, needed);
    }

    fn add_value(&mut self, sum: Sum, mut value: Value, copies: Option<&Number>) {
        if let Some(copies) = copies {
            let parity = self.ins().band_imm_s(copies.value, 1);
            value = self.ins().imul(value, parity);
        }
        let before = self.builder.use_var(sum.xor);
        let after = self.ins().bxor(before, value);
        self.builder.def_var(sum.xor, after);
    }

    fn add_mark(&mut self, sum: Sum, mark: Value) {
        let before = self.builder.use_var(sum.marks);
        let after = self.ins().bor(before, mark);
        self.builder.def_var(sum.marks, after);
    }
}
