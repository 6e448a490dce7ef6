//! Compiled rules against the naive evaluator, and the limits of the compiled sweep.

mod naive;
mod random;

use super::*;
use crate::base::operations::{Comparison, Operator};
use crate::flat::Term::{Const, Var};
use crate::flat::{FlatRule, Fold, Piece, Source, Step, Target, Term};
use crate::position::Cell;
use naive::{Naive, Toy};
use random::{EDGES, FUNCTIONS, OPERATORS, Random};

const TERMS: u64 = 1000;
const GAMES: u64 = 400;

fn binary(operator: Operator, a: Term, b: Term) -> Term {
    Term::Binary(operator, a.into(), b.into())
}

fn compare(comparison: Comparison, a: Term, b: Term) -> Term {
    Term::Compare(comparison, a.into(), b.into())
}

fn minus(a: usize, b: usize) -> Term {
    binary(Operator::Sub, Var(a), Var(b))
}

fn range(variable: usize, first: i64, last: Term) -> Step {
    Step::For(variable, Source::Range { first: Const(first), last, step: Const(1) })
}

fn move_to(steps: Vec<Step>, coordinates: Vec<Term>) -> FlatRule {
    FlatRule { steps, target: Target::Sum(vec![Piece::Part { other: None, coordinates, copies: Const(1) }]) }
}

fn game(coordinates: usize, rules: Vec<FlatRule>) -> FlatGame {
    FlatGame { coordinates, variables: 64, exists: None, wins: None, rules, needs_host: false, keeps_repeats: true }
}

fn filled(game: &FlatGame, corner: &[i64], jobs: usize) -> Grid {
    let mut grid = Grid::new(corner.len());
    Compiled::new(game)
        .unwrap()
        .fill(&mut grid, &super::Target::corner(corner), &mut Toy, jobs, &Budget::default())
        .unwrap();
    grid
}

fn cells_to(corner: &[i64]) -> Vec<Vec<i64>> {
    corner.iter().fold(vec![Vec::new()], |starts, &last| {
        starts.iter().flat_map(|start| (0..=last).map(move |next| [&start[..], &[next]].concat())).collect()
    })
}

/// Keeps the result that the compiled code hands it.
struct Witness(Option<i64>);

impl Host for Witness {
    fn call(&mut self, outside: usize, arguments: &[i64]) -> Option<i64> {
        Toy.call(outside, arguments)
    }

    fn other_game(&mut self, _: usize, halves: &[i64]) -> Option<Cell> {
        self.0 = Some(halves[0] << 32 | halves[1]);
        Some(Cell::Absent)
    }
}

/// Compares all 64 bits of the term, or its failure, at each position. The rules read no cell, so the positions can
/// be larger than any grid. Gives how many positions had a number.
fn check_term(term: &Term, positions: &[Vec<i64>]) -> usize {
    let half = |shift| binary(Operator::BitAnd, binary(Operator::Shr, Var(63), Const(shift)), Const(u32::MAX.into()));
    let report = Piece::Part { other: Some(0), coordinates: vec![half(32), half(0)], copies: Const(1) };
    let game = game(2, vec![FlatRule { steps: vec![Step::Let(63, term.clone())], target: Target::Sum(vec![report]) }]);
    let (mut compiled, budget) = (Compiled::new(&game).unwrap(), Budget::default());
    // Such a sum is given up if any order of it might overflow.
    let text = format!("{term:?}");
    let reorders_a_sum = text.contains("Sum") && (text.contains("Divisors") || text.contains("Digits"));
    let has_number = |at: &&Vec<i64>| {
        let (mut naive, mut witness) = (Naive::new(&game), Witness(None));
        let expected = naive.term(term, &at.iter().copied().enumerate().collect());
        if !naive.overwhelmed {
            let mut runner = Runner::new(&compiled.code.program, &mut compiled.scratch, Some(&mut witness), &budget);
            runner.evaluate(at, &[Grid::MAX_SIZE as usize; 2], <&[u32]>::default().into()).unwrap();
            if witness.0.is_some() || !reorders_a_sum {
                assert_eq!(witness.0, expected, "at {at:?}: {term:?}");
            }
        }
        expected.is_some()
    };
    positions.iter().filter(has_number).count()
}

#[test]
fn every_operation_is_exact_at_the_edges() {
    let numbers: Vec<i64> = EDGES.into_iter().chain(-3..=10).collect();
    let positions = cells_to(&[numbers.len() as i64 - 1; 2]);
    // What is known of an operand picks the instructions, so each is tried with several ranges.
    let operand = |axis, (low, high): (i64, i64)| {
        Term::Element(numbers.iter().map(|&number| number.clamp(low, high)).collect(), Var(axis).into())
    };
    let ranges = [(i64::MIN, i64::MAX), (0, u32::MAX.into()), (1, i64::MAX)];
    for left in ranges {
        for operator in OPERATORS {
            for right in ranges {
                check_term(&binary(operator, operand(0, left), operand(1, right)), &positions);
            }
            for constant in [-1, 0, 1, 2, 7, 63, u32::MAX.into(), i64::MAX] {
                check_term(&binary(operator, operand(1, left), Const(constant)), &positions[..numbers.len()]);
                check_term(&binary(operator, Const(constant), operand(1, left)), &positions[..numbers.len()]);
            }
        }
        for (function, count) in FUNCTIONS {
            check_term(
                &Term::Function(function, (0..count).map(|place| operand(place % 2, left)).collect()),
                &positions,
            );
        }
    }
}

#[test]
fn random_terms_agree_with_the_naive_evaluator() {
    let mut positions = cells_to(&[4, 4]);
    let top = Grid::MAX_SIZE - 1;
    positions.extend([[top, top], [0, top], [top, 1], [1 << 31, 63], [64, 12], [30, 97]].map(Vec::from));
    let check =
        |seed| check_term(&Random::new(seed, 2, [2, 8][seed as usize % 2]).term(2 + seed as u32 % 3), &positions);
    assert!((0..TERMS).map(check).sum::<usize>() > 15 * TERMS as usize);
}

#[test]
fn random_games_agree_with_the_naive_evaluator() {
    let mut positive_values = 0;
    for seed in 0..GAMES {
        let mut random = fastrand::Rng::with_seed(seed);
        let corner = [&[16][..], &[5, 6], &[2, 3, 3]][seed as usize % 3];
        let game = Random::new(seed, corner.len(), 24).game();
        let (mut compiled, mut grid) = (Compiled::new(&game).unwrap(), Grid::new(corner.len()));
        let mut naive = Naive::new(&game);
        let expected: Vec<_> = cells_to(corner).into_iter().map(|at| (naive.cell(&at), at)).collect();
        if naive.overwhelmed {
            continue;
        }
        for _ in 0..2 {
            let lesser: Vec<i64> = corner.iter().map(|&last| random.i64(0..=last)).collect();
            compiled.fill(&mut grid, &super::Target::corner(&lesser), &mut Toy, 1, &Budget::default()).unwrap();
        }
        if random.bool() {
            grid = Grid::restore(&grid.save().0, grid.save().1.to_vec()).unwrap();
        }
        compiled.fill(&mut grid, &super::Target::corner(corner), &mut Toy, 1, &Budget::default()).unwrap();
        for (cell, at) in expected {
            assert_eq!(grid.get(&at), cell, "seed {seed} at {at:?}: {game:?}");
            positive_values += u64::from(matches!(cell, Some(Cell::Number(1..))));
        }
    }
    assert!(positive_values > 4 * GAMES, "{positive_values}");
}

#[test]
fn threads_change_nothing() {
    let lower_first = move_to(vec![range(2, 1, Var(0))], vec![minus(0, 2), Var(1)]);
    let lower_second = move_to(vec![range(2, 1, Var(1))], vec![Var(0), minus(1, 2)]);
    let only_at =
        |a, b| [(0, a), (1, b)].map(|(axis, at)| Step::If(compare(Comparison::Eq, Var(axis), Const(at)))).into();
    let extras = [
        move_to(vec![range(2, 1, Var(0))], vec![minus(0, 2), minus(1, 2)]),
        move_to(vec![range(2, 1, Var(0))], vec![minus(0, 2), binary(Operator::Mul, Var(2), Const(2))]),
        move_to(only_at(170, 150), vec![binary(Operator::Div, Const(1), Const(0)), Var(1)]),
        move_to(only_at(150, 170), vec![Const(160), Const(180)]),
        move_to(only_at(150, 170), vec![Const(160), Const(100)]),
    ];
    for (extra, has_holes) in extras.into_iter().flat_map(|extra| [(extra.clone(), false), (extra, true)]) {
        let mut game = game(2, vec![lower_first.clone(), lower_second.clone(), extra]);
        game.exists =
            has_holes.then(|| compare(Comparison::Ne, binary(Operator::Rem, minus(0, 1), Const(7)), Const(3)));
        game.wins = has_holes.then(|| compare(Comparison::Eq, minus(0, 1), Const(40)));
        assert!(filled(&game, &[200, 200], 1).save() == filled(&game, &[200, 200], 3).save(), "{game:?}");
    }
}

#[test]
fn large_values_widen_the_marks_up_to_the_limit() {
    let last = Term::Element([5, 70_000, 1023, (1 << 22) - 2, (1 << 22) - 1, 3].into(), Var(0).into());
    let stars = FlatRule { steps: vec![range(1, 0, last)], target: Target::Sum(vec![Piece::Star(Var(1))]) };
    let grid = filled(&game(1, vec![stars]), &[5], 1);
    let expected = [Some(6), Some(70_001), Some(1024), Some((1 << 22) - 1), None, Some(4)];
    assert_eq!([0, 1, 2, 3, 4, 5].map(|n| grid.get(&[n])), expected.map(|value| value.map(Cell::Number)));
    let nim = filled(&game(1, vec![move_to(vec![range(1, 1, Var(0))], vec![minus(0, 1)])]), &[3000], 1);
    assert!((0..=3000).all(|n| nim.get(&[n]) == Some(Cell::Number(n as u64))));
}

#[test]
fn endless_loops_are_given_up_unless_they_stop_early() {
    let endless = || vec![range(1, 0, Const(i64::MAX))];
    assert_eq!(filled(&game(1, vec![move_to(endless(), vec![Const(-1)])]), &[1000], 1).get(&[1000]), None);
    let finds = |wanted| {
        let wins = Term::Fold(Fold::Any, endless(), compare(Comparison::Eq, Var(1), Const(wanted)).into());
        filled(&FlatGame { wins: Some(wins), ..game(1, Vec::new()) }, &[0], 1).get(&[0])
    };
    assert_eq!([finds(1000), finds(-1)], [Some(Cell::Win), None]);
}

#[test]
fn a_stopped_host_leaves_the_cell_open() {
    struct Stopping(Budget);
    impl Host for Stopping {
        fn call(&mut self, _: usize, _: &[i64]) -> Option<i64> {
            self.0.cancel();
            None
        }

        fn other_game(&mut self, _: usize, _: &[i64]) -> Option<Cell> {
            None
        }
    }
    let game = FlatGame { wins: Some(Term::Outside(1, Vec::new())), needs_host: true, ..game(1, Vec::new()) };
    let (mut compiled, mut grid, budget) = (Compiled::new(&game).unwrap(), Grid::new(1), Budget::default());
    assert_eq!(
        compiled.fill(&mut grid, &super::Target::corner(&[0]), &mut Stopping(budget.clone()), 1, &budget),
        Err(Stop::Cancelled)
    );
    compiled.fill(&mut grid, &super::Target::corner(&[0]), &mut Toy, 1, &Budget::default()).unwrap();
    assert_eq!(grid.get(&[0]), Some(Cell::Win));
}

#[test]
fn rules_that_are_too_large_are_refused() {
    let deep = (0..1000).fold(Var(0), |term, _| binary(Operator::Xor, term, Var(0)));
    let long = vec![move_to(vec![range(1, 1, Var(0))], vec![minus(0, 1)]); 5000];
    for rules in [vec![move_to(Vec::new(), vec![deep])], long] {
        assert_eq!(Compiled::new(&game(1, rules)).err().as_deref(), Some("the rules are too large"));
    }
}
