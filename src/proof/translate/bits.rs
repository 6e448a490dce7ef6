//! The operators on bits, which force base 2. A negative number is the complement of a natural one.

use super::{Bounds, Number, Translator};
use crate::base::operations::{Comparison, Operator};
use crate::proof::automata::{Atom, Numeration};
use crate::proof::logic::{Formula, Linear};
use crate::proof::reasons::Attempt;

fn complemented(number: Linear, is_negative: bool) -> Linear {
    if is_negative { -number - Linear::number(1) } else { number }
}

fn result_bounds(operator: Operator, left: Bounds, right: Bounds) -> Bounds {
    let naturals = [left, right].into_iter().filter(|side| side.is_natural());
    match (operator, naturals.clone().count()) {
        (Operator::BitAnd, 1..) => Bounds::natural(naturals.filter_map(|side| side.most).min()),
        (_, 2) => Bounds::natural(left.or(right).most.map(|most| (most as u128 + 1).next_power_of_two() as i128 - 1)),
        _ => Bounds::default(),
    }
}

impl Translator<'_> {
    pub(super) fn bitwise(&mut self, operator: Operator, left: &Linear, right: &Linear) -> Attempt<Linear> {
        self.require(Numeration::BINARY)?;
        let bit = |a: bool, b: bool| operator.apply(a.into(), b.into()) == Ok(1);
        let [left_bounds, right_bounds] = [left, right].map(|side| self.bounds(side));
        let signs = |bounds: Bounds| if bounds.is_natural() { &[false][..] } else { &[false, true] };
        Ok(self.define(result_bounds(operator, left_bounds, right_bounds), |this, result| {
            let mut cases = Vec::new();
            for &left_sign in signs(left_bounds) {
                for &right_sign in signs(right_bounds) {
                    let sign = bit(left_sign, right_sign);
                    let entry = |row: u8| bit((row & 2 != 0) != left_sign, (row & 1 != 0) != right_sign) != sign;
                    let table = (0..4).filter(|&row| entry(row)).map(|row| 1 << row).sum();
                    let numbers = [(left, left_sign), (right, right_sign), (&result, sign)];
                    let variables = numbers.map(|(number, sign)| this.named(&complemented(number.clone(), sign)));
                    cases.push(this.close(Formula::atom(Atom::Bitwise(table), &variables)));
                }
            }
            Formula::any(cases)
        }))
    }

    /// One bit of a number. A shift to a far place would need as many states as that place is worth.
    pub(super) fn bit_of(&mut self, number: &Linear, place: Number) -> Attempt<Number> {
        let mask = self.raised(2, place)?;
        let masked = self.bitwise(Operator::BitAnd, number, &mask)?;
        Ok(self.indicator(self.holds(&masked, Comparison::Ne, &Linear::default())))
    }

    pub(super) fn highest_bit(&mut self, number: &Linear) -> Attempt<Number> {
        self.require(Numeration::BINARY)?;
        self.fail_if(self.is_below(number, 1));
        let power = self.define_natural(None, |_, power| {
            let bit = Linear::of(power);
            Formula::is_unit(power) & bit.clone().at_most(number.clone()) & number.clone().below(bit.clone() + bit)
        });
        Ok(Number::exponent(2, power))
    }

    pub(super) fn lowest_bit(&mut self, number: &Linear) -> Attempt<Number> {
        self.fail_if(self.is_below(number, 1));
        let natural = Linear::of(self.named(number));
        let bit = self.bitwise(Operator::BitAnd, &natural, &-natural.clone())?;
        Ok(Number::exponent(2, self.named(&bit)))
    }
}
