//! Gives a program's `read`s their input.

use std::sync::Arc;

use super::Session;
use super::session::runner;
use crate::Error;
use crate::base::stack::with_room;
use crate::syntax::{Scanner, Source};

impl Session {
    /// Reads the fields of the program's `read`s from an input, and gives the warnings about it.
    ///
    /// Tables, positions and assumptions from before are dropped, unless this fails.
    ///
    /// ```
    /// use sgl::{Budget, Grundy, Options, Program, Session, Source};
    ///
    /// let program = Program::parse("read n, sizes: n of number\ngame nim { take any }")?;
    /// let mut session = Session::new(&program, Options::default(), Budget::default());
    /// assert!(session.read(&Source::new("input.txt", "2\n4 1\n"))?.is_empty());
    /// let position = session.position("nim[sizes]")?;
    /// assert_eq!(session.value(&position)?, Grundy::Number(5));
    /// # Ok::<(), sgl::Error>(())
    /// ```
    pub fn read(&mut self, input: &Source) -> Result<Vec<Error>, Error> {
        let program = self.program.with_blank_recordings()?;
        let sources: Arc<[Source]> = program.sources().iter().chain([input]).cloned().collect();
        let scanner = Scanner::new(input.text(), 0, program.sources().len() as u32);
        let reader = runner(&program, &self.options, self.runner.budget());
        let read = with_room(|| reader.exact().worker().interp.read_input(scanner));
        let warnings = read.map_err(|problem| Error::new(problem, &sources))?;
        self.restart(program);
        Ok(warnings.into_iter().map(|warning| Error::new(warning, &sources).into_warning()).collect())
    }
}
