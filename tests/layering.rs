//! The library crates know nothing of the command line.

use std::fs;
use std::path::{Path, PathBuf};

const LIBRARIES: [&str; 11] =
    ["amiga", "chipset", "cpu", "debug", "decoders", "driver", "emu", "hle", "libs-shim", "media", "picture"];
/// A call script's `call` statement has keywords that look like flags, in every front end.
const SCRIPT_PARSER: &str = "driver/src/call/script/parse.rs";

/// The Rust files under a folder, but for unit tests, which may tell a contributor what to run.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.file_stem().unwrap() != "tests");
    let files = paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn names_a_flag_or_command(line: &str) -> bool {
    let is_flag = |(at, _): (usize, &str)| {
        !line[..at].ends_with(|before: char| before.is_alphanumeric() || before == '-')
            && line[at + 2..].starts_with(|after: char| after.is_ascii_lowercase())
    };
    line.match_indices("--").any(is_flag) || line.contains("`spellbound ")
}

#[test]
fn flags_and_commands_are_told_from_other_dashes() {
    for line in ["try --fast-ram 8M", "\"--rom\"", "/// as `--trace cpu` does", "use `spellbound record`"] {
        assert!(names_a_flag_or_command(line), "{line}");
    }
    for line in ["|---|---|", "\"----rwed\"", "\"-s--r-ed\"", "a - -b", "`spellbound-hle`"] {
        assert!(!names_a_flag_or_command(line), "{line}");
    }
}

/// A library gives typed advice, and `driver` asks the front end how it spells a setting.
#[test]
fn no_library_names_a_flag_or_a_command() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut found = Vec::new();
    for path in LIBRARIES
        .iter()
        .flat_map(|name| sources(&root.join(name).join("src")))
        .filter(|it| !it.ends_with(SCRIPT_PARSER))
    {
        let (text, name) = (fs::read_to_string(&path).unwrap(), path.strip_prefix(root).unwrap().display());
        let lines = (1..).zip(text.lines()).filter(|(_, line)| names_a_flag_or_command(line));
        found.extend(lines.map(|(number, line)| format!("{name}:{number}: {}", line.trim())));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
