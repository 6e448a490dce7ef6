//! What a bare name stands for.

use super::Checker;
use super::definitions::Global;
use super::expression::Lowered;
use super::faults::CheckFault;
use super::kind::Kind;
use crate::base::problem::Span;
use crate::base::sequence::Sequence;
use crate::ir::ExprKind;
use crate::ir::builtin::{builtin_names, signature};
use crate::ir::kinds::SEQUENCE;

impl Checker<'_> {
    pub(super) fn name(&mut self, name: &str, span: Span) -> Lowered {
        if let Some(local) = self.scope.read(name) {
            return local;
        }
        if self.ambiguous.contains(name) {
            return self.failed();
        }
        if let Some(&index) = self.names.get(name) {
            return self.global(index, span);
        }
        if let Some(&(_, sequence)) = Sequence::NAMED.iter().find(|named| named.0 == name) {
            return (ExprKind::Sequence(sequence), Kind::of(SEQUENCE));
        }
        let fault = match (name, signature(name)) {
            ("nothing", _) => return (ExprKind::Nothing, Kind::position(None)),
            ("self", _) if self.scope.game.is_some() => CheckFault::GameAsValue { name: name.into() },
            (_, Some(signature)) => CheckFault::BuiltinAsValue { name: signature.name(), usage: signature.usage },
            _ => self.unknown(name, false),
        };
        self.fail(fault, span)
    }

    pub(super) fn global(&mut self, index: usize, span: Span) -> Lowered {
        let name = self.definitions[index].name;
        match self.definitions[index].global {
            Global::Constant(id) => (ExprKind::Constant(id), self.use_definition(index, span)),
            Global::Function(_) => self.fail(CheckFault::FunctionAsValue { name: name.text.clone() }, span),
            Global::Game(_) => self.fail(CheckFault::GameAsValue { name: name.text.clone() }, span),
        }
    }

    /// A name is applied if it stands before `( )`.
    pub(super) fn unknown(&self, name: &str, is_applied: bool) -> CheckFault {
        let words = ["both", "true", "false", "not", "heap"];
        let builtins = builtin_names().map(|name| name as &str);
        let known = self.scope.names().chain(self.names.keys().copied()).chain(builtins).chain(words);
        let meant = match name {
            "sqrt" | "log2" => Some(format!("i{name}")),
            _ => self.findings.meant(name, known),
        };
        CheckFault::UnknownName { name: name.into(), meant, is_applied, is_in_game: self.scope.game.is_some() }
    }
}
