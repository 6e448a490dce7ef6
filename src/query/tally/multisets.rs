//! The signed count of multisets of K cells, as a sum of terms that follow from each other by small ratios.
//!
//! With `a` positive cells, `b` negative ones and the bias `w = a - b >= 0`, it is the coefficient of `x ** K` in
//! `(1 - x) ** -a * (1 + x) ** -b = (1 + x) ** w * (1 - x * x) ** -a`. That is the sum, over `j + 2h = K`, of
//! `C(w, j) * C(a + h - 1, h)`.

use super::spectrum::Spectrum;
use crate::base::budget::{Budget, Stop};

/// A positive whole number, the term, and a running total of the terms that were kept.
pub(super) trait Series: Clone {
    /// The term must stay whole.
    fn scale(&mut self, up: u128, down: u128, budget: &Budget) -> Result<(), Stop>;

    fn keep(&mut self);
}

/// Hands `finish` each line's weight, and a series whose total is its signed count. `one` has the term 1 and no total.
pub(super) fn signed_counts<S: Series>(
    spectrum: &Spectrum,
    size: u64,
    one: &S,
    budget: &Budget,
    mut finish: impl FnMut(i64, S, &Budget) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let (size, most_pairs) = (u128::from(size), u128::from(size / 2));
    // `C(reached + most_pairs - 1, most_pairs)`. Biases lie close together, so each line starts from the one before.
    let (mut binomial, mut reached) = (one.clone(), 1);
    for line in spectrum.lines.iter().filter(|line| line.bias >= size % 2) {
        let positive = spectrum.cells.midpoint(line.bias);
        if positive - reached <= most_pairs {
            (reached..positive).try_for_each(|cells| binomial.scale(cells + most_pairs, cells, budget))?;
        } else {
            binomial = one.clone();
            (0..most_pairs).try_for_each(|pairs| binomial.scale(positive + pairs, pairs + 1, budget))?;
        }
        reached = positive;

        let mut series = binomial.clone();
        let (mut singles, mut pairs) = (size % 2, most_pairs);
        series.scale(if singles == 1 { line.bias } else { 1 }, 1, budget)?;
        series.keep();
        while singles + 2 <= size.min(line.bias) {
            series.scale(line.bias - singles, singles + 1, budget)?;
            series.scale(line.bias - singles - 1, singles + 2, budget)?;
            series.scale(pairs, positive + pairs - 1, budget)?;
            series.keep();
            (singles, pairs) = (singles + 2, pairs - 1);
        }
        finish(line.weight, series, budget)?;
    }
    Ok(())
}
