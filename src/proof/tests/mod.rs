//! Proofs are held against a plain search that knows only the interpreter's rules.

mod claims;
mod games;
mod plain;
mod random;
mod writer;

use std::cell::RefCell;
use std::rc::Rc;

use super::{Claim, Prover, Subject, Theorem, UNASKED_STEPS, Unsettled, Verdict};
use crate::Program;
use crate::base::budget::Budget;
use crate::base::stack::with_room;
use crate::interp::{Interp, World};
use crate::ir::Ask;
use crate::position::Instance;
use plain::Plain;

/// `SGL_SEEDS=5000 cargo test proof` runs them at length.
pub(super) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SGL_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// A program whose game is called `g`.
struct Bench {
    world: Rc<World>,
    budget: Budget,
    plain: Plain,
}

impl Bench {
    fn new(text: &str) -> Self {
        let program = Program::parse(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        let world = World::new(program.module().clone());
        let budget = Budget::default();
        Self { plain: Plain::new(&world, &budget), world, budget }
    }

    fn game(&self) -> Rc<Instance> {
        self.world.instance(self.world.module.games.iter().position(|game| game.name == "g").unwrap(), &[])
    }

    fn prover(&mut self) -> Prover<'_> {
        Prover::new(&self.world, &self.budget, &mut self.plain, Vec::new())
    }

    fn theorem(&mut self, subject: Subject, steps: u64) -> Result<Rc<Theorem>, Unsettled> {
        let game = self.game();
        self.prover().game(&game, subject, steps).unwrap()
    }

    /// Of the last query.
    fn verdict(&mut self) -> Verdict {
        let module = self.world.module.clone();
        let query = module.queries.last().unwrap();
        let Ask::Prove(condition) = &query.ask else { panic!("the last query is no claim") };
        let solver = Rc::new(RefCell::new(Plain::new(&self.world, &self.budget)));
        let interp = &mut Interp::new(self.world.clone(), &self.budget).with_solver(solver);
        let claim = Claim { clauses: &query.clauses, condition, frame: query.frame, skips_absent: false };
        with_room(|| self.prover().claim(interp, claim, UNASKED_STEPS)).unwrap()
    }

    /// `proven`, the variables of a counterexample, or the reason with the text that it blames.
    fn summary(text: &str) -> String {
        let mut bench = Self::new(text);
        match bench.verdict() {
            Verdict::Proven { .. } => "proven".into(),
            Verdict::Refuted(counterexample) => {
                let variables = bench.world.module.queries.last().unwrap().variables.iter();
                variables
                    .map(|(name, slot)| format!("{name} = {}", counterexample.frame[*slot]))
                    .collect::<Vec<_>>()
                    .join(", ")
            }
            Verdict::Unsettled(Unsettled { why, span: None, .. }) => why.to_string(),
            Verdict::Unsettled(Unsettled { why, span: Some(span), .. }) => {
                format!("{why}: {}", &text[span.start as usize..span.end as usize])
            }
        }
    }
}
