//! The misère value and the genus of a sum.

use super::forms::Genus;
use super::labels::{Labeller, LoneValue};
use super::plain::{PlainSearch, WholeSums};
use crate::base::problem::Fallible;
use crate::position::Position;

pub(super) struct Sums<'a> {
    pub labeller: Labeller<'a>,
    /// Present for the plain engine, which uses nothing else.
    pub whole_sums: Option<&'a mut WholeSums>,
}

impl Sums<'_> {
    /// 1 with no options, and otherwise the mex over the options of the whole sum.
    pub(super) fn value(&mut self, position: &Position) -> Fallible<u64> {
        match position.single().filter(|_| self.whole_sums.is_none()) {
            Some(part) => Ok(self.labeller.of_part::<LoneValue>(part)?.0),
            None => Ok(self.genus(position)?.misere_value(0)),
        }
    }

    pub(super) fn genus(&mut self, position: &Position) -> Fallible<Genus> {
        if let Some(known) = &mut self.whole_sums {
            return PlainSearch { graph: &mut self.labeller.graph, known }.genus(position);
        }
        let sum = self.labeller.forms_of(position)?;
        Ok(self.labeller.labels.forms.genus(&sum, &self.labeller.graph.context.budget)?)
    }
}
