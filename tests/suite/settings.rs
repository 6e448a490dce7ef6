//! What a run asks of the command line, and what it warns about.

use crate::support::{save, sgl};

#[test]
fn only_the_queries_that_run_need_their_names() {
    let file = save("g.game", "game g { take 1..=2 }\ngame h { take k }\nlet size = m\nprint sg(g[size])");
    assert_eq!(sgl(&["eval", &file.path, "--set", "m=4"], "").stdout, "1\n");
    assert_eq!(sgl(&["eval", &file.path, "-e", "print sg(g[5])"], "").stdout, "2\n");
    sgl(&["eval", &file.path], "").assert_fails(2, "`m`");
    sgl(&["eval", &file.path, "-e", "print sg(h[5])"], "").assert_fails(2, "`k`");
    sgl(&["check", &file.path, "--set", "m=4"], "").assert_fails(2, "`k`");
}

#[test]
fn a_setting_may_be_for_a_query_that_does_not_run() {
    let file = save("g.game", "take 1..=2\nprint sg(main[m])");
    assert_eq!(sgl(&["eval", &file.path, "-e", "print sg(main[5])", "--set", "m=4"], "").stdout, "2\n");
    sgl(&["eval", &file.path, "--set", "m=4", "--set", "z=1"], "").assert_fails(2, "`z`");
}

#[test]
fn an_ordering_where_gets_a_warning_only_if_a_move_can_break_it() {
    let warnings = |rule| sgl(&["check", "-"], &format!("game g[a, b] where a <= b {{ {rule} }}")).stderr;
    assert!(warnings("take any from one heap").contains("warning"));
    for rule in ["take any from a", "take 1 from both heaps equally", "move to self[b % a, a] if a > 0"] {
        assert!(!warnings(rule).contains("warning"), "{rule}");
    }
}

#[test]
fn solve_does_not_count_a_family_as_a_game() {
    let file = save("g.game", "game g { take 1 }\ngame doubled = g[2 * n]");
    assert_eq!(sgl(&["solve", &file.path, "3", "--format", "plain"], "").stdout, "first\n");
}

#[test]
fn a_tilde_gets_a_hint() {
    sgl(&["eval", "-e", "print 5 & ~3"], "").assert_fails(2, "-1");
}
