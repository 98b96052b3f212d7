//! dos.library and the shell.

mod commands;
mod drive;
mod endings;
mod icons;
mod ram_drive;
mod shell;

use super::programs::passes_everywhere;
use crate::support::{Scratch, guest, headless};

pub const MOUNTLIST: &str = "/* Another device comes first. */\nAUX: Handler = L:Aux-Handler\n#\n\
    RRD:\tDevice = ramdrive.device\n Unit = 0\n Flags = 0\n Surfaces = 2\n BlocksPerTrack = 11\n Reserved = 2\n LowCyl = 0 ; HighCyl = 11\n BootPri = 5\n#\n\
    ";

#[test]
fn arguments_patterns_variables_dates_and_assigns() {
    passes_everywhere("dos");
}

#[test]
fn processes_packets_and_overlays() {
    passes_everywhere("processes");
}

#[test]
fn patches_of_load_seg_and_of_the_volume_requester() {
    passes_everywhere("patched");
}

#[test]
fn only_a_cd32_disc_boots_with_requesters_off() {
    // move.l 4.w,a6; move.l ThisTask(a6),a0; move.l pr_WindowPtr(a0),d0; neg.l d0; rts
    let program = guest::program(&[&[0x2C78, 4, 0x206E, 276, 0x2028, 184, 0x4480], guest::RTS]);
    let scratch = Scratch::new();
    let (disc, alone) = (super::disc(&scratch, "probe", &[("probe", &program)]), scratch.write("probe", &program));
    for (media, machine, is_off) in [(&disc, "cd32", 1), (&disc, "a1200", 0), (&alone, "cd32", 0)] {
        headless(media, super::FRAMES).args(["--machine", machine, "--guest-status"]).run().exits(is_off, &[]);
    }
}

#[test]
fn an_overlaid_root_finds_its_file_at_the_end_of_the_overlay_table() {
    // The manager's header, whose third long is the file; then Seek(file, 0, OFFSET_CURRENT) gives the return code.
    let header = [0x6000, 22, 0, 0xABCD, 0, 0, 0, 0, 0, 0, 0, 0];
    let open_dos = [0x2C78, 4, 0x43FA, 22, 0x4EAE, 0xFE68, 0x2C40];
    let seek = [0x223A, 0xFFE0, 0x7400, 0x7600, 0x4EAE, 0xFFBE, 0x4E75];
    let name = [0x646F, 0x732E, 0x6C69, 0x6272, 0x6172, 0x7900];
    let root = guest::program(&[&header, &open_dos, &seek, &name]);
    let table = [0x3F5_u32, 0, 0].map(u32::to_be_bytes).concat();
    let scratch = Scratch::new();
    let file = scratch.write("packed", [&root, &table, &b"the rest"[..]].concat());
    headless(file, super::FRAMES).arg("--guest-status").run().exits((root.len() + table.len()) as i32, &[]);
}
