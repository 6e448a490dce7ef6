//! The limits on a value, and the words for passing them.

use crate::base::problem::{ErrorKind, Fault, Naming, Wording};

#[derive(Debug)]
pub(super) enum ValueFault {
    TooManyNestedValues { limit: u64 },
    NestedTooDeeply { limit: usize },
}

impl Fault for ValueFault {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Runtime
    }

    fn wording(&self, _: Naming) -> Wording {
        match self {
            Self::TooManyNestedValues { limit } => {
                Wording::new(format!("a list inside a list holds more than the limit of {limit} values"))
            }
            Self::NestedTooDeeply { limit } => Wording::new(format!("lists are nested more than {limit} levels deep"))
                .hint("keep the values in one flat list"),
        }
    }
}
