//! Runaway recursion is a crash. Deep recursion on a stack that has room for it is not.

use super::FRAMES;
use crate::support::guest::{HANG, program};
use crate::support::{Run, Scratch, headless};

const MACHINES: [&[&str]; 3] =
    [&["--machine", "a500"], &["--machine", "cd32"], &["--machine", "a1200", "--fast-ram", "2M"]];
/// `move.l 4.w,a6`
const EXEC_BASE: &[u16] = &[0x2C78, 4];
/// `move.l #$30000,d0; moveq #0,d1; jsr AllocMem(a6); add.l #$30000,d0; move.l d0,sp`
const OWN_STACK: &[u16] = &[0x203C, 3, 0, 0x7200, 0x4EAE, 0xFF3A, 0x0680, 3, 0, 0x2E40];

fn run(pieces: &[&[u16]], machine: &[&str]) -> Run {
    let scratch = Scratch::new();
    headless(scratch.write("Game", program(pieces)), FRAMES).args(machine).run()
}

/// `lea -locals(sp),sp; bsr.s` to the `lea`.
fn recurse(locals: u16) -> [u16; 3] {
    [0x4FEF, locals.wrapping_neg(), 0x61FA]
}

#[test]
fn runaway_recursion_is_a_crash_whatever_the_size_of_its_frames() {
    for machine in MACHINES {
        for locals in [0, 60, 4000] {
            run(&[&recurse(locals)], machine).exits(3, &["stack overflow", "Game+0x6"]);
        }
    }
}

#[test]
fn runaway_recursion_is_a_crash_with_interrupts_off_or_on_another_stack() {
    // jsr Disable(a6), and lea 6(pc),a5; jsr Supervisor(a6)
    let ways: [&[u16]; 3] = [&[0x4EAE, 0xFF88], &[0x4BFA, 6, 0x4EAE, 0xFFE2], OWN_STACK];
    for machine in MACHINES {
        for way in ways {
            run(&[EXEC_BASE, way, &recurse(8)], machine).exits(3, &["stack overflow", "Game+0x"]);
        }
    }
}

#[test]
fn deep_recursion_on_a_stack_of_the_programs_own_is_no_crash() {
    // move.w #40000,d2; 1: subq.w #1,d2; beq.s 2f; bsr.s 1b; 2:
    let descend: &[u16] = &[0x343C, 40000, 0x5342, 0x6702, 0x61FA];
    for machine in MACHINES {
        run(&[EXEC_BASE, OWN_STACK, descend, HANG], machine).exits(0, &[]);
    }
}
