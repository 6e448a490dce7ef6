//! Keeps the manual true. A page's fenced blocks run in order, in a folder of their own that holds `examples/`:
//!
//! | Block | Is |
//! |---|---|
//! | `game NAME` | saved as the file NAME |
//! | `game` | run by `sgl eval`, which must print the `output` block that follows |
//! | `console` | a transcript: each `$ ` line is run by the shell, and must print the lines below it |
//!
//! `UPDATE_DOCS=1 cargo test --test suite docs` rewrites the outputs instead of comparing them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::sgl;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let manual = files_in("docs").filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    manual.chain([Path::new(ROOT).join("README.md")])
}

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join("docs").join(name)).unwrap()
}

/// The words that the page sets as code, in backticks or in blocks.
fn code_words(page: &str) -> Vec<&str> {
    let code = page.split('`').skip(1).step_by(2);
    code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')).collect()
}

#[cfg(unix)]
mod transcripts {
    use std::process::{Command, Stdio};

    use super::*;

    /// Both streams, in the order that a terminal shows them.
    fn shell(command: &str, folder: &Path) -> String {
        let binaries = Path::new(env!("CARGO_BIN_EXE_sgl")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .current_dir(folder)
            .env_clear()
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH").unwrap()))
            .env("LANG", "C.UTF-8")
            .stdin(Stdio::null())
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap().lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// The page as it should be, with every output fresh.
    fn rerun(page: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::create_dir(folder.join("examples")).unwrap();
        for example in files_in("examples") {
            fs::copy(&example, folder.join("examples").join(example.file_name().unwrap())).unwrap();
        }

        let mut fresh = String::new();
        let mut pending_output = None;
        let mut lines = page.split_inclusive('\n');
        while let Some(line) = lines.next() {
            fresh += line;
            let Some(info) = line.strip_prefix("```") else { continue };
            let mut body: String = lines.by_ref().take_while(|line| !line.starts_with("```")).collect();
            match info.split_whitespace().collect::<Vec<_>>()[..] {
                ["game", name] => fs::write(folder.join(name), &body).unwrap(),
                ["game"] => {
                    fs::write(folder.join("example.game"), &body).unwrap();
                    let earlier = pending_output.replace(shell("sgl eval example.game", folder));
                    assert_eq!(earlier, None, "a `game` block has no `output` block");
                }
                ["output"] => body = pending_output.take().expect("an `output` block follows a `game` block"),
                ["console"] => {
                    let commands = body.lines().filter_map(|line| line.strip_prefix("$ "));
                    body = commands.map(|command| format!("$ {command}\n{}", shell(command, folder))).collect();
                }
                _ => {}
            }
            fresh += &body;
            fresh += "```\n";
        }
        assert_eq!(pending_output, None, "a `game` block has no `output` block");
        fresh
    }

    #[test]
    fn the_outputs_shown_are_the_real_ones() {
        for path in pages() {
            let shown = fs::read_to_string(&path).unwrap();
            let fresh = rerun(&shown);
            if env::var_os("UPDATE_DOCS").is_some() {
                fs::write(&path, fresh).unwrap();
                continue;
            }
            for (number, (shown, fresh)) in (1..).zip(shown.lines().zip(fresh.lines())) {
                assert_eq!(shown, fresh, "{}:{number} is out of date; UPDATE_DOCS=1 rewrites it", path.display());
            }
        }
    }
}

#[test]
fn every_word_of_the_language_is_in_the_manual() {
    let manual = ["language.md", "input.md", "queries.md", "misere.md"].map(page).concat();
    let documented = code_words(&manual);
    let mut missing = sgl::words();
    missing.retain(|word| !documented.contains(&word.as_str()));
    assert!(missing.is_empty(), "the manual lacks {missing:?}");
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let manual = page("commands.md");
    let documented = code_words(&manual);
    let overview = sgl(&["--help"], "").stdout;
    let listing = overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).filter(|name| !name.is_empty()).collect();
    assert!(commands.contains(&"eval"), "{overview}");

    for command in commands {
        assert!(manual.contains(&format!("`sgl {command}")), "the manual lacks `sgl {command}`");
        let help = sgl(&["help", command], "").stdout;
        for flag in help.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.starts_with("--")) {
            assert!(documented.contains(&flag), "the manual lacks {flag} of `sgl {command}`");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor_of = |heading: &str| heading.to_lowercase().replace(' ', "-").replace(['`', ',', '\''], "");
    for path in pages() {
        let text = fs::read_to_string(&path).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{} links to the missing {link}", path.display());
            if !anchor.is_empty() {
                let target = fs::read_to_string(target).unwrap();
                let mut headings = target.lines().filter_map(|line| line.trim_start_matches('#').strip_prefix(' '));
                assert!(headings.any(|heading| anchor_of(heading) == anchor), "{}: no {link}", path.display());
            }
        }
    }
}
