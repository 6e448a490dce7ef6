//! Losing cells that thin out by a linear recurrence, as the Fibonacci numbers do: each is a multiple of the one
//! before, plus or minus an earlier one, plus a constant. The formula walks the sequence up to n.

use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::expr::{Expr, Function, number, recur, variable};
use crate::formula::operators::choose;
use crate::formula::search::Search;

const MAX_LAG: usize = 8;
const MAX_FACTOR: i64 = 10;
/// The losing cells that may come before the recurrence starts.
const MAX_EARLY: usize = 8;
/// The fitted cells that must follow from the recurrence.
const MIN_CONFIRMED: usize = 3;

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let Some(cells) = search.table.sequence().filter(|_| search.table.kind == Kind::Losing) else { return Ok(()) };
    let losing: Vec<i64> = cells.iter().filter(|&&(_, target)| target == 1).map(|&(at, _)| at).collect();
    // Slower growth would make the walk long.
    if losing.last().is_none_or(|&last| losing.len() > 6 * (last + 1).ilog2() as usize || last > 1 << 56) {
        return Ok(());
    }
    for lag in (1..=MAX_LAG).filter(|lag| lag + MIN_CONFIRMED <= losing.len()) {
        for (factor, sign) in (0..=MAX_FACTOR).flat_map(|factor| [0, 1, -1, 2].map(|sign| (factor, sign))) {
            search.budget.spend(losing.len() as u64)?;
            let offset_in = |window: &[i64]| window[lag] - factor * window[lag - 1] - sign * window[0];
            let offset = offset_in(&losing[losing.len() - lag - 1..]);
            let confirmed = losing.windows(lag + 1).rev().take_while(|window| offset_in(window) == offset).count();
            let early = losing.len() - lag - confirmed;
            let grows_fast = factor + sign > 1;
            if confirmed >= MIN_CONFIRMED + usize::from(lag > 1) && early <= MAX_EARLY.min(confirmed) && grows_fast {
                let next = variable(lag) * factor;
                let next = if sign < 0 { next - variable(1) } else { next + variable(1) * sign };
                let walk = walk(next + offset, &losing[early..early + lag]);
                search.offer(variable(0).among(losing[..early].to_vec()).or(walk))?;
            }
        }
    }
    Ok(())
}

/// Whether n is in the sequence that starts so. `next` is in n and the latest terms, oldest first.
fn walk(next: Expr, start: &[i64]) -> Expr {
    let (n, oldest) = (|| variable(0), || variable(1));
    let names: Vec<char> = ['n'].into_iter().chain('a'..).take(start.len() + 1).collect();
    let advanced: Vec<Expr> = [n()].into_iter().chain((2..=start.len()).map(variable)).chain([next]).collect();
    let body = choose(!oldest().below(n()), oldest().equals(n()), recur(advanced));
    let arguments: Vec<Expr> = [n()].into_iter().chain(start.iter().copied().map(number)).collect();
    Function::new("reaches", &names, body).fitted().call(arguments)
}
