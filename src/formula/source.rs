//! Printing a whole formula: its helpers, names that clash with nothing, and what C++ and Python must include.

use std::sync::Arc;

use super::Language::{self, Cpp, Python, Sgl};
use super::definitions::{DEFINITIONS, Definition};
use super::expr::{Expr, Function, Head};
use super::print::Printer;
use super::{Formula, ListVariable, library};

/// A longer definition in the game language gets a line for each case.
const LINE_WIDTH: usize = 100;

const CPP_WORDS: &str = "List alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t \
    char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do double dynamic_cast else enum errno explicit export extern false float \
    floor_div floor_mod for friend goto if inline int linux long mutable namespace new noexcept not not_eq nullptr \
    operator or or_eq private protected public register reinterpret_cast requires return short signed sizeof static \
    static_assert static_cast std stderr stdin stdout struct switch template this thread_local throw true try typedef \
    typeid typename typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq";
const PYTHON_WORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    collections enumerate len list range sorted sum";

/// What the text needs before it, by a piece of text that shows the need.
const CPP_INCLUDES: [(&str, &str); 12] = [
    ("std::sort(", "#include <algorithm>"),
    ("std::count(", "#include <algorithm>"),
    ("std::remove(", "#include <algorithm>"),
    ("_element(xs.begin()", "#include <algorithm>"),
    ("std::min<", "#include <algorithm>"),
    ("std::max<", "#include <algorithm>"),
    ("std::array", "#include <array>"),
    ("std::llabs", "#include <cstdlib>"),
    ("std::set", "#include <set>"),
    ("std::tie", "#include <tuple>"),
    ("List xs", "#include <vector>"),
    ("List& ", "#include <vector>"),
];
const CPP_LIST: &str = "using List = std::vector<long long>;";
const PYTHON_IMPORTS: [(&str, &str); 2] = [("collections.", "import collections"), ("math.", "import math")];
const CPP_SUPPORT: [(&str, &str); 4] = [
    ("List xs", CPP_LIST),
    ("List& ", CPP_LIST),
    (
        "floor_div(",
        "long long floor_div(long long a, long long b) {\n    return a / b - (a % b != 0 && (a < 0) != (b < 0));\n}",
    ),
    (
        "floor_mod(",
        "long long floor_mod(long long a, long long b) {\n    return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);\n}",
    ),
];

pub(super) fn write(formula: &Formula, language: Language, taken: &dyn Fn(&str) -> bool) -> String {
    let mut lowering = Lowering { language, taken, builtin_words: Vec::new() };
    let guessed = lowering.function(&formula.function);
    let mut names = Names { language, reserved: lowering.builtin_words.iter().map(ToString::to_string).collect() };
    names.reserved.push(guessed.name.into());

    let list_name = formula.list.as_ref().map(|list| list.name.clone());
    let is_in_use = |name: &str| taken(name) || guessed.parameters.iter().chain(&list_name).any(|own| own == name);
    let mut routines = Vec::new();
    let mut definitions = Vec::new();
    for routine in routines_used(&guessed.body, language, taken) {
        let is_native = routine.is_native(language, taken);
        let name = if is_native { routine.name.into() } else { names.free(routine.name, is_in_use) };
        names.reserved.push(name.clone());
        routines.push((routine.name, name));
        if !is_native {
            let rename =
                |text: String, (old, new): &(&str, String)| text.replace(&format!("${old}("), &format!("{new}("));
            definitions.push(routines.iter().fold(routine.text(language), rename));
        }
    }

    let mut functions = Vec::new();
    guessed.body.gather_helpers(&mut functions);
    let mut helpers = Vec::new();
    for function in functions {
        let name = names.free(function.name, is_in_use);
        names.reserved.push(name.clone());
        helpers.push((function, name));
    }

    let print = |function: &Function, own_name: &str, list: Option<&ListVariable>| {
        let list_wishes = list.map(|list| list.name.clone()).into_iter().chain(["x".into()]);
        let all_names = names.variables(&function.parameters.iter().cloned().chain(list_wishes).collect::<Vec<_>>());
        let (variables, others) = all_names.split_at(function.parameters.len());
        let printer = Printer {
            language,
            own_name,
            variables,
            helpers: &helpers,
            routines: &routines,
            list: list.map(|list| ListVariable { name: others[0].clone(), place: list.place }),
            element: &others[others.len() - 1],
            signed: formula.signed,
        };
        definition(function, &printer)
    };
    definitions.extend(helpers.iter().map(|(function, name)| print(function, name, None)));
    definitions.push(print(&guessed, guessed.name, formula.list.as_ref()));
    assemble(definitions, language)
}

/// The routines on lists that a body needs, each after those that it uses.
fn routines_used(body: &Expr, language: Language, taken: &dyn Fn(&str) -> bool) -> Vec<&'static Definition> {
    let mut used: Vec<&Definition> = Vec::new();
    for routine in DEFINITIONS.iter().rev() {
        let is_called = body.contains(&|part| match part.head {
            Head::Fold(fold) => fold.routine() == routine.name,
            Head::View(view) => view.routine() == routine.name,
            Head::Each => routine.name == "each",
            _ => false,
        });
        if is_called || used.iter().any(|user| !user.is_native(language, taken) && user.uses(routine, language)) {
            used.insert(0, routine);
        }
    }
    used
}

/// Replaces the built-ins that cannot be used by their definitions.
struct Lowering<'a> {
    language: Language,
    taken: &'a dyn Fn(&str) -> bool,
    /// The names that the remaining built-ins use.
    builtin_words: Vec<&'static str>,
}

impl Lowering<'_> {
    fn function(&mut self, function: &Function) -> Function {
        Function { body: self.expr(&function.body), ..function.clone() }
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        let words = |text: &'static str| text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let head = match &expr.head {
            Head::Call(function) => Head::Call(Arc::new(self.function(function))),
            &Head::Builtin(builtin) => match builtin.spelling(self.language) {
                Some(spelling) if self.language != Sgl || !words(spelling).any(self.taken) => {
                    self.builtin_words.extend(words(spelling));
                    Head::Builtin(builtin)
                }
                _ => Head::Call(Arc::new(self.function(&library::definition(builtin)))),
            },
            head => head.clone(),
        };
        Expr::new(head, expr.operands.iter().map(|operand| self.expr(operand)).collect::<Vec<_>>())
    }
}

struct Names {
    language: Language,
    reserved: Vec<String>,
}

impl Names {
    fn free(&self, wish: &str, in_use: impl Fn(&str) -> bool) -> String {
        let keywords = match self.language {
            Sgl => "",
            Cpp => CPP_WORDS,
            Python => PYTHON_WORDS,
        };
        let clashes = |name: &String| {
            in_use(name) || self.reserved.contains(name) || keywords.split_whitespace().any(|word| word == name)
        };
        let numbered = (2..).map(|number| format!("{wish}_{number}"));
        [wish.to_string()].into_iter().chain(numbered).find(|name| !clashes(name)).expect("endless candidates")
    }

    fn variables(&self, wishes: &[String]) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for wish in wishes {
            let wish = match self.language {
                Cpp | Python if !wish.is_ascii() || wish.starts_with('_') => format!("x{}", names.len() + 1),
                // The standard headers define macros such as `EOF`.
                Cpp if wish.len() > 2 && !wish.contains(char::is_lowercase) => wish.to_lowercase(),
                _ => wish.clone(),
            };
            names.push(self.free(&wish, |name| names.iter().any(|earlier| earlier == name)));
        }
        names
    }
}

fn definition(function: &Function, printer: &Printer) -> String {
    let name = printer.own_name;
    let variables = printer.parameters();
    let mut cases = Vec::new();
    let mut last = &function.body;
    while last.head == Head::If {
        cases.push((&last.operands[0], &last.operands[1]));
        last = &last.operands[2];
    }
    let note = function.note.map(|note| printer.language.comment(note)).unwrap_or_default();
    let text = match printer.language {
        Sgl => {
            let line = format!("fn {name}({variables}) = {}", printer.text(&function.body));
            if line.chars().count() <= LINE_WIDTH || cases.is_empty() {
                return note + &line;
            }
            let case = |&(condition, value)| format!("if {} then {}", printer.branch(condition), printer.branch(value));
            let lines: Vec<String> = cases.iter().map(case).chain([printer.text(last)]).collect();
            format!("fn {name}({variables}) =\n  {}", lines.join("\n  else "))
        }
        Cpp => {
            let result = if function.body.is_truth() { "bool" } else { "long long" };
            format!("{result} {name}({variables}) {{\n{}\n}}", indent(&statements(&cases, last, printer)))
        }
        Python => format!("def {name}({variables}):\n{}", indent(&statements(&cases, last, printer))),
    };
    note + &text
}

/// A tail call becomes a loop, since neither language can be trusted with a deep recursion.
fn statements(cases: &[(&Expr, &Expr)], last: &Expr, printer: &Printer) -> String {
    let is_cpp = printer.language == Cpp;
    let variables = printer.variables.join(", ");
    let finish = |value: &Expr| match (&value.head, is_cpp) {
        (Head::Recur, true) if value.operands.len() == 1 => format!("{variables} = {};", printer.list(&value.operands)),
        (Head::Recur, true) => format!("std::tie({variables}) = std::make_tuple({});", printer.list(&value.operands)),
        (Head::Recur, false) => format!("{variables} = {}", printer.list(&value.operands)),
        (_, true) => format!("return {};", printer.text(value)),
        (_, false) => format!("return {}", printer.text(value)),
    };
    let loops_early = cases.iter().any(|(_, value)| value.head == Head::Recur);
    let mut lines = Vec::new();
    for (index, (condition, value)) in cases.iter().enumerate() {
        let (condition, action) = (printer.text(condition), finish(value));
        lines.push(match (is_cpp, loops_early && index > 0) {
            (true, false) => format!("if ({condition}) {action}"),
            (true, true) => format!("else if ({condition}) {action}"),
            (false, false) => format!("if {condition}:\n    {action}"),
            (false, true) => format!("elif {condition}:\n    {action}"),
        });
    }
    lines.push(match (loops_early, is_cpp) {
        (false, _) => finish(last),
        (true, true) => format!("else {}", finish(last)),
        (true, false) => format!("else:\n    {}", finish(last)),
    });
    let block = lines.join("\n");
    match (loops_early || last.head == Head::Recur, is_cpp) {
        (false, _) => block,
        (true, true) => format!("while (true) {{\n{}\n}}", indent(&block)),
        (true, false) => format!("while True:\n{}", indent(&block)),
    }
}

fn indent(block: &str) -> String {
    format!("    {}", block.replace('\n', "\n    "))
}

fn assemble(definitions: Vec<String>, language: Language) -> String {
    let needed = |needs: &[(&str, &'static str)]| -> Vec<&str> {
        let used = needs.iter().filter(|(sign, _)| definitions.iter().any(|text| text.contains(sign)));
        let mut texts: Vec<&str> = used.map(|&(_, text)| text).collect();
        texts.dedup();
        texts
    };
    let (imports, support, separator) = match language {
        Sgl => (String::new(), Vec::new(), "\n"),
        Cpp => (needed(&CPP_INCLUDES).join("\n"), needed(&CPP_SUPPORT), "\n\n"),
        Python => (needed(&PYTHON_IMPORTS).join("\n"), Vec::new(), "\n\n"),
    };
    let blocks = [imports.as_str()].into_iter().chain(support).chain(definitions.iter().map(String::as_str));
    blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join(separator)
}
