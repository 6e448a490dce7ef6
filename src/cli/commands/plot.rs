//! `sgl plot`.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use sgl::Session;

use crate::cli::arguments::Plot;
use crate::cli::context::{self, Context};
use crate::cli::failure::{Failure, reason};

pub fn run(arguments: Plot) -> Result<(), Failure> {
    let path = &arguments.output;
    let is_png = is_png(path)?;
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Failure::Usage(format!(
            "cannot write {}: there is no folder {}",
            path.display(),
            folder.display()
        )));
    }
    let context = Context::new(arguments.running);
    let program = context.load_queries(&arguments.queries)?;
    let options = context.options()?;
    let input = context.input_or_stdin(&program, &arguments.queries.reading)?;

    let (budget, _watch) = context.start();
    let mut session = Session::new(&program, options, budget);
    context::read(&mut session, input)?;
    let mut tables = Vec::new();
    session.run(&mut |outcome| {
        tables.extend((outcome.query() == "table").then_some(outcome));
        ControlFlow::Continue(())
    })?;
    let picture = sgl::plot(&tables, is_png)?;
    fs::write(path, picture)
        .map_err(|error| Failure::Running(format!("cannot write {}: {}", path.display(), reason(&error))))
}

fn is_png(path: &Path) -> Result<bool, Failure> {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "png" => Ok(true),
        Some(extension) if extension == "svg" => Ok(false),
        _ => Err(Failure::Usage(format!("the name {} must end in `.svg` or `.png`", path.display()))),
    }
}
