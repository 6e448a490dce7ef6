//! Seeded comparisons with the interpreter and the plain search. Each prints its counts.

use std::collections::BTreeSet;

use super::writer::Writer;
use super::{Bench, seeds};
use crate::base::stack::with_room;
use crate::interp::Interp;
use crate::position::{Cell, Part, Position, Progression, Value};
use crate::proof::audit::{interpreted, translated_options};
use crate::proof::hypotheses::coordinates;
use crate::proof::logic::Relation;
use crate::proof::reasons::bounded;
use crate::proof::{Method, Numeration, Origin, Subject, Theorem, Verdict, Why};

const STEPS: u64 = 1 << 23;

/// Most random cases must be within reach, or the test shows little.
#[track_caller]
fn report(what: &str, done: usize, tried: usize) {
    println!("{what}: {done} of {tried}");
    assert!(3 * done >= tried, "{what}: only {done} of {tried}");
}

#[test]
fn translated_rules_give_the_options_and_the_failures_of_the_interpreter() {
    let mut compared = 0;
    for seed in seeds(150) {
        let text = Writer::new(seed, &[]).game(seed % 4 > 0) + "print 0";
        let mut bench = Bench::new(&text);
        let (game, budget) = (bench.game(), bench.budget.clone());
        let side = if game.dimensions == 1 { 24 } else { 7 };
        let translation = bounded(&budget, STEPS, || {
            let logic = bench.prover().logic(&game)?;
            logic.numeration.unwrap_or(Numeration::USUAL[seed as usize % 3]).in_either_order(&budget, |workshop| {
                let failing = workshop.tabulate(&Relation::new(&logic.coordinates, logic.failure.clone()))?;
                Ok((translated_options(&logic, side, workshop)?, failing, workshop.can_hold(&logic.failure)?))
            })
        });
        let Ok((options, failing, can_fail)) = translation.unwrap() else { continue };
        compared += 1;
        for (index, translated) in options.iter().enumerate() {
            let at = coordinates(index, side, game.dimensions);
            match interpreted(Part { instance: &game, at: &at }, &mut bench.plain.interp) {
                // It may be the `where` or the `win if` of an option that fails.
                Err(_) if game.has_where || game.may_win => assert!(can_fail, "seed {seed} at {at:?}\n{text}"),
                Err(_) => assert!(failing.contains(&at), "seed {seed} at {at:?}\n{text}"),
                Ok(_) if failing.contains(&at) => {}
                Ok((_, options)) => assert_eq!(*translated, options, "seed {seed} at {at:?}\n{text}"),
            }
        }
    }
    report("games whose translated moves were compared", compared, seeds(150).count());
}

#[test]
fn a_random_claim_on_a_finite_range_gets_the_verdict_of_the_interpreter() {
    let mut decided = 0;
    for seed in seeds(150) {
        let term = Writer::new(seed, &["x"]).number(3);
        let definition = format!("fn f(x) = {term}\n");
        let bench = Bench::new(&format!("{definition}print 0"));
        let interp = &mut Interp::new(bench.world.clone(), &bench.budget);
        let results: Vec<_> = (-6..66).map(|x| (x, interp.call(0, vec![Value::Int(x)]).ok())).collect();
        let defined: Vec<String> = results.iter().filter(|row| row.1.is_some()).map(|row| row.0.to_string()).collect();
        let table: Vec<String> = results.iter().map(|row| row.1.clone().unwrap_or(Value::Int(0)).to_string()).collect();
        let claim =
            format!("prove f(x) == [{}][x + 6] for x in -6.. if x in [{}]", table.join(", "), defined.join(", "));
        if defined.is_empty() {
            continue;
        }
        match Bench::new(&format!("{definition}{claim}")).verdict() {
            Verdict::Proven { .. } => decided += 1,
            Verdict::Refuted(_) => panic!("seed {seed}: {term}"),
            Verdict::Unsettled(unsettled) => {
                assert!(
                    !matches!(unsettled.why, Why::Disagreement | Why::ClaimFails(_)),
                    "seed {seed}: {term}: {unsettled:?}"
                );
            }
        }
    }
    report("terms that were proven equal to their tables", decided, seeds(150).count());
}

/// Compares the cells of a cube, their count, and the options with each small value at some of them.
pub(super) fn assert_agrees(theorem: &Theorem, bench: &mut Bench, side: usize, context: &str) {
    let (game, subject, budget) = (theorem.game(), theorem.subject(), bench.budget.clone());
    let cells = side.pow(game.dimensions as u32);
    let axis = Progression::through(1, side as i64 - 1, 1 + side as i64 % 3);
    let mut counts = [0_u32; 2];
    for index in 0..cells {
        let at = coordinates(index, side, game.dimensions);
        let part = Part { instance: game, at: &at };
        let cell = with_room(|| bench.plain.cell(part, subject)).unwrap();
        assert_eq!(theorem.cell(&at, &budget).unwrap(), cell, "at {at:?} in {context}");
        if at.iter().all(|&coordinate| axis.within(coordinate, coordinate).len > 0) {
            counts = [counts[0] + u32::from(cell != Cell::Absent), counts[1] + u32::from(cell == Cell::Number(0))];
        }
        if cell.number().is_some() && (index + 1) % (cells / 3) == 0 {
            let value = if subject == Subject::Values { index as u64 % 3 } else { 0 };
            let options = bench.plain.options(part).unwrap();
            let has_value =
                |option: &Position| bench.plain.sum(option, subject == Subject::MisereOutcomes).unwrap() == value;
            let expected: BTreeSet<Position> = options.into_iter().filter(has_value).collect();
            let given = theorem.options_with_value(&at, value, 4, &budget).unwrap();
            assert!(given.iter().take(5).eq(expected.iter().take(5)), "at {at:?} in {context}");
            assert!(given.iter().all(|option| expected.contains(option)), "at {at:?} in {context}");
        }
    }
    let census = theorem.census(&vec![axis; game.dimensions], &budget).unwrap().unwrap();
    assert_eq!([census.existing, census.lost], counts.map(Into::into), "{context}");
}

#[test]
fn every_theorem_on_a_random_game_agrees_with_a_far_larger_table() {
    let mut proven = 0;
    for seed in seeds(30) {
        let text = Writer::new(seed, &[]).game(seed % 8 == 0) + "print 0";
        let mut bench = Bench::new(&text);
        let subject = [Subject::Values, Subject::Outcomes, Subject::Values, Subject::MisereOutcomes, Subject::Values];
        let theorem = match bench.theorem(subject[seed as usize % 5], STEPS) {
            Ok(theorem) => theorem,
            Err(unsettled) => {
                assert_ne!(unsettled.why, Why::Disagreement, "seed {seed}\n{text}");
                continue;
            }
        };
        let learned_from = match theorem.method() {
            Method::Automaton { origin: Origin::Learned { cells }, .. } => cells as usize,
            Method::Automaton { origin: Origin::Period { preperiod, period, .. }, .. } => {
                2 * (preperiod + period) as usize
            }
            _ => 0,
        };
        // A split in three makes the plain table cubic.
        let cells = if text.contains("3 heaps") || text.contains("3 unequal") {
            130
        } else {
            (8 * learned_from).clamp(600, 6000)
        };
        let side = if theorem.game().dimensions == 1 { cells.min(1500) } else { (2 * cells).isqrt() };
        assert_agrees(&theorem, &mut bench, side, &format!("seed {seed}\n{text}"));
        proven += 1;
    }
    report("random games that were proven and compared", proven, seeds(30).count());
}

/// Rules, a true claim in which `?` is 0, and its variables.
const TRUE_CLAIMS: &[(&str, &str, &[&str])] = &[
    ("game g { take 1..=3 }", "sg(g[n]) == n % 4 + ?", &["n"]),
    ("game g { take powers(2) }", "sg(g[n]) == n % 3 + ?", &["n"]),
    ("game g { take powers(3) }", "sg(g[n]) == n % 2 + ?", &["n"]),
    (
        "game g { take any; split into 2 heaps }",
        "sg(g[n]) == (if n == 0 then 0 else n + [-1, 0, 0, 1][n % 4]) + ?",
        &["n"],
    ),
    ("game g { hexadecimal 0.137F }", "sg(g[n]) == (n + 1) / 2 + ?", &["n"]),
    ("game g { take (n + 1) / 2..=n }", "2 ** sg(g[n]) == 2 ** ilog2(2 * n + 1) + ?", &["n"]),
    ("game g { take 1..=n / 2 }", "wins(g[n]) != ((n + 1 in powers(2)) == (? == 0))", &["n"]),
    ("game g[a, b] { take any }", "sg(g[a, b]) == (a xor b) + ?", &["a", "b"]),
    ("game g[a, b] { take any }", "misere_wins(g[a, b]) == (((a == b) == (max(a, b) <= 1)) == (? == 0))", &["a", "b"]),
    ("game g[a, b] { take 1; take 1 from both heaps equally }", "wins(g[a, b]) == (((a | b) & 1) != ?)", &["a", "b"]),
    (
        "game g[a, b] { take any; take any from both heaps equally }",
        "(wins(g[a, b]) == wins(g[b, a])) == (? == 0)",
        &["a", "b"],
    ),
];

#[test]
fn a_true_claim_that_is_changed_in_one_cell_is_refuted_there() {
    let claim = |(rules, claim, names): (&str, &str, &[&str]), change: &str| {
        let loops: String = names.iter().map(|name| format!(" for {name} in 0..")).collect();
        format!("{rules}\nprove {}{loops}", claim.replace('?', change))
    };
    for &truth in TRUE_CLAIMS {
        assert_eq!(Bench::summary(&claim(truth, "0")), "proven", "{}", truth.1);
    }
    for seed in seeds(11) {
        let mut random = fastrand::Rng::with_seed(seed);
        let truth = TRUE_CLAIMS[seed as usize % TRUE_CLAIMS.len()];
        let bits = random.u32(1..60);
        let cell: Vec<_> = truth.2.iter().map(|name| (name, random.u64(..1 << bits))).collect();
        let written =
            |equals: &str| cell.iter().map(|(name, number)| format!("{name} {equals} {number}")).collect::<Vec<_>>();
        let text = claim(truth, &format!("(if {} then 1 else 0)", written("==").join(" and ")));
        assert_eq!(Bench::summary(&text), written("=").join(", "), "seed {seed}\n{text}");
    }
    println!("changed claims that were refuted at the changed cell: {}", seeds(11).count());
}
