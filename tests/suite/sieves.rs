//! Who wins, by a sieve: the same answers as the plain engine, whatever the spelling and the axes.

use fastrand::Rng;

use crate::support::{json, sgl};

const HEAP_GAMES: [&str; 8] = [
    "game g { take k * (k + 1) / 2 - 3 for k in 3..=n }",
    "game g { take squares }",
    "game g { move to n - k * k for k in 1..=isqrt(n) }",
    "game g { take k ** 3 for k in 1..=isqrt(n) if k ** 3 <= n }",
    "game g { take 3, 700, 1901, 2500 }",
    "game g { take 40, 2100 leaving 1 heap; take 7, 4500 leaving 0 heaps }",
    "game g where n != 9 and n != 4200 { take squares }",
    "game g where n > 0 { take squares; win if n == 4150 }",
];
const GRID_GAMES: [&str; 6] = [
    "game g[a, b] { take any from one heap; take any from both heaps equally }",
    "game g[a, b] { move to self[i, b] for i in 0..a; move to self[a - t, b - 2 * t] for t in 1..=a }",
    "game g[a, b] { take 2.. step 2 from one heap; move to self[a - 1, b - 2], self[a, b - 3] }",
    "game g[a, b] { move to self[a - t * x, b - t * y] for (x, y) in [(1, 0), (2, 3)] for t in 1..=a }",
    "game g[a, b] { move to self[a - t * x, b - t * y] for (x, y) in [(1, 0), (0, 1), (1, 2)] for t in 1..=max([a, b]) }",
    "game g[a, b] { move to self[a - t, b - t] for t in 1..=min([a, b, a + b]); move to self[a, j] for j in 0..b }",
];

/// An axis that ends near `last`.
fn axis(last: i32, rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => format!("0..={last}"),
        1 => format!("-3..={last} step {}", rng.u8(1..4)),
        2 => format!("{}..={last}", last / 2),
        _ => format!("[{last} - k * k * 7 % ({last} + 5) for k in 0..{}]", last / 2),
    }
}

#[test]
fn sieves_agree_with_the_plain_engine() {
    let rng = &mut Rng::with_seed(1);
    for game in HEAP_GAMES.iter().chain(&GRID_GAMES) {
        let is_heap = HEAP_GAMES.contains(game);
        let mut cells = || if is_heap { axis(6000, rng) } else { format!("{}, {}", axis(70, rng), axis(90, rng)) };
        let mut queries = vec![format!("losing g[{}]", cells()), format!("count g[{}]", cells())];
        let rising = if is_heap { "g[n]) for n in 4201..9000" } else { "g[a, b]) for a in 60..99 for b in 50..99" };
        queries.push(format!("print [wins({rising}]"));
        if !game.contains("where") {
            queries.extend([format!("misere losing g[{}]", cells()), format!("print [misere_wins({rising}]")]);
        }
        let text = format!("{game}\n{}", queries.join("\n"));
        assert!(json(&text, &[]) == json(&text, &["--engine", "plain"]), "{text}");
    }
}

#[test]
fn lines_are_read_from_equations_between_loops() {
    let rng = &mut Rng::with_seed(2);
    let (mut text, mut queries) = (String::new(), String::new());
    let equations =
        ["i == 0", "j == 0", "i == j", "i == 2 * j", "j == 3 * i", "i == j + 1", "i + j == 3", "j == 1", "i == a"];
    for game in 0..40 {
        let condition = (0..rng.u8(1..4)).map(|_| rng.choice(equations).unwrap()).collect::<Vec<_>>().join(" or ");
        let ends = rng.choice([["a", "b"], ["a + b", "max(a, b)"], ["a", "a"], ["min(a, 4)", "b"]]).unwrap();
        let rule = format!("move to self[a - i, b - j] for i in 0..={} for j in 0..={}", ends[0], ends[1]);
        text += &format!("game g{game}[a, b] {{ {rule} if i + j > 0 and ({condition}) }}\n");
        queries += &format!("table g{game}[0..12, 0..12]\n");
    }
    let text = text + &queries;
    assert!(json(&text, &[]) == json(&text, &["--engine", "plain"]), "{text}");
    let seven = "move to self[a - i, b - j, c - k] for i in 0..=a for j in 0..=b for k in 0..=c if i + j + k > 0 \
        and (i == 0 or j == 0 or i == j) and (i == 0 or k == 0 or i == k) and (j == 0 or k == 0 or j == k)";
    let count = |rules: &str| {
        json(&format!("game g[a, b, c] {{ {rules} }}; count g[0..200, 0..200, 0..200]"), &["--timeout", "20"])
    };
    assert_eq!(count(seven), count("take any from 1..=3 heaps equally"));
}

#[test]
fn sieves_reach_what_no_table_of_values_could() {
    for (text, expected) in [
        ("take k * k for k in 1..=n; count main[0..=2e7]", "113232"),
        ("take primes; count main[0..=3e6]", "507302"),
        ("take squares; print wins(main[3e6]), misere_wins(main[3e6 + 1])", "true"),
        ("game g[a, b] { take any from 1..=2 heaps equally }; count g[0..2e5, 0..2e5]", "152787"),
        ("game g[a, b] { take any from 1..=2 heaps equally }; print wins(g[100000, 161804])", "false"),
    ] {
        let run = sgl(&["eval", "-e", text, "--max-memory", "200M", "--verbose", "--format", "plain"], "");
        assert!(run.stdout.contains(expected) && run.stderr.contains("using a sieve"), "{text}\n{run:#?}");
    }
}

#[test]
fn a_period_or_a_short_search_goes_before_a_sieve() {
    for text in [
        "take 1, 3, 4; print wins(main[2e9])",
        "take 1, 3, 4; count main[0..=2e9]",
        "take 1..=7; losing main[0..=1e5]",
        "take 1e8, 3e8 + 1; print wins(main[2e9])",
        "take squares; table main[0..=9000]; losing main[0..=9000]",
    ] {
        let run = sgl(&["eval", "-e", text, "--verbose"], "");
        assert!(run.status == 0 && !run.stderr.contains("sieve"), "{text}\n{}", run.stderr);
    }
}
