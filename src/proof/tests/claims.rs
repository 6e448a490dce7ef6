//! Claims that are true, false, or beyond reach.

use super::Bench;

const GAMES: &str = "
game bash(k) { take 1..=k }
game nim[a, b, c] { take any }
game half { take 1..=n / 2 }
game share(k) { take 1..=n / k }
game most { take (n + 1) / 2..=n }
game late { take 1; take 4 if n >= 1e15 }
game later { take 1; take 2 if n >= 1e15 }
game odd_one { take powers(2), 3 * 2 ** 50 }
game sq { take squares }
game up { move to n + 1 }
game even where n % 2 == 0 { take 2 }
game sudden { take 1, 2; win if n == 5 }
game turtles { move to nothing; move to i for i in 0..n; move to self[i] + self[j] for i in 0..n for j in 0..i }
game fib[n, most] { move to self[n - k, 2 * k] for k in 1..=min(n, most) }
fn parity(x) = if x == 0 then 0 else x % 2 xor parity(x / 2)
fn bits(x) = if x == 0 then 0 else 1 + bits(x / 2)
fn halved(x) = if x % 2 == 0 then x / 2 else halved(x / 2)
fn strange(x, k) = if x % k == 0 then x / k else strange(x - x / k - 1, k)
fn nearly(x) = if x == 1e15 then 0 else if x % 2 == 0 then x / 2 else nearly(x / 2)
fn idle(x) = if x % 2 == 0 then x / 2 else idle(if x > 1e15 then x else x / 2)
fn stuck(x) = if x == 1e15 then stuck(x) else x % 2
fn drifting(x) = if x == 0 then 0 else if x == 1e15 then 1 else 1 - drifting(x - 1)
";

#[track_caller]
fn assert_verdicts(claims: &[(&str, &str)]) {
    let verdict = |claim| Bench::summary(&format!("{GAMES}prove {claim}"));
    let wrong: Vec<_> = claims
        .iter()
        .map(|(claim, expected)| (claim, expected, verdict(claim)))
        .filter(|row| *row.1 != row.2)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn true_claims_are_proven() {
    let claims = [
        "sg(bash(k)[n]) == n % (k + 1) for k in 1..=12 for n in 0..",
        "sg(bash(k)[n]) == n % (k + 1) for n in 0.. for k in [5, 2]",
        "sg(bash(2)[n]) == 0 for n in 0.. step 3",
        "wins(bash(2)[a] + bash(2)[b]) == (a % 3 != b % 3) for a in 0.. for b in 0..",
        "sg(nim[a, b, c]) == a xor b xor c for a in 0.. for b in 0.. for c in 0..",
        "sg(k * nim[a, 0, 0] + star(a)) == (if k % 2 == 0 then a else 0) for a in 0.. for k in 0..",
        "misere_wins(bash(3)[n]) == (n % 4 != 1) for n in 0..",
        "(sg(half[n]) == 0) == (n + 1 in powers(2)) for n in 0..",
        "sg(half[2 * n]) == n for n in 0..",
        "sg(half[2 * n + 1]) == sg(half[n]) for n in 0..",
        "sg(half[n]) == halved(n) for n in 0..",
        "sg(share(k)[n]) == strange(n, k) for k in 2..=4 for n in 0..",
        "not wins(half[2 ** k - 1]) for k in 0..",
        "sg(most[n]) == ilog2(n) + 1 for n in 1..",
        "sg(most[2 ** k]) == k + 1 for k in 0..",
        "sg(most[n]) == bits(n) for n in 0..",
        "sg(turtles[n]) == 2 * n + 1 - popcount(n) % 2 for n in 0..",
        "sg(turtles[n]) == 2 * n + 1 - parity(n) for n in 0..",
        "wins(fib[n, n - 1]) == (n not in fibonacci) for n in 1..",
        "not wins(fib[n, n - 1]) for n in fibonacci",
        "wins(sudden[n]) for n in 5..=5",
        "any([sg(bash(4)[m]) == 0 for m in n..n + 5]) for n in 0..",
        "sg(late[n]) == n % 2 for n in 0..1e15",
        "sg(odd_one[n]) == n % 3 for n in 0..3 * 2 ** 50",
        "sg(later[n]) == (if n < 1e15 then n % 2 else [2, 0, 1][(n - 1e15) % 3]) for n in 0..",
        "sg(sq[n]) <= n for n in 0..100",
        "n & -n == 2 ** ctz(n) for n in 1..",
        "a + b == (a xor b) + 2 * (a & b) for a in -5.. for b in a - 9..",
    ];
    assert_verdicts(&claims.map(|claim| (claim, "proven")));
}

#[test]
fn a_counterexample_is_the_first_real_one() {
    assert_verdicts(&[
        ("sg(bash(2)[n]) == 0 for n in 0.. step 4", "n = 4"),
        ("sg(bash(k)[n]) == n % 4 for k in [3, 5, 1] for n in 0..", "k = 5, n = 4"),
        ("sg(bash(k)[n]) == n % 4 for n in 0.. for k in [3, 5, 1]", "n = 2, k = 1"),
        ("sg(late[n]) == n % 2 for n in 0..", "n = 1000000000000000"),
        ("sg(odd_one[n]) == n % 3 for n in 0..", "n = 3377699720527872"),
        ("a + b < 1e12 and a < 3 for a in 0.. for b in 0..", "a = 0, b = 1000000000000"),
        ("2 ** k < 1e15 for k in 3..", "k = 50"),
        ("sg(sq[n]) <= 2 for n in 0..", "n = 25"),
    ]);
}

#[test]
fn what_is_not_settled_has_a_reason() {
    assert_verdicts(&[
        ("sg(sq[n]) <= n for n in 0..", "automata cannot express `squares`: squares"),
        ("1 + n * n >= n for n in 0..", "automata cannot express a product of two variables: n * n"),
        (
            "len(divisors(n)) > 0 for n in 1..",
            "automata cannot express a sum over a list whose length varies: divisors(n)",
        ),
        ("sg(up[n]) == n % 2 for n in 0..", "play may not end"),
        ("sg(even[n]) <= 1 for n in 0..", "the claim is undefined"),
        ("sg(sudden[n]) <= 2 for n in 0..", "the claim is undefined"),
        ("ctz(1e15 - n) >= 0 for n in 0..", "the claim is undefined"),
        ("sg(late[n]) <= 2 for n in 0..", "the pattern of the small positions fails at [1000000000000000]"),
        ("n % 3 != 5 or n < 0 for n in 0.. if n / 1000000007 > 1", "the limit on the work for a proof was reached"),
        ("n < 0 for n in 0.. if n + n == 1", "the clauses have no binding"),
        ("n / 4 < 2 ** 62 for n in 0..", "the claim is false, but first for a number beyond 64 bits"),
        ("sg(half[n]) <= n for n in 0..", "the values are proven only as a recurrence, which does not show this claim"),
        ("sg(half[n]) == nearly(n) for n in 0..", "automata cannot express the recursive function `nearly`: nearly(n)"),
        ("sg(half[n]) == idle(n) for n in 0..", "automata cannot express the recursive function `idle`: idle(n)"),
        ("stuck(n) == n % 2 for n in 0..", "automata cannot express the recursive function `stuck`: stuck(n)"),
        ("drifting(n) == n % 2 for n in 0..", "automata cannot express the recursive function `drifting`: drifting(n)"),
    ]);
}
