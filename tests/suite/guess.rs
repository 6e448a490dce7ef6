//! `guess`: what it prints is a program, and that program agrees with the game.

use crate::support::{json, sgl};

/// Guesses, and then runs a check of the formula beside the game.
#[track_caller]
fn assert_guesses(definitions: &str, cells: &str, kind: &str, check: &str) {
    let result = json(&format!("{definitions}\nguess {cells}"), &[]).remove(0);
    assert_eq!(result["kind"], kind, "{result}");
    json(&format!("{definitions}\n{}\ncheck {check}", result["formula"].as_str().unwrap()), &[]);
}

#[test]
fn the_for_variables_come_before_the_axes() {
    let check = "guessed(k, n) == sg(g(k)[n]) for k in 1..=20 for n in 0..=300";
    assert_guesses("game g(k) { take 1..=k }", "g(k)[0..=60] for k in 1..=6", "value", check);
}

#[test]
fn a_for_variable_may_share_its_name_with_an_axis() {
    let check = "guessed(a, b, c) == a xor b xor c for a in 0..20 for b in 0..20 for c in 0..20";
    assert_guesses("take any", "main[n, 0..8, 0..8] for n in 0..8", "value", check);
}

#[test]
fn a_list_is_left_out_if_it_never_changes() {
    let game = "game g(S) { take S }";
    assert_guesses(game, "g(S)[0..=60] for S in [[1, 2]]", "value", "guessed(n) == n % 3 for n in 0..999");
    let program = format!("{game}\nguess g(S)[0..=60] for S in [primes, squares]");
    sgl(&["eval", "-e", &program], "").assert_fails(3, "`S`");
}

#[test]
fn blanks_are_skipped_and_wins_leave_a_losing_formula() {
    let game = "game g where n > 0 { take 1..=2; win if n == 1 }";
    assert_guesses(game, "g[0..=90]", "losing", "guessed(n) != wins(g[n]) for n in 1..999");
    assert_eq!(json(&format!("{game}\nguess g[0..=90]"), &[])[0]["cases"], 90);
    sgl(&["eval", "-e", &format!("{game}\nguess g[0..=0]")], "").assert_fails(3, "no cell");
}

#[test]
fn helpers_avoid_the_names_of_the_file() {
    let game = "game g[a, b] { take any from 1..=2 heaps equally }";
    let first = json(&format!("{game}\nguess g[0..=40, 0..=40]"), &[]).remove(0);
    let names = first["formula"].as_str().unwrap().lines().filter_map(|line| line.strip_prefix("fn ")?.split_once('('));
    let taken: String = names.filter(|name| name.0 != "guessed").map(|name| format!("let {} = 0\n", name.0)).collect();
    let check = "guessed(a, b) != wins(g[a, b]) for a in 0..80 for b in 0..80";
    assert_guesses(&format!("{taken}{game}"), "g[0..=40, 0..=40]", "losing", check);
}

#[test]
fn a_number_or_a_condition_is_guessed() {
    let check = "guessed(n) == remoteness(main[n]) for n in 0..500";
    assert_guesses("take 1..=3", "remoteness(main[n]) for n in 0..99", "value", check);
    let check = "guessed(n) == misere_wins(main[n]) for n in 0..500";
    assert_guesses("take 1..=3", "misere_wins(main[n]) for n in 0..99", "truth", check);
}

#[test]
fn a_formula_for_lists_holds_at_other_lengths() {
    let coins = "game g[c: list] {
        move to replace(c, i, to) for i in 0..len(c) for to in (if i == 0 then 0 else c[i - 1])..c[i]
    }";
    let cells = "g[c] for c in lists(0..5, 1..=4) if c == sorted(c)";
    assert_guesses(coins, cells, "value", "guessed(c) == sg(g[c]) for c in combinations(0..9, 5)");
    let check = "guessed(c) == sg(main[c]) for c in lists([1, 7, 12], 5)";
    assert_guesses("take 1..=2", "main[c] for c in lists(0..6, 1..=3)", "value", check);
}

#[test]
fn an_axis_may_have_two_members() {
    let game = "game g[n, side] = star(if side == 0 then n % 3 else n / 2)";
    assert_guesses(game, "g[0..=60, 0..2]", "value", "guessed(n, s) == sg(g[n, s]) for n in 0..500 for s in 0..2");
}

#[test]
fn a_formula_that_fails_just_beyond_the_sample_is_not_offered() {
    let game = "game g = star(if n <= 42 then n % 3 else powmod(7, n, 101))";
    let result = json(&format!("{game}\nguess g[0..=40]"), &[]).remove(0);
    assert!(result["formula"].is_null() && result["counterexample"]["n"] == 43, "{result}");
}

#[test]
fn heaps_that_pair_up_are_not_taken_for_a_square_product() {
    let game = "game g[a, b, c, d] = star(if sorted([a, b, c, d])[0] == sorted([a, b, c, d])[1]
        and sorted([a, b, c, d])[2] == sorted([a, b, c, d])[3] then 0 else 1 + powmod(3, a * b + c * d, 7))";
    let check = "guessed(a, b, c, d) != wins(g[a, b, c, d]) for (a, b, c, d) in lists(1..=9, 4)";
    assert_guesses(game, "g[1..=6, 1..=6, 1..=6, 1..=6]", "losing", check);
}

#[test]
fn a_list_is_tried_both_longer_and_with_larger_elements() {
    let game = "game g[c: list] = star(if len({x for x in c}) < 5 then nimsum(c) else powmod(7, sum(c), 101))";
    let result = json(&format!("{game}\nguess g[c] for c in lists(1..=4, 1..=4)"), &[]).remove(0);
    assert_ne!(result["kind"], "value", "{result}");
}
