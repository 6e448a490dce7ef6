//! Reads each game's shape once, and no sooner than play has paid for it.
//!
//! A reading evaluates the rules' constants, which a condition may guard and which may be endlessly slow. So it gets a
//! number of steps, and if they do not suffice it is put off until the search has done more work.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};
use std::rc::Rc;

use hashbrown::HashMap;

use crate::base::budget::{Budget, MayStop, Stop};
use crate::engine::thresholds::{FIRST_PAUSE, FIRST_READING_STEPS, LAST_READING_STEPS};
use crate::interp::World;
use crate::position::{Instance, Keep, Part, Rules};
use crate::shape::{self, Analysis};

enum Reading {
    Done(Rc<Analysis>),
    PutOff { steps_tried: u64 },
}

pub(crate) struct Shapes {
    world: Rc<World>,
    /// By the instance's id.
    readings: RefCell<HashMap<usize, Reading>>,
}

impl Shapes {
    pub(crate) fn new(world: Rc<World>) -> Self {
        Self { world, readings: RefCell::default() }
    }

    pub(crate) fn world(&self) -> &Rc<World> {
        &self.world
    }

    /// For a choice that only changes the speed. `work` is what play in this game has taken so far.
    pub(crate) fn read(&self, game: &Rc<Instance>, work: u64, budget: &Budget) -> Result<Option<Rc<Analysis>>, Stop> {
        let steps = FIRST_READING_STEPS.saturating_add(work.saturating_mul(2));
        match self.readings.borrow().get(&game.id) {
            Some(Reading::Done(analysis)) => return Ok(Some(analysis.clone())),
            Some(Reading::PutOff { steps_tried }) if steps / 2 < *steps_tried => return Ok(None),
            _ => {}
        }
        let analysis = budget.within(steps, || shape::analyse(&self.world, game, budget))?.map(Rc::new);
        let reading = analysis.clone().map_or(Reading::PutOff { steps_tried: steps }, Reading::Done);
        self.readings.borrow_mut().insert(game.id, reading);
        Ok(analysis)
    }

    /// For a result that depends on the shape. Without one the part's rules would have to run, so whatever constants
    /// they need are waited for.
    pub(crate) fn insist(
        &self,
        part: Part,
        rules: &mut dyn Rules,
        budget: &Budget,
    ) -> Result<Option<Rc<Analysis>>, Stop> {
        let game = part.instance;
        if let Some(analysis) = self.read(game, 0, budget)? {
            return Ok(Some(analysis));
        }
        let start = budget.steps();
        let mut options = 0;
        let listing = rules.options(part, Keep::Legal, &mut |_| {
            options += 1;
            Ok(if options < FIRST_PAUSE { Continue(()) } else { Break(()) })
        });
        if let Some(stop) = listing.err().and_then(|problem| problem.stop()) {
            return Err(stop);
        }
        self.read(game, LAST_READING_STEPS / 2 + (budget.steps() - start), budget)
    }

    pub(crate) fn forget(&self, game: &Instance) {
        self.readings.borrow_mut().remove(&game.id);
    }
}
