//! Runs every file in `examples/`. Each checks its own values, so a clean exit means that they hold.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::sgl;

fn examples() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 20);
    paths
}

#[test]
fn every_example_holds_without_warnings() {
    for path in examples() {
        let run = sgl(&["eval", path.to_str().unwrap()], "");
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}\n{}", path.display(), run.stdout);
    }
}

#[test]
fn every_example_has_a_summary_and_checks_something() {
    for path in examples() {
        let text = fs::read_to_string(&path).unwrap();
        let summary = text.lines().next().unwrap();
        assert!(summary.starts_with("# ") && summary.ends_with(['.', '?']), "{} has no summary", path.display());
        let checks = text.lines().any(|line| ["check ", "prove ", "assume "].iter().any(|word| line.starts_with(word)));
        assert!(checks, "{} checks nothing", path.display());
    }
}
