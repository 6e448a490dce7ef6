//! Shows a position and its moves.

use std::io::{self, Write};

use sgl::{Move, Position, printable};
use unicode_width::UnicodeWidthStr;

use crate::cli::output::Stdout;

const MOST_STONES: i64 = 40;
const MOST_ROWS: usize = 20;
const MOST_PARTS: usize = 20;

/// The position as it is typed, cut short if it is a very long sum.
pub fn brief(position: &Position) -> String {
    if position.parts().len() <= MOST_PARTS {
        return printable(&position.to_string()).into_owned();
    }
    let term = |part: sgl::Part| if part.copies == 1 { part.text } else { format!("{} * {}", part.copies, part.text) };
    let terms: Vec<_> = position.parts().take(MOST_PARTS).map(term).collect();
    format!("{} + ...", printable(&terms.join(" + ")))
}

pub fn show_position(position: &Position) -> io::Result<()> {
    writeln!(Stdout, "\nPosition: {}", brief(position))?;
    let each_copy = |part: sgl::Part| (0..part.copies).map(move |_| (printable(&part.text).into_owned(), part.heap));
    let rows: Vec<_> = position.parts().flat_map(each_copy).take(MOST_ROWS + 1).collect();
    if rows.len() > MOST_ROWS {
        return Ok(());
    }
    let width = rows.iter().map(|(text, _)| text.width()).max().unwrap_or(0);
    for (text, heap) in rows {
        if let Some(heap @ 1..=MOST_STONES) = heap {
            let fives: Vec<_> = (0..heap).step_by(5).map(|done| "●".repeat((heap - done).min(5) as usize)).collect();
            writeln!(Stdout, "  {text}{}  {}", " ".repeat(width - text.width()), fives.join(" "))?;
        }
    }
    Ok(())
}

/// Numbers the first `most` moves.
pub fn show_moves(moves: &[Move], most: usize) -> io::Result<()> {
    let shown = &moves[..moves.len().min(most)];
    let width = shown.iter().map(|shown| shown.wording.width()).max().unwrap_or(0);
    for (number, shown) in (1..).zip(shown) {
        let padding = " ".repeat(width - shown.wording.width());
        writeln!(Stdout, "{number:4}. {}{padding}  -> {}", printable(&shown.wording), brief(&shown.result))?;
    }
    if moves.len() > most {
        writeln!(Stdout, "      There are more: `moves` gives a longer list, or type the position to move to.")?;
    }
    Ok(())
}
