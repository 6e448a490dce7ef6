//! Answers that come from theorems: against published formulas at 1e18, and against the plain engine on random games.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{json, json_lines, sgl};

const WYTHOFF: &str = "game w[a, b] { take any from one heap; take any from both heaps equally }";

fn huge_heaps() -> Vec<u64> {
    let rng = &mut Rng::with_seed(1);
    (0..20).map(|_| rng.u64(1 << 40..10_u64.pow(18))).collect()
}

fn printed(program: &str) -> Value {
    let result = json(program, &[]).pop().unwrap();
    assert_eq!(result.get("assumed"), None);
    result["values"][0].clone()
}

/// Lasker's Nim and Mock Turtles are in Winning Ways, and the last is Levine's Maximum Nim.
#[test]
fn values_need_no_formula_and_no_query() {
    let lasker = |n: u64| n - 1 + [0, 1, 1, 2][n as usize % 4];
    let turtles = |n: u64| 2 * n + 1 - u64::from(n.count_ones() % 2);
    let half = |n: u64| n >> (n.trailing_ones() + 1);
    let heaps = huge_heaps();
    for (rules, value) in [
        ("take any; split into 2 heaps", lasker as fn(u64) -> u64),
        ("move to nothing; move to i for i in 0..n; move to self[i] + self[j] for i in 0..n for j in 0..i", turtles),
        ("take 1..=n / 2", half),
    ] {
        let expected: Vec<u64> = heaps.iter().map(|&heap| value(heap)).collect();
        assert_eq!(printed(&format!("{rules}\nprint [sg(main[n]) for n in {heaps:?}]")), json!(expected), "{rules}");
    }
}

/// The smaller heap of Wythoff's lost pair with this difference.
fn golden(difference: u64) -> u64 {
    let k = u128::from(difference);
    ((k + (5 * k * k).isqrt()) / 2) as u64
}

#[test]
fn wythoffs_pairs_are_lost_and_are_where_the_winning_moves_lead() {
    for k in huge_heaps().into_iter().take(3) {
        let (a, b) = (golden(k), golden(k) + k);
        let queries = format!("solve w[{a}, {b}]; solve w[{a} + 5, {b} + 5]; print winning_moves(w[{a}, {b} + 1e18])");
        let results = json(&format!("{WYTHOFF}; {queries}"), &[]);
        let pair = json!(format!("w[{a}, {b}]"));
        assert_eq!((&results[0]["winner"], &results[0]["sg"]), (&json!("second"), &Value::Null));
        assert!(results[1]["winning_moves"].as_array().unwrap().iter().any(|found| found["to"] == pair));
        assert_eq!((&results[1]["more_moves"], &results[2]["values"]), (&json!(false), &json!([[pair]])));
    }
}

#[test]
fn a_box_of_any_size_is_counted() {
    let lost = |program: &str| json(program, &[])[0]["losing"].as_str().unwrap().parse::<u64>().unwrap();
    let k = 10_u64.pow(17);
    assert_eq!(lost(&format!("{WYTHOFF}; count w[0..={0}, 0..={0}]", golden(k) + k)), 2 * k + 1);
    // The lost heaps are one less than the powers of two.
    assert_eq!(lost("take 1..=n / 2; count main[0..=1e18]"), 60);
    assert_eq!(lost("take any; split into 2 heaps; count main[-5..=1e18]"), 1);
}

/// Whinihan's theorem: the first player loses exactly at the Fibonacci numbers.
#[test]
fn fibonacci_nim_is_lost_at_the_fibonacci_numbers() {
    let game = "game pile[n, most] { move to self[n - k, 2 * k] for k in 1..=min(most, n) }";
    let wins = "[wins(pile[n, n - 1]) for f in upto(fibonacci, 1e18) if f > 1e17 for n in f..=f + 1]";
    assert_eq!(printed(&format!("{game}; print {wins}")), json!([false, true].repeat(4)));
}

#[test]
fn a_move_may_lead_to_a_game_that_needs_a_proof() {
    let program = "game lasker { take any; split into 2 heaps }; game door[c: list] { move to lasker[1e18 + c[0]] }";
    assert_eq!(printed(&format!("{program}; print sg(door[[1]] + star(3))")), json!(3));
}

#[test]
fn a_lost_set_says_nothing_of_a_sum() {
    let program = format!("{WYTHOFF}; prove w; print wins(w[1e18, 1e17] + w[3, 4])");
    sgl(&["eval", "-e", &program], "").assert_fails(3, "only the lost positions");
}

#[test]
fn a_refusal_says_why_there_is_no_proof() {
    sgl(&["eval", "-e", "take squares; print sg(main[1e18])"], "").assert_fails(3, "no proof was found for main");
}

/// A game that often has a theorem, and questions about positions that are large enough to use it.
fn random_case(rng: &mut Rng) -> (String, String) {
    let (a, b) = (rng.u32(1..4), rng.u32(2..5));
    if rng.bool() {
        let rules = [
            format!("take powers({b})"),
            format!("take powers(2); take {}", 3 * a),
            format!("take 1..={b}; move to self[{a}] + self[n - {a} - 5]"),
            format!("take {a}, {}; take 1 if n % {b} == 0; win if n == 7", a + b),
            format!("take 1..=n / {}", 100 * b + a),
        ];
        let mut heap = || rng.u32(16_400..17_000);
        let (x, y, z) = (heap(), heap(), heap());
        let queries = format!(
            "solve g[{x}] + g[{y}]; print wins(g[{z}]), winning_moves(g[{z}]); count g[{a}..={x} step {b}]; table g[{y}..{y} + 9]"
        );
        return (format!("game g {{ {} }}", rng.choice(rules).unwrap()), queries);
    }
    let rules = [
        "take any from one heap; take any from both heaps equally".to_owned(),
        format!("take any from one heap; move to self[x - {a}, y - {a}]"),
        format!("take 1.. step {b} from one heap"),
        format!("take 1..={b} from one heap; move to self[x - 1, y - {a}]; win if x == 2 and y == 3"),
    ];
    let condition = rng.choice(["", "", "where x != 5"]).unwrap();
    let (x, y) = (rng.u32(128..140), rng.u32(128..140));
    let queries = format!(
        "count g[-1..={x}, {a}..={y}]; print wins(g[{x}, {y}]), winning_moves(g[{y}, {x}]); losing g[{x}, 120..={y}]; solve g[{x}, {y}]"
    );
    (format!("game g[x, y] {condition} {{ {} }}", rng.choice(rules).unwrap()), queries)
}

#[test]
fn theorems_give_the_answers_of_the_plain_engine() {
    let mut proofs = 0;
    for seed in 0..24 {
        let (game, queries) = random_case(&mut Rng::with_seed(seed));
        let run = sgl(&["eval", "-e", &format!("{game}; prove g; {queries}"), "--format", "json"], "");
        let results = json_lines(&run.stdout);
        proofs += u32::from(results[0]["holds"] == true);
        assert_eq!(results[1..], json(&format!("{game}; {queries}"), &["--engine", "plain"]), "{game}; {queries}");
    }
    assert!(proofs >= 16, "only {proofs} games were proven");
}
