//! What a task hands to its code.

use super::Type;
use super::runtime::keys::{decode, decode_elements};
use super::runtime::{Handle, Life, Store, values};
use crate::interp::{Rounds, Task};
use crate::ir::{Layout, Slot};
use crate::position::{Keep, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Input {
    /// Of a function or a game.
    Argument(usize),
    /// The code takes all of them, in order.
    Coordinate(usize),
    /// The id of the part's instance.
    Instance,
    /// Whether options that win at once are to be left out.
    WantsSafe,
    /// A local of the interpreter's frame.
    Local(Slot),
    /// What a loop runs over. Of a range, only the members that are wanted.
    Source,
    /// The first place in the source, and the one after the last.
    From,
    To,
    /// What a sum has come to before these rounds.
    Total,
}

/// Numbers from 0 to below this can be added and multiplied with no check.
pub(super) const SMALL: i64 = 1 << 31;

/// What code asks of one of its inputs.
#[derive(Clone)]
pub(super) struct Wanted {
    pub input: Input,
    pub ty: Type,
    /// Whether the number, or each number of the range, is below [`SMALL`] and not negative.
    pub is_small: bool,
}

impl Input {
    pub(super) fn is_small(self, task: Task, frame: &[Value]) -> bool {
        let is_small = |number: i64| (0..SMALL).contains(&number);
        match (self, self.value(task, frame), task.part()) {
            (_, Some(Value::Int(number)), _) => is_small(*number),
            (Self::Source, Some(Value::Range(range)), _) => {
                [range.first, range.step].into_iter().chain(range.last()).all(is_small)
            }
            (Self::Coordinate(place), _, Some(part)) => part.instance.layout.is_numeric() && is_small(part.at[place]),
            _ => false,
        }
    }

    /// The value, where the interpreter has it as one.
    #[inline]
    fn value<'a>(self, task: Task<'a>, frame: &'a [Value]) -> Option<&'a Value> {
        match (self, task) {
            (Self::Argument(place), Task::Call(_, arguments)) => arguments.get(place),
            (Self::Argument(place), _) => task.part()?.instance.arguments.get(place),
            (Self::Local(slot), _) => frame.get(slot),
            (Self::Source, Task::Rounds(rounds)) => Some(rounds.source),
            _ => None,
        }
    }

    /// `None` if it has no type, or is not set.
    pub(super) fn present_type(self, task: Task, frame: &[Value], store: &mut Store) -> Option<Type> {
        match self {
            Self::Coordinate(place) => Type::of(&task.part()?.coordinates()[place]),
            Self::WantsSafe => Some(Type::Bool),
            Self::Instance | Self::From | Self::To | Self::Total => Some(Type::Int),
            _ => store.imports.type_of(self.value(task, frame)?, &mut store.memory),
        }
    }
}

/// The list of the inputs' words. `None` if one is not as it is wanted.
#[inline]
pub(super) fn load(inputs: &[Wanted], task: &Task, frame: &[Value], store: &mut Store) -> Option<Handle> {
    let Store { memory, imports, .. } = store;
    let list = memory.allocate(inputs.len(), Life::Scratch)?;
    let part = task.part();
    let mut key = part.map_or(&[][..], |part| part.at);
    for (place, Wanted { input, ty, is_small }) in inputs.iter().enumerate() {
        let word = match (input, *task) {
            (Input::Coordinate(_), _) => match part?.instance.layout {
                Layout::Heap | Layout::Numbers => *key.split_off_first()?,
                Layout::List => decode_elements(&mut key, ty, memory)?,
                Layout::Text | Layout::Mixed => decode(&mut key, ty, memory)?,
            },
            (Input::Instance, _) => part?.instance.id as i64,
            (Input::WantsSafe, Task::Options(_, keep)) => (keep == Keep::Safe).into(),
            (Input::Source, Task::Rounds(&Rounds { source: Value::Range(range), from, to, .. })) => {
                let wanted = Value::Range(range.slice(from.into()..to.into()).into());
                (*ty == Type::Range).then(|| values::import(&wanted, ty, Life::Scratch, memory))??
            }
            (Input::From, Task::Rounds(rounds)) => rounds.from as i64,
            (Input::To, Task::Rounds(rounds)) => rounds.to as i64,
            (Input::Total, Task::Rounds(rounds)) => rounds.total,
            _ => imports.word(input.value(*task, frame)?, ty, memory)?,
        };
        let fits = || if *ty == Type::Int { (0..SMALL).contains(&word) } else { input.is_small(*task, frame) };
        if *is_small && !fits() {
            return None;
        }
        memory.list_mut(list)[place] = word;
    }
    Some(list)
}
