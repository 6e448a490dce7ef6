//! The operators and the built-in functions of numbers. A product or a quotient needs one side that has few values.

use super::definitions::{power, times};
use super::{Bounds, Number, Translator, out_of_scope};
use crate::base::numbers;
use crate::base::operations::{Comparison, Operator};
use crate::ir::builtin::NumberFunction;
use crate::proof::logic::{Formula, Linear};
use crate::proof::reasons::Attempt;

/// A remainder by a larger power of two is taken as a mask, which needs far fewer states.
const LARGEST_PLAIN_MODULUS: i128 = 64;

impl Translator<'_> {
    pub(in crate::proof) fn binary(&mut self, operator: Operator, left: Number, right: Number) -> Attempt<Number> {
        match (operator, left.as_constant(), right.as_constant()) {
            (Operator::Add, ..) => return Ok(left + right),
            (Operator::Sub, ..) => return Ok(left + right.times(-1)?),
            (Operator::Mul, Some(factor), _) => return right.times(factor),
            (Operator::Mul, _, Some(factor)) => return left.times(factor),
            (Operator::Rem, _, Some(modulus @ 1..)) => return self.residue(left, modulus).map(Number::from),
            (Operator::BitAnd, _, Some(1)) => return self.residue(left, 2).map(Number::from),
            _ => {}
        }
        if let (Ok(a), Ok(b)) = (left.clone().linear(), right.clone().linear())
            && let Some(result) = self.tabulated(&[a, b], |operands| operator.apply(operands[0], operands[1]))?
        {
            return Ok(result.into());
        }
        self.on_large_numbers(operator, left.linear()?, right).map(Number::from)
    }

    fn on_large_numbers(&mut self, operator: Operator, left: Linear, right: Number) -> Attempt<Linear> {
        match (operator, left.as_constant()) {
            (Operator::Pow, Some(base @ 2..)) if let Ok(base) = base.try_into() => return self.raised(base, right),
            (Operator::Shl, Some(factor)) => return times(&self.raised(2, right)?, factor),
            _ => {}
        }
        let right = right.linear()?;
        let (result, what) = match operator {
            Operator::BitAnd | Operator::BitOr | Operator::Xor => return self.bitwise(operator, &left, &right),
            Operator::Mul => {
                let (small, other) = if self.bounds(&left).cases().is_some() { (left, right) } else { (right, left) };
                (self.by_cases(&small, |_, factor| times(&other, factor.into()))?, "a product of two variables")
            }
            Operator::Div | Operator::Rem => (
                self.by_cases(&right, |this, by| this.divided(operator, &left, by.into()))?,
                "a division by a variable",
            ),
            Operator::Shl | Operator::Shr => {
                (self.by_cases(&right, |this, by| this.shifted(operator, &left, by))?, "a shift by a variable")
            }
            _ => (None, "a power of a variable"),
        };
        result.map_or_else(|| out_of_scope(what), Ok)
    }

    fn divided(&mut self, operator: Operator, number: &Linear, by: i128) -> Attempt<Linear> {
        match (by, operator) {
            (0, _) => Ok(self.failing()),
            (1.., Operator::Div) => self.quotient(number, by),
            (1.., _) => self.remainder(number, by),
            (_, Operator::Div) => self.quotient(&-number.clone(), -by),
            _ => Ok(-self.remainder(&-number.clone(), -by)?),
        }
    }

    fn shifted(&mut self, operator: Operator, number: &Linear, by: i64) -> Attempt<Linear> {
        match operator {
            _ if by < 0 => Ok(self.failing()),
            Operator::Shl => times(number, power(2, by.into())?),
            _ => self.quotient(number, power(2, by.into())?),
        }
    }

    /// A stand-in for a number that always fails.
    pub(super) fn failing(&mut self) -> Linear {
        self.fail_if(Formula::constant(true));
        Linear::default()
    }

    /// Rounds down. The divisor is positive.
    pub(super) fn quotient(&mut self, number: &Linear, by: i128) -> Attempt<Linear> {
        if by == 1 {
            return Ok(number.clone());
        }
        let Bounds { least, most } = self.bounds(number);
        let bounds =
            Bounds { least: least.map(|least| least.div_euclid(by)), most: most.map(|most| most.div_euclid(by)) };
        let mut failure = None;
        let quotient = self.define(bounds, |_, quotient| {
            let multiple = times(&quotient, by).map_err(|halt| failure = Some(halt)).unwrap_or_default();
            multiple.clone().at_most(number.clone()) & number.clone().below(multiple + Linear::number(by))
        });
        failure.map_or(Ok(quotient), Err)
    }

    /// The modulus is positive.
    pub(super) fn remainder(&mut self, number: &Linear, modulus: i128) -> Attempt<Linear> {
        let mut number = number.clone();
        number.terms.retain(|term| term.1 % modulus != 0);
        number.constant = number.constant.rem_euclid(modulus);
        let bounds = self.bounds(&number);
        if bounds.is_natural() && bounds.most.is_some_and(|most| most < modulus) {
            return Ok(number);
        }
        if modulus > LARGEST_PLAIN_MODULUS && modulus.count_ones() == 1 {
            return self.bitwise(Operator::BitAnd, &number, &Linear::number(modulus - 1));
        }
        let turns = self.open(None);
        let multiple = times(&Linear::of(turns), modulus)?;
        Ok(self.define(Bounds::between(0, modulus - 1), |_, rest| {
            let differs_by = |multiple| number.clone().equals(rest.clone() + multiple).hiding(&[turns]);
            let downward = if bounds.is_natural() { Formula::constant(false) } else { differs_by(-multiple.clone()) };
            (differs_by(multiple) | downward) & rest.below(Linear::number(modulus))
        }))
    }

    pub(super) fn function(&mut self, function: NumberFunction, arguments: Vec<Number>) -> Attempt<Number> {
        match (function, &arguments[..]) {
            (NumberFunction::Min | NumberFunction::Max, [a, b]) => return self.lesser_or_greater(function, a, b),
            (NumberFunction::Abs, [a]) => {
                let greater = self.lesser_or_greater(NumberFunction::Max, a, &a.times(-1)?)?.linear()?;
                return Ok(Linear::of(self.named(&greater)).into());
            }
            _ => {}
        }
        let arguments: Vec<Linear> = arguments.into_iter().map(Number::linear).collect::<Attempt<_>>()?;
        let apply = |given: &[i64]| function.apply(std::array::from_fn(|place| given.get(place).copied().unwrap_or(0)));
        if let Some(result) = self.tabulated(&arguments, apply)? {
            return Ok(result.into());
        }
        let result = match (function, &arguments[..]) {
            (NumberFunction::Ilog2, [number]) => Some(self.highest_bit(number)?),
            (NumberFunction::Ctz, [number]) => Some(self.lowest_bit(number)?),
            (NumberFunction::Popcount, [number]) => Some(self.digit_sum(number, 2)?),
            (NumberFunction::Gcd, [a, b]) => {
                let (fixed, other) = if a.as_constant().is_some() { (a, b) } else { (b, a) };
                self.common_divisor(fixed, other)?.map(Number::from)
            }
            _ => None,
        };
        result.map_or_else(|| out_of_scope(format!("`{}` of a variable", function.name())), Ok)
    }

    /// With a constant it depends only on the remainder.
    fn common_divisor(&mut self, fixed: &Linear, other: &Linear) -> Attempt<Option<Linear>> {
        let Some(Ok(modulus @ 1..)) = fixed.as_constant().map(|fixed| i64::try_from(fixed.abs())) else {
            return Ok(None);
        };
        let rest = self.remainder(other, modulus.into())?;
        self.tabulated(&[rest], |rest| numbers::gcd(rest[0], modulus))
    }

    fn lesser_or_greater(&mut self, function: NumberFunction, a: &Number, b: &Number) -> Attempt<Number> {
        let is_min = function == NumberFunction::Min;
        let takes_first = self.compare(a.clone(), if is_min { Comparison::Le } else { Comparison::Ge }, b.clone())?;
        let (Ok(a), Ok(b), None) = (a.clone().linear(), b.clone().linear(), takes_first.as_constant()) else {
            return self.choose(takes_first, a.clone(), b.clone());
        };
        let (first, second) = (self.bounds(&a), self.bounds(&b));
        let mut bounds = first.or(second);
        if is_min {
            bounds.most = first.most.into_iter().chain(second.most).min();
        } else {
            bounds.least = first.least.max(second.least);
        }
        let result = self.define(bounds, |this, result| {
            takes_first.choose(this.close(result.clone().equals(a)), this.close(result.equals(b)))
        });
        Ok(result.into())
    }
}
