//! The part that each variable of a `guess` plays, and the row that a cell becomes.

use std::collections::BTreeSet;

use crate::base::problem::{Fallible, Fault};
use crate::engine::Grundy;
use crate::formula::{ListVariable, Row, Sample, Subject};
use crate::interp::Interp;
use crate::ir::{Query, Slot, Tabulated, kinds};
use crate::position::{Flow, Value};
use crate::query::Worker;
use crate::query::axes::Axes;
use crate::query::faults::QueryFault;
use crate::query::results::{Bindings, Datum, Members};

/// Where no axis is written, a first variable with this many times fewer values than the last is a game's parameter.
const PARAMETER_RATIO: usize = 3;

enum Role {
    Number,
    /// A list of numbers that changes.
    List,
    /// Anything else that never changes. It is left out of the formula.
    Constant(Value),
}

pub(super) struct Columns<'a> {
    pub query: &'a Query,
    pub cells: &'a Tabulated,
    pub subject: Subject,
    /// For each `for` variable.
    roles: Vec<Role>,
    axis_slots: Vec<Slot>,
    axis_names: Vec<String>,
}

/// What the rows of one binding share.
pub(super) struct RowStart {
    pub at: Vec<i64>,
    pub list: Box<[i64]>,
}

impl RowStart {
    /// The row of the position at these members of the axes.
    pub(super) fn with_value(&self, members: &[i64], cell: &Grundy) -> Row {
        let value = if let Grundy::Number(number) = *cell { i64::try_from(number).ok() } else { None };
        Row { at: [&self.at, members].concat(), list: self.list.clone(), value, truth: value == Some(0) }
    }
}

impl<'a> Columns<'a> {
    /// `None` if the query has no binding.
    pub(super) fn find(worker: &mut Worker, query: &'a Query, cells: &'a Tabulated) -> Fallible<Option<Self>> {
        let mut columns = Self {
            query,
            cells,
            subject: Subject::Position,
            roles: Vec::new(),
            axis_slots: Vec::new(),
            axis_names: Vec::new(),
        };
        let _ = worker.each_binding(query, &mut |worker| Ok(columns.note_roles(worker.interp)))?;
        let first = worker.each_binding(query, &mut |worker| {
            columns.note_first_cell(worker.interp)?;
            Ok(Flow::Break(()))
        })?;
        Ok(first.is_break().then_some(columns))
    }

    /// It goes on for as long as a constant might turn out to be the list variable.
    fn note_roles(&mut self, interp: &Interp) -> Flow {
        for (index, (_, slot)) in self.query.variables.iter().enumerate() {
            match (self.roles.get(index), interp.local(*slot)) {
                (None, Value::Int(_)) => self.roles.push(Role::Number),
                (None, value) => self.roles.push(Role::Constant(value.clone())),
                (Some(Role::Constant(first)), value) if first != value => {
                    self.roles[index] = Role::List;
                    return Flow::Break(());
                }
                _ => {}
            }
        }
        if self.roles.iter().all(|role| matches!(role, Role::Number)) { Flow::Break(()) } else { Flow::Continue(()) }
    }

    fn note_first_cell(&mut self, interp: &mut Interp) -> Fallible<()> {
        let axes = self.any_axes(interp)?;
        self.axis_names = axes.axes.into_iter().map(|axis| axis.name).collect();
        self.axis_slots = axes.slots;
        if self.cells.axes.is_empty() {
            self.subject = match interp.eval(&self.cells.position)? {
                Value::Position(_) => Subject::Position,
                Value::Int(_) => Subject::Number,
                Value::Bool(_) => Subject::Truth,
                other => return Err(other.instead_of(kinds::GUESSABLE, self.cells.position.span)),
            };
        }
        Ok(())
    }

    fn list_index(&self) -> Option<usize> {
        self.roles.iter().position(|role| matches!(role, Role::List))
    }

    pub(super) fn list_slot(&self) -> Option<Slot> {
        self.list_index().map(|index| self.query.variables[index].1)
    }

    pub(super) fn has_list(&self) -> bool {
        self.list_index().is_some()
    }

    pub(super) fn has_axes(&self) -> bool {
        !self.axis_slots.is_empty()
    }

    /// The axes of the current binding, which must be those of the first.
    pub(super) fn axes(&self, interp: &mut Interp) -> Fallible<Axes<'a>> {
        let axes = self.any_axes(interp)?;
        if axes.slots == self.axis_slots { Ok(axes) } else { Err(QueryFault::AxesDiffer.at(self.cells.position.span)) }
    }

    /// The list variable is no axis: `nim[c]` is the sum of its heaps.
    fn any_axes(&self, interp: &mut Interp) -> Fallible<Axes<'a>> {
        let mut axes = Axes::evaluate(interp, self.cells, &self.query.variables)?;
        let from_list = self.cells.axes.iter().filter(|item| item.members.reads(|slot| Some(slot) == self.list_slot()));
        for item in from_list {
            if let Some(index) = axes.slots.iter().position(|&slot| slot == item.slot)
                && let Members::List(heaps) = &axes.axes[index].members
            {
                interp.set_local(item.slot, Value::ints(heaps.iter().copied()));
                axes.slots.remove(index);
                axes.axes.remove(index);
            }
        }
        Ok(axes)
    }

    pub(super) fn row_start(&self, interp: &Interp) -> Fallible<RowStart> {
        let mut start = RowStart { at: Vec::new(), list: [].into() };
        for ((name, slot), role) in self.query.variables.iter().zip(&self.roles) {
            match (role, interp.local(*slot)) {
                (Role::Number, Value::Int(number)) => start.at.push(*number),
                (Role::List, value) if let Some(numbers) = numbers_in(value, interp)? => start.list = numbers.into(),
                (Role::Constant(constant), value) if constant == value => {}
                _ => return Err(QueryFault::VariableIsNoNumber { name: name.clone() }.at(self.query.span)),
            }
        }
        Ok(start)
    }

    /// The row of the current binding, where the subject is a number or a truth value.
    pub(super) fn evaluated(&self, interp: &mut Interp, RowStart { at, list }: RowStart) -> Fallible<Row> {
        let subject = &self.cells.position;
        Ok(match self.subject {
            Subject::Truth => Row { at, list, value: None, truth: interp.truth(subject)? },
            _ => Row { at, list, value: Some(interp.eval(subject)?.int(subject.span)?), truth: false },
        })
    }

    pub(super) fn sample(&self, rows: Vec<Row>) -> Sample {
        let variables: Vec<String> = self.number_names().cloned().collect();
        let mut parameters = variables.len() - self.axis_names.len();
        if self.subject != Subject::Position && parameters > 0 {
            let count = |index: usize| rows.iter().map(|row| row.at[index]).collect::<BTreeSet<_>>().len();
            let last = count(parameters - 1);
            parameters = (0..parameters).take_while(|&index| count(index) * PARAMETER_RATIO <= last).count();
        }
        Sample { subject: self.subject, variables, parameters, list: self.list_variable(), rows }
    }

    /// A row's variables, in the order of the formula's arguments.
    pub(super) fn bindings(&self, row: &Row) -> Bindings {
        let mut bindings: Bindings = self.number_names().cloned().zip(row.at.iter().copied().map(Datum::Int)).collect();
        if let Some(list) = self.list_variable() {
            bindings.insert(list.place, (list.name, Datum::Numbers(row.list[..].into())));
        }
        bindings
    }

    fn number_names(&self) -> impl Iterator<Item = &String> {
        let numbers = self.query.variables.iter().zip(&self.roles).filter(|(_, role)| matches!(role, Role::Number));
        numbers.map(|((name, _), _)| name).chain(&self.axis_names)
    }

    fn list_variable(&self) -> Option<ListVariable> {
        let index = self.list_index()?;
        let place = self.roles[..index].iter().filter(|role| matches!(role, Role::Number)).count();
        Some(ListVariable { name: self.query.variables[index].0.clone(), place })
    }
}

/// `None` unless the value is a list of numbers.
pub(super) fn numbers_in(value: &Value, interp: &Interp) -> Fallible<Option<Vec<i64>>> {
    let Some(list) = value.list() else { return Ok(None) };
    interp.budget().require(list.len(), size_of::<i64>())?;
    interp.budget().spend(list.len() as u64)?;
    Ok(list.iter().map(|item| if let Value::Int(number) = item { Some(number) } else { None }).collect())
}
