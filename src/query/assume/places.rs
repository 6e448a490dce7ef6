//! Where the variables of an assumption stand in a part. This is learnt from the checked bindings and not read from
//! the text, because a family may put them anywhere and a multiset sorts them.

use smallvec::SmallVec;

use crate::position::{Part, Value};

/// A part is tried against at most this many ways to read its variables.
const MOST_READINGS: usize = 4096;

/// A value for each of some variables.
pub(super) type Binding = SmallVec<[Value; 2]>;

/// An argument or a coordinate, the elements of those that are lists, their elements, and so on.
#[derive(Clone, PartialEq, Eq)]
struct Place {
    is_argument: bool,
    /// Among the arguments or the coordinates, and then within each list.
    indices: Vec<usize>,
}

/// The places that a variable was found in, with the number of bindings for which it was.
#[derive(Default, Clone)]
struct Sightings(Vec<(Place, u64)>);

pub(super) struct Places {
    variables: Vec<Sightings>,
    bindings: u64,
}

impl Places {
    pub(super) fn new(variables: usize) -> Self {
        Self { variables: vec![Sightings::default(); variables], bindings: 0 }
    }

    pub(super) fn learn(&mut self, binding: &[Value], part: Part) {
        self.bindings += 1;
        let coordinates = part.coordinates();
        for (sightings, value) in self.variables.iter_mut().zip(binding) {
            for (is_argument, items) in [(true, &part.instance.arguments), (false, &coordinates)] {
                sightings.look(value, items, &mut Place { is_argument, indices: Vec::new() });
            }
        }
    }

    /// Keeps the places that always held their variable or, where there is none, those that ever did. Tells
    /// whether every variable has one.
    pub(super) fn settle(&mut self) -> bool {
        for Sightings(places) in &mut self.variables {
            if places.iter().any(|place| place.1 == self.bindings) {
                places.retain(|place| place.1 == self.bindings);
            }
        }
        self.variables.iter().all(|places| !places.0.is_empty())
    }

    pub(super) fn reads_arguments(&self) -> bool {
        self.variables.iter().flat_map(|places| &places.0).any(|(place, _)| place.is_argument)
    }

    /// The bindings that might give this part. Only building their positions tells whether they do.
    pub(super) fn readings(&self, part: Part) -> impl Iterator<Item = Binding> {
        let count = self.variables.iter().map(|places| places.0.len()).fold(1, usize::saturating_mul);
        let is_numeric = part.instance.layout.is_numeric();
        let coordinates: Binding =
            if is_numeric { part.at.iter().copied().map(Value::Int).collect() } else { part.coordinates().into() };
        (0..count.min(MOST_READINGS)).filter_map(move |mut number| {
            let read = |Sightings(places): &Sightings| {
                let place = &places[number % places.len()].0;
                number /= places.len();
                element(if place.is_argument { &part.instance.arguments } else { &coordinates }, &place.indices)
            };
            self.variables.iter().map(read).collect()
        })
    }
}

impl Sightings {
    fn look(&mut self, value: &Value, items: &[Value], place: &mut Place) {
        for (index, item) in items.iter().enumerate() {
            place.indices.push(index);
            if item == value {
                match self.0.iter_mut().find(|known| known.0 == *place) {
                    Some(known) => known.1 += 1,
                    None => self.0.push((place.clone(), 1)),
                }
            } else if let Value::List(inner) = item {
                self.look(value, inner, place);
            }
            place.indices.pop();
        }
    }
}

fn element(items: &[Value], indices: &[usize]) -> Option<Value> {
    let inner = |outer: Value, &index: &usize| {
        outer.list().filter(|list| (index as u128) < list.len()).map(|list| list.get(index as u64))
    };
    indices[1..].iter().try_fold(items.get(indices[0])?.clone(), inner)
}
