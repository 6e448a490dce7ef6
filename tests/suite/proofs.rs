//! `prove`, and what `period`, `guess` and `assume` make of proofs. `theorems` has the answers that come from them.

use serde_json::{Value, json};

use crate::support::{json, json_lines, sgl};

const LASKER: &str = "game lasker { take any; split into 2 heaps }";
const WYTHOFF: &str = "game w[a, b] { take any from one heap; take any from both heaps equally }";
/// From Winning Ways, chapter 4.
const LASKER_CLAIM: &str = "sg(lasker[n]) == n + [-1, 0, 0, 1][n % 4] for n in 1..";

/// The exit status and the results.
fn run(program: &str) -> (i32, Vec<Value>) {
    let run = sgl(&["eval", "-e", program, "--format", "json"], "");
    assert_eq!(run.stderr, "", "{program}");
    (run.status, json_lines(&run.stdout))
}

fn fields<const N: usize>(result: &Value, names: [&str; N]) -> Value {
    names.iter().map(|name| result.get(name).unwrap_or_else(|| panic!("{result} has no {name}")).clone()).collect()
}

#[test]
fn only_a_proof_leaves_the_exit_status_at_zero_and_the_run_always_goes_on() {
    for (claim, status, holds, counterexample) in [
        (LASKER_CLAIM, 0, json!(true), Value::Null),
        ("sg(lasker[n]) == n for n in 0..", 1, json!(false), json!({"n": 3})),
        ("sg(lasker[n]) <= n * n for n in 2..", 1, Value::Null, Value::Null),
    ] {
        let (found, results) = run(&format!("{LASKER}\nprove {claim}\nprint 1"));
        assert_eq!((found, results.len()), (status, 2), "{claim}");
        assert_eq!(fields(&results[0], ["holds", "counterexample"]), json!([holds, counterexample]), "{claim}");
        assert_eq!(results[0]["reason"].is_string(), holds.is_null(), "{claim}");
        assert_eq!(results[0]["method"].is_string(), holds == true, "{claim}");
    }
}

#[test]
fn a_reason_points_at_the_expression_that_is_out_of_scope() {
    let (_, results) = run("game g {\n  take n % 7, isqrt(n)\n}\nprove g");
    let reason = results[0]["reason"].as_str().unwrap();
    assert!(reason.contains("isqrt") && reason.contains("-e:2:"), "{reason}");
}

#[test]
fn a_counterexample_beyond_every_table_shows_its_sides() {
    let run = sgl(&["eval", "-e", "take 1; take 2 if n >= 1e15; prove sg(main[n]) == n % 2 for n in 0.."], "");
    assert!(run.stdout.contains("FAILS for n = 1000000000000000.\n  sg(main[n]) is 2\n"), "{}", run.stdout);
}

#[test]
fn a_game_is_described_by_its_values_or_else_by_its_lost_positions() {
    let games = format!("{LASKER}; {WYTHOFF}; game kayles {{ octal 0.77 }}; game bash(k) {{ take 1..=k }}");
    let results = json(&format!("{games}; prove lasker; prove w; prove kayles; prove bash(k) for k in [3, 1e17]"), &[]);
    let kinds: Vec<_> = results.iter().map(|result| result["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["value", "losing", "value", "value", "value"]);
    assert!(results[1]["method"].as_str().unwrap().contains("Zeckendorf"), "{}", results[1]);
    assert_eq!(results[4]["bindings"], json!({"k": 10_u64.pow(17)}));
}

/// Austin's period of 0.28, from which a claim follows that the digits alone may not give.
#[test]
fn a_claim_may_rest_on_a_long_period() {
    let claim = "hexadecimal 0.28; prove sg(main[n + 53]) == sg(main[n]) + 16 for n in 1..";
    assert_eq!(json(claim, &[])[0]["holds"], true);
}

#[test]
fn no_format_lets_a_failure_pass_for_a_proof() {
    let false_claim = "sg(lasker[n]) == n for n in 0..";
    let open_claim = "sg(lasker[n]) <= n * n for n in 2..";
    let write = |claim, format| sgl(&["eval", "-e", &format!("{LASKER}; prove {claim}"), "--format", format], "");
    let proven = write(LASKER_CLAIM, "plain");
    assert_eq!((proven.status, proven.stdout.as_str(), proven.stderr.as_str()), (0, "", ""));
    write(false_claim, "plain").assert_fails(1, "FAILS for n = 3");
    write(open_claim, "plain").assert_fails(1, "not settled");
    for (claim, text, comment, row) in [
        (LASKER_CLAIM, "Proven", ": is proven", "true,,,,"),
        (false_claim, "It FAILS", ": FAILS for n = 3", "false,"),
        (open_claim, "Neither proven nor refuted", ": is not settled", ",,"),
    ] {
        assert!(write(claim, "text").stdout.lines().nth(1).unwrap().starts_with(text), "{claim}");
        assert!(write(claim, "bfile").stdout.contains(comment), "{claim}");
        let csv = write(claim, "csv").stdout;
        assert!(csv.starts_with(&format!("holds,counterexample,reason,kind,method\n{row}")), "{csv}");
    }
}

#[test]
fn prove_is_still_an_ordinary_name() {
    let program = "fn prove(x) = x + 1\ngame g(prove = 2) { take 1,\n  prove }\nprint prove(1),\n  prove(2), sg(g[2])";
    assert_eq!(json(program, &[])[0]["values"], json!([2, 3, 2]));
    assert_eq!(json("let prove = 4\nprove prove * n % 2 == 0 for n in 0..", &[])[0]["holds"], true);
    assert_eq!(sgl(&["repl"], "fn prove(x) = 2 * x\nprove(21)\n").stdout.trim(), "42");
}

#[test]
fn a_proof_in_the_repl_serves_later_entries() {
    let run = sgl(&["repl"], &format!("{LASKER}\nprove {LASKER_CLAIM}\nsg(lasker[1e18 + 3])\n"));
    assert!(run.stdout.contains("Proven") && run.stdout.ends_with("1000000000000000004\n"), "{run:?}");
}

#[test]
fn only_prove_takes_an_endless_loop() {
    sgl(&["eval", "-e", "check n >= 0 for n in 0.."], "").assert_fails(2, "only `prove`");
    sgl(&["eval", "-e", "game g(k) { take k }; prove g(k) for k in 1.."], "").assert_fails(2, "list");
    sgl(&["eval", "-e", "take 1; prove main[3]"], "").assert_fails(2, "`prove GAME`");
}

/// The periods are Austin's and Lasker's.
#[test]
fn a_period_with_a_saltus_is_proven_from_few_heaps_and_then_used() {
    for (rules, period, saltus) in [("hexadecimal 0.28", 53, 16), ("take any; split into 2 heaps", 4, 4)] {
        let far = format!("sg(main[7 + {period} * 1e15]) - sg(main[7])");
        let results = json(&format!("{rules}; period main; print {far}, saltus(main)"), &[]);
        assert_eq!(fields(&results[0], ["period", "saltus", "proven", "reason"]), json!([period, saltus, true, null]));
        assert!(results[0]["computed"].as_u64().unwrap() <= 1024, "{}", results[0]);
        assert_eq!(results[1]["values"], json!([saltus * 10_u64.pow(15), saltus]));
    }
}

#[test]
fn a_period_that_breaks_later_names_the_heap() {
    let program = "take 1; take 2 if n >= 1e15; period main up to 100";
    let found = fields(&json(program, &[])[0], ["period", "proven", "fails_at"]);
    assert_eq!(found, json!([2, false, 10_u64.pow(15)]));
    assert!(sgl(&["eval", "-e", program], "").stdout.contains("FAILS later, at heap 1000000000000000"));
}

#[test]
fn a_late_hole_breaks_a_period_though_the_values_keep_to_it() {
    for (game, heap) in [
        ("game g { take 1; win if n > 1e6 }", 1_000_001),
        ("game g { take 1; win if n == 1e6 }", 1_000_000),
        ("game g where n <= 1e6 { take 1.. step 2 }", 1_000_001),
        ("game g where n != 1e6 + 1 { take 1.. step 2 }", 1_000_001),
    ] {
        let results = json(&format!("{game}; period g up to 100"), &[]);
        assert_eq!(fields(&results[0], ["period", "proven", "fails_at"]), json!([2, false, heap]), "{game}");
    }
    // Too many cells to walk without a period, and the values' own must not be taken for one.
    let count = "game g where n <= 2e15 { take 1.. step 2 }; prove g; count 2 of g[0..=1e18]";
    sgl(&["eval", "-e", count], "").assert_fails(3, "too many cells");
}

#[test]
fn every_unproven_period_has_a_reason() {
    for (query, words) in [
        ("take factorials; period main up to 5000", "factorials"),
        ("take squares; period main up to 500", "no period shows"),
        ("octal 0.35; misere period main up to 18", "misère"),
        ("loopy game g { move to n - 1, n }; period g up to 50", "loopy"),
    ] {
        let result = &json(query, &[])[0];
        assert_eq!(fields(result, ["proven", "fails_at"]), json!([false, null]), "{query}");
        assert!(result["reason"].as_str().unwrap().contains(words), "{result}");
    }
}

#[test]
fn a_guess_is_proven_however_its_position_is_written() {
    for program in [
        "game nim[a, b] { take any }; guess nim",
        "take any; guess main[0..20] + main[3] + main[0..20]",
        "game g(k) { take 1..=k }; let n = 3; fn guessed(x) = x; guess g(guessed(n))[0..99]",
        "game g[a, b] where a <= b { move to self[a - 1, b] }; guess g[0..12, 0..12]",
        "take 1, 2 if n > 9; guess main[20..200 step 2]",
    ] {
        assert_eq!(fields(&json(program, &[])[0], ["proven", "counterexample"]), json!([true, null]), "{program}");
    }
}

#[test]
fn a_guess_that_is_not_proven_says_why() {
    // Heap 3001 is the first with three moves, and they lead to the values 0, 1 and 2.
    let result = &json("take 1, 2; take 3 if n > 3000; guess main[0..=200]", &[])[0];
    assert_eq!(fields(result, ["proven", "counterexample"]), json!([false, {"n": 3001}]));
    for program in [
        "game g(k) { take 1..=k }; guess g(k)[0..60] for k in 1..=6",
        "take d if n > 0 for d in divisors(n) if d < n; guess main[1..200]",
        "take 1, 2; take 3 if n > 3000; fn sg(p) = 0; guess main[0..=200 step 3]",
    ] {
        let result = &json(program, &[])[0];
        assert!(result["formula"].is_string() && result["proven"] == false && result["reason"].is_string(), "{result}");
    }
}

#[test]
fn an_assumption_keeps_its_mark_unless_a_prove_came_first() {
    let assume = format!("assume {LASKER_CLAIM}=99");
    for (before, is_assumed) in [
        (assume.clone(), true),
        (format!("period lasker; print sg(lasker[1e17]); {assume}"), true),
        (format!("{assume}; prove lasker"), true),
        (format!("prove lasker; {assume}"), false),
        (format!("prove {LASKER_CLAIM}\n{assume}"), false),
    ] {
        let result = json(&format!("{LASKER}; {before}; solve lasker[1e18]"), &["--max-moves", "1"]).pop().unwrap();
        assert_eq!((result["assumed"] == true, &result["sg"]), (is_assumed, &json!(10_u64.pow(18) - 1)), "{before}");
        assert!(is_assumed || result["winning_moves"][0]["to"] == "lasker[0]", "{result}");
    }
}

#[test]
fn a_proof_never_rests_on_an_assumption() {
    let claim = "sg(main[n]) == n % 2 for n in 0..";
    let (status, results) = run(&format!("take 1; take 2 if n > 99; assume {claim}=50; prove {claim}"));
    assert_eq!((status, &results[1]["counterexample"]), (1, &json!({"n": 100})));
}

#[test]
fn the_plain_engine_proves_but_takes_no_value_from_a_proof() {
    let run = sgl(&["eval", "-e", &format!("{LASKER}; prove lasker; print sg(lasker[1e18])"), "--engine", "plain"], "");
    assert!(run.status == 3 && run.stdout.contains("Proven"), "{run:?}");
}
