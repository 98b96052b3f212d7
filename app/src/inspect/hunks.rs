//! A load file's hunks, and its resident tags with their exports.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_amiga::exec::{NT_DEVICE, NT_LIBRARY, NT_RESOURCE};
use spellbound_media::hunk::{self, Hunk, HunkFile, HunkKind, Location, Memory, Resident};
use spellbound_media::text::{counted, printable};
use spellbound_media::{Entry, Media, latin1};

use super::Report;
use spellbound_driver::Error;

/// What every library starts with, and the two more that a device has.
const STANDARD: [&str; 6] = ["Open", "Close", "Expunge", "Reserved", "BeginIO", "AbortIO"];

/// `None` for anything but a load file.
pub fn report(media: &Media, entry: &Entry) -> Result<Option<Report>, Error> {
    let volume = media.volume();
    if !volume.is_load_file(entry) {
        return Ok(None);
    }
    let name = format!("{}: {}", media.name(), latin1::decode(&entry.path()));
    let file = volume.read(entry).and_then(|bytes| hunk::parse(&name, &bytes)).map_err(Error::input)?;
    let relocations: usize = file.hunks.iter().map(|hunk| hunk.relocations.len()).sum();
    let mut text = format!("\n{}, {}", counted(file.hunks.len(), "hunk"), counted(relocations, "relocation"));
    text += if file.overlay.is_some() { ", and overlays\n" } else { "\n" };
    text += "Hunk  Kind  Memory       Size     Stored  Relocations  Symbols\n";
    let hunks: Vec<_> = file.hunks.iter().enumerate().map(|(number, hunk)| describe(&mut text, number, hunk)).collect();
    let symbols = symbols(&file);
    let residents: Vec<_> = file.residents().iter().map(|tag| resident(&mut text, tag, &symbols)).collect();
    let json =
        json!({"hunks": hunks, "relocations": relocations, "overlaid": file.overlay.is_some(), "residents": residents});
    Ok(Some(Report { text, json }))
}

fn describe(text: &mut String, number: usize, hunk: &Hunk) -> Value {
    let kind = match hunk.kind {
        HunkKind::Code => "code",
        HunkKind::Data => "data",
        HunkKind::Bss => "bss",
    };
    let memory = match hunk.memory {
        Memory::Any => "any".to_owned(),
        Memory::Chip => "chip".to_owned(),
        Memory::Fast => "fast".to_owned(),
        Memory::Attributes(attributes) => format!("{attributes:#x}"),
    };
    let (size, stored, relocations, symbols) = (hunk.size, hunk.data.len(), hunk.relocations.len(), hunk.symbols.len());
    let name = hunk.name.as_deref().map(latin1::decode);
    _ = write!(text, "{number:>4}  {kind:<4}  {memory:<6}  {size:>9}  {stored:>9}  {relocations:>11}  {symbols:>7}");
    *text += &name.as_ref().map_or("\n".to_owned(), |name| format!("  {}\n", printable(name)));
    json!({"kind": kind, "memory": memory, "size": size, "stored": stored, "relocations": relocations, "symbols": symbols, "name": name})
}

fn symbols(file: &HunkFile) -> HashMap<Location, &[u8]> {
    let all = file.hunks.iter().enumerate().flat_map(|(hunk, it)| it.symbols.iter().map(move |symbol| (hunk, symbol)));
    all.map(|(hunk, it)| (Location { hunk, offset: it.offset }, &it.name[..it.name.len().min(80)])).collect()
}

fn resident(text: &mut String, tag: &Resident, symbols: &HashMap<Location, &[u8]>) -> Value {
    let (kind, standard) = match tag.node_type {
        NT_LIBRARY => ("library", &STANDARD[..4]),
        NT_DEVICE => ("device", &STANDARD[..]),
        NT_RESOURCE => ("resource", &[][..]),
        _ => ("module", &[][..]),
    };
    let shown =
        |at: Option<Location>| at.map_or("nowhere".to_owned(), |at| format!("hunk {} + {:#x}", at.hunk, at.offset));
    let place = |at: Option<Location>| at.map(|at| json!({"hunk": at.hunk, "offset": at.offset}));
    let (name, id) = (latin1::decode(&tag.name), latin1::decode(tag.id_string.trim_ascii_end()));
    let Resident { version, priority, flags, .. } = tag;
    _ = writeln!(text, "\nResident tag at {}: {kind} \"{}\"", shown(Some(tag.location)), printable(&name));
    _ = writeln!(text, "  version {version}, priority {priority}, flags {flags:#04x}, id \"{}\"", printable(&id));
    _ = writeln!(text, "  initialised by {}", shown(tag.init));
    match tag.base_size {
        Some(size) => {
            let own = counted(tag.exports.len().saturating_sub(standard.len()), "export");
            let besides = if standard.is_empty() { "" } else { " besides the standard vectors" };
            _ = writeln!(text, "  a base of {size} bytes, and {own}{besides}");
        }
        None => *text += "  its exports are set up by that code, and cannot be listed\n",
    }
    let mut exports = Vec::new();
    for (index, &at) in tag.exports.iter().enumerate() {
        let symbol = at.and_then(|at| symbols.get(&at)).map(|name| latin1::decode(name));
        let (offset, name) = (-6 * (index as i32 + 1), standard.get(index).map(ToString::to_string).or(symbol));
        let line = format!("  {offset:>6}  {:<18}  {}", shown(at), printable(name.as_deref().unwrap_or_default()));
        _ = writeln!(text, "{}", line.trim_end());
        exports.push(json!({"offset": offset, "location": place(at), "name": name}));
    }
    json!({
        "name": name, "id": id, "kind": kind, "version": version, "priority": priority, "flags": flags,
        "location": place(Some(tag.location)), "init": place(tag.init), "base_size": tag.base_size, "exports": exports,
    })
}
