//! A guest that cannot go on is told apart from bad input, and the message says where it stopped.

use super::FRAMES;
use crate::support::guest::{ILLEGAL, RTS, program};
use crate::support::{Scratch, headless};

const NOP: &[u16] = &[0x4E71];
/// `move.l 4.w,a6`
const EXEC_BASE: &[u16] = &[0x2C78, 4];

/// `jsr offset(a6)`
fn call(offset: i16) -> [u16; 2] {
    [0x4EAE, offset as u16]
}

fn stops_on(machines: &[&str], pieces: &[&[u16]], phrases: &[&str]) {
    let scratch = Scratch::new();
    let path = scratch.write("Game", program(pieces));
    for machine in machines {
        headless(&path, FRAMES).option("--machine", machine).run().exits(3, phrases);
    }
}

fn stops(pieces: &[&[u16]], phrases: &[&str]) {
    stops_on(&["a500", "cd32"], pieces, phrases);
}

#[test]
fn an_exception_is_placed_at_the_instruction_that_caused_it() {
    stops(&[NOP, ILLEGAL], &["illegal instruction (exception 4) at Game+0x2"]);
    // divs #0,d0
    stops(&[NOP, &[0x81FC, 0], RTS], &["division by zero (exception 5) at Game+0x2"]);
    // moveq #0,d1; divu d1,d0
    stops(&[&[0x7200, 0x80C1], RTS], &["division by zero (exception 5) at Game+0x2"]);
    // move #$2700,sr
    stops(&[NOP, &[0x46FC, 0x2700]], &["privilege violation (exception 8) at Game+0x2"]);
    stops(&[NOP, &[0x4E45], RTS], &["TRAP #5 (exception 37) at Game+0x2"]);
    stops(&[NOP, &[0xA000]], &["line A instruction (exception 10) at Game+0x2"]);
}

#[test]
fn an_address_error_is_placed_at_the_instruction_that_caused_it() {
    // lea $101.w,a0
    let odd: &[u16] = &[0x41F8, 0x101];
    // tst.w (a0); tst.w $101.w; tst.l $101.l; move.w d0,(a0); move.l #1,$101.l; jmp (a0); jsr (a0)
    let instructions: [&[u16]; 7] =
        [&[0x4A50], &[0x4A78, 0x101], &[0x4AB9, 0, 0x101], &[0x3080], &[0x23FC, 0, 1, 0, 0x101], &[0x4ED0], &[0x4E90]];
    for instruction in instructions {
        stops_on(&["a500"], &[odd, instruction, RTS], &["address error (exception 3) on address $101 at Game+0x4"]);
    }
}

#[test]
fn an_exception_keeps_its_name_when_the_supervisor_stack_is_not_in_ram() {
    // lea code(pc),a5; Supervisor; code: lea $f90000,sp
    stops(&[EXEC_BASE, &[0x4BFA, 6], &call(-30), &[0x4FF9, 0xF9, 0], ILLEGAL], &["illegal instruction (exception 4)"]);
}

#[test]
fn a_wild_jump_names_the_call_that_made_it() {
    for target in [0_u32, 0x5_0000, 0xA0_0000, 0xFC_1000, 0xFFFF_FFE2] {
        // jsr target
        stops(&[NOP, &[0x4EB9, (target >> 16) as u16, target as u16], RTS], &["guest crash", "Game+0x"]);
    }
}

#[test]
fn a_wild_jump_or_return_is_placed_though_it_leaves_no_return_address() {
    for target in [0_u32, 0x5_0000, 0xA0_0000] {
        let (high, low) = ((target >> 16) as u16, target as u16);
        // jmp target
        stops(&[NOP, &[0x4EF9, high, low]], &["jump or return at Game+0x2"]);
        // pea target
        stops(&[&[0x4879, high, low], RTS], &["jump or return at Game+0x6"]);
    }
}

#[test]
fn a_call_through_a_null_base_is_recognised() {
    // suba.l a6,a6
    stops(&[&[0x9DCE], &call(-30), RTS], &["vector -30 of a library whose base is NULL", "Game+0x6"]);
}

#[test]
fn a_missing_function_is_named_with_its_caller() {
    stops(&[EXEC_BASE, &call(-738), RTS], &["exec.library (private) (-738), called from Game+0x4"]);
}

#[test]
fn a_recoverable_alert_returns() {
    let scratch = Scratch::new();
    // move.l #$00038009,d7, and afterwards moveq #7,d0
    let game = scratch.write("Game", program(&[EXEC_BASE, &[0x2E3C, 3, 0x8009], &call(-108), &[0x7007], RTS]));
    headless(game, FRAMES).arg("--guest-status").run().exits(7, &["recoverable alert $00038009 from Game+0xa"]);
}

#[test]
fn an_alert_stops_the_run() {
    // move.l #$80031234,d7
    stops(&[EXEC_BASE, &[0x2E3C, 0x8003, 0x1234], &call(-108), RTS], &["alert $80031234", "Game+0xa"]);
}

#[test]
fn freeing_what_is_free_stops_the_run() {
    // lea $40000,a1; moveq #8,d0
    stops(&[EXEC_BASE, &[0x43F9, 4, 0, 0x7008], &call(-210), RTS], &["freed twice", "FreeMem called from Game+0xc"]);
}
