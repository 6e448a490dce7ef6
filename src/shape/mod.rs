//! Describes a game, with its arguments filled in, as one of a few shapes. Nothing here computes a value.
//!
//! The rules are first flattened to whole-number terms and loops ([`crate::flat`]). The shape is then read from the options
//! that those allow, so that every spelling of a game gets the same one. Whatever is doubtful is general.

mod affine;
mod grid;
mod heap;
mod regions;
mod rules;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::time::Duration;

use crate::base::problem::Fallible;
use crate::base::stack;
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatGame, Outside, Reason, lower};
use crate::interp::Interp;
use crate::position::Instance;
pub(crate) use heap::HeapShape;
pub(crate) use rules::{GridRules, HeapRules, Leaves, Take};

pub(crate) struct Analysis {
    pub flat: Option<FlatGame>,
    /// What each [`crate::flat::Term::Outside`] calls.
    #[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only compiled rules call out"))]
    pub outside: Vec<Outside>,
    /// The other games that a [`crate::flat::Piece::Part`] may name.
    #[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only compiled rules call out"))]
    pub others: Vec<Rc<Instance>>,
    pub shape: Shape,
    pub why_general: Option<String>,
}

pub(crate) enum Shape {
    Heap(Box<HeapShape>),
    Grid(GridRules),
    General,
}

/// Flattening evaluates constants that a condition may guard, so one that is endlessly slow must not hold it up.
const FLATTENING_TIME: Duration = Duration::from_secs(2);

/// Only the budget can make this fail: errors in the rules are left for the positions that meet them.
pub(crate) fn analyse(interp: &mut Interp, game: &Rc<Instance>) -> Fallible<Analysis> {
    let budget = interp.budget().clone();
    interp.set_budget(&budget.briefly(FLATTENING_TIME));
    let flattened = stack::with_room(|| lower::flatten(interp, game));
    interp.set_budget(&budget);
    let analysis = stack::with_room(|| match flattened {
        Ok((flat, outside, others)) => {
            let shape = read_shape(&flat, game, Evaluator::new(interp, &flat, &outside));
            let why_general = shape.as_ref().err().map(ToString::to_string);
            Analysis { flat: Some(flat), outside, others, shape: shape.unwrap_or(Shape::General), why_general }
        }
        Err(reason) => {
            let why_general = Some(reason.into());
            Analysis { flat: None, outside: Vec::new(), others: Vec::new(), shape: Shape::General, why_general }
        }
    });
    // A stop looks like any other failure to the steps above.
    budget.check()?;
    Ok(analysis)
}

fn read_shape(flat: &FlatGame, game: &Instance, mut evaluator: Evaluator) -> Result<Shape, Reason> {
    if flat.exists.is_some() {
        Err("it has a `where`")
    } else if flat.wins.is_some() {
        Err("it has a `win if`")
    } else if flat.coordinates == 1 {
        Ok(Shape::Heap(Box::new(HeapShape::read(flat, game, evaluator)?)))
    } else {
        grid::read(flat, &mut evaluator).map(Shape::Grid)
    }
}
