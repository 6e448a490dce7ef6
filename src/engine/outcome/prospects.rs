//! Which outcomes a node of a loopy game may still have, whatever lies beyond the explored part of the graph.

use super::labels::{Label, Labels};
use crate::base::budget::{Budget, Stop};
use crate::engine::common::Winner;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Prospects {
    pub may_win: bool,
    pub may_lose: bool,
    pub may_draw: bool,
}

impl Prospects {
    #[inline]
    pub(super) fn only(winner: Winner) -> Self {
        Self { may_win: winner == Winner::First, may_lose: winner == Winner::Second, may_draw: winner == Winner::Draw }
    }

    #[inline]
    pub(super) fn winner(self) -> Option<Winner> {
        [Winner::First, Winner::Second, Winner::Draw].into_iter().find(|&winner| self == Self::only(winner))
    }
}

/// Gives the prospects of the walk's first node, if it has no label, and labels the nodes that can only be drawn.
///
/// The first `done` nodes have their undecided options in the walk. The others count as both won and lost, and so does
/// an option that fails.
pub(super) fn find_prospects(
    labels: &mut Labels,
    walk: &[u32],
    done: usize,
    budget: &Budget,
) -> Result<Option<Prospects>, Stop> {
    if labels.get(walk[0]).is_final() {
        return Ok(None);
    }
    let place_of = |labels: &Labels, node: u32| {
        let place = labels.mark(node) as usize;
        (walk.get(place) == Some(&node) && !labels.get(node).is_final()).then_some(place)
    };
    budget.require(walk.len() as u128, 24)?;
    let mut all = vec![Prospects::only(Winner::Draw); walk.len()];
    let mut waits_for = vec![0; walk.len()];
    // A node, and whether it may be won rather than lost.
    let mut news = Vec::new();
    for (place, &node) in walk.iter().enumerate().filter(|&(place, &node)| place_of(labels, node) == Some(place)) {
        waits_for[place] = labels.waits_for(node);
        let prospects = &mut all[place];
        prospects.may_win = place >= done || labels.has_failure(node);
        prospects.may_lose = place >= done || waits_for[place] == 0;
        news.extend(prospects.may_win.then_some((node, true)));
        news.extend(prospects.may_lose.then_some((node, false)));
    }
    while let Some((node, may_be_won)) = news.pop() {
        for source in labels.sources(node) {
            budget.spend(1)?;
            let Some(place) = place_of(labels, source).filter(|&place| place < done) else { continue };
            waits_for[place] -= u32::from(may_be_won);
            let prospect = if may_be_won { &mut all[place].may_lose } else { &mut all[place].may_win };
            if (!may_be_won || waits_for[place] == 0) && !std::mem::replace(prospect, true) {
                news.push((source, !may_be_won));
            }
        }
    }
    for (place, &node) in walk.iter().enumerate() {
        if place_of(labels, node) == Some(place) && all[place].winner().is_some() {
            labels.settle(node, Label::Drawn);
        }
    }
    Ok(Some(all[0]))
}
