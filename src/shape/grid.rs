//! Reads the rules of a game on several coordinates as lines and single steps.

use super::GridRules;
use super::affine::Affine;
use super::bounds::Bounds;
use super::regions::{self, Region};
use crate::flat::evaluate::Evaluator;
use crate::flat::{FlatGame, FlatRule, Piece, Reason, Step, Target, Term};

const MOST_STEPS: usize = 256;
/// A longer step would fit in no table.
const LONGEST_STEP: i128 = 1 << 32;

pub(super) fn read(game: &FlatGame, evaluator: &mut Evaluator) -> Result<GridRules, Reason> {
    if game.exists.as_ref().is_some_and(|exists| !never_holds(exists.clone().negated(), game.coordinates, evaluator)) {
        return Err("it has a `where`");
    }
    if game.wins.as_ref().is_some_and(|wins| !never_holds(wins.clone(), game.coordinates, evaluator)) {
        return Err("it has a `win if`");
    }
    let mut grid = GridRules::default();
    for rule in &game.rules {
        let more =
            read_rule(rule, game.coordinates, evaluator).ok_or("a move is neither a fixed step nor a whole line")?;
        grid.directions.extend(more.directions);
        grid.steps.extend(more.steps);
    }
    for vectors in [&mut grid.directions, &mut grid.steps] {
        vectors.sort_unstable();
        vectors.dedup();
    }
    if grid.directions.is_empty() {
        return Err("no move runs along a whole line");
    }
    if grid.steps.len() > MOST_STEPS { Err("it has very many single steps") } else { Ok(grid) }
}

/// Whether a condition is seen to be false at every position.
fn never_holds(condition: Term, dimensions: usize, evaluator: &mut Evaluator) -> bool {
    let is_impossible =
        |constraint: &Affine| constraint.constant < 0 && (0..dimensions).all(|axis| constraint.coefficient(axis) <= 0);
    let is_empty = |region: &Region| {
        region.constraints.iter().any(is_impossible)
            || (0..dimensions).any(|axis| Bounds::of(axis, &region.constraints).is_empty())
    };
    let read = regions::read(&[Step::If(condition)], &[], dimensions, evaluator, |found| {
        Some(found.regions.iter().all(is_empty))
    });
    read == Some(true)
}

fn read_rule(rule: &FlatRule, dimensions: usize, evaluator: &mut Evaluator) -> Option<GridRules> {
    let Target::Sum(pieces) = &rule.target else { return None };
    let target: Vec<&Term> = match &pieces[..] {
        [Piece::Part { other: None, coordinates, copies: Term::Const(1) }] => coordinates.iter().collect(),
        [] if rule.steps.last() == Some(&Step::If(Term::Const(0))) => Vec::new(),
        _ => return None,
    };
    regions::read(&rule.steps, &target, dimensions, evaluator, |found| {
        let (mut grid, mut partial) = (GridRules::default(), Vec::new());
        found.regions.into_iter().try_for_each(|region| add_region(region, dimensions, &mut grid, &mut partial))?;
        partial.iter().all(|direction| grid.directions.contains(direction)).then_some(grid)
    })
}

/// Leaves one loop variable, by means of equations such as `a - i == b - j`, and gives it.
fn one_loop(region: &mut Region, dimensions: usize) -> Option<usize> {
    if region.unknowns == dimensions {
        region.constraints.extend([Affine::unknown(dimensions), Affine::unknown(dimensions).times(-1)?]);
        return Some(dimensions);
    }
    let mut loops: Vec<usize> = (dimensions..region.unknowns).collect();
    while loops.len() > 1 {
        let reduced: Vec<Affine> = region.constraints.iter().map(Affine::reduced).collect();
        let cancel = |a: &Affine, b: &Affine| a.plus(1, b).and_then(|sum| sum.as_constant()) == Some(0);
        let mut zeros = reduced.iter().filter(|zero| reduced.iter().any(|other| cancel(zero, other)));
        let (zero, place) = zeros
            .find_map(|zero| Some((zero, loops.iter().position(|&unknown| zero.coefficient(unknown).abs() == 1)?)))?;
        region.eliminate(loops.remove(place), zero)?;
    }
    loops.pop()
}

/// A region that only has some of the moves in a direction goes in `partial`, and another must have them all.
fn add_region(
    mut region: Region,
    dimensions: usize,
    grid: &mut GridRules,
    partial: &mut Vec<Vec<usize>>,
) -> Option<()> {
    // The one loop variable says how far the move goes.
    let distance = one_loop(&mut region, dimensions)?;
    let spare = region.unknowns + 1;
    region.constraints.extend(region.results.iter().cloned());
    region.results =
        (0..dimensions).map(|axis| Affine::unknown(axis).plus(-1, &region.results[axis])).collect::<Option<_>>()?;
    // In `self[i, b]` the loop counts what is left, so the loss `a - i` takes its place.
    let distance = match region.results.iter().find(|loss| loss.unknowns().any(|unknown| unknown != distance)) {
        Some(loss) if loss.coefficient(distance).abs() == 1 => {
            region.eliminate(distance, &loss.plus(-1, &Affine::unknown(spare))?)?;
            spare
        }
        _ => distance,
    };
    if region.results.iter().any(|loss| loss.unknowns().any(|unknown| unknown != distance)) {
        return None;
    }
    // From here on the coordinates are those of the target, which may be anything from 0 up.
    let losses = region.results;
    let mut constraints = region.constraints;
    for constraint in &mut constraints {
        *constraint = (0..dimensions)
            .try_fold(constraint.clone(), |sum, axis| sum.plus(constraint.coefficient(axis), &losses[axis]))?;
    }
    let bounds = Bounds::of(distance, &constraints);
    if bounds.is_empty() {
        return Some(());
    }
    let holds_throughout = |constraint: &Affine| {
        let mut at_origin = bounds;
        at_origin.require(constraint.coefficient(distance), constraint.constant);
        at_origin == bounds && (0..dimensions).all(|axis| constraint.coefficient(axis) >= 0)
    };
    if bounds.low == i128::MIN {
        return None;
    }
    let is_whole = constraints.iter().all(holds_throughout);
    let step_at = |far: i128| vector(losses.iter().map(|loss| Some(loss.at(distance, far)?.constant)));
    if bounds.high == i128::MAX {
        let direction = vector(losses.iter().map(|loss| Some(loss.coefficient(distance).into())))?;
        let found = if is_whole { &mut grid.directions } else { partial };
        return (step_at(bounds.low)? == direction).then(|| found.push(direction));
    }
    if !is_whole || bounds.high - bounds.low > MOST_STEPS as i128 {
        return None;
    }
    (bounds.low..=bounds.high).try_for_each(|far| step_at(far).map(|step| grid.steps.push(step)))
}

/// A move must lower some coordinate, and raise none.
fn vector(losses: impl Iterator<Item = Option<i128>>) -> Option<Vec<usize>> {
    let vector = losses
        .map(|loss| usize::try_from(loss.filter(|&loss| loss <= LONGEST_STEP)?).ok())
        .collect::<Option<Vec<_>>>()?;
    vector.iter().any(|&loss| loss > 0).then_some(vector)
}
