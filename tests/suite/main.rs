//! The integration tests. They are modules of one binary, so that the crate is linked once.

mod assume;
#[cfg(unix)]
mod cache;
mod cli;
mod count;
mod docs;
mod editor;
mod engine;
mod errors;
mod examples;
mod files;
mod fuzz;
mod guess;
mod language;
mod lengths;
mod library;
mod limits;
mod loopy;
mod misere;
mod output;
mod periods;
mod play;
mod queries;
mod ranges;
mod recovery;
mod repl;
mod shapes;
mod spellings;
#[cfg(unix)]
mod streams;
mod support;
#[cfg(unix)]
mod terminal;
