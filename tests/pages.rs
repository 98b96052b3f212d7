//! The commands that the manual shows.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::support::{Scratch, repository, without_identity};

#[test]
fn calling() {
    assert_commands_print_what_is_shown("docs/reference/calling.md");
}

#[test]
fn debugger() {
    assert_commands_print_what_is_shown("docs/reference/debugger.md");
}

#[test]
fn perspective_divide() {
    assert_commands_print_what_is_shown("docs/guide/perspective-divide.md");
}

#[test]
fn recording_calls() {
    assert_commands_print_what_is_shown("docs/reference/recording-calls.md");
}

/// The README's first steps, but for the one that opens a window.
#[test]
fn readme() {
    let (page, scratch) = (fs::read_to_string(repository("README.md")).unwrap(), Scratch::new());
    let steps: Vec<_> = shell_lines(&page).filter(|line| line.contains(" demo ")).collect();
    assert!(steps.len() > 5);
    for step in steps {
        let output = shell(step, &scratch);
        assert!(output.status.success(), "{step}: {}", String::from_utf8_lossy(&output.stdout));
    }
}

/// Most examples need the reader's own files. With `--help` after them they are parsed, and not run.
#[test]
#[cfg(feature = "desktop")]
fn every_example_has_options_that_exist() {
    let (scratch, mut count) = (Scratch::new(), 0);
    for path in pages_under(&repository("docs")) {
        let page = fs::read_to_string(path).unwrap();
        for line in shell_lines(&page).filter(|line| line.starts_with("spellbound ")) {
            let cut = [" #", " |", " >", " <", " 2>", " -- ", " &"].iter().filter_map(|end| line.find(end)).min();
            let output =
                shell(&format!("{} --help", &line[..cut.unwrap_or(line.len())].trim_end_matches('\\')), &scratch);
            let said = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() || said.contains("it is not a file"), "{line}: {said}");
            count += 1;
        }
    }
    assert!(count > 50);
}

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            pages.extend(pages_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

fn blocks<'a>(page: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(fence).skip(1).map(|block| block.split("```").next().unwrap())
}

fn shell_lines(page: &str) -> impl Iterator<Item = &str> {
    blocks(page, "```sh\n").flat_map(str::lines).filter(|line| line.contains("spellbound "))
}

fn shell(command: &str, scratch: &Scratch) -> Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_spellbound")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("({command}\n) 2>&1")]).current_dir(scratch.root());
    shell.env("PATH", &path).env("XDG_DATA_HOME", scratch.root()).output().unwrap()
}

/// In a `console` block, each `$` line is run by a shell, and must print the lines that follow it.
fn assert_commands_print_what_is_shown(page: &str) {
    let (page, scratch) = (fs::read_to_string(repository(page)).unwrap(), Scratch::new());
    let examples: Vec<_> = blocks(&page, "```console").flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(examples.len() > 1);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let output = shell(command, &scratch);
        let printed = without_identity(&String::from_utf8_lossy(&output.stdout));
        assert_eq!(printed.trim_end(), shown.trim_end(), "{command}");
    }
}
