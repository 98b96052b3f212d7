//! A disc's table of contents, and what a volume holds.

use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_media::text::{counted, printable};
use spellbound_media::{Adf, Media, Track, TrackKind, latin1};

use super::Report;
use crate::host::context;
use spellbound_driver::Error;

/// Sectors from 00:00:00 to LBA 0.
const LEAD_IN: u32 = 150;

pub fn report(media: &Media) -> Report {
    let mut report = volume(media).unwrap_or_else(|failure| Report {
        text: format!("\nThe volume's files cannot be counted: {failure}\n"),
        json: json!({}),
    });
    if let Some(disk) = media.floppy() {
        let (kilobytes, flaw) = (disk.bytes().len() >> 10, Adf::boot_flaw(disk.bytes()));
        let verdict =
            flaw.as_ref().map_or("its boot block is valid".into(), |flaw| format!("it does not boot: {flaw}"));
        _ = writeln!(report.text, "Floppy disk of {kilobytes} KB; {verdict}");
        report.json["floppy"] = json!({"bytes": disk.bytes().len(), "bootable": flaw.is_none()});
    }
    let Some(disc) = media.disc() else { return report };
    report.text += "\nTrack  Kind    Start  Time      Gap  Sectors\n";
    for track @ Track { number, start, pregap, sectors, .. } in disc.tracks() {
        let (kind, start, time) = (kind(track), start.0, time(start.0));
        _ = writeln!(report.text, "{number:>5}  {kind}  {start:>6}  {time}  {pregap:>3}  {sectors:>7}");
    }
    let end = disc.lead_out().0;
    _ = writeln!(report.text, "Lead-out      {end:>6}  {}", time(end));
    let track = |it: &Track| json!({"number": it.number, "kind": kind(it), "start": it.start.0, "pregap": it.pregap, "sectors": it.sectors});
    report.json["tracks"] = disc.tracks().iter().map(track).collect::<Value>();
    report.json["lead_out"] = end.into();
    report
}

fn volume(media: &Media) -> Result<Report, Error> {
    spellbound_driver::media::warn_if_unlisted(context(), media);
    let (volume, name) = (media.volume(), latin1::decode(media.volume().name()));
    let entries = volume.walk(&volume.root()).map_err(Error::input)?;
    let directories = entries.iter().filter(|entry| entry.is_directory()).count();
    let (files, bytes) = (entries.len() - directories, entries.iter().map(|it| u64::from(it.size())).sum::<u64>());
    let script = media.boot_script().ok().map(|script| latin1::decode(&script.path()));
    let text = format!(
        "\nVolume \"{}\": {}, {directories} director{}, {bytes} bytes; {}\n",
        printable(&name),
        counted(files, "file"),
        if directories == 1 { "y" } else { "ies" },
        script.as_ref().map_or("no boot script".to_owned(), |script| format!("boots {script}")),
    );
    let json = json!({"name": name, "files": files, "directories": directories, "bytes": bytes, "boot_script": script});
    Ok(Report { text, json: json!({"volume": json}) })
}

fn kind(track: &Track) -> &'static str {
    match track.kind {
        TrackKind::Audio => "audio",
        TrackKind::Mode2 => "mode2",
        _ => "mode1",
    }
}

/// Minutes, seconds and frames, as a player shows them.
fn time(lba: u32) -> String {
    let frames = lba + LEAD_IN;
    format!("{:02}:{:02}:{:02}", frames / (60 * 75), frames / 75 % 60, frames % 75)
}
