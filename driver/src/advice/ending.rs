//! The last line of a run that went wrong after the guest asked for something in vain, with the settings that supply it.

use spellbound_emu::{Blame, Ending, Machine, Shortfall};
use spellbound_media::text::printable;

use crate::context::Context;
use crate::setting::Setting::{self, Assign, Disk, Drives, FastRam, KeepGoing, Overlay, Rom};

/// Only the latest shortfalls are named, since they are the likeliest causes.
const MAX_CAUSES: usize = 3;
const MAX_CHIP_RAM: u32 = 2 << 20;
const MAX_FAST_RAM: u32 = 8 << 20;

/// What the guest lacked and how to supply it, as in `after it could not open x.library; ...`, if that is likely to be
/// why the run ended as it did.
pub fn ending(context: &Context, machine: &mut Machine, ending: Ending) -> Option<String> {
    let blame = machine.blame(ending)?;
    let on_floppy = machine.media().is_some_and(|media| media.floppy().is_some());
    let latest = &blame.shortfalls[blame.shortfalls.len().saturating_sub(MAX_CAUSES)..];
    let causes: Vec<_> = latest.iter().map(Shortfall::to_string).collect();
    let mut remedies: Vec<_> = latest.iter().map(|shortfall| remedy(context, shortfall, &blame, on_floppy)).collect();
    remedies.dedup();
    Some(printable(&format!("after {}; {}", causes.join(", and "), remedies.join("; "))))
}

fn remedy(context: &Context, shortfall: &Shortfall, blame: &Blame, on_floppy: bool) -> String {
    let set = |setting: Setting, value: &str| context.setting_as(setting, value);
    let supply = |directory: &str| match on_floppy {
        true => {
            let assign = set(Assign, &format!("{}=DF1:{directory}", directory.to_uppercase()));
            format!("{} {} {assign} supplies a copy from a floppy", set(Disk, "FILE"), set(Drives, "2"))
        }
        false => format!("{} supplies a copy from FOLDER/{directory}", set(Overlay, "FOLDER")),
    };
    match shortfall {
        Shortfall::Version { is_built_in: true, .. } => {
            format!("it needs a later AmigaOS, which {} boots", context.setting(Rom))
        }
        Shortfall::Library(path) | Shortfall::Device(path) if path.contains(':') => {
            file_remedy(context, path, on_floppy)
        }
        Shortfall::Device(name) if name.eq_ignore_ascii_case("trackdisk.device") => {
            format!("{} fits a floppy drive", set(Drives, "1"))
        }
        Shortfall::Library(_) | Shortfall::Version { .. } => supply("Libs"),
        Shortfall::Device(_) => supply("Devs"),
        Shortfall::Font(_) => {
            format!("{}, or {} uses the built-in letters", supply("Fonts"), context.setting(KeepGoing))
        }
        Shortfall::LoadFile(path) => file_remedy(context, path, on_floppy),
        Shortfall::Volume(name) => format!("{} makes it the media", set(Assign, &format!("{name}=SYS:"))),
        &Shortfall::Memory { size, is_chip } => memory_remedy(context, size, is_chip, blame),
    }
}

fn file_remedy(context: &Context, path: &str, on_floppy: bool) -> String {
    let add = match on_floppy {
        true => format!("{} gives another floppy", context.setting_as(Disk, "FILE")),
        false => format!("{} adds files to the media", context.setting_as(Overlay, "FOLDER")),
    };
    match path.split_once(':').filter(|(name, _)| !name.is_empty() && !name.eq_ignore_ascii_case("PROGDIR")) {
        Some((name, _)) => format!("{add}, and {} makes {name}: another directory", context.setting(Assign)),
        None => add,
    }
}

fn memory_remedy(context: &Context, size: u32, is_chip: bool, blame: &Blame) -> String {
    let (machine, all_fast_ram) = (context.setting(Setting::Machine), context.setting_as(FastRam, "8M"));
    match is_chip {
        true if size >= MAX_CHIP_RAM => format!("no {machine} has that much"),
        true if blame.chip_ram < MAX_CHIP_RAM => {
            let a1200 = context.setting_as(Setting::Machine, "a1200");
            format!("{a1200} has 2 MB of it, and {all_fast_ram} leaves more free")
        }
        true if blame.fast_ram < MAX_FAST_RAM => format!("{all_fast_ram} leaves more of it free"),
        true => format!("no {machine} has more"),
        false if size >= MAX_FAST_RAM => format!("that is more than {all_fast_ram}, the most that fits"),
        false if blame.fast_ram < MAX_FAST_RAM => format!("try {all_fast_ram}"),
        false => format!("{} is already at its limit", context.setting(FastRam)),
    }
}
