//! Variables that stand for a function of others, and what is known of their size.

use super::{Translator, out_of_scope};
use crate::base::numbers::{self, Undefined};
use crate::base::operations::Comparison;
use crate::proof::automata::Atom;
use crate::proof::logic::{Formula, Linear, Variable};
use crate::proof::reasons::Attempt;

/// The most values of a number for which each gets a formula of its own.
const MOST_CASES: i128 = 128;
/// The most rows in the table of an operation on bounded numbers.
const MOST_ROWS: i128 = 1024;
/// Larger bounds are forgotten, so that sums of them cannot overflow.
const LARGEST_BOUND: u128 = 1 << 100;

#[derive(Clone)]
pub(super) struct Definition {
    /// Those that it defines together.
    variables: Vec<Variable>,
    formula: Formula,
}

/// What a number stays within wherever it does not fail. Both ends are included.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::proof) struct Bounds {
    pub least: Option<i128>,
    pub most: Option<i128>,
}

impl Bounds {
    pub(in crate::proof) fn between(least: i128, most: i128) -> Self {
        Self { least: Some(least), most: Some(most) }
    }

    pub(in crate::proof) fn natural(most: Option<i128>) -> Self {
        Self { least: Some(0), most }
    }

    pub(super) fn is_natural(self) -> bool {
        self.least.is_some_and(|least| least >= 0)
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            least: self.least.zip(other.least).map(|(a, b)| a.min(b)),
            most: self.most.zip(other.most).map(|(a, b)| a.max(b)),
        }
    }

    /// All the values, if there are no more than so many.
    pub(super) fn values(self, most_values: i128) -> Option<std::ops::RangeInclusive<i64>> {
        let (least, most) = self.least.zip(self.most).filter(|(least, most)| most - least < most_values)?;
        Some(least.try_into().ok()?..=most.try_into().ok()?)
    }

    pub(super) fn cases(self) -> Option<std::ops::RangeInclusive<i64>> {
        self.values(MOST_CASES)
    }
}

impl Translator<'_> {
    pub(in crate::proof) fn bounds(&self, linear: &Linear) -> Bounds {
        let end = |sign: i128| {
            let mut outward = linear.terms.iter().filter(|term| term.1.signum() == sign);
            outward.try_fold(linear.constant, |sum, (variable, coefficient)| {
                let sum = sum.checked_add(self.greatest.get(variable)?.checked_mul(*coefficient)?)?;
                (sum.unsigned_abs() <= LARGEST_BOUND).then_some(sum)
            })
        };
        Bounds { least: end(-1), most: end(1) }
    }

    /// A variable that nothing defines. Whoever makes it must hold it to its bound.
    pub(in crate::proof) fn open(&mut self, greatest: Option<i128>) -> Variable {
        let variable = self.variables.fresh();
        self.greatest.extend(greatest.map(|greatest| (variable, greatest.max(0))));
        variable
    }

    /// The same formula with its defined variables bound.
    pub(in crate::proof) fn close(&self, formula: Formula) -> Formula {
        let mut hidden = Vec::new();
        let mut parts = Vec::new();
        for variable in formula.free() {
            if let Some(definition) = self.definitions.get(variable).filter(|_| !hidden.contains(variable)) {
                hidden.extend(&definition.variables);
                parts.push(definition.formula.clone());
            }
        }
        Formula::all(parts.into_iter().chain([formula])).hiding(&hidden)
    }

    /// A natural number that the formula allows at most one value of.
    pub(in crate::proof) fn define_natural(
        &mut self,
        greatest: Option<i128>,
        formula: impl FnOnce(&mut Self, Variable) -> Formula,
    ) -> Variable {
        let variable = self.open(greatest);
        let formula = formula(self, variable);
        self.definitions.insert(variable, Definition { variables: vec![variable], formula: self.close(formula) });
        variable
    }

    /// The same for a number of either sign.
    pub(super) fn define(&mut self, bounds: Bounds, formula: impl FnOnce(&mut Self, Linear) -> Formula) -> Linear {
        if let Some(least) = bounds.least {
            // A variable that holds the number itself can be passed on as it is.
            let least = if bounds.most.is_some() { least } else { least.min(0) };
            let shifted = |variable| Linear::of(variable) + Linear::number(least);
            let greatest = bounds.most.map(|most| most - least);
            return shifted(self.define_natural(greatest, |this, variable| formula(this, shifted(variable))));
        }
        let variables = vec![self.open(bounds.most), self.open(None)];
        let result = Linear::of(variables[0]) - Linear::of(variables[1]);
        let formula = formula(self, result.clone()) & (Formula::is(variables[0], 0) | Formula::is(variables[1], 0));
        let definition = Definition { variables, formula: self.close(formula) };
        self.definitions.extend(definition.variables.iter().map(|&variable| (variable, definition.clone())));
        result
    }

    /// A variable for a number. It has no value where the number is negative, so a formula on it is false there.
    pub(in crate::proof) fn named(&mut self, linear: &Linear) -> Variable {
        linear.as_variable().unwrap_or_else(|| {
            self.define_natural(self.bounds(linear).most, |_, variable| Linear::of(variable).equals(linear.clone()))
        })
    }

    /// Variables that stay free in a closed formula, and the closed condition that they equal the numbers.
    pub(in crate::proof) fn exposed(&mut self, numbers: &[Linear]) -> (Vec<Variable>, Formula) {
        let mut conditions = Vec::new();
        let variables = numbers.iter().map(|number| {
            number.as_variable().filter(|variable| !self.definitions.contains_key(variable)).unwrap_or_else(|| {
                let variable = self.open(None);
                conditions.push(self.close(Linear::of(variable).equals(number.clone())));
                variable
            })
        });
        (variables.collect(), Formula::all(conditions))
    }

    /// A closed comparison.
    pub(in crate::proof) fn holds(&self, left: &Linear, comparison: Comparison, right: &Linear) -> Formula {
        let bounds = self.bounds(&(left.clone() - right.clone()));
        let signs = bounds.least.map_or(-1, i128::signum)..=bounds.most.map_or(1, i128::signum);
        let mut verdicts = signs.map(|sign| comparison.holds(sign.cmp(&0)));
        match verdicts.next() {
            Some(verdict) if verdicts.all(|other| other == verdict) => Formula::constant(verdict),
            _ => self.close(left.clone().compare(comparison, right.clone())),
        }
    }

    pub(in crate::proof) fn is_below(&self, number: &Linear, bound: i64) -> Formula {
        self.holds(number, Comparison::Lt, &Linear::number(bound))
    }

    /// The number whose closed condition holds. At most one does.
    pub(in crate::proof) fn one_of(&mut self, mut cases: Vec<(Formula, Linear)>) -> Linear {
        cases.retain(|case| case.0.as_constant() != Some(false));
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return cases.pop().map(|case| case.1).unwrap_or_default();
        }
        let bounds = cases.iter().map(|case| self.bounds(&case.1)).reduce(Bounds::or).unwrap_or_default();
        self.define(bounds, |this, result| {
            Formula::any(cases.into_iter().map(|(when, number)| when & this.close(result.clone().equals(number))))
        })
    }

    /// Takes each value of a small number in turn. `None` if it is not small.
    pub(super) fn by_cases(
        &mut self,
        small: &Linear,
        mut each: impl FnMut(&mut Self, i64) -> Attempt<Linear>,
    ) -> Attempt<Option<Linear>> {
        let Some(values) = self.bounds(small).cases() else { return Ok(None) };
        let mut cases = Vec::new();
        for value in values {
            self.budget.spend(100)?;
            let when = self.holds(small, Comparison::Eq, &Linear::number(value));
            cases.push((when.clone(), self.under(&when, |this| each(this, value))?));
        }
        Ok(Some(self.one_of(cases)))
    }

    /// Any operation on small numbers is a table, in every numeration. `None` if they are not small.
    pub(super) fn tabulated(
        &mut self,
        operands: &[Linear],
        operation: impl Fn(&[i64]) -> numbers::Number,
    ) -> Attempt<Option<Linear>> {
        let mut inputs = vec![Vec::new()];
        for operand in operands {
            let Some(values) = self.bounds(operand).values(MOST_ROWS / inputs.len().max(1) as i128) else {
                return Ok(None);
            };
            let longer =
                |input: &Vec<i64>| values.clone().map(|value| [&input[..], &[value]].concat()).collect::<Vec<_>>();
            inputs = inputs.iter().flat_map(longer).collect();
        }
        self.budget.spend(20 * inputs.len() as u64)?;
        let mut rows = Vec::new();
        let mut failing = Vec::new();
        for input in inputs {
            match operation(&input) {
                Ok(result) => rows.push((input, result)),
                Err(Undefined::Overflow) => return Ok(None),
                Err(_) => failing.push(input),
            }
        }
        let fails = self.is_among(operands, &failing);
        self.fail_if(fails);
        Ok(Some(self.looked_up(operands, rows)))
    }

    /// The result in the row that the operands match.
    pub(super) fn looked_up(&mut self, operands: &[Linear], rows: Vec<(Vec<i64>, i64)>) -> Linear {
        let results = rows.iter().map(|row| i128::from(row.1));
        let (least, most) = (results.clone().min().unwrap_or(0), results.max().unwrap_or(0));
        if least == most {
            return Linear::number(least);
        }
        let rows: Vec<Vec<i64>> = rows.into_iter().map(|(input, result)| [input, vec![result]].concat()).collect();
        self.define(Bounds::between(least, most), |this, result| this.is_among(&[operands, &[result]].concat(), &rows))
    }

    /// Whether the numbers make one of the rows, as a closed formula.
    pub(super) fn is_among(&mut self, numbers: &[Linear], rows: &[Vec<i64>]) -> Formula {
        let least = |column: usize| rows.iter().map(|row| i128::from(row[column])).fold(0, i128::min);
        let shifts: Vec<i128> = (0..numbers.len()).map(least).collect();
        let shifted = numbers.iter().zip(&shifts).map(|(number, &shift)| number.clone() - Linear::number(shift));
        let variables: Vec<Variable> = shifted.map(|number| self.named(&number)).collect();
        let natural =
            |row: &Vec<i64>| row.iter().zip(&shifts).map(|(&cell, shift)| (i128::from(cell) - shift) as u128).collect();
        self.close(Formula::atom(Atom::Rows(rows.iter().map(natural).collect()), &variables))
    }
}

pub(super) fn times(linear: &Linear, factor: i128) -> Attempt<Linear> {
    linear.times(factor).map_or_else(|| out_of_scope("so large a factor"), Ok)
}

pub(super) fn power(base: i64, exponent: i128) -> Attempt<i128> {
    let power = exponent.try_into().ok().and_then(|exponent| i128::from(base).checked_pow(exponent));
    Ok(times(&Linear::number(1), power.unwrap_or(i128::MAX))?.constant)
}
