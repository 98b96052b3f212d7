//! What the programs on some media appear to use of the OS, as text.

use std::fmt::Write;

use spellbound_driver::inspect::scan::{Function, Module, Scan, Supplier};
use spellbound_media::text::counted;

const LINE_WIDTH: usize = 100;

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

fn describe(function: &Function) -> String {
    let offset = function.offset;
    let name = match function.name {
        Some(name) if function.missing => format!("{name} ({offset})"),
        Some(name) => name.into(),
        None => offset.to_string(),
    };
    name + if function.guess { "?" } else { "" }
}

fn functions(module: &Module, missing: bool) -> Vec<String> {
    let mut chosen: Vec<_> = module.functions.iter().filter(|function| function.missing == missing).collect();
    chosen.sort_by_key(|function| function.name);
    chosen.into_iter().map(describe).collect()
}

pub fn text(scan: &Scan) -> String {
    let mut text = format!("{}\n", counted(scan.programs.len(), "load file"));
    for program in &scan.programs {
        let facts = [counted(program.calls, "call")].into_iter().chain(program.limits.iter().map(ToString::to_string));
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
        let source = match (module.supplier, &module.path) {
            (Supplier::BuiltIn, _) => "built in".into(),
            (_, Some(path)) => format!("supplied by {path}"),
            (_, None) => "MISSING".into(),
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
            (module.supplier == Supplier::Missing)
                .then(|| format!("{name}{}", if module.only_named { "?" } else { "" })),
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
