//! Every error and warning, as a user reads it.
//!
//! Each file of `wrong/` holds programs with an empty line between them. A first line `#args ...` gives options.

use crate::support::sgl;

/// What each program prints on standard error, after a check of its exit status.
fn messages(programs: &str, statuses: &[i32]) -> String {
    let mut all = String::new();
    for program in programs.trim_end().split("\n\n") {
        let options = program.lines().next().and_then(|line| line.strip_prefix("#args ")).unwrap_or_default();
        let args: Vec<_> = ["eval", "-"].into_iter().chain(options.split_whitespace()).collect();
        let run = sgl(&args, program);
        assert!(statuses.contains(&run.status) && !run.stderr.is_empty(), "{program}\n{run:#?}");
        all.extend(program.lines().flat_map(|line| ["> ", line, "\n"]));
        all.extend([&run.stderr, "\n"]);
    }
    all
}

#[test]
fn syntax() {
    insta::assert_snapshot!(messages(include_str!("wrong/syntax.txt"), &[2]));
}

#[test]
fn checking() {
    insta::assert_snapshot!(messages(include_str!("wrong/checking.txt"), &[2]));
}

#[test]
fn running() {
    insta::assert_snapshot!(messages(include_str!("wrong/running.txt"), &[1, 3]));
}

#[test]
fn warnings() {
    insta::assert_snapshot!(messages(include_str!("wrong/warnings.txt"), &[0]));
}

#[test]
fn sources_that_do_not_fit_a_list() {
    let deep = format!("print {}1{}", "(".repeat(300), ")".repeat(300));
    let far_to_the_right = format!("print {}oops{}", "1 + ".repeat(20_000), " + 1".repeat(20_000));
    let too_large = " ".repeat(17 << 20);
    let programs = [
        "",
        "print 1 \u{fffd}",
        "print \x1b[0m",
        "take 1 if\n\n\n",
        "\tprint\t\"\x1b[2J\u{202e}\", oops",
        &deep,
        &far_to_the_right,
        &too_large,
    ];
    insta::assert_snapshot!(programs.map(|program| sgl(&["eval", "-"], program).stderr).join("\n"));
}

#[test]
fn numbers_and_games_on_the_command_line() {
    let file =
        crate::support::save("games.game", "game g[a, b] { take any }\ngame m[k, xs: list] { take 1 }\nlet c = 1");
    let solve = |game, stdin| sgl(&["solve", &file.path, "--game", game], stdin);
    let runs = [
        solve("g", "1 two"),
        solve("g", "1 99999999999999999999"),
        solve("g", "1,000"),
        solve("g", "1 2 3"),
        solve("c", "1"),
        solve("m", "1"),
        sgl(&["eval", "-e", "print 1", "--set", "in=3"], ""),
    ];
    insta::assert_snapshot!(runs.map(|run| run.stderr.replace(&file.path, "games.game")).join("\n"));
}

#[test]
fn tables_that_cannot_be_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("out.svg");
    let plot = |program| sgl(&["plot", "-", "-o", picture.to_str().unwrap()], program).stderr;
    let programs = ["print 1", "take 1; table main[0..2, 0..2, 0..2]", "take 1; table main[0..k] for k in 1..99"];
    insta::assert_snapshot!(programs.map(plot).join("\n"));
}

#[test]
fn columns_count_characters() {
    sgl(&["eval", "-"], "let 石子 = 1\nprint 石子 + 错").assert_fails(2, ":2:12]");
}

#[test]
fn every_one_of_thousands_of_warnings_has_its_place() {
    let run = sgl(&["eval", "-"], &format!("{}\nprint 0", "take 1..3;".repeat(5000)));
    assert_eq!(run.status, 0);
    assert!(run.stderr.contains(":1:6]"), "{}", run.stderr);
}

#[test]
fn the_library_words_its_remedies_without_the_commands_flags() {
    let unknown = sgl::Program::parse("take k").unwrap_err();
    assert_eq!(unknown.hint(), Some(r#"define it with `let k = ...`, or pass `Loader::set("k", "...")`"#));
    let unsuited = sgl::Format::Csv.check(&sgl::Program::parse("solve star(1)").unwrap()).unwrap_err();
    assert_eq!(unsuited.hint(), Some("`Format::Json` and `Format::Text` suit every query"));
}
