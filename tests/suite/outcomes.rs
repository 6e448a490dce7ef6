//! Who wins, with failures, cycles and endless graphs, against labels that are raised until nothing changes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{json, sgl};

const ENGINES: [&str; 2] = ["auto", "plain"];

#[derive(Debug)]
struct Vertex {
    singles: Vec<usize>,
    pairs: Vec<[usize; 2]>,
    may_end: bool,
    fails: bool,
}

/// `mischief` in a hundred vertices fail, and as many moves may lead upward.
fn random_graph(rng: &mut Rng, size: usize, mischief: u32, has_pairs: bool) -> Vec<Vertex> {
    let vertex = |at: usize| {
        let target = |rng: &mut Rng| {
            let below = if rng.u32(..100) < mischief { size } else { at };
            rng.usize(..below)
        };
        let singles = (0..rng.usize(..5).min(at)).map(|_| target(rng)).collect();
        let pairs =
            (0..usize::from(has_pairs && at > 0 && rng.u8(..3) == 0)).map(|_| [0; 2].map(|_| rng.usize(..at.min(6))));
        Vertex { singles, pairs: pairs.collect(), may_end: rng.u8(..12) == 0, fails: rng.u32(..200) < mischief }
    };
    (0..size).map(vertex).collect()
}

fn rules(graph: &[Vertex], kind: &str) -> String {
    let column = |field: fn(&Vertex) -> String| graph.iter().map(field).collect::<Vec<_>>().join(", ");
    let split = if kind.is_empty() { "move to self[a] + self[b] for (a, b) in pairs[v]" } else { "" };
    format!(
        "let singles = [{}]\nlet pairs = [{}]\nlet ends = [{}]\nlet divisors = [{}]\n{kind} game g[v] {{
           move to w for w in [-1] + singles[v] if w >= 0 or 1 / divisors[v] == 0\n{split}\nmove to nothing if ends[v]\n}}\n",
        column(|vertex| format!("{:?}", vertex.singles)),
        column(|vertex| format!("{:?}", vertex.pairs)),
        column(|vertex| vertex.may_end.to_string()),
        column(|vertex| u8::from(!vertex.fails).to_string()),
    )
}

/// A sum needs all that play can reach, so it is unknown if that fails or has a cycle.
fn is_sound(graph: &[Vertex], at: usize, line: &mut Vec<usize>) -> bool {
    if graph[at].fails || line.contains(&at) {
        return false;
    }
    line.push(at);
    let is_sound =
        graph[at].singles.iter().chain(graph[at].pairs.iter().flatten()).all(|&to| is_sound(graph, to, line));
    line.pop();
    is_sound
}

fn wins_sum(
    graph: &[Vertex],
    mut sum: Vec<usize>,
    misere: bool,
    known: &mut std::collections::HashMap<Vec<usize>, bool>,
) -> bool {
    sum.sort_unstable();
    if let Some(&wins) = known.get(&sum) {
        return wins;
    }
    let mut options = Vec::new();
    for (index, &at) in sum.iter().enumerate() {
        let Vertex { singles, pairs, may_end, .. } = &graph[at];
        let results = singles.chunks(1).chain(pairs.iter().map(|pair| &pair[..])).chain(may_end.then_some(&[][..]));
        options.extend(results.map(|result| [&sum[..index], &sum[index + 1..], result].concat()));
    }
    let wins = misere && options.is_empty() || options.into_iter().any(|to| !wins_sum(graph, to, misere, known));
    known.insert(sum, wins);
    wins
}

/// `failure` is what a failing option counts as.
fn labels(graph: &[Vertex], misere: bool, failure: impl Fn(usize) -> Option<bool>) -> Vec<Option<bool>> {
    let (mut wins, known) = (vec![None; graph.len()], &mut Default::default());
    for _ in 0..graph.len() {
        for (at, vertex) in graph.iter().enumerate() {
            let mut options: Vec<_> = vertex.singles.iter().map(|&to| wins[to]).collect();
            options.extend(vertex.pairs.iter().map(|pair| {
                let is_sound = pair.iter().all(|&part| is_sound(graph, part, &mut Vec::new()));
                is_sound.then(|| wins_sum(graph, pair.to_vec(), misere, known))
            }));
            options.extend(vertex.may_end.then_some(Some(misere)));
            options.extend(vertex.fails.then(|| failure(at)));
            if options.contains(&Some(false)) || misere && options.is_empty() {
                wins[at] = Some(true);
            } else if !options.contains(&None) {
                wins[at] = Some(false);
            }
        }
    }
    wins
}

fn printed(program: &str, engine: &str) -> Value {
    json(program, &["--engine", engine])[0]["values"][0].clone()
}

#[test]
fn an_error_is_reported_only_if_the_answer_depends_on_it() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let (mischief, has_pairs, misere) = (rng.choice([0, 8, 25]).unwrap(), rng.bool(), rng.bool());
        let graph = random_graph(rng, 24, mischief, has_pairs);
        let expected = labels(&graph, misere, |_| None);
        let (mut known, unknown): (Vec<_>, Vec<_>) = (0..graph.len()).partition(|&at| expected[at].is_some());
        let function = if misere { "misere_wins" } else { "wins" };
        let rules = rules(&graph, "");
        let ask = |vertices: &[usize]| format!("{rules}print [{function}(g[v]) for v in {vertices:?}]\n");
        for engine in ENGINES {
            rng.shuffle(&mut known);
            let answers: Vec<_> = known.iter().map(|&at| expected[at]).collect();
            assert_eq!(printed(&ask(&known), engine), json!(answers), "{}", ask(&known));
        }
        if let Some(at) = rng.choice(unknown) {
            let runs = [(ask(&[at]), "plain"), (ask(&[&known[..], &[at]].concat()), "auto")];
            let [first, later] = runs.map(|(program, engine)| sgl(&["eval", "-e", &program, "--engine", engine], ""));
            assert_eq!((first.status, later.status), (3, 3), "{}", ask(&[at]));
            assert_eq!(
                first.stderr.lines().take(2).collect::<Vec<_>>(),
                later.stderr.lines().take(2).collect::<Vec<_>>()
            );
        }
    }
}

#[test]
fn a_loopy_outcome_is_given_if_no_failing_option_could_change_it() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut graph = random_graph(rng, 30, 70, false);
        let mut failing = rng.usize(..3);
        graph.iter_mut().rev().filter(|vertex| vertex.fails).for_each(|vertex| {
            vertex.fails = failing > 0;
            failing = failing.saturating_sub(1);
        });
        let last = graph.iter().rposition(|vertex| vertex.fails);
        let cases = [None, Some(false), Some(true)];
        let worlds =
            cases.iter().flat_map(|&a| cases.map(|b| labels(&graph, false, |at| if Some(at) == last { a } else { b })));
        let worlds: Vec<_> = worlds.collect();
        let (mut certain, doubtful): (Vec<_>, Vec<_>) =
            (0..graph.len()).partition(|&at| worlds.iter().all(|world| world[at] == worlds[0][at]));
        let rules = rules(&graph, "loopy");
        rng.shuffle(&mut certain);
        let answered = |at: &usize| worlds[0][*at].is_some() || last.is_none();
        let asked: Vec<_> = certain.into_iter().filter(answered).collect();
        let program = format!("{rules}print [[wins(g[v]), draws(g[v])] for v in {asked:?}]");
        let expected: Vec<_> = asked.iter().map(|&at| [worlds[0][at] == Some(true), worlds[0][at].is_none()]).collect();
        assert_eq!(printed(&program, "auto"), json!(expected), "{program}");
        if let Some(at) = rng.choice(doubtful) {
            sgl(&["eval", "-e", &format!("{rules}losing g[{at}..={at}]")], "").assert_fails(3, "zero");
        }
    }
}

/// Long lists of options, long keys, sums and tables.
#[test]
fn outcomes_agree_with_values() {
    for (game, position, clauses) in [
        (
            "game g[n] { move to k if n >= 20_000 for k in 0..20_000 if k % 3 > 0 or k > 2 * n - 20_004; take 1, 2 if n < 20_000 }",
            "g[20_000 + a]",
            "for a in 0..2",
        ),
        (
            "game g[a, b] { move to self[a - k * b, b] if b > 0 for k in 1..=a / b; move to self[b, a] if a < b }",
            "g[300 + a, b]",
            "for a in 0..3 for b in 1..5",
        ),
        (
            "game g[xs: list] { move to remove(xs, i) for i in 0..len(xs) if xs[i] % 3 != i % 3 }",
            "g[[1e17 * (k % 2) + k * a for k in 0..9]]",
            "for a in 1..9",
        ),
        (
            "game g[xs: multiset] { take 1..=3; move to self[xs[..1]] + self[xs[1..]] if len(xs) > 1 }",
            "g[[a, b]]",
            "for a in 0..7 for b in 0..7",
        ),
        (
            "game g[a, b] { take 1, 3 from one heap; move to self[a / 2, 0] + self[0, b / 3] if a + b > 2 }",
            "g[a, b]",
            "for a in 0..12 for b in 0..12",
        ),
        ("game h { take 1..=3 }\ngame g { take 2, 7; move to h[n * 1000] if n % 5 == 0 }", "g[n]", "for n in 0..8"),
    ] {
        let queries = "print [[wins(p), misere_wins(p), winning_moves(p)] for p in ps]
            print [[sg(p) != 0, misere_sg(p) != 0, [q for q in moves(p) if sg(q) == 0]] for p in ps]";
        let results = json(&format!("{game}\nlet ps = [{position} {clauses}]\n{queries}"), &[]);
        assert_eq!(results[0]["values"], results[1]["values"], "{game}");
    }
}

/// Beyond a ceiling a second game has only draws, which decide nothing that the endless game does not.
#[test]
fn an_endless_graph_agrees_with_one_that_is_cut_off() {
    for step in ["isqrt(n) ** 2", "max(upto(triangulars, n))"] {
        let games = format!(
            "loopy game endless {{ move to n - {step}, n + {step} if n > 0 }}
             loopy game cut {{ move to n - {step}, n + {step} if 0 < n < 200_000; move to n if n >= 200_000 }}"
        );
        let claim = "[wins(g[n]), remoteness(g[n])] for n in 0..=60 if not draws(cut[n]) if remoteness(cut[n]) <= 12]";
        let [endless, cut] = ["endless[", "cut["].map(|game| format!("print [{}", claim.replace("g[", game)));
        let results = json(&format!("{games}\n{endless}\n{cut}"), &[]);
        assert_eq!(results[0]["values"], results[1]["values"], "{step}");
        assert!(results[0]["values"][0].as_array().unwrap().len() > 15);
    }
}

#[test]
fn a_draw_is_certain_if_neither_player_can_leave_it_to_advantage() {
    // From 0 the only move is to 1, where the other player can stay in the cycle 2, 2, ... or go up for ever.
    let game =
        "loopy game g { move to 1, 2 if n == 0; move to 2, 3 if n == 1; move to 2 if n == 2; move to n + 1 if n > 2 }";
    assert_eq!(printed(&format!("{game}\nprint draws(g[0])"), "auto"), json!(true));
    let run = sgl(&["eval", "-e", &format!("{game}\nprint wins(g[1])"), "--max-memory", "48M"], "");
    run.assert_fails(3, "g[1]");
}

#[test]
fn a_forgotten_loopy_is_reported_in_an_endless_graph() {
    sgl(&["eval", "-e", "move to n + 1, n - 1 if n > 0\nprint wins(main[9])"], "").assert_fails(3, "cycle");
}

/// Only the first two of these games may share their moves, as the goal matters elsewhere in the others.
#[test]
fn games_that_differ_in_a_goal_agree_with_plain() {
    let mut rng = Rng::with_seed(5);
    for rules in [
        "{ move to w if v != goal for w in edges[v] }",
        "{ move to self[w] for w in edges[v]; move to nothing if goal == v }",
        "{ move to w for w in edges[v] if w != goal }",
        "{ move to w for w in edges[v] if v != goal; move to goal if v % 9 == 0 }",
        "{ move to w for w in edges[v]; win if v == goal }",
        "{ move to w for w in edges[v] if v != goal; move to fixed if v % 9 == 0 }",
        "{ move to w for w in edges[v] with far = v > goal if not far or w % 2 == 0 }",
    ] {
        let edges: Vec<Vec<_>> = (0..300).map(|_| (0..rng.usize(..7)).map(|_| rng.usize(..300)).collect()).collect();
        let program = format!(
            "let edges = {edges:?}\nloopy game walk(goal)[v] {rules}\nloopy game other[v] {{ move to v }}\nlet fixed = other[3]
             print [[[wins(p), draws(p)] for v in 0..300 with p = walk(goal)[v]] for goal in [0, 1, 2, 3, 4, 5, 6, 7, 3, 20, 21]]
             losing walk(goal)[0..300] for goal in 30..36"
        );
        let [auto, plain] = ENGINES.map(|engine| json(&program, &["--engine", engine, "--jobs", "1"]));
        assert_eq!(auto, plain, "{rules}");
    }
}

#[test]
fn a_table_of_a_loopy_game_agrees_with_its_values() {
    for (size, last) in [(23, 23), (40, 40), (40, 31), (40, 9)] {
        let program = format!(
            "loopy game g[a, b] {{ move to self[(a + b) % {size}, b], self[a, (3 * a + b + 1) % {size}] if (a + 2 * b) % 9 != 0 }}
             count g[0..{last}, 0..{last}]
             print [[wins(g[a, b]), draws(g[a, b])] for a in 0..{size} for b in 0..{size}]
             print [[wins(p), draws(p)] for a in 0..{size} for b in 0..{size} with p = g[a, b] + star(1) + star(1)]"
        );
        let results = json(&program, &["--jobs", "1"]);
        assert_eq!(results[1]["values"], results[2]["values"], "{program}");
    }
}

#[test]
fn a_lost_option_is_found_at_the_far_end_of_a_long_range() {
    let games = "game euclid[a, b] { move to self[a - k * b, b] if b > 0 for k in 1..=a / b; move to self[a, b - k * a] if a > 0 for k in 1..=b / a }
        game pair[a, b] { take any from one heap }";
    for engine in ENGINES {
        assert_eq!(
            printed(&format!("{games}\nprint [wins(pair[0, 1e18]), wins(euclid[1e18, 7])]"), engine),
            json!([true, true])
        );
    }
}
