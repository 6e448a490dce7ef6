//! The built-ins that make positions, take them apart, or solve them.

use super::Gives::{self, ListOf, One};
use super::{Builtin, Entry, Meaning};
use crate::ir::kinds::{LIST, NUMBER, POSITION, TEXT, TRUTH};

/// What only the engine can answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Sg,
    Wins,
    Draws,
    MisereSg,
    MisereWins,
    Genus,
    Moves,
    WinningMoves,
    WinningWays,
    Remoteness,
    Suspense,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PeriodFigure {
    Period,
    Preperiod,
    Saltus,
}

pub(super) const ON_POSITIONS: &[Entry] = &[
    Entry::new("nothing", Meaning::Nothing)
        .about("The empty sum, which has no moves.")
        .example("nothing + star(2)", "star(2)"),
    Entry::function("star(k)", Builtin::Star, &[NUMBER], One(POSITION))
        .about("A Nim heap of `k`.")
        .example("2 * star(3)", "star(3) + star(3)"),
    Entry::function("parts(p)", Builtin::Parts, &[POSITION], ListOf(POSITION))
        .about("The parts of a sum, as a sorted list.")
        .example("parts(star(3) + star(1))", "[star(1), star(3)]"),
    Entry::function("coords(p)", Builtin::Coords, &[POSITION], ListOf(NUMBER | LIST | TEXT))
        .about("What stands between the square brackets of one part, as a list.")
        .example("coords(star(3))", "[3]"),
];

pub(super) const SOLVING: &[Entry] = &[
    ask("sg(p)", Question::Sg, One(NUMBER))
        .about("The SG value. It is an error if that is `win` or infinite.")
        .example("sg(star(3) + star(5))", "6"),
    ask("wins(p)", Question::Wins, One(TRUTH))
        .about("Whether the player to move can force a win.")
        .example("wins(2 * star(3))", "false"),
    ask("draws(p)", Question::Draws, One(TRUTH))
        .about("Whether best play goes on [for ever](cycles.md).")
        .example("draws(star(1))", "false"),
    ask("misere_sg(p)", Question::MisereSg, One(NUMBER))
        .about("The value in [misère play](misere.md).")
        .example("misere_sg(star(1))", "0"),
    ask("misere_wins(p)", Question::MisereWins, One(TRUTH))
        .about("Whether the player to move can force a win in misère play.")
        .example("misere_wins(2 * star(1))", "true"),
    ask("genus(p)", Question::Genus, One(TEXT))
        .about("The [genus](misere.md), as a text.")
        .example("genus(star(2))", "2^20"),
    ask("moves(p)", Question::Moves, ListOf(POSITION))
        .about("The whole positions that are one move away, sorted and without repeats.")
        .example("moves(star(2))", "[star(0), star(1)]"),
    ask("winning_moves(p)", Question::WinningMoves, ListOf(POSITION))
        .about("Those of the moves that leave the opponent lost.")
        .example("winning_moves(star(1) + star(2))", "[star(1) + star(1)]"),
    ask("winning_ways(p)", Question::WinningWays, One(NUMBER))
        .about(
            "How many winning moves there are when repeats count: once for each equal part, and once for each time \
             that a rule gives the move.",
        )
        .example("winning_ways(3 * star(1))", "3"),
    ask("remoteness(p)", Question::Remoteness, One(NUMBER))
        .about("The [number of moves left](length.md) when the winner hurries and the loser delays.")
        .example("remoteness(star(5))", "1"),
    ask("suspense(p)", Question::Suspense, One(NUMBER))
        .about("The number of moves left when the winner delays and the loser hurries.")
        .example("suspense(2 * star(1))", "2"),
    of_period("period(game)", PeriodFigure::Period)
        .about("The game's [proven period](queries.md#period). It is an error if there is none.")
        .example("period(kayles)", "12"),
    of_period("preperiod(game)", PeriodFigure::Preperiod)
        .about("The heap from which that period holds.")
        .example("preperiod(kayles)", "71"),
    of_period("saltus(game)", PeriodFigure::Saltus)
        .about("What each period adds to the values.")
        .example("saltus(kayles)", "0"),
];

const fn ask(usage: &'static str, question: Question, gives: Gives) -> Entry {
    Entry::function(usage, Builtin::Ask(question), &[POSITION], gives)
}

const fn of_period(usage: &'static str, figure: PeriodFigure) -> Entry {
    Entry::function(usage, Builtin::OfPeriod(figure), &[POSITION], One(NUMBER))
}
