//! Makes an automaton from a description of how it reads one digit.

use std::hash::Hash;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::diagram::{Diagram, LOOKUP, Link, Numbering};
use super::{Automaton, Connective, Made, Numeration, Track, Workshop};
use crate::base::budget::Stop;

/// Given a state, the place of a track among the tracks, and its digit. `None` rejects for good.
type Read<'a, S> = &'a dyn Fn(&S, usize, u8) -> Option<S>;

struct Builder<'a, S> {
    workshop: Workshop<'a>,
    tracks: &'a [Track],
    read: Read<'a, S>,
    diagram: Diagram,
    states: Numbering<Option<S>>,
    /// The diagram for the tracks from a place on.
    rests: HashMap<(usize, S), Link>,
}

impl Workshop<'_> {
    /// The tracks must ascend. The digits of one place are read track by track, so a state of the description may also
    /// lie within a place. The description must ignore leading zeros.
    pub(in crate::proof) fn build<S: Clone + Eq + Hash>(
        self,
        tracks: &[Track],
        start: S,
        read: Read<S>,
        accepts: &dyn Fn(&S) -> bool,
    ) -> Made {
        self.with_valid_digits(self.build_on_any_digits(tracks, start, read, accepts)?, tracks)
    }

    fn build_on_any_digits<S: Clone + Eq + Hash>(
        self,
        tracks: &[Track],
        start: S,
        read: Read<S>,
        accepts: &dyn Fn(&S) -> bool,
    ) -> Made {
        let mut builder = Builder {
            workshop: self,
            tracks,
            read,
            diagram: Diagram::default(),
            states: Numbering::default(),
            rests: HashMap::new(),
        };
        builder.states.number(Some(start), self.budget)?;
        let mut roots = Vec::new();
        while let Some(state) = builder.states.items.get(roots.len()).cloned() {
            roots.push(builder.rest(0, state)?);
        }
        let accepts = builder.states.items.iter().map(|state| state.as_ref().is_some_and(accepts)).collect();
        self.minimise(Automaton { tracks: tracks.to_vec(), nodes: builder.diagram.items, roots, accepts })
    }

    /// Rejects neighbouring ones on these tracks, if the numeration is Zeckendorf's.
    pub(super) fn with_valid_digits(self, mut automaton: Automaton, tracks: &[Track]) -> Made {
        if self.system.numeration == Numeration::Zeckendorf {
            for &track in tracks {
                let read = |&last: &u8, _, digit| (last & digit == 0).then_some(digit);
                let valid = self.build_on_any_digits(&[track], 0, &read, &|_| true)?;
                automaton = self.product(&automaton, &valid, Connective::And)?;
            }
        }
        Ok(automaton)
    }
}

impl<S: Clone + Eq + Hash> Builder<'_, S> {
    fn rest(&mut self, place: usize, state: Option<S>) -> Result<Link, Stop> {
        let budget = self.workshop.budget;
        let key = match state {
            Some(state) if place < self.tracks.len() => (place, state),
            _ => return self.states.number(state, budget).map(Link::to_state),
        };
        budget.spend(2 * LOOKUP)?;
        if let Some(&link) = self.rests.get(&key) {
            return Ok(link);
        }
        let mut links = SmallVec::<[Link; 4]>::new();
        for digit in 0..self.workshop.system.numeration.radix() {
            links.push(self.rest(place + 1, (self.read)(&key.1, place, digit))?);
        }
        let link = self.diagram.switch(self.tracks[place], &links, budget)?;
        self.rests.insert(key, link);
        Ok(link)
    }
}
