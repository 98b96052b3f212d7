//! The last line of a run that went wrong after the guest asked for something in vain, with the options that supply it.

use spellbound_emu::{Blame, Ending, Machine, Shortfall};
use spellbound_media::text::printable;

/// The latest are the likeliest causes.
const MAX_CAUSES: usize = 3;
const MAX_CHIP_RAM: u32 = 2 << 20;
const MAX_FAST_RAM: u32 = 8 << 20;

/// As in `after it could not open x.library; --overlay ...`, if anything is to blame.
pub fn explain(machine: &mut Machine, ending: Ending) -> Option<String> {
    let blame = machine.blame(ending)?;
    let on_floppy = machine.media().is_some_and(|media| media.floppy().is_some());
    let latest = &blame.shortfalls[blame.shortfalls.len().saturating_sub(MAX_CAUSES)..];
    let causes: Vec<_> = latest.iter().map(Shortfall::to_string).collect();
    let mut remedies: Vec<_> = latest.iter().map(|shortfall| remedy(shortfall, &blame, on_floppy)).collect();
    remedies.dedup();
    Some(printable(&format!("after {}; {}", causes.join(", and "), remedies.join("; "))))
}

fn remedy(shortfall: &Shortfall, blame: &Blame, on_floppy: bool) -> String {
    let supply = |assign: &str| match on_floppy {
        true => {
            format!(
                "--disk FILE --drives 2 --assign {}=DF1:{assign} supplies a copy from a floppy",
                assign.to_uppercase()
            )
        }
        false => format!("--overlay FOLDER supplies a copy from FOLDER/{assign}"),
    };
    match shortfall {
        Shortfall::Version { is_built_in: true, .. } => "it needs a later AmigaOS, which --rom boots".into(),
        Shortfall::Library(path) | Shortfall::Device(path) if path.contains(':') => file_remedy(path, on_floppy),
        Shortfall::Device(name) if name.eq_ignore_ascii_case("trackdisk.device") => {
            "--drives 1 fits a floppy drive".into()
        }
        Shortfall::Library(_) | Shortfall::Version { .. } => supply("Libs"),
        Shortfall::Device(_) => supply("Devs"),
        Shortfall::Font(_) => format!("{}, or --keep-going uses the built-in letters", supply("Fonts")),
        Shortfall::LoadFile(path) => file_remedy(path, on_floppy),
        Shortfall::Volume(name) if name.contains(' ') => format!("--assign \"{name}=SYS:\" makes it the media"),
        Shortfall::Volume(name) => format!("--assign {name}=SYS: makes it the media"),
        &Shortfall::Memory { size, is_chip } => memory_remedy(size, is_chip, blame).into(),
    }
}

fn file_remedy(path: &str, on_floppy: bool) -> String {
    let add = if on_floppy { "--disk FILE gives another floppy" } else { "--overlay FOLDER adds files to the media" };
    match path.split_once(':').filter(|(name, _)| !name.is_empty() && !name.eq_ignore_ascii_case("PROGDIR")) {
        Some((name, _)) => format!("{add}, and --assign makes {name}: another directory"),
        None => add.into(),
    }
}

fn memory_remedy(size: u32, is_chip: bool, blame: &Blame) -> &'static str {
    match is_chip {
        true if size >= MAX_CHIP_RAM => "no --machine has that much",
        true if blame.chip_ram < MAX_CHIP_RAM => "--machine a1200 has 2 MB of it, and --fast-ram 8M leaves more free",
        true if blame.fast_ram < MAX_FAST_RAM => "--fast-ram 8M leaves more of it free",
        true => "no --machine has more",
        false if size >= MAX_FAST_RAM => "that is more than --fast-ram 8M, the most that fits",
        false if blame.fast_ram < MAX_FAST_RAM => "try --fast-ram 8M",
        false => "--fast-ram is already at its limit",
    }
}
