//! The memoised search: the definition of mex over the successor generator, on explicit stacks.
//!
//! A position's options are generated once and kept until the parts in them are solved. Unsolved parts are visited
//! smallest first. That keeps the stacks short, and it makes the first error the same whatever was known before.

pub(crate) mod reach;
mod stacks;

use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::known::Found;
use super::memo::Status;
use super::search::reach::{MANY_OPTIONS, Schedule};
use crate::base::budget::Stop;
use crate::base::problem::{Fallible, Problem};
use crate::engine::common::cycle::cycle_error;
use crate::engine::{Engine, copies_of};
use crate::position::{Keep, Part};
pub(crate) use stacks::Stacks;
use stacks::{Frame, Link, Place};

/// A position that shows this many new ones is set aside, as they may have earned it a table. The number then grows.
const FIRST_PAUSE: u64 = 1024;
/// A search that discovers this many positions reports its progress.
const LONG_SEARCH: u64 = 4096;
/// Larger stacks are freed after a search.
const SPARE_LINKS: usize = 1 << 16;

struct Search<'a> {
    engine: &'a mut Engine,
    stacks: Stacks,
    root: Part<'a>,
    discovered: u64,
    /// Set for a search that nobody asked for, which has to stay small.
    most_discovered: Option<u64>,
    foresight: Schedule,
}

impl Engine {
    /// The value of a part that exists, is not loopy and does not win at once.
    pub(crate) fn number(&mut self, part: Part) -> Fallible<u64> {
        self.number_within(part, None)
    }

    pub(crate) fn number_within(&mut self, part: Part, most_discovered: Option<u64>) -> Fallible<u64> {
        let node = match self.games.find(part)? {
            Found::Number(number) => return Ok(number),
            Found::Unsolved(node) => Some(node),
            Found::Unmet => None,
        };
        if let Some(number) = self.directly(part, most_discovered.is_none())? {
            return Ok(number);
        }
        // Filling a table may have run other searches, which may have met the part.
        let memo = &mut self.games.state(part.instance).memo;
        let node = node.or_else(|| memo.find(part.at)).map_or_else(|| memo.insert(part.at, &self.budget), Ok)?;
        let stacks = std::mem::take(&mut self.spare_stacks);
        let search =
            Search { engine: self, stacks, root: part, discovered: 0, most_discovered, foresight: Schedule::default() };
        search.run(Place { game: part.instance.id as u32, node })
    }
}

impl Search<'_> {
    fn run(mut self, root: Place) -> Fallible<u64> {
        let result = self.solve(root);
        let (engine, mut stacks) = (self.engine, self.stacks);
        for Frame { place, .. } in stacks.frames.drain(..) {
            engine.games.set_status(place, Status::Open);
        }
        result?;
        if self.discovered >= LONG_SEARCH && self.most_discovered.is_none() {
            engine.budget.finish();
        }
        if stacks.links.capacity() <= SPARE_LINKS {
            engine.spare_stacks = stacks;
        }
        Ok(engine.games.solved(root))
    }

    fn solve(&mut self, root: Place) -> Fallible<()> {
        let budget = &self.engine.budget.clone();
        self.visit(root)?;
        while let Some(frame) = self.stacks.frames.last_mut() {
            budget.spend(1)?;
            if frame.waiting == 0 {
                self.conclude();
            } else {
                frame.waiting -= 1;
                let next = self.stacks.waiting.pop().expect("each frame counts what waits for it");
                self.visit(next)?;
            }
        }
        Ok(())
    }

    /// Solves the position directly, or puts it on the line of play.
    fn visit(&mut self, place: Place) -> Fallible<()> {
        let state = self.engine.games.by_id(place.game as usize);
        match state.memo.status(place.node) {
            Status::Solved { .. } => return Ok(()),
            Status::InProgress => return Err(self.cycle_through(place)),
            Status::Open => {}
        }
        let (instance, mut key) = (state.game.clone(), std::mem::take(&mut self.stacks.key));
        key.clear();
        key.extend_from_slice(state.memo.key(place.node));
        let part = Part { instance: &instance, at: &key };
        let mut pause = if instance.layout.is_numeric() { FIRST_PAUSE } else { u64::MAX };
        loop {
            if let Some(number) = self.engine.directly(part, self.most_discovered.is_none())? {
                if let Ok(value) = u32::try_from(number) {
                    self.engine.games.set_status(place, Status::Solved { value, assumed: false });
                }
                break;
            }
            if self.most_discovered.is_none() && self.foresight.is_due(self.discovered) {
                self.look_ahead(place)?;
            } else if self.expand(place, part, pause)? {
                break;
            } else {
                pause = pause.saturating_mul(4);
            }
        }
        self.stacks.key = key;
        Ok(())
    }

    /// Pushes the position's frame, unless it shows `pause` new positions first.
    fn expand(&mut self, place: Place, part: Part, pause: u64) -> Fallible<bool> {
        let Engine { interp, games, budget, .. } = &mut *self.engine;
        let Stacks { frames, links, waiting, assuming, .. } = &mut self.stacks;
        let (first_link, first_waiting, assumed_before) = (links.len(), waiting.len(), games.assumed_uses);
        let (mut options, mut discovered) = (0, 0);
        let flow = interp.options(part, Keep::Safe, &mut |option| {
            budget.reserve(links, option.len() + 1)?;
            let (mut solved, start) = (0, links.len());
            for (part, copies) in option.terms() {
                let node = match games.find(part)? {
                    Found::Number(number) => {
                        solved ^= copies_of(number, copies);
                        continue;
                    }
                    Found::Unsolved(node) => node,
                    Found::Unmet => {
                        let state = games.state(part.instance);
                        (state.demand, discovered) = (state.demand.saturating_add(1), discovered + 1);
                        state.memo.insert(part.at, budget)?
                    }
                };
                let place = Place { game: part.instance.id as u32, node };
                links.push(Link::unsolved(place, copies));
                budget.reserve(waiting, 1)?;
                waiting.push(place);
            }
            match links[start..].last_mut() {
                Some(last) if solved == 0 => last.0 |= Link::ENDS_OPTION,
                _ => links.push(Link(solved)),
            }
            options += 1;
            if options == MANY_OPTIONS && reach::holds_vast_numbers(part, budget) {
                return Err(reach::out_of_reach(part, "it has millions of moves"));
            }
            Ok(if discovered < pause { Continue(()) } else { Break(()) })
        })?;
        games.by_id_mut(place.game as usize).options_seen += options;
        if flow.is_break() {
            links.truncate(first_link);
            waiting.truncate(first_waiting);
        } else {
            waiting[first_waiting..].sort_unstable_by(|&a, &b| games.part(b).cmp(&games.part(a)));
            let too_many = |_| budget.out_of_memory();
            let own_links = u32::try_from(links.len() - first_link).map_err(too_many)?;
            budget.reserve(frames, 1)?;
            if games.assumed_uses != assumed_before {
                assuming.push(frames.len());
            }
            frames.push(Frame { place, links: own_links, waiting: (waiting.len() - first_waiting) as u32 });
            games.set_status(place, Status::InProgress);
        }
        self.count_discovered(discovered)?;
        Ok(flow.is_continue())
    }

    fn count_discovered(&mut self, more: u64) -> Result<(), Stop> {
        let (budget, before) = (&self.engine.budget, self.discovered);
        self.discovered += more;
        match self.most_discovered {
            Some(most) if self.discovered > most => Err(budget.out_of_memory()),
            None if self.discovered >= LONG_SEARCH && more > 0 => {
                // A table that was filled on the way has put its own task in place of this one.
                if before / LONG_SEARCH != self.discovered / LONG_SEARCH {
                    budget.begin(self.root.instance.to_string(), "positions", None);
                }
                budget.advance_to(self.discovered);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Takes the mex of the top frame, whose parts are all solved.
    fn conclude(&mut self) {
        let (games, Stacks { frames, links, assuming, marks, .. }) = (&mut self.engine.games, &mut self.stacks);
        let frame = frames.pop().expect("there is a frame to conclude");
        let (assumed_before, mut option) = (games.assumed_uses, 0);
        marks.clear();
        marks.resize(frame.links as usize, false);
        for link in links.drain(links.len() - marks.len()..) {
            match link.place() {
                Some(place) => {
                    option ^= copies_of(games.solved(place), i64::from(link.0 & Link::CANCELS == 0));
                    if link.0 & Link::ENDS_OPTION == 0 {
                        continue;
                    }
                }
                None => option ^= link.0,
            }
            if option < marks.len() as u64 {
                marks[option as usize] = true;
            }
            option = 0;
        }
        let value = marks.iter().take_while(|&&marked| marked).count() as u32;
        let assumed = assuming.pop_if(|depth| *depth == frames.len()).is_some() || games.assumed_uses != assumed_before;
        games.set_status(frame.place, Status::Solved { value, assumed });
    }

    /// Judges the largest position under way, now that the search has turned out not to be small.
    #[cold]
    fn look_ahead(&mut self, current: Place) -> Fallible<()> {
        let parts = self.stacks.frames.iter().map(|frame| frame.place).chain([current]);
        let largest = parts.map(|place| self.engine.games.part(place)).max_by_key(|&part| reach::size(part));
        let Some(largest) = largest.filter(|part| part.instance.layout.is_numeric()) else { return Ok(()) };
        let (instance, at) = (largest.instance.clone(), SmallVec::<[i64; 4]>::from_slice(largest.at));
        self.engine.foresee(Part { instance: &instance, at: &at })
    }

    #[cold]
    fn cycle_through(&self, place: Place) -> Problem {
        let frames = &self.stacks.frames;
        let cycle = &frames[frames.iter().rposition(|frame| frame.place == place).unwrap_or(0)..];
        let Engine { interp, games, .. } = &*self.engine;
        cycle_error(interp.world(), games.part(place).instance, cycle, |frame| games.part(frame.place).to_string())
    }
}
