//! The parts that misère play meets, as numbered nodes, and their options.

use std::ops::Range;

use crate::base::problem::{Fallible, Problem};
use crate::engine::common::{
    Advice, Context, EngineFault, Excess, Outlook, OwnedPart, PartIds, cycle_error, is_far, is_vast,
};
use crate::engine::thresholds::{FIRST_JUDGEMENT_STEPS, MANY_OPTIONS, STEPS_PER_OPTION};
use crate::engine::value::ClosedForm;
use crate::ir::faults::Misuse;
use crate::position::{Flow, Keep, Part, Rules};

pub(super) struct Graph<'a> {
    pub context: &'a Context,
    pub rules: &'a mut dyn Rules,
    parts: &'a mut PartIds,
    /// Set once this question has met a part that is far out.
    watch: Option<Watch>,
}

struct Watch {
    part: OwnedPart,
    first_step: u64,
    /// After how many steps the part is next judged.
    due: u64,
}

/// The options of one part, with repeats.
#[derive(Default)]
pub(super) struct Options {
    /// The parts of every option, each with its copies.
    pub terms: Vec<(u32, u64)>,
    spans: Vec<Range<usize>>,
}

impl Options {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[(u32, u64)]> + Clone {
        self.spans.iter().map(|span| &self.terms[span.clone()])
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(context: &'a Context, rules: &'a mut dyn Rules, parts: &'a mut PartIds) -> Self {
        Self { context, rules, parts, watch: None }
    }

    pub(super) fn node(&mut self, part: Part) -> Fallible<u32> {
        Ok(self.parts.id(part, &self.context.budget)?)
    }

    pub(super) fn part(&self, node: u32) -> OwnedPart {
        self.parts.get(node)
    }

    pub(super) fn options(&mut self, node: u32) -> Fallible<Options> {
        let from = self.parts.get(node);
        let game = from.part().instance;
        if game.loopy || game.may_win {
            return Err(Misuse::NotForMisere { game: game.name.clone(), is_loopy: game.loopy }.into());
        }
        self.look_ahead(from.part())?;
        let mut most = if is_vast(from.part(), &self.context.budget) { MANY_OPTIONS } else { u64::MAX };
        loop {
            if let Some(options) = self.list(from.part(), most)? {
                return Ok(options);
            }
            if let Some(excess) = self.outlook().excess_of_options(from.part(), most)? {
                return Err(self.refusal(from.part(), excess));
            }
            most = most.saturating_mul(4);
        }
    }

    /// `None` if there are `most` or more.
    fn list(&mut self, from: Part, most: u64) -> Fallible<Option<Options>> {
        let budget = &self.context.budget;
        let mut options = Options::default();
        let flow = self.rules.options(from, Keep::Legal, &mut |option| {
            let start = options.terms.len();
            budget.spend(STEPS_PER_OPTION)?;
            budget.reserve(&mut options.terms, option.len())?;
            budget.reserve(&mut options.spans, 1)?;
            for (part, copies) in option.terms() {
                options.terms.push((self.parts.id(part, budget)?, copies as u64));
            }
            options.spans.push(start..options.terms.len());
            Ok(if (options.spans.len() as u64) < most { Flow::Continue(()) } else { Flow::Break(()) })
        })?;
        Ok(flow.is_continue().then_some(options))
    }

    fn outlook(&mut self) -> Outlook<'_> {
        Outlook { context: self.context, rules: self.rules }
    }

    /// Refuses to go on if that is hopeless.
    fn look_ahead(&mut self, part: Part) -> Fallible<()> {
        let budget = &self.context.budget;
        if is_far(part, budget) {
            if let Some(excess) = self.outlook().proven_excess(part)? {
                return Err(self.refusal(part, excess));
            }
            let watch = || Watch { part: OwnedPart::of(part), first_step: budget.steps(), due: FIRST_JUDGEMENT_STEPS };
            self.watch.get_or_insert_with(watch);
        }
        let Some(watch) = self.watch.as_mut().filter(|watch| budget.steps() - watch.first_step >= watch.due) else {
            return Ok(());
        };
        let steps = budget.steps() - watch.first_step;
        watch.due = steps.saturating_mul(4);
        let watched = OwnedPart::of(watch.part.part());
        let excess = self.outlook().likely_excess(watched.part(), steps / 4)?;
        excess.map_or(Ok(()), |excess| Err(self.refusal(watched.part(), excess)))
    }

    #[cold]
    fn refusal(&self, part: Part, excess: Excess) -> Problem {
        let Context { config, shapes, budget } = self.context;
        let analysis = shapes.read(part.instance, 0, budget).ok().flatten();
        let has_closed_form = analysis.as_ref().and_then(ClosedForm::of).is_some();
        let advice = if config.plain && has_closed_form { Advice::DefaultEngine } else { Advice::MiserePattern };
        EngineFault::OutOfReach { part: part.to_string(), excess, advice: vec![advice] }.into()
    }

    pub(super) fn cycle_through(&self, cycle: &[u32]) -> Problem {
        cycle_error(self.part(cycle[0]).part().instance, cycle, |&node| self.part(node).part().to_string())
    }
}
