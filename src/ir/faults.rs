//! The breaches of the language's rules that the checker finds where the text shows them, and evaluation elsewhere.

use super::kinds::{Kinds, LIST, NUMBER, POSITION, SEQUENCE, TEXT, TRUTH, describe};
use crate::base::operations::Operator;
use crate::base::problem::{ErrorKind, Fault, Naming, Wording, counted};

const TRUTH_IS_NO_NUMBER: &str = "a truth value is not a number; write `if c then 1 else 0`";
const LOOPY_TARGETS: &str = "its moves lead to single positions of loopy games, or to `nothing`";

/// By itself this is an error at run time. The checker wraps it in a fault of its own.
#[derive(Debug)]
pub(crate) enum Misuse {
    WrongKind { wanted: Kinds, found: Kinds },
    CannotCompare { left: Kinds, right: Kinds },
    CannotCombine { operator: Operator, left: Kinds, right: Kinds },
    TooManyHeaps { wanted: i64, heaps: usize },
    NotACodeDigit(i64),
    DigitBeforePoint(i64),
    LoopyMovesToSum,
    MixesLoopy { game: String, is_loopy: bool, target: String },
    NotForMisere { game: String, is_loopy: bool },
}

/// The numbers that a query takes beside its position.
#[derive(Debug, Clone, Copy)]
pub(crate) enum QueryNumber {
    ChosenCells,
    Modulus,
    LastHeap,
}

impl QueryNumber {
    pub(crate) fn least(self) -> i64 {
        if matches!(self, Self::Modulus) { 1 } else { 0 }
    }

    pub(crate) fn requirement(self) -> String {
        let name = match self {
            Self::ChosenCells => "the number of cells to choose",
            Self::Modulus => "a modulus",
            Self::LastHeap => "the last heap",
        };
        format!("{name} must be {} or more", self.least())
    }
}

impl Misuse {
    /// What is wrong with a digit of a code, if anything. Place 0 is before the point.
    pub(crate) fn of_code_digit(base: i64, place: usize, digit: i64) -> Option<Self> {
        if !(0..base).contains(&digit) {
            return Some(Self::NotACodeDigit(digit));
        }
        (place == 0 && digit & 3 != 0).then_some(Self::DigitBeforePoint(digit))
    }
}

impl Fault for Misuse {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Runtime
    }

    fn wording(&self, _: Naming) -> Wording {
        match *self {
            Self::WrongKind { wanted, found } => {
                Wording::new(format!("expected {}, found {}", describe(wanted), describe(found)))
                    .maybe_hint(conversion(wanted, found))
            }
            Self::CannotCompare { left, right } => {
                Wording::new(format!("cannot compare {} with {}", describe(left), describe(right)))
                    .hint("both sides must be of one kind")
            }
            Self::CannotCombine { operator, left, right } => {
                let symbol = operator.symbol();
                Wording::new(format!("cannot use `{symbol}` between {} and {}", describe(left), describe(right)))
                    .hint(use_of(operator, left | right))
            }
            Self::TooManyHeaps { wanted, heaps } => {
                let heaps = counted(heaps, "heap");
                Wording::new(format!("this takes from {wanted} heaps, but a position of this game has {heaps}")).hint(
                    "a move that touches several heaps needs them in one position: \
                     write `game g[a, b]` or `game g[xs: multiset]`",
                )
            }
            Self::NotACodeDigit(digit) => Wording::new(format!("{digit} is not a digit of this code"))
                .hint("`octal` digits are 0 to 7, and `hexadecimal` digits 0 to 15"),
            Self::DigitBeforePoint(digit) => Wording::new(format!("the digit before the point cannot be {digit}"))
                .hint("a move that takes nothing must leave 2 heaps or more, so the digit is a multiple of 4"),
            Self::LoopyMovesToSum => Wording::new("a move in a loopy game cannot lead to a sum").hint(LOOPY_TARGETS),
            Self::MixesLoopy { ref game, is_loopy: true, ref target } => {
                Wording::new(format!("the loopy game `{game}` moves to `{target}`, which is not loopy"))
                    .hint(LOOPY_TARGETS)
            }
            Self::MixesLoopy { ref game, is_loopy: false, ref target } => {
                Wording::new(format!("`{game}` moves to the loopy game `{target}`"))
                    .hint(format!("only a loopy game may do that: write `loopy game {game}`"))
            }
            Self::NotForMisere { ref game, is_loopy: true } => {
                Wording::new(format!("misère play is not defined for the loopy game `{game}`"))
                    .hint("ask without `misere`")
            }
            Self::NotForMisere { ref game, is_loopy: false } => {
                Wording::new(format!("misère play is not defined for `{game}`, which has a `win if`"))
                    .hint("`win if` already says who wins, so ask without `misere`")
            }
        }
    }
}

/// How to get the wanted kind from the one that was found.
fn conversion(wanted: Kinds, found: Kinds) -> Option<&'static str> {
    Some(match found {
        NUMBER if wanted == TRUTH => "a number is not a condition; compare it, as in `n % 2 != 0`",
        TRUTH if wanted & NUMBER != 0 => TRUTH_IS_NO_NUMBER,
        SEQUENCE if wanted & LIST != 0 => "cut it off with `upto(S, n)`",
        TEXT if wanted & NUMBER != 0 => "`number(s)` is the number that a text spells, and `chars(s)` its code points",
        TEXT if wanted & LIST != 0 => "the list of its characters is `[c for c in s]`",
        NUMBER | LIST if wanted == TEXT => "`join(xs)` makes a text of a list's elements",
        NUMBER if wanted & LIST != 0 => "for the numbers below `n`, write `0..n`",
        NUMBER | LIST if wanted == POSITION => "name the game, as in `main[10]`",
        POSITION if wanted & NUMBER != 0 => "its value is `sg(p)`, and its coordinates are `coords(p)`",
        POSITION if wanted == TRUTH => "write `wins(p)` to ask whether the player to move wins",
        _ => return None,
    })
}

fn use_of(operator: Operator, operands: Kinds) -> &'static str {
    match operator {
        _ if operands & TRUTH != 0 && operands.count_ones() <= 2 => TRUTH_IS_NO_NUMBER,
        Operator::Add if operands & POSITION != 0 => {
            "both sides must be positions: write a heap as `self[a]`, or a Nim heap as `star(k)`"
        }
        Operator::Add if operands & TEXT != 0 => "`+` joins two texts; `join([s, n])` makes one of any values",
        Operator::Add => "`+` adds two numbers, joins two lists, or sums two positions; to append, write `xs + [x]`",
        _ => "`*` multiplies two numbers, or repeats a list, a text or a position a number of times",
    }
}
