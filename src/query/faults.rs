//! The ways in which a query can fail of itself, and the words for them.

use crate::base::budget::Stop;
use crate::base::faults::Stopped;
use crate::base::problem::{Control, ErrorKind, Fault, Naming, Problem, Wording, counted};
use crate::engine::Grundy;
use crate::ir::faults::QueryNumber;

const MEND_THE_FORMULA: &str = "correct the formula, or add an `if` clause that leaves these arguments out";

/// Values and positions belong to their thread, so these hold them as text.
#[derive(Debug)]
pub(super) enum QueryFault {
    TooSmall {
        quantity: QueryNumber,
        number: i64,
    },
    TableTooLarge(Stop),
    NoCaseToCheck,
    /// `next` is the binding at hand, as it would be typed.
    CheckStopped {
        cause: Problem,
        cases_held: u64,
        next: Option<String>,
    },

    NoCellToGuessFrom,
    AxesDiffer,
    VariableIsNoNumber {
        name: String,
    },

    TooManyToCount {
        /// Whether some machine has the memory.
        could_fit: bool,
    },
    TooManyUnordered {
        most: u64,
    },
    TooManyToChooseFrom,
    UnfitForChoosing {
        value: Grundy,
        bits: u32,
    },

    AssumedSum,
    FamilyHidesVariable,
    NegativeAssumption {
        position: String,
        value: i64,
    },
    FalseAssumption {
        position: String,
        value: Option<String>,
        formula: String,
    },
    FalseOutcome {
        position: String,
        is_won: bool,
    },
}

impl Fault for QueryFault {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::TableTooLarge(stop) => Stopped(*stop).kind(),
            Self::CheckStopped { cause, .. } => cause.details().kind,
            Self::TooManyToCount { .. } | Self::TooManyUnordered { .. } | Self::TooManyToChooseFrom => ErrorKind::Limit,
            Self::FalseAssumption { .. } | Self::FalseOutcome { .. } => ErrorKind::FalseAssumption,
            _ => ErrorKind::Runtime,
        }
    }

    fn cause(&self) -> Option<Stop> {
        match self {
            Self::TableTooLarge(stop) => Some(*stop),
            Self::CheckStopped { cause, .. } => cause.details().stop,
            _ => None,
        }
    }

    fn wording(&self, naming: Naming) -> Wording {
        match self {
            Self::TooSmall { quantity, number } => Wording::new(format!("{}, not {number}", quantity.requirement())),
            Self::TableTooLarge(stop) => Stopped(*stop).wording(naming).label("this table has too many cells"),
            Self::CheckStopped { cause, cases_held, next } => {
                let next = next.as_ref().map(|next| format!(", and was stopped at {next}")).unwrap_or_default();
                let account = format!("the claim held for the first {}{next}", counted(cases_held, "case"));
                let wording = cause.details().fault.wording(naming);
                match cause.details().kind {
                    ErrorKind::Cancelled => wording.hint(account),
                    _ => Wording { message: format!("{}; {account}", wording.message), ..wording },
                }
            }
            Self::NoCaseToCheck => Wording::new("the clauses give no case to check")
                .hint("look for an empty range, or an `if` that never holds"),

            Self::NoCellToGuessFrom => Wording::new("there is no cell to guess from")
                .hint("look for an empty range, or an `if` or `where` that never holds"),
            Self::AxesDiffer => Wording::new("`guess` needs the same axes for every binding")
                .hint("make each coordinate always a number, or always a range"),
            Self::VariableIsNoNumber { name } => Wording::new(format!(
                "a formula takes whole numbers and at most one list of them, so it cannot take `{name}`"
            ))
            .hint("loop over numbers, as in `guess g([a, b])[0..=100] for a in 1..5 for b in 5..9`"),

            Self::TooManyToCount { could_fit } => {
                let more_memory = format!(", or allow more memory with `{}`", naming(Control::MaxMemory));
                Wording::new("there are too many cells to count within the memory limit")
                    .label("no proof covers these")
                    .hint(format!("count a smaller range{}", if *could_fit { &more_memory } else { "" }))
            }
            Self::TooManyUnordered { most } => Wording::new(format!("`unordered` can choose at most {most} cells"))
                .hint("choose fewer, or count them in order"),
            Self::TooManyToChooseFrom => {
                Wording::new("choosing several cells needs fewer than 2 ** 127 to choose from")
                    .hint("count single heaps, as in `count 6 of g[1..=N]` for `count 2 of g[1..=N, 1..=N, 1..=N]`")
            }
            Self::UnfitForChoosing { value, bits } => Wording::new(format!(
                "choosing several cells needs values that are numbers below 2 ** {bits}, not `{value}`"
            ))
            .hint("leave such cells out, or count single cells: `count POSITION` takes any value"),

            Self::AssumedSum => Wording::new("an assumption is about one part, and this position is a sum")
                .hint("assume a formula for each part, or use `check`"),
            Self::FamilyHidesVariable => Wording::new(
                "this family changes a `for` variable, so its positions cannot be recognised",
            )
            .hint("assume a formula for the game that the family names, with an `if` clause to pick its positions"),
            Self::NegativeAssumption { position, value } => {
                Wording::new(format!("the assumed formula gives {value} for {position}, and no value is negative"))
                    .hint("correct the formula, or limit it with an `if` clause")
            }
            Self::FalseOutcome { position, is_won } => {
                let outcome = if *is_won { "wins" } else { "does not win" };
                Wording::new(format!(
                    "the assumption is false for new arguments: the player to move {outcome} {position}"
                ))
                .hint(MEND_THE_FORMULA)
            }
            Self::FalseAssumption { position, value, formula } => {
                let value = value.as_ref().map(|value| format!("{value}, ")).unwrap_or_default();
                Wording::new(format!(
                    "the assumption is false for new arguments: the value of {position} is {value}not {formula}"
                ))
                .label(format!("this gives {formula}"))
                .hint(MEND_THE_FORMULA)
            }
        }
    }
}
