//! `explain` and the winning moves of sums of many heaps, which take no look at options that are not shown.

use fastrand::Rng;

use crate::support::{json, sgl};

const GAMES: [&str; 12] = [
    "{ take any }",
    "{ take 3..=7 }",
    "{ take 4.. }",
    "{ take 1, 3, 4 }",
    "{ take squares }",
    "{ octal 0.77 }",
    "{ octal 0.137; take 2 leaving 2 heaps }",
    "{ split into 2 unequal heaps }",
    "{ take 1..=n / 2 }",
    "{ move to self[i] + self[n - 2 - i] for i in 0..n - 1 }",
    "where n != 0 and n != 6 { take 1..=3 leaving 0..=2 heaps; win if n == 9 }",
    "{ take 2..=5; move to self[1] + self[3] if n == 12; take 1 if n < 30 }",
];

#[test]
fn long_sums_agree_with_the_plain_engine() {
    let rng = &mut Rng::with_seed(1);
    for game in GAMES {
        let mut text = format!("game g {game}\nprint sg(g[700])\n");
        for _ in 0..4 {
            let mut heap = || if rng.bool() { rng.u32(10..40) } else { rng.u32(10..700) };
            let sum = format!("g[{:?}]", std::iter::repeat_with(&mut heap).take(24).collect::<Vec<_>>());
            text += &format!("explain {sum}\nprint winning_ways({sum}), winning_moves({sum})\n");
        }
        assert!(json(&text, &[]) == json(&text, &["--engine", "plain"]), "{text}");
    }
}

#[test]
fn ten_thousand_heaps_are_explained_at_once() {
    for rules in ["take any", "octal 0.77"] {
        let sums = "let near = main[[k * 7 for k in 1..=10000]]; let far = main[[k ** 4 for k in 99..10099]]";
        let text = format!("{rules}; {sums}; explain near; explain far; print winning_ways(near)");
        let run = sgl(&["eval", "-e", &text, "--timeout", "20"], "");
        assert!(run.status == 0 && run.stdout.contains("9992 other parts"), "{rules}\n{}", run.stderr);
    }
}
