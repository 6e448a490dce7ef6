//! Plain output, and the indices of b-files.

use crate::support::{Run, sgl};

fn plain(text: &str) -> Run {
    sgl(&["eval", "-e", text, "--format", "plain"], "")
}

fn bfile(text: &str, extra_args: &[&str]) -> Run {
    sgl(&[&["eval", "-e", text, "--format", "bfile"], extra_args].concat(), "")
}

#[test]
fn each_query_writes_its_values_and_nothing_else() {
    let games = "game g { take 1..=2 }; game pair[a, b] where a >= b { take 1 from b }; loopy game idle { move to n }";
    let written = [
        (r#"print n, [[1, 2], []], "a\tb", true for n in 0..2"#, "0 1 2 a\tb true\n1 1 2 a\tb true\n"),
        ("print []", "\n"),
        ("table g[0..5]", "0 1 2 0 1\n"),
        ("table pair[0..2, 0..2]", "0 .\n0 1\n"),
        ("losing g[0..7]", "0 3 6\n"),
        ("losing pair[0..2, 0..2]", "0 0\n1 0\n"),
        ("solve g[1]; solve g[3]; solve idle[0]", "first\nsecond\ndraw\n"),
        ("count g[0..7]", "3 4 7\n"),
        ("check wins(g[1])", ""),
    ];
    for (query, expected) in written {
        let run = plain(&format!("{games}\n{query}"));
        assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, expected, ""), "{query}");
    }
}

#[test]
fn failures_and_assumptions_go_to_standard_error() {
    let failed = plain("check n < 3 for n in 0..9");
    failed.assert_fails(1, "n = 3");
    assert_eq!(failed.stdout, "");
    let assumed = plain("take 1; assume sg(main[n]) == n % 2 for n in 0..9; print sg(main[n]) for n in 1e18..1e18 + 2");
    assert_eq!((assumed.stdout.as_str(), assumed.stderr.matches("results are assumed").count()), ("0\n1\n", 1));
}

#[test]
fn solve_takes_plain_output_and_misere_play() {
    let solve =
        |extra: &[&str]| sgl(&[&["solve", "examples/nim.game", "--format", "plain"], extra].concat(), "1 1\n1\n");
    assert_eq!(solve(&[]).stdout, "second\nfirst\n");
    assert_eq!(solve(&["--misere"]).stdout, "first\nsecond\n");
}

#[test]
fn a_b_file_takes_an_offset_and_an_order() {
    let array = "game g[a, b] = star(10 * a + b); table g[0..2, 0..2]";
    assert_eq!(bfile(array, &[]).stdout, "0 0\n1 1\n2 10\n");
    assert_eq!(bfile(array, &["--order", "antidiagonals-up", "--offset", "-1"]).stdout, "-1 0\n0 10\n1 1\n");
    assert_eq!(bfile("print [7, 8]", &["--offset", "0"]).stdout, "0 7\n1 8\n");
    sgl(&["eval", "-e", "print [7]", "--offset", "0"], "").assert_fails(2, "--format bfile");
}

#[test]
fn doubtful_indices_get_a_warning() {
    let triangle = "game g[a, b] where b <= a = star(10 * a + b); table g[0..2, 0..2]";
    let by_rows = bfile(triangle, &["--order", "rows"]);
    assert_eq!((by_rows.stdout.as_str(), by_rows.stderr.as_str()), ("0 0\n1 10\n2 11\n", ""));
    bfile(triangle, &[]).assert_fails(0, "closed up");
    bfile("print [1]; print [2]", &[]).assert_fails(0, "start again");
    assert_eq!(bfile("take 1; table main[0..3]; table main[3..5]", &[]).stderr, "");
}
