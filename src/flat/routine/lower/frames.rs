//! The locals of a function or a game, and the lazy names among them.

use super::code::{Statements, assignment, cell, register, word_at};
use super::positions::Named;
use super::{Input, Lowerer, Type, Typed};
use crate::base::operations::Comparison;
use crate::flat::routine::runtime::Register;
use crate::flat::{Term, Var};
use crate::ir::{Expr, Pattern, Slot};
use crate::position::Value;

pub(super) struct Frame {
    slots: Vec<Option<Typed>>,
    /// Whether a slot that the code does not bind is the interpreter's.
    is_interpreters: bool,
    /// What `self` stands for.
    pub game: Option<Named>,
    lazies: Vec<Lazy>,
    /// The lazy slots that are sure to be filled at this point.
    forced: Vec<Slot>,
    /// The cell that says up to where the lazy names need the scratch lists.
    pub floor: Option<Var>,
}

/// The cells of one lazy binding.
#[derive(Clone)]
struct Lazy {
    is_filled: Var,
    values: Vec<(Slot, Var)>,
}

impl Frame {
    pub(super) fn new(size: usize, values: impl IntoIterator<Item = Typed>, game: Option<Named>) -> Self {
        let mut slots: Vec<_> = values.into_iter().map(Some).collect();
        slots.resize(size, None);
        Self { slots, is_interpreters: false, game, lazies: Vec::new(), forced: Vec::new(), floor: None }
    }

    pub(super) fn of_interpreter(size: usize) -> Self {
        Self { is_interpreters: true, ..Self::new(size, [], None) }
    }

    /// What must come before the frame's code.
    pub(super) fn opening(&self) -> Statements {
        let cells = self.lazies.iter().map(|lazy| lazy.is_filled).chain(self.floor);
        cells.map(|variable| assignment(variable, Term::Const(0))).collect()
    }

    pub(super) fn forced_count(&self) -> usize {
        self.forced.len()
    }

    pub(super) fn forget_forced_since(&mut self, count: usize) {
        self.forced.drain(count..).for_each(|slot| self.slots[slot] = None);
    }
}

impl Lowerer<'_> {
    pub(super) fn in_frame<T>(&mut self, frame: Frame, lower: impl FnOnce(&mut Self) -> T) -> T {
        let place = self.code.place();
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = lower(self);
        self.code.prepend(place, std::mem::replace(&mut self.frame, outer).opening());
        result
    }

    pub(super) fn local(&mut self, slot: Slot) -> Typed {
        match &self.frame.slots[slot] {
            Some(typed) => typed.clone(),
            None if self.frame.is_interpreters => self.input(Input::Local(slot)),
            None => self.fail(),
        }
    }

    /// The code of the binding stands at each use that may be the first, and runs at most once.
    pub(super) fn lazy(&mut self, slot: Slot, (pattern, value): &(Pattern, Expr)) -> Typed {
        let is_given = self.frame.is_interpreters && !matches!(self.caller.frame[slot], Value::Unset);
        if is_given || self.frame.slots[slot].is_some() {
            return self.local(slot);
        }
        let Lazy { is_filled, values } = self.cells_of(pattern);
        let mut types = Vec::new();
        self.when(cell(is_filled).compare(Comparison::Eq, Term::Const(0)), |this| {
            let value = this.expr(value);
            this.bind_pattern(pattern, value);
            for &(slot, variable) in &values {
                let Typed { word, ty } = this.local(slot);
                this.code.assign(variable, word);
                types.push(ty);
            }
            this.code.assign(is_filled, Term::Const(1));
            if !types.iter().all(Type::is_scalar) {
                let floor = *this.frame.floor.get_or_insert_with(|| this.code.variable());
                this.code.assign(floor, register(Register::Top));
            }
        });
        for ((slot, variable), ty) in values.into_iter().zip(types) {
            self.frame.slots[slot] = Some(ty.of_word(self.code.bind(cell(variable))));
            self.frame.forced.push(slot);
        }
        self.local(slot)
    }

    fn cells_of(&mut self, pattern: &Pattern) -> Lazy {
        let slots = pattern.slots();
        if let Some(lazy) = self.frame.lazies.iter().find(|lazy| lazy.values[0].0 == slots[0]) {
            return lazy.clone();
        }
        let values = slots.into_iter().map(|slot| (slot, self.code.variable())).collect();
        let lazy = Lazy { is_filled: self.code.variable(), values };
        self.frame.lazies.push(lazy.clone());
        lazy
    }

    pub(super) fn bind_pattern(&mut self, pattern: &Pattern, value: Typed) {
        let parts = match pattern {
            Pattern::Slot(slot) => return self.frame.slots[*slot] = Some(value),
            Pattern::Tuple(parts, _) => parts,
        };
        let list = self.stored(value);
        let can_fit = match &list.ty {
            Type::Tuple(elements) => elements.len() == parts.len(),
            other => other.is_list(),
        };
        if !can_fit {
            let failed = self.fail();
            return pattern.slots().into_iter().for_each(|slot| self.frame.slots[slot] = Some(failed.clone()));
        }
        let len = self.code.length(&list.word);
        self.code.require(len.compare(Comparison::Eq, Term::Const(parts.len() as i64)));
        for (place, part) in parts.iter().enumerate() {
            let word = self.code.bind(word_at(&list.word, Term::Const(place as i64)));
            self.bind_pattern(part, list.ty.element(place).clone().of_word(word));
        }
    }
}
