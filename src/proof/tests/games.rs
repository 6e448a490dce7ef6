//! Theorems on well-known games, and games that must not get one.

use super::Bench;
use super::random::assert_agrees;
use crate::position::{Cell, Part, Position, Progression};
use crate::proof::{Method, Numeration, SeenPeriod, Subject, Tables, UNASKED_STEPS, Why};

const WYTHOFF: &str = "game g[a, b] { take any; take any from both heaps equally }";
const FIBONACCI_NIM: &str = "game rest[n, most] { move to self[n - k, 2 * k] for k in 1..=min(n, most) }
game g { move to rest[n - k, 2 * k] for k in 1..n }";
const MOCK_TURTLES: &str =
    "game g { move to nothing; move to i for i in 0..n; move to self[i] + self[j] for i in 0..n for j in 0..i }";

fn bench(rules: &str) -> Bench {
    Bench::new(&format!("{rules}\nprint 0"))
}

#[test]
fn well_known_games_are_proven_without_a_formula() {
    let games = [
        ("game g { take any; split into 2 heaps }", Subject::Values, 300),
        ("game g { take 1..=2 leaving 0..=2 heaps }", Subject::Values, 400),
        ("game g { take (n + 1) / 2..=n }", Subject::Values, 300),
        ("game g { take 1..=100 }", Subject::Values, 900),
        ("game g { take d for d in digits(n) }", Subject::Outcomes, 2000),
        ("game g[a, b, c] { take any }", Subject::MisereOutcomes, 14),
        ("game g[a, b, c] { take any from 1..=2 heaps independently }", Subject::Outcomes, 10),
        (
            "game g[a, b, c] where a < b < c { move to self[k, b, c] for k in 0..a; move to self[a, k, c] for k in 0..b; move to self[a, b, k] for k in 0..c }",
            Subject::Outcomes,
            20,
        ),
        ("game g { move to n + 1 if n % 2 == 1; move to n - 4 if n % 2 == 0 }", Subject::Values, 300),
        (
            "game g { move to sum(self[i] for i in rest) for size in 0..=2 for rest in combinations(0..n, size) }",
            Subject::Values,
            60,
        ),
        ("game g { hexadecimal 0.3F3 }", Subject::Values, 90),
        (MOCK_TURTLES, Subject::Values, 100),
        (WYTHOFF, Subject::Outcomes, 70),
        (FIBONACCI_NIM, Subject::Outcomes, 100),
    ];
    for (rules, subject, side) in games {
        let mut bench = bench(rules);
        let theorem = bench.theorem(subject, UNASKED_STEPS).unwrap_or_else(|reason| panic!("{rules}: {reason:?}"));
        assert_agrees(&theorem, &mut bench, side, rules);
    }
}

#[test]
fn wythoffs_lost_positions_lie_along_the_golden_ratio() {
    let mut bench = bench(WYTHOFF);
    let theorem = bench.theorem(Subject::Outcomes, UNASKED_STEPS).unwrap();
    assert!(matches!(theorem.method(), Method::Automaton { numeration: Numeration::Zeckendorf, .. }));
    for gap in [10_i128.pow(9), 5 * 10_i128.pow(17), 3 * 10_i128.pow(18) + 1] {
        let lesser = ((gap + (5 * gap * gap).isqrt()) / 2) as i64;
        let cell = |more: i64| theorem.cell(&[lesser, lesser + gap as i64 + more], &bench.budget).unwrap();
        assert_eq!([-1, 0, 1].map(cell), [1, 0, 1].map(Cell::Number));
    }
}

#[test]
fn of_very_many_options_the_first_are_listed() {
    let games = [
        ("game g { split into 2 heaps }", 3000),
        ("game g { move to star(1) + 2 * self[n - k] + self[0] for k in 1..=n }", 2500),
        ("game g { move to self[n - k] + self[k] + self[1] + self[1] for k in 1..n }", 2500),
    ];
    for (rules, heap) in games {
        let mut bench = bench(rules);
        let theorem =
            bench.theorem(Subject::Values, UNASKED_STEPS).unwrap_or_else(|reason| panic!("{rules}: {reason:?}"));
        let value_of = |option: &Position| {
            let value = |part: Part| {
                if part.is_star() {
                    part.at[0] as u64
                } else {
                    theorem.cell(part.at, &bench.budget).unwrap().number().unwrap()
                }
            };
            option.terms().filter(|term| term.1 % 2 == 1).fold(0, |sum, (part, _)| sum ^ value(part))
        };
        let options = bench.plain.options(Part { instance: theorem.game(), at: &[heap] }).unwrap();
        let value = value_of(options.iter().nth(options.len() / 2).unwrap());
        let expected: Vec<_> = options.into_iter().filter(|option| value_of(option) == value).collect();
        assert!(expected.len() > 1100, "{rules}");
        assert_eq!(
            theorem.options_with_value(&[heap], value, 5, &bench.budget).unwrap()[..6],
            expected[..6],
            "{rules}"
        );
    }
}

#[test]
fn a_window_is_recognised_in_any_spelling() {
    let windows = [
        "take 1..=n / 2",
        "take 1..=(2 * n + 1) / 5",
        "take 1..=n / 97",
        "take 1..=isqrt(n)",
        "take 1..=ilog2(n)",
        "move to m for m in 0..n if 3 * m >= 2 * n",
    ];
    for rule in windows {
        let mut bench = bench(&format!("game g {{ {rule} }}"));
        let theorem =
            bench.theorem(Subject::Values, UNASKED_STEPS).unwrap_or_else(|reason| panic!("{rule}: {reason:?}"));
        assert_eq!(theorem.method(), Method::Window, "{rule}");
        assert_agrees(&theorem, &mut bench, 1000, rule);
    }
}

#[test]
fn half_of_a_huge_heap_follows_the_known_recurrence() {
    let mut bench = bench("game g { take 1..=n / 2 }");
    let theorem = bench.theorem(Subject::Values, UNASKED_STEPS).unwrap();
    for heap in [i64::MAX, i64::MAX - 1, 999_999_999_999_999_999] {
        let value = heap as u64 >> heap.trailing_ones() >> 1;
        assert_eq!(theorem.cell(&[heap], &bench.budget).unwrap(), Cell::Number(value));
    }
    let census = theorem.census(&[Progression::through(0, i64::MAX, 1)], &bench.budget).unwrap().unwrap();
    assert_eq!(census.lost, 64_u8.into());
}

#[test]
fn a_game_without_a_proof_says_why() {
    let games = [
        ("game g { move to n + 1 }", Why::MayNotEnd),
        ("game g { take 1; move to n + 1 if n == 1e15 }", Why::MayNotEnd),
        ("game g { take 1; move to n if n > 1e15 }", Why::MayNotEnd),
        ("game g { take 1 + 0 * ctz(1e15 - n) }", Why::RuleFails(vec![1_000_000_000_000_000])),
        ("game g { take 1; take 4 if n >= 1e15 }", Why::FailsAt(vec![1_000_000_000_000_000])),
        ("game g { take 1..=n / 2; take n if n == 1e15 }", Why::Limit),
        ("game g { take primes }", Why::OutOfScope("`primes`".into())),
        ("game g { take powers(2), powers(3) }", Why::MixedNumerations(Numeration::Base(2), Numeration::Base(3))),
        ("loopy game g { take 1 }", Why::NotFlat("it is loopy")),
    ];
    for (rules, why) in games {
        assert_eq!(bench(rules).theorem(Subject::Values, 1 << 24).err().map(|reason| reason.why), Some(why), "{rules}");
    }
}

#[test]
fn a_seen_period_is_proven_or_its_first_exception_is_found() {
    let prove = |rules: &str, preperiod, period, saltus| {
        let mut bench = bench(rules);
        let game = bench.game();
        let cells = bench.plain.cube(&game, (preperiod + period) as usize, Subject::Values).unwrap();
        let seen = SeenPeriod { cells: &cells, preperiod, period, saltus };
        bench.prover().period(&game, &seen, UNASKED_STEPS).unwrap().err().map(|reason| reason.why)
    };
    // These two are Austin's.
    assert_eq!(prove("game g { hexadecimal 0.28 }", 1, 53, 16), None);
    assert_eq!(prove("game g { hexadecimal 0.3F }", 0, 6, 3), None);
    assert_eq!(prove("game g { take 1, 2; take 3 if n > 3000 }", 0, 3, 0), Some(Why::FailsAt(vec![3001])));
    assert_eq!(prove("game g { take 1; take k for k in 1..=n if k in fibonacci and k % 2 == 1 }", 0, 2, 0), None);
}
