//! Loopy games that differ only in marked positions, such as a goal, share one graph of moves.
//!
//! A parameter is a *marker* if the rules do nothing with it but ask whether a coordinate equals it. At a position
//! where none does, all the games have the same moves, so those are listed once. Only the labels start afresh.

use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashSet;

use crate::base::budget::{Budget, Stop};
use crate::base::operations::Comparison;
use crate::ir::{Action, Clause, Expr, ExprKind, Game, GameRef, Module, Relation, Slot};
use crate::position::{Instance, Value};

pub(super) struct Siblings {
    /// The game under whose name the graph holds the positions of all of them.
    pub host: Rc<Instance>,
    /// The one that the labels are for.
    pub current: Rc<Instance>,
    markers: Vec<Slot>,
    /// For each node, where its options lie, or nothing until they have been listed. They may be empty.
    listed: Vec<Option<Range<u32>>>,
    options: Vec<u32>,
}

impl Siblings {
    /// `None` unless the games are siblings.
    pub(super) fn of(game: &Rc<Instance>, other: &Instance, module: &Module) -> Option<Self> {
        let id = game.game.filter(|&id| other.game == Some(id) && game.layout.is_numeric())?;
        let markers = markers(&module.games[id], module);
        let siblings =
            Self { host: game.clone(), current: game.clone(), markers, listed: Vec::new(), options: Vec::new() };
        siblings.include(other).then_some(siblings)
    }

    pub(super) fn include(&self, game: &Instance) -> bool {
        let is_alike = |(slot, pair): (Slot, (&Value, &Value))| match pair {
            (Value::Int(_), Value::Int(_)) if self.markers.contains(&slot) => true,
            (ours, theirs) => ours == theirs,
        };
        game.game == self.host.game && self.host.arguments.iter().zip(&game.arguments).enumerate().all(is_alike)
    }

    /// Whether the position has the moves that they all share.
    #[inline]
    pub(super) fn is_unmarked(&self, at: &[i64]) -> bool {
        let is_met = |&slot: &Slot| matches!(&self.current.arguments[slot], Value::Int(marker) if at.contains(marker));
        !self.markers.iter().any(is_met)
    }

    #[inline]
    pub(super) fn options(&self, node: u32) -> Option<&[u32]> {
        let Range { start, end } = *self.listed.get(node as usize)?.as_ref()?;
        Some(&self.options[start as usize..end as usize])
    }

    pub(super) fn keep(&mut self, node: u32, options: &[u32], budget: &Budget) -> Result<(), Stop> {
        let end = u32::try_from(self.options.len() + options.len()).map_err(|_| budget.out_of_memory())?;
        let missing = (node as usize + 1).saturating_sub(self.listed.len());
        budget.reserve(&mut self.listed, missing)?;
        budget.reserve(&mut self.options, options.len())?;
        self.listed.resize(self.listed.len() + missing, None);
        self.listed[node as usize] = Some(self.options.len() as u32..end);
        self.options.extend_from_slice(options);
        Ok(())
    }
}

/// A doubtful game has none.
fn markers(game: &Game, module: &Module) -> Vec<Slot> {
    let mut in_moves: Vec<&Expr> = Vec::new();
    for rule in &game.rules {
        let Action::Move(targets) = &rule.action else { return Vec::new() };
        in_moves.extend(rule.clauses.iter().map(Clause::expr));
        for target in targets {
            match &target.kind {
                ExprKind::Position(GameRef::Current, items) => in_moves.extend(items),
                _ => in_moves.push(target),
            }
        }
    }
    // These also decide the moves that lead to a position.
    let wins = game.wins.iter().flat_map(|(clauses, condition)| clauses.iter().map(Clause::expr).chain([condition]));
    let conditions: Vec<&Expr> = game.exists.iter().chain(wins).collect();
    if may_name_a_game([&in_moves[..], &conditions].concat(), module) {
        return Vec::new();
    }
    let coordinates = game.parameters.len()..game.parameters.len() + game.coordinates.len();
    let is_marker = |&slot: &Slot| {
        let is_comparison = |expr: &Expr| match &expr.kind {
            ExprKind::Relations(first, links) if let [link] = &links[..] => {
                let (&ExprKind::Local(a), &ExprKind::Local(b)) = (&first.kind, &link.operand.kind) else {
                    return false;
                };
                matches!(link.operator, Relation::Compare(Comparison::Eq | Comparison::Ne))
                    && a.min(b) == slot
                    && coordinates.contains(&a.max(b))
            }
            _ => false,
        };
        let is_use = |expr: &Expr| matches!(expr.kind, ExprKind::Local(used) if used == slot);
        count(&conditions, is_use) == 0 && count(&in_moves, is_use) == count(&in_moves, is_comparison)
    };
    (0..game.parameters.len()).filter(is_marker).collect()
}

fn count(exprs: &[&Expr], test: impl Fn(&Expr) -> bool) -> usize {
    let mut found = 0;
    for expr in exprs {
        expr.any(&mut |expr| {
            found += usize::from(test(expr));
            false
        });
    }
    found
}

/// Also through the functions and constants that they use. What is evaluated lazily is not looked into.
fn may_name_a_game<'a>(mut waiting: Vec<&'a Expr>, module: &'a Module) -> bool {
    let mut seen = HashSet::new();
    while let Some(expr) = waiting.pop() {
        let is_doubtful = expr.any(&mut |expr| {
            let used = match expr.kind {
                ExprKind::Position(..) | ExprKind::Lazy(..) => return true,
                ExprKind::Constant(constant) => &module.constants[constant].body,
                ExprKind::Call(function, _) => &module.functions[function].body,
                _ => return false,
            };
            waiting.extend(seen.insert(used.id).then_some(used));
            false
        });
        if is_doubtful {
            return true;
        }
    }
    false
}
