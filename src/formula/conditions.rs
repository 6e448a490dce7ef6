//! The conditions that a formula may split on: comparisons of small terms, thresholds, and kinds of number.

use hashbrown::HashSet;

use super::bank::{Bank, UNDEFINED};
use super::builtins::Builtin;
use super::expr::{Expr, Op, number, variable};
use super::families::beatty;
use super::search::Search;
use crate::base::budget::Stop;

pub(super) const STUDIED_ROWS: usize = 256;
/// How many of the first terms are compared with each other, and tested for their kind of number.
const SIMPLE_TERMS: usize = 48;

/// A subset of the studied rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rows([u64; STUDIED_ROWS / 64]);

impl Rows {
    pub fn such_that(count: usize, mut holds: impl FnMut(usize) -> bool) -> Self {
        let mut words = [0; STUDIED_ROWS / 64];
        (0..count).for_each(|row| words[row / 64] |= u64::from(holds(row)) << (row % 64));
        Self(words)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

pub(super) struct Condition {
    pub expr: Expr,
    pub size: usize,
    pub holds: Rows,
    pub fails: Rows,
    /// Whether it picks the least values of an axis, where other conditions may be undefined.
    pub is_guard: bool,
}

/// The distinct conditions on `rows`, shortest first, each with its negation. `columns` are the first terms' values.
pub(super) fn gather(
    search: &mut Search,
    bank: &Bank,
    rows: &[usize],
    columns: &[Vec<i64>],
) -> Result<Vec<Condition>, Stop> {
    let (table, count) = (search.table, rows.len());
    let mut found = Vec::new();
    let mut add = |holds: Rows, defined: Rows, is_guard, expr: &dyn Fn() -> Expr| {
        let (holds, fails) = (holds.and(defined), defined.without(holds));
        if !holds.is_empty() && !fails.is_empty() {
            let expr = expr();
            found.push(Condition { size: expr.size(), expr, holds, fails, is_guard });
        }
    };

    let simple = || (0..columns.len().min(SIMPLE_TERMS)).filter(|&term| bank.terms[term].is_wide);
    let kinds = simple().flat_map(|term| kinds_of_number(&bank.expr(term)));
    let others = kinds.chain(beatty::slopes(table)).map(|expr| (expr, false));
    for (expr, is_guard) in thresholds(search).into_iter().chain(others) {
        search.budget.spend(8 * count as u64)?;
        let results: Vec<_> = rows.iter().map(|&row| expr.at(table.point(row))).collect();
        let defined = Rows::such_that(count, |row| results[row].is_ok());
        add(Rows::such_that(count, |row| results[row] == Ok(1)), defined, is_guard, &|| expr.clone());
    }

    let defined: Vec<Rows> =
        columns.iter().map(|column| Rows::such_that(count, |row| column[row] != UNDEFINED)).collect();
    let mut seen = HashSet::new();
    for (left, column) in columns.iter().enumerate().filter(|&(term, _)| !bank.terms[term].is_constant()) {
        // The first terms are the variables and the constants up to 4.
        let partners = if left < SIMPLE_TERMS { left.max(table.arity() + 5) } else { table.arity() + 4 };
        for (right, other) in columns.iter().enumerate().take(partners) {
            search.budget.spend(count as u64)?;
            let defined = defined[left].and(defined[right]);
            let equal = Rows::such_that(count, |row| column[row] == other[row]);
            let less = Rows::such_that(count, |row| column[row] < other[row]);
            for (op, holds) in [(Op::Equal, equal), (Op::Less, less), (Op::AtMost, less.or(equal))] {
                if seen.insert((holds.and(defined), defined)) {
                    add(holds, defined, false, &|| bank.expr(left).binary(op, bank.expr(right)));
                }
            }
        }
    }

    found.sort_by_key(|condition| condition.size);
    seen.clear();
    let both_ways = found.into_iter().flat_map(|condition| {
        let expr = !condition.expr.clone();
        let (holds, fails) = (condition.fails, condition.holds);
        let negation = Condition { size: condition.size, expr, holds, fails, is_guard: false };
        [condition, negation]
    });
    Ok(both_ways.filter(|condition| seen.insert((condition.holds, condition.fails))).collect())
}

fn kinds_of_number(term: &Expr) -> [Expr; 3] {
    let test = |builtin: Builtin| builtin.of([term.clone()]);
    [test(Builtin::IsPrime), test(Builtin::IsFibonacci), test(Builtin::IsSquare)]
}

/// Thresholds stay low, or a list of cases could spell out the table.
fn thresholds(search: &Search) -> Vec<(Expr, bool)> {
    let table = search.table;
    let mut thresholds = Vec::new();
    for axis in table.axes() {
        let low = table.lows[axis];
        let high = table.fitted.iter().map(|&row| table.point(row)[axis]).max().unwrap_or(low);
        thresholds.push((variable(axis).equals(low), true));
        let offsets = 2..=(high.saturating_sub(low) / 4).clamp(2, 32);
        thresholds.extend(offsets.map(|offset| (variable(axis).below(number(low) + offset), offset == 2)));
    }
    if table.axes().len() > 1 {
        let least = table.axes().map(variable).reduce(|least, next| Builtin::Min.of([least, next]));
        thresholds.extend(least.map(|least| (least.equals(table.lows[table.parameters]), true)));
    }
    thresholds
}
