//! Checks that each rule fits its game, and lowers `take`, `split` and codes to one core rule.

use super::kind::Kind;
use super::{Checker, warnings};
use crate::base::operations::Sizes;
use crate::base::problem::{Fallible, Problem, Span, counted};
use crate::base::sequence::Sequence;
use crate::ir::builtin::Builtin;
use crate::ir::kinds::{LIST, NUMBER, POSITION, SEQUENCE, TRUTH};
use crate::ir::{Action, Clause, CoordinateKind, Expr, ExprKind, Game, Heaps, Layout, Pattern, Rule, Slot, Take};
use crate::syntax::ast::{self, HeapCount, Statement};
use crate::syntax::words;

const NUMBERS: crate::ir::kinds::Kinds = NUMBER | LIST | SEQUENCE;

impl<'a> Checker<'a> {
    pub(super) fn rules(
        &mut self,
        written: &'a ast::Game,
        statements: &'a [Statement],
        game: &mut Game,
    ) -> Fallible<()> {
        self.warnings.extend(warnings::ordering_where(written));
        for statement in statements {
            match statement {
                Statement::Constant(constant) => self.lazy_constant(constant)?,
                Statement::Rule(rule) => {
                    let mark = self.scope.mark();
                    self.rule(written, rule, game)?;
                    self.scope.restore(mark);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn rule(&mut self, written: &'a ast::Game, rule: &'a ast::Rule, game: &mut Game) -> Fallible<()> {
        let (clauses, action) = match &rule.action {
            ast::Action::Win(condition) => {
                game.wins.push((self.clauses(&rule.clauses)?, self.typed(condition, TRUTH)?));
                return Ok(());
            }
            ast::Action::Move(targets) => {
                let clauses = self.clauses(&rule.clauses)?;
                (
                    clauses,
                    Action::Move(targets.iter().map(|target| self.target(written, target)).collect::<Fallible<_>>()?),
                )
            }
            ast::Action::Take { amounts, from, leaving } => {
                self.take(written, rule, amounts, from, leaving.as_ref())?
            }
            ast::Action::Split(pieces) => {
                require_one_heap(written, "`split`", rule.span)?;
                refuse_literals_below(
                    2,
                    &pieces.count,
                    "a split makes 2 heaps or more",
                    "to remove stones as well, write `take ... leaving ...`",
                )?;
                let heap = self.declare_heap();
                let (clauses, leaving) = (self.clauses(&rule.clauses)?, Some(self.pieces(written, pieces)?));
                let amounts = vec![Expr::new(ExprKind::Int(0), rule.span)];
                (clauses, Action::Take(Take { heap, amounts, least_amount: 0, from: Heaps::One, leaving }))
            }
            ast::Action::Code { base, digits } => self.code(written, rule, *base, digits)?,
        };
        let rule = Rule { clauses, action, span: rule.span };
        self.warnings.extend(warnings::outside_the_loop(&rule));
        game.rules.push(rule);
        Ok(())
    }

    fn declare_heap(&mut self) -> Slot {
        let slot = self.scope.fresh_slot();
        self.scope.declare_at("heap", slot, Kind::of(NUMBER));
        slot
    }

    fn target(&mut self, game: &ast::Game, target: &'a ast::Expr) -> Fallible<Expr> {
        let (target, kind) = self.expression(target)?;
        let (shorthand, hint) = match Layout::of(&game.coordinates) {
            Layout::Heap => (
                NUMBER,
                "a target is one heap or a position: write `move to m for m in xs` for a choice, or `self[xs]` for a sum",
            ),
            Layout::List => (LIST, "a target is the new list, or a position"),
            _ => (0, "write the new position with all its coordinates, as `self[...]`"),
        };
        kind.require(POSITION | shorthand, target.span).map_err(|problem| problem.hint(hint))?;
        if let Some(&other) = kind.origin.games.iter().find(|&&other| self.written_game(other).loopy != game.loopy) {
            let (message, hint) = loopy_mismatch(&game.name.text, game.loopy, &self.written_game(other).name.text);
            return Err(Problem::invalid(target.span, message).hint(hint));
        }
        if game.loopy && is_written_sum(&target) {
            return Err(Problem::invalid(target.span, LOOPY_SUM.0).hint(LOOPY_SUM.1));
        }
        self.scope.needs.targets.extend(kind.origin.games);
        Ok(target)
    }

    fn take(
        &mut self,
        game: &'a ast::Game,
        rule: &'a ast::Rule,
        amounts: &'a [ast::Expr],
        from: &'a ast::Heaps,
        leaving: Option<&'a ast::Pieces>,
    ) -> Fallible<(Vec<Clause>, Action)> {
        if game.coordinates.len() > 1 && number_of_heaps(game) == Some(0) {
            return Err(Problem::invalid(rule.span, "this game has no heaps to take from")
                .hint("heaps are whole-number coordinates, or the elements of a game's only list; write the move with `move to`"));
        }
        let (heap, clauses, from) = match from {
            ast::Heaps::One => (self.declare_heap(), self.clauses(&rule.clauses)?, Heaps::One),
            ast::Heaps::Named(name) => (self.declare_heap(), self.clauses(&rule.clauses)?, named_heap(game, name)?),
            ast::Heaps::Several { count, equally, span } => {
                let clauses = self.clauses(&rule.clauses)?;
                let count = self.heap_count(game, count, *span)?;
                (
                    if *equally { self.scope.fresh_slot() } else { self.declare_heap() },
                    clauses,
                    Heaps::Several { count, equally: *equally },
                )
            }
        };
        let mut lowered = Vec::new();
        for amount in amounts {
            refuse_literals_below(
                1,
                amount,
                "a move must take 1 or more",
                "start the amounts at 1; a move that takes nothing is a `split`",
            )?;
            self.warnings.extend(warnings::open_range(amount));
            lowered.push(self.numbers(amount)?);
        }
        if let Some(pieces) = leaving {
            require_one_heap(game, "`leaving`", pieces.span)?;
            refuse_literals_below(
                0,
                &pieces.count,
                "a count of heaps cannot be negative",
                "0 heaps means that nothing remains",
            )?;
        }
        let leaving = leaving.map(|pieces| self.pieces(game, pieces)).transpose()?;
        Ok((clauses, Action::Take(Take { heap, amounts: lowered, least_amount: 1, from, leaving })))
    }

    /// A number, or a list or sequence of numbers.
    fn numbers(&mut self, expr: &'a ast::Expr) -> Fallible<Expr> {
        if let ast::ExprKind::Chain(_, links) = &expr.kind
            && matches!(links[0].infix, ast::Infix::And | ast::Infix::Or)
        {
            return Err(Problem::invalid(links[0].span, "`and` and `or` join conditions, not numbers")
                .hint("list the choices with commas, as in `take 1, 2`, or as a range, `1..=2`"));
        }
        let (expr, kind) = self.expression(expr)?;
        kind.require(NUMBERS, expr.span)?;
        if kind.may_be == LIST {
            kind.element()
                .require(NUMBER, expr.span)
                .map_err(|problem| problem.label("in this list").hint("the list must hold numbers"))?;
        }
        Ok(expr)
    }

    fn pieces(&mut self, game: &ast::Game, pieces: &'a ast::Pieces) -> Fallible<(Expr, Sizes)> {
        if game.loopy && largest_literal(&pieces.count).is_some_and(|count| count > 1) {
            return Err(Problem::invalid(pieces.span, LOOPY_SUM.0).hint(LOOPY_SUM.1));
        }
        let count = match pieces.count.kind {
            ast::ExprKind::Any => {
                Expr::new(ExprKind::Sequence(Sequence::Arithmetic { start: 0, step: 1 }), pieces.count.span)
            }
            _ => self.numbers(&pieces.count)?,
        };
        Ok((count, pieces.sizes))
    }

    fn heap_count(&mut self, game: &ast::Game, count: &'a HeapCount, span: Span) -> Fallible<Option<Expr>> {
        let too_many = |wanted, heaps| {
            let (message, hint) = too_many_heaps(wanted, heaps);
            Err(Problem::invalid(span, message).hint(hint))
        };
        match (count, number_of_heaps(game)) {
            (HeapCount::All, _) => Ok(None),
            (HeapCount::Both, Some(heaps @ 3..)) => {
                Err(Problem::invalid(span, format!("`both` needs two heaps, and this game has {heaps}"))
                    .hint("write `all heaps` for every one, or `2 heaps` for any two"))
            }
            (HeapCount::Both, Some(heaps @ (0 | 1))) => too_many(2, heaps),
            (HeapCount::Both, _) => Ok(Some(Expr::new(ExprKind::Int(2), span))),
            (HeapCount::Given(count), heaps) => match largest_literal(count).zip(heaps) {
                Some((wanted, heaps)) if wanted > heaps as i64 => too_many(wanted, heaps),
                _ => self.numbers(count).map(Some),
            },
        }
    }

    /// A code is `take k leaving counts heaps`, for each pair that its digits allow.
    fn code(
        &mut self,
        game: &ast::Game,
        rule: &'a ast::Rule,
        base: i64,
        digits: &'a ast::Expr,
    ) -> Fallible<(Vec<Clause>, Action)> {
        require_one_heap(game, "a code", rule.span)?;
        if let ast::ExprKind::List(digits) = &digits.kind {
            for (place, digit) in digits.iter().enumerate() {
                if let Some((message, hint)) = digit.literal().and_then(|value| bad_code_digit(base, place, value)) {
                    return Err(Problem::invalid(digit.span, message).hint(hint));
                }
            }
        }
        let heap = self.declare_heap();
        let mut clauses = self.clauses(&rule.clauses)?;
        let (digits, kind) = self.expression(digits)?;
        let span = digits.span;
        kind.require(LIST, span).map_err(|problem| {
            problem.hint("write a code with its point, as `0.137`, or as a list of digits, `[0, 1, 3, 7]`")
        })?;
        let (amount, counts) = (self.scope.fresh_slot(), self.scope.fresh_slot());
        let pair = Pattern::Tuple(vec![Pattern::Slot(amount), Pattern::Slot(counts)], span);
        clauses.push(Clause::For(pair, Expr::new(ExprKind::Builtin(Builtin::CodeMoves(base), vec![digits]), span)));
        let local = |slot| Expr::new(ExprKind::Local(slot), span);
        let take = Take {
            heap,
            amounts: vec![local(amount)],
            least_amount: 0,
            from: Heaps::One,
            leaving: Some((local(counts), Sizes::Any)),
        };
        Ok((clauses, Action::Take(take)))
    }
}

pub(crate) const LOOPY_SUM: (&str, &str) = (
    "a move in a loopy game cannot lead to a sum",
    "its moves lead to single positions of loopy games, or to `nothing`",
);

pub(crate) fn loopy_mismatch(game: &str, is_loopy: bool, other: &str) -> (String, String) {
    if is_loopy {
        (format!("the loopy game `{game}` moves to `{other}`, which is not loopy"), LOOPY_SUM.1.into())
    } else {
        (
            format!("`{game}` moves to the loopy game `{other}`"),
            format!("only a loopy game may do that: write `loopy game {game}`"),
        )
    }
}

pub(crate) fn too_many_heaps(wanted: i64, heaps: usize) -> (String, &'static str) {
    (
        format!("this takes from {wanted} heaps, but a position of this game has {}", counted(heaps, "heap")),
        "a move that touches several heaps needs them in one position: write `game g[a, b]` or `game g[xs: multiset]`",
    )
}

pub(crate) fn bad_code_digit(base: i64, place: usize, digit: i64) -> Option<(String, &'static str)> {
    if !(0..base).contains(&digit) {
        return Some((
            format!("{digit} is not a digit of this code"),
            "`octal` digits are 0 to 7, and `hexadecimal` digits 0 to 15",
        ));
    }
    let hint = "a move that takes nothing must leave 2 heaps or more, so the digit is a multiple of 4";
    (place == 0 && digit & 3 != 0).then(|| (format!("the digit before the point cannot be {digit}"), hint))
}

fn is_written_sum(target: &Expr) -> bool {
    let is_position = |expr: &Expr| matches!(&expr.kind, ExprKind::Position(_, items) if !items.is_empty());
    matches!(&target.kind, ExprKind::Arithmetic(first, links) if is_position(first) && links.iter().any(|link| is_position(&link.operand)))
}

/// `None` where the heaps are a list's elements.
fn number_of_heaps(game: &ast::Game) -> Option<usize> {
    let numbers = game.coordinates.iter().filter(|coordinate| coordinate.1 == CoordinateKind::Number).count();
    (Layout::of(&game.coordinates) != Layout::List).then_some(numbers)
}

fn require_one_heap(game: &ast::Game, what: &str, span: Span) -> Fallible<()> {
    if Layout::of(&game.coordinates) == Layout::Heap {
        return Ok(());
    }
    Err(Problem::invalid(span, format!("{what} is for games with one whole-number coordinate"))
        .hint("write the move with `move to`, as in `move to self[x, h] + self[w - x, h] for x in 1..w`"))
}

fn named_heap(game: &ast::Game, name: &ast::Name) -> Fallible<Heaps> {
    let is_number = |coordinate: &(ast::Name, CoordinateKind)| coordinate.1 == CoordinateKind::Number;
    let place = game.coordinates.iter().position(|coordinate| is_number(coordinate) && coordinate.0.text == name.text);
    place.map(Heaps::Coordinate).ok_or_else(|| {
        let names = game
            .coordinates
            .iter()
            .filter(|coordinate| is_number(coordinate))
            .map(|coordinate| coordinate.0.text.as_str());
        let meant = words::closest(&name.text, names).map(|meant| format!("did you mean `{meant}`?"));
        Problem::invalid(name.span, format!("`{}` is not a whole-number coordinate of this game", name.text))
            .hint(meant.unwrap_or_else(|| "name one, or write `from one heap`".into()))
    })
}

fn refuse_literals_below(least: i64, numbers: &ast::Expr, message: &str, hint: &str) -> Fallible<()> {
    match &numbers.ungrouped().kind {
        ast::ExprKind::List(items) => {
            items.iter().try_for_each(|item| refuse_literals_below(least, item, message, hint))
        }
        ast::ExprKind::Set(list) => refuse_literals_below(least, list, message, hint),
        ast::ExprKind::Range(range) => {
            range.start.iter().try_for_each(|start| refuse_literals_below(least, start, message, hint))
        }
        _ if numbers.literal().is_some_and(|number| number < least) => {
            Err(Problem::invalid(numbers.span, message).hint(hint))
        }
        _ => Ok(()),
    }
}

fn largest_literal(numbers: &ast::Expr) -> Option<i64> {
    match &numbers.ungrouped().kind {
        ast::ExprKind::List(items) => items.iter().filter_map(ast::Expr::literal).max(),
        ast::ExprKind::Set(list) => largest_literal(list),
        ast::ExprKind::Range(range) if range.step.is_none() => {
            range.end.as_ref()?.literal()?.checked_sub((!range.inclusive).into())
        }
        _ => numbers.literal(),
    }
}
