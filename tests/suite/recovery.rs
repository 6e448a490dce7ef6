//! Loading goes on after an error, and reports each mistake once.

use sgl::{Loader, Program, Source};

use crate::support::{save, sgl};

/// Takes a program with `@` before each mistake, and checks that the errors are at just those places, in order.
#[track_caller]
fn assert_marks(marked: &str) {
    let mut places = Vec::new();
    for (line, text) in (1..).zip(marked.lines()) {
        let columns = text.match_indices('@').enumerate().map(|(earlier, (offset, _))| offset - earlier + 1);
        places.extend(columns.map(|column| format!("<text>:{line}:{column}")));
    }
    let first = Program::parse(&marked.replace('@', "")).expect_err(marked);
    let errors: Vec<String> = [&first].into_iter().chain(first.others()).map(ToString::to_string).collect();
    let found: Vec<&str> = errors.iter().map(|error| error.split_once(": ").unwrap().0).collect();
    assert_eq!(found, places, "{marked}\n{errors:#?}");
}

#[test]
fn errors_of_all_statements_come_in_the_order_of_their_places() {
    assert_marks("print @a\nlet b = c + @d\ntake @0\nfn f(x) = @y\nlet c = -@true\ntake 1 if @n\nsolve @3");
    assert_marks("game g { take @a; move to @b; let c = @d; win if @e }\ngame h where @1 = @f");
    assert_marks("move to n - 1 if @wins(main[0]) and @asks(1)\nfn asks(k) = wins(star(k))\nprint @x");
    assert_marks("loopy game g { move to n }\n@misere solve g[1]\nprint @x, @misere_sg(g[2])");
}

#[test]
fn independent_parts_of_an_expression_each_have_their_error() {
    assert_marks("print @a + @b, [@c, @d], if @e then @f else @g, @h..@i step @0, @true - @[1]");
    assert_marks("print @f(@a, @b), @gcd(@c), @xs[@i], @[1][@j, @k], @2(@m)");
    assert_marks("game g(k)[a, b] { take @0, @-1, @x from @c }\nsolve @g(@y, @z = 1)[@w]");
    assert_marks("take 1\ncount @-1 of main[@a] mod @0\nperiod @main[1] up to @b");
}

#[test]
fn what_failed_causes_no_further_error() {
    assert_marks("let a = @oops\nprint a + 1, a[0], a + true, -a, not a, [x for (x, _) in a]\nsolve a");
    assert_marks("fn f(x) = x - @true\nprint len(f(1))\ncheck f(2)");
    assert_marks("let a = b + b\nlet b = @a + a\nprint a, b");
    assert_marks("fn f(a) = a\nfn @f(a, b) = @c\nprint f(1), f(1, 2)");
    assert_marks("let g = 1\ngame @g { take 1 }\nprint g\nperiod g\nassume sg(g[n]) == 0 for n in 0..3");
    assert_marks("table @wythof[0..9 step 2, 3]\nperiod @mian\nprint @chrs(\"a\"), @ys[..2]");
    assert_marks("assume sg(@g[n]) == 0 for n in 0..3");
    assert_marks("game g[a, b] { move to @self[a, b] - 1 }\nprint 1 @!= 2 != 3 != 4, 1 @< true < 2");
    assert_marks("game g(limit) { take limit }\nsolve g(@limt = 1)[3]");
    assert_marks("take 1 @or 2\noctal @1.7");
}

#[test]
fn a_clause_that_failed_still_binds_its_variables() {
    assert_marks("print [x + y + z for x in @oops for y in @5 with z = @w]");
    assert_marks("take a, b for @(a, b) in 1..=3");
    assert_marks("fn f(n) = a + b with (a, b) = @oops");
}

#[test]
fn each_top_level_statement_may_have_a_syntax_error() {
    assert_marks(
        "@tabel main # 石\nprint 2 @^ 3\nlet a =\n  count + 1\ngame g {\n  take 1 @2\n  take 3\n}\nprint @9z, oops",
    );
    assert_marks("print 1 @1\nprint 1,\n  k\n  for k in 1..9 step\n  two\nprint 2 @2");
}

#[test]
fn an_unmatched_bracket_is_the_only_error() {
    assert_marks("game g\n  take 1\n@}\nprint 1 1");
    assert_marks("print @(1\nprint 2 2");
}

#[test]
fn a_setting_is_unused_only_in_a_program_without_errors() {
    let load = |text| Loader::new().source(Source::new("", text)).set("j", "1").set("k", "2").load().unwrap_err();
    assert_eq!(load("print oops").others().len(), 0);
    assert_eq!(load("print 1").others().len(), 1);
}

#[test]
fn every_command_prints_all_the_errors() {
    let file = save("two.game", "take a\ntake b\nsolve main[1]");
    for command in ["eval", "check", "solve", "play", "repl"] {
        let run = sgl(&[command, &file.path], "");
        run.assert_fails(2, "unknown name `a`");
        run.assert_fails(2, "unknown name `b`");
    }
    assert_eq!(sgl(&["repl"], "print a + b\n").stderr.matches("unknown name").count(), 2);
}

#[test]
fn thousands_of_errors_are_counted_and_the_first_are_shown() {
    let program: String = (0..10_000).map(|line| format!("let constant{line} = unknown{line}\n")).collect();
    let run = sgl(&["eval", "-"], &program);
    run.assert_fails(2, "unknown name `unknown19`");
    assert_eq!(run.stderr.matches("error:").count(), 20);
    assert!(run.stderr.ends_with("and 9980 more errors\n"), "{}", run.stderr);
}
