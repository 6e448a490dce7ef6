//! The axes of a table for one binding, and the walk over its cells.

use std::rc::Rc;

use super::Worker;
use super::faults::QueryFault;
use super::results::{Axis, Members};
use crate::base::problem::{Fallible, Fault};
use crate::engine::{Asked, Claimed, Engine, Grundy, Request, Winner};
use crate::interp::Interp;
use crate::ir::{ExprKind, Slot, Tabulated, kinds};
use crate::position::{Instance, Part, Position, Progression, Value};

/// Cells are copied from a dense table in stretches that stay in the cache.
const STRETCH: u64 = 1 << 14;

pub(crate) struct Axes<'a> {
    pub tabulated: &'a Tabulated,
    /// Only the items that turned out to be lists. The last varies fastest.
    pub axes: Vec<Axis>,
    pub slots: Vec<Slot>,
}

/// Consecutive cells of a table.
pub(crate) enum Stretch<'a> {
    Numbers(&'a [u32]),
    /// `None` is a blank.
    One(Option<Grundy>),
}

/// Who wins consecutive cells.
pub(crate) enum Winners<'a> {
    /// The player to move loses where the number is 0.
    Numbers(&'a [u32]),
    /// `None` is a blank.
    One(Option<Winner>),
}

/// Consecutive cells of one game: those that a table or a formula gives, or one that neither does.
enum Met<'a> {
    Numbers(&'a [u32]),
    Single(&'a mut Engine, &'a mut Interp, &'a Position),
}

/// A table whose cells are single positions of one game with whole-number coordinates.
pub(crate) struct OneGame {
    pub game: Rc<Instance>,
    /// A fixed coordinate has one member.
    pub coordinates: Vec<Members>,
}

impl<'a> Axes<'a> {
    /// Evaluates the axes in the current frame, and sets the fixed coordinates. The names avoid those of `variables`.
    pub(crate) fn evaluate(
        interp: &mut Interp,
        tabulated: &'a Tabulated,
        variables: &[(String, Slot)],
    ) -> Fallible<Self> {
        let (mut axes, mut slots) = (Vec::new(), Vec::new());
        for axis in &tabulated.axes {
            let span = axis.members.span;
            let members = match interp.eval(&axis.members)? {
                fixed @ Value::Int(_) => {
                    interp.set_local(axis.slot, fixed);
                    continue;
                }
                Value::Range(range) => Members::Range(*range),
                Value::List(items) => Members::List(items.iter().map(|item| item.int(span)).collect::<Fallible<_>>()?),
                other => return Err(other.instead_of(kinds::NUMBER | kinds::LIST, span)),
            };
            axes.push(Axis { name: axis.name.clone(), members });
            slots.push(axis.slot);
        }
        number_repeated_names(&mut axes, variables);
        Ok(Self { tabulated, axes, slots })
    }

    /// With the blanks. It saturates.
    pub(crate) fn cell_count(&self) -> u128 {
        self.axes.iter().fold(1, |count, axis| count.saturating_mul(axis.members.count()))
    }

    pub(crate) fn one_game(&self, interp: &mut Interp) -> Fallible<Option<OneGame>> {
        let ExprKind::Position(game, items) = &self.tabulated.position.kind else { return Ok(None) };
        let game = interp.instance(game)?;
        if game.is_family
            || !game.layout.is_numeric()
            || items.len() != game.dimensions
            || items.len() != self.tabulated.axes.len()
        {
            return Ok(None);
        }
        let mut coordinates = Vec::new();
        for item in &self.tabulated.axes {
            coordinates.push(match self.slots.iter().position(|&slot| slot == item.slot) {
                Some(axis) => self.axes[axis].members.clone(),
                None => Members::Range(Progression {
                    first: interp.local(item.slot).int(item.members.span)?,
                    step: 1,
                    len: 1,
                }),
            });
        }
        Ok(Some(OneGame { game, coordinates }))
    }

    /// Builds the position of each cell in turn, whether it exists or not, and gives it with a member for each axis.
    pub(crate) fn each_position(
        &self,
        interp: &mut Interp,
        visit: &mut impl FnMut(&mut Interp, &[i64], &Position) -> Fallible<()>,
    ) -> Fallible<()> {
        let mut position = Position::default();
        let budget = &interp.budget().clone();
        let members: Vec<&Members> = self.axes.iter().map(|axis| &axis.members).collect();
        each_combination(&members, &mut |at| {
            budget.spend(4)?;
            self.slots.iter().zip(at).for_each(|(&slot, &member)| interp.set_local(slot, Value::Int(member)));
            position.clear();
            interp.build(&self.tabulated.position, &mut position)?;
            visit(interp, at, &position)
        })
    }

    /// Refuses a table that could not be held at one byte a cell: walking it would take about as long as filling that.
    pub(crate) fn require_room(&self, interp: &Interp) -> Fallible<()> {
        interp
            .budget()
            .require(self.cell_count(), 1)
            .map_err(|stop| QueryFault::TableTooLarge(stop).at(self.tabulated.position.span))
    }

    /// Gives who wins each cell in normal play, in order.
    pub(crate) fn each_winner(
        &self,
        worker: &mut Worker,
        visit: &mut dyn FnMut(Winners) -> Fallible<()>,
    ) -> Fallible<()> {
        let engine = worker.engine;
        if self.cell_count() == 0 {
            return Ok(());
        }
        self.require_room(worker.interp)?;
        if let Some(table) = self.one_game(worker.interp)? {
            let has_formula = engine.borrow_mut().outcomes().has_formula(&table.game);
            if table.game.loopy && !has_formula {
                return table.each_loopy_winner(worker, visit);
            }
            let wanted = if has_formula { Claimed::Outcome } else { Claimed::Value };
            return table.sweep(worker, self.cell_count(), wanted, &mut |met| match met {
                Met::Numbers(numbers) => visit(Winners::Numbers(numbers)),
                Met::Single(engine, interp, position) => visit(Winners::One(interp.rely_on(engine.winner(position)?))),
            });
        }
        self.each_position(worker.interp, &mut |interp, _, position| {
            let winner = engine.borrow_mut().winner(position)?;
            visit(Winners::One(interp.rely_on(winner)))
        })
    }

    /// Gives every cell's value in normal play, in order.
    pub(crate) fn sweep(&self, worker: &mut Worker, visit: &mut dyn FnMut(Stretch) -> Fallible<()>) -> Fallible<()> {
        self.require_room(worker.interp)?;
        if self.cell_count() == 0 {
            return Ok(());
        }
        if let Some(table) = self.one_game(worker.interp)? {
            return table.sweep(worker, self.cell_count(), Claimed::Value, &mut |met| match met {
                Met::Numbers(numbers) => visit(Stretch::Numbers(numbers)),
                Met::Single(engine, interp, position) => {
                    visit(Stretch::One(interp.rely_on(engine.values().cell(position)?)))
                }
            });
        }
        let engine = &worker.engine;
        self.each_position(worker.interp, &mut |interp, _, position| {
            let cell = engine.borrow_mut().values().cell(position)?;
            visit(Stretch::One(interp.rely_on(cell)))
        })
    }
}

impl OneGame {
    fn each_loopy_winner(&self, worker: &mut Worker, visit: &mut dyn FnMut(Winners) -> Fallible<()>) -> Fallible<()> {
        let lists: Vec<&Members> = self.coordinates.iter().collect();
        let mut engine = worker.engine.borrow_mut();
        let mut known = engine.outcomes().loopy_winners(&self.game, |cell| each_combination(&lists, cell))?.into_iter();
        let mut position = Position::default();
        each_combination(&lists, &mut |at| {
            worker.interp.budget().spend(1)?;
            if let Some(winner) = known.next().flatten() {
                return visit(Winners::One(Some(winner)));
            }
            position.clear();
            position.push(Part { instance: &self.game, at }, 1);
            visit(Winners::One(worker.interp.rely_on(engine.outcomes().winner(&position)?)))
        })
    }

    /// No axis may be empty. Outcomes come from their formula, and never from a table.
    fn sweep(
        &self,
        worker: &mut Worker,
        cells: u128,
        wanted: Claimed,
        visit: &mut dyn FnMut(Met) -> Fallible<()>,
    ) -> Fallible<()> {
        let Some((row, outer)) = self.coordinates.split_last() else { return Ok(()) };
        let budget = &worker.interp.budget().clone();
        let mut engine = worker.engine.borrow_mut();
        let corner: Vec<i64> = self.coordinates.iter().map(largest).collect();
        let from: Option<Vec<i64>> =
            self.coordinates.iter().map(|members| Some(first_if_unbroken(members)?.max(0))).collect();
        let request = Request { corner: &corner, asked: Asked::Cells { count: cells, from: from.as_deref() } };
        let has_box = wanted == Claimed::Value && corner.iter().all(|&coordinate| coordinate >= 0);
        let is_unbroken = first_if_unbroken(row).is_some();
        let mut at = corner.clone();
        let mut numbers = Vec::new();
        let mut position = Position::default();
        // The cells that are searched may earn the table its fill, so it is asked again as they double.
        let mut singles: u64 = 0;
        if has_box {
            engine.values().prepare(&self.game, request)?;
        }
        each_combination(&outer.iter().collect::<Vec<_>>(), &mut |leading| {
            at[..leading.len()].copy_from_slice(leading);
            let mut done = 0;
            while done < row.len() {
                at[leading.len()] = row.get(done);
                numbers.clear();
                if !self.game.loopy && at.iter().all(|&coordinate| coordinate >= 0) {
                    let len = if is_unbroken { STRETCH.min(row.len() - done) } else { 1 };
                    if wanted == Claimed::Value {
                        engine.values().row(&self.game, &at, len as usize, &mut numbers);
                    }
                    if numbers.is_empty() {
                        let first = Part { instance: &self.game, at: &at };
                        let provenance = engine.values().assumed_row(first, len as usize, wanted, &mut numbers)?;
                        worker.interp.rely_on(provenance.of(()));
                    }
                }
                if numbers.is_empty() {
                    position.clear();
                    position.push(Part { instance: &self.game, at: &at }, 1);
                    visit(Met::Single(&mut engine, worker.interp, &position))?;
                    singles += 1;
                    if has_box && singles.is_power_of_two() {
                        engine.values().prepare(&self.game, request)?;
                    }
                } else {
                    visit(Met::Numbers(&numbers))?;
                }
                let covered = numbers.len().max(1) as u64;
                budget.spend(covered)?;
                done += covered;
            }
            Ok(())
        })
    }
}

fn first_if_unbroken(members: &Members) -> Option<i64> {
    if let Members::Range(Progression { first, step: 1, .. }) = members { Some(*first) } else { None }
}

pub(super) fn largest(members: &Members) -> i64 {
    match members {
        Members::Range(range) => range.last(),
        Members::List(members) => members.iter().copied().max(),
    }
    .unwrap_or(0)
}

/// Visits every choice of one member from each list, the last varying fastest.
pub(super) fn each_combination(lists: &[&Members], visit: &mut dyn FnMut(&[i64]) -> Fallible<()>) -> Fallible<()> {
    if lists.iter().any(|list| list.len() == 0) {
        return Ok(());
    }
    let mut indices = vec![0; lists.len()];
    let mut at: Vec<i64> = lists.iter().map(|list| list.get(0)).collect();
    loop {
        visit(&at)?;
        let Some(rising) = (0..lists.len()).rfind(|&list| indices[list] + 1 < lists[list].len()) else { return Ok(()) };
        indices[rising] += 1;
        indices[rising + 1..].fill(0);
        (rising..lists.len()).for_each(|list| at[list] = lists[list].get(indices[list]));
    }
}

/// Two axes called `n` become `n1` and `n2`.
fn number_repeated_names(axes: &mut [Axis], variables: &[(String, Slot)]) {
    let mut uses = hashbrown::HashMap::<String, usize>::new();
    for name in variables.iter().map(|variable| &variable.0).chain(axes.iter().map(|axis| &axis.name)) {
        *uses.entry_ref(name).or_default() += 1;
    }
    let mut last_numbers = hashbrown::HashMap::<String, usize>::new();
    for axis in axes.iter_mut() {
        if uses[&axis.name] > 1 {
            let number = last_numbers.entry_ref(&axis.name).or_default();
            axis.name = loop {
                *number += 1;
                let name = format!("{}{number}", axis.name);
                if uses.try_insert(name.clone(), 1).is_ok() {
                    break name;
                }
            };
        }
    }
}
