//! The [routines](super::routines) on lists, as text. `$name` stands for whatever that routine ends up being called.

use super::Language::{self, Cpp, Python, Sgl};

pub(super) struct Definition {
    pub name: &'static str,
    note: Option<&'static str>,
    /// The languages that have it built in, under this name.
    native: &'static [Language],
    /// What follows the name. A built-in needs one too, for a file that hides it.
    sgl: &'static str,
    /// The type of the result, and the text after the name. `List` is a vector of numbers.
    cpp: [&'static str; 2],
    python: &'static str,
}

const NUMBER: &str = "long long";

/// Each comes after those that it uses.
pub(super) const DEFINITIONS: [Definition; 20] = [
    Definition {
        name: "each",
        note: None,
        native: &[Sgl, Python],
        sgl: "",
        cpp: ["template <class Term> List", "(List xs, Term term) {\nfor (auto& x : xs) x = term(x);\nreturn xs;"],
        python: "",
    },
    Definition {
        name: "len",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = if xs == [] then 0 else $len(xs[1..]) + 1",
        cpp: [NUMBER, "(const List& xs) {\nreturn xs.size();"],
        python: "",
    },
    Definition {
        name: "nimsum",
        note: None,
        native: &[Sgl],
        sgl: "(xs) = if xs == [] then 0 else xs[0] xor $nimsum(xs[1..])",
        cpp: [NUMBER, "(const List& xs) {\nlong long total = 0;\nfor (auto x : xs) total ^= x;\nreturn total;"],
        python: "(xs):\ntotal = 0\nfor x in xs:\n    total ^= x\nreturn total",
    },
    Definition {
        name: "sum",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = if xs == [] then 0 else xs[0] + $sum(xs[1..])",
        cpp: [NUMBER, "(const List& xs) {\nlong long total = 0;\nfor (auto x : xs) total += x;\nreturn total;"],
        python: "",
    },
    Definition {
        name: "sorted",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) =\n  if xs == [] then []\n  \
            else $sorted([x for x in xs if x < xs[0]]) + [x for x in xs if x == xs[0]] + \
            $sorted([x for x in xs if x > xs[0]])",
        cpp: ["List", "(List xs) {\nstd::sort(xs.begin(), xs.end());\nreturn xs;"],
        python: "",
    },
    Definition {
        name: "max",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = $sorted(xs)[-1]",
        cpp: [NUMBER, "(const List& xs) {\nreturn *std::max_element(xs.begin(), xs.end());"],
        python: "",
    },
    Definition {
        name: "min",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = $sorted(xs)[0]",
        cpp: [NUMBER, "(const List& xs) {\nreturn *std::min_element(xs.begin(), xs.end());"],
        python: "",
    },
    Definition {
        name: "first",
        note: None,
        native: &[],
        sgl: "(xs) = xs[0]",
        cpp: [NUMBER, "(const List& xs) {\nreturn xs.front();"],
        python: "(xs):\nreturn xs[0]",
    },
    Definition {
        name: "last",
        note: None,
        native: &[],
        sgl: "(xs) = xs[-1]",
        cpp: [NUMBER, "(const List& xs) {\nreturn xs.back();"],
        python: "(xs):\nreturn xs[-1]",
    },
    Definition {
        name: "all",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = false not in xs",
        cpp: ["bool", "(const List& xs) {\nreturn std::count(xs.begin(), xs.end(), 0) == 0;"],
        python: "",
    },
    Definition {
        name: "any",
        note: None,
        native: &[Sgl, Python],
        sgl: "(xs) = true in xs",
        cpp: ["bool", "(const List& xs) {\nreturn std::count(xs.begin(), xs.end(), 1) > 0;"],
        python: "",
    },
    Definition {
        name: "reversed",
        note: None,
        // Python's own gives an iterator, which has no indices.
        native: &[Sgl],
        sgl: "(xs) = [xs[-i] for i in 1..=$len(xs)]",
        cpp: ["List", "(const List& xs) {\nreturn List(xs.rbegin(), xs.rend());"],
        python: "(xs):\nreturn xs[::-1]",
    },
    Definition {
        name: "nonzero",
        note: None,
        native: &[],
        sgl: "(xs) = [x for x in xs if x != 0]",
        cpp: ["List", "(List xs) {\nxs.erase(std::remove(xs.begin(), xs.end(), 0), xs.end());\nreturn xs;"],
        python: "(xs):\nreturn [x for x in xs if x != 0]",
    },
    Definition {
        name: "every_second",
        note: None,
        native: &[],
        sgl: "(xs, start) = [xs[i] for i in start..$len(xs) step 2]",
        cpp: [
            "List",
            "(const List& xs, unsigned start) {\nList picked;\n\
            for (auto i = start; i < xs.size(); i += 2) picked.push_back(xs[i]);\nreturn picked;",
        ],
        python: "(xs, start):\nreturn list(xs)[start::2]",
    },
    Definition {
        name: "differences",
        note: None,
        native: &[],
        sgl: "(xs) = [xs[i] - xs[i - 1] for i in 1..$len(xs)]",
        cpp: [
            "List",
            "(const List& xs) {\nList rises;\n\
            for (unsigned i = 1; i < xs.size(); i++) rises.push_back(xs[i] - xs[i - 1]);\nreturn rises;",
        ],
        python: "(xs):\nreturn [xs[i] - xs[i - 1] for i in range(1, len(xs))]",
    },
    Definition {
        name: "gaps",
        note: None,
        native: &[],
        sgl: "(xs) = $differences($sorted(xs))",
        cpp: ["List", "(const List& xs) {\nreturn $differences($sorted(xs));"],
        python: "(xs):\nreturn $differences(sorted(xs))",
    },
    Definition {
        name: "gaps_above",
        note: None,
        native: &[],
        sgl: "(xs, floor) = $differences([floor] + $sorted(xs))",
        cpp: [
            "List",
            "(List xs, long long floor) {\nxs = $sorted(xs);\nxs.insert(xs.begin(), floor);\nreturn $differences(xs);",
        ],
        python: "(xs, floor):\nreturn $differences([floor] + sorted(xs))",
    },
    Definition {
        name: "multiplicities",
        note: Some("How often each number occurs, from the least number up."),
        native: &[],
        sgl: "(xs) = [$len([x for x in xs if x == y]) for y in {x for x in xs}]",
        cpp: [
            "List",
            "(List xs) {\nxs = $sorted(xs);\nList counts;\nfor (unsigned i = 0; i < xs.size(); i++) {\n    \
            if (i == 0 || xs[i] != xs[i - 1]) counts.push_back(0);\n    counts.back()++;\n}\nreturn counts;",
        ],
        python: "(xs):\nreturn [count for _, count in sorted(collections.Counter(xs).items())]",
    },
    Definition {
        name: "bit_columns",
        note: Some("For each bit that is set anywhere, how many of the numbers have it."),
        native: &[],
        sgl: "(xs) = $nonzero([$sum([(x >> bit) & 1 for x in xs]) for bit in 0..63])",
        cpp: [
            "List",
            "(const List& xs) {\nList ones(63);\n\
            for (auto x : xs) for (int bit = 0; bit < 63; bit++) ones[bit] += (x >> bit) & 1;\nreturn $nonzero(ones);",
        ],
        python: "(xs):\nreturn $nonzero([sum((x >> bit) & 1 for x in xs) for bit in range(63)])",
    },
    Definition {
        name: "odd_places",
        note: Some("The indices at which the list has an odd number."),
        native: &[],
        sgl: "(xs) = [i for i in 0..$len(xs) if xs[i] % 2 == 1]",
        cpp: [
            "List",
            "(const List& xs) {\nList places;\n\
            for (unsigned i = 0; i < xs.size(); i++) if (xs[i] & 1) places.push_back(i);\nreturn places;",
        ],
        python: "(xs):\nreturn [i for i, x in enumerate(xs) if x % 2 == 1]",
    },
];

impl Definition {
    /// `taken` tells the names that the game file defines.
    pub fn is_native(&self, language: Language, taken: &dyn Fn(&str) -> bool) -> bool {
        self.native.contains(&language) && (language != Sgl || self.sgl.is_empty() || !taken(self.name))
    }

    pub fn uses(&self, other: &Definition, language: Language) -> bool {
        self.text(language).contains(&format!("${}(", other.name))
    }

    pub fn text(&self, language: Language) -> String {
        let name = self.name;
        let indented = |text: &str| text.replace('\n', "\n    ");
        let code = match language {
            Sgl => format!("fn ${name}{}", self.sgl),
            Cpp => format!("{} ${name}{}\n}}", self.cpp[0], indented(self.cpp[1])),
            Python => format!("def ${name}{}", indented(self.python)),
        };
        self.note.map(|note| language.comment(note)).unwrap_or_default() + &code
    }
}
