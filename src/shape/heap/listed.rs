//! Lists the options of a rule that applies to only a few heaps, whatever its terms are.

use std::ops::ControlFlow::Continue;

use super::Holes;
use super::groups::Group;
use super::rest::Rest;
use crate::base::operations::Sizes;
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatRule, Piece, Target};
use crate::shape::{Leaves, Run};

/// One option of one heap.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Listed {
    pub heap: u64,
    /// Ascending and below the heap. They may be empty heaps, but none is a hole.
    pub parts: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Listing {
    pub options: Vec<Listed>,
    /// Splits in every way are too many to list, so they are groups for one heap each.
    pub splits: Vec<Group>,
}

impl Listing {
    /// `None` if a term fails, or a move leads to anything but smaller heaps.
    pub(super) fn add(&mut self, rule: &FlatRule, heaps: Run, holes: &Holes, evaluator: &mut Evaluator) -> Option<()> {
        let split = Rest::of(&rule.target).filter(|rest| rest.ways[0].leaves > Leaves::One);
        for heap in (heaps.first..=heaps.last).filter(|&heap| holes.get(heap).is_none()) {
            evaluator.variables[0] = heap.try_into().ok()?;
            let _ = evaluator.each(&rule.steps, &mut |evaluator| {
                evaluator.budget().spend(1).ok()?;
                match &split {
                    Some(rest) => self.add_split(heap, rest, evaluator),
                    None => self.add_option(heap, &rule.target, holes, evaluator),
                }
                .map(Continue)
            })?;
        }
        Some(())
    }

    fn add_split(&mut self, heap: u64, rest: &Rest, evaluator: &mut Evaluator) -> Option<()> {
        if let Ok(size) = u64::try_from(evaluator.term(&rest.size)?) {
            let amount = heap.checked_sub(size)?;
            let amounts = Run::new(amount, amount);
            self.splits.push(Group { heaps: Run::new(heap, heap), amounts, leaving: rest.ways[0], source: None });
        }
        Some(())
    }

    fn add_option(&mut self, heap: u64, target: &Target, holes: &Holes, evaluator: &mut Evaluator) -> Option<()> {
        let mut parts = Vec::new();
        match target {
            Target::Sum(pieces) => add_pieces(pieces, &mut parts, evaluator)?,
            Target::Heaps { total, count, sizes } if *count < 2 || *sizes == Sizes::Equal => {
                let total = evaluator.term(total)?;
                let size = total.checked_div(*count as i64).unwrap_or(0);
                if size * *count as i64 != total || *count > 0 && size < 1 {
                    return Some(());
                }
                parts.resize(*count, size);
            }
            _ => return None,
        }
        if heap == 0 && parts.is_empty() || parts.iter().any(|&part| part >= heap as i64) {
            return None;
        }
        let playable = |&part: &i64| u64::try_from(part).ok().filter(|&part| holes.get(part).is_none());
        if let Some(mut parts) = parts.iter().map(playable).collect::<Option<Vec<_>>>() {
            parts.sort_unstable();
            self.options.push(Listed { heap, parts });
        }
        Some(())
    }
}

fn add_pieces(pieces: &[Piece], parts: &mut Vec<i64>, evaluator: &mut Evaluator) -> Option<()> {
    pieces.iter().try_for_each(|piece| match piece {
        Piece::Part { other: None, coordinates, copies } => {
            let size = evaluator.term(coordinates.first()?)?;
            let copies = u32::try_from(evaluator.term(copies)?).ok()?;
            evaluator.budget().spend(copies.into()).ok()?;
            parts.extend(std::iter::repeat_n(size, copies as usize));
            Some(())
        }
        Piece::Each(steps, pieces) => {
            evaluator.each(steps, &mut |evaluator| add_pieces(pieces, parts, evaluator).map(Continue)).map(drop)
        }
        Piece::Part { .. } | Piece::Star(_) => None,
    })
}
