//! What long loops and deep recursion can rely on, once they run as compiled code.

use serde_json::json as value;

use crate::support::{json, sgl};

const LIMITS: [&str; 4] = ["--max-memory", "200M", "--timeout", "120"];

#[track_caller]
fn assert_prints(text: &str, values: serde_json::Value) {
    assert_eq!(json(text, &LIMITS).last().unwrap()["values"], values, "{text}");
}

#[test]
fn a_call_in_tail_position_takes_no_stack() {
    let sum = "fn total(n, sum) = if n == 0 then sum else total(n - 1, sum + n)\nprint total(3e6, 0)";
    let parity = "fn even(n) = n == 0 or odd(n - 1)\nfn odd(n) = n != 0 and even(n - 1)\nprint even(1_200_001)";
    for engine in ["auto", "plain"] {
        let arguments = [&LIMITS[..], &["--engine", engine]].concat();
        assert_eq!(json(sum, &arguments)[0]["values"], value!([3_000_000_i64 * 3_000_001 / 2]));
        assert_eq!(json(parity, &arguments)[0]["values"], value!([false]));
    }
}

#[test]
fn calls_that_share_a_tail_do_not_each_follow_it() {
    let text = "fn root(v) = if v < 7 then v else root(v - 1)\nprint sum(root(v) for v in 7..1e6)";
    assert_prints(text, value!([6 * (1_000_000 - 7)]));
}

#[test]
#[cfg(feature = "jit")]
fn other_calls_take_little_stack() {
    assert_prints("fn depth(n) = if n == 0 then 0 else 1 + depth(n - 1)\nprint depth(900_000)", value!([900_000]));
}

#[test]
fn lists_that_stay_are_indexed() {
    let arcs =
        "let arcs = [(v, v - 1) for v in 1..200_000]\ngame token(arcs)[v] { move to w for (u, w) in arcs if u == v }";
    assert_prints(&format!("{arcs}\nprint sum(sg(token(arcs)[v]) for v in 0..200_000)"), value!([100_000]));
    let members = "let cubes = [i ** 3 for i in 0..200_000]\nprint len(1 for i in 0..=1e6 if i in cubes)";
    assert_prints(members, value!([101]));
    assert_prints("print len(1 for i in 0..=1e7 if i in {k ** 3 for k in 0..100_000})", value!([216]));
    assert_prints("print sum(len(upto(primes, 1e7 - i % 2)) for i in 0..1e5)", value!([664_579 * 100_000_i64]));
}

#[test]
fn an_error_late_in_a_long_loop_is_the_one_that_the_plain_engine_gives() {
    let programs = [
        "print sum(1e6 / (90_000 - i) for i in 0..1e5)",
        "print sum(i << 32 for i in 0..1e5)",
        "let xs = [i for i in 0..300]\nprint [xs[a + b] for a in 0..200 for b in 0..200 if a * b > 30_000]",
        "game g[c: list] { move to [c[0] - 1, 7 / (c[0] - 3)] if c[0] > 0 }\nprint sg(g[50_000, 0])",
        "fn f(n) = if n == 0 then [][0] else 1 + f(n - 1)\nprint f(50_000)",
        "take 1\nprint sum(sg(main[90_000 - i]) for i in 0..1e5)",
    ];
    for text in programs {
        let [auto, plain] = ["auto", "plain"].map(|engine| sgl(&["eval", "-e", text, "--engine", engine], ""));
        assert_eq!((auto.status, &auto.stderr), (3, &plain.stderr), "{text}");
    }
}

#[test]
fn a_long_loop_is_marked_as_assumed_just_if_it_used_an_assumption() {
    let text = "take 1\nassume sg(main[n]) == n % 2 for n in 0..100
        fn total(n) = if n < 0 then 0 else sg(main[n]) + total(n - 1)
        print sum(sg(main[i % 100]) for i in 0..1e5); print sum(sg(main[i % 101]) for i in 0..1e5)
        print total(20_000); print total(99); print total(100)";
    let marks: Vec<bool> = json(text, &[])[1..].iter().map(|result| result["assumed"] == true).collect();
    assert_eq!(marks, [false, true, true, false, true]);
}

/// Some of these cuts mirror themselves, and others only nearly do.
#[test]
fn cuts_agree_with_the_plain_engine() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..24 {
        let [first, gap, other_gap] = [0; 3].map(|_| rng.i32(0..2));
        let last = first + gap + rng.i32(0..4) / 3;
        let guard = ["", "", "if x != 3", "if h % 3 != 1"][rng.usize(..4)];
        let exists = ["", "where w != 5", "where rows[w % 3][h % 4] != \"X\""][rng.usize(..3)];
        let text = format!(
            "let rows = [\"....\", \"..X.\", \"...X\"]
             game g[w, h] {exists} {{
               move to self[x, y] + self[z, y] + self[x, h - 1 - y] + self[w - {other_gap} - x, h - 1 - y]
                 for x in {first}..=w - {last} with z = w - {gap} - x {guard} for y in 0..h
               win if rows[h % 3][w % 4] == \"X\" and w > 17
             }}
             table g[0..22, 0..40]"
        );
        assert_eq!(json(&text, &[]), json(&text, &["--engine", "plain"]), "{text}");
    }
}

#[test]
fn long_loops_that_join_texts_or_add_parts_give_what_the_plain_engine_does() {
    let text = r#"take squares
        let words = ["", "ab", "é"]
        print join(if wins(main[n]) then "W" else "L" for n in 0..20_000)
        print join(words[n % 3] for n in 0..20_000), join(n % 7 for n in 0..20_000)
        print join(if n < 19_000 then "a" else [n, 1] for n in 0..20_000)
        print winning_ways(sum(main[a % 50] + main[b] for a in 0..9000 for b in 0..3 if a % 7 != b))
        print sum(x for n in 0..30_000 with x = (if n < 29_999 then n else main[3]) if n == 29_999)"#;
    assert_eq!(json(text, &LIMITS), json(text, &["--engine", "plain"]));
}
