//! Random programs that mostly make sense, so that they run as far as their rare errors.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Int,
    Bool,
    List,
    Rows,
    Text,
    Sum,
}
use Sort::*;

/// What every program defines.
pub(super) const DEFINITIONS: &str = r#"
let many = [7 * i % 23 for i in 0..30]
let sparse = [1000 * i * i for i in 0..20]
let arcs = [(i % 5, i * i % 7) for i in 0..40]
let names = [(join([i % 4, "a"]), [i, 1]) for i in 0..20]
let span = 2..9 step 3
let long = "abracadabra+--+abracadabra"
game nim { take any }
game bash(k = 2) where n != 7 { take 1..=k }
game pair[a, b] { take 1 from one heap; win if a == 3 and b == 1 }
game twice where n < 9 = nim[n] + bash[n / 2]
fn count(n, acc) = if n <= 0 or n > 300 then acc else count(n - 1, acc xor n)
fn fib(n) = if n < 2 then n else if n > 60 then 0 else fib(n - 1) + r with r = fib(n - 2)
fn down(n) = if n <= 0 or n > 30 then [] else down(n - 1) + [n]
fn keep(xs, acc) = if xs == [] then acc else keep(xs[1..], [xs[0] % 5] + acc)
fn reaches(n, S) = n == 0 or 0 < n < 50 and any(reaches(n - s, S) for s in S if s > 0)
fn even(n) = n <= 0 or n > 200 or odd(n - 1)
fn odd(n) = n > 0 and even(n - 1)
"#;

/// `{I}` and its like stand for random expressions of each sort.
#[rustfmt::skip]
fn forms(sort: Sort) -> &'static [&'static str] {
    match sort {
        Int => &[
            "({I} + {I})", "({I} - {I})", "({I} * {I})", "({I} / ({I} | 1))", "({I} % 5)", "({I} xor {I})", "(-{I})",
            "({I} << ({I} & 63))", "min({I}, {I})", "gcd({I}, {I})", "len({L})", "len({T})", "len({R})", "sum({L})",
            "({L} + [3])[{I} % 2 - 1]", "{L}[{I}]", "max({L} + [0])", "min({L})", "nimsum({L})", "mex({L})",
            "max({I}, {I}, {I})", "sum(‹{I}›)", "len(‹{I}›)", "sum(x xor 3 for x in {L} if {B})", "len(x for x in many if x > {I})", "max(‹{I}›)", "nimsum(‹{I}›)",
            "(if {B} then {I} else if {B} then {I} else {I})", "count({I}, {I})", "fib({I})", "f({I}, {L})",
            "len(upto(primes, {I} % 99))", "span[{I} % 3]", "names[{I} % 20][1][0]", "number(join([{I}]))",
        ],
        Bool => &[
            "({I} < {I})", "({I} <= {I} < {I})", "({I} == {I})", "({L} < {L})", "({R} == {R})", "({T} >= {T})",
            "({B} and {B})", "({B} or {B})", "(not {B})", "({I} in {L})", "({I} not in many)", "({I} in sparse)",
            "({L} in {R})", "({L} in arcs)", "({T} in {T})", "({I} in {I}..{I} step 2)", "({I} in span)",
            "({I} in squares)", "any(‹{B}›)", "all(‹{B}›)", "any([{B}, {B}])", "reaches({I}, {L})",
            "({T}[{I}..{I}] == \"ab\")", "(\"\" != {T}[{I}..])", "even({I})", "is_prime({I})", "(({T} + \"a\")[0] == \"a\")",
        ],
        List => &[
            "[{I}, {I}]", "[{I}]", "({L} + {L})", "{L}[{I}..]", "{L}[..{I}]", "{L}[{I}..={I}]", "[‹{I}›]",
            "{‹{I}›}", "sorted({L})", "reversed({L})", "replace({L} + [1], {I} % 2 - 1, {I})", "remove({L}, {I})",
            "({I} % 3 * {L})", "({I} % 4..{I} % 9)", "digits(abs({I}))", "divisors({I} % 50)", "upto({L}, {I})",
            "upto(squares, {I} % 40)", "(if {B} then {L} else {L})", "chars({T})", "down({I})", "keep({L}, [])",
            "min({R} + [[9]])", "({R} + [[]])[0]", "prime_factors({I} % 99)", "g({L}, {I})",
        ],
        Rows => &[
            "[{L}, {L}]", "[‹{L}›]", "({R} + {R})", "sorted({R})", "{R}[1..]", "replace({R} + [[]], 0, {L})",
            "combinations({L}[..4], 2)", "partitions({I} % 5)", "{‹{L}›}", "reversed({R})", "(2 * [{L}])",
        ],
        Text => &[
            "({T} + {T})", "{T}[{I}..]", "long[{I} % 9]", "reversed({T})", "replace({T} + \"+\", -1, {T})",
            "remove({T}, 0)", "({I} % 3 * {T})", "join({L}, {T})", "(if {B} then {T} else {T})", "max({T}, {T})",
        ],
        Sum => &[
            "nim[{I} % 9]", "bash({I} % 3 + 1)[{I} % 9]", "bash[{I} % 7, 3]", "pair[{I} % 4, {I} % 3]", "twice[{I} % 10]",
            "star({I} % 5)", "({P} + {P})", "({I} % 3 * {P})", "sum(‹{P}›)", "(if {B} then {P} else nothing)",
            "nim[[x % 6 for x in {L}]]",
        ],
    }
}

const ASKS: [(Sort, &str); 5] = [
    (Int, "sg({P})"),
    (Int, "len(moves({P}))"),
    (Int, "len(parts({P}))"),
    (Bool, "wins({P})"),
    (Bool, "wins(nim[{I} % 9])"),
];

pub(super) struct Writer {
    pub rng: Rng,
    pub variables: Vec<(String, Sort)>,
    pub may_ask: bool,
    /// Whether `f` and `g` may be called.
    pub may_call: bool,
    names: usize,
}

impl Writer {
    pub(super) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), variables: Vec::new(), may_ask: false, may_call: false, names: 0 }
    }

    /// Fills in the template, with these variables in scope.
    pub(super) fn write(&mut self, template: &str, variables: &[(&str, Sort)], depth: u32) -> String {
        self.variables = variables.iter().map(|&(name, sort)| (name.into(), sort)).collect();
        self.fill(template, depth)
    }

    /// What stands between `‹` and `›` gets clauses, whose variables it may use.
    fn fill(&mut self, template: &str, depth: u32) -> String {
        if let Some((before, rest)) = template.split_once('‹')
            && let Some((element, after)) = rest.split_once('›')
        {
            let before = self.fill(before, depth);
            let outer = self.variables.len();
            let clauses = self.clauses(depth);
            let element = self.fill(element, depth);
            self.variables.truncate(outer);
            return format!("{before}{element} {clauses}{}", self.fill(after, depth));
        }
        let holes = [("{I}", Int), ("{B}", Bool), ("{L}", List), ("{R}", Rows), ("{T}", Text), ("{P}", Sum)];
        let first =
            holes.iter().filter_map(|&(hole, sort)| Some((template.find(hole)?, sort))).min_by_key(|hole| hole.0);
        let Some((at, sort)) = first else { return template.into() };
        format!("{}{}{}", &template[..at], self.expr(sort, depth), self.fill(&template[at + 3..], depth))
    }

    fn fresh(&mut self, sort: Sort) -> String {
        self.names += 1;
        self.variables.push((format!("v{}", self.names), sort));
        format!("v{}", self.names)
    }

    fn clauses(&mut self, depth: u32) -> String {
        let mut clauses = Vec::new();
        for place in 0..self.rng.usize(1..4) {
            let sources = ["{L}", "{L}", "0..{I} % 7", "{R}", "{T}", "arcs", "arcs", "names", "{B}", "{I}"];
            let choice = self.rng.usize(..if place == 0 { 8 } else { 10 });
            let source = self.fill(sources[choice], depth);
            let wanted = self.fill(if choice == 7 { "join([{I} % 5, \"a\"])" } else { "{I} % 6" }, depth);
            clauses.push(match choice {
                0..=4 => format!("for {} in {source}", self.fresh([Int, Int, Int, List, Text][choice])),
                5 => {
                    let (from, to) = (self.fresh(Int), self.fresh(Int));
                    format!("for ({from}, {to}) in {source} if {from} == {wanted}")
                }
                6 => format!("for {0} in {source} if {wanted} == {0}[1] and {0}[0] > 0", self.fresh(List)),
                7 => {
                    let (name, list) = (self.fresh(Text), self.fresh(List));
                    format!("for ({name}, {list}) in {source} if {name} == {wanted}")
                }
                8 => format!("if {source}"),
                _ => format!("with {} = {source}", self.fresh(Int)),
            });
        }
        clauses.join(" ")
    }

    fn expr(&mut self, sort: Sort, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..5) == 0 {
            return self.leaf(sort);
        }
        let asks = ASKS.iter().filter(|ask| self.may_ask && ask.0 == sort).map(|ask| &ask.1);
        let is_allowed = |form: &&&str| self.may_call || !form.starts_with("f(") && !form.starts_with("g(");
        let choices: Vec<&str> =
            forms(sort).iter().filter(is_allowed).chain(asks.clone()).chain(asks).copied().collect();
        let form = choices[self.rng.usize(..choices.len())];
        self.fill(form, depth - 1)
    }

    fn leaf(&mut self, sort: Sort) -> String {
        let named: Vec<&String> = self.variables.iter().filter(|known| known.1 == sort).map(|known| &known.0).collect();
        if self.rng.u8(..4) > 0
            && let Some(name) = self.rng.choice(named)
        {
            return name.clone();
        }
        let constants: &[&str] = match sort {
            Int => &["0", "1", "2", "3", "(-1)", "(-2)", "5", "7", "12", "4611686018427387904"],
            Bool => &["true", "false"],
            List => &["[2, 0, 5]", "[4]", "many[..0]", "many", "span", "[1, 1]"],
            Rows => &["[[1], [], [2, 3]]", "arcs[..3]"],
            Text => &["\"\"", "\"a\"", "\"ab+\"", "long"],
            Sum => &["nim[2]", "nothing"],
        };
        constants[self.rng.usize(..constants.len())].into()
    }
}
