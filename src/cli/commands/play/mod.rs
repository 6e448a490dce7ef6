//! `sgl play`.

mod board;
mod strategy;
mod typed;

use std::collections::VecDeque;
use std::io::Write;

use sgl::{Grundy, Move, Position, Session, Winner, printable};

use crate::cli::arguments::Play;
use crate::cli::context::{self, Context};
use crate::cli::failure::Failure;
use crate::cli::input;
use crate::cli::output::Stdout;
use crate::cli::prompt::{Prompt, Reply};

const SHOWN_MOVES: usize = 30;
const NUMBERED_MOVES: usize = 500;
const COMMANDS: [&str; 5] = ["hint", "undo", "moves", "help", "quit"];
const HELP: &str = "Type a move's number, or the whole position that it leaves. Also: hint, undo, moves, help, quit.";

pub fn run(arguments: Play) -> Result<(), Failure> {
    let context = Context::new(arguments.running);
    let program = context::load(context.loader(&arguments.settings)?.source(input::read_source(&arguments.file)?))?;
    let input = context.named_input(&program, &arguments.reading)?;
    let mut prompt = Prompt::open("the moves")?;
    prompt
        .complete_with(|| program.games().into_iter().map(|game| game.name).chain(COMMANDS.map(Into::into)).collect());

    let (budget, watch) = context.start();
    let mut session = Session::new(&program, context.options()?, budget);
    context::read(&mut session, input)?;
    let start = typed::start(&program, &mut session, arguments.position.as_deref())?;
    // A game that the engine cannot solve is refused before the player has spent a move on it.
    strategy::winner(&mut session, &start, arguments.misere)?;
    drop(watch);

    writeln!(Stdout, "Whoever cannot move {}.\n{HELP}", if arguments.misere { "wins" } else { "loses" })?;
    let first = if arguments.second { Player::Computer } else { Player::You };
    Match { context, session, prompt, misere: arguments.misere, typed_ahead: VecDeque::new() }.play(start, first)
}

#[derive(Clone, Copy, PartialEq)]
enum Player {
    You,
    Computer,
}

enum Choice {
    Move(Move),
    Undo,
    Quit,
}

struct Match {
    context: Context,
    session: Session,
    prompt: Prompt,
    misere: bool,
    /// The rest of a paste of several lines.
    typed_ahead: VecDeque<String>,
}

impl Match {
    fn play(&mut self, mut position: Position, mut player: Player) -> Result<(), Failure> {
        let mut your_earlier_turns = Vec::new();
        loop {
            board::show_position(&position)?;
            let limit = if player == Player::You { NUMBERED_MOVES + 1 } else { 1 };
            let moves = self.think(|session| Ok(session.moves(&position, limit)?))?;
            if moves.is_empty() {
                return self.announce_end(&position, player);
            }
            if player == Player::Computer {
                let best = self.best_move(&position)?;
                writeln!(Stdout, "I {}.", printable(&best.wording))?;
                (position, player) = (best.result, Player::You);
                continue;
            }
            board::show_moves(&moves, SHOWN_MOVES)?;
            match self.ask(&position, &moves)? {
                Choice::Move(chosen) => {
                    writeln!(Stdout, "You {}.", printable(&chosen.wording))?;
                    your_earlier_turns.push(position);
                    (position, player) = (chosen.result, Player::Computer);
                }
                Choice::Undo => match your_earlier_turns.pop() {
                    Some(earlier) => position = earlier,
                    None => writeln!(Stdout, "There is no move of yours to undo.")?,
                },
                Choice::Quit => return Ok(writeln!(Stdout, "The game is left unfinished.")?),
            }
        }
    }

    /// Each piece of work has the whole `--timeout`, however long the player took.
    fn think<T>(&mut self, work: impl FnOnce(&mut Session) -> Result<T, Failure>) -> Result<T, Failure> {
        let (budget, _watch) = self.context.start();
        self.session.set_budget(budget);
        work(&mut self.session)
    }

    fn best_move(&mut self, position: &Position) -> Result<Move, Failure> {
        let misere = self.misere;
        self.think(|session| strategy::best_move(session, position, misere))
    }

    fn announce_end(&mut self, position: &Position, player: Player) -> Result<(), Failure> {
        let wins_at_once = !self.misere && self.think(|session| Ok(session.value(position)?))? == Grundy::Win;
        let (mover, other) = if player == Player::You { ("You", "I") } else { ("I", "You") };
        let why = if wins_at_once { "can claim this position at once" } else { "cannot move" };
        Ok(writeln!(Stdout, "{mover} {why}. {} win.", if wins_at_once || self.misere { mover } else { other })?)
    }

    /// Asks until the answer is one that ends the turn.
    fn ask(&mut self, position: &Position, moves: &[Move]) -> Result<Choice, Failure> {
        loop {
            let Some(line) = self.next_line()? else { return Ok(Choice::Quit) };
            match self.interpret(line.trim(), position, moves) {
                Ok(Some(choice)) => return Ok(choice),
                Ok(None) => {}
                Err(failure @ (Failure::Language(_) | Failure::Running(_))) => failure.report(),
                Err(failure) => return Err(failure),
            }
        }
    }

    fn next_line(&mut self) -> Result<Option<String>, Failure> {
        while self.typed_ahead.is_empty() {
            match self.prompt.read("your move> ")? {
                Reply::Text(text) => self.typed_ahead.extend(text.lines().map(str::to_owned)),
                Reply::CtrlC => return Err(Failure::Interrupted),
                Reply::End => break,
            }
        }
        Ok(self.typed_ahead.pop_front())
    }

    fn interpret(&mut self, line: &str, position: &Position, moves: &[Move]) -> Result<Option<Choice>, Failure> {
        match &*line.trim_start_matches(':').to_lowercase() {
            "quit" | "q" | "exit" => return Ok(Some(Choice::Quit)),
            "undo" | "u" => return Ok(Some(Choice::Undo)),
            "hint" | "h" => self.hint(position, moves)?,
            "moves" | "m" if moves.len() > NUMBERED_MOVES => {
                board::show_moves(&moves[..NUMBERED_MOVES], NUMBERED_MOVES)?;
                writeln!(Stdout, "      For any other move, type the position to move to.")?;
            }
            "moves" | "m" => board::show_moves(moves, NUMBERED_MOVES)?,
            "help" | "?" | "" => writeln!(Stdout, "{HELP}")?,
            _ => match self.typed_move(line, position, moves)? {
                Ok(chosen) => return Ok(Some(Choice::Move(chosen))),
                Err(objection) => writeln!(Stdout, "That is not a legal move: {}.", printable(&objection))?,
            },
        }
        Ok(None)
    }

    /// The move, or what is wrong with it.
    fn typed_move(&mut self, line: &str, position: &Position, moves: &[Move]) -> Result<Result<Move, String>, Failure> {
        let numbered = &moves[..moves.len().min(NUMBERED_MOVES)];
        if let Some(&[number]) = typed::numbers(line).filter(|_| !line.starts_with('[')).as_deref() {
            let chosen = usize::try_from(number).ok().and_then(|number| numbered.get(number.checked_sub(1)?));
            return Ok(chosen.cloned().ok_or_else(|| format!("the moves are numbered from 1 to {}", numbered.len())));
        }
        if let Some(chosen) = moves.iter().find(|listed| listed.wording.eq_ignore_ascii_case(line)) {
            return Ok(Ok(chosen.clone()));
        }
        if !line.contains(['[', '【', '［', '(']) && line.starts_with(char::is_alphabetic) && line != "nothing" {
            return Ok(Err(
                "no listed move has those words; type a move's number, or the position it leaves".to_owned()
            ));
        }
        self.think(|session| {
            let target = typed::target(session, position, line)?;
            Ok(session.move_between(position, &target)?.ok_or_else(|| typed::objection(position, &target)))
        })
    }

    fn hint(&mut self, position: &Position, moves: &[Move]) -> Result<(), Failure> {
        let misere = self.misere;
        let aim = match self.think(|session| strategy::winner(session, position, misere))? {
            Winner::First => "win",
            Winner::Draw => "hold the draw",
            Winner::Second => return Ok(writeln!(Stdout, "Hint: every move loses against best play.")?),
        };
        let best = self.best_move(position)?;
        let place = moves.iter().take(NUMBERED_MOVES).position(|listed| *listed == best);
        let number = place.map(|place| format!(" (move {})", place + 1)).unwrap_or_default();
        Ok(writeln!(Stdout, "Hint: to {aim}, {}{number} -> {}", printable(&best.wording), board::brief(&best.result))?)
    }
}
