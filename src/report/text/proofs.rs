//! `prove`: what was proven and how, or why not.

use std::io;

use super::findings;
use super::page::{Ink, Page};
use super::phrases;
use crate::base::problem::counted;
use crate::proof::{Method, Origin, Subject};
use crate::query::results::{Fact, Grounds, Outcome, Proof, Settlement};
use crate::report::grounds;

pub(super) fn write(page: &mut Page, outcome: &Outcome, proof: &Proof) -> io::Result<()> {
    page.heading(&phrases::query(outcome))?;
    match &proof.settlement {
        Settlement::Proven { facts, numeration, cases } => {
            let extent = match (&proof.game, grounds::kind(proof)) {
                (None, _) => "Proven, in every case.",
                (_, Some("value")) => "Proven: the values, at every size.",
                _ => "Proven: the lost positions, at every size, but not the values.",
            };
            page.notice(Ink::Good, extent)?;
            write_facts(page, facts)?;
            match numeration {
                _ if !facts.is_empty() => Ok(()),
                Some(numeration) => page.say(&format!("It is arithmetic, decided in {numeration}.")),
                None => page.say(&format!("It has only {}, so evaluating it was enough.", counted(cases, "case"))),
            }
        }
        Settlement::Refuted(failure) => {
            page.notice(Ink::Bad, &format!("It {}.", grounds::verdict(outcome, proof)))?;
            findings::sides(page, outcome, failure)
        }
        Settlement::Open(doubt) => {
            let what = if proof.game.is_some() { "Not proven" } else { "Neither proven nor refuted" };
            page.notice(Ink::Caution, &format!("{what}, as {}.", grounds::reason(outcome, doubt)))
        }
    }
}

fn write_facts(page: &mut Page, facts: &[Fact]) -> io::Result<()> {
    let Some((first, others)) = facts.split_first() else { return Ok(()) };
    page.say(&account(first))?;
    match others {
        [] => Ok(()),
        [second] => page.say(&account(second)),
        _ => page.say(&format!("It rests on {} more such proofs.", others.len())),
    }
}

fn account(Fact { game, subject, grounds }: &Fact) -> String {
    let game = phrases::quoted(game);
    let (method, ending) = match grounds {
        Grounds::Period(found) => {
            return format!("The values of {game} have {}, as `period` proves.", phrases::figures(found));
        }
        Grounds::Theorem { method, ending } => (*method, ending),
    };
    let Method::Automaton { origin, .. } = method else {
        return format!(
            "The values of {game} follow from the theorem on windows: a move takes from 1 up to a limit that rises by \
             0 or 1 from each heap to the next."
        );
    };
    let (what, condition) = match subject {
        Subject::Values => (format!("the values of {game}"), "Each is the mex of its options' values"),
        Subject::Outcomes => (
            format!("the lost positions of {game}"),
            "No move joins two of them, every other position has a move to one",
        ),
        Subject::MisereOutcomes => (
            format!("the lost positions of {game} in misère play"),
            "No move joins two of them, every other position has a move to one or no move",
        ),
    };
    let source = match origin {
        Origin::Learned { cells } => format!("learned from {}", counted(cells, "position")),
        Origin::Period { period, .. } => format!("made from a period of {period}"),
        Origin::Claim => "made from the formula".into(),
    };
    format!("An {}, {source}, gives {what}. {condition}, and play ends, as {ending}.", grounds::method(method))
}
