//! A verification as a bug report.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;
use std::path::Path;

use spellbound_driver::Options;
use spellbound_driver::verify::Report;
use spellbound_media::text::printable;
use spellbound_media::{Media, latin1};

use super::text;

/// It holds names, sizes, counts and hashes. It has no bytes of any file, nothing that the guest printed or drew, and
/// none of the folders that lead to the media.
pub fn of(report: &Report, media: &Media, options: &Options) -> String {
    let mut text = format!("Spellbound {} on {OS} {ARCH}: verify report 1\n\n", env!("CARGO_PKG_VERSION"));
    let volume = latin1::decode(media.volume().name());
    _ = writeln!(text, "{}", printable(&format!("Media: {}, volume \"{volume}\"", media.name())));
    let flags = std::env::args_os().filter_map(|it| Some(it.to_str()?.split('=').next()?.to_owned()));
    _ = writeln!(text, "Options: {}", flags.filter(|it| it.starts_with("--")).collect::<Vec<_>>().join(" "));
    for track in media.disc().iter().flat_map(|disc| disc.tracks()) {
        let (number, kind, start, gap, sectors) =
            (track.number, track.kind, track.start.0, track.pregap, track.sectors);
        _ = writeln!(text, "Track {number}: {kind:?} at {start}, gap {gap}, {sectors} sectors");
    }
    _ = writeln!(text, "\n{}{}\nTasks at the end:", text::checks(&report.checks), text::summary(report));
    for task in &report.boot.tasks {
        _ = writeln!(text, "  {}", printable(task));
    }
    without_folders(text, media, options)
}

fn without_folders(text: String, media: &Media, options: &Options) -> String {
    let named = [&options.overlay, &options.startup, &options.rom].into_iter().flatten();
    let paths = media.host_files().iter().chain(named).map(|path| path.as_path());
    spellbound_driver::host_paths::without_folders(text, paths.chain([Path::new(media.name())]))
}
