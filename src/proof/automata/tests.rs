//! Random formulas, compiled in every system, must agree with their plain evaluation.

use std::rc::Rc;

use fastrand::Rng;

use super::numeration::{digits, length};
use super::{Atom, Numeration, Progressive, System, Workshop};
use crate::base::budget::Budget;
use crate::base::operations::Comparison;
use crate::proof::logic::{Formula, Least, Linear, Relation, Variable};
use crate::proof::tests::seeds;

const VARIABLES: usize = 3;
const SIDE: i64 = 7;
/// A hidden variable stays below this. So it may be longer than all the others, and can still be searched for.
const HIDDEN_BOUND: i64 = 20;

type Point = [i64; VARIABLES];
type Meaning = Rc<dyn Fn(Point) -> bool>;

struct Writer {
    random: Rng,
    numeration: Numeration,
}

impl Writer {
    fn variable(&mut self) -> usize {
        self.random.usize(..VARIABLES)
    }

    fn formula(&mut self, depth: u32) -> (Formula, Meaning) {
        if depth == 0 {
            return self.atom();
        }
        let (formula, meaning) = self.formula(depth - 1);
        match self.random.u8(..6) {
            0 => (!formula, Rc::new(move |point| !meaning(point))),
            1 => {
                let (other, also) = self.formula(depth - 1);
                (formula & other, Rc::new(move |point| meaning(point) && also(point)))
            }
            2 => {
                let (other, instead) = self.formula(depth - 1);
                (formula | other, Rc::new(move |point| meaning(point) || instead(point)))
            }
            3 => {
                let places = [(); VARIABLES].map(|()| self.variable());
                let renamed = Relation::new(&[0, 1, 2], formula).of(&places.map(|place| place as Variable));
                (renamed, Rc::new(move |point| meaning(places.map(|place| point[place]))))
            }
            _ => {
                let hidden = self.variable();
                let is_small = Linear::of(hidden as Variable).below(Linear::number(HIDDEN_BOUND));
                let with = move |mut point: Point, number| {
                    point[hidden] = number;
                    point
                };
                let exists = move |point| (0..HIDDEN_BOUND).any(|number| meaning(with(point, number)));
                ((formula & is_small).hiding(&[hidden as Variable]), Rc::new(exists))
            }
        }
    }

    fn atom(&mut self) -> (Formula, Meaning) {
        let [a, b, c] = [(); 3].map(|()| self.variable());
        let atom = |atom, places: &[usize]| {
            Formula::atom(atom, &places.iter().map(|&place| place as Variable).collect::<Vec<_>>())
        };
        let weights = self.numeration.weights();
        let written =
            move |number: i64| digits(&weights, number as u128, length(&weights, number as u128)).collect::<Vec<_>>();
        let small = self.random.u32(..3);
        match self.random.u8(..9) {
            0 => {
                let rows: Vec<Vec<u128>> =
                    (0..12).map(|_| vec![self.random.u128(..9), self.random.u128(..20)]).collect();
                (
                    atom(Atom::Rows(rows.clone()), &[a, b]),
                    Rc::new(move |at| rows.contains(&vec![at[a] as u128, at[b] as u128])),
                )
            }
            1 if self.numeration == Numeration::BINARY => {
                (atom(Atom::Bitwise(0b0100), &[a, b, c]), Rc::new(move |at| at[a] & !at[b] == at[c]))
            }
            2 => {
                let is_unit =
                    move |digits: Vec<u8>| digits.iter().sum::<u8>() == 1 && (digits.len() as u32 - 1) % 3 == small;
                (atom(Atom::Unit { modulus: 3, residue: small }, &[a]), Rc::new(move |at| is_unit(written(at[a]))))
            }
            3 => {
                let modulus = self.random.bool().then_some(3);
                let holds = move |sum: u32| modulus.map_or(sum >= small, |modulus| sum % modulus == small);
                let meaning = move |at: Point| holds(written(at[a]).iter().sum::<u8>().into());
                (atom(Atom::DigitSum { total: small, modulus }, &[a]), Rc::new(meaning))
            }
            4 => (atom(Atom::HasDigit(small as u8), &[a]), Rc::new(move |at| written(at[a]).contains(&(small as u8)))),
            _ => self.comparison(),
        }
    }

    fn comparison(&mut self) -> (Formula, Meaning) {
        let factors = [(); VARIABLES].map(|()| self.random.i64(-3..=3));
        let constant = if self.random.u8(..5) == 0 { self.random.i64(-90..90) } else { self.random.i64(-9..9) };
        let all = [Comparison::Eq, Comparison::Ne, Comparison::Lt, Comparison::Le, Comparison::Gt, Comparison::Ge];
        let comparison = all[self.random.usize(..all.len())];
        let terms = (0..).zip(factors).map(|(variable, factor)| Linear::of(variable).times(factor.into()).unwrap());
        let sum = terms.fold(Linear::default(), |sum, term| sum + term);
        let meaning =
            move |at: Point| comparison.holds(at.iter().zip(factors).map(|(a, b)| a * b).sum::<i64>().cmp(&constant));
        (sum.compare(comparison, Linear::number(constant)), Rc::new(meaning))
    }
}

fn points() -> impl Iterator<Item = Point> {
    (0..SIDE.pow(3)).map(|index| [index / SIDE / SIDE, index / SIDE % SIDE, index % SIDE])
}

fn assert_means(formula: &Formula, expected: &[Point], workshop: Workshop, seed: u64) {
    let context = format!("seed {seed} in {:?}", workshop.system);
    let table = workshop.tabulate(&Relation::new(&[0, 1, 2], formula.clone())).unwrap();
    assert_eq!(points().filter(|point| table.contains(point)).collect::<Vec<_>>(), expected, "{context}");

    let inside =
        Formula::all((0..3).map(|variable| Linear::of(variable).below(Linear::number(SIDE)))) & formula.clone();
    let table = workshop.tabulate(&Relation::new(&[0, 1, 2], inside.clone())).unwrap();
    let mut members = table.members(usize::MAX, workshop.budget).unwrap();
    members.sort();
    assert!(members.into_iter().eq(expected.iter().map(|point| point.map(|number| number as u128))), "{context}");
    assert_eq!(table.count(workshop.budget).unwrap(), expected.len().into(), "{context}");
    let least = workshop.least(&inside, &[0, 1, 2]).unwrap();
    assert_eq!(least, expected.first().map(|point| Least::At(point.to_vec())), "{context}");
}

#[test]
fn random_formulas_mean_what_they_say() {
    let budget = &Budget::default();
    for seed in seeds(120) {
        let numeration =
            [Numeration::BINARY, Numeration::Zeckendorf, Numeration::Base(3), Numeration::Base(5)][seed as usize % 4];
        let (formula, meaning) = Writer { random: Rng::with_seed(seed), numeration }.formula(seed as u32 / 4 % 5);
        let expected: Vec<Point> = points().filter(|&point| meaning(point)).collect();
        let mut automata = Vec::new();
        for system in numeration.systems() {
            let workshop = Workshop { system, budget };
            assert_means(&formula, &expected, workshop, seed);
            automata.push((workshop, workshop.compile(&formula).unwrap()));
        }
        if let [(_, highest_first), (workshop, lowest_first)] = &automata[..] {
            let reversed = workshop.reversed(highest_first).unwrap();
            assert_eq!((&reversed.roots, &reversed.nodes), (&lowest_first.roots, &lowest_first.nodes), "seed {seed}");
            assert_eq!(reversed.accepts, lowest_first.accepts, "seed {seed}");
        }
    }
}

#[test]
fn a_progressive_sequence_goes_on_as_it_began() {
    let budget = &Budget::default();
    for seed in seeds(60) {
        let mut random = Rng::with_seed(seed);
        let (preperiod, period, saltus) = (random.u64(..9), random.u64(1..12), random.u64(..7));
        let values: Vec<u64> = (0..preperiod + period).map(|_| random.u64(..20)).collect();
        let workshop = Workshop { system: Numeration::Base(random.u8(2..5)).highest_first(), budget };
        let automaton = workshop.progressive(&Progressive { values: &values, period, saltus }).unwrap();
        let table = workshop.dense(&automaton, &[0, 1]).unwrap();
        for place in (0..60).chain([random.u64(..1 << 59)]) {
            let turns = place.saturating_sub(preperiod) / period;
            let value = values[(place - turns * period) as usize] + turns * saltus;
            assert_eq!(table.completion(&[place as i64]), Some(value.into()), "seed {seed}");
            assert!(!table.contains(&[place as i64, value as i64 + 1]), "seed {seed}");
        }
    }
}

#[test]
fn a_limit_is_never_an_empty_automaton() {
    let budget = &Budget::default();
    let systems: Vec<System> = Numeration::USUAL.iter().flat_map(|numeration| numeration.systems()).collect();
    for system in systems {
        // The formula is kept, so each attempt also relies on what the interrupted ones have left behind.
        let multiple = |factor| Linear::of(1).times(factor).unwrap().equals(Linear::of(0)).hiding(&[1]);
        let formula = multiple(7) & multiple(11) & !Formula::is(0, 0);
        let attempt = |steps| budget.within(steps, || Workshop { system, budget }.least(&formula, &[0])).unwrap();
        let (steps, least) =
            (1..).map(|round| 50 * round * round).find_map(|steps| Some((steps, attempt(steps)?))).unwrap();
        assert!(steps > 1000);
        assert_eq!(least, Some(Least::At(vec![77])));
    }
}
