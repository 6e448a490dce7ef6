//! The enumeration: every small arithmetic term in the variables, cheapest first. Terms that agree on a few probe
//! cells are merged, so each behaviour is built on only once.

use hashbrown::HashSet;

use super::builtins::Builtin::{self, *};
use super::expr::{Expr, Head, Op, number, variable};
use super::library;
use super::table::{Table, scatter};
use crate::base::budget::{Budget, Stop};
use crate::base::numbers::{self, Number};

pub(super) const PROBES: usize = 32;
/// The first probes lie away from the table's edges. The rest only keep terms apart.
pub(super) const INNER_PROBES: usize = 26;
/// Stands for an error. A term with some is kept, since a condition may guard it.
pub(super) const UNDEFINED: i64 = i64::MIN;
const MAX_COST: usize = 12;
/// A step remembers its results for the numbers below this.
const REMEMBERED: usize = 1 << 12;

pub(super) type Values = [i64; PROBES];

/// A way to make one term of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    Op(Op),
    Builtin(Builtin),
    Distance,
}

/// Each join with its cost, and whether the order of its operands matters.
pub(super) const JOINS: [(Join, usize, bool); 13] = [
    (Join::Op(Op::Add), 1, false),
    (Join::Op(Op::Subtract), 1, true),
    (Join::Op(Op::Remainder), 1, true),
    (Join::Op(Op::Divide), 1, true),
    (Join::Op(Op::Xor), 1, false),
    (Join::Op(Op::Multiply), 1, false),
    (Join::Builtin(Min), 1, false),
    (Join::Builtin(Max), 1, false),
    (Join::Op(Op::BitAnd), 1, false),
    (Join::Op(Op::BitOr), 1, false),
    (Join::Distance, 2, false),
    (Join::Builtin(Gcd), 3, false),
    (Join::Builtin(Nimmul), 3, false),
];

impl Join {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        let result: Number = match self {
            _ if a == UNDEFINED || b == UNDEFINED => return UNDEFINED,
            // Negative divisors only give obscure spellings of other terms.
            Join::Op(Op::Divide | Op::Remainder) if b < 0 => return UNDEFINED,
            Join::Op(op) => op.apply(a, b),
            Join::Builtin(Min) => Ok(a.min(b)),
            Join::Builtin(Max) => Ok(a.max(b)),
            Join::Builtin(builtin) => builtin.apply(a, b),
            Join::Distance => numbers::sub(a.max(b), a.min(b)),
        };
        result.unwrap_or(UNDEFINED)
    }

    pub fn of(self, left: Expr, right: Expr) -> Expr {
        match self {
            Join::Op(op) => left.binary(op, right),
            Join::Builtin(builtin) if left.as_number().is_some() => builtin.of([right, left]),
            Join::Builtin(builtin) => builtin.of([left, right]),
            Join::Distance => Abs.of([left - right]),
        }
    }
}

/// A function of one term.
pub(super) struct Step {
    pub template: Expr,
    cost: usize,
    /// Steps into number theory are slow, and of use only next to a variable.
    shallow: bool,
    remembered: Vec<std::cell::OnceCell<i64>>,
}

impl Step {
    pub fn apply(&self, operand: i64) -> i64 {
        let compute = || self.template.at(&[operand]).unwrap_or(UNDEFINED);
        match usize::try_from(operand).ok().and_then(|index| self.remembered.get(index)) {
            Some(slot) => *slot.get_or_init(compute),
            None if operand == UNDEFINED || self.shallow && !(0..1 << 32).contains(&operand) => UNDEFINED,
            None => compute(),
        }
    }

    pub fn suits(&self, operand: &Term) -> bool {
        !operand.is_constant() && (self.cost == 1 || operand.is_wide) && (!self.shallow || operand.cost <= 2)
    }
}

fn steps() -> Vec<Step> {
    let x = || variable(0);
    let cheap = [x() + 1, x() - 1, x() % 2, x() / 2, x() * 2];
    let bits = [Ctz.of([x()]), Ilog2.of([x()]), Popcount.of([x()]), x() & -x(), Isqrt.of([x()])];
    let rare = [x() * x(), number(1) << x(), x() >> Ctz.of([x()])];
    let zeckendorf = || library::zeckendorf_least().call([x()]);
    let shallow = [
        FactorCount.of([x()]),
        LeastPrime.of([x()]),
        GreatestPrime.of([x()]),
        PrimesUpTo.of([LeastPrime.of([x()])]),
        PrimesUpTo.of([GreatestPrime.of([x()])]),
        PrimesUpTo.of([x()]),
        DivisorCount.of([x()]),
        library::distinct_primes().call([x()]),
        library::exponent_nimsum().call([x()]),
        DigitSum.of([x(), number(10)]),
        DigitSum.of([x(), number(3)]),
        zeckendorf(),
        FibonaccisUpTo.of([zeckendorf()]),
        FibonaccisUpTo.of([x()]),
    ];
    let step = |cost, shallow| {
        move |template| Step { template, cost, shallow, remembered: vec![Default::default(); REMEMBERED] }
    };
    let deep = cheap.map(step(1, false)).into_iter().chain(bits.map(step(2, false))).chain(rare.map(step(3, false)));
    deep.chain(shallow.map(step(2, true))).collect()
}

enum Recipe {
    Seed(Box<Expr>),
    Step(usize, usize),
    Join(Join, usize, usize),
}

pub(super) struct Term {
    /// At the probes.
    pub values: Values,
    /// The order of the enumeration. It is never above the size, and favours what games tend to need.
    pub cost: usize,
    /// Whether it has a variable with many values. On a few, some function of bits or primes fits by chance.
    pub is_wide: bool,
    recipe: Recipe,
}

impl Term {
    pub fn is_constant(&self) -> bool {
        matches!(&self.recipe, Recipe::Seed(seed) if seed.as_number().is_some())
    }
}

pub(super) struct Bank<'a> {
    table: &'a Table,
    pub probes: [usize; PROBES],
    /// By ascending cost.
    pub terms: Vec<Term>,
    pub steps: Vec<Step>,
    seen: HashSet<u64>,
    /// The terms are complete up to this cost.
    finished_cost: usize,
}

impl<'a> Bank<'a> {
    pub fn new(table: &'a Table) -> Self {
        let (edge, inner): (Vec<usize>, Vec<usize>) = table.fitted.iter().partition(|&&row| table.is_edge(row));
        let varied = table.varied(&inner, INNER_PROBES);
        let is_telling = varied.len() >= 12 && varied.iter().any(|&row| table.targets[row] != table.targets[varied[0]]);
        let varied = if is_telling { varied } else { table.varied(&table.fitted, INNER_PROBES) };
        let first_rows = table.fitted.iter().copied().take(3);
        let edges: Vec<usize> = first_rows.chain(scatter(edge.len(), PROBES).map(|index| edge[index])).collect();
        let probes = std::array::from_fn(|probe| match probe.checked_sub(INNER_PROBES) {
            None => varied[probe % varied.len()],
            Some(outer) => edges[outer % edges.len()],
        });
        Self { table, probes, terms: Vec::new(), steps: steps(), seen: HashSet::new(), finished_cost: 0 }
    }

    /// The indices of the terms of this cost.
    pub fn costing(&self, cost: usize) -> std::ops::Range<usize> {
        self.terms.partition_point(|term| term.cost < cost)..self.terms.partition_point(|term| term.cost <= cost)
    }

    pub fn grow(&mut self, count: usize, budget: &Budget) -> Result<(), Stop> {
        budget.require(count as u128, size_of::<Term>())?;
        self.terms.reserve_exact(count.saturating_sub(self.terms.len()));
        // A small table has few distinct terms, so the attempts are limited as well.
        let mut attempts = 8 * count;
        while self.finished_cost < MAX_COST {
            let cost = self.finished_cost + 1;
            for recipe in self.recipes(cost, attempts) {
                attempts -= 1;
                if self.terms.len() >= count || attempts == 0 {
                    return Ok(());
                }
                budget.spend(16)?;
                self.add(recipe, cost);
            }
            self.finished_cost = cost;
        }
        Ok(())
    }

    fn recipes(&self, cost: usize, most: usize) -> impl Iterator<Item = Recipe> + use<> {
        let operands = |own: usize| self.costing(cost.saturating_sub(own));
        let mut stepped = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            stepped.extend(operands(step.cost).filter(|&term| step.suits(&self.terms[term])).map(|term| (index, term)));
        }
        let mut blocks = Vec::new();
        for (join, own, ordered) in JOINS {
            let splits = (1..cost.saturating_sub(own)).rev().filter(|left| ordered || own + 2 * left >= cost);
            blocks.extend(splits.map(|left| (join, self.costing(left), operands(own + left))));
        }
        let joined = blocks.into_iter().flat_map(|(join, lefts, rights)| {
            rights.flat_map(move |right| lefts.clone().map(move |left| Recipe::Join(join, left, right)))
        });
        let seeds = self.seeds(cost).into_iter().map(|seed| Recipe::Seed(Box::new(seed)));
        // The cheap steps make the likeliest terms, which matters when the bank fills up within this cost.
        let unlikely = stepped.split_off(stepped.partition_point(|&(step, _)| self.steps[step].cost == 1));
        let step = |(step, term)| Recipe::Step(step, term);
        seeds.chain(stepped.into_iter().map(step)).chain(unlikely.into_iter().map(step)).chain(joined).take(most)
    }

    /// The variables, the constants, and at a discount the terms that treat all axes alike.
    fn seeds(&self, cost: usize) -> Vec<Expr> {
        let x = || variable(0);
        let each_axis = match cost {
            1 => return (0..self.table.arity()).map(variable).chain((0..=4).map(number)).collect(),
            2 => {
                let least = if self.table.targets.iter().any(|&target| target < 0) { -4 } else { 0 };
                return (5..=10).chain(least..0).map(number).collect();
            }
            3 => vec![x()],
            4 => vec![x() - 1, x() + 1, x() % 2, x() / 2],
            _ => return Vec::new(),
        };
        let symmetric = JOINS.iter().filter(|(join, _, ordered)| !ordered && *join != Join::Distance);
        let fold = |join: Join, template: &Expr| {
            self.table.axes().map(|axis| template.substitute(&[variable(axis)])).reduce(|all, next| join.of(all, next))
        };
        symmetric.flat_map(|&(join, ..)| each_axis.iter().filter_map(move |template| fold(join, template))).collect()
    }

    fn add(&mut self, recipe: Recipe, cost: usize) {
        let mut values = [0; PROBES];
        self.evaluate(&recipe, &self.probes, |term| &self.terms[term].values, &mut values);
        let is_wide = match &recipe {
            Recipe::Seed(seed) => match seed.head {
                Head::Variable(index) => self.table.is_wide(index),
                _ => seed.as_number().is_none(),
            },
            Recipe::Step(_, term) => self.terms[*term].is_wide,
            Recipe::Join(_, left, right) => self.terms[*left].is_wide || self.terms[*right].is_wide,
        };
        let term = Term { values, cost, is_wide, recipe };
        let mut defined = values.iter().filter(|&&value| value != UNDEFINED);
        let mostly_defined = defined.clone().count() * 2 > PROBES;
        let varies = defined.next().is_some_and(|first| defined.any(|value| value != first));
        if mostly_defined && (varies || cost <= 2) && self.seen.insert(fingerprint(values)) {
            self.terms.push(term);
        }
    }

    fn evaluate<'v>(&self, recipe: &Recipe, rows: &[usize], known: impl Fn(usize) -> &'v [i64], values: &mut [i64]) {
        let slots = values.iter_mut();
        match *recipe {
            Recipe::Seed(ref seed) => {
                slots.zip(rows).for_each(|(slot, &row)| *slot = seed.at(self.table.point(row)).unwrap_or(UNDEFINED));
            }
            Recipe::Step(step, term) => slots.zip(known(term)).for_each(|(slot, &x)| *slot = self.steps[step].apply(x)),
            Recipe::Join(join, left, right) => {
                slots.zip(known(left).iter().zip(known(right))).for_each(|(slot, (&a, &b))| *slot = join.apply(a, b));
            }
        }
    }

    /// The values of the first `count` terms on other rows than the probes.
    pub fn columns(&self, count: usize, rows: &[usize], budget: &Budget) -> Result<Vec<Vec<i64>>, Stop> {
        let mut columns: Vec<Vec<i64>> = Vec::new();
        for term in self.terms.iter().take(count) {
            budget.spend(rows.len() as u64)?;
            let mut column = vec![0; rows.len()];
            self.evaluate(&term.recipe, rows, |term| &columns[term], &mut column);
            columns.push(column);
        }
        Ok(columns)
    }

    pub fn expr(&self, term: usize) -> Expr {
        match self.terms[term].recipe {
            Recipe::Seed(ref seed) => (**seed).clone(),
            Recipe::Step(step, operand) => self.steps[step].template.substitute(&[self.expr(operand)]),
            Recipe::Join(join, left, right) => {
                match JOINS.iter().any(|&(other, _, ordered)| other == join && ordered) {
                    false if self.terms[left].cost == self.terms[right].cost => {
                        join.of(self.expr(left.min(right)), self.expr(left.max(right)))
                    }
                    _ => join.of(self.expr(left), self.expr(right)),
                }
            }
        }
    }

    /// What the formula must give at the probes.
    pub fn targets(&self) -> Values {
        self.probes.map(|row| self.table.targets[row])
    }
}

/// A collision only loses a term, since every formula is verified.
pub(super) fn fingerprint(values: impl IntoIterator<Item = i64>) -> u64 {
    let mix = |hash: u64, value: i64| (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    values.into_iter().fold(1, mix)
}
