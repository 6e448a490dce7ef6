//! The kinds of value, and what to say when one is not the kind that is wanted.

/// A set of kinds of value.
pub(crate) type Kinds = u8;
pub(crate) const NUMBER: Kinds = 1;
pub(crate) const TRUTH: Kinds = 2;
pub(crate) const LIST: Kinds = 4;
pub(crate) const SEQUENCE: Kinds = 8;
pub(crate) const POSITION: Kinds = 16;
pub(crate) const ANYTHING: Kinds = 31;

pub(crate) fn describe(kinds: Kinds) -> String {
    let names = [
        (NUMBER, "a number"),
        (TRUTH, "a truth value"),
        (LIST, "a list"),
        (SEQUENCE, "an endless sequence"),
        (POSITION, "a position"),
    ];
    names.iter().filter(|name| kinds & name.0 != 0).map(|name| name.1).collect::<Vec<_>>().join(" or ")
}

/// The message and the hint for a wrong kind of value, before running and during it alike.
pub(crate) fn mismatch(wanted: Kinds, found: Kinds) -> (String, Option<&'static str>) {
    let hint = match found {
        NUMBER if wanted == TRUTH => Some("a number is not a condition; compare it, as in `n % 2 != 0`"),
        TRUTH if wanted & NUMBER != 0 => Some("a truth value is not a number; write `if c then 1 else 0`"),
        SEQUENCE if wanted & LIST != 0 => Some("cut it off with `upto(S, n)`"),
        NUMBER if wanted & LIST != 0 => Some("for the numbers below `n`, write `0..n`"),
        NUMBER | LIST if wanted == POSITION => Some("name the game, as in `main[10]`"),
        POSITION if wanted & NUMBER != 0 => Some("its value is `sg(p)`, and its coordinates are `coords(p)`"),
        POSITION if wanted == TRUTH => Some("write `wins(p)` to ask whether the player to move wins"),
        _ => None,
    };
    (format!("expected {}, found {}", describe(wanted), describe(found)), hint)
}
