//! Conway's genus: a game's normal value, and its misère values with 0, 1, 2, ... Nim heaps of 2 added.

use std::fmt;

use smallvec::{SmallVec, smallvec};

use super::sums::SmallHeaps;
use crate::base::budget::{Budget, Stop};

/// Prints as in `4^146`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Genus {
    normal: u64,
    /// Ends with the first pair that repeats for ever.
    misere: SmallVec<[u64; 4]>,
}

impl Genus {
    fn new(normal: u64, mut misere: SmallVec<[u64; 4]>) -> Self {
        while matches!(misere[..], [.., earlier, _, last] if earlier == last) {
            misere.pop();
        }
        Self { normal, misere }
    }

    /// The genus of a game whose options have these genera.
    pub(crate) fn of_game<'a>(options: impl Iterator<Item = &'a Genus>, budget: &Budget) -> Result<Self, Stop> {
        let options: Vec<_> = options.map(|genus| (genus, SmallHeaps::NONE)).collect();
        if options.is_empty() { Ok(NimSum::default().genus()) } else { Self::from_options(&options, budget) }
    }

    /// The genus of a game with at least one option, each given as a genus and the small heaps added to it.
    pub(super) fn from_options(options: &[(&Genus, SmallHeaps)], budget: &Budget) -> Result<Self, Stop> {
        let normal = mex(options.len(), options.iter().map(|(genus, small)| genus.normal ^ small.nim_sum()));
        let settled = options.iter().map(|(genus, _)| genus.misere.len()).max().unwrap_or(0);
        let mut misere = SmallVec::<[u64; 4]>::new();
        // Once the options' values alternate, so do these from their first repeat on.
        while misere.len() <= settled || !matches!(misere[..], [.., earlier, _, last] if earlier == last) {
            budget.spend(options.len() as u64)?;
            let moves_in_game = options.iter().map(|(genus, small)| genus.misere_value_with(*small, misere.len()));
            let moves_in_a_two = misere.last().into_iter().flat_map(|&value| [value, value ^ 1]);
            misere.push(mex(options.len() + 2, moves_in_game.chain(moves_in_a_two)));
        }
        Ok(Self::new(normal, misere))
    }

    pub(super) fn normal_value(&self) -> u64 {
        self.normal
    }

    /// The misère value with this many heaps of 2 added.
    pub(crate) fn misere_value(&self, twos: usize) -> u64 {
        let pair = self.misere.len() - 2;
        self.misere[if twos < pair { twos } else { pair + (twos - pair) % 2 }]
    }

    fn misere_value_with(&self, small: SmallHeaps, more_twos: usize) -> u64 {
        self.misere_value(small.twos() as usize + more_twos) ^ u64::from(small.ones())
    }

    pub(super) fn plus(&self, small: SmallHeaps) -> Self {
        let misere = (0..self.misere.len()).map(|twos| self.misere_value_with(small, twos)).collect();
        Self::new(self.normal ^ small.nim_sum(), misere)
    }

    /// The greatest distance of a misère value from this number.
    pub(super) fn farthest_from(&self, number: u64) -> u64 {
        self.misere.iter().map(|value| value.abs_diff(number)).max().unwrap_or(0)
    }

    /// The genus when one Nim heap in the game has grown, if the misère values grow by as much.
    pub(super) fn with_heap_grown(&self, from: u64, to: u64) -> Self {
        Self { normal: self.normal ^ from ^ to, misere: self.misere.iter().map(|value| value + (to - from)).collect() }
    }

    /// The Nim position with the same normal and misère values, if there is one.
    pub(super) fn as_nim(&self) -> Option<NimSum> {
        let (value, misere) = (self.normal, self.misere[0]);
        (misere == value || (value < 2 && misere == value ^ 1)).then_some(NimSum { value, firm: misere == value })
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}^", self.normal)?;
        self.misere.iter().try_for_each(|value| match value {
            0..=9 => write!(formatter, "{value}"),
            _ => write!(formatter, "({value})"),
        })
    }
}

/// All that matters of a Nim position, or of a tame game, in a sum of such games.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct NimSum {
    pub(crate) value: u64,
    /// Its misère value is its normal value, as when some heap is above 1.
    pub(crate) firm: bool,
}

impl NimSum {
    pub(super) fn heap(size: u64) -> Self {
        Self { value: size, firm: size > 1 }
    }

    pub(super) fn add(&mut self, part: Self, copies: u64) {
        self.value ^= part.value * (copies % 2);
        self.firm |= part.firm && copies > 0;
    }

    pub(super) fn genus(self) -> Genus {
        let Self { value, firm } = self;
        let misere = if firm { smallvec![value, value ^ 2] } else { smallvec![value ^ 1, value ^ 2, value] };
        Genus { normal: value, misere }
    }
}

/// The least number missing from at most `count` values.
pub(crate) fn mex(count: usize, values: impl Iterator<Item = u64>) -> u64 {
    let mut seen: SmallVec<[u64; 4]> = smallvec![0; count / 64 + 1];
    for value in values.filter(|&value| value < count as u64) {
        seen[value as usize / 64] |= 1 << (value % 64);
    }
    let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
    64 * full as u64 + u64::from(seen[full].trailing_ones())
}
