//! What the programs on some media appear to use of the OS.

use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_debug::scan::{Function, Module, Program, Scan, Source, scan};
use spellbound_media::text::counted;
use spellbound_media::{Entry, Volume};

use super::Report;
use spellbound_driver::Error;

const LINE_WIDTH: usize = 100;

pub fn report(volume: &Volume, top: &Entry) -> Result<Report, Error> {
    let scan = scan(volume, top).map_err(Error::input)?;
    Ok(Report { text: as_text(&scan), json: as_json(&scan) })
}

fn as_json(scan: &Scan) -> Value {
    let program = |it: &Program| json!({"path": it.path, "calls": it.calls, "unattributed": it.unattributed, "limits": it.limits});
    let function = |(offset, it): (&i16, &Function)| json!({"offset": offset, "name": it.name, "missing": it.missing, "guess": it.guess});
    let module = |(name, it): (&String, &Module)| {
        let (source, path) = match &it.source {
            Source::BuiltIn => ("built-in", None),
            Source::Media(path) => ("media", Some(path)),
            Source::Missing => ("missing", None),
        };
        let functions: Value = it.functions.iter().rev().map(function).collect();
        json!({"name": name, "source": source, "path": path, "users": it.users, "only_named": it.only_named, "functions": functions})
    };
    json!({
        "programs": scan.programs.iter().map(program).collect::<Value>(),
        "modules": scan.modules.iter().map(module).collect::<Value>(),
        "packed_files": scan.packed_files,
    })
}

/// Adds an indented list, wrapped between its items. An empty one adds nothing.
fn list(text: &mut String, label: &str, items: impl IntoIterator<Item = String>) {
    let mut line = String::new();
    for item in items {
        if line.is_empty() {
            line = format!("    {label}{item}");
        } else if line.len() + item.len() + 3 > LINE_WIDTH {
            *text += &(std::mem::replace(&mut line, format!("      {item}")) + ",\n");
        } else {
            line += &format!(", {item}");
        }
    }
    if !line.is_empty() {
        *text += &(line + "\n");
    }
}

fn describe(offset: i16, function: &Function) -> String {
    let name = match function.name {
        Some(name) if function.missing => format!("{name} ({offset})"),
        Some(name) => name.into(),
        None => offset.to_string(),
    };
    name + if function.guess { "?" } else { "" }
}

fn functions(module: &Module, missing: bool) -> Vec<String> {
    let mut chosen: Vec<_> =
        module.functions.iter().rev().filter(|(_, function)| function.missing == missing).collect();
    chosen.sort_by_key(|(_, function)| function.name);
    chosen.into_iter().map(|(&offset, function)| describe(offset, function)).collect()
}

fn as_text(scan: &Scan) -> String {
    let mut text = format!("{}\n", counted(scan.programs.len(), "load file"));
    for program in &scan.programs {
        let facts = [counted(program.calls, "call")].into_iter().chain(program.limits.iter().cloned());
        _ = writeln!(text, "  {}: {}", program.path, facts.collect::<Vec<_>>().join("; "));
        let label = format!("{} to a library that could not be told: ", program.unattributed.len());
        list(&mut text, &label, program.unattributed.chunk_by(i16::eq).map(|same| same[0].to_string()));
    }
    if !scan.packed_files.is_empty() {
        _ = writeln!(text, "\n{} not scanned", counted(scan.packed_files.len(), "packed data file"));
        let more = (scan.packed_files.len() > 10).then(|| "...".to_owned());
        list(&mut text, "", scan.packed_files.iter().take(10).cloned().chain(more));
    }
    let mut lacking = Vec::new();
    for (name, module) in &scan.modules {
        let source = match &module.source {
            Source::BuiltIn => "built in".into(),
            Source::Media(path) => format!("supplied by {path}"),
            Source::Missing => "MISSING".into(),
        };
        _ = writeln!(
            text,
            "\n{name}: {source}{}",
            if module.only_named { " (named, but not seen to be opened)" } else { "" }
        );
        list(&mut text, "used by: ", module.users.iter().filter(|_| scan.programs.len() > 1).cloned());
        list(&mut text, "calls: ", functions(module, false));
        list(&mut text, "MISSING: ", functions(module, true));
        lacking.extend(
            (module.source == Source::Missing).then(|| format!("{name}{}", if module.only_named { "?" } else { "" })),
        );
        lacking.extend(functions(module, true).into_iter().map(|function| format!("{name} {function}")));
    }
    if scan.programs.is_empty() {
        return text;
    }
    text += if lacking.is_empty() { "\nNothing that was seen is missing.\n" } else { "\nMissing:\n" };
    list(&mut text, "", lacking);
    let unclear = scan.programs.iter().filter(|it| !it.limits.is_empty() || !it.unattributed.is_empty()).count();
    if unclear > 0 {
        _ = writeln!(text, "{} could not be understood in full: see the first list.", counted(unclear, "load file"));
    }
    text + "The code was read, not run: a call may never be made, and others may be hidden. A ? marks a guess.\n"
}
