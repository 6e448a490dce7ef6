//! Every spelling of a shape gets its kernel, and no spelling changes an answer.

use crate::support::{Run, json, sgl};

const SET: &str = "the fixed-set kernel";
const SLIDING: &str = "sliding";
const BREAK: &str = "the take-and-break kernel";
const CLOSED: &str = "a closed form";
pub const GRID: &str = "the grid kernel";
pub const GENERAL: &str = "no kernel fits";

pub const DEFINITIONS: &str = "let S = {1, 4, 6}
fn half(x) = x / 2
fn pair(x) = [x - 1, x - 3]
fn steps(x) = if x < 2 then 0 else 1 + steps(x / 2)";

fn on_one_heap(rules: &str, last: usize) -> String {
    format!("{DEFINITIONS}\ngame g {{ {rules} }}\ntable g[0..={last}]")
}

/// Runs both engines, and gives the run with the kernels.
pub fn agree(text: &str) -> Run {
    let fast = sgl(&["eval", "-e", text, "--format", "json", "--verbose"], "");
    let plain = sgl(&["eval", "-e", text, "--format", "json", "--engine", "plain"], "");
    assert!(matches!(plain.status, 0 | 3), "{text}\n{}", plain.stderr);
    assert_eq!((fast.status, &fast.stdout), (plain.status, &plain.stdout), "{text}\n{}{}", fast.stderr, plain.stderr);
    fast
}

fn assert_method(text: &str, method: &str) {
    let run = agree(text);
    assert!(run.status == 0 && run.stderr.contains(method), "{text}\nwanted {method}, but: {}", run.stderr);
}

fn assert_methods(method: &str, spellings: &[&str]) {
    spellings.iter().for_each(|rules| assert_method(&on_one_heap(rules, 120), method));
}

fn is_proven(rules: &str) -> bool {
    json(&format!("{DEFINITIONS}\ngame g {{ {rules} }}\nperiod g up to 400"), &[])[0]["proven"] == true
}

const FINITE_SETS: &[&str] = &[
    "take S",
    "move to n - 1, n - 3",
    "move to n - s for s in S if s <= n",
    "move to m for m in pair(n)",
    "move to self[n - s] for s in upto(S, n)",
    "take t for t in 1..=n if t in S",
    "take 1..=30 step 3",
    "take k for k in 1..=min(n, 20) if k % 3 == 1",
    "take 1 if n > 1",
    "take 1, 3; move to nothing if n == 2",
    "move to if n == 2 then 0 else n - 2; take 5",
    "octal 0.123",
];

const FINITE_SPLITS: &[&str] = &[
    "octal 0.77",
    "octal 4.3",
    "take 1..=2 leaving 0..=2 heaps",
    "move to self[i] + self[n - 1 - i] for i in 0..n",
    "move to self[i, n - k - i] for k in 1..=2 for i in 0..=(n - k) / 2",
    "move to self[i, j] for i in 0..n for j in 0..n if i + j == n - 2",
    "move to self[i, n - i] for i in 1..n",
];

#[test]
fn sets_of_amounts() {
    assert_methods(SET, FINITE_SETS);
    assert_methods(
        SET,
        &[
            "take squares",
            "take k * k for k in 1..=isqrt(n)",
            "take k * k for k in 1..=n",
            "move to n - 2 ** k for k in 0..=ilog2(n + 1)",
            "take t for t in 1..=n if is_prime(t)",
            "take t for t in 1..n if is_prime(t)",
            "take t for t in 1..=n if steps(t) % 2 == 0 and t % 3 == 1",
            "move to m for m in 0..n if is_prime(n - m)",
            "take upto(primes, n)",
            "take 3.. step 2",
            "take fibonacci, 4",
        ],
    );
}

#[test]
fn intervals() {
    assert_methods(
        CLOSED,
        &["take any", "move to m for m in 0..n", "take 1, 2, 3", "move to m for m in n - 7..=n - 2", "take 1..=1e18"],
    );
    assert_methods(
        SLIDING,
        &[
            "take 1..=n / 2",
            "take 1..=half(n)",
            "take isqrt(n)..=n - steps(n)",
            "take 1..=max(70, n / 2)",
            "move to m for m in (n + 1) / 2..n",
            "take t for t in 1..=n if 2 * t <= n",
            "take t for t in 1..=n if n < 5 * t <= 3 * n",
            "take 1..=n / 3 if n % 2 == 0; take 1",
            "take 1..=40 if n > 9; take 50",
            "take primes; move to n / 2 if n > 0",
        ],
    );
}

#[test]
fn splits() {
    assert_methods(BREAK, FINITE_SPLITS);
    assert_methods(
        BREAK,
        &[
            "hexadecimal 0.3F",
            "split into 2 unequal heaps",
            "move to self[i, n - i] for i in 1..n if i != n - i",
            "move to self[i, n - i] for i in 1..n if i < n - i",
            "move to self[i, n - i] for i in 1..=(n - 1) / 2",
            "take any; split into 2 heaps",
            "take squares leaving 0..=2 heaps",
            "move to self[i, n - t - i] for t in 1..=n for i in 0..=n - t",
            "take 1..=n / 2; take 2 leaving 2 heaps",
        ],
    );
}

#[test]
fn other_games_are_general() {
    assert_methods(
        GENERAL,
        &[
            "move to n / 2, n / 3 if n > 0",
            "take divisors(n)",
            "take 1 if n % 5 > 0",
            "take 1, 2; win if n % 9 == 8",
            "split into 2..n heaps if n < 9; split into 2..=n / 2 heaps if n < 9",
            "move to nothing",
            "split into any equal heaps",
            "move to self[i, n - i] for i in 2..n - 1",
            "move to self[i, n - i] for i in 1..n if i == n - i",
            "take t for t in 1..=n if gcd(t, n) == 1",
        ],
    );
}

#[test]
fn lines_on_a_grid() {
    let on_two = |rules| format!("game g[a, b] {{ {rules} }}\ntable g[0..14, 0..17]");
    for rules in [
        "take any; take any from both heaps equally",
        "take any from a; move to self[a - k, b - 2 * k] for k in 1..=min(a, b)",
        "move to self[i, b] for i in 0..a; move to self[a, j] for j in 0..b",
        "take any from b; move to self[a - 2, b - 1]; take 1..=3 from a",
        "move to self[a - k * x, b - k * y] for (x, y) in [(1, 0), (1, 2)] for k in 1..=a",
        "move to self[i, b - a + i] for i in 0..a",
    ] {
        assert_method(&on_two(rules), GRID);
    }
    let harmless = "game g[a, b] where a >= 0 and b >= 0 and a + b > -1 { take any; win if a < 0 }";
    assert_method(&format!("{harmless}\ntable g[0..9, 0..9]"), GRID);
    assert_method("game g[a, b] where a > 0 or b > 0 { take any }\ntable g[0..9, 0..9]", GENERAL);
    assert_method("game g[a, b, c] { take any from 1..=3 heaps equally }\ntable g[0..6, 0..7, 0..5]", GRID);
    for rules in [
        "take 2..",
        "take any from both heaps independently",
        "move to self[i, b] for i in 1..a",
        "take any from a if b > 0",
    ] {
        assert_method(&on_two(rules), GENERAL);
    }
}

#[test]
fn a_period_is_proven_only_if_no_late_rule_breaks_it() {
    for rules in FINITE_SETS.iter().chain(&["octal 0.77", "move to self[i] + self[n - 1 - i] for i in 0..n"]) {
        assert!(is_proven(rules), "{rules}");
    }
    // Every move of these changes the parity of the stones, so their values alternate.
    for rules in ["take 1.. step 2", "move to self[i, n - 1 - i] for i in 0..n if i < 1000"] {
        assert!(is_proven(rules), "{rules}");
    }
    for rules in [
        "take 1; take 2 if n > 1000",
        "take 1; take 2 if n == 1e17",
        "take 1 if n < 1e17",
        "take 1; win if n > 1000",
        "take 1; take 2 if n == 5 or 1 / (n - 1000) > 9",
        "take 1; take 2 if 1 / (n - 1000) > 9 and n < 5",
        "take 1; take 2 if n == 1000",
        "take 1; move to nothing if n > 1000",
        "take 1; win if n == 1000",
        "take 1; take 1000 leaving 2 unequal heaps",
        "take 1; take 1000 leaving 2 equal heaps",
        "take 1; take 1000 leaving any heaps",
        "take 1 with unused = 1 / (n - 1000)",
    ] {
        assert!(!is_proven(rules), "{rules}");
    }
}

#[test]
fn a_condition_with_no_effect_leaves_no_trace() {
    let period = |game: &str| json(&format!("game g {game}\nperiod g"), &[]).remove(0);
    for (plainly, with_condition) in [
        ("{ take 1..=3 }", "where n >= 0 { take 1..=3; win if n < 0 }"),
        ("{ take 7e10..=2e11 }", "{ take 7e10..=2e11 if n > 5 }"),
        ("{ take any }", "{ take any if n != 10; take 1..=20 if n == 10 }"),
        ("{ octal 0.77 }", "{ octal 0.77 if n < 500; octal 0.77 if n >= 400; take 900 if n < 900 }"),
    ] {
        assert_eq!(period(with_condition), period(plainly), "{with_condition}");
    }
}

#[test]
fn exceptions_cost_no_kernel_and_no_proof() {
    for game in [
        "{ take 1..=3; split into 2 heaps if n > 2 }",
        "{ take 1; take 2 if n > 100 }",
        "{ take 1..=3 if n != 10 }",
        "{ take 1..=3; move to 3 if n == 7 }",
        "{ take any if n > 2 }",
        "{ take 3.. if n not in [4, 9, 20] }",
        "{ take 1..=(if n < 30 then 2 else 5) }",
        "{ take 1..=3; take divisors(n) if n < 50 }",
        "{ take 1..=3; take 4 if n % 2 == 0 and n < 50 }",
        "{ take 1..=3; take k * k for k in 1..=isqrt(n) if n < 50 }",
        "{ take 1..=3; split into any equal heaps if n < 20; split into any heaps if n < 9 }",
        "where n >= 2 { take any }",
        "where n != 3 { take 1..=2; take 1 leaving 2 heaps if n < 40 }",
        "where n > 20 or n % 2 == 0 { take 1, 2, 6 }",
        "{ take 1..=4; win if n == 0 }",
        "{ take 2..; win if n <= 3 }",
        "{ take 1..=4; win if n == k * k for k in 1..=5 }",
        "{ octal 0.77; win if n == 0 }",
    ] {
        let run = agree(&format!("game g {game}\nperiod g up to 500\ntable g[0..=700]"));
        assert!(run.stdout.contains(r#""proven":true"#) && !run.stderr.contains(GENERAL), "{game}\n{}", run.stderr);
    }
    assert_methods(SET, &["take squares if n > 5", "take k * k for k in 1..=isqrt(n) if n > 5"]);
}

#[test]
fn a_shape_serves_up_to_a_far_exception() {
    for game in [
        "where n <= 1e18 { take 1..=3 }",
        "{ take 1..=3; win if n == 1e18 + 1 }",
        "{ take 1..=3; take 4 if n > 1e18 }",
        "where n != 1e18 + 1 { take 1..=3, 5 }",
    ] {
        let values = &json(&format!("game g {game}\nprint sg(g[1e18 - 1]), sg(g[1e18])"), &[])[0]["values"];
        assert_eq!(*values, serde_json::json!([3, 0]), "{game}");
    }
    let beyond = "game g where n <= 1000 { take 1..=3 }\ntable g[995..1005]\nperiod g up to 900\nperiod g up to 3000";
    assert_method(beyond, CLOSED);
}

#[test]
fn any_number_of_heaps() {
    for rules in [
        "split into any heaps",
        "take 1 leaving any heaps",
        "split into 3.. heaps",
        "split into 2..=n heaps",
        "take 1..=2 leaving 0..=min(n - 1, 20) heaps",
        "split into 2..=100 heaps; take 3",
        "split into any unequal heaps",
        "take squares leaving 1..=heap unequal heaps",
        "split into 3 unequal heaps; take 1 leaving [1, 17, 18] heaps",
    ] {
        assert_method(&on_one_heap(rules, 25), BREAK);
        let solved = json(&format!("{rules}\nsolve main[150] + star(sg(main[150]) / 2)"), &[]).remove(0);
        let moves = solved["winning_moves"].as_array().unwrap();
        for found in moves.iter().filter(|found| found["from"] == "main[150]") {
            let check = format!("{rules}\nprint sg({}) == sg(main[150]) / 2", found["to"].as_str().unwrap());
            assert_eq!(json(&check, &[])[0]["values"][0], true, "{rules}");
        }
        assert!(solved["sg"] == 0 || moves.iter().any(|found| found["from"] == "main[150]"), "{rules}");
    }
}

#[test]
fn a_slow_constant_behind_a_condition_is_not_waited_for() {
    let program = "take 1\ntake sum(1 for i in 0..1e15) if n > 1000\ntable main[0..=5]";
    assert_eq!(crate::support::json(program, &["--timeout", "60"])[0]["values"], serde_json::json!([0, 1, 0, 1, 0, 1]));
}
