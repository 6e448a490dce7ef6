//! Periods and huge heaps. The random games of `spellings` check that a proven period never fails.

use serde_json::{Value, json};

use crate::support::{json, sgl};

fn period_of(rules: &str, query: &str) -> Value {
    let found = json(&format!("{rules}\n{query}"), &[]).remove(0);
    json!([found["period"], found["preperiod"], found["saltus"], found["proven"]])
}

/// From Winning Ways, chapter 4.
#[test]
fn published_periods() {
    for (code, period, preperiod) in [("77", 12, 71), ("137", 34, 52), ("07", 34, 53), ("4", 34, 54), ("17", 34, 33)] {
        assert_eq!(period_of(&format!("octal 0.{code}"), "period main"), json!([period, preperiod, 0, true]));
    }
    assert_eq!(period_of("take any; split into 2 heaps", "period main up to 300"), json!([4, 1, 4, true]));
}

#[test]
fn published_values() {
    let values = |rules: &str, last| json(&format!("{rules}\ntable main[0..={last}]"), &[]).remove(0)["values"].take();
    assert_eq!(values("octal 0.77", 12), json!([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4]));
    assert_eq!(values("octal 0.137", 13), json!([0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2, 2, 4]));
    assert_eq!(values("split into 2 unequal heaps", 13), json!([0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3]));
}

#[test]
fn closed_forms_need_no_table() {
    assert_eq!(period_of("take 1e8..=3e8", "period main up to 5"), json!([400_000_000, 0, 0, true]));
    assert_eq!(period_of("take 3..", "period main"), json!([3, 0, 1, true]));
    assert_eq!(period_of("take any", "misere period main"), json!([1, 2, 1, true]));
}

#[test]
fn closed_forms_take_any_64_bit_bounds() {
    let most = i64::MAX;
    for (rules, period, value) in [
        ("take 1..=3e18", 3_000_000_000_000_000_001_u64, most % 3_000_000_000_000_000_001),
        ("take 5e18..=9e18", 14_000_000_000_000_000_000, 1),
        ("move to n - t for t in 5e18..=9e18", 14_000_000_000_000_000_000, 1),
        ("take 9e18..", 9_000_000_000_000_000_000, 1),
        ("take 1..=9223372036854775807", 1 << 63, most),
        ("move to m for m in n - 9223372036854775807..n", 1 << 63, most),
    ] {
        let results = json(&format!("{rules}\nperiod main\nsolve main[{most}]"), &[]);
        assert_eq!((&results[0]["period"], &results[1]["sg"]), (&json!(period), &json!(value)), "{rules}");
        assert!(!results[1]["winning_moves"].as_array().unwrap().is_empty(), "{rules}");
    }
}

/// Heaps 0 to 2 have no move, so heap 3 is the first with the value 1. After the ends of the stretch, heaps 1 and 2 keep
/// the value 0 in reach for two more heaps, and then it comes round.
#[test]
fn a_huge_interval_after_exceptions() {
    let rules = "take 1..=1e17 if n > 2";
    assert_eq!(period_of(rules, "period main"), json!([100_000_000_000_000_001_u64, 2, 0, true]));
    let values = json(&format!("{rules}\nprint [sg(main[1e17 + k]) for k in 0..6]"), &[]).remove(0)["values"].take();
    let top = 10_u64.pow(17);
    assert_eq!(values, json!([[top - 2, top - 1, top, 0, 1, 2]]));
    assert_eq!(period_of("game g where n != 3 { take 1e12.. }", "period g"), json!([10_u64.pow(12), 4, 1, true]));
}

#[test]
fn huge_heaps_have_moves_in_any_spelling() {
    let rules = "move to self[k] + self[n - t - k] for t in 1..=2 for k in 0..=n - t";
    let first_move = |heap: &str| {
        let query = format!("{rules}\nsolve main[{heap}] + star(sg(main[{heap} - 1]))");
        json(&query, &[]).remove(0)["winning_moves"][0]["to"].take()
    };
    assert_eq!(first_move("1e18"), "main[0] + main[999999999999999999]");
    let ways = json("take 1..=5; take 3..=1e17\nprint winning_ways(main[1e17 + k]) for k in [3, 4, 6, 7]", &[]);
    assert_eq!(ways.iter().map(|result| result["values"][0].clone()).collect::<Vec<_>>(), [1, 2, 2, 1]);
}

#[test]
fn a_proof_needs_its_whole_window_whatever_came_before() {
    let results = json("octal 0.77\nprint sg(main[1e18])\nperiod main up to n for n in [140, 167, 999]", &[]);
    assert_eq!((&results[1]["proven"], &results[2]["proven"]), (&json!(false), &json!(true)));
    assert_eq!(results[3]["computed"], 167);
}

#[test]
fn blanks_and_wins_repeat_like_values() {
    assert_eq!(period_of("game g where n % 3 != 1 { take any }", "period g up to 60"), json!([3, 0, 2, true]));
    assert_eq!(period_of("game g { take 1; win if n % 5 == 0 }", "period g up to 60"), json!([5, 0, 0, true]));
    assert_eq!(period_of("game k { octal 0.77 }\ngame f = k[2 * n]", "period f up to 200")[3], false);
}

#[test]
fn misere_splits_are_never_proven() {
    assert_eq!(period_of("octal 0.35", "misere period main up to 24")[3], false);
    assert_eq!(period_of("take 1, 3, 4", "misere period main"), json!([7, 0, 0, true]));
}

#[test]
fn a_proven_period_is_a_value_and_a_seen_one_is_not() {
    // Guy and Smith (1956) give both.
    let program = "game kayles { octal 0.77 }; game dawson { octal 0.137 }; game nim { take any }
        print period(kayles), preperiod(kayles), period(dawson), preperiod(dawson), period(nim), saltus(nim)";
    assert_eq!(json(program, &[])[0]["values"], json!([12, 71, 34, 52, 1, 1]));
    sgl(&["eval", "-e", "take factorials; print period(main)"], "").assert_fails(3, "no period can be proven");
}
