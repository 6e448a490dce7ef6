//! The cells of one ring around a sample, as far as counted work allows. The query's own clauses pick them, with
//! wider loops and axes. A cell that fails or costs too much is passed over.

use std::collections::BTreeSet;

use super::columns::{Columns, numbers_in};
use super::wider::Ring;
use crate::base::budget::{Budget, Stop};
use crate::base::problem::Fallible;
use crate::formula::{Row, Subject};
use crate::ir::{Clause, Expr, ExprKind, Pattern, Slot};
use crate::position::{Flow, Progression, Value};
use crate::query::Worker;
use crate::query::axes::Axes;
use crate::query::results::Members;

const RING_STEPS: u64 = 8_000_000;
/// One cell may use up a ring's steps divided by this.
const COSTLY_CELLS: u64 = 3;
/// What a cell is charged however cheap it is, as the searches that follow pay for each row.
const ROW_STEPS: u64 = 300;
/// So that the work cannot fill a small memory limit.
const BYTES_PER_STEP: u64 = 64;

pub(super) fn rows(worker: &mut Worker, columns: &Columns, ring: Ring) -> Fallible<Vec<Row>> {
    let budget = worker.interp.budget().clone();
    let steps = RING_STEPS.min(budget.max_memory() / BYTES_PER_STEP);
    let clauses = &columns.query.clauses;
    let slots = |clause: &Clause| match clause {
        Clause::For(pattern, _) | Clause::With(pattern, _) => pattern.slots(),
        Clause::If(_) => Vec::new(),
    };
    let variables = clauses.iter().flat_map(slots).collect();
    let mut walk =
        Walk { columns, ring, variables, budget: &budget, cell_steps: steps / COSTLY_CELLS, rows: Vec::new() };
    attempt(&budget, steps, || worker.in_frame(columns.query.frame, |worker| walk.clauses(worker, clauses, false)))?;
    worker.engine.borrow_mut().release_unused();
    Ok(walk.rows)
}

/// Ignores a failure, unless it is the end of the run or of an enclosing attempt.
fn attempt(budget: &Budget, steps: u64, work: impl FnOnce() -> Fallible<()>) -> Fallible<()> {
    match budget.within(steps, work) {
        Err(problem) if problem.details().stop.is_some_and(|stop| !matches!(stop, Stop::Memory { .. })) => Err(problem),
        _ => Ok(()),
    }
}

struct Walk<'a> {
    columns: &'a Columns<'a>,
    ring: Ring,
    /// The slots that the clauses bind.
    variables: Vec<Slot>,
    budget: &'a Budget,
    cell_steps: u64,
    rows: Vec<Row>,
}

impl Walk<'_> {
    /// `is_new` tells whether the variables so far already put a cell in the ring.
    fn clauses(&mut self, worker: &mut Worker, clauses: &[Clause], is_new: bool) -> Fallible<()> {
        let Some((clause, rest)) = clauses.split_first() else { return self.cells(worker, is_new) };
        // A loop that ends where another variable says so states a condition, which must be kept.
        if let Clause::For(Pattern::Slot(slot), source) = clause
            && !self.varies(end_of(source))
        {
            match worker.interp.eval(source)? {
                Value::Range(range) => {
                    let range = self.ring.range(*range, self.varies(source));
                    let numbers = |range: Progression| range.members().map(Value::Int);
                    return self.each_round(worker, *slot, numbers(range.known), numbers(range.added()), rest, is_new);
                }
                Value::List(known) if Some(*slot) == self.columns.list_slot() => {
                    let lists: Option<BTreeSet<Vec<i64>>> =
                        known.iter().map(|list| numbers_in(list, worker.interp)).collect::<Fallible<_>>()?;
                    let added = self.ring.lists(&lists.unwrap_or_default());
                    self.budget.spend(16 * (known.len() + added.len()) as u64)?;
                    let added = added.into_iter().map(Value::ints);
                    return self.each_round(worker, *slot, known.iter().cloned(), added, rest, is_new);
                }
                _ => {}
            }
        }
        let engine = worker.engine;
        let _ = worker.interp.each_binding(&clauses[..1], &mut |interp| {
            attempt(self.budget, u64::MAX, || self.clauses(&mut Worker { interp, engine }, rest, is_new))?;
            Ok(Flow::Continue(()))
        })?;
        Ok(())
    }

    fn each_round(
        &mut self,
        worker: &mut Worker,
        slot: Slot,
        known: impl Iterator<Item = Value>,
        added: impl Iterator<Item = Value>,
        rest: &[Clause],
        is_new: bool,
    ) -> Fallible<()> {
        let has_inner_loop = self.columns.has_axes() || rest.iter().any(|clause| matches!(clause, Clause::For(..)));
        let known = known.take(if is_new || has_inner_loop { usize::MAX } else { 0 });
        for (value, is_new) in known.map(|value| (value, is_new)).chain(added.map(|value| (value, true))) {
            self.budget.spend(1)?;
            worker.interp.set_local(slot, value);
            // No round of an outer loop may leave the later ones with nothing.
            let steps = if has_inner_loop { self.budget.steps_left() / COSTLY_CELLS } else { u64::MAX };
            attempt(self.budget, steps, || self.clauses(worker, rest, is_new))?;
        }
        Ok(())
    }

    fn varies(&self, expr: &Expr) -> bool {
        expr.reads(|slot| self.variables.contains(&slot))
    }

    /// Adds the cells of the current binding that lie in the ring.
    fn cells(&mut self, worker: &mut Worker, is_new: bool) -> Fallible<()> {
        let columns = self.columns;
        if columns.subject != Subject::Position {
            if !is_new {
                return Ok(());
            }
            self.budget.spend(ROW_STEPS)?;
            return attempt(self.budget, self.cell_steps, || {
                let start = columns.row_start(worker.interp)?;
                self.rows.push(columns.evaluated(worker.interp, start)?);
                Ok(())
            });
        }
        let mut axes = columns.axes(worker.interp)?;
        let start = columns.row_start(worker.interp)?;
        let mut widened = Vec::new();
        for (index, axis) in axes.axes.iter_mut().enumerate() {
            if let Some(item) = columns.cells.axes.iter().find(|item| item.slot == axes.slots[index])
                && let Members::Range(range) = axis.members
                && !self.varies(end_of(&item.members))
            {
                let range = self.ring.range(range, self.varies(&item.members));
                axis.members = Members::Range(if is_new { range.whole } else { range.known });
                widened.push((index, range));
            }
        }
        let engine = worker.engine;
        let mut add_box = |axes: &Axes| {
            axes.each_position(worker.interp, &mut |_, members, position| {
                self.budget.spend(ROW_STEPS)?;
                attempt(self.budget, self.cell_steps, || {
                    let cell = engine.borrow_mut().values().cell(position)?.value;
                    self.rows.extend(cell.map(|cell| start.with_value(members, &cell)));
                    Ok(())
                })
            })
        };
        if is_new {
            return add_box(&axes);
        }
        // The known box grows along one axis after another.
        for (index, range) in widened.into_iter().rev() {
            axes.axes[index].members = Members::Range(range.added());
            add_box(&axes)?;
            axes.axes[index].members = Members::Range(range.whole);
        }
        Ok(())
    }
}

/// The end of a written range, or else the whole expression.
fn end_of(source: &Expr) -> &Expr {
    if let ExprKind::Range(range) = &source.kind { range.end.as_ref().unwrap_or(source) } else { source }
}
