//! The range of all the 64-bit numbers, whose length is the one that does not fit in 64 bits.

use serde_json::{Value, json};

use crate::support::{json, sgl};

const WHOLE: &str = "let top = 9223372036854775807; let bottom = -top - 1; let r = bottom..=top\n";

fn results(queries: &str) -> Vec<Value> {
    json(&format!("{WHOLE}{queries}"), &[])
}

fn printed(items: &str) -> Value {
    results(&format!("print {items}"))[0]["values"].clone()
}

#[test]
fn it_has_both_its_ends() {
    assert_eq!(printed("top in r, bottom in r, min(r), max(r)"), json!([true, true, i64::MIN, i64::MAX]));
    assert_eq!(printed("r[0], r[top], r[-1], r[bottom]"), json!([i64::MIN, -1, i64::MAX, 0]));
    assert_eq!(printed("max(upto(r, top)), max(upto(bottom.., top))"), json!([i64::MAX, i64::MAX]));
    assert_eq!(printed("r, any(x > bottom for x in r)"), json!([format!("{}..={}", i64::MIN, i64::MAX), true]));
}

#[test]
fn slices_count_from_its_true_end() {
    assert_eq!(printed("r[-2..], r[..1]"), json!([[i64::MAX - 1, i64::MAX], [i64::MIN]]));
    assert_eq!(printed("r[0..] == r, r[..=-1] == r, r[..-1] == bottom..top"), json!([true, true, true]));
}

#[test]
fn it_differs_from_the_range_that_lacks_its_last_member() {
    assert_eq!(printed("r == bottom..top, r > bottom..top, len({r, bottom..top, r})"), json!([false, true, 2]));
    let remembering = "fn end(xs, k) = if k == 0 then xs[-1] else end(xs, k - 1)\nprint end(bottom..top, 1), end(r, 1)";
    assert_eq!(results(remembering)[0]["values"], json!([i64::MAX - 1, i64::MAX]));
}

#[test]
fn rules_see_its_last_member_on_every_engine() {
    let program = format!("{WHOLE}take 1 if top - n % 2 in r\nprint sg(main[3000]), sg(main[3001])");
    assert_eq!(json(&program, &[])[0]["values"], json!([0, 1]));
    assert_eq!(json(&program, &["--engine", "plain"])[0]["values"], json!([0, 1]));
}

#[test]
fn a_count_over_it_has_every_heap() {
    // The heaps are 0 to 2 ** 63 - 1, and the even ones lose.
    let count = &results("take 1\ncount main[r]")[0];
    assert_eq!(count["total"], (1_u64 << 63).to_string());
    assert_eq!(count["losing"], (1_u64 << 62).to_string());
}

#[test]
fn what_it_is_too_long_for_is_an_error() {
    let run = |query| sgl(&["eval", "-"], &format!("{WHOLE}take 1\n{query}"));
    run("print len(r)").assert_fails(3, "overflow");
    run("print [a for (a, b) in [r]]").assert_fails(3, "the list has 18446744073709551616 elements");
    for query in ["table main[r]", "print sorted(r)", "print r + r", "print 2 * r", "solve main[r]"] {
        run(query).assert_fails(3, "memory limit");
    }
}
