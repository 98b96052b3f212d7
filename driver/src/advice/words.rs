//! The words for each piece of advice.

use spellbound_emu::Advice;

use crate::context::Context;
use crate::setting::Setting::{self, *};

const MAX_ICONS_LISTED: usize = 6;

/// What to add to a message, starting with the punctuation that joins it on.
pub fn of(context: &Context, advice: &Advice) -> String {
    let name = |setting: Setting| context.setting(setting);
    let set = |setting: Setting, value: &str| context.setting_as(setting, value);
    let replace_script = || format!("{} replaces the script", set(Startup, "FILE"));
    let other_saves = || format!("or choose another folder with {}", name(Saves));
    match advice {
        Advice::AddStub { module, lvo } => {
            format!("; to go on without it, try {} or {}", set(Stub, &format!("{module}:{lvo}=0")), name(KeepGoing))
        }
        Advice::OmitStub { module, lvo } => format!("; leave {} out", set(Stub, &format!("{module}:{lvo}"))),

        Advice::BypassCommand { name, has_builtin, running } => {
            let subject = running.as_ref().map(|command| format!("for {command}, ")).unwrap_or_default();
            let builtin = if *has_builtin { format!("{} uses ours, ", set(Builtin, name)) } else { String::new() };
            format!("; {subject}{builtin}{} leaves it out, and {}", set(Skip, name), replace_script())
        }
        Advice::SkipCommand => format!("; {} leaves a command out", name(Skip)),
        Advice::ReplaceScript => format!("; {}", replace_script()),
        Advice::AssignVolume(volume) => {
            format!("; {} makes it the disc, or use RAM: for one to write to", set(Assign, &format!("{volume}=SYS:")))
        }
        Advice::AssignToRam(device) => format!("; try {}", set(Assign, &format!("{device}=RAM:"))),
        Advice::StartIcon => format!("; {} starts one", set(Start, "PATH")),
        Advice::StartOtherIcon(paths) => format!("; {} chooses another{}", set(Start, "PATH"), such_as(paths)),
        Advice::StartProgram => format!("; {} starts a program that has none", set(Start, "PATH")),
        Advice::BootOtherDisk => {
            format!(". Boot another and give this one with {}, or give a script with {}", name(Disk), name(Startup))
        }

        Advice::AddFastRam(Some(megabytes)) => format!("; try {}", set(FastRam, &format!("{megabytes}M"))),
        Advice::AddFastRam(None) => format!("; try {}", name(FastRam)),
        Advice::AddMemory => format!("; try {} or another {}", name(FastRam), name(Machine)),
        Advice::TryOtherModel => format!("; it may want more memory or another {}", name(Machine)),
        Advice::Use68020 { cd32 } => {
            format!("; use {}, with its own CPU", set(Machine, if *cd32 { "cd32" } else { "a1200" }))
        }
        Advice::UseCd32For(rom) => format!("; {rom} is for {}", set(Machine, "cd32")),
        Advice::UseA500For(rom) => format!("; {rom} is for {}", set(Machine, "a500")),
        Advice::UseCdDrive => format!("; use {}, or leave {} out", set(Machine, "cd32"), name(Rom)),

        Advice::GiveRomAlone => format!("; give it alone, with {}", name(Rom)),
        Advice::GiveMainRom => format!("; give that with {}, and this with {}", name(Rom), name(ExtRom)),
        Advice::GiveExtendedRom => format!("; give that with {}", name(ExtRom)),
        Advice::OmitExtendedRom => format!("; leave {} out", name(ExtRom)),

        Advice::RestoreSave => format!(". Restore it, move it away, {}", other_saves()),
        Advice::UseNewerRelease => format!(". Use a newer Spellbound, {}", other_saves()),
        Advice::AllowModified => format!(", and {} runs it as it is", name(AllowModified)),
        // The enum is non-exhaustive, so the compiler does not ask for the words of a new variant.
        _ => format!("; {advice:?}"),
    }
}

fn such_as(paths: &[String]) -> String {
    let quoted = |path: &String| if path.contains(' ') { format!("\"{path}\"") } else { path.clone() };
    let listed: Vec<_> = paths.iter().take(MAX_ICONS_LISTED).map(quoted).collect();
    match paths.len() {
        0 => String::new(),
        1..=MAX_ICONS_LISTED => format!(", such as {}", listed.join(", ")),
        _ => format!(", such as {} and more", listed.join(", ")),
    }
}
