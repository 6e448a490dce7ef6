//! The last operator of an enumerated formula. Its results are never stored, and where it can be undone the other
//! operand is looked up, so formulas reach twice the size of the bank's terms.

use hashbrown::HashMap;

use super::Kind;
use super::bank::{Bank, INNER_PROBES, JOINS, Join, UNDEFINED, fingerprint};
use super::expr::{Expr, Op};
use super::search::{Round, Search};
use crate::base::budget::Stop;

/// With few distinct probes, matches are too many to verify, and worth little.
const MAX_MATCHES: usize = 3_000;

pub(super) fn fit(search: &mut Search, bank: &Bank, round: &Round) -> Result<(), Stop> {
    let targets = bank.targets();
    let mut combiner = Combiner { search, bank, targets: &targets[..INNER_PROBES], matches_left: MAX_MATCHES };
    if combiner.search.table.kind == Kind::Losing {
        combiner.equations()?;
        return combiner.pairs(Join::Op(Op::Less), true, 4 * round.pairs);
    }
    combiner.single_terms()?;
    combiner.sums_and_xors()?;
    for (join, cost, ordered) in JOINS {
        if !matches!(join, Join::Op(Op::Add | Op::Subtract | Op::Xor)) {
            combiner.pairs(join, ordered, if cost == 1 { round.pairs } else { round.pairs / 16 })?;
        }
    }
    Ok(())
}

struct Combiner<'a, 'b> {
    search: &'a mut Search<'b>,
    bank: &'a Bank<'a>,
    targets: &'a [i64],
    matches_left: usize,
}

impl Combiner<'_, '_> {
    fn offer(&mut self, cost: usize, formula: impl FnOnce() -> Expr) -> Result<(), Stop> {
        if self.matches_left > 0 && self.search.wants(cost) {
            self.matches_left -= 1;
            self.search.offer_promising(formula())?;
        }
        Ok(())
    }

    fn single_terms(&mut self) -> Result<(), Stop> {
        let bank = self.bank;
        for (index, term) in bank.terms.iter().enumerate() {
            self.search.budget.spend(16)?;
            if term.values.starts_with(self.targets) {
                self.offer(term.cost, || bank.expr(index))?;
            }
            for step in bank.steps.iter().filter(|step| step.suits(term)) {
                if self.targets.iter().zip(term.values).all(|(&target, value)| step.apply(value) == target) {
                    self.offer(term.cost + 1, || step.template.substitute(&[bank.expr(index)]))?;
                }
            }
        }
        Ok(())
    }

    fn sums_and_xors(&mut self) -> Result<(), Stop> {
        type Undo = fn(i64, i64) -> i64;
        const UNDOINGS: [(Op, Undo); 3] =
            [(Op::Add, i64::wrapping_sub), (Op::Subtract, i64::wrapping_add), (Op::Xor, |a, b| a ^ b)];
        let bank = self.bank;
        let mut by_values = HashMap::with_capacity(bank.terms.len());
        for (index, term) in bank.terms.iter().enumerate() {
            self.search.budget.spend(8)?;
            by_values.entry(fingerprint(term.values[..INNER_PROBES].iter().copied())).or_insert(index);
        }
        for (right, term) in bank.terms.iter().enumerate() {
            self.search.budget.spend(16)?;
            for (op, undo) in UNDOINGS {
                let wanted =
                    fingerprint(self.targets.iter().zip(term.values).map(|(&target, value)| undo(target, value)));
                if let Some(&left) = by_values.get(&wanted) {
                    let (left, right) =
                        if op == Op::Subtract { (left, right) } else { (left.min(right), left.max(right)) };
                    let cost = bank.terms[left].cost + bank.terms[right].cost + 1;
                    self.offer(cost, || bank.expr(left).binary(op, bank.expr(right)))?;
                }
            }
        }
        Ok(())
    }

    /// Tries pairs by their total cost. Nearly all fail at the first probe.
    fn pairs(&mut self, join: Join, ordered: bool, mut pairs_left: usize) -> Result<(), Stop> {
        let bank = self.bank;
        let lead = (0..INNER_PROBES).max_by_key(|&probe| self.targets[probe]).unwrap_or(0);
        let leads: Vec<i64> = bank.terms.iter().map(|term| term.values[lead]).collect();
        let top_cost = bank.terms.last().map_or(0, |term| term.cost);
        for total in 2..=2 * top_cost {
            for left_cost in (1..total).rev().filter(|left_cost| ordered || 2 * left_cost >= total) {
                let lefts = bank.costing(left_cost);
                for right in bank.costing(total - left_cost) {
                    if pairs_left < lefts.len() || !self.search.wants(total + 1) {
                        return Ok(());
                    }
                    pairs_left -= lefts.len();
                    self.search.budget.spend(lefts.len() as u64)?;
                    for left in lefts.clone() {
                        let gives =
                            |probe: usize| join.apply(bank.terms[left].values[probe], bank.terms[right].values[probe]);
                        if join.apply(leads[left], leads[right]) == self.targets[lead]
                            && (0..INNER_PROBES).all(|probe| gives(probe) == self.targets[probe])
                        {
                            self.offer(total + 1, || join.of(bank.expr(left), bank.expr(right)))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Finds two terms that agree on just the losing probes, or on just the others.
    fn equations(&mut self) -> Result<(), Stop> {
        const PARTNERS: usize = 6;
        let bank = self.bank;
        for (op, equal_at) in [(Op::Equal, 1), (Op::Unequal, 0)] {
            let (agreeing, differing): (Vec<usize>, Vec<usize>) =
                (0..INNER_PROBES).partition(|&probe| self.targets[probe] == equal_at);
            let mut groups: HashMap<u64, smallvec::SmallVec<[usize; 2]>> = HashMap::new();
            for (index, term) in bank.terms.iter().enumerate() {
                self.search.budget.spend(16)?;
                if term.values[..INNER_PROBES].contains(&UNDEFINED) {
                    continue;
                }
                let group = groups.entry(fingerprint(agreeing.iter().map(|&probe| term.values[probe]))).or_default();
                for &partner in group.iter() {
                    let other = &bank.terms[partner];
                    if differing.iter().all(|&probe| term.values[probe] != other.values[probe]) {
                        let (left, right) = if other.is_constant() { (index, partner) } else { (partner, index) };
                        self.offer(term.cost + other.cost + 1, || bank.expr(left).binary(op, bank.expr(right)))?;
                    }
                }
                if group.len() < PARTNERS {
                    group.push(index);
                }
            }
        }
        Ok(())
    }
}
