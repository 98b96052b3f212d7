//! The debugger under Debian's AROS, which loads files and opens libraries in its own way.

use spellbound_libs_shim::demo;

use super::*;
use crate::support::debian_aros;
use crate::support::guest::HANG;

#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn under_the_aros_rom_modules_are_located_stopped_in_and_gone_back_through() {
    let (scratch, work) = (Scratch::new(), Scratch::new());
    let [rom, extended] = debian_aros(&scratch);
    // OpenLibrary(name, 0); movea.l d0,a6; move.l #144,d0; jsr -78(a6)
    let code: &[u16] = &[0x2C78, 4, 0x43FA, 0x16, 0x7000, 0x4EAE, 0xFDD8, 0x2C40, 0x203C, 0, 144, 0x4EAE, 0xFFB2];
    let name: Vec<_> = b"math.library\0\0".as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect();
    let go = work.write("Go", program(&[code, HANG, &name]));
    work.write("libs/math.library", demo::files().find(|file| file.0 == "libs/math.library").unwrap().1);
    let commands = "until Go+0; save start.state; break math.library:-78; catch load math.library; catch call OpenLibrary; c; \
                    x/s a1; delete 4; c; c; bt; step 2; back 2; who sp; finish; rc; rc; delete; modules; tasks";
    let with_rom =
        |command: Spellbound| command.option("--rom", &rom).option("--ext-rom", &extended).in_folder(scratch.root());
    let called = "Breakpoint 2, at math.library+0x1d4 <SquareRoot>";
    Transcript::of(with_rom(debug(&go, commands).args(["--frames", "3000"])))
        .has(&[
            "OpenLibrary is called, to return to Go+0xe",
            "\"math.library\"",
            "math.library has been loaded",
            called,
        ])
        .has(&["SquareRoot(square = 144)", "#1 Go+0x1a", "last written by the CPU at Go+0x16", "d0=$0000000c", called])
        .has(&["d0=$0000000c", "math.library has been loaded", "Go+0x0 $", "math.library+0x0 $", "input.device"])
        .lacks("exec.library+0x0 $");

    let call = spellbound().arg("call").arg(&go).args([
        "SquareRoot",
        "--reg",
        "d0=81",
        "--step",
        "--load-state",
        "start.state",
    ]);
    let run = with_rom(with_commands(call, "step 3; back 3; set d0 = 49")).run().succeeds();
    Transcript::new(&run.stdout).has(&["=> math.library+0x1d4 <SquareRoot>", "returned after", "d0 00000007"]);
}
