//! The built-in `Mount`, and the mountlists that it reads.

use spellbound_amiga::dos::*;

use crate::dos::errors::{DosError, DosResult, allocate, split};
use crate::dos::ram_drive::DE_DOSTYPE;
use crate::dos::template::Arguments;
use crate::dos::{dos_list, file_part, handlers, match_first, paths};
use crate::names::same_name;
use crate::prelude::*;
use crate::shell::script::MAX_SCRIPT_SIZE;

/// The keyword and the default of each longword of a `DosEnvec`, after the first. The block size is given in bytes.
const ENVIRONMENT: [(&str, u32); DE_DOSTYPE as usize] = [
    ("BlockSize", 512),
    ("SecOrg", 0),
    ("Surfaces", 2),
    ("SectorsPerBlock", 1),
    ("BlocksPerTrack", 11),
    ("Reserved", 2),
    ("PreAlloc", 0),
    ("Interleave", 0),
    ("LowCyl", 0),
    ("HighCyl", 79),
    ("Buffers", 5),
    ("BufMemType", 3),
    ("MaxTransfer", 0x7FFF_FFFF),
    ("Mask", 0xFFFF_FFFE),
    ("BootPri", 0),
    ("DosType", ID_DOS_DISK),
];
const SYNONYMS: [(&str, &str); 2] = [("SectorSize", "BlockSize"), ("SectorsPerTrack", "BlocksPerTrack")];

/// The words of a mountlist, without its comments and its `=` and `;`.
fn words(mut rest: &str) -> Vec<&str> {
    let is_gap = |it: char| it.is_whitespace() || "=;\0".contains(it);
    let mut words = Vec::new();
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() {
            return words;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").unwrap_or_default().1;
            continue;
        }
        let word;
        (word, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => {
                let end = rest.find(is_gap).unwrap_or(rest.len());
                rest.split_at(rest[..end].find("/*").unwrap_or(end))
            }
        };
        words.push(word);
    }
}

fn read(os: &mut Context, path: &str) -> DosResult<String> {
    Ok(latin1::decode(&paths::find_file(os, path)?.read(os, 0, MAX_SCRIPT_SIZE)?))
}

/// A name with a colon is looked up. Anything else names files, each of which describes the device of its own name.
pub fn mount(os: &mut Context, given: &Arguments) -> DosResult<i32> {
    for wanted in given.all("DEVICE") {
        match wanted.strip_suffix(':') {
            Some(name) => mount_named(os, name, given.text("FROM"))?,
            None => {
                for file in match_first::expand(os, wanted)?.0.into_iter().filter(|it| !it.info.is_directory) {
                    let text = read(os, &file.path)?;
                    add(os, file_part::file_part(&file.path), &words(&text))?;
                }
            }
        }
    }
    Ok(RETURN_OK)
}

fn mount_named(os: &mut Context, name: &str, list: Option<&str>) -> DosResult<()> {
    for directory in ["DEVS:DOSDrivers", "SYS:Storage/DOSDrivers"].into_iter().filter(|_| list.is_none()) {
        if let Ok(text) = split(read(os, &format!("{directory}/{name}")))? {
            return add(os, name, &words(&text));
        }
    }
    let list = list.unwrap_or("DEVS:MountList");
    let text = read(os, list).inspect_err(|_| os.notice(format!("Mount: {list} cannot be read")))?;
    let (words, title) = (words(&text), format!("{name}:"));
    let entry =
        words.split(|&word| word == "#").find(|entry| entry.first().is_some_and(|first| same_name(first, &title)));
    let Some(entry) = entry else {
        os.notice(format!("Mount: {list} has no entry for {title}"));
        return Err(DosError::ObjectNotFound.into());
    };
    add(os, name, &entry[1..])
}

fn number(word: &str) -> Option<u32> {
    match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => word.parse::<i64>().ok().map(|value| value as u32),
    }
}

fn add(os: &mut Context, name: &str, entry: &[&str]) -> DosResult<()> {
    let is = |word, key| {
        same_name(word, key) || SYNONYMS.iter().any(|&(other, usual)| usual == key && same_name(word, other))
    };
    let text = |key: &'static str| entry.windows(2).rfind(|pair| is(pair[0], key)).map(|pair| pair[1]);
    let value = |key, default| text(key).map_or(Some(default), number).ok_or(DosError::BadNumber);
    let mut table =
        ENVIRONMENT.iter().map(|&(key, default)| value(key, default)).collect::<std::result::Result<Vec<_>, _>>()?;
    table[0] /= 4;
    let (unit, starts_now) = (value("Unit", 0).unwrap_or(0), value("Mount", 0)? | value("Activate", 0)? != 0);
    let node = dos_list::make(os, DLT_DEVICE, name)?;
    if let Err(error) = split(dos_list::add(os, node))? {
        dos_list::free(os, node)?;
        return Err(error.into());
    }
    os.set(node.global_vec(), -1);
    if let Some(handler) = text("Handler").or(text("EHandler")) {
        let handler = dos_list::store_bstr(os, handler)?;
        os.set(node.handler(), handler);
    }
    if let Some(device) = text("Device") {
        let (startup, device) = (
            allocate::<FileSysStartupMsg>(os, FileSysStartupMsg::SIZE + DosEnvec::SIZE)?,
            dos_list::store_bstr(os, device)?,
        );
        let environ = startup.index(1).cast::<DosEnvec>();
        [DE_DOSTYPE]
            .into_iter()
            .chain(table)
            .zip(0..)
            .for_each(|(long, index)| os.set(environ.table_size().index(index), long));
        os.set(startup.unit(), unit);
        os.set(startup.device(), device);
        os.set(startup.environ(), environ.bptr());
        os.set(node.startup(), startup.bptr());
    }
    if starts_now {
        split(handlers::port_of(os, node))?.ok();
    }
    Ok(())
}
