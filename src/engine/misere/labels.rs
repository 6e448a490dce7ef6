//! The two things that a part is labelled with: its form, which serves in any sum, or just its value when alone.
//!
//! In a subtraction game every heap of value 0 that has a move has one to the value 1 (Ferguson's pairing). So each
//! heap equals the Nim heap of its normal value in misère play too, and `take L..=R` keeps its closed form.

use std::rc::Rc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::forms::{Form, Forms, mex};
use super::repeats::{LAST_SEARCHED, Repeat};
use super::search::{Labelling, Marks};
use crate::base::problem::Fallible;
use crate::engine::common::PartGraph;
use crate::engine::value::ClosedForm;
use crate::position::{Part, Position};
use crate::shape::Analysis;

/// Each form in a sum once, with its number of copies.
pub(super) type FormSum = Vec<(Form, u64)>;

/// The misère value of a part with nothing beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LoneValue(pub u64);

/// What is kept from one question to the next.
#[derive(Default)]
pub(super) struct Labels {
    pub forms: Forms,
    of_forms: LabelsOfKind<Form>,
    of_lone_values: LabelsOfKind<LoneValue>,
    /// For each game whose shape has been read.
    closed_forms: HashMap<usize, Option<Rc<ClosedForm>>>,
}

pub(super) struct LabelsOfKind<L> {
    marks: Marks<L>,
    /// For each game that was asked about a large heap.
    repeats: HashMap<usize, Option<Repeat>>,
}

impl<L> Default for LabelsOfKind<L> {
    fn default() -> Self {
        Self { marks: Marks::default(), repeats: HashMap::new() }
    }
}

/// A label of parts that depends only on the labels of their options.
pub(super) trait PartLabel: Copy + Eq {
    fn among(labels: &mut Labels) -> &mut LabelsOfKind<Self>;
    fn of_nim_heap(size: u64, forms: &Forms) -> Self;
    fn from_options(labeller: &mut Labeller, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>>;
}

pub(super) struct Labeller<'a> {
    pub graph: PartGraph<'a>,
    pub labels: &'a mut Labels,
}

impl<'g, L: PartLabel> Labelling<'g, L> for Labeller<'g> {
    fn graph(&self) -> &PartGraph<'g> {
        &self.graph
    }

    fn marks(&mut self) -> &mut Marks<L> {
        &mut L::among(self.labels).marks
    }

    fn attempt(&mut self, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<L>> {
        match self.without_search(self.graph.part(node).part())? {
            Some(label) => Ok(Some(label)),
            None => L::from_options(self, node, waiting),
        }
    }
}

impl Labeller<'_> {
    pub(super) fn of_part<L: PartLabel>(&mut self, part: Part) -> Fallible<L> {
        if let Some(label) = self.without_search(part)? {
            return Ok(label);
        }
        let node = self.graph.node(part)?;
        self.label(node)
    }

    pub(super) fn forms_of(&mut self, position: &Position) -> Fallible<FormSum> {
        let budget = &self.graph.context.budget;
        let mut sum = FormSum::new();
        budget.reserve(&mut sum, position.len())?;
        for (part, copies) in position.terms() {
            budget.spend(1)?;
            sum.push((self.of_part(part)?, copies as u64));
        }
        sum.sort_unstable();
        sum.dedup_by(|next, kept| {
            let total = kept.1.checked_add(next.1).filter(|_| kept.0 == next.0);
            total.inspect(|&total| kept.1 = total).is_some()
        });
        Ok(sum)
    }

    pub(super) fn closed_form(&mut self, part: Part) -> Fallible<Option<Rc<ClosedForm>>> {
        let game = part.instance;
        if let Some(known) = self.labels.closed_forms.get(&game.id) {
            return Ok(known.clone());
        }
        let closed_form = if part.is_star() {
            Some(ClosedForm::nim())
        } else if game.may_win || game.dimensions != 1 {
            None
        } else {
            let Some(analysis) = self.analysis(part)? else { return Ok(None) };
            ClosedForm::of(&analysis)
        };
        Ok(self.labels.closed_forms.entry(game.id).or_insert(closed_form.map(Rc::new)).clone())
    }

    /// Only a large heap depends on the shape for an answer.
    fn analysis(&mut self, part: Part) -> Fallible<Option<Rc<Analysis>>> {
        let context = self.graph.context;
        Ok(match part.at {
            [LAST_SEARCHED..=i64::MAX] => context.shapes.insist(part, self.graph.rules, &context.budget)?,
            _ => context.shapes.read(part.instance, 0, &context.budget)?,
        })
    }

    pub(super) fn without_search<L: PartLabel>(&mut self, part: Part) -> Fallible<Option<L>> {
        if let Some(size) = self.closed_form(part)?.and_then(|form| form.get(part.at[0] as u64)?.number()) {
            return Ok(Some(L::of_nim_heap(size, &self.labels.forms)));
        }
        let &[heap @ LAST_SEARCHED..=i64::MAX] = part.at else { return Ok(None) };
        let repeat = match L::among(self.labels).repeats.get(&part.instance.id) {
            Some(&known) => known,
            None => {
                let Some(analysis) = self.analysis(part)? else { return Ok(None) };
                Repeat::find(&analysis, |heap| self.of_part::<L>(Part { at: &[heap], ..part }))?
            }
        };
        L::among(self.labels).repeats.insert(part.instance.id, repeat);
        repeat.and_then(|repeat| repeat.reduce(heap)).map(|heap| self.of_part(Part { at: &[heap], ..part })).transpose()
    }
}

impl PartLabel for Form {
    fn among(labels: &mut Labels) -> &mut LabelsOfKind<Self> {
        &mut labels.of_forms
    }

    fn of_nim_heap(size: u64, forms: &Forms) -> Self {
        forms.nim_heap(size)
    }

    fn from_options(labeller: &mut Labeller, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        let budget = &labeller.graph.context.budget;
        let options = labeller.graph.options(node)?;
        let Labels { forms, of_forms: LabelsOfKind { marks, .. }, .. } = labeller.labels;
        if !marks.cover(&options, waiting, budget)? {
            return Ok(None);
        }
        let mut sums = Vec::new();
        budget.reserve(&mut sums, options.iter().len())?;
        for option in options.iter() {
            let terms = option.iter().filter_map(|&(part, copies)| Some((*marks.get(part)?, copies)));
            sums.push(forms.total(&terms.collect::<SmallVec<[_; 4]>>(), budget)?);
        }
        Ok(Some(forms.with_options(&sums, budget)?))
    }
}

impl PartLabel for LoneValue {
    fn among(labels: &mut Labels) -> &mut LabelsOfKind<Self> {
        &mut labels.of_lone_values
    }

    fn of_nim_heap(size: u64, _: &Forms) -> Self {
        Self(if size < 2 { size ^ 1 } else { size })
    }

    fn from_options(labeller: &mut Labeller, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>> {
        const OF_NOTHING: u64 = 1;
        let budget = &labeller.graph.context.budget;
        let options = labeller.graph.options(node)?;
        if options.iter().any(|option| !matches!(option, [] | [(_, 1)])) {
            let form: Form = labeller.label(node)?;
            return Ok(Some(Self(labeller.labels.forms.misere_value(&[(form, 1)], budget)?)));
        }
        let marks = &labeller.labels.of_lone_values.marks;
        if !marks.cover(&options, waiting, budget)? {
            return Ok(None);
        }
        let value = |option: &[(u32, u64)]| match option.first() {
            Some(&(part, _)) => marks.get(part).map(|value| value.0),
            None => Some(OF_NOTHING),
        };
        let count = options.iter().len();
        Ok(Some(Self(if count == 0 { OF_NOTHING } else { mex(count, options.iter().filter_map(value)) })))
    }
}
