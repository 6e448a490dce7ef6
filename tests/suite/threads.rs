//! Long loops give the same output, errors and status on any number of threads.

use fastrand::Rng;

use crate::support::sgl;

const DEFINITIONS: &str = "
game nim { take any }
game sub(k) { take 1, k, k + 3 }
game powers { take squares }
fn slow(n) = sum(k * n % 7 for k in 0..300)
fn chain(n) = if n == 0 then 0 else chain(n - 1) + 1
";

#[track_caller]
fn assert_same(queries: &str, args: &[&str]) -> String {
    let text = format!("{DEFINITIONS}{queries}");
    let run = |jobs| {
        let run = sgl(&[&["eval", "-e", &text, "--jobs", jobs], args].concat(), "");
        format!("{}\n{}{}", run.status, run.stdout, run.stderr)
    };
    let alone = run("1");
    for jobs in ["2", "5"] {
        let shared = run(jobs);
        assert!(shared == alone, "{queries} on {jobs} threads:\n{shared:.900}\nand on one:\n{alone:.900}");
    }
    alone
}

#[test]
fn a_long_loop_ends_at_its_first_counterexample_or_error() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..12 {
        let [a, b, c] = [(); 3].map(|()| rng.u32(0..9000));
        let clauses = rng.choice([
            "for n in 0..6000",
            "for k in 0..3 for j in 0..2000 with n = 2000 * k + j",
            "for (k, n) in [(1, 6000 - j) for j in 0..6000] if n % 3 != k",
        ]);
        let clauses = clauses.unwrap();
        let number = format!("slow(n) + sg(nim[n, 5]) + 0 / (n - {a})");
        assert_same(&format!("check {number} >= 0 and n != {b} and n != {c} {clauses}\nprint {number} {clauses}"), &[]);
    }
}

#[test]
fn loops_that_ask_the_engine_give_the_same() {
    for queries in [
        "check sg(powers[n]) < 70 for n in 0..30_000",
        "check sg(sub(k)[n]) < 4 for k in 2..300 for n in 0..300",
        "print k, sg(sub(k)[5000]) for k in 2..400",
        "print n for n in 0..20_000 if slow(n) % 5 == 0 and wins(powers[n / 9])",
        "print a + b for a in 0..20 for b in 0..(if a == 17 then 40_000 else 2) if slow(b % 2) >= 0 or a < 0",
        "assume sg(nim[n]) == n + 0 * slow(n) for n in 0..5000; print sg(nim[4999]); print sg(nim[5000])",
        "check chain(n) == n for n in 0..1_100_000; print chain(1_100_000)",
    ] {
        assert_same(queries, &["--format", "json"]);
    }
}

#[test]
fn folds_give_the_same_value_or_error() {
    let rng = &mut Rng::with_seed(2);
    for fold in ["sum", "nimsum", "len", "min", "max", "any", "all"] {
        for _ in 0..4 {
            let [a, b] = [(); 2].map(|()| rng.u32(0..9000));
            let odd_one = rng.choice(["1 / 0", "[1]", "2 ** 62 - 1 + 2 ** 62", "-5", "n"]).unwrap();
            let term = format!("(if n == {a} then {odd_one} else if n == {a} + 1 then -(2 ** 62) else slow(n) + n)");
            let item = match fold {
                "any" => format!("{term} == -1 or n == {b}"),
                "all" => format!("{term} != -1 and n != {b}"),
                _ => term,
            };
            let clauses = rng.choice(["for n in 0..6000", "for k in 0..6 for n in 1000 * k..1000 * k + 999 if n != 7"]);
            assert_same(&format!("print 1, {fold}({item} {}), {fold}({item} for n in 0..0)", clauses.unwrap()), &[]);
        }
    }
    assert_same("print sum(n for n in 0..1e6), len(n for n in 0..1e6 if wins(powers[n]))", &[]);
}

#[test]
fn an_endless_round_neither_hides_nor_delays_what_comes_before_it() {
    let claim = "check all(b >= 0 for b in 0..10 ** a) and a != 4 for a in";
    assert!(assert_same(&format!("{claim} [6, 6, 4, 18, 18, 18]"), &[]).contains("case 3"));
    let stopped = assert_same(&format!("{claim} [0, 5, 1, 17, 18, 2, 4]"), &["--timeout", "1"]);
    assert!(stopped.contains("first 3 cases") && stopped.contains("a = 17"), "{stopped}");
}
