//! A volume and a disc's table of contents, as text.

use std::fmt::Write;

use spellbound_driver::inspect::disc::{MediaInfo, Toc, TrackInfo, VolumeInfo};
use spellbound_media::text::{counted, printable};

/// Sectors from 00:00:00 to LBA 0.
const LEAD_IN: u32 = 150;

pub fn text(media: &MediaInfo) -> String {
    let mut text = String::new();
    if let Some(VolumeInfo { name, files, directories, bytes, boot_script, .. }) = &media.volume {
        _ = writeln!(
            text,
            "\nVolume \"{}\": {}, {directories} director{}, {bytes} bytes; {}",
            printable(name),
            counted(*files, "file"),
            if *directories == 1 { "y" } else { "ies" },
            boot_script.as_ref().map_or("no boot script".to_owned(), |script| format!("boots {script}")),
        );
    }
    if let Some(error) = &media.volume_error {
        _ = writeln!(text, "\nThe volume's files cannot be counted: {error}");
    }
    if let Some(disk) = &media.floppy {
        let fault = disk.boot_error.as_ref().map(|error| format!("it does not boot: {error}"));
        let verdict = fault.as_deref().unwrap_or("its boot block is valid");
        _ = writeln!(text, "Floppy disk of {} KB; {verdict}", disk.bytes >> 10);
    }
    if let Some(Toc { tracks, lead_out, .. }) = &media.toc {
        text += "\nTrack  Kind    Start  Time      Gap  Sectors\n";
        for TrackInfo { number, kind, start, pregap, sectors, .. } in tracks {
            _ = writeln!(text, "{number:>5}  {kind}  {start:>6}  {}  {pregap:>3}  {sectors:>7}", time(*start));
        }
        _ = writeln!(text, "Lead-out      {lead_out:>6}  {}", time(*lead_out));
    }
    text
}

/// Minutes, seconds and frames, as a player shows them.
fn time(lba: u32) -> String {
    let frames = lba + LEAD_IN;
    format!("{:02}:{:02}:{:02}", frames / (60 * 75), frames / 75 % 60, frames % 75)
}
