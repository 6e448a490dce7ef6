//! A depth-first search with an explicit stack, which labels each node once its options are labelled.

use std::ops::Range;

use hashbrown::HashMap;

use super::State;
use super::repeats::Repeat;
use crate::base::problem::{ErrorKind, Fallible, Problem};
use crate::engine::Engine;
use crate::engine::common::cycle::cycle_error;
use crate::ir::faults::Misuse;
use crate::position::{Flow, Keep, Part};

/// A low estimate of what a searched part takes.
const BYTES_PER_PART: u64 = 32;
/// How many new parts are looked at, once one is met that has more smaller heaps than would fit in memory.
const PARTS_FROM_HUGE: usize = 1 << 22;

/// What a search finds out about each node.
pub(super) trait Label: Clone {
    fn marks(state: &mut State) -> &mut Marks<Self>;

    /// Gives the label, or else adds the unlabelled options to `waiting`.
    fn attempt(engine: &mut Engine, node: u32, waiting: &mut Vec<u32>) -> Fallible<Option<Self>>;
}

#[derive(Clone)]
enum Mark<L> {
    Unseen,
    /// On the line of play that is being searched.
    Open,
    Done(L),
}

pub(super) struct Marks<L> {
    marks: Vec<Mark<L>>,
    /// For each heap game that was asked about a large heap.
    pub(super) repeats: HashMap<usize, Option<Repeat>>,
}

impl<L> Default for Marks<L> {
    fn default() -> Self {
        Self { marks: Vec::new(), repeats: HashMap::new() }
    }
}

impl<L> Marks<L> {
    pub(super) fn get(&self, node: u32) -> Option<&L> {
        if let Some(Mark::Done(label)) = self.marks.get(node as usize) { Some(label) } else { None }
    }

    fn is_open(&self, node: u32) -> bool {
        matches!(self.marks.get(node as usize), Some(Mark::Open))
    }
}

/// The options of one part, with repeats.
#[derive(Default)]
pub(super) struct Options {
    /// The parts of every option, each with its copies.
    pub(super) terms: Vec<(u32, u64)>,
    spans: Vec<Range<usize>>,
}

impl Options {
    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[(u32, u64)]> + Clone {
        self.spans.iter().map(|span| &self.terms[span.clone()])
    }
}

impl Engine {
    /// Options are generated again on the way back, as keeping them would take a quadratic amount of memory.
    pub(super) fn label<L: Label>(&mut self, root: u32) -> Fallible<L> {
        if let Some(label) = L::marks(&mut self.misere).get(root) {
            return Ok(label.clone());
        }
        let (mut stack, mut waiting) = (vec![(root, false)], Vec::new());
        let budget = &self.budget.clone();
        loop {
            let top = stack.len() - 1;
            let node = stack[top].0;
            budget.spend(16)?;
            if L::marks(&mut self.misere).get(node).is_some() {
                stack.pop();
            } else if let Some(label) = L::attempt(self, node, &mut waiting)? {
                self.mark(node, Mark::Done(label.clone()))?;
                if top == 0 {
                    return Ok(label);
                }
                stack.pop();
            } else {
                self.mark::<L>(node, Mark::Open)?;
                stack[top].1 = true;
                if let Some(&again) = waiting.iter().find(|&&option| L::marks(&mut self.misere).is_open(option)) {
                    let line = stack.iter().filter(|entry| entry.1).map(|entry| entry.0);
                    return Err(self.cycle_through(&line.skip_while(|&node| node != again).collect::<Vec<_>>()));
                }
                self.budget.reserve(&mut stack, waiting.len())?;
                stack.extend(waiting.drain(..).map(|option| (option, false)));
            }
        }
    }

    fn mark<L: Label>(&mut self, node: u32, mark: Mark<L>) -> Fallible<()> {
        let marks = &mut L::marks(&mut self.misere).marks;
        let missing = (node as usize + 1).saturating_sub(marks.len());
        self.budget.reserve(marks, missing)?;
        marks.resize(marks.len() + missing, Mark::Unseen);
        marks[node as usize] = mark;
        Ok(())
    }

    /// Adds the parts of these options that have no label yet to `waiting`, and tells whether there were none.
    pub(super) fn are_labelled<L: Label>(&mut self, options: &Options, waiting: &mut Vec<u32>) -> Fallible<bool> {
        let marks = L::marks(&mut self.misere);
        self.budget.reserve(waiting, options.terms.len())?;
        waiting.extend(options.terms.iter().map(|term| term.0).filter(|&part| marks.get(part).is_none()));
        Ok(waiting.is_empty())
    }

    pub(super) fn options_of(&mut self, node: u32) -> Fallible<Options> {
        let Self { misere: State { parts, allowance, .. }, interp, budget, .. } = self;
        let from = parts.get(node, interp.world());
        require_misere(from.part())?;
        let huge = (budget.max_memory() / BYTES_PER_PART) as i64;
        if allowance.is_none() && from.part().at.iter().any(|&number| number > huge) {
            *allowance = Some((parts.len() + PARTS_FROM_HUGE, node));
        }
        let (most_parts, huge_node) = allowance.unwrap_or((usize::MAX, node));
        let mut options = Options::default();
        let listing = interp.options(from.part(), Keep::Legal, &mut |option| {
            let start = options.terms.len();
            budget.reserve(&mut options.terms, option.len())?;
            budget.reserve(&mut options.spans, 1)?;
            for (part, copies) in option.terms() {
                options.terms.push((parts.id(part, budget)?, copies as u64));
            }
            options.spans.push(start..options.terms.len());
            Ok(if parts.len() > most_parts { Flow::Break(()) } else { Flow::Continue(()) })
        })?;
        if listing.is_break() { Err(too_large(parts.get(huge_node, interp.world()).part())) } else { Ok(options) }
    }

    fn cycle_through(&self, cycle: &[u32]) -> Problem {
        let world = self.interp.world();
        let part = |node: &u32| self.misere.parts.get(*node, world);
        cycle_error(world, part(&cycle[0]).part().instance, cycle, |node| part(node).part().to_string())
    }
}

fn require_misere(part: Part) -> Fallible<()> {
    if !part.instance.loopy && !part.instance.may_win {
        return Ok(());
    }
    Err(Misuse::NotForMisere { game: part.instance.name.to_string(), is_loopy: part.instance.loopy }.into())
}

fn too_large(part: Part) -> Problem {
    Problem::new(ErrorKind::Limit, format!("`{part}` is too large to search in misère play"))
        .hint("look for a pattern in smaller positions with `misere table` or `misere period`")
}
