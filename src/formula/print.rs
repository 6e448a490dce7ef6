//! Printing one expression, with the parentheses that the language or a reader needs.

use super::Language::{self, Cpp, Python, Sgl};
use super::ListVariable;
use super::builtins::Builtin;
use super::expr::{Expr, Function, Head, Op};

/// How tightly a form binds, loosest first. The bit operators share a level, as they are never mixed bare.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Logic,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Sign,
    Atom,
}

/// Prints the expressions of one function.
pub(super) struct Printer<'a> {
    pub language: Language,
    pub own_name: &'a str,
    pub variables: &'a [String],
    pub helpers: &'a [(&'a Function, String)],
    /// The name of each routine on lists that is used.
    pub routines: &'a [(&'static str, String)],
    /// The list variable's name and place, if the function has one.
    pub list: Option<ListVariable>,
    pub element: &'a str,
    /// Whether a variable may be negative.
    pub signed: bool,
}

impl Printer<'_> {
    pub fn text(&self, expr: &Expr) -> String {
        self.form(expr).0
    }

    pub fn list(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.text(expr)).collect::<Vec<_>>().join(", ")
    }

    /// For a place where a bare choice would be ambiguous.
    pub fn branch(&self, expr: &Expr) -> String {
        self.tighter_than(Level::Choice, expr)
    }

    fn tighter_than(&self, level: Level, expr: &Expr) -> String {
        let (text, own) = self.form(expr);
        if own > level { text } else { format!("({text})") }
    }

    fn form(&self, expr: &Expr) -> (String, Level) {
        let operands = &expr.operands[..];
        match &expr.head {
            Head::Number(value) => (value.to_string(), if *value < 0 { Level::Sign } else { Level::Atom }),
            Head::Truth(value) if self.language == Python => {
                (if *value { "True" } else { "False" }.into(), Level::Atom)
            }
            Head::Truth(value) => (value.to_string(), Level::Atom),
            Head::Variable(index) => (self.variables[*index].clone(), Level::Atom),
            Head::Negate => (format!("-{}", self.tighter_than(Level::Sign, &operands[0])), Level::Sign),
            Head::Not => match (&operands[0].head, self.language) {
                (Head::Member(members), _) => self.member(&operands[0].operands[0], members, false),
                (_, Cpp) => (format!("!{}", self.tighter_than(Level::Sign, &operands[0])), Level::Sign),
                _ => (format!("not {}", self.tighter_than(Level::Sign, &operands[0])), Level::Not),
            },
            Head::Binary(Op::Subtract) if operands[0].as_number() == Some(0) => self.form(&-operands[1].clone()),
            Head::Binary(op) => self.binary(*op, &operands[0], &operands[1]),
            Head::If => {
                let (condition, yes, no) =
                    (self.branch(&operands[0]), self.branch(&operands[1]), self.text(&operands[2]));
                let text = match self.language {
                    Sgl => format!("if {condition} then {yes} else {no}"),
                    Cpp => format!("{condition} ? {yes} : {no}"),
                    Python => format!("{yes} if {condition} else {no}"),
                };
                (text, Level::Choice)
            }
            Head::Lookup(entries) => {
                let (count, entries, index) = (entries.len(), commas(entries), self.text(&operands[0]));
                let text = match self.language {
                    Cpp => format!("std::array<long long, {count}>{{{entries}}}[{index}]"),
                    _ => format!("[{entries}][{index}]"),
                };
                (text, Level::Atom)
            }
            Head::Member(members) => self.member(&operands[0], members, true),
            Head::Builtin(builtin) => {
                let spelling = builtin.spelling(self.language).expect("the others were replaced by their definitions");
                match builtin {
                    Builtin::IsSquare | Builtin::IsFibonacci => {
                        (spelling.replace('@', &self.tighter_than(Level::Bits, &operands[0])), Level::Comparison)
                    }
                    Builtin::Min | Builtin::Max if self.language != Cpp && operands[0].head == expr.head => {
                        self.form(&builtin.of([&operands[0].operands, &operands[1..]].concat()))
                    }
                    _ if spelling.contains('@') => (spelling.replace('@', &self.list(operands)), Level::Atom),
                    _ => (format!("{spelling}({})", self.list(operands)), Level::Atom),
                }
            }
            Head::Call(function) => {
                let (_, name) = self.helpers.iter().find(|(helper, _)| *helper == &**function).expect("a named helper");
                (format!("{name}({})", self.list(operands)), Level::Atom)
            }
            Head::Recur => (format!("{}({})", self.own_name, self.list(operands)), Level::Atom),
            Head::Fold(fold) => {
                let is_comprehension = operands[0].head == Head::Each && self.language != Cpp;
                let list = if is_comprehension { self.comprehension(&operands[0]) } else { self.text(&operands[0]) };
                (format!("{}({list})", self.routine(fold.routine())), Level::Atom)
            }
            Head::ListVariable => (self.list.as_ref().expect("a function of a list").name.clone(), Level::Atom),
            Head::List if self.language == Cpp => (format!("List{{{}}}", self.list(operands)), Level::Atom),
            Head::List => (format!("[{}]", self.list(operands)), Level::Atom),
            Head::View(view) => {
                let constant = view.constant().map(|constant| format!(", {constant}")).unwrap_or_default();
                (format!("{}({}{constant})", self.routine(view.routine()), self.text(&operands[0])), Level::Atom)
            }
            Head::Each if self.language == Cpp => {
                let term = format!("[&](long long {}) {{ return {}; }}", self.element, self.text(&operands[1]));
                (format!("{}({}, {term})", self.routine("each"), self.text(&operands[0])), Level::Atom)
            }
            Head::Each => (format!("[{}]", self.comprehension(expr)), Level::Atom),
            Head::Element => (self.element.into(), Level::Atom),
        }
    }

    /// Without its brackets.
    fn comprehension(&self, each: &Expr) -> String {
        format!("{} for {} in {}", self.text(&each.operands[1]), self.element, self.text(&each.operands[0]))
    }

    fn routine(&self, routine: &str) -> &str {
        &self.routines.iter().find(|(known, _)| *known == routine).expect("a named routine").1
    }

    /// The function's parameters, as its heading declares them.
    pub fn parameters(&self) -> String {
        let declare =
            |kind: &str, name: &str| if self.language == Cpp { format!("{kind} {name}") } else { name.into() };
        let mut parameters: Vec<String> = self.variables.iter().map(|name| declare("long long", name)).collect();
        if let Some(list) = &self.list {
            parameters.insert(list.place, declare("const List&", &list.name));
        }
        parameters.join(", ")
    }

    fn member(&self, element: &Expr, members: &[i64], inside: bool) -> (String, Level) {
        let members = commas(members);
        let text = if self.language == Cpp {
            format!("std::set<long long>{{{members}}}.count({}) == {}", self.text(element), u8::from(inside))
        } else {
            format!(
                "{} {} {{{members}}}",
                self.tighter_than(Level::Bits, element),
                if inside { "in" } else { "not in" }
            )
        };
        (text, Level::Comparison)
    }

    fn binary(&self, op: Op, left: &Expr, right: &Expr) -> (String, Level) {
        let may_truncate = self.language == Cpp && (self.may_be_negative(left) || self.may_be_negative(right));
        if may_truncate && matches!(op, Op::Divide | Op::Remainder) {
            let name = if op == Op::Divide { "floor_div" } else { "floor_mod" };
            return (format!("{name}({}, {})", self.text(left), self.text(right)), Level::Atom);
        }
        let (symbol, level) = self.symbol(op);
        let (left_above, right_above) = match level {
            Level::Logic => (Level::Logic, Level::Logic),
            Level::Comparison => (Level::Bits, Level::Bits),
            Level::Bits => (Level::Product, Level::Product),
            Level::Sum => (Level::Bits, Level::Sum),
            _ => (Level::Sum, Level::Product),
        };
        let associative = matches!(op, Op::Or | Op::And | Op::BitOr | Op::Xor | Op::BitAnd);
        let side = |expr: &Expr, above| match expr.head {
            Head::Binary(inner) if associative && inner == op => self.text(expr),
            _ => self.tighter_than(above, expr),
        };
        let widen = if self.language == Cpp && op == Op::ShiftLeft && left.as_number().is_some() { "LL" } else { "" };
        (format!("{}{widen} {symbol} {}", side(left, left_above), side(right, right_above)), level)
    }

    fn symbol(&self, op: Op) -> (&'static str, Level) {
        match (op, self.language) {
            (Op::Or, Cpp) => ("||", Level::Logic),
            (Op::Or, _) => ("or", Level::Logic),
            (Op::And, Cpp) => ("&&", Level::Logic),
            (Op::And, _) => ("and", Level::Logic),
            (Op::Equal, _) => ("==", Level::Comparison),
            (Op::Unequal, _) => ("!=", Level::Comparison),
            (Op::Less, _) => ("<", Level::Comparison),
            (Op::AtMost, _) => ("<=", Level::Comparison),
            (Op::Greater, _) => (">", Level::Comparison),
            (Op::AtLeast, _) => (">=", Level::Comparison),
            (Op::BitOr, _) => ("|", Level::Bits),
            (Op::Xor, Sgl) => ("xor", Level::Bits),
            (Op::Xor, _) => ("^", Level::Bits),
            (Op::BitAnd, _) => ("&", Level::Bits),
            (Op::ShiftLeft, _) => ("<<", Level::Bits),
            (Op::ShiftRight, _) => (">>", Level::Bits),
            (Op::Add, _) => ("+", Level::Sum),
            (Op::Subtract, _) => ("-", Level::Sum),
            (Op::Multiply, _) => ("*", Level::Product),
            (Op::Divide, Python) => ("//", Level::Product),
            (Op::Divide, _) => ("/", Level::Product),
            (Op::Remainder, _) => ("%", Level::Product),
        }
    }

    /// Errs towards true.
    fn may_be_negative(&self, expr: &Expr) -> bool {
        match &expr.head {
            Head::Number(value) => *value < 0,
            Head::Variable(_) | Head::ListVariable | Head::Element => self.signed,
            Head::Negate | Head::Binary(Op::Subtract) | Head::Recur => true,
            Head::Lookup(entries) => entries.iter().any(|&entry| entry < 0),
            Head::Binary(Op::Remainder) => self.may_be_negative(&expr.operands[1]),
            Head::Binary(Op::BitAnd) => expr.operands.iter().all(|operand| self.may_be_negative(operand)),
            Head::Builtin(Builtin::Abs) => false,
            Head::Call(function) if function.fitted => true,
            _ => expr.operands.iter().any(|operand| self.may_be_negative(operand)),
        }
    }
}

fn commas(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
}
