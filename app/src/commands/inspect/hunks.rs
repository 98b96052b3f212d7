//! A load file's hunks and resident tags, as text.

use std::fmt::Write;

use spellbound_driver::inspect::hunks::{Export, HunkInfo, HunkOffset, LoadFile, ResidentInfo};
use spellbound_media::text::{counted, printable};

pub fn text(file: &LoadFile) -> String {
    let mut text = format!("\n{}, {}", counted(file.hunks.len(), "hunk"), counted(file.relocations, "relocation"));
    text += if file.overlaid { ", and overlays\n" } else { "\n" };
    text += "Hunk  Kind  Memory       Size     Stored  Relocations  Symbols\n";
    for (n, HunkInfo { kind, memory, size, stored, relocations, symbols, name, .. }) in file.hunks.iter().enumerate() {
        _ = write!(text, "{n:>4}  {kind:<4}  {memory:<6}  {size:>9}  {stored:>9}  {relocations:>11}  {symbols:>7}");
        text += &name.as_ref().map_or("\n".to_owned(), |name| format!("  {}\n", printable(name)));
    }
    file.residents.iter().for_each(|tag| add_resident(&mut text, tag));
    text
}

fn add_resident(text: &mut String, tag: &ResidentInfo) {
    let place =
        |at: Option<HunkOffset>| at.map_or("nowhere".into(), |at| format!("hunk {} + {:#x}", at.hunk, at.offset));
    let ResidentInfo { name, id, kind, version, priority, flags, .. } = tag;
    _ = writeln!(text, "\nResident tag at {}: {kind} \"{}\"", place(Some(tag.location)), printable(name));
    _ = writeln!(text, "  version {version}, priority {priority}, flags {flags:#04x}, id \"{}\"", printable(id));
    _ = writeln!(text, "  initialised by {}", place(tag.init));
    match tag.base_size {
        Some(size) => {
            let own = counted(tag.exports.len().saturating_sub(tag.standard_vectors), "export");
            let besides = if tag.standard_vectors == 0 { "" } else { " besides the standard vectors" };
            _ = writeln!(text, "  a base of {size} bytes, and {own}{besides}");
        }
        None => *text += "  its exports are set up by that code, and cannot be listed\n",
    }
    for Export { offset, location, name, .. } in &tag.exports {
        let line =
            format!("  {offset:>6}  {:<18}  {}", place(*location), printable(name.as_deref().unwrap_or_default()));
        _ = writeln!(text, "{}", line.trim_end());
    }
}
