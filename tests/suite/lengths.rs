//! `remoteness` and `suspense`, against play that is cut off after a number of moves.

use fastrand::Rng;
use serde_json::json;

use crate::support::{json, sgl};

type Graph = Vec<Vec<usize>>;

fn random_graph(rng: &mut Rng, size: usize, has_cycles: bool) -> Graph {
    let options = |vertex| {
        let below = if has_cycles { size } else { vertex };
        (0..rng.usize(0..4).min(below)).map(|_| rng.usize(0..below)).collect()
    };
    (0..size).map(options).collect()
}

/// Whether the player to move can force the outcome within `moves`: a win if that is odd, and a loss for all play if even.
fn ends_within(graph: &Graph, vertex: usize, moves: usize) -> bool {
    let mut options = graph[vertex].iter();
    match moves {
        0 => options.len() == 0,
        _ if moves % 2 == 1 => options.any(|&option| ends_within(graph, option, moves - 1)),
        _ => options.all(|&option| ends_within(graph, option, moves - 1)),
    }
}

fn remoteness(graph: &Graph, vertex: usize) -> Option<usize> {
    (0..=graph.len()).find(|&moves| ends_within(graph, vertex, moves))
}

/// For two tokens on a graph without cycles.
fn length_of_pair(graph: &Graph, [a, b]: [usize; 2], winner_hurries: bool) -> usize {
    let options = graph[a].iter().map(|&a| [a, b]).chain(graph[b].iter().map(|&b| [a, b]));
    let lengths = options.map(|option| 1 + length_of_pair(graph, option, winner_hurries));
    let (winning, losing): (Vec<_>, Vec<_>) = lengths.partition(|length| length % 2 == 1);
    let (lengths, hurries) = if winning.is_empty() { (losing, !winner_hurries) } else { (winning, winner_hurries) };
    let lengths = lengths.into_iter();
    if hurries { lengths.min() } else { lengths.max() }.unwrap_or(0)
}

fn rules(graph: &Graph) -> String {
    format!("let edges = {graph:?}\nloopy game token[v] {{ move to w for w in edges[v] }}\n")
}

#[test]
fn both_lengths_of_a_sum_match_a_search_of_all_play() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..20 {
        let graph = random_graph(&mut rng, 7, false);
        let query = "print [[remoteness(p), suspense(p)] for a in 0..7 for b in 0..7 with p = token[a] + token[b]]";
        let pairs = (0..7).flat_map(|a| (0..7).map(move |b| [a, b]));
        let expected: Vec<_> =
            pairs.map(|at| [true, false].map(|hurries| length_of_pair(&graph, at, hurries))).collect();
        for engine in ["auto", "plain"] {
            let results = json(&(rules(&graph) + query), &["--engine", engine]);
            assert_eq!(results[0]["values"], json!([expected]), "{graph:?}");
        }
    }
}

#[test]
fn remoteness_with_cycles_is_the_first_number_of_moves_that_decides() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..40 {
        let graph = random_graph(&mut rng, 9, true);
        let query = "print [if draws(token[v]) then -1 else remoteness(token[v]) for v in 0..9]";
        let expected: Vec<_> = (0..9).map(|v| remoteness(&graph, v).map_or(-1, |moves| moves as i64)).collect();
        assert_eq!(json(&(rules(&graph) + query), &[])[0]["values"], json!([expected]), "{graph:?}");
    }
}

#[test]
fn endless_play_has_no_length() {
    // 1 and 2 lead to each other. From 3 the winner can go round 3, 4, 3 as often as they like.
    let rules = rules(&vec![vec![], vec![2], vec![1], vec![0, 4], vec![3]]);
    let run = |query: &str| sgl(&["eval", "-e", &(rules.clone() + query)], "");
    run("print remoteness(token[1])").assert_fails(3, "token[1]");
    run("print suspense(token[3])").assert_fails(3, "for ever");
    assert_eq!(run("print remoteness(token[3]), remoteness(token[4])").stdout, "1 2\n");
}

#[test]
fn a_win_at_once_takes_one_move() {
    let program = "take 1\nwin if n == 5\nprint [[remoteness(main[n]), suspense(main[n])] for n in 4..=6]";
    assert_eq!(json(program, &[])[0]["values"], json!([[[4, 4], [1, 1], [2, 2]]]));
}
