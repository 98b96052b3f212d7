//! Debian's AROS, whose `cd.device` and `expansion.library` are clients of the hardware that we did not write.

use super::*;
use crate::support::{debian_aros, headless};

#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn debians_aros_rom_boots_a_program_from_a_cd_with_and_without_fast_ram() {
    let (scratch, work) = (Scratch::new(), Scratch::new());
    let [rom, extended] = debian_aros(&scratch);
    // move.b (a0),d0 is the first character of the arguments. lea (pc),a1; move.l a1,d0; swap d0; lsr.b #5,d0 is which
    // 2 MB the program lies in.
    let (argument, place) = ([0x1010], [0x43FA, 0, 0x2009, 0x4840, 0xEA08]);
    let pieces: [&[u16]; _] = [&guest::send("<"), &argument, &send_d0(), &place, &send_d0(), guest::HANG];
    let program = work.write("my game", guest::program(&pieces));
    work.write("a name that is far too long for AmigaDOS", "");
    for (fast_ram, expected) in [("0", "<x\0"), ("2M", "<x\x01")] {
        let run = headless(&program, 1800).option("--rom", &rom).option("--ext-rom", &extended);
        let run = run.args(["--instant-loads", "--fast-ram", fast_ram, "--serial", "-", "--", "x"]).run();
        let run = run.exits(0, &["left off the CD"]);
        assert!(run.stdout.ends_with(expected), "{}", run.stdout);
    }
    boot(&rom, 1).run().exits(2, &["AROS", "the extended ROM is missing"]);
}

/// This build's own driver never reads the request that the quirk hides, so a program does.
#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn the_aros_rom_selects_a_quirk_that_is_reported_when_it_has_an_effect() {
    let (scratch, work) = (Scratch::new(), Scratch::new());
    let [rom, extended] = debian_aros(&scratch);
    // move.w #$4000,INTENA; lea AKIKO,a2; move.b #REPLY_DONE,8(a2); clr.b 8(a2); tst.b 4(a2)
    let code = [0x33FC, 0x4000, 0x00DF, 0xF09A, 0x45F9, 0x00B8, 0, 0x157C, 0x10, 8, 0x422A, 8, 0x4A2A, 4];
    let run = headless(work.write("p", guest::program(&[&code, guest::HANG])), 1800).arg("--instant-loads");
    let run = run.option("--rom", &rom).option("--ext-rom", &extended).run();
    assert!(!run.exits(0, &["quirk HideDisabledCdReply"]).stderr.contains("IgnoreFirstCdMute"));
}
