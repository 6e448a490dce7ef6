//! Where a value came from.

/// What a result rests on. Later ones outweigh earlier ones: whatever used an assumed value is itself assumed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Provenance {
    /// Worked out from the rules, position by position.
    #[default]
    Computed,
    /// Given by a closed form, a proven period or a theorem.
    Proven,
    /// Given by an `assume`, beyond the cases that were checked.
    Assumed,
}

/// A result with its provenance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub(crate) struct Traced<T> {
    pub value: T,
    pub provenance: Provenance,
}

impl Provenance {
    #[inline]
    pub(crate) fn of<T>(self, value: T) -> Traced<T> {
        Traced { value, provenance: self }
    }

    /// Unwraps an ingredient of the result that this is the provenance of.
    #[inline]
    pub(crate) fn take_in<T>(&mut self, ingredient: Traced<T>) -> T {
        *self = ingredient.provenance.max(*self);
        ingredient.value
    }
}

impl<T> Traced<T> {
    #[inline]
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Traced<U> {
        self.provenance.of(change(self.value))
    }
}
