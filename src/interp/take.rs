//! The options of the core rule behind `take`, `split` and codes.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::combinatorics::{each_choice, each_partition};
use super::faults::EvalFault;
use super::gleaning::gleaned;
use super::successors::Generation;
use super::{GO_ON, Interp, proceed};
use crate::base::operations::Sizes;
use crate::base::problem::{Fallible, Fault, Span};
use crate::base::sequence::Sequence;
use crate::ir::faults::Misuse;
use crate::ir::kinds::{LIST, NUMBER, SEQUENCE};
use crate::ir::{CoordinateKind, Expr, ExprKind, Heaps, Layout, Rule, Take};
use crate::position::{CLOSE, Flow, Part, Progression, Value, nesting};

type Visit<'a> = &'a mut dyn FnMut(&mut Interp, i64) -> Fallible<Flow>;
/// Places in a part's key.
type Places = SmallVec<[usize; 8]>;
type Key = SmallVec<[i64; 8]>;

impl Interp {
    /// Visits the members of a number, a list or a sequence that lie within the bounds.
    pub(super) fn each_number(
        &mut self,
        numbers: &Value,
        bounds: RangeInclusive<i64>,
        span: Span,
        visit: Visit,
    ) -> Fallible<Flow> {
        match numbers {
            Value::Int(number) if bounds.contains(number) => return visit(self, *number),
            Value::Int(_) => {}
            Value::Range(range) => return self.each_in_range(range, bounds, visit),
            Value::Sequence(sequence) => return self.each_in_sequence(**sequence, bounds, visit),
            Value::List(items) => {
                self.budget.spend(items.len() as u64)?;
                for item in items.iter() {
                    let number = item.int(span)?;
                    if bounds.contains(&number) {
                        proceed!(visit(self, number));
                    }
                }
            }
            _ => return Err(numbers.instead_of(NUMBER | LIST | SEQUENCE, span)),
        }
        GO_ON
    }

    fn each_in_range(&mut self, range: &Progression, bounds: RangeInclusive<i64>, visit: Visit) -> Fallible<Flow> {
        let range = range.within(*bounds.start(), *bounds.end());
        for index in gleaned(range.len, self.gleaning) {
            self.budget.spend(1)?;
            proceed!(visit(self, range.get(index)));
        }
        GO_ON
    }

    fn each_in_sequence(&mut self, sequence: Sequence, bounds: RangeInclusive<i64>, visit: Visit) -> Fallible<Flow> {
        if let Sequence::Arithmetic { start, step } = sequence {
            return self.each_in_range(&Progression::through(start, *bounds.end(), step), bounds, visit);
        }
        for index in 0.. {
            self.budget.spend(1)?;
            let member = sequence.member(index, &mut self.world.sieve(), &self.budget)?;
            let Some(member) = member.filter(|member| member <= bounds.end()) else { break };
            if member >= *bounds.start() {
                proceed!(visit(self, member));
            }
        }
        GO_ON
    }

    fn each_amount(&mut self, take: &Take, heap: i64, visit: Visit) -> Fallible<Flow> {
        for amounts in &take.amounts {
            let bounds = take.least_amount..=heap;
            proceed!(match &amounts.kind {
                ExprKind::Sequence(sequence) => self.each_in_sequence(*sequence, bounds, visit),
                ExprKind::Range(range) => match self.progression(range)? {
                    Ok(range) => self.each_in_range(&range, bounds, visit),
                    Err(sequence) => self.each_in_sequence(sequence, bounds, visit),
                },
                _ => self.eval(amounts).and_then(|value| self.each_number(&value, bounds, amounts.span, visit)),
            });
        }
        GO_ON
    }

    pub(super) fn take(&mut self, rule: &Rule, take: &Take, generation: &mut Generation) -> Fallible<Flow> {
        let from = generation.from;
        let mut heaps = heap_places(from).map_err(|problem| problem.at(rule.span))?;
        let all = heaps.len();
        if let Heaps::Coordinate(coordinate) = take.from {
            let earlier =
                (0..coordinate).filter(|&place| self.coordinate_kind(from.instance, place) == CoordinateKind::Number);
            heaps = Places::from_elem(heaps[earlier.count()], 1);
        }
        heaps.retain(|place| from.at[*place] > 0);
        if let Heaps::Several { count, equally } = &take.from {
            if heaps.is_empty() {
                return GO_ON;
            }
            return self.each_binding(&rule.clauses, &mut |interp| {
                let (counts, span) = interp.heap_counts(count.as_ref(), all, from)?;
                interp.each_number(&counts, 1..=heaps.len() as i64, span.unwrap_or(rule.span), &mut |interp, count| {
                    each_choice(heaps.len(), count as usize, &mut |chosen| {
                        let places: Places = chosen.iter().map(|&index| heaps[index]).collect();
                        if *equally {
                            interp.take_equally(take, &places, generation)
                        } else {
                            interp.take_independently(take, &places, &mut Key::from_slice(from.at), generation)
                        }
                    })
                })
            });
        }
        for place in heaps {
            self.set_local(take.heap, Value::Int(from.at[place]));
            proceed!(self.each_binding(&rule.clauses, &mut |interp| match &take.leaving {
                None => interp.take_equally(take, &[place], generation),
                Some((counts, sizes)) => interp.take_and_break(take, counts, *sizes, generation),
            }));
        }
        GO_ON
    }

    fn heap_counts(&mut self, count: Option<&Expr>, heaps: usize, from: Part) -> Fallible<(Value, Option<Span>)> {
        let Some(count) = count else { return Ok((Value::Int(heaps as i64), None)) };
        let counts = self.eval(count)?;
        let largest = match &counts {
            Value::Range(range) => range.last().map(Value::Int),
            Value::List(items) => items.iter().max().cloned(),
            other => Some(other.clone()),
        };
        if let Some(Value::Int(wanted)) = largest
            && wanted > heaps as i64
            && from.instance.layout != Layout::List
        {
            return Err(Misuse::TooManyHeaps { wanted, heaps }.at(count.span));
        }
        Ok((counts, Some(count.span)))
    }

    fn take_equally(&mut self, take: &Take, places: &[usize], generation: &mut Generation) -> Fallible<Flow> {
        let at = generation.from.at;
        let smallest = places.iter().map(|&place| at[place]).min().unwrap_or(0);
        let mut key = Key::from_slice(at);
        self.each_amount(take, smallest, &mut |interp, amount| {
            places.iter().for_each(|&place| key[place] = at[place] - amount);
            interp.offer_key(&key, generation)
        })
    }

    fn take_independently(
        &mut self,
        take: &Take,
        places: &[usize],
        key: &mut Key,
        generation: &mut Generation,
    ) -> Fallible<Flow> {
        let Some((&place, others)) = places.split_first() else { return self.offer_key(key, generation) };
        let heap = generation.from.at[place];
        self.set_local(take.heap, Value::Int(heap));
        self.nested(|interp| {
            interp.each_amount(take, heap, &mut |interp, amount| {
                key[place] = heap - amount;
                proceed!(interp.take_independently(take, others, key, generation));
                interp.set_local(take.heap, Value::Int(heap));
                GO_ON
            })
        })
    }

    #[inline]
    fn offer_key(&mut self, key: &[i64], generation: &mut Generation) -> Fallible<Flow> {
        let instance = generation.from.instance;
        generation.option.push(Part { instance, at: key }, 1);
        if instance.layout == Layout::List && self.coordinate_kind(instance, 0) == CoordinateKind::Multiset {
            generation.option.keys.sort_unstable();
        }
        self.offer(generation)
    }

    fn take_and_break(
        &mut self,
        take: &Take,
        counts: &Expr,
        sizes: Sizes,
        generation: &mut Generation,
    ) -> Fallible<Flow> {
        let heap = generation.from.at[0];
        let numbers = self.eval(counts)?;
        self.each_amount(take, heap, &mut |interp, amount| {
            let (rest, fewest) = (heap - amount, if amount == 0 { 2 } else { 0 });
            // Unequal heaps add up to at least 1 + 2 + ..., so there are few of them.
            let most = if sizes == Sizes::Unequal { (2 * rest as u64).isqrt() as i64 } else { rest };
            interp.each_number(&numbers, fewest..=most, counts.span, &mut |interp, count| {
                interp.break_up(rest, count, sizes, generation)
            })
        })
    }

    fn break_up(&mut self, rest: i64, count: i64, sizes: Sizes, generation: &mut Generation) -> Fallible<Flow> {
        let instance = generation.from.instance;
        if sizes == Sizes::Equal && count > 0 {
            if rest % count != 0 {
                return GO_ON;
            }
            generation.option.push(Part { instance, at: &[rest / count] }, count);
            return self.offer(generation);
        }
        self.budget().require(count as u128, crate::position::Position::BYTES_PER_TERM)?;
        each_partition(rest, count as usize, (sizes == Sizes::Unequal).into(), &mut |heaps| {
            heaps.chunks(1).for_each(|at| generation.option.push(Part { instance, at }, 1));
            self.offer(generation)
        })
    }
}

/// The places of a part's heaps: the numbers in its key that are inside no inner list.
fn heap_places(part: Part) -> Fallible<Places> {
    if part.instance.layout == Layout::List && part.at.contains(&CLOSE) {
        return Err(EvalFault::ListAsHeap.into());
    }
    let mut depth = 0;
    let is_heap = |&place: &usize| {
        depth += nesting(part.at[place]);
        depth == 0 && part.at[place] >= 0
    };
    Ok((0..part.at.len()).filter(is_heap).collect())
}
