//! Programs that draw picture after picture, and a blit that the Copper starts.

use spellbound_debug::Past;
use spellbound_debug::why::FrameAnalysis;
use spellbound_emu::{Config, Machine, Media};

use super::scene::{COPPER, PAGE, PLANES, blit, copper_list, long, pixel};
use crate::support::guest::{HANG, fill_screen, forever, poke, program};
use crate::support::{Scratch, spellbound};

/// `cmpi.b #line,VHPOSR; bne.s back`, for line 100 and then 101.
const NEXT_FRAME: &[u16] = &[0x0C39, 100, 0x00DF, 0xF006, 0x66F6, 0x0C39, 101, 0x00DF, 0xF006, 0x66F6];
/// `lea 40(a2),a2`
const NEXT_ROW: &[u16] = &[0x45EA, 40];

fn display() -> Vec<u16> {
    let start = [poke(0x80, long(COPPER)[0]), poke(0x82, 0), poke(0x88, 0), poke(0x96, 0x83C0)].concat();
    [fill_screen(0), copper_list(COPPER, COPPER, PLANES, 0x2200), start].concat()
}

/// Clears or sets 32 by 12 pixels at A2.
fn rectangle(minterm: u16) -> Vec<u16> {
    let mut code = blit([0x0100 | minterm, 0], [0, 0], 12 << 6 | 2, &[]);
    // Just before BLTSIZE and the wait: move.l a2,BLTDPT
    let at = code.len() - 12;
    code.splice(at..at, [0x23CA, 0x00DF, 0xF054]);
    code
}

/// The most overdraw in frame 24 of a program that starts with A2 at `canvas`, and repeats `picture`.
fn overdraw(canvas: u32, picture: &[&[u16]]) -> u32 {
    const FRAME: u64 = 24;
    let scratch = Scratch::new();
    let file = scratch.write("game", program(&[&display(), &[0x45F9], &long(canvas), &forever(&picture.concat())]));
    let mut config = Config::default();
    config.os.instant_loads = true;
    let mut machine = Machine::new(&config, Media::open(file).unwrap()).unwrap();
    let mut past = Past::new(&machine);
    while machine.frames() <= FRAME {
        machine.run_frame().unwrap();
        past.record(&machine);
    }
    let replay = FrameAnalysis::of(&mut past, FRAME, None).unwrap().replay(&mut past, FRAME).unwrap();
    replay.overdraw.pixels().iter().copied().max().unwrap()
}

#[test]
fn overdraw_counts_the_blits_of_one_picture() {
    let (clear, paint) = (rectangle(0), rectangle(0xFF));
    assert_eq!(overdraw(PLANES[0], &[NEXT_FRAME, &clear, NEXT_ROW, &paint]), 2);
    // This one takes two frames to draw, off screen. The CPU's copy is move.l (a0)+,(a1)+ in a dbf loop.
    let by_blitter = blit([0x09F0, 0], [PAGE, PLANES[0]], 32 << 6 | 20, &[]);
    let by_cpu = [&[0x41F9][..], &long(PAGE), &[0x43F9], &long(PLANES[0]), &[0x303C, 319, 0x22D8, 0x51C8, 0xFFFC]];
    for copy in [by_blitter, by_cpu.concat()] {
        assert_eq!(overdraw(PAGE, &[NEXT_FRAME, &clear, NEXT_FRAME, NEXT_ROW, &paint, &paint, &copy]), 3);
    }
}

#[test]
fn a_blit_that_the_copper_starts_is_shown_as_that() {
    const LIST: u32 = COPPER - 20;
    let scratch = Scratch::new();
    // The display's list gets five moves before it, which set the first word of plane 1.
    let moves = [(0x40, 0x01FF), (0x42, 0), (0x54, long(PLANES[0])[0]), (0x56, long(PLANES[0])[1]), (0x58, 1 << 6 | 1)];
    let stores: Vec<u16> = moves.into_iter().flat_map(|(register, value)| [0x20FC, register, value]).collect();
    let start = [poke(0x2E, 2), poke(0x80, long(LIST)[0]), poke(0x82, long(LIST)[1]), poke(0x96, 0x83C0)].concat();
    let list = copper_list(COPPER, LIST, PLANES, 0x2200);
    let game = scratch.write("game", program(&[&fill_screen(0), &list, &[0x41F9], &long(LIST), &stores, &start, HANG]));
    let printed =
        |command: &str, flags: &[&str]| spellbound().arg(command).arg(&game).args(flags).run().succeeds().stdout;
    let log = printed("blits", &["--frames", "19..19"]);
    assert!(log.contains("the Copper at $05fffc"), "{log}");
    let why = printed("why", &["--frame", "19", "--pixel", &pixel(1, 0)]);
    assert!(why.contains("started by the Copper at $05fffc"), "{why}");
}
