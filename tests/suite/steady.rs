//! Neither the method, nor the spelling, nor the order of the questions decides whether there is an answer.

use serde_json::{Value, json as value};

use crate::support::{json, sgl};

/// The values of all the `print`s. The limit is there so that a hang fails.
fn printed(text: &str) -> Vec<Value> {
    let results = json(text, &["--timeout", "120"]);
    results.iter().flat_map(|result| result["values"].as_array().unwrap().clone()).collect()
}

fn refusal(text: &str, extra_args: &[&str]) -> String {
    let run = sgl(&[&["eval", "-e", text, "--timeout", "120", "--max-memory", "1G"], extra_args].concat(), "");
    assert!(run.status == 3 && run.stdout.is_empty() && !run.stderr.contains("--timeout"), "{run:#?}");
    run.stderr.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_constant_that_play_never_needs_is_not_computed() {
    for constant in ["1 / 0", "sum(k % 2 for k in 0..1e15)"] {
        let text = format!("let c = {constant}\ntake 1, 2; take c if n > 1000\nprint sg(main[1000])");
        assert_eq!(printed(&text), [value!(1000 % 3)]);
    }
}

#[test]
fn a_costly_cell_that_play_never_reaches_is_not_computed() {
    let text = "take 2, 4; take sum(k % 2 for k in 0..1e15) if n % 2 == 1\nprint sg(main[200_000])";
    assert_eq!(printed(text), [value!(100_000 % 3)]);
}

#[test]
fn two_thin_positions_need_no_box_around_both() {
    // With one heap empty, Wythoff's game is Nim.
    let text = "game w[a, b] { take any from 1..=2 heaps equally }\nprint sg(w[0, 300_000]), sg(w[400_000, 0])";
    assert_eq!(printed(text), [value!(300_000), value!(400_000)]);
}

#[test]
fn a_short_line_far_out_is_followed_to_its_end() {
    assert_eq!(printed("move to n - 1 if n > 1e18 - 100_001\nprint sg(main[1e18])"), [value!(1)]);
}

#[test]
fn a_refusal_tells_a_proof_from_an_estimate() {
    assert!(refusal("take squares; print sg(main[1e18])", &[]).contains("positions or more"));
    assert!(refusal("take digits(n); print sg(main[1e18])", &[]).contains("gave up"));
}

#[test]
fn a_refusal_suggests_only_what_can_work() {
    let no_period = refusal("take squares; print sg(main[1e18])", &[]);
    assert!(no_period.contains("`assume`") && !no_period.contains("period") && !no_period.contains("--max-memory"));
    assert!(refusal("take 1, 3, 4; print sg(main[1e18])", &["--engine", "plain"]).contains("default engine"));
    assert!(refusal("take squares; print sg(main[4e9])", &[]).contains("--max-memory"));
    assert!(!refusal("take squares; count main[0..1e18]", &[]).contains("--max-memory"));
}

#[test]
fn a_huge_heap_that_is_solved_in_misere_play_has_its_moves() {
    // With odd amounts the last move is made by the first player just if the heap is odd.
    for query in ["solve main[1e18]", "explain main[1e18]", "solve main[1e18] + star(0)"] {
        let solved = json(&format!("take 1, 3; misere {query}"), &[]).remove(0);
        assert_eq!(solved["winning_moves"].as_array().map(Vec::len), Some(2), "{solved}");
    }
}
