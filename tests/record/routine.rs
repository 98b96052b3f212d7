//! Routines whose every access is known by hand.

use std::fs;

use serde_json::{Value, json};
use spellbound_libs_shim::demo;

use super::{command, json, recorded_sums, runs};
use crate::support::guest::{HANG, RTS, program};
use crate::support::{Scratch, debian_aros};

fn sums(calls: &[Value]) -> Vec<String> {
    calls.iter().flat_map(|call| runs(&call["writes"])).collect()
}

#[test]
fn a_call_is_recorded_as_it_was_made_on_either_cpu() {
    for machine in ["--machine cd32", "--machine a500"] {
        let (scratch, calls) = recorded_sums(machine);
        assert_eq!(sums(&calls), ["a0 0 000a", "a0 0 0015", "a0 0 0021"], "{machine}");
        let call = &calls[1];
        assert_eq!(runs(&call["reads"]), ["a0 0 000a000100050000", "sp 4 0007"], "{machine}");
        assert_eq!((&call["function"], &call["caller"]), (&json!("sums+0x20"), &json!("sums+0x12")));
        assert_eq!((&call["used"], &call["instructions"]), (&json!(["d0.w", "a0"]), &json!(11)));
        assert_eq!((&call["in"]["registers"]["d0"], &call["out"]["registers"]["d0"]), (&json!(3), &json!(20)));
        assert!(call["in"]["stack"].as_str().unwrap().starts_with("0007"));
        assert_eq!(json(&scratch, "calls sums.calls"), calls);
        let replayed = json(&scratch, "replay sums sums.calls");
        assert!(replayed.len() == 3 && replayed.iter().all(|call| call["equal"] == true), "{machine}");
    }
}

#[test]
fn a_change_is_carried_by_the_results_and_an_argument_is_taken_back() {
    let (scratch, calls) = recorded_sums("");
    let record = calls[0]["in"]["registers"]["a0"].as_u64().unwrap();
    let replay = |words: &str| json(&scratch, &format!("replay sums sums.calls {words}"));
    for change in ["--reg d0=d0+16", "--poke sp+4=w:23", "--poke a0+2=w:16", "--poke a0=w:16"] {
        assert_eq!(sums(&replay(change)), ["a0 0 001a", "a0 0 0025", "a0 0 0031"], "{change}");
    }
    assert_eq!(sums(&replay("--at 1 --reg d0=4")), ["a0 0 000a", "a0 0 0016", "a0 0 0022"]);
    assert_eq!(sums(&replay("--at sums+0x20 --reg d0=4")), ["a0 0 000b", "a0 0 0017", "a0 0 0024"]);
    let quotients = |words: &str| replay(words).iter().map(|call| call["out"]["registers"]["d0"].clone()).collect();
    assert_eq!(Value::Array(quotients("--poke a0+4=w:10")), json!([10, 20, 20]));
    assert_eq!(Value::Array(quotients(&format!("--poke {record}+4=w:10"))), json!([10, 10, 10]));

    scratch.write("other", [1, 0, 0, 2, 0, 50, 0, 0]);
    let call = &replay("--call 2 --block r=file:other --reg a0=@r --dump after @r 4")[0];
    assert_eq!((&call["equal"], &call["differences"][0]), (&json!(false), &json!("d0 is 00000002, and was 00000014")));
    assert_eq!(fs::read(scratch.path("after")).unwrap(), [1, 12, 0, 2]);
    replay("--call 0 --reg d0=0x103 --run-on 1 --dump after a0 2");
    assert_eq!(fs::read(scratch.path("after")).unwrap(), [1, 0x21]);
}

#[test]
fn what_goes_wrong_is_named() {
    let (scratch, _) = recorded_sums("");
    for (words, status, phrase) in [
        (
            "replay sums sums.calls --poke a0+4=w:0",
            3,
            "call 0: guest crash: division by zero (exception 5) at sums+0x38",
        ),
        ("replay sums sums.calls --poke a0+6=w:1 --limit 1", 3, "it is at sums+0x34"),
        ("replay sums sums.calls --call 3", 2, "calls 0..2"),
        ("replay sums sums.calls --reg a7=0", 2, "give d0 to d7"),
        ("replay sums sums.calls --poke 0xf80000=b:1", 2, "no RAM at $f80000"),
        ("replay sums sums.calls --dump sums.calls 0 4", 2, "one of the files being read"),
        ("replay sums sums.calls --save-state ./sums.calls", 2, "one of the files being read"),
        ("record sums sums+32 --frames 0..9 -o new --save-state new", 2, "both name it"),
        ("replay demo sums.calls", 2, "this media's files differ"),
        ("record sums sums+32 --frames 0..9 -o sums", 2, "it is an Amiga program"),
        ("record sums sums+33 --frames 0..9", 2, "odd"),
        ("record sums sums+400 --frames 0..9 --instant-loads", 2, "sums ends at"),
        ("record sums maths --frames 0..9 --instant-loads -o sums.calls", 2, "maths was not found"),
    ] {
        command(&scratch, words).run().exits(status, &[phrase]);
    }
    assert_eq!(json(&scratch, "calls sums.calls").len(), 3);
}

#[test]
fn pointers_are_followed_and_a_saved_register_is_no_argument() {
    // lea table(pc),a0; lea last(pc),a2; move.l a2,(a0); move.l a2,4(a0); lea 16(a0),a3; move.l a3,(a2); bsr.s; rts
    let caller = [0x41FA, 0x3E, 0x45FA, 0x42, 0x208A, 0x214A, 4, 0x47E8, 16, 0x248B, 0x6102, 0x4E75];
    // pea (a1); link a5,#0; move.l d4,d5; moveq #1,d2; 1: movea.l (a0)+,a1; move.b d1,5(a1); dbf d2,1b
    let table = [0x4851, 0x4E55, 0, 0x2A04, 0x7401, 0x2258, 0x1341, 5, 0x51CA, 0xFFF8];
    // movea.l (a1),a1; move.w 2(a1),d3; add.l d3,d2; swap d6; tst.w d6; move.l d5,d4; unlk a5; movea.l (sp)+,a1
    let rest = [0x2251, 0x3629, 2, 0xD483, 0x4846, 0x4A46, 0x2805, 0x4E5D, 0x225F];
    let scratch = Scratch::new();
    scratch.write("walk", program(&[&caller, &table, &rest, RTS, &[0; 10]]));
    let call = &json(&scratch, "record walk walk+24 --frames 0..9 --instant-loads")[0];
    assert_eq!(call["used"], json!(["d1.b", "d6", "a0"]));
    let places = |list| runs(list).iter().map(|run| run.rsplit_once(' ').unwrap().0.to_owned()).collect::<Vec<_>>();
    assert_eq!(places(&call["reads"]), ["[[a0+i]] 2", "[a0+i] 0", "a0 0"]);
    assert_eq!(places(&call["writes"]), ["[a0+i] 5"]);
}

/// Records and replays a library's calls with these further options. Returns the folder of `disc` and `calls`.
fn record_from_the_first_call(rom: &str, frames: u32) -> Scratch {
    let scratch = Scratch::new();
    // movea.l 4.w,a6; lea name(pc),a1; moveq #0,d0; jsr OpenLibrary(a6); movea.l d0,a6; moveq #121,d0; jsr -78(a6)
    let code = [0x2C78, 4, 0x43FA, 18, 0x7000, 0x4EAE, 0xFDD8, 0x2C40, 0x7079, 0x4EAE, 0xFFB2];
    let name: Vec<_> = b"math.library\0\0".as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
    scratch.write("disc/root", program(&[&code, HANG, &name]));
    scratch.write("disc/s/startup-sequence", "root\n");
    scratch.write("disc/libs/math.library", demo::files().find(|file| file.0 == "libs/math.library").unwrap().1);
    let calls = json(&scratch, &format!("record disc math --frames 0..{frames} --instant-loads -o calls {rom}"));
    let functions: Vec<_> = calls.iter().map(|call| call["function"].as_str().unwrap()).collect();
    assert_eq!(functions, ["math.library:-6", "math.library:-78"], "{rom}");
    assert_eq!((&calls[1]["caller"], &calls[1]["out"]["registers"]["d0"]), (&json!("root+0x16"), &json!(11)));
    let replayed = json(&scratch, &format!("replay disc calls --at 1 --block unused=zero:9 --reg d0=400 {rom}"));
    assert_eq!((&replayed[0]["equal"], &replayed[1]["out"]["registers"]["d0"]), (&json!(true), &json!(20)));
    scratch
}

#[test]
fn a_library_is_recorded_from_its_first_call() {
    record_from_the_first_call("", 5);
}

#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn under_the_aros_rom_a_library_is_recorded_from_its_first_call() {
    let roms = Scratch::new();
    let [rom, ext] = debian_aros(&roms);
    let scratch = record_from_the_first_call(&format!("--rom {} --ext-rom {}", rom.display(), ext.display()), 1800);
    command(&scratch, "replay disc calls").run().exits(2, &["give the same --rom"]);
}

#[test]
fn a_call_that_has_not_returned_is_said_to_be_partial() {
    let scratch = Scratch::new();
    // bsr.s over the rts
    scratch.write("slow", program(&[&[0x6102], RTS, HANG]));
    let run = command(&scratch, "record slow slow+4 --instant-loads --frames 0..9 --machine a500").run();
    assert!(run.exits(0, &["call 0 (slow+0x4) had not returned"]).stdout.contains("partial 1 call had not returned"));
}
