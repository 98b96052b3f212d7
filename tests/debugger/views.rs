//! Commands that look, and those that use files.

use std::fs;

use super::*;
use crate::support::guest::HANG;
use crate::support::{Image, headless};

#[test]
fn print_follows_cs_rules_and_ends_in_hexadecimal() {
    let cases: [(&str, u32); 14] = [
        ("30", 30),
        ("1 + 2 * 3 << 1", 14),
        ("-7 / 2", -3_i32 as u32),
        ("$1e == 0x1e && !(0b11 > 3)", 1),
        ("0 && 1 / 0", 0),
        ("$d1", 0x1234_F678),
        ("d1.w", 0xF678),
        ("D1.sw", 0xFFFF_F678),
        ("(d1 >> 8).b", 0xF6),
        ("[pc].w", 0x7000),
        ("*(char *)(pc + 3)", 0xFFFF_FF80),
        ("*pc", 0x7000_5280),
        ("Go+4 - pc", 4),
        ("BLTSIZE", 0xDF_F058),
    ];
    let commands: String = cases.iter().map(|(text, _)| format!("; print {text}")).collect();
    let seen = Transcript::of_program(&[COUNT], "", &format!("until Go+0; set d1 = 0x1234f678{commands}"));
    assert_eq!(seen.has(&["30 = 30 = 0x0000001e\n"]).values(), cases.map(|case| case.1));
}

#[test]
fn registers_memory_and_code_are_shown_and_searched() {
    // movea.l 4.w,a6; jsr -198(a6); lea $dff000,a5; move.w d0,$58(a5)
    let code: &[u16] = &[0x2C78, 4, 0x4EAE, 0xFF3A, 0x4BF9, 0xDF, 0xF000, 0x3B40, 0x58];
    let commands = "until Go+0; set d3 = 0xabc; set ccr = 0x12; regs; set [0x70000].b = \"Spell\", 0, 255, 254; x/4w 0x70000; \
                    x/2bd 0x70006; x/s 0x70000; find \"Spell\", 0, 255; find/w 0x70000, +16, 0xfffe; find \"nowhere at all\"; disasm pc 4";
    Transcript::of_program(&[code, HANG], "", commands).has(&[
        "d3 00000abc",
        "flags X--V- user mode",
        "$070000 5370 656c 6c00 fffe Spell...\n$070006 -1 -2\n$070000 \"Spell\"\n",
        "$070000\nFound once.\n$070006\nFound once.\nNot found.",
        "=> Go+0x0 2c780004 movea.l $4.w,a6",
        "jsr -198(a6) ; exec.library:AllocMem",
        "move.w d0,88(a5) ; BLTSIZE",
    ]);
}

#[test]
fn the_copper_list_and_the_chips_are_shown() {
    let commands = "until Go+0; set [0x70000].w = 0x180, 0xf00, 0x2c07, 0xfffe, 0x3001, 0x7f01, 0xffff, 0xfffe; copper 0x70000; \
                    continue; chips; chips blitter; chips cia; chips colours";
    let code = [watching::blit(), crate::support::guest::fill_screen(0xF80)].concat();
    Transcript::of_program(&[&code, HANG], "--frames 5", commands).has(&[
        "MOVE $0f00,COLOR00",
        "WAIT line 44, clock 6",
        "SKIP line 48, clock 0, masks $7f and $00, and the Blitter done",
        "(the end)",
        "INTENA 0000",
        "BPLCON0 0200",
        "BLTCON0 01f0",
        "BLTDPT 070004",
        "CIAB PRA",
        "0 ff8800",
    ]);
}

#[test]
fn the_systems_tasks_libraries_files_and_memory_are_listed() {
    let commands = "until vector.library:-48; bt; tasks; libraries; libraries vector.library; modules; modules math.library; \
                    owner context.page; owner pc; owner 0x100000; allocations";
    Transcript::of(debug("demo", commands)).has(&[
        "#0 vector.library+0x",
        "<DrawList>\n#1 Flight+0x",
        "process 0 running",
        "waiting",
        "exec.library",
        " 2 19 math.library",
        "0.0 0 0 FileSystem.resource",
        "-48 vector.library:DrawList",
        "Flight+0x0",
        "halve_scale",
        "\"Initial CLI\", at vector.library+0x",
        "<create_context+",
        "hunk 0 of vector.library",
        "$100000 is free",
        "chip memory",
        "the stack of process \"Initial CLI\"",
    ]);
}

#[test]
fn states_pictures_dumps_and_scripts_are_files() {
    let scratch = Scratch::new();
    let go = scratch.write("disc/Go", program(&[COUNT]));
    scratch.write("first", "# A comment\n\nbreak Go+4 if d0 == 50\nsource second\n");
    scratch.write("second", "continue\nsave here.state\n");
    let commands = "step 20; load here.state; print d0; dump code.bin Go 6; screenshot shot.png; back";
    let command = spellbound().arg("debug").arg(&go).args(["--batch", "-x", "first"]).in_folder(scratch.root());
    assert_eq!(Transcript::of(with_commands(command, commands)).has(&["History begins here"]).values(), [50]);
    assert_eq!(fs::read(scratch.path("code.bin")).unwrap(), [0x70, 0, 0x52, 0x80, 0x60, 0xFC]);
    assert_eq!(Image::open(scratch.path("shot.png")).width, 752);
    headless(&go, 1).option("--load-state", scratch.path("here.state")).run().succeeds();

    scratch.write("loop", "echo once\nsource loop\n");
    for (command, phrase) in
        [("source loop", "loop line 2: loop would run itself"), ("load first", "not a Spellbound state")]
    {
        debug(&go, command).in_folder(scratch.root()).run().exits(2, &[phrase]);
    }
}

#[test]
fn a_listing_starts_again_at_each_symbol() {
    let scratch = Scratch::new();
    // rts; a word of data that reads as the start of move.w #n,d0; moveq #1,d0; rts
    let mut file = program(&[&[0x4E75, 0x303C, 0x7001, 0x4E75]]);
    let symbols = [0x3F0, 1, u32::from_be_bytes(*b"next"), 4, 0].map(u32::to_be_bytes);
    file.splice(file.len() - 4..file.len() - 4, symbols.concat());
    Transcript::of(debug(scratch.write("Go", file), "until Go+0; disasm Go+0 4"))
        .has(&["dc.w $303c\nnext:", "moveq #1,d0"]);
}
