//! The engine's latest answers about parts with whole-number coordinates, where flat code reads them without a call.
//!
//! Each question has a list of *slots*, which are a tag and an answer. A part has one slot, and its tag is exact. The
//! small heaps of a game that the code names outright have a *window* instead: a list of their answers, or of -1.

use super::memory::{Handle, Life, Memory};
use crate::interp::Solver;
use crate::ir::builtin::Question;
use crate::position::Part;

pub(in crate::flat::routine) const SLOTS: i64 = 1 << 16;
/// The coordinates share these bits of a tag, and the instance has the rest.
pub(in crate::flat::routine) const COORDINATE_BITS: u32 = 42;
pub(in crate::flat::routine) const MOST_INSTANCES: i64 = 1 << (62 - COORDINATE_BITS);
/// How far apart the slots are for a step in the instance, and in each coordinate from the last.
pub(in crate::flat::routine) const INSTANCE_STRIDE: i64 = 25_033;
pub(in crate::flat::routine) const STRIDES: [i64; 4] = [1, 40_503, 15_467, 54_209];
pub(in crate::flat::routine) const WINDOW: i64 = 1 << 16;
const MOST_WINDOWS: usize = 8;
/// A walk along the last coordinate is served so many answers at a time.
const READ_AHEAD: usize = 256;

#[derive(Default)]
pub(in crate::flat::routine) struct Answers {
    lists: Vec<(Question, Handle)>,
    /// With the id of the instance.
    windows: Vec<(Question, usize, Handle)>,
    row: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Slot {
    place: i64,
    /// It is never 0, which is what a slot starts with.
    tag: i64,
}

impl Slot {
    /// `None` if the part has no tag.
    fn of(part: Part) -> Option<Self> {
        let id = Some(part.instance.id as i64).filter(|&id| id < MOST_INSTANCES && part.at.len() <= STRIDES.len())?;
        let bits = COORDINATE_BITS / part.at.len() as u32;
        let pack = |tag: i64, &number: &i64| (number >> bits == 0).then_some(tag << bits | number);
        let tag = part.at.iter().try_fold(0, pack)? + ((id + 1) << COORDINATE_BITS);
        let offsets = part.at.iter().rev().zip(STRIDES).map(|(number, stride)| number * stride);
        Some(Self { place: id * INSTANCE_STRIDE + offsets.sum::<i64>(), tag })
    }

    fn after(self, steps: i64) -> Self {
        Self { place: self.place + steps, tag: self.tag + steps }
    }

    fn within(self, slots: &mut [i64]) -> &mut [i64] {
        &mut slots[2 * (self.place & (SLOTS - 1)) as usize..][..2]
    }
}

impl Answers {
    pub(in crate::flat::routine) fn slots(&mut self, question: Question, memory: &mut Memory) -> Option<Handle> {
        if let Some(&(_, slots)) = self.lists.iter().find(|list| list.0 == question) {
            return Some(slots);
        }
        let slots = memory.allocate(2 * SLOTS as usize, Life::Lasting)?;
        memory.list_mut(slots).fill(0);
        self.lists.push((question, slots));
        Some(slots)
    }

    pub(in crate::flat::routine) fn window(
        &mut self,
        question: Question,
        instance: usize,
        memory: &mut Memory,
    ) -> Option<Handle> {
        if let Some(window) = self.window_of(question, instance) {
            return Some(window);
        }
        let window = (self.windows.len() < MOST_WINDOWS).then(|| memory.allocate(WINDOW as usize, Life::Lasting))??;
        memory.list_mut(window).fill(-1);
        self.windows.push((question, instance, window));
        Some(window)
    }

    fn window_of(&self, question: Question, instance: usize) -> Option<Handle> {
        self.windows.iter().find(|window| (window.0, window.1) == (question, instance)).map(|window| window.2)
    }

    /// The answer is 0 or more, and rests on no assumption. The slots are the question's.
    pub(super) fn note(
        &mut self,
        question: Question,
        part: Part,
        answer: i64,
        slots: Handle,
        memory: &mut Memory,
        solver: &mut dyn Solver,
    ) {
        let Some(slot) = Slot::of(part) else { return };
        let window = self.window_of(question, part.instance.id);
        let is_walk = slot.after(-1).within(memory.list_mut(slots))[0] == slot.tag - 1;
        self.row.clear();
        if is_walk {
            let room = (1_i64 << (COORDINATE_BITS / part.at.len() as u32)) - part.at[part.at.len() - 1];
            solver.row(question, part, room.min(READ_AHEAD as i64) as usize, &mut self.row);
        }
        let later = self.row.iter().skip(1).map(|&answer| i64::from(answer));
        for (steps, answer) in (0..).zip([answer].into_iter().chain(later)) {
            slot.after(steps).within(memory.list_mut(slots)).copy_from_slice(&[slot.tag + steps, answer]);
            if let Some(window) = window.filter(|_| part.at[0] + steps < WINDOW) {
                memory.list_mut(window)[(part.at[0] + steps) as usize] = answer;
            }
        }
    }
}
