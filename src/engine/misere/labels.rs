//! The two things that a part is labelled with: its form, which serves in any sum, or just its value when alone.

use smallvec::SmallVec;

use super::State;
use super::forms::{Form, mex};
use super::search::{Label, Marks};
use crate::base::problem::Fallible;
use crate::engine::Engine;
use crate::position::Part;

/// A label of parts that depends only on the labels of their options.
pub(super) trait PartLabel: Label + Copy + Eq {
    fn of_nim_heap(state: &State, size: u64) -> Self;
}

/// The misère value of a part with nothing beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LoneValue(pub(super) u64);

impl Engine {
    pub(super) fn label_of_part<L: PartLabel>(&mut self, part: Part) -> Fallible<L> {
        if let Some(label) = self.label_without_search(part)? {
            return Ok(label);
        }
        let node = self.misere.parts.id(part, &self.budget)?;
        self.label(node)
    }

    fn shortcut<L: PartLabel>(&mut self, node: u32) -> Fallible<Option<L>> {
        let part = self.misere.parts.get(node, self.interp.world());
        self.label_without_search(part.part())
    }
}

impl Label for Form {
    fn marks(state: &mut State) -> &mut Marks<Self> {
        &mut state.part_forms
    }

    fn attempt(engine: &mut Engine, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        if let Some(form) = engine.shortcut(node)? {
            return Ok(Some(form));
        }
        let options = engine.options_of(node)?;
        if !engine.are_labelled::<Self>(&options, waiting)? {
            return Ok(None);
        }
        let State { forms, part_forms, .. } = &mut engine.misere;
        let mut sums = Vec::new();
        engine.budget.reserve(&mut sums, options.iter().len())?;
        for option in options.iter() {
            let terms = option.iter().filter_map(|&(part, copies)| Some((*part_forms.get(part)?, copies)));
            sums.push(forms.total(&terms.collect::<SmallVec<[_; 4]>>(), &engine.budget)?);
        }
        Ok(Some(forms.with_options(&sums, &engine.budget)?))
    }
}

impl PartLabel for Form {
    fn of_nim_heap(state: &State, size: u64) -> Self {
        state.forms.nim_heap(size)
    }
}

impl Label for LoneValue {
    fn marks(state: &mut State) -> &mut Marks<Self> {
        &mut state.lone_values
    }

    fn attempt(engine: &mut Engine, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        const OF_NOTHING: u64 = 1;
        if let Some(value) = engine.shortcut(node)? {
            return Ok(Some(value));
        }
        let options = engine.options_of(node)?;
        if options.iter().any(|option| !matches!(option, [] | [(_, 1)])) {
            let form: Form = engine.label(node)?;
            return Ok(Some(Self(engine.misere.forms.misere_value(&[(form, 1)], &engine.budget)?)));
        }
        if !engine.are_labelled::<Self>(&options, waiting)? {
            return Ok(None);
        }
        let value = |option: &[(u32, u64)]| match option.first() {
            Some(&(part, _)) => engine.misere.lone_values.get(part).map(|value| value.0),
            None => Some(OF_NOTHING),
        };
        let count = options.iter().len();
        Ok(Some(Self(if count == 0 { OF_NOTHING } else { mex(count, options.iter().filter_map(value)) })))
    }
}

impl PartLabel for LoneValue {
    fn of_nim_heap(_: &State, size: u64) -> Self {
        Self(if size < 2 { size ^ 1 } else { size })
    }
}
