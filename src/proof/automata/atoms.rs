//! The automata of the simplest relations, from which all others are made.

use hashbrown::HashMap;

use super::numeration::{digits, length};
use super::{Made, Numeration, Order, Track, Workshop};

/// With the highest digit first, a constant costs as many states as it is large. A larger one gets a track.
const LARGEST_PLAIN_CONSTANT: i128 = 64;
const LARGEST_COEFFICIENT: i128 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::proof) enum Sign {
    Zero,
    NotNegative,
}

/// A relation on the tracks 0, 1 and so on.
#[derive(Debug, Clone)]
pub(in crate::proof) enum Atom {
    /// The sign of a constant plus a multiple of each track.
    Linear { coefficients: Vec<i128>, constant: i128, sign: Sign },
    /// A finite relation. No row is empty, and all have one length.
    Rows(Vec<Vec<u128>>),
    /// In base 2, each bit of track 2 is bit `2 * a + b` of the table, for the bits of tracks 0 and 1. Its bit 0 is 0.
    Bitwise(u8),
    /// One digit is 1, in a place with this residue, and the rest are 0.
    Unit { modulus: u32, residue: u32 },
    /// The sum of the digits has the total as its residue or, with no modulus, is at least the total.
    DigitSum { total: u32, modulus: Option<u32> },
    /// The digit occurs, and not just as a leading zero.
    HasDigit(u8),
}

/// A sequence that rises by `saltus` in each `period`, once it has come to the last period of `values`.
pub(in crate::proof) struct Progressive<'a> {
    pub values: &'a [u64],
    pub period: u64,
    pub saltus: u64,
}

impl Workshop<'_> {
    pub(in crate::proof) fn atom(self, atom: &Atom) -> Made {
        match *atom {
            Atom::Linear { ref coefficients, constant, sign } => self.linear(coefficients, constant, sign),
            Atom::Rows(ref rows) => self.rows(rows),
            Atom::Bitwise(table) => {
                let read = |&bits: &u8, track, digit| match track {
                    2 => (table >> bits & 1 == digit).then_some(0),
                    _ => Some(2 * bits + digit),
                };
                self.build(&[0, 1, 2], 0, &read, &|_| true)
            }
            Atom::Unit { modulus, residue } => {
                let counts_after = self.system.order == Order::HighestFirst;
                let read = |&(is_past, zeros): &(bool, u32), _, digit| match digit {
                    0 if is_past == counts_after => Some((is_past, (zeros + 1) % modulus)),
                    0 => Some((is_past, zeros)),
                    _ => (digit == 1 && !is_past).then_some((true, zeros)),
                };
                self.build(&[0], (false, 0), &read, &|&state| state == (true, residue))
            }
            Atom::DigitSum { total, modulus } => {
                let read = |&sum: &u32, _, digit| match (sum + u32::from(digit), modulus) {
                    (sum, Some(modulus)) => Some(sum % modulus),
                    (sum, None) => Some(sum.min(total)),
                };
                self.build(&[0], 0, &read, &|&sum| sum == total)
            }
            Atom::HasDigit(wanted) => {
                // A zero counts if a higher digit is not zero. The stages are: nothing, the first of the two, and both.
                let zero_comes_first = self.system.order == Order::LowestFirst;
                let read = |&stage: &u8, _, digit: u8| match stage {
                    _ if wanted > 0 => Some(if digit == wanted { 2 } else { stage }),
                    0 => Some(u8::from((digit == 0) == zero_comes_first)),
                    1 => Some(1 + u8::from((digit == 0) != zero_comes_first)),
                    _ => Some(stage),
                };
                self.build(&[0], 0, &read, &|&stage| stage == 2)
            }
        }
    }

    fn linear(self, coefficients: &[i128], constant: i128, sign: Sign) -> Made {
        // There is a state for about every carry, so this would only be given up later.
        if coefficients.iter().any(|coefficient| coefficient.abs() > LARGEST_COEFFICIENT) {
            return Err(self.budget.out_of_memory());
        }
        let tracks: Vec<Track> = (0..coefficients.len() as Track).collect();
        let holds = |total: i128| if sign == Sign::Zero { total == 0 } else { total >= 0 };
        let is_last = |track: usize| track + 1 == coefficients.len();
        let radix = i128::from(self.system.numeration.radix());
        if self.system.order == Order::LowestFirst {
            let read = |&carry: &i128, track: usize, digit| match carry + coefficients[track] * i128::from(digit) {
                sum if is_last(track) => (sign != Sign::Zero || sum % radix == 0).then_some(sum.div_euclid(radix)),
                sum => Some(sum),
            };
            return self.build(&tracks, constant, &read, &|&carry| holds(carry));
        }
        if constant.abs() > LARGEST_PLAIN_CONSTANT {
            let extra = tracks.len() as Track;
            let sum = self.linear(&[coefficients, &[constant.signum()]].concat(), 0, sign)?;
            let value = self.rename(&self.rows(&[vec![constant.unsigned_abs()]])?, &|_| extra)?;
            return self.project(&self.join(&sum, &value, super::Connective::And)?, extra);
        }
        // From these bounds on, no digits bring the sum back to the other side of 0.
        let highest = (1 - constant).max(coefficients.iter().map(|&coefficient| (-coefficient).max(0)).sum());
        let lowest = (-1 - constant).min(coefficients.iter().map(|&coefficient| (-coefficient).min(0)).sum());
        // The sum so far is the first of a pair. In Zeckendorf's numeration it is both together, as their weights are
        // two neighbouring Fibonacci numbers.
        let is_zeckendorf = self.system.numeration == Numeration::Zeckendorf;
        let read = |&(mut sum, mut lower): &(i128, i128), track: usize, digit| {
            if track == 0 {
                (sum, lower) = if is_zeckendorf { (sum + lower, sum) } else { (sum * radix, 0) };
            }
            sum += coefficients[track] * i128::from(digit);
            let (least, most) = if is_zeckendorf { (sum.min(lower), sum.max(lower)) } else { (sum, sum) };
            if is_last(track) && least >= highest {
                return (sign == Sign::NotNegative).then_some((highest, if is_zeckendorf { highest } else { 0 }));
            }
            (!is_last(track) || most > lowest).then_some((sum, lower))
        };
        self.build(&tracks, (0, 0), &read, &|&(sum, lower)| holds(sum + lower + constant))
    }

    /// A tree of the rows, all padded to one length, and a state for each node.
    fn rows(self, rows: &[Vec<u128>]) -> Made {
        let weights = self.system.numeration.weights();
        let width = rows[0].len();
        let mut children: HashMap<(usize, u8), usize> = HashMap::new();
        let mut ends = hashbrown::HashSet::new();
        for row in rows {
            let places = row.iter().map(|&number| length(&weights, number)).max().unwrap_or(0);
            self.budget.spend(((places + 4) * width * 4) as u64)?;
            let columns: Vec<Vec<u8>> = row.iter().map(|&number| digits(&weights, number, places).collect()).collect();
            let mut node = 0;
            for step in 0..places {
                let place = if self.system.order == Order::HighestFirst { step } else { places - 1 - step };
                for column in &columns {
                    let unused = children.len() + 1;
                    node = *children.entry((node, column[place])).or_insert(unused);
                }
            }
            ends.insert(node);
        }
        // The flag says that padding may be all that has been read: since the start, or since the end of a row.
        let is_highest_first = self.system.order == Order::HighestFirst;
        let read = |&(node, is_padding): &(Option<usize>, bool), track: usize, digit| {
            let child = node.and_then(|node| children.get(&(node, digit)).copied());
            let state = match (is_padding && digit == 0, track + 1 == width) {
                (true, true) if is_highest_first => (Some(0), true),
                (false, true) if !is_highest_first => (child, child.is_some_and(|child| ends.contains(&child))),
                (is_padding, _) => (child, is_padding),
            };
            (state != (None, false)).then_some(state)
        };
        let accepts = |&(node, is_padding): &(Option<usize>, bool)| match node {
            _ if !is_highest_first => is_padding,
            node => node.is_some_and(|node| ends.contains(&node)),
        };
        let tracks: Vec<Track> = (0..width as Track).collect();
        self.build(&tracks, (Some(0), is_highest_first || ends.contains(&0)), &read, &accepts)
    }

    /// A place on track 0 and its value on track 1, in a base and with the highest digit first.
    pub(in crate::proof) fn progressive(self, sequence: &Progressive) -> Made {
        let radix = i128::from(self.system.numeration.radix());
        let [period, saltus] = [sequence.period, sequence.saltus].map(i128::from);
        let listed = sequence.values.len() as i128;
        // This gap between a value and the line of the mean slope repeats.
        let gap_at = |place: i128| period * i128::from(sequence.values[place as usize]) - saltus * place;
        let highest = (0..listed).map(gap_at).fold(saltus, i128::max);
        let lowest = (0..listed).map(gap_at).fold(-period, i128::min);
        let read = |&(place, gap): &(i128, i128), track, digit| {
            let digit = i128::from(digit);
            if track == 1 {
                return Some((place, gap + period * digit)).filter(|state| (lowest..=highest).contains(&state.1));
            }
            let place = place * radix + digit;
            let place = if place < listed { place } else { listed - period + (place - listed) % period };
            Some((place, gap * radix - saltus * digit))
        };
        self.build(&[0, 1], (0, 0), &read, &|&(place, gap)| gap == gap_at(place))
    }
}
