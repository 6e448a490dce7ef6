//! Whether a query may call a recursive function. What such a function remembers is one table for all the bindings, and
//! keeps its calls shallow, so a thread that starts half-way could fail where one thread does not.

use hashbrown::HashSet;

use crate::ir::{Ask, Clause, Expr, ExprKind, Module, Query};

pub(in crate::query) fn may_recurse(module: &Module, query: &Query) -> bool {
    let asked = match &query.ask {
        Ask::Check(condition) | Ask::Assume(condition) => std::slice::from_ref(condition),
        Ask::Print(items) => items,
        _ => return true,
    };
    let mut search = Search { module, seen: HashSet::new() };
    asked.iter().chain(query.clauses.iter().map(Clause::expr)).any(|expr| search.finds_in(expr))
}

struct Search<'a> {
    module: &'a Module,
    /// Functions, and lazy bindings by their addresses, which many expressions may share.
    seen: HashSet<*const Expr>,
}

impl Search<'_> {
    /// A constant is evaluated once, in the same way on any thread.
    fn finds_in(&mut self, expr: &Expr) -> bool {
        let module = self.module;
        let mut search = |inner: &Expr| match &inner.kind {
            ExprKind::Call(function, _) => {
                let function = &module.functions[*function];
                function.remembers || self.finds_once_in(&function.body)
            }
            ExprKind::Lazy(_, binding) => self.finds_once_in(&binding.1),
            _ => false,
        };
        crate::base::stack::with_room(|| expr.any(&mut search))
    }

    fn finds_once_in(&mut self, expr: &Expr) -> bool {
        self.seen.insert(expr) && self.finds_in(expr)
    }
}
