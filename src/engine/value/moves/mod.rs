//! Winning moves: in each part, the options whose value makes the whole sum 0.

mod by_shape;
mod listing;

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use hashbrown::{HashMap, HashSet};

use super::search::reach;
use super::tables::Method;
use crate::base::problem::Fallible;
use crate::engine::{Engine, Grundy, Winner};
use crate::position::{Flow, Part, Position};
use by_shape::ValueIndex;

/// The steps that one question may spend on options that no table needed listed. A step is one read of a table.
const ALLOWANCE: u64 = 1 << 28;
/// What a part still gets once that is spent.
const LAST_LOOK: u64 = 1 << 14;
/// While no move has been found, so many of the parts that are sure to have one get a fresh allowance.
const FRESH_STARTS: u32 = 4;
/// Once a move has been found and so many parts have been cut short, the rest are left out.
const MOST_CUTS: u32 = 64;

#[derive(Debug, Clone)]
pub(crate) struct Move {
    /// The first term of the position that holds the part.
    pub term: usize,
    /// What the part becomes, sorted.
    pub to: Position,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Moves {
    pub moves: Vec<Move>,
    /// False only if the list is known to be whole.
    pub more: bool,
}

/// The steps left for one part.
#[derive(Debug, Clone, Copy)]
struct Allowance(u64);

impl Allowance {
    const ENDLESS: Self = Self(u64::MAX);

    #[inline]
    fn spend(&mut self, steps: u64) -> Flow {
        self.0 = self.0.saturating_sub(steps);
        if self.is_spent() { Break(()) } else { Continue(()) }
    }

    fn is_spent(self) -> bool {
        self.0 == 0
    }

    /// For a list that must be whole.
    fn for_all_of(part: Part, engine: &Engine) -> Self {
        if reach::is_vast(part, &engine.budget) { Self(ALLOWANCE) } else { Self::ENDLESS }
    }
}

/// The least distinct items seen so far.
struct Least<T> {
    items: BTreeSet<T>,
    wanted: usize,
}

impl<T: Ord> Least<T> {
    fn new(wanted: usize) -> Self {
        Self { items: BTreeSet::new(), wanted }
    }

    fn offer(&mut self, item: T) {
        self.items.insert(item);
        if self.items.len() > self.wanted {
            self.items.pop_last();
        }
    }

    /// The item that a new one has to be below.
    #[inline]
    fn bar(&self) -> Option<&T> {
        if self.items.len() == self.wanted { self.items.last() } else { None }
    }
}

/// Which value each part must move to.
#[derive(Clone, Copy)]
enum Aim {
    /// The sum has this value, and every part is finite.
    Cancel(u64),
    /// Only the one infinite part can win, by taking the value of all the others.
    MatchTheRest(u64),
}

impl Aim {
    fn target(self, value: &Grundy) -> Option<u64> {
        match (self, value) {
            (Self::Cancel(total), Grundy::Number(value)) => Some(total ^ value),
            (Self::MatchTheRest(rest), Grundy::Infinite(_)) => Some(rest),
            _ => None,
        }
    }
}

/// The search of one part's options.
struct Hunt<'a> {
    part: Part<'a>,
    target: u64,
    wanted: usize,
    allowance: Allowance,
}

impl Engine {
    /// By part as written and then by result, except that with loopy parts a move that makes progress comes first.
    pub(crate) fn winning_moves(&mut self, position: &Position, limit: usize) -> Fallible<Moves> {
        self.find_winning_moves(position, Some(limit))
    }

    /// With no limit, only a vast part's options are cut short.
    fn find_winning_moves(&mut self, position: &Position, limit: Option<usize>) -> Fallible<Moves> {
        let Some(aim) = self.aim(position)? else { return Ok(Moves::default()) };
        let enough = limit.map_or(usize::MAX, |limit| limit.saturating_add(1));
        let (mut ordinary, mut loopy, mut seen, mut indexes) = (Vec::new(), Vec::new(), HashSet::new(), HashMap::new());
        let (mut left, mut cuts, mut sure_starts) = (ALLOWANCE, 0, 0);
        let budget = &self.budget.clone();
        for (term, (part, _)) in position.terms().enumerate() {
            // Moves in parts without cycles come first, so enough of them end the search.
            if ordinary.len() >= enough || !ordinary.is_empty() && cuts >= limit.map_or(1, |_| MOST_CUTS) {
                break;
            }
            budget.spend(1)?;
            let value = self.part_value(part)?;
            let Some(target) = aim.target(&value).filter(|&target| self.may_reach(part, target)) else { continue };
            if !seen.insert(part) {
                continue;
            }
            let is_sure = matches!(value, Grundy::Number(value) if target < value);
            let allowance = match limit {
                None => Allowance::for_all_of(part, self),
                _ if is_sure && ordinary.is_empty() && sure_starts < FRESH_STARTS => {
                    sure_starts += 1;
                    Allowance(ALLOWANCE)
                }
                _ => Allowance(left.max(LAST_LOOK)),
            };
            let wanted = if part.instance.loopy { usize::MAX } else { enough - ordinary.len() };
            let mut hunt = Hunt { part, target, wanted, allowance };
            let results = self.results(&mut hunt, &value, &mut indexes)?;
            left = left.saturating_sub(allowance.0 - hunt.allowance.0);
            cuts += u32::from(hunt.allowance.is_spent());
            for to in results {
                if part.instance.loopy {
                    loopy.push((self.loopy_progress(part, &to)?, Move { term, to }));
                } else {
                    ordinary.push(Move { term, to });
                }
            }
        }
        loopy.sort_by_key(|(progress, _)| *progress);
        let mut moves = ordinary;
        moves.extend(loopy.into_iter().map(|(_, found)| found));
        let more = cuts > 0 || moves.len() >= enough;
        moves.truncate(enough - 1);
        Ok(Moves { moves, more })
    }

    /// `None` if there is no winning move.
    fn aim(&mut self, position: &Position) -> Fallible<Option<Aim>> {
        match self.value(position)? {
            Grundy::Win => Ok(None),
            total if total.winner() != Winner::First => Ok(None),
            Grundy::Number(total) => Ok(Some(Aim::Cancel(total))),
            Grundy::Infinite(_) => {
                let mut rest = 0;
                for (part, copies) in position.terms() {
                    if let Grundy::Number(number) = self.part_value(part)?.times(copies) {
                        rest ^= number;
                    }
                }
                Ok(Some(Aim::MatchTheRest(rest)))
            }
        }
    }

    /// A quick test that spares most of a million Nim heaps any further work.
    #[inline]
    fn may_reach(&mut self, part: Part, target: u64) -> bool {
        let is_assumed = self.games.is_assumed(part.instance);
        match self.games.state(part.instance).method {
            Method::Interval(interval) if !is_assumed => {
                interval.options_with_value(part.at[0] as u64, target).iter().any(|run| !run.is_empty())
            }
            _ => true,
        }
    }

    /// The least options of a part that have the target value.
    fn results(
        &mut self,
        hunt: &mut Hunt,
        value: &Grundy,
        indexes: &mut HashMap<usize, ValueIndex>,
    ) -> Fallible<Vec<Position>> {
        if let Grundy::Number(value) = *value
            && let Some(results) = self.results_by_shape(hunt, value, indexes)?
        {
            return Ok(results);
        }
        let mut least = Least::new(hunt.wanted);
        self.each_option_worth(hunt.part, hunt.target, &mut hunt.allowance, &mut |option| {
            least.offer(option.sorted()?);
            Ok(())
        })?;
        Ok(least.items.into_iter().collect())
    }
}
