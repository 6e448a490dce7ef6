//! The error for a game in which play can return to a position.

use crate::base::problem::{Problem, counted};
use crate::interp::World;
use crate::position::Instance;

/// How many positions are shown from each end of a long cycle.
const ENDS_SHOWN: usize = 4;

/// The last step leads back to the first, which is a position of `game`.
#[cold]
pub(crate) fn cycle_error<T>(world: &World, game: &Instance, cycle: &[T], text: impl Fn(&T) -> String) -> Problem {
    let show = |steps: &[T]| -> String { steps.iter().map(|step| text(step) + " -> ").collect() };
    let way = if cycle.len() <= 3 * ENDS_SHOWN {
        show(cycle)
    } else {
        format!("{}... -> {}", show(&cycle[..ENDS_SHOWN]), show(&cycle[cycle.len() - ENDS_SHOWN..]))
    };
    let (moves, name) = (counted(cycle.len(), "move"), &game.name);
    let problem = Problem::runtime(format!("play can go round a cycle of {moves}: {way}{}", text(&cycle[0]))).hint(
        format!("if endless play is meant, as a draw, write `loopy game {name}`; if not, guard the move with `if`"),
    );
    match game.game {
        Some(id) => problem.at(world.module.games[id].span).label("this game has a cycle"),
        None => problem,
    }
}
