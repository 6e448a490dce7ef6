//! What has been proven of each game, and how far the search for a proof has come. None of it is ever let go.

use std::rc::Rc;

use crate::engine::thresholds::FIRST_RATION_STEPS;
use crate::engine::value::Period;
use crate::position::Instance;
use crate::proof::{Subject, Theorem, Unsettled};

/// How one question about one game stands.
#[derive(Default)]
pub(crate) struct Standing {
    pub theorem: Option<Rc<Theorem>>,
    /// One that the prover has confirmed, holes and all.
    pub period: Option<Period>,
    /// What the other methods have spent on large positions.
    pub work: u64,
    /// What the last attempt at a proof was given.
    pub steps_tried: u64,
    /// Whether no attempt is to come.
    pub is_closed: bool,
    /// Why the last one failed.
    pub failure: Option<Unsettled>,
    pub ration: Ration,
}

/// What look-ups in a theorem have earned the other methods.
pub(crate) struct Ration {
    pub earned: u64,
    /// They get no turn with less.
    pub least_turn: u64,
}

impl Default for Ration {
    fn default() -> Self {
        Self { earned: FIRST_RATION_STEPS, least_turn: FIRST_RATION_STEPS }
    }
}

#[derive(Default)]
pub(crate) struct Theorems {
    /// By the instance's id, and then by the subject.
    standings: Vec<Option<Box<[Standing; 3]>>>,
    /// In the order of their proofs.
    all: Vec<Rc<Theorem>>,
    /// What a `prove` has asked for and got.
    pub asked: Vec<(Rc<Instance>, Subject)>,
    /// The game whose question the prover and the other methods are taking turns at.
    pub raced: Option<usize>,
    /// The game of the part that a search has last given up on.
    pub refused: Option<Rc<Instance>>,
}

impl Theorems {
    #[inline]
    pub(crate) fn standing(&mut self, game: &Instance, subject: Subject) -> &mut Standing {
        if self.standings.len() <= game.id {
            self.standings.resize_with(game.id + 1, || None);
        }
        &mut self.standings[game.id].get_or_insert_default()[subject as usize]
    }

    /// A theorem on values serves for outcomes too.
    #[inline]
    pub(crate) fn on(&self, game: &Instance, subject: Subject) -> Option<&Rc<Theorem>> {
        self.standings.get(game.id)?.as_ref()?[subject as usize].theorem.as_ref()
    }

    pub(crate) fn period(&self, game: &Instance) -> Option<Period> {
        self.standings.get(game.id)?.as_ref()?[Subject::Values as usize].period
    }

    pub(crate) fn all(&self) -> &[Rc<Theorem>] {
        &self.all
    }

    /// Gives whether it says anything new.
    pub(super) fn add(&mut self, game: &Instance, theorem: &Rc<Theorem>) -> bool {
        let subject = theorem.subject();
        if self.on(game, subject).is_some() {
            return false;
        }
        self.standing(game, subject).theorem = Some(theorem.clone());
        if subject == Subject::Values {
            self.standing(game, Subject::Outcomes).theorem.get_or_insert_with(|| theorem.clone());
        }
        self.all.push(theorem.clone());
        true
    }
}
