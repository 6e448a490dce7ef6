//! The engine against a search that uses neither mex nor xor, and every fast method against `--engine plain`.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{json, sgl};

/// Asserts that both engines give the same results, and that the fast one says it used `method`.
#[track_caller]
pub fn agrees_with_plain(text: &str, method: &str) {
    let fast = sgl(&["eval", "-e", text, "--format", "json", "--verbose", "--jobs", "1"], "");
    let plain = sgl(&["eval", "-e", text, "--format", "json", "--engine", "plain"], "");
    assert_eq!((fast.status, plain.status), (0, 0), "{text}\n{}{}", fast.stderr, plain.stderr);
    assert!(fast.stderr.contains(method), "{text}\nno {method:?} in {}", fast.stderr);
    assert_eq!(fast.stdout.lines().count(), plain.stdout.lines().count(), "{text}");
    fast.stdout.lines().zip(plain.stdout.lines()).for_each(|(fast, plain)| assert_eq!(fast, plain, "{text}"));
}

fn printed(text: &str) -> Value {
    json(text, &[]).pop().unwrap()["values"].take()
}

const COMPILED: &str = if cfg!(feature = "jit") { "machine code" } else { "interpreted" };

/// A rule that the test can both write and play.
#[derive(Debug, Clone, Copy)]
enum Rule {
    Take(u32, u32),
    TakeAndSplit(u32),
    UnequalSplit,
    UpToHalf,
    Divide(u32),
    TakeIfMultiple(u32, u32),
    Twins,
}

impl Rule {
    fn random(random: &mut Rng) -> Self {
        let small = random.u32(1..4);
        match random.u8(..8) {
            0 | 1 => Self::Take(small, small + random.u32(..3)),
            2 => Self::TakeAndSplit(small),
            3 => Self::UnequalSplit,
            4 => Self::UpToHalf,
            5 => Self::Divide(small + 1),
            6 => Self::TakeIfMultiple(small, random.u32(2..4)),
            _ => Self::Twins,
        }
    }

    fn text(self) -> String {
        match self {
            Self::Take(least, most) => format!("take {least}..={most}"),
            Self::TakeAndSplit(amount) => format!("take {amount} leaving 0..=2 heaps"),
            Self::UnequalSplit => "split into 2 unequal heaps".into(),
            Self::UpToHalf => "take 1..=n / 2".into(),
            Self::Divide(by) => format!("move to n / {by} if n > 0"),
            Self::TakeIfMultiple(amount, of) => format!("take {amount} if n % {of} == 0"),
            Self::Twins => "move to 2 * self[n / 3] if n > 0".into(),
        }
    }

    fn options(self, heap: u32) -> Vec<Vec<u32>> {
        let taking = |least, most: u32| (least..=most.min(heap)).map(|amount| vec![heap - amount]).collect();
        match self {
            Self::Take(least, most) => taking(least, most),
            Self::TakeAndSplit(amount) => match heap.checked_sub(amount) {
                Some(rest) => (0..=rest / 2).map(|a| [a, rest - a].into_iter().filter(|&a| a > 0).collect()).collect(),
                None => Vec::new(),
            },
            Self::UnequalSplit => (1..heap.div_ceil(2)).map(|a| vec![a, heap - a]).collect(),
            Self::UpToHalf => taking(1, heap / 2),
            Self::Divide(by) if heap > 0 => vec![vec![heap / by]],
            Self::TakeIfMultiple(amount, of) if heap.is_multiple_of(of) => taking(amount, amount),
            Self::Twins if heap > 0 => vec![vec![heap / 3; 2]],
            _ => Vec::new(),
        }
    }
}

/// Plays out whole sums.
struct Referee {
    rules: Vec<Rule>,
    missing: Option<u32>,
    instant_win: Option<u32>,
    known: HashMap<Vec<u32>, bool>,
}

impl Referee {
    fn moves(&self, sum: &[u32]) -> BTreeSet<Vec<u32>> {
        let mut results = BTreeSet::new();
        if sum.iter().any(|&heap| Some(heap) == self.instant_win) {
            return results;
        }
        for (index, &heap) in sum.iter().enumerate() {
            for option in self.rules.iter().flat_map(|rule| rule.options(heap)) {
                let mut result = [&sum[..index], &option, &sum[index + 1..]].concat();
                result.sort_unstable();
                results.extend(option.iter().all(|&heap| Some(heap) != self.missing).then_some(result));
            }
        }
        results
    }

    fn wins(&mut self, sum: &[u32]) -> bool {
        if let Some(&wins) = self.known.get(sum) {
            return wins;
        }
        let wins = sum.iter().any(|&heap| Some(heap) == self.instant_win)
            || self.moves(sum).iter().any(|result| !self.wins(result));
        *self.known.entry(sum.to_vec()).or_insert(wins)
    }
}

#[test]
fn random_sums_agree_with_playing_them_out() {
    let mut random = Rng::with_seed(2);
    let (mut text, mut expected) = (String::new(), Vec::new());
    for game in 0..150 {
        let rules: Vec<Rule> = (0..random.usize(1..4)).map(|_| Rule::random(&mut random)).collect();
        let [missing, instant_win] = [(); 2].map(|()| (random.u8(..5) == 0).then(|| random.u32(..7)));
        let mut lines: Vec<String> = rules.iter().map(|rule| rule.text()).collect();
        lines.extend(instant_win.map(|heap| format!("win if n == {heap}")));
        let condition = missing.map_or(String::new(), |heap| format!("where n != {heap}"));
        text += &format!("game g{game} {condition} {{ {} }}\n", lines.join("; "));
        let mut referee = Referee { rules, missing, instant_win, known: HashMap::new() };
        for _ in 0..6 {
            let mut sum: Vec<u32> = (0..random.usize(1..4)).map(|_| random.u32(..11)).collect();
            sum.retain(|&heap| Some(heap) != missing);
            let position = format!("g{game}[{sum:?}]");
            text += &format!(
                "print wins({position}), [[coords(q)[0] for q in parts(p)] for p in winning_moves({position})]\n"
            );
            let winning: Vec<_> = referee.moves(&sum).into_iter().filter(|result| !referee.wins(result)).collect();
            expected.push((position, json!([referee.wins(&sum), winning])));
        }
    }
    for engine in ["auto", "plain"] {
        let run = sgl(&["eval", "-", "--format", "json", "--engine", engine], &text);
        let results = crate::support::json_lines(&run.stdout);
        assert_eq!(results.len(), expected.len(), "{}", run.stderr);
        for (result, (position, expected)) in results.iter().zip(&expected) {
            assert_eq!(&result["values"], expected, "{position} with the {engine} engine");
        }
    }
}

#[test]
fn every_heap_method_agrees_with_plain() {
    for (rules, last, method) in [
        ("take any", 200, "closed form"),
        ("take 3..", 200, "closed form"),
        ("take 3..=7", 200, "closed form"),
        ("take 2..=5 leaving 0..=1 heaps", 200, "closed form"),
        ("take squares", 1500, "fixed-set"),
        ("take primes", 600, "fixed-set"),
        ("take 2, 5, 7", 1500, "period 22"),
        ("take 2; take 2, 3 leaving 0 heaps", 400, "period"),
        ("take 1..=n / 2", 600, "sliding"),
        ("take 1, n / 3..=n / 2", 400, "sliding"),
        ("octal 0.77", 600, "period 12"),
        ("move to self[k] + self[n - 2 - k] for k in 0..n - 1", 400, ""),
        ("take any; split into 2 heaps", 300, "take-and-break"),
        ("take squares leaving 1..=2 heaps", 150, "take-and-break"),
        ("split into 2 unequal heaps", 500, "take-and-break"),
        ("hexadecimal 0.3F", 70, "take-and-break"),
        ("take 1 leaving 1..=4 heaps", 45, "take-and-break"),
        ("take digits(n)", 9000, COMPILED),
        ("take t for t in 1..=n if gcd(t, n) == 1", 500, COMPILED),
        ("take len(subsets(digits(n))), 1", 500, "table"),
    ] {
        let (last_few, step) = (last - 30, last / 12);
        let text = format!(
            "{rules}
             print [sg(main[n]) for n in 0..={last} step 7]
             table main[0..={last}]
             solve main[a, b, a] + main[c] for a in [0, 5] for b in 0..={last} step {step} for c in [2, 9, {last}]
             solve main[n] + star(k) for n in {last_few}..={last} for k in 0..4
             print winning_moves(main[n, 8]), winning_ways(main[n, n, n, 8]) for n in 0..40
             solve main[[n * n % {last} for n in 0..300]] + star(k) for k in [0, 3, 16, 64]"
        );
        agrees_with_plain(&text, method);
    }
}

#[test]
fn every_grid_method_agrees_with_plain() {
    for (game, method) in [
        ("game g[a, b] { take any from 1..=2 heaps equally }", "grid kernel"),
        ("game g[a, b] { take 1, 2 from a; move to self[a - k, b - 2 * k] for k in 1..=a }", ""),
        ("game g[a, b] { move to self[a - t, min(2 * t, a - t)] for t in 1..=min(a, b) }", COMPILED),
        ("game g[a, b] { move to self[a - k, b + k] for k in 1..=a; take 1..=2 from b }", COMPILED),
        ("game g[a, b] where a != 2 * b + 1 { take any; win if a == b + 7 }", COMPILED),
        ("game k { octal 0.77 }\ngame g[a, b] { take 1..=3; move to k[a] + star(b) if a > b }", COMPILED),
        ("game l[xs: list] { take 1..=2 }\ngame g[a, b] { take 1, 4; move to l[a % 5, b] if a > 3 }", "table"),
        ("game h[a, b] { move to g[a - 1, b], g[a, b - 2] }\ngame g[a, b] { take 3; move to h[a, b] }", COMPILED),
    ] {
        let text = format!(
            "{game}
             print [wins(g[a, b]) for a in 0..30 step 2 for b in 0..30]
             table g[0..50, 0..45]
             table g[40..60 step 3, 70]
             solve g[a, b] + g[2, 4] for a in 20..30 step 2 for b in 10..20"
        );
        agrees_with_plain(&text, method);
    }
}

fn octal_games_agree(codes: impl Iterator<Item = u32>, last: u32) {
    for code in codes {
        agrees_with_plain(&format!("octal 0.{code:03o}\ntable main[0..={last}]"), "using");
    }
}

#[test]
fn some_octal_games_agree_with_plain() {
    octal_games_agree([0o007, 0o106, 0o161, 0o376, 0o600].into_iter().chain((3..0o1000).step_by(73)), 2000);
}

#[test]
#[ignore = "takes minutes"]
fn all_octal_games_agree_with_plain() {
    octal_games_agree(1..0o1000, 3000);
}

#[test]
fn errors_are_those_of_the_plain_engine() {
    for text in [
        "take 1, 1 + 7 / (n - 3000) * 0\ntable main[0..5000]",
        "take 1..=n / 2 + 0 / (n - 700)\nprint sg(main[900])",
        "take digits(n); move to n + 40 if n == 4000\ntable main[0..5000]",
        "game g[a, b] { take 1; move to self[a - 1, b + 0 * 3 ** (a + b - 40)] if a + b > 60 }\ntable g[0..60, 0..60]",
    ] {
        let [fast, plain] = ["auto", "plain"].map(|engine| sgl(&["eval", "-e", text, "--engine", engine], ""));
        assert_eq!((fast.status, &fast.stderr), (3, &plain.stderr), "{text}");
    }
}

#[test]
fn what_play_cannot_reach_is_no_error() {
    for odd_heaps in ["move to 1 / 0 if", "move to n if", "move to endless[n] if", "move to deep(n) if"] {
        let text = format!(
            "game endless {{ move to n + 1 }}
             fn deep(n) = deep(n + 1) - 1
             game g {{ take 2, 4; {odd_heaps} n % 2 == 1 }}
             print sg(g[60_002])"
        );
        assert_eq!(printed(&text.replace("1 / 0", "1 / (n - n)")), json!([1]), "{odd_heaps}");
    }
}

#[test]
fn a_long_cycle_is_shortened() {
    let run = sgl(&["eval", "-e", "move to (n + 1) % 1000\nprint sg(main[0])"], "");
    run.assert_fails(3, "1000 moves");
    assert!(run.stderr.contains("loopy game main") && !run.stderr.contains("main[500]"), "{}", run.stderr);
}

#[test]
fn a_table_is_filled_only_where_it_pays() {
    let notes = |text| sgl(&["eval", "-e", text, "--verbose"], "").stderr;
    assert!(!notes("take 1e6, 3e6\nprint sg(main[1e9])").contains("period"));
    assert!(!notes("move to n / 2, n / 3 if n > 0\nprint sg(main[1e18])").contains("using a table"));
    assert!(notes("take digits(n)\nprint sg(main[300_000])").contains("using a table"));
    assert_eq!(printed("take 1e6, 3e6\nprint sg(main[1e9]), sg(main[1e9 + 1e6])"), json!([0, 1]));
}

#[test]
fn huge_heaps_have_winning_moves() {
    let games = "game kayles { octal 0.77 }\ngame nim { take any }\ngame sub { take 2, 5, 7 }\n";
    for position in ["kayles[1e18]", "kayles[1e18, 1e17 + 5] + sub[1e18]", "nim[1e18, 1e17] + kayles[1e18]"] {
        let solved = json(&format!("{games}solve {position}"), &[]).remove(0);
        let moves = solved["winning_moves"].as_array().unwrap();
        assert!(!moves.is_empty(), "{position}");
        for found in moves {
            let [from, to] = ["from", "to"].map(|field| found[field].as_str().unwrap());
            assert_eq!(printed(&format!("{games}print sg({position} + {from} + {to})")), json!([0]));
        }
    }
    assert_eq!(printed(&format!("{games}print winning_ways(nim[1e18, 1e18 + 1, 1e18 + 2])")), json!([3]));
}

#[test]
fn hopeless_questions_are_refused() {
    for (text, says) in [
        ("take factorials\nprint sg(main[1e18])", "assume"),
        ("take squares\nprint sg(main[1e18])", "guess"),
        ("game w[a, b] { take any from 1..=2 heaps equally }\nprint sg(w[1e6, 1e6])", "too large"),
        ("octal 0.77\nprint winning_moves(main[1e18])", "too many"),
        ("move to self[i] + self[n - 2 - i] for i in 0..n - 1\nprint winning_ways(main[1e18])", "too many"),
        ("take any\nprint moves(main[1e18])", "too many"),
        ("take 1; win if n == 2\nprint sg(main[2])", "not a number"),
    ] {
        sgl(&["eval", "-e", text, "--max-memory", "1G", "--timeout", "60"], "").assert_fails(3, says);
    }
}

#[test]
fn a_remembered_value_stays_assumed() {
    let text = "game a { take 1..=2 }
                game b[xs: list] { move to a[xs[0]] }
                game c { take 1; move to a[n] }
                assume sg(a[n]) == n % 3 for n in 0..100
                print sg(b[500])\nprint sg(b[500])\nprint sg(b[50])
                table c[0..5000]\nprint sg(c[4000])\nprint sg(c[40])";
    let marks: Vec<bool> = json(text, &[])[1..].iter().map(|result| result["assumed"] == true).collect();
    assert_eq!(marks, [true, true, false, true, true, false]);
}
