//! `spellbound verify`: which pressing a disc is, whether every fact of it holds, and whether it boots.

mod bug_report;
mod text;

use std::path::{Path, PathBuf};

use clap::Args;
use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::verify::DiscVerifier;
use spellbound_driver::{Error, Result, Setting};

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::{signals, status, streams};

pub const AFTER_HELP: &str = "\
Examples:
  spellbound verify demo
  spellbound verify game.cue --report report.txt
  spellbound verify game.cue --write-manifest

Exit status: 0 no check failed, 1 one did or the disc is unknown, 2 bad usage or bad input.";

#[derive(Args)]
#[command(args_override_self = true)]
pub struct VerifyArgs {
    /// A CD, floppy or hard disk image, an archive, a folder, or the word "demo"
    #[arg(required_unless_present = "write_manifest")]
    media: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a bug report, which holds no game data
    #[arg(long, visible_alias = "bug-report", value_name = "FILE")]
    report: Option<PathBuf>,
    /// Record this pressing as a manifest; with no FILE, where every later run will find it
    #[arg(long, value_name = "FILE")]
    write_manifest: Option<Option<PathBuf>>,
    /// Boot for N frames; 0 leaves the boot out [default: as the manifest says, or 500]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    guest: GuestArgs,
}

/// Returns the exit status.
pub fn run(mut args: VerifyArgs) -> Result<u8> {
    // In `verify --write-manifest MEDIA`, the flag has taken MEDIA for its file.
    let media = args.media.take().or_else(|| args.write_manifest.as_mut()?.take());
    let options = args.guest.options(media.as_deref());
    let mut verifier = DiscVerifier::open(context(), &options)?;
    let report_path = args.report.as_deref().filter(|path| !is_stdout(path));
    let report_file = OutputFile::check_option(context(), report_path, Kind::BugReport, Setting::Report)?;
    if let Some(file) = &args.write_manifest {
        write_manifest(&mut verifier, file.as_deref())?;
    }

    let mut report = verifier.check_facts()?;
    let facts = report.checks.len();
    if !args.json {
        print(&text::checks(&report.checks))?;
    }
    verifier.check_boot(&mut report, args.frames)?;
    if let signalled @ 1.. = signals::status() {
        return Ok(signalled);
    }
    print(&match args.json {
        true => format!("{:#}\n", serde_json::to_value(&report).map_err(Error::input)?),
        false => text::checks(&report.checks[facts..]) + &text::summary(&report),
    })?;

    if let Some(path) = &args.report {
        let text = bug_report::of(&report, verifier.media(), &options);
        report_file.map_or_else(|| print(&text), |file| file.write(text.as_bytes()).map(drop))?;
        context().notice(format_args!("wrote {}", path.display()));
    }
    if report.passed {
        return Ok(0);
    }
    context().notice(format_args!("{}: verification failed: {}", report.media, text::failures(&report)));
    Ok(status::DIFFERS)
}

fn write_manifest(verifier: &mut DiscVerifier, file: Option<&Path>) -> Result<()> {
    let written = verifier.write_manifest(file, "spellbound verify --write-manifest")?;
    if is_stdout(&written.path) {
        print(&written.text)?;
    }
    let advice = if file.is_some() { "; give it to --manifest" } else { ", which later runs will use" };
    context().notice(format_args!("wrote {}{advice}", written.path.display()));
    Ok(())
}

fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn print(text: &str) -> Result<()> {
    streams::print(text.as_bytes()).map(drop)
}
