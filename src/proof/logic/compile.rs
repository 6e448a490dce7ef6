//! From a formula to its automaton. A variable is hidden as soon as all that mentions it has been joined.

use std::rc::Rc;

use super::formula::Kind;
use super::{Formula, Variable};
use crate::base::budget::Stop;
use crate::base::stack::with_room;
use crate::proof::automata::{Automaton, Connective, Workshop};

type Compiled = Result<Rc<Automaton>, Stop>;

/// The fixed cost of making an automaton, however small.
const OVERHEAD: u64 = 200;

impl Workshop<'_> {
    /// The automaton's tracks are among the free variables.
    pub(in crate::proof) fn compile(self, formula: &Formula) -> Compiled {
        if let Some(automaton) = self.remembered(formula) {
            return Ok(automaton);
        }
        self.budget.spend(OVERHEAD)?;
        let automaton = with_room(|| self.compile_anew(formula))?;
        formula.0.automata.borrow_mut().push((self.system, automaton.clone()));
        Ok(automaton)
    }

    fn remembered(self, formula: &Formula) -> Option<Rc<Automaton>> {
        formula.0.automata.borrow().iter().find(|known| known.0 == self.system).map(|known| known.1.clone())
    }

    fn compile_anew(self, formula: &Formula) -> Compiled {
        Ok(Rc::new(match &formula.0.kind {
            Kind::Constant(truth) => Automaton::constant(*truth),
            Kind::Atom(atom, variables) => self.rename(&self.atom(atom)?, &|track| variables[track as usize])?,
            Kind::Given(system, automaton) if *system == self.system => return Ok(automaton.clone()),
            Kind::Given(system, automaton) => {
                assert_eq!(system.numeration, self.system.numeration, "an automaton is read in its own numeration");
                self.reversed(automaton)?
            }
            Kind::Applied(relation, arguments) => {
                let place = |track| relation.parameters.iter().take_while(|&&parameter| parameter != track).count();
                self.rename(&*self.compile(&relation.body)?, &|track| arguments[place(track)])?
            }
            Kind::Not(inner) => self.complement(&*self.compile(inner)?)?,
            Kind::Joined(Connective::And, _) => return self.exists(&[], formula),
            Kind::Joined(Connective::Or, parts) => {
                return self.union(parts.iter().map(|part| self.compile(part)).collect::<Result<_, _>>()?);
            }
            Kind::Exists(hidden, body) => return self.exists(hidden, body),
        }))
    }

    /// Joins neighbours, and then their results, so that a long list is not walked once for each member.
    fn union(self, mut automata: Vec<Rc<Automaton>>) -> Compiled {
        while automata.len() > 1 {
            let joined = automata.chunks(2).map(|pair| match pair {
                [left, right] => self.join(left, right, Connective::Or).map(Rc::new),
                _ => Ok(pair[0].clone()),
            });
            automata = joined.collect::<Result<_, _>>()?;
        }
        Ok(automata.swap_remove(0))
    }

    fn exists(self, hidden: &[Variable], body: &Formula) -> Compiled {
        let mut factors = Vec::new();
        let mut pending = vec![body];
        while let Some(formula) = pending.pop() {
            self.budget.spend(1)?;
            match &formula.0.kind {
                Kind::Joined(Connective::And, parts) if self.remembered(formula).is_none() => {
                    pending.extend(parts.iter().rev());
                }
                _ => factors.push(self.compile(formula)?),
            }
            if factors.last().is_some_and(|factor| factor.is_empty()) {
                return Ok(Rc::new(Automaton::constant(false)));
            }
        }
        while let Some(tracks) = cheapest_group(hidden, &factors) {
            self.budget.spend(OVERHEAD + (hidden.len() * factors.len()) as u64)?;
            let is_inside = |factor: &Rc<Automaton>| factor.tracks().iter().all(|track| tracks.contains(track));
            let (group, rest): (Vec<_>, Vec<_>) = factors.into_iter().partition(is_inside);
            let is_done = |track: &Variable| rest.iter().all(|factor| !factor.tracks().contains(track));
            let done: Vec<_> = tracks.into_iter().filter(|track| hidden.contains(track) && is_done(track)).collect();
            let mut joined = self.intersection(group)?;
            // Minimising after each variable keeps the sets of states small.
            for variable in done {
                joined = Rc::new(self.project(&joined, variable)?);
            }
            factors = rest;
            factors.push(joined);
        }
        self.intersection(factors)
    }

    /// Starts with the smallest, and goes on with whichever brings the fewest new tracks.
    fn intersection(self, mut factors: Vec<Rc<Automaton>>) -> Compiled {
        factors.sort_by_key(|factor| factor.states());
        let mut joined = factors.remove(0);
        loop {
            let new_tracks = |place: &usize| {
                factors[*place].tracks().iter().filter(|track| !joined.tracks().contains(track)).count()
            };
            let Some(next) = (0..factors.len()).min_by_key(new_tracks) else { return Ok(joined) };
            self.budget.spend(OVERHEAD + factors.len() as u64)?;
            joined = Rc::new(self.join(&joined, &factors.remove(next), Connective::And)?);
        }
    }
}

/// The tracks of all the factors that mention one hidden variable: the one for which they are fewest, and then smallest.
fn cheapest_group(hidden: &[Variable], factors: &[Rc<Automaton>]) -> Option<Vec<Variable>> {
    let groups = hidden.iter().map(|variable| {
        let group = factors.iter().filter(|factor| factor.tracks().contains(variable));
        let mut tracks: Vec<Variable> = group.clone().flat_map(|factor| factor.tracks()).copied().collect();
        tracks.sort_unstable();
        tracks.dedup();
        (tracks, group.fold(1_u64, |size, factor| size.saturating_mul(factor.states() as u64)))
    });
    groups.filter(|group| !group.0.is_empty()).min_by_key(|group| (group.0.len(), group.1)).map(|group| group.0)
}
