//! The position of a table as it could be typed: arguments and fixed coordinates as values, and axes as ranges.

use super::axes::Axes;
use super::results::{Datum, Members};
use crate::base::operations::Operator;
use crate::base::problem::Fallible;
use crate::interp::Interp;
use crate::ir::{Expr, ExprKind};
use crate::position::Value;

/// The frame must still be the one that the axes were evaluated in.
pub(crate) fn position(interp: &mut Interp, axes: &Axes) -> Fallible<String> {
    text(interp, axes, &axes.tabulated.position)
}

fn text(interp: &mut Interp, axes: &Axes, expr: &Expr) -> Fallible<String> {
    let has_axis = |expr: &Expr| expr.reads(|slot| axes.slots.contains(&slot));
    Ok(match &expr.kind {
        ExprKind::Local(slot) if let Some(axis) = axes.slots.iter().position(|axis| axis == slot) => {
            members(&axes.axes[axis].members)
        }
        ExprKind::Position(game, items) if has_axis(expr) => {
            format!("{}[{}]", interp.instance(game)?, list(interp, axes, items)?)
        }
        ExprKind::List(items) if has_axis(expr) => format!("[{}]", list(interp, axes, items)?),
        ExprKind::Arithmetic(first, links) if has_axis(expr) => {
            let is_sum = links.iter().all(|link| link.operator == Operator::Add);
            let mut operand = |operand| {
                let text = text(interp, axes, operand)?;
                Fallible::Ok(if !is_sum && text.contains(" + ") { format!("({text})") } else { text })
            };
            let mut whole = operand(first)?;
            for link in links {
                whole += &format!(" {} {}", link.operator.symbol(), operand(&link.operand)?);
            }
            whole
        }
        _ => match interp.eval(expr)? {
            // Written as a range, a list coordinate would read as an axis.
            range @ Value::Range(_) => Datum::of(&range, interp.budget())?.to_string(),
            value => value.to_string(),
        },
    })
}

fn list(interp: &mut Interp, axes: &Axes, items: &[Expr]) -> Fallible<String> {
    Ok(items.iter().map(|item| text(interp, axes, item)).collect::<Fallible<Vec<_>>>()?.join(", "))
}

fn members(members: &Members) -> String {
    match members {
        Members::List(members) => Datum::Numbers(members[..].into()).to_string(),
        Members::Range(range) => match (range.first, range.last(), range.step) {
            (first, None, _) => format!("{first}..{first}"),
            (first, Some(last), 1) => format!("{first}..={last}"),
            (first, Some(last), step) => format!("{first}..={last} step {step}"),
        },
    }
}
