//! Which method a game gets. A new kind of table is added here.

use std::rc::Rc;

use super::by_kernel::KernelTable;
use super::by_lines::LinesTable;
use super::by_sweep::SweepTable;
use super::heap::ClosedForm;
use super::table::Table;
use crate::base::budget::Stop;
use crate::engine::common::Context;
use crate::position::{Cell, Instance, Provenance, Traced};
use crate::shape::{Analysis, Shape};

/// An enum and not a `dyn Table`, so that [`Method::get`] is inlined in the loops that read values.
pub(super) enum Method {
    /// The game's shape has not been read yet.
    Undecided,
    /// No table can serve.
    Search,
    ClosedForm(ClosedForm),
    Kernel(Box<KernelTable>),
    Lines(LinesTable),
    Sweep(Box<SweepTable>),
}

impl Method {
    pub(super) fn before_reading(game: &Instance) -> Self {
        match game.game {
            None => Self::ClosedForm(ClosedForm::nim()),
            Some(_) if game.loopy || game.is_family => Self::Search,
            Some(_) => Self::Undecided,
        }
    }

    /// `work` is what the search has spent on the game. A table says its name when it first runs.
    #[cold]
    pub(super) fn choose(game: &Rc<Instance>, work: u64, context: &Context) -> Result<Self, Stop> {
        let note = |text: &str| context.config.note(game, || text.into());
        if context.config.plain {
            note("using the memoised search, as the engine is `plain`");
            return Ok(Self::Search);
        }
        if !game.layout.is_numeric() {
            note("using the memoised search, as its positions hold lists");
            return Ok(Self::Search);
        }
        let analysis = context.shapes.read(game, work, &context.budget)?;
        Ok(analysis.map_or(Self::Undecided, |analysis| Self::for_shape(game, &analysis, context)))
    }

    fn for_shape(game: &Rc<Instance>, analysis: &Rc<Analysis>, context: &Context) -> Self {
        if let Some(closed_form) = ClosedForm::of(analysis) {
            context.config.note(game, || format!("using a closed form, as {closed_form}"));
            return Self::ClosedForm(closed_form);
        }
        match &analysis.shape {
            Shape::Heap(shape) => Self::Kernel(Box::new(KernelTable::new(game, shape))),
            Shape::Grid(rules) => Self::Lines(LinesTable::new(game, rules)),
            Shape::General(reason) => {
                let note =
                    || format!("using the memoised search, and a table once one pays; no kernel fits, as {reason}");
                context.config.note(game, note);
                Self::Sweep(Box::new(SweepTable::new(game, analysis, context)))
            }
        }
    }

    pub(super) fn table(&self) -> Option<&dyn Table> {
        match self {
            Self::Undecided | Self::Search | Self::ClosedForm(_) => None,
            Self::Kernel(table) => Some(&**table),
            Self::Lines(table) => Some(table),
            Self::Sweep(table) => Some(&**table),
        }
    }

    pub(super) fn table_mut(&mut self) -> Option<&mut dyn Table> {
        match self {
            Self::Undecided | Self::Search | Self::ClosedForm(_) => None,
            Self::Kernel(table) => Some(&mut **table),
            Self::Lines(table) => Some(table),
            Self::Sweep(table) => Some(&mut **table),
        }
    }

    /// The coordinates may be negative.
    #[inline]
    pub(super) fn get(&self, at: &[i64]) -> Option<Traced<Cell>> {
        match self {
            Self::Undecided | Self::Search => None,
            Self::ClosedForm(form) => Some(Provenance::Proven.of(form.get(at[0].try_into().ok()?)?)),
            Self::Kernel(table) => Some(table.provenance(at).of(table.get(at)?)),
            Self::Lines(table) => Some(Provenance::Computed.of(table.get(at)?)),
            Self::Sweep(table) => Some(Provenance::Computed.of(table.get(at)?)),
        }
    }
}
