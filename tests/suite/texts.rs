//! Text as a value and as a coordinate.

use serde_json::json as value;

use crate::support::{json, sgl};

#[test]
fn a_text_acts_as_a_list_of_its_characters() {
    let claims = [
        r#"len("石é😀") == 3 and "石é😀"[-1] == "😀" and "石é😀"[1..] == "é😀""#,
        r#"2 * "ab" + "c" == "ababc" and 0 * "ab" == "" and reversed("aé") == "éa""#,
        r#"replace("abc", 1, "X") == "aXc" and remove("abc", 0) == "bc" and [c for c in "ab"] == ["a", "b"]"#,
        r#""" < "a" < "ab" < "b" and "bc" in "abcd" and "bd" not in "abcd" and "b" in ["a", "b"]"#,
        r#"join([1, [2, 3], "x"], "-") == "1-2 3-x" and join(1..=3) == "123""#,
        r#"chars("a" + "石") == [97, 30707] and number("-12") == -12 and sorted(["b", "a"]) == ["a", "b"]"#,
    ];
    for claim in claims {
        assert_eq!(json(&format!("print {claim}"), &[])[0]["values"], value!([true]), "{claim}");
    }
}

#[test]
fn misuse_of_a_text_is_an_error() {
    for (text, status) in [(r#""a" < 1"#, 2), (r#""ab"[2]"#, 3), (r#"number("1x")"#, 3), (r#"1e18 * "ab""#, 3)] {
        let run = sgl(&["eval", "-e", &format!("print {text}")], "");
        assert!(run.status == status && run.stdout.is_empty(), "{text}: {run:#?}");
    }
}

#[test]
fn a_game_on_text_equals_the_same_game_on_heaps() {
    let games = r#"game row[s: text] { move to s[..i] + "--" + s[i + 2..] for i in 0..len(s) if s[i..i + 2] == "++" }
        game heap { octal 0.07 }"#;
    let claim = r#"sg(row[a * "+" + "-" + b * "+", 3 * "+"]) == sg(heap[a, b, 3]) for a in 0..8 for b in 0..8"#;
    for engine in ["auto", "plain"] {
        assert_eq!(json(&format!("{games}\ncheck {claim}"), &["--engine", engine])[0]["cases"], 64);
    }
}

#[test]
fn a_printed_position_with_text_is_valid_input() {
    let game = "game g[s: text] { move to s[1..] if s != \"\" }";
    let printed = json(&format!(r#"{game}; print g["a\"b\\\n,]"]"#), &[]).remove(0);
    let again = json(&format!("{game}; print coords({})", printed["values"][0].as_str().unwrap()), &[]);
    assert_eq!(again[0]["values"], value!([["a\"b\\\n,]"]]));
}
