//! The shape of a game on one heap. Each rule is read in the first of three ways that fits it:
//!
//! - `exact`: its amounts follow from linear constraints, once and for all.
//! - `window`: it moves to a range of heaps, whose ends are computed for each heap.
//! - `growing`: it lists more amounts as the heap grows, and each is checked when the table comes near it.
//!
//! In every case the empty heap has no move, so it is the same as no heap.

mod exact;
mod growing;
mod reach;
mod trend;
mod window;

use std::ops::{Range, RangeInclusive};

use super::{HeapRules, Leaves, Take};
use crate::base::budget::{Budget, Stop};
use crate::base::operations::Sizes;
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatGame, Piece, Reason, Target, Term};
use crate::position::Instance;
use growing::Growing;
use window::Window;

/// No table is longer. Growing sets and windows are read only up to here.
const LARGEST_HEAP: i64 = 1 << 36;
/// Ends a run of amounts that has no end.
const ENDLESS: usize = i64::MAX as usize;
const MOST_WINDOWS: usize = 32;
/// A steeper term may overflow at a heap that a period or a closed form would answer.
const STEEPEST_FOR_EVER: u64 = 8;

#[derive(Clone)]
pub(crate) struct HeapShape {
    /// The exact amounts, and those of the growing sets so far.
    rules: HeapRules,
    growing: Vec<Growing>,
    windows: Vec<Window>,
    /// Whether the exact amounts are all that there is to the game, for every heap.
    is_exact: bool,
    evaluator: Evaluator,
}

/// A target that is one amount taken, and the rest left in one of a few ways.
struct Rest {
    size: Term,
    leaves: Vec<Leaves>,
}

impl Rest {
    fn of(target: &Target) -> Option<Self> {
        let (size, leaves) = match target {
            Target::Sum(pieces) => match own_heaps(pieces)?[..] {
                [] => (&Term::Const(0), vec![Leaves::Nothing]),
                [heap] => (heap, vec![Leaves::Nothing, Leaves::One]),
                _ => return None,
            },
            Target::Heaps { total, count, sizes } => match (count, sizes) {
                (0, _) => (total, vec![Leaves::Nothing]),
                (1, _) => (total, vec![Leaves::One]),
                (2, Sizes::Any) => (total, vec![Leaves::Two]),
                (2, Sizes::Unequal) => (total, vec![Leaves::TwoUnequal]),
                (_, Sizes::Any) => (total, vec![Leaves::Many(*count)]),
                _ => return None,
            },
        };
        Some(Self { size: size.clone(), leaves })
    }
}

/// The sizes of the pieces, if each is one heap of this game.
fn own_heaps(pieces: &[Piece]) -> Option<Vec<&Term>> {
    let size = |piece| match piece {
        &Piece::Part { other: None, ref coordinates, copies: Term::Const(1) } => coordinates.first(),
        _ => None,
    };
    pieces.iter().map(size).collect()
}

impl Leaves {
    fn least_rest(self) -> i64 {
        match self {
            Self::Nothing => 0,
            Self::One => 1,
            Self::Two => 2,
            Self::TwoUnequal => 3,
            Self::Many(count) => count as i64,
        }
    }

    /// Taking less would make a cycle, or give the empty heap a move.
    fn least_amount(self) -> i64 {
        (self <= Self::One).into()
    }
}

impl HeapRules {
    fn add(&mut self, leaves: Leaves, more: impl IntoIterator<Item = RangeInclusive<usize>>) {
        let mut more = more.into_iter().peekable();
        if more.peek().is_none() {
            return;
        }
        let place = self.takes.partition_point(|take| take.leaves < leaves);
        if self.takes.get(place).is_none_or(|take| take.leaves != leaves) {
            self.takes.insert(place, Take { leaves, amounts: Vec::new() });
        }
        let amounts = &mut self.takes[place].amounts;
        amounts.extend(more);
        amounts.sort_by_key(|run| *run.start());
        amounts.dedup_by(|next, run| {
            let touches = *next.start() <= run.end() + 1;
            if touches {
                *run = *run.start()..=*run.end().max(next.end());
            }
            touches
        });
    }

    fn runs(&self) -> impl Iterator<Item = &RangeInclusive<usize>> {
        self.takes.iter().flat_map(|take| &take.amounts)
    }
}

impl HeapShape {
    pub(super) fn read(flat: &FlatGame, game: &Instance, mut evaluator: Evaluator) -> Result<Self, Reason> {
        let (mut rules, mut growing, mut windows) = (HeapRules::default(), Vec::new(), Vec::new());
        let mut is_exact = !game.has_where && !game.may_win;
        for rule in &flat.rules {
            if let Some(exact) = exact::read(rule, &mut evaluator) {
                is_exact &= exact.steepness <= STEEPEST_FOR_EVER;
                exact.rules.takes.into_iter().for_each(|take| rules.add(take.leaves, take.amounts));
                continue;
            }
            is_exact = false;
            let rest =
                Rest::of(&rule.target).ok_or("a move leads to another game, or to a sum that is no plain split")?;
            match Window::read(&rule.steps, &rest, &mut evaluator) {
                Some(window) => windows.push(window),
                None => growing.push(
                    Growing::read(&rule.steps, &rest, &mut evaluator)
                        .ok_or("a move is neither a set of amounts nor an interval")?,
                ),
            }
        }
        if windows.len() > MOST_WINDOWS {
            return Err("it has very many intervals");
        }
        // Kernels are slow to follow windows, and repay that only where a heap has many options.
        let has_many_amounts = rules.runs().map(|run| run.end() - run.start() + 1).fold(0, usize::saturating_add) >= 16;
        let splits = rules.takes.iter().any(|take| take.leaves > Leaves::One);
        if !windows.is_empty()
            && windows.iter().all(Window::is_single)
            && growing.is_empty()
            && !splits
            && !has_many_amounts
        {
            return Err("it has few moves, and they depend on the heap");
        }
        rules.windows = windows.len();
        Ok(Self { rules, growing, windows, is_exact, evaluator })
    }

    pub(crate) fn set_budget(&mut self, budget: &Budget) {
        self.evaluator.set_budget(budget);
    }

    /// A lower bound on the distinct heaps that play reaches from this one.
    pub(crate) fn least_reach(&self, heap: u64) -> u64 {
        reach::least_reach(&self.rules, heap)
    }

    /// The rules for the heaps below `end`, and the end up to which they really hold. From one call to the next, they
    /// gain no amount below the earlier `end`.
    pub(crate) fn rules_below(&mut self, end: usize, budget: &Budget) -> Result<(HeapRules, usize), Stop> {
        let mut end = i64::try_from(end).map_or(LARGEST_HEAP, |end| end.min(LARGEST_HEAP));
        for set in &mut self.growing {
            end = set.grow(end, &mut self.rules, &mut self.evaluator, budget)?;
        }
        budget.require(self.rules.runs().count() as u128, size_of::<RangeInclusive<usize>>())?;
        Ok((self.rules.clone(), end as usize))
    }

    /// Writes each window's range of target heaps, or returns false if only the interpreter can tell.
    #[inline]
    pub(crate) fn windows(&mut self, heap: usize, out: &mut [Range<usize>]) -> bool {
        let mut pairs = self.windows.iter().zip(out);
        pairs.all(|(window, out)| {
            window.targets(heap as i64, &mut self.evaluator).map(|targets| *out = targets).is_some()
        })
    }

    /// The ends, if the game is `take L..=R` or `take L..`. Taking all may leave the empty heap or no heap.
    pub(crate) fn interval(&self) -> Option<(i64, Option<i64>)> {
        let amounts = self.rules.amounts(Leaves::One);
        let [run] = amounts else { return None };
        let is_interval =
            self.is_exact && self.rules.takes.len() == 2 && self.rules.amounts(Leaves::Nothing) == amounts;
        is_interval.then(|| (*run.start() as i64, (*run.end() != ENDLESS).then_some(*run.end() as i64)))
    }

    /// The rules, if they are finite and the same for every heap, as Guy and Smith's theorem needs.
    pub(crate) fn finite(&self) -> Option<&HeapRules> {
        let is_finite =
            self.rules.amounts(Leaves::TwoUnequal).is_empty() && self.rules.runs().all(|run| *run.end() != ENDLESS);
        (self.is_exact && is_finite).then_some(&self.rules)
    }
}
