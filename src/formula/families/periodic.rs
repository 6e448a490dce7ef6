//! A sequence that repeats, perhaps rising by a saltus each period, after some early exceptions.
//!
//! The pattern is read from the end of the fitted cells. The exceptions must have clearly stopped: otherwise a list
//! of scattered cells would pass for a period.

use super::with_exceptions;
use crate::base::budget::Stop;
use crate::formula::Kind;
use crate::formula::expr::{Expr, variable};
use crate::formula::search::Search;
use crate::formula::table::Table;

const MAX_PERIOD: i64 = 2_000;
const MAX_EXCEPTIONS: usize = 2_000;
/// How many periods that fit are tried on a long table. The later ones are mostly multiples of the first.
const MAX_FITS: usize = 6;

struct Pattern {
    /// The target at each residue, less the saltus for each whole period before it.
    offsets: Vec<i64>,
    saltus: i64,
    exceptions: Vec<(i64, i64)>,
}

pub(super) fn fit(search: &mut Search) -> Result<(), Stop> {
    let table = search.table;
    let Some(cells) = table.sequence() else { return Ok(()) };
    let may_fall = table.targets.iter().any(|&target| target < 0);
    let mut fits = 0;
    for period in 1..=MAX_PERIOD.min((cells[cells.len() - 1].0 - cells[0].0) * 2 / 3) {
        search.budget.spend(period as u64)?;
        let Some(pattern) = read_pattern(&cells, period).filter(|pattern| pattern.saltus >= 0 || may_fall) else {
            continue;
        };
        search.budget.spend(cells.len() as u64)?;
        if (pattern.saltus == 0 || table.kind == Kind::Value) && has_settled(table, &pattern) {
            for rule in rules(table, &pattern) {
                search.offer(with_exceptions(table, rule, &pattern.exceptions))?;
            }
        }
        fits += 1;
        if fits >= MAX_FITS && fits * cells.len() > 500_000 {
            break;
        }
    }
    Ok(())
}

fn read_pattern(cells: &[(i64, i64)], period: i64) -> Option<Pattern> {
    let mut latest: Vec<Option<(i64, i64)>> = vec![None; period as usize];
    let (mut saltus, mut exceptions) = (None, Vec::new());
    for (seen, &(at, target)) in cells.iter().rev().enumerate() {
        let Some((later, later_target)) = latest[(at % period) as usize] else {
            latest[(at % period) as usize] = Some((at, target));
            continue;
        };
        let periods = (later - at) / period;
        let rise = later_target.checked_sub(target)?;
        if saltus.get_or_insert(rise / periods).checked_mul(periods) != Some(rise) {
            if seen < cells.len() / 8 || exceptions.len() == MAX_EXCEPTIONS {
                return None;
            }
            exceptions.push((at, target));
        }
    }
    exceptions.reverse();
    let saltus = saltus?;
    let offset = |cell: Option<(i64, i64)>| {
        cell.map_or(Some(0), |(at, target)| target.checked_sub(saltus.checked_mul(at / period)?))
    };
    Some(Pattern { offsets: latest.into_iter().map(offset).collect::<Option<_>>()?, saltus, exceptions })
}

/// Whether the table goes on after the last exception for much longer than it ever did between two.
fn has_settled(table: &Table, pattern: &Pattern) -> bool {
    let period = pattern.offsets.len() as i64;
    let places = || [table.lows[0] - 1].into_iter().chain(pattern.exceptions.iter().map(|&(at, _)| at));
    let longest_gap = places().zip(places().skip(1)).map(|(before, after)| after - before).max().unwrap_or(0);
    let quiet = table.point(table.len() - 1)[0] - places().last().unwrap_or(0);
    let is_flat = pattern.offsets.iter().all(|&offset| offset == pattern.offsets[0]);
    // A period of truth values says less than one of numbers, so it needs more confirming.
    let (periods, gaps) = match table.kind {
        _ if is_flat => (2, 12),
        Kind::Value if longest_gap <= 2 * period => (2, 2),
        Kind::Losing if longest_gap > 0 => (4, 4),
        _ => (2, 4),
    };
    quiet >= periods * period && quiet / gaps >= longest_gap
}

fn rules(table: &Table, Pattern { offsets, saltus, .. }: &Pattern) -> Vec<Expr> {
    let (n, period) = (|| variable(0), offsets.len() as i64);
    if *saltus == 0 {
        return vec![table.select(n() % period, offsets.clone())];
    }
    let mut rules = Vec::new();
    if saltus % period == 0 {
        let slope = saltus / period;
        let corrections =
            offsets.iter().zip(0..).map(|(offset, residue)| offset.saturating_sub(slope * residue)).collect();
        rules.push(n() * slope + (n() % period).select(corrections));
    }
    rules.push(n() / period * *saltus + (n() % period).select(offsets.clone()));
    rules
}
