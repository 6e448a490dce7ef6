//! What is known about numbers at a point in the code, so that checks which cannot fail are left out.
//!
//! A number is an affine form over symbols, and a symbol is any number that is not affine in earlier ones. Each symbol
//! has an interval, and a fact says that a form is 0 or more. A form is bounded by eliminating its newest symbol with
//! the interval or a fact, and so on until a constant is left: `t <= n` and `n < size` prove `size - (n - t) > t`.

use smallvec::SmallVec;

/// The eliminations with facts that one bound may try.
const EFFORT: u32 = 48;

/// Both ends are included. Code that cannot be reached may have `low` above `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub(crate) const ANY: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    pub(crate) const NATURAL: Self = Self::new(0, Self::ANY.high);
    pub(crate) const WORD: Self = Self::new(0, u32::MAX as i128);
    pub(crate) const TRUTH: Self = Self::new(0, 1);
    pub(crate) const EMPTY: Self = Self::new(Self::ANY.high, Self::ANY.low);

    pub(crate) const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    pub(crate) fn around(numbers: impl IntoIterator<Item = i128>) -> Self {
        numbers.into_iter().fold(Self::EMPTY, |all, number| all.join(Self::new(number, number)))
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(crate) fn times(self, other: Self) -> Self {
        Self::around([self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high])
    }

    pub(crate) fn within(self, other: Self) -> bool {
        self.low >= other.low && self.high <= other.high
    }

    pub(crate) fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// The part that fits in 64 bits.
    pub(crate) fn clipped(self) -> Self {
        let clip = |end: i128| end.clamp(Self::ANY.low, Self::ANY.high);
        Self::new(clip(self.low), clip(self.high))
    }
}

/// A constant plus multiples of symbols, in exact arithmetic.
#[derive(Debug, Clone)]
pub(crate) struct Form {
    constant: i128,
    /// Ascending by symbol, with no factor of 0.
    multiples: SmallVec<[(usize, i64); 3]>,
}

impl Form {
    pub(crate) fn constant(constant: i64) -> Self {
        Self { constant: constant.into(), multiples: SmallVec::new() }
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.constant.try_into().ok().filter(|_| self.multiples.is_empty())
    }

    /// A form changes no more often than this symbol does.
    pub(crate) fn newest_symbol(&self) -> Option<usize> {
        self.multiples.last().map(|multiple| multiple.0)
    }

    /// `constant` plus each form times its factor, unless the numbers in that grow too large.
    pub(crate) fn sum(constant: i64, forms: &[(i64, &Self)]) -> Option<Self> {
        let mut sum = Self::constant(constant);
        for &(scale, form) in forms {
            sum.constant = sum.constant.checked_add(form.constant.checked_mul(scale.into())?)?;
            for &(symbol, factor) in &form.multiples {
                let factor = factor.checked_mul(scale)?;
                match sum.multiples.binary_search_by_key(&symbol, |multiple| multiple.0) {
                    Ok(place) => sum.multiples[place].1 = sum.multiples[place].1.checked_add(factor)?,
                    Err(place) => sum.multiples.insert(place, (symbol, factor)),
                }
            }
        }
        sum.multiples.retain(|multiple| multiple.1 != 0);
        Some(sum)
    }
}

#[derive(Default)]
pub(crate) struct Facts {
    symbols: Vec<Interval>,
    /// The forms that are 0 or more here.
    known: Vec<Form>,
}

impl Facts {
    pub(crate) fn symbol(&mut self, interval: Interval) -> Form {
        self.symbols.push(interval.clipped());
        Form { constant: 0, multiples: SmallVec::from_slice(&[(self.symbols.len() - 1, 1)]) }
    }

    /// Notes that the sum, as in [`Form::sum`], is 0 or more.
    pub(crate) fn assume(&mut self, constant: i64, forms: &[(i64, &Form)]) {
        self.known.extend(Form::sum(constant, forms));
    }

    /// Whether the sum is certainly 0 or more.
    pub(crate) fn proves(&self, constant: i64, forms: &[(i64, &Form)]) -> bool {
        Form::sum(constant, forms).and_then(|form| self.least(&form, &mut { EFFORT })).is_some_and(|low| low >= 0)
    }

    /// May reach beyond 64 bits.
    pub(crate) fn bounds(&self, form: &Form) -> Interval {
        let low = self.least(form, &mut { EFFORT });
        let high = Form::sum(0, &[(-1, form)]).and_then(|negated| self.least(&negated, &mut { EFFORT })?.checked_neg());
        Interval::new(low.unwrap_or(i128::MIN), high.unwrap_or(i128::MAX))
    }

    pub(crate) fn checkpoint(&self) -> usize {
        self.known.len()
    }

    pub(crate) fn forget_since(&mut self, checkpoint: usize) {
        self.known.truncate(checkpoint);
    }

    fn least(&self, form: &Form, effort: &mut u32) -> Option<i128> {
        let Some((&(symbol, factor), older)) = form.multiples.split_last() else { return Some(form.constant) };
        let end = if factor > 0 { self.symbols[symbol].low } else { self.symbols[symbol].high };
        let constant = form.constant.checked_add(end * i128::from(factor));
        let mut best = constant.and_then(|constant| self.least(&Form { constant, multiples: older.into() }, effort));
        for fact in self.known.iter().rev() {
            if *effort == 0 {
                break;
            }
            if let Some(&(newest, scale)) = fact.multiples.last()
                && newest == symbol
                && (scale > 0) == (factor > 0)
            {
                *effort -= 1;
                best = best.max(self.least_by(form, factor, fact, scale, effort));
            }
        }
        best
    }

    /// `|scale| * form` is at least itself less `|factor| * fact`, in which their newest symbol cancels.
    fn least_by(&self, form: &Form, factor: i64, fact: &Form, scale: i64, effort: &mut u32) -> Option<i128> {
        let scale = scale.checked_abs()?;
        let rest = self.least(&Form::sum(0, &[(scale, form), (-factor.checked_abs()?, fact)])?, effort)?;
        Some(rest.checked_add(i128::from(scale) - 1)?.div_euclid(scale.into()))
    }
}
