//! Periods, with or without a saltus. A long one shows in a far shorter table than learning by digits would need.

use super::Sample;
use crate::base::budget::{Budget, Stop};
use crate::proof::automata::{Atom, Numeration, Progressive, Workshop};
use crate::proof::graph::{Encoding, Graph};
use crate::proof::logic::{Formula, Linear, Relation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) struct Repetition {
    pub preperiod: u64,
    pub period: u64,
    pub saltus: u64,
}

/// The shortest period that the second half of a row of cells shows at least twice.
pub(in crate::proof) fn repetition(sample: &Sample, budget: &Budget) -> Result<Option<Repetition>, Stop> {
    let cells = &sample.cells;
    budget.spend(2 * cells.len() as u64)?;
    let tail = &cells[cells.len() / 2..];
    // The steps between values repeat even where the values rise. With gaps, the cells themselves must.
    let pattern: Vec<Option<u64>> = match tail.contains(&None) {
        true => tail.to_vec(),
        false => tail.windows(2).map(|pair| Some(pair[1]?.wrapping_sub(pair[0]?))).collect(),
    };
    let period = shortest_period(&pattern);
    if 2 * period > pattern.len() {
        return Ok(None);
    }
    let Some(saltus) = tail[period].unwrap_or(0).checked_sub(tail[0].unwrap_or(0)) else { return Ok(None) };
    let breaks = |&place: &usize| cells[place].map(|value| value + saltus) != cells[place + period];
    let preperiod = (0..cells.len() - period).rfind(breaks).map_or(0, |place| place + 1);
    Ok(Some(Repetition { preperiod: preperiod as u64, period: period as u64, saltus }))
}

/// By the longest border, as in the search of Knuth, Morris and Pratt.
fn shortest_period<T: PartialEq>(items: &[T]) -> usize {
    let mut borders = vec![0; items.len()];
    for place in 1..items.len() {
        let mut border = borders[place - 1];
        while border > 0 && items[place] != items[border] {
            border = borders[border - 1];
        }
        borders[place] = border + usize::from(items[place] == items[border]);
    }
    items.len() - borders.last().unwrap_or(&0)
}

impl Repetition {
    /// The cells reach at least to the end of the first period.
    pub(in crate::proof) fn graph(
        self,
        cells: &[Option<u64>],
        encoding: Encoding,
        numeration: Numeration,
        budget: &Budget,
    ) -> Result<Graph, Stop> {
        let Self { preperiod, period, saltus } = self;
        let values: Vec<u64> = cells[..(preperiod + period) as usize].iter().map(|cell| cell.unwrap_or(0)).collect();
        let system = numeration.highest_first();
        let relation = match numeration {
            Numeration::Base(_) => Relation::given(
                system,
                Workshop { system, budget }.progressive(&Progressive { values: &values, period, saltus })?,
            ),
            Numeration::Zeckendorf => self.spelled_out(&values),
        };
        Ok(Graph::new(relation, encoding, numeration))
    }

    /// It holds in any numeration, but takes longer to compile.
    fn spelled_out(self, values: &[u64]) -> Relation {
        let [heap, value, early_heap, early_value, turns] = [0, 1, 2, 3, 4];
        let rows = (0..).zip(values).map(|(heap, &value)| vec![heap, value.into()]).collect();
        let is_later = |late, early, rise: u64| {
            let risen = Linear { terms: vec![(turns, rise.into())], constant: 0 } + Linear::of(early);
            Linear::of(late).equals(risen)
        };
        let body = Formula::all([
            Formula::atom(Atom::Rows(rows), &[early_heap, early_value]),
            Formula::is(turns, 0) | Linear::number(self.preperiod).at_most(Linear::of(early_heap)),
            is_later(heap, early_heap, self.period),
            is_later(value, early_value, self.saltus),
        ]);
        Relation::new(&[heap, value], body)
    }
}
