//! An automaton as a plain table, for reading numbers out of it: running, listing, counting and reversing.

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::numeration::{digits, length};
use super::{Automaton, Made, Numeration, Order, State, System, Track, Workshop};
use crate::base::budget::{Budget, Stop};

const MOST_TRANSITIONS: u128 = 1 << 25;
/// Listing and counting cover the numbers below this, at least.
const COVERED: u128 = 1 << 65;

/// A *letter* is the digits of all the tracks in one place, read as a number whose lowest digit is the last track's.
pub(in crate::proof) struct Dense {
    system: System,
    width: usize,
    letters: usize,
    weights: Vec<u128>,
    next: Vec<State>,
    accepts: Vec<bool>,
    rejecting: Option<State>,
}

impl Workshop<'_> {
    /// The tracks are distinct, in any order, and include the automaton's own.
    pub(in crate::proof) fn dense(self, automaton: &Automaton, tracks: &[Track]) -> Result<Dense, Stop> {
        let unread: Vec<Track> = tracks.iter().copied().filter(|track| !automaton.tracks.contains(track)).collect();
        let automaton = self.with_valid_digits(automaton.clone(), &unread)?;
        let radix = usize::from(self.system.numeration.radix());
        let letters = (radix as u128).saturating_pow(tracks.len() as u32);
        if letters.saturating_mul(automaton.states() as u128) > MOST_TRANSITIONS {
            return Err(self.budget.out_of_memory());
        }
        let letters = letters as usize;
        self.budget.require((letters * automaton.states()) as u128, size_of::<State>())?;
        let unit_of = |track| radix.pow(tracks.iter().rev().take_while(|&&other| other != track).count() as u32);
        let units: Vec<usize> = automaton.nodes.iter().map(|node| unit_of(node.bit.track())).collect();
        let mut next = Vec::with_capacity(letters * automaton.states());
        for &root in &automaton.roots {
            self.budget.spend((letters * tracks.len().max(1)) as u64)?;
            next.extend((0..letters).map(|letter| {
                let mut link = root;
                loop {
                    if let Some(state) = link.state() {
                        return state;
                    }
                    let node = automaton.node(link);
                    let digit = letter / units[link.index()] % radix;
                    link = if digit >> node.bit.place() & 1 == 0 { node.low } else { node.high };
                }
            }));
        }
        Ok(Dense {
            system: self.system,
            width: tracks.len(),
            letters,
            weights: self.system.numeration.weights(),
            next,
            rejecting: automaton.sink(false),
            accepts: automaton.accepts,
        })
    }

    /// The same relation as that of an automaton which reads its digits in the other order.
    pub(in crate::proof) fn reversed(self, automaton: &Automaton) -> Made {
        let dense = self.dense(automaton, &automaton.tracks)?;
        // A state is the set of old states that accept what has been read, backward. The budget is asked in `build`.
        let read = |(set, letter): &(std::rc::Rc<[bool]>, usize), track: usize, digit| {
            let letter = letter * dense.radix() + usize::from(digit);
            let _ = self.budget.spend(set.len() as u64 / 4);
            if track + 1 < dense.width {
                return Some((set.clone(), letter));
            }
            Some(((0..set.len()).map(|state| set[dense.after(state as State, letter) as usize]).collect(), 0))
        };
        self.build(&automaton.tracks, (dense.accepts.as_slice().into(), 0), &read, &|(set, _)| set[0])
    }
}

impl Dense {
    fn radix(&self) -> usize {
        self.system.numeration.radix().into()
    }

    #[inline]
    fn after(&self, state: State, letter: usize) -> State {
        self.next[state as usize * self.letters + letter]
    }

    /// The letters that do not reject for good, with the states that they lead to.
    fn steps_from(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        let row = self.next[state * self.letters..][..self.letters].iter().enumerate();
        row.filter(|(_, to)| Some(**to) != self.rejecting).map(|(letter, &to)| (letter, to as usize))
    }

    /// The weight of the digit that is read when so many are still to come, out of so many in all.
    fn weight(&self, to_come: usize, places: usize) -> u128 {
        self.weights[if self.system.order == Order::HighestFirst { to_come } else { places - 1 - to_come }]
    }

    /// The letters of numbers on the first tracks, in the order of reading.
    fn word(&self, numbers: &[i64], places: usize) -> SmallVec<[u32; 96]> {
        let mut word = SmallVec::from_elem(0, places);
        for &number in numbers {
            if self.system.numeration == Numeration::BINARY {
                let bits = (0..places).rev().map(|place| (number >> place.min(63)) as u32 & 1);
                word.iter_mut().zip(bits).for_each(|(letter, bit)| *letter = 2 * *letter + bit);
                continue;
            }
            for (letter, digit) in word.iter_mut().zip(digits(&self.weights, number as u128, places)) {
                *letter = *letter * self.radix() as u32 + u32::from(digit);
            }
        }
        if self.system.order == Order::LowestFirst {
            word.reverse();
        }
        word
    }

    fn places_of(&self, numbers: &[i64]) -> usize {
        length(&self.weights, numbers.iter().copied().max().unwrap_or(0) as u128)
    }

    /// There is a natural number for each track.
    pub(in crate::proof) fn contains(&self, numbers: &[i64]) -> bool {
        let word = self.word(numbers, self.places_of(numbers));
        self.accepts[word.iter().fold(0, |state, &letter| self.after(state, letter as usize)) as usize]
    }

    /// A number for the last track that goes with these natural numbers on the others.
    pub(in crate::proof) fn completion(&self, numbers: &[i64]) -> Option<u128> {
        // It is seldom much longer than they are.
        let places = self.places_of(numbers) + 2;
        self.completion_of_length(numbers, places).or_else(|| self.completion_of_length(numbers, self.weights.len()))
    }

    fn completion_of_length(&self, numbers: &[i64], places: usize) -> Option<u128> {
        // The runs that are still alive start at `alive`. Two that meet in a state have the same future, so one will do.
        let mut runs = SmallVec::<[(State, u128); 128]>::new();
        runs.push((0, 0));
        let mut alive = 0;
        for (read, &letter) in self.word(numbers, places).iter().enumerate() {
            let weight = self.weight(places - 1 - read, places);
            let end = runs.len();
            for run in std::mem::replace(&mut alive, end)..end {
                let (state, mut number) = runs[run];
                let row = state as usize * self.letters + letter as usize * self.radix();
                for &next in &self.next[row..row + self.radix()] {
                    if Some(next) != self.rejecting && runs[end..].iter().all(|run| run.0 != next) {
                        runs.push((next, number));
                    }
                    number += weight;
                }
            }
        }
        runs[alive..].iter().find(|run| self.accepts[run.0 as usize]).map(|run| run.1)
    }

    /// Works out something for each state from the end of a word to its start, and gives it for each count of digits
    /// to come. `extend` adds to a state's entry what a letter of some weight and the entry after it contribute.
    fn backward<T: Clone>(
        &self,
        ends: [T; 2],
        extend: impl Fn(&mut T, usize, u128, &T),
        budget: &Budget,
    ) -> Result<Vec<Vec<T>>, Stop> {
        let places = length(&self.weights, COVERED);
        budget.require((places * self.accepts.len()) as u128, size_of::<T>())?;
        let mut layers =
            vec![self.accepts.iter().map(|&accepts| ends[usize::from(accepts)].clone()).collect::<Vec<T>>()];
        for to_come in 0..places {
            budget.spend(self.next.len() as u64 / 2)?;
            let mut layer = vec![ends[0].clone(); self.accepts.len()];
            for (state, entry) in layer.iter_mut().enumerate() {
                for (letter, to) in self.steps_from(state) {
                    extend(entry, letter, self.weight(to_come, places), &layers[to_come][to]);
                }
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    /// The least number on the only track, if one has at most 65 bits.
    pub(in crate::proof) fn least(&self, budget: &Budget) -> Result<Option<u128>, Stop> {
        let extend = |least: &mut u128, digit: usize, weight: u128, rest: &u128| {
            *least = rest.saturating_add(weight * digit as u128).min(*least);
        };
        let layers = self.backward([u128::MAX, 0], extend, budget)?;
        Ok(layers.last().map(|layer| layer[0]).filter(|&least| least != u128::MAX))
    }

    /// The size of a relation on numbers of at most 65 bits.
    pub(in crate::proof) fn count(&self, budget: &Budget) -> Result<BigUint, Stop> {
        let layers = self.backward([0_u8, 1].map(BigUint::from), |total, _, _, rest| *total += rest, budget)?;
        Ok(layers.last().map(|layer| layer[0].clone()).unwrap_or_default())
    }

    /// Up to so many members of a relation on numbers of at most 65 bits, in no particular order.
    pub(in crate::proof) fn members(&self, most: usize, budget: &Budget) -> Result<Vec<Vec<u128>>, Stop> {
        let can_accept = self.backward([false, true], |can, _, _, rest| *can |= rest, budget)?;
        let places = can_accept.len() - 1;
        let mut members = Vec::new();
        let mut pending = Vec::from_iter(can_accept[places][0].then(|| (0, places, vec![0; self.width])));
        while let Some((state, left, numbers)) = pending.pop().filter(|_| members.len() < most) {
            budget.spend(4 + self.letters as u64 / 4)?;
            let Some(to_come) = left.checked_sub(1) else {
                budget.reserve(&mut members, 1)?;
                members.push(numbers);
                continue;
            };
            for (mut letter, to) in self.steps_from(state).filter(|step| can_accept[to_come][step.1]) {
                let mut longer = numbers.clone();
                for number in longer.iter_mut().rev() {
                    *number += self.weight(to_come, places) * (letter % self.radix()) as u128;
                    letter /= self.radix();
                }
                pending.push((to, to_come, longer));
            }
        }
        Ok(members)
    }
}
