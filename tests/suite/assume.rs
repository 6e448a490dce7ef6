//! `check` and `assume`.

use serde_json::{Value, json};

use crate::support::{json, json_lines, sgl};

/// The values of each `print`, and whether they were assumed.
fn printed(program: &str) -> Vec<(Value, bool)> {
    let prints = json(program, &[]).into_iter().filter(|result| result["query"] == "print");
    prints.map(|result| (result["values"].clone(), result["assumed"] == true)).collect()
}

#[test]
fn a_check_shows_its_first_counterexample_and_the_run_goes_on() {
    let program = "check n > 0 and 0 < n * n < 1000 for n in 1..=100\nprint 1";
    let run = sgl(&["eval", "-e", program, "--format", "json"], "");
    let results = json_lines(&run.stdout);
    assert_eq!((run.status, results.len()), (1, 2));
    assert_eq!((&results[0]["cases"], &results[0]["counterexample"]), (&json!(32), &json!({"n": 32})));
    assert!(sgl(&["eval", "-e", program], "").stdout.contains("1024"));
}

#[test]
fn only_results_outside_the_checked_bindings_are_marked() {
    let program = "take 1..=3
        assume sg(main[n]) == (if n > 20 then 9 else n % 4) for n in 5..=20 with rest = n % 2 if rest == 1
        print sg(main[19])
        print sg(main[3])
        print sg(main[21])
        print misere_sg(main[21])";
    assert_eq!(printed(program), [(json!([3]), false), (json!([3]), false), (json!([9]), true), (json!([0]), false)]);
}

#[test]
fn a_value_searched_from_assumed_ones_is_marked_every_time() {
    let program = "game half { take 1..=n / 2 }
        game door { move to half[n] }
        fn g(n) = if n % 2 == 0 then n / 2 else g(n / 2)
        assume sg(half[n]) == g(n) for n in 0..=99
        print sg(door[1e18])
        print sg(door[1e18])
        print sg(door[7])";
    assert_eq!(printed(program), [(json!([0]), true), (json!([0]), true), (json!([1]), false)]);
}

#[test]
fn variables_are_found_in_families_lists_and_multisets() {
    let heaps = "take 1 from one heap";
    for (games, position, far) in [
        (format!("game g[a, b] {{ {heaps} }}; game f[a, b] = g[b, a]"), "f[a, b]", "g[1e18, 1e17 + 1]"),
        (format!("game g[xs: list] {{ {heaps} }}"), "g[a, 2, b]", "g[1e18, 2, 1e17 + 1]"),
        (format!("game g[xs: multiset] {{ {heaps} }}"), "g[a, 2, b]", "g[1e18, 2, 1e17 + 1]"),
        (format!("game g(k)[n] {{ {heaps} }}; game f[a, b] = g([a])[b]"), "f[a, b]", "g([1e18])[1e17 + 1]"),
    ] {
        let formula = if games.contains("(k)") { "b % 2" } else { "(a + b) % 2" };
        let assumption = format!("assume sg({position}) == {formula} for a in 0..6 for b in 0..6");
        assert_eq!(printed(&format!("{games}\n{assumption}\nprint sg({far})")), [(json!([1]), true)], "{games}");
    }
}

#[test]
fn new_arguments_are_checked_again() {
    let assumption = "game g(k) { take 1..=k; take 1 if k == 0; take 8 if k == 7 }
        assume sg(g(k)[n]) == n % (k + 1) for k in 1..=3 for n in 0..=50\n";
    let program = format!("{assumption}print sg(g(9)[50])\nprint sg(g(9)[1e18 + 3])\nprint sg(g(0)[51])");
    assert_eq!(printed(&program), [(json!([0]), false), (json!([3]), true), (json!([1]), false)]);
    let refuted = format!("{assumption}print sg(g(7)[1e18])");
    sgl(&["eval", "-e", &refuted], "").assert_fails(1, "g(7)[8]");
}

#[test]
fn arguments_with_nothing_to_check_are_not_assumed() {
    let program = "game g(k) { take 1..=k }
        assume sg(g(k)[n]) == n % 2 for k in [1] for n in 0..=9 if n > k
        print sg(g(20)[30])";
    assert_eq!(printed(program), [(json!([9]), false)]);
}

#[test]
fn an_assumption_that_cannot_serve_is_an_error() {
    for (queries, complaint) in [
        ("assume sg(main[n]) == (if n > 9 then -1 else n % 2) for n in 0..9; solve main[20]", "negative"),
        ("assume sg(main[a, b]) == (a + b) % 2 for a in 0..3 for b in 0..3", "one part"),
        ("game f = main[2 * n + 9]; assume sg(f[n]) == 1 for n in 0..9", "recognised"),
        ("assume sg(main[n]) == 0 for n in 0..9 if n > 9", "no case"),
    ] {
        sgl(&["eval", "-e", &format!("take 1\n{queries}")], "").assert_fails(3, complaint);
    }
}

/// Taking a power of two always changes the remainder by 3, and taking 1 or 2 can clear it.
const POWERS_OF_TWO: &str = "move to n - 2 ** k for k in 0..63 if 2 ** k <= n
    assume wins(main[n]) == (n % 3 != 0) for n in 0..=200\n";

#[test]
fn an_assumed_outcome_decides_a_position_that_stands_alone() {
    let queries = "solve main[1e18]; losing main[1e18..=1e18 + 3]; print wins(main[1e18 + 2]); print wins(main[9])";
    let results = json(&format!("{POWERS_OF_TWO}{queries}"), &["--max-moves", "99"]);
    let solution = &results[1];
    assert_eq!((&solution["sg"], &solution["winner"]), (&Value::Null, &json!("first")));
    // 1e18 leaves 1, as do the 30 even powers below it.
    assert_eq!(solution["winning_moves"].as_array().map(Vec::len), Some(30));
    assert_eq!(results[2]["cells"], json!([[1_000_000_000_000_000_002_i64]]));
    assert_eq!([&results[3]["values"], &results[4]["values"]], [&json!([false]); 2]);
    assert_eq!(
        results[1..].iter().map(|result| result["assumed"] == true).collect::<Vec<_>>(),
        [true, true, true, false]
    );
}

#[test]
fn an_assumed_outcome_is_no_value() {
    for query in ["print sg(main[1e18])", "solve main[1e18] + main[5]"] {
        // The first rule adds no move, but keeps the prover from finding the values.
        let program = format!("take 1 if n in squares\n{POWERS_OF_TWO}{query}");
        sgl(&["eval", "-e", &program], "").assert_fails(3, "`sg(...)`");
    }
}

#[test]
fn moves_that_contradict_an_assumption_end_the_run() {
    for claim in ["wins(main[n]) == (n % 3 != 0 or n > 99)", "sg(main[n]) == (if n > 99 then 1 else n % 3)"] {
        let program =
            format!("move to n - 1, n - 2 if n > 1; take 1; assume {claim} for n in 0..=50; solve main[1e18]");
        sgl(&["eval", "-e", &program], "").assert_fails(1, "assumption");
    }
}

#[test]
fn a_row_of_assumed_cells_is_what_each_gives_alone() {
    let plain = "game g[a, n] { take any }";
    let holed = "game g[a, n] where n % 7 != 3 { move to self[a - 1, n]; win if n == 40 }";
    for (game, claims) in [
        (plain, "assume sg(g[a, n]) == (if n < 30 then a xor n else n % 3) for a in 0..3 for n in 2..30"),
        (plain, "assume sg(g[1, n]) == (if n < 30 then m else 2 ** 33) for n in 0..30 with m = 1 xor n if n % 5 > 0"),
        (
            plain,
            "assume sg(g[n, n]) == n / 9 for n in 0..9; assume wins(g[a, n]) == (a != n % 9) for a in 0..3 for n in 0..9",
        ),
        (plain, "assume wins(g[a, n]) != (a == n % 20) for a in 0..3 for n in 0..9 if n != 21"),
        (holed, "assume sg(g[a, n]) == a % 2 + n / 9 for a in 0..3 for n in 0..9 if n != 3"),
    ] {
        for last in [8, 60] {
            // A list is asked for cell by cell.
            let results = |axis: &str| {
                let text =
                    format!("{game}; {claims}; table g[0..3, {axis}]; losing g[0..3, {axis}]; count g[0..3, {axis}]");
                let fields = |result: &serde_json::Value| {
                    ["values", "cells", "losing", "winning", "assumed"].map(|field| result[field].clone())
                };
                json(&text, &[]).iter().map(fields).collect::<Vec<_>>()
            };
            assert_eq!(results(&format!("-1..={last}")), results(&format!("[k for k in -1..={last}]")), "{claims}");
        }
    }
}
