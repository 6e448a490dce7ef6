//! Flat rules must list the same options as the interpreter, and fail wherever it does.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::rc::Rc;

use super::{Analysis, Shape, analyse};
use crate::Program;
use crate::base::budget::Budget;
use crate::base::operations::Sizes;
use crate::flat::evaluate::Evaluator;
use crate::flat::{Piece, Target};
use crate::interp::{Interp, World};
use crate::position::{Instance, Keep, Part, Position, Rules};

const DEFINITIONS: &str = "
game other(k = 2) { take 1..=k }
game plane[a, b] { take any }
game even where n % 2 == 0 = plane[n, n / 2] + star(n)
let S = [4, 1, 6]
fn double(x) = y + y with y = x
fn first(x, y) = x
fn near(x) = if x % 2 == 0 then [x - 1, x - 2] else x - 5..x
fn halves(x) = other[q] + other[q + r] with (q, r) = (x / 2, x % 2)
fn fib(x) = if x < 2 then x else fib(x - 1) + fib(x - 2)
fn odd(x) = x != 0 and not odd(x - 1)
";

/// A game's options, each a sorted sum.
type Options = BTreeSet<Position>;

fn load(game: &str) -> (Interp, Rc<Instance>, Analysis) {
    let program = Program::parse(&format!("{DEFINITIONS}{game}")).unwrap_or_else(|error| panic!("{game}\n{error}"));
    let world = World::new(program.module().clone());
    let instance = world.instance(world.module.games.iter().position(|game| game.name == "g").unwrap(), &[]);
    let analysis = analyse(&world, &instance, &Budget::default()).unwrap();
    let interp = Interp::new(world, &Budget::default());
    (interp, instance, analysis)
}

struct Lister<'a> {
    game: &'a Rc<Instance>,
    star: Rc<Instance>,
    analysis: &'a Analysis,
}

impl Lister<'_> {
    fn options(&self, evaluator: &mut Evaluator) -> Option<Options> {
        let flat = self.analysis.flat.as_ref().unwrap();
        let mut sums = Vec::new();
        if flat.wins.as_ref().map_or(Some(0), |wins| evaluator.term(wins))? != 0 {
            return Some(Options::new());
        }
        for rule in &flat.rules {
            let _ = evaluator.each(&rule.steps, &mut |evaluator| {
                let mut sum = Position::default();
                match &rule.target {
                    Target::Sum(pieces) => self.add(pieces, &mut sum, evaluator).map(|()| sums.push(sum))?,
                    Target::ManyHeaps { total, fewest, most, sizes } => {
                        let total = evaluator.term(total)?;
                        for count in *fewest..=evaluator.term(most)?.min(total) {
                            self.heaps(total, count as usize, 1..=i64::MAX, *sizes, sum.clone(), &mut sums);
                        }
                    }
                    Target::Heaps { total, count, sizes } => {
                        self.heaps(evaluator.term(total)?, *count, 1..=i64::MAX, *sizes, sum, &mut sums)
                    }
                }
                Some(Continue(()))
            })?;
        }
        sums.retain(|sum| sum.terms().all(|(part, _)| part.at.iter().all(|&number| number >= 0)));
        Some(sums.iter().map(|sum| sum.sorted().unwrap()).collect())
    }

    fn add(&self, pieces: &[Piece], sum: &mut Position, evaluator: &mut Evaluator) -> Option<()> {
        pieces.iter().try_for_each(|piece| match piece {
            Piece::Star(size) => {
                evaluator.term(size).map(|size| sum.push(Part { instance: &self.star, at: &[size] }, 1))
            }
            Piece::Each(steps, pieces) => {
                evaluator.each(steps, &mut |evaluator| self.add(pieces, sum, evaluator).map(Continue)).map(drop)
            }
            Piece::Part { other, coordinates, copies } => {
                let at = coordinates.iter().map(|term| evaluator.term(term)).collect::<Option<Vec<_>>>()?;
                let instance = other.map_or(self.game, |other| &self.analysis.others[other]);
                evaluator
                    .term(copies)
                    .filter(|&copies| copies >= 0)
                    .map(|copies| sum.push(Part { instance, at: &at }, copies))
            }
        })
    }

    fn heaps(
        &self,
        total: i64,
        count: usize,
        next: std::ops::RangeInclusive<i64>,
        sizes: Sizes,
        sum: Position,
        sums: &mut Vec<Position>,
    ) {
        if count == 0 {
            return sums.extend((total == 0).then_some(sum));
        }
        for heap in next.take_while(|&heap| heap <= total) {
            let mut longer = sum.clone();
            longer.push(Part { instance: self.game, at: &[heap] }, 1);
            let next = heap + i64::from(sizes == Sizes::Unequal)..=if sizes == Sizes::Equal { heap } else { total };
            self.heaps(total - heap, count - 1, next, sizes, longer, sums);
        }
    }
}

fn assert_same_options(game: &str, positions: &[Vec<i64>]) {
    let (mut interp, instance, analysis) = load(game);
    let flat = analysis.flat.as_ref().unwrap_or_else(|| panic!("{game} is not flat"));
    let mut evaluator = Evaluator::new(&interp, flat, &analysis.outside);
    let lister = Lister { game: &instance, star: interp.world().star(), analysis: &analysis };
    for at in positions {
        let mut options = Options::new();
        let listed = interp.options(Part { instance: &instance, at }, Keep::Legal, &mut |option| {
            options.insert(option.sorted()?);
            Ok(Continue(()))
        });
        evaluator.variables[..at.len()].copy_from_slice(at);
        assert_eq!(lister.options(&mut evaluator), listed.ok().map(|_| options), "{game} at {at:?}");
    }
}

#[test]
fn one_heap() {
    let heaps: Vec<_> = (0..24).map(|heap| vec![heap]).collect();
    for rules in [
        "take digits(n), divisors(n), prime_factors(heap), digits(n, n - 3)",
        "take n - 9..n step 4, n / 2.., n - 30.. step 7, -n, S, triangulars",
        "take 1..n step n - 6",
        "take {n / 2, n / 3}, [1] + [n - 2], reversed(digits(n)), upto(S, n - 3), upto(2..9 step 3, n / 2)",
        "take near(n), double(n / 5), fib(n / 3) if odd(n) or n > 12",
        "take first(1, 9 / (n - 7))",
        "take 1 for x in 1..9 / (n - 7) for y in []",
        "take 1 if 9 / (n - 7) > 0 and false",
        "take S[n - 5] if n > 1",
        "take 1 if [true, false][n % 2]; take 2 if n in 3..20 step 4; take 3 if 9 in n..2 * n step 2; take 4 if 2 not in digits(n)",
        "take 1 if 3 < n % 9 <= 6 == 6; take 2 if (n > 4) == (n in squares); take 3 if n in [n / 2 + 3, 11]",
        "let r = 20 / (n - 4); let xs = digits(n); take r if n != 4; take xs",
        "take sum(d * d for d in digits(n)), nimsum(divisors(n)), len([d for d in 1..n if n % d == 0]), max(prime_factors(n))",
        "take min(x * y for (x, y) in [(n, 2), (3, n - 5)]), sum(x for (x, y) in [(1, 2), (3, 9)] if y < n)",
        "take 1 if any(9 / (k - 5) + n > 9 for k in 0..n); take 2 if all(n % k != 0 for k in S[2..] + [5])",
        "take 1; win if n == k * k for k in 2..n; win if 9 / (n - 11) == 3",
        "move to halves(n), star(n - 3), even[n - 4] + self[1], other(3)[5] + plane[n, 1]",
        "move to other(k)[n] for k in 1..=20",
        "move to (n - 2) * (self[1] + other[n]), self[n / 2] * 2",
        "move to sum(self[d] for d in divisors(n) if d < n), self[digits(n), 1], self[near(n)]",
        "move to if n < 5 then nothing else if n < 9 then n - 5 else self[1, 2]",
        "move to self[1] + (if n % 2 == 0 then star(n) else nothing)",
        "move to x + y for (x, y) in [(n - 1, 0), (-3, n)] with (p, q) = (x, 9 / x)",
        "hexadecimal 4.1A7; take 2, 5 leaving [-1 + 0 * 2, 0, 3] unequal heaps",
        "take 9 leaving any heaps; take 8 leaving [2, 17, 4, 4] unequal heaps; take 7 leaving 1..=20 / (n - 3) heaps",
        "split into any equal heaps; take 1..=2 leaving any equal heaps",
        "split into squares equal heaps; take 3 leaving 1..=99 step 2 equal heaps; take 4 leaving 0..=3 equal heaps",
    ] {
        assert_same_options(&format!("game g {{ {rules} }}"), &heaps);
    }
}

#[test]
fn several_heaps() {
    let cube: Vec<_> = (0..125).map(|cell| vec![cell / 25, cell / 5 % 5, cell % 5]).collect();
    for rules in [
        "take 1..=heap / 2 if heap != b; take 9 / (a - 2) from c",
        "take any from 2.. heaps equally; take 1, a from all heaps equally",
        "take 1, heap - 1 from 1..=2 heaps independently if c < 3",
        "move to self[a + x, b + y, c] for (x, y) in [(-1, 0), (-1, 1), (0, -2)]",
    ] {
        assert_same_options(&format!("game g[a, b, c] {{ {rules} }}"), &cube);
    }
}

#[test]
fn what_cannot_be_flat_is_general() {
    let doubling: String = (1..60).map(|level| format!("let x{level} = x{0} + x{0}; ", level - 1)).collect();
    for rules in [
        "take 1 / 0 if n > 9".into(),
        "take 1 if any(x > 0 for x in [9 / (i - 3) + 9 for i in 0..n])".into(),
        "take 1 if n in S + [true]".into(),
        "take len(0..n + 1e18)".into(),
        "move to other(n)[1]".into(),
        "split into primes heaps".into(),
        format!("let x0 = n; {doubling} take x59"),
        format!("take n{}", " + n".repeat(10_000)),
    ] {
        let analysis = load(&format!("game g {{ {rules} }}")).2;
        assert!(analysis.flat.is_none() && matches!(analysis.shape, Shape::General(_)), "{rules}");
    }
}

#[test]
fn play_reaches_at_least_as_many_heaps_as_the_shape_says() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut promised = 0;
    let mut reached = 0;
    for _ in 0..300 {
        let mut rules = Vec::new();
        for _ in 0..rng.usize(1..3) {
            let first = rng.u32(1..25);
            let last = first + rng.choice([0, 0, 1, 2, 30]).unwrap();
            let leaving = rng.choice(["", "", "", "leaving 2 heaps", "leaving 3 unequal heaps"]).unwrap();
            let condition = rng.choice(["", "", "if n > 20", "if n != 40", "if n < 50"]).unwrap();
            rules.push(format!("take {first}..={last} {leaving} {condition}"));
        }
        let condition = rng.choice(["", "", "where n > 5", "where n != 30"]).unwrap();
        let game = format!("game g {condition} {{ {} }}", rules.join("; "));
        let (mut interp, instance, analysis) = load(&game);
        let start = rng.i64(31..if game.contains("heaps") { 60 } else { 400 });
        let mut heaps = BTreeSet::from([start]);
        for heap in (0..=start).rev() {
            if heaps.contains(&heap) {
                let listed = interp.options(Part { instance: &instance, at: &[heap] }, Keep::Safe, &mut |option| {
                    heaps.extend(option.terms().map(|(part, _)| part.at[0]));
                    Ok(Continue(()))
                });
                assert!(listed.is_ok());
            }
        }
        let least = analysis.shape.least_reach(&[start]);
        assert!(least < heaps.len() as u128, "{game} from {start}");
        promised += least;
        reached += heaps.len() as u128;
    }
    assert!(2 * promised > reached, "{promised} of {reached}");
}
