//! Formulas. They share their parts, and each part remembers its automata, so that nothing is compiled twice.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, Not};
use std::rc::Rc;

use super::Variable;
use crate::proof::automata::{Atom, Automaton, Connective, System};

#[derive(Clone)]
pub(in crate::proof) struct Formula(pub(super) Rc<Part>);

pub(super) struct Part {
    pub kind: Kind,
    /// Ascending.
    pub free: Vec<Variable>,
    pub automata: RefCell<Vec<(System, Rc<Automaton>)>>,
}

pub(super) enum Kind {
    Constant(bool),
    /// With a variable for each of its tracks.
    Atom(Atom, Vec<Variable>),
    /// It means something only in the numeration of this system.
    Given(System, Rc<Automaton>),
    Applied(Relation, Vec<Variable>),
    Not(Formula),
    Joined(Connective, Vec<Formula>),
    Exists(Vec<Variable>, Formula),
}

/// A formula with its free variables as parameters.
#[derive(Clone)]
pub(in crate::proof) struct Relation {
    pub parameters: Vec<Variable>,
    pub body: Formula,
}

impl Relation {
    /// The parameters are distinct. Every other variable is bound by "there exists".
    pub(in crate::proof) fn new(parameters: &[Variable], body: Formula) -> Self {
        Self { parameters: parameters.to_vec(), body: body.keeping(parameters) }
    }

    /// The automaton is on the tracks 0, 1 and so on.
    pub(in crate::proof) fn given(system: System, automaton: Automaton) -> Self {
        let tracks = automaton.tracks().to_vec();
        Self { parameters: tracks.clone(), body: Formula::new(Kind::Given(system, Rc::new(automaton)), tracks) }
    }

    pub(in crate::proof) fn of(&self, arguments: &[Variable]) -> Formula {
        assert_eq!(arguments.len(), self.parameters.len());
        if arguments == self.parameters || self.body.as_constant().is_some() {
            return self.body.clone();
        }
        let used = self.parameters.iter().zip(arguments).filter(|pair| self.body.free().contains(pair.0));
        Formula::new(Kind::Applied(self.clone(), arguments.to_vec()), used.map(|pair| *pair.1).collect())
    }

    /// For a relation whose last parameter is a function of the others.
    pub(in crate::proof) fn gives(&self, arguments: &[Variable], result: Variable) -> Formula {
        self.of(&[arguments, &[result]].concat())
    }
}

impl Formula {
    fn new(kind: Kind, mut free: Vec<Variable>) -> Self {
        free.sort_unstable();
        free.dedup();
        Self(Rc::new(Part { kind, free, automata: RefCell::default() }))
    }

    pub(in crate::proof) fn constant(truth: bool) -> Self {
        Self::new(Kind::Constant(truth), Vec::new())
    }

    pub(in crate::proof) fn atom(atom: Atom, variables: &[Variable]) -> Self {
        match atom {
            Atom::Rows(rows) if rows.is_empty() => Self::constant(false),
            _ => Self::new(Kind::Atom(atom, variables.to_vec()), variables.to_vec()),
        }
    }

    pub(in crate::proof) fn is(variable: Variable, number: u128) -> Self {
        Self::atom(Atom::Rows(vec![vec![number]]), &[variable])
    }

    /// A power of the base, or a Fibonacci number in Zeckendorf's numeration.
    pub(in crate::proof) fn is_unit(variable: Variable) -> Self {
        Self::atom(Atom::Unit { modulus: 1, residue: 0 }, &[variable])
    }

    pub(in crate::proof) fn is_xor(result: Variable, left: Variable, right: Variable) -> Self {
        Self::atom(Atom::Bitwise(0b0110), &[left, right, result])
    }

    pub(in crate::proof) fn as_constant(&self) -> Option<bool> {
        if let Kind::Constant(truth) = self.0.kind { Some(truth) } else { None }
    }

    pub(in crate::proof) fn free(&self) -> &[Variable] {
        &self.0.free
    }

    pub(in crate::proof) fn all(formulas: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Connective::And, formulas)
    }

    pub(in crate::proof) fn any(formulas: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Connective::Or, formulas)
    }

    fn joined(connective: Connective, formulas: impl IntoIterator<Item = Self>) -> Self {
        let deciding = connective.deciding();
        let mut parts: Vec<Self> = formulas.into_iter().filter(|part| part.as_constant() != Some(!deciding)).collect();
        if parts.iter().any(|part| part.as_constant().is_some()) {
            return Self::constant(deciding);
        }
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_else(|| Self::constant(!deciding));
        }
        let free = parts.iter().flat_map(Self::free).copied().collect();
        Self::new(Kind::Joined(connective, parts), free)
    }

    pub(in crate::proof) fn choose(self, then: Self, otherwise: Self) -> Self {
        (self.clone() & then) | (!self & otherwise)
    }

    /// Binds these variables by "there exists".
    pub(in crate::proof) fn hiding(self, variables: &[Variable]) -> Self {
        let (hidden, free): (Vec<_>, Vec<_>) = self.free().iter().partition(|variable| variables.contains(variable));
        match &self.0.kind {
            _ if hidden.is_empty() => self,
            Kind::Joined(Connective::Or, parts) => Self::any(parts.iter().map(|part| part.clone().hiding(&hidden))),
            _ => Self::new(Kind::Exists(hidden, self), free),
        }
    }

    /// Binds all but these.
    pub(in crate::proof) fn keeping(self, variables: &[Variable]) -> Self {
        let others: Vec<_> = self.free().iter().copied().filter(|variable| !variables.contains(variable)).collect();
        self.hiding(&others)
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match &self.0.kind {
            Kind::Constant(truth) => Self::constant(!truth),
            Kind::Not(inner) => inner.clone(),
            _ => Self::new(Kind::Not(self.clone()), self.free().to_vec()),
        }
    }
}

impl BitAnd for Formula {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::all([self, other])
    }
}

impl BitOr for Formula {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::any([self, other])
    }
}
