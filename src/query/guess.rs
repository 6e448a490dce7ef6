//! `guess`: gathers the cells of every binding into one sample, and looks for a formula.

use hashbrown::HashSet;

use super::Worker;
use super::axes::{Axes, Stretch};
use super::faults::QueryFault;
use super::results::{Axis, Guess, Guessed};
use crate::base::problem::{Fallible, Fault};
use crate::engine::Grundy;
use crate::formula::{self, Row, Sample};
use crate::ir::{Query, Slot, Tabulated};
use crate::position::{Flow, Value};

/// What the first binding fixes for all the others.
struct Columns {
    /// The `for` variables that hold no number, which are left out of the formula.
    constants: Vec<Option<Value>>,
    axes: Vec<Slot>,
}

pub(super) fn run(worker: &mut Worker, query: &Query, cells: &Tabulated) -> Fallible<Guess> {
    let (mut sample, mut columns) = (Sample { variables: Vec::new(), parameters: 0, rows: Vec::new() }, None);
    let _ = worker.each_binding(query, &mut |worker| {
        let axes = Axes::evaluate(&mut worker.interp, cells, &query.variables)?;
        let values: Vec<Value> =
            query.variables.iter().map(|variable| worker.interp.local(variable.1).clone()).collect();
        let columns = columns.get_or_insert_with(|| Columns::name(&mut sample, query, &values, &axes));
        add_rows(worker, &columns.parameters(query, &values, &axes)?, &axes, &mut sample.rows)?;
        worker.engine.borrow_mut().release_unused();
        Ok(Flow::Continue(()))
    })?;
    if sample.rows.is_empty() {
        return Err(QueryFault::NoCellToGuessFrom.at(cells.position.span));
    }
    let (module, budget) = (&worker.interp.world().module, worker.interp.budget());
    let functions = module.functions.iter().chain(&module.constants).map(|function| function.name.as_str());
    let taken: HashSet<&str> = functions.chain(module.games.iter().map(|game| game.name.as_str())).collect();
    let found = formula::guess(&sample, budget)?.map(|formula| Guessed::new(formula, &|name| taken.contains(name)));
    Ok(Guess { cases: sample.rows.len() as u64, found })
}

impl Columns {
    /// Also gives the sample its variables.
    fn name(sample: &mut Sample, query: &Query, values: &[Value], axes: &Axes) -> Self {
        let constants: Vec<_> =
            values.iter().map(|value| (!matches!(value, Value::Int(_))).then(|| value.clone())).collect();
        let numbers = query.variables.iter().zip(&constants).filter(|(_, constant)| constant.is_none());
        sample.variables.extend(numbers.map(|((name, _), _)| name.clone()));
        sample.parameters = sample.variables.len();
        sample.variables.extend(axes.axes.iter().map(|axis| axis.name.clone()));
        Self { constants, axes: axes.slots.clone() }
    }

    /// The numbers that this binding's rows start with.
    fn parameters(&self, query: &Query, values: &[Value], axes: &Axes) -> Fallible<Vec<i64>> {
        if axes.slots != self.axes {
            return Err(QueryFault::AxesDiffer.at(axes.tabulated.position.span));
        }
        let mut numbers = Vec::new();
        for (((name, _), value), constant) in query.variables.iter().zip(values).zip(&self.constants) {
            match (value, constant) {
                (Value::Int(number), None) => numbers.push(*number),
                (_, Some(constant)) if constant == value => {}
                _ => {
                    return Err(QueryFault::VariableIsNoNumber { name: name.clone() }.at(query.span));
                }
            }
        }
        Ok(numbers)
    }
}

fn add_rows(worker: &mut Worker, parameters: &[i64], axes: &Axes, rows: &mut Vec<Row>) -> Fallible<()> {
    let budget = worker.interp.budget().clone();
    budget.require(axes.cell_count(), size_of::<Row>() + size_of::<i64>() * (parameters.len() + axes.axes.len()))?;
    let mut index = 0;
    let mut add = |cell: Option<Grundy>| {
        if let Some(cell) = cell {
            let value = if let Grundy::Number(number) = cell { Some(number) } else { None };
            budget.reserve(rows, 1)?;
            rows.push(Row { at: row_variables(parameters, &axes.axes, index), value, losing: value == Some(0) });
        }
        index += 1;
        Ok(())
    };
    axes.sweep(worker, &mut |stretch| match stretch {
        Stretch::Numbers(numbers) => numbers.iter().try_for_each(|&number| add(Some(Grundy::Number(number.into())))),
        Stretch::One(cell) => add(cell),
    })
}

fn row_variables(parameters: &[i64], axes: &[Axis], mut index: u64) -> Vec<i64> {
    let mut at = parameters.to_vec();
    for axis in axes.iter().rev() {
        at.insert(parameters.len(), axis.members.get(index % axis.members.len()));
        index /= axis.members.len();
    }
    at
}
