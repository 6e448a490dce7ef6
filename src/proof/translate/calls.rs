//! Calls of recursive functions, and a claim's questions: both are look-ups in an automaton.

use super::{Call, Callee, Detail, Number, Translator, located, out_of_scope};
use crate::flat::{Outside, Term};
use crate::proof::graph::{Encoding, Graph};
use crate::proof::logic::{Formula, Linear, Relation};
use crate::proof::reasons::Attempt;

impl Translator<'_> {
    pub(super) fn outside(&mut self, outside: usize, arguments: &[Term], detail: Detail) -> Attempt<Number> {
        match (self.notes.outside[outside], self.answerer) {
            (Outside::Function { function, .. }, _) => {
                let arguments = self.linears(arguments)?;
                let graph =
                    self.library.function(Callee { function, arity: arguments.len(), numeration: self.numeration })?;
                let is_defined = self.satisfies(&graph.domain, &arguments);
                self.fail_if(!is_defined);
                let (variables, are_equal) = self.exposed(&arguments);
                self.calls.push(Call { function, when: self.here(are_equal), arguments: variables });
                self.look_up(&graph, &arguments)
            }
            (Outside::Asked(asked), Some(answerer)) => {
                let asked = &self.notes.asked[asked];
                answerer(self, asked, detail).map_err(|halt| located(halt, || Some(asked.span)))
            }
            _ => out_of_scope("a question about a position"),
        }
    }

    /// Whether the numbers are natural and in the relation, as a closed formula.
    pub(in crate::proof) fn satisfies(&mut self, relation: &Relation, numbers: &[Linear]) -> Formula {
        let variables: Vec<_> = numbers.iter().map(|number| self.named(number)).collect();
        // The relation may not read all its parameters.
        let are_natural = Formula::all(numbers.iter().map(|number| !self.is_below(number, 0)));
        are_natural & self.close(relation.of(&variables))
    }

    pub(in crate::proof) fn look_up(&mut self, graph: &Graph, arguments: &[Linear]) -> Attempt<Number> {
        self.require(graph.numeration)?;
        let variables: Vec<_> = arguments.iter().map(|argument| self.named(argument)).collect();
        let result = self.define_natural(graph.greatest, |_, result| graph.relation.gives(&variables, result));
        Ok(match graph.encoding {
            Encoding::Power => Number::exponent(graph.numeration.radix().into(), result),
            Encoding::Value | Encoding::Outcome => Linear::of(result).into(),
        })
    }
}
