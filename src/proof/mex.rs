//! The heart of a proof: whether a description satisfies the mex condition at every position.

use super::Subject;
use super::automata::Workshop;
use super::description::{Description, is_encoded};
use super::ending::Key;
use super::graph::{Encoding, Graph};
use super::logic::{Formula, Least, Linear, Relation, Variable, Variables, lexically_less};
use crate::base::budget::Stop;

/// The formulas are kept, so that a check that is taken up again goes on where it stopped.
pub(super) struct MexCheck {
    pub description: Description,
    value: Variable,
    /// That the value is what the options make it.
    is_mex: Formula,
    /// The ways for a position to break the condition, the cheapest first.
    faults: Vec<Formula>,
    variables: Variables,
}

/// What is known of a game although a description of it is wrong.
pub(super) struct Refutation {
    /// A position where the description is really wrong, and no earlier one is.
    pub first: Least,
    /// The true values, up to that point in the order of play.
    pub known: Description,
}

impl MexCheck {
    pub(super) fn new(description: Description) -> Self {
        let Description { logic, graph, subject, .. } = &description;
        let mut variables = logic.variables;
        let [value, lower] = [variables.fresh(), variables.fresh()];
        let at = &logic.coordinates;
        let parameters = [&at[..], &[value]].concat();
        let has_option = description.has_option(value, &mut variables);
        let is_given = graph.relation.of(&parameters);
        let mut faults = vec![logic.numbered.body.clone() & !graph.domain.of(at)];
        let is_mex = if graph.encoding == Encoding::Outcome {
            let mut is_lost = !(has_option & Formula::is(value, 0)).hiding(&[value]);
            if *subject == Subject::MisereOutcomes {
                is_lost = is_lost & Formula::any(logic.moves.iter().map(|played| played.legal.clone())).keeping(at);
            }
            let is_right = is_lost.choose(Formula::is(value, 0), Formula::is(value, 1));
            faults.push(is_given & !is_right.clone());
            is_right
        } else {
            let is_missing = Relation::new(&parameters, !has_option.clone() & is_encoded(graph.encoding, value));
            let skips = is_missing.gives(at, lower) & Linear::of(lower).below(Linear::of(value));
            faults.extend([is_given.clone() & has_option, is_given & skips.clone()]);
            is_missing.body & !skips.hiding(&[lower])
        };
        Self { description, value, is_mex, faults, variables }
    }

    /// If it does and play ends, the description is true, by induction on the order of play. Two values for one
    /// position would break the condition too, as the lesser must both belong to an option and not.
    pub(super) fn holds(&self, workshop: Workshop) -> Result<bool, Stop> {
        for fault in &self.faults {
            if workshop.can_hold(fault)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_faulty(&self) -> Formula {
        Formula::any(self.faults.iter().cloned()).keeping(&self.description.logic.coordinates)
    }

    /// The side of the least cube that holds a fault, if that has at most 65 bits.
    pub(super) fn nearest_fault(&self, workshop: Workshop) -> Result<Option<u128>, Stop> {
        let side = { self.variables }.fresh();
        let inside =
            self.description.logic.coordinates.iter().map(|&coordinate| Linear::of(coordinate).below(Linear::of(side)));
        workshop.least_of(&(self.is_faulty() & Formula::all(inside)), side)
    }

    /// The condition may fail where the description is right, since an option's value is wrong. Not so at a fault with
    /// the least keys: all its options have lesser keys, and are right.
    pub(super) fn refutation(&self, workshop: Workshop, keys: &[Key]) -> Result<Option<Refutation>, Stop> {
        let Description { logic, graph, .. } = &self.description;
        let at = &logic.coordinates;
        let ranks = { self.variables }.several(keys.len());
        let has_ranks = Formula::all(keys.iter().zip(&ranks).map(|(key, &rank)| key.is(at, rank)));
        let Some(least) = workshop.least(&(self.is_faulty() & has_ranks.clone()), &[&ranks[..], at].concat())? else {
            return Ok(None);
        };
        let (first, limit) = match least {
            Least::At(numbers) => (Least::At(numbers[keys.len()..].to_vec()), numbers[..keys.len()].to_vec()),
            Least::Beyond64Bits => (Least::Beyond64Bits, vec![0; keys.len()]),
        };
        let limit: Vec<Linear> = limit.into_iter().map(Linear::number).collect();
        let is_later = lexically_less(&limit, &ranks.iter().map(|&rank| Linear::of(rank)).collect::<Vec<_>>());
        let is_reached = (has_ranks & !is_later).hiding(&ranks) & logic.numbered.body.clone();
        let relation = Relation::new(&[&at[..], &[self.value]].concat(), is_reached & self.is_mex.clone());
        let known =
            Description { graph: Graph::new(relation, graph.encoding, graph.numeration), ..self.description.clone() };
        Ok(Some(Refutation { first, known }))
    }
}
