//! One call: its arguments, its report and its ways of failing.

use serde_json::{Value, json};

use super::{PROJECT, PROJECTED, call, hex, result};
use crate::support::guest::{HANG, ILLEGAL, RTS, poke, program};
use crate::support::{Scratch, Spellbound};

/// Calls the start of a program made of these pieces.
fn call_code(scratch: &Scratch, pieces: &[&[u16]], words: &str) -> Spellbound {
    scratch.write("code", program(pieces));
    call(scratch.root(), &format!("code+0 {words}"))
}

#[test]
fn the_divide_reports_its_block_and_what_changed_on_every_machine() {
    for machine in ["", "--machine a500", "--cpu 68000", "--machine a1200 --fast-ram 1M --ntsc", "--exact"] {
        let result = result(call("demo", &format!("{PROJECT} {machine}")));
        assert_eq!(result["blocks"], json!({"p": hex(&PROJECTED)}));
        assert_eq!(result["instructions"], 24);
        let address = u32::from_str_radix(result["stack"].as_str().unwrap(), 16).unwrap();
        let change =
            json!({"address": address, "location": "@p", "before": hex(&[100, -40]), "after": hex(&[147, 30])});
        assert_eq!(result["changed"], json!([change]));
    }
}

#[test]
fn what_is_pushed_last_lies_lowest() {
    // A quarter turn takes (x, y) to (-y, x).
    let result = result(call("demo", "math.library:-30 --push w:128 --push w:1000 --push w:-$c8"));
    assert_eq!(result["stack"], hex(&[1000, 200, 128]));
}

#[test]
fn registers_and_blocks_take_every_form() {
    let scratch = Scratch::new();
    let data = scratch.write("a/b.bin", [9, 8]);
    let words = "--reg d1=-1 --reg D2=0x1f --reg a3=@b+2 --reg ccr=$15 --block a=l:@b,@a/b:1,-1/zero:2 --block c=hex:0aFF/text:a/b";
    let result = result(call_code(&scratch, &[RTS], words).option("--block", format!("b=w:7/file:{}", data.display())));
    let registers = &result["registers"];
    assert_eq!([&registers["d0"], &registers["d1"], &registers["d2"], &registers["sr"]], [0, u32::MAX, 31, 0x15]);
    let a = result["blocks"]["a"].as_str().unwrap();
    assert_eq!(
        (u32::from_str_radix(&a[..8], 16).unwrap() + 2, &a[16..]),
        (registers["a3"].as_u64().unwrap() as u32, "01ff0000")
    );
    assert_eq!([&result["blocks"]["b"], &result["blocks"]["c"]], ["00070908", "0aff612f6200"]);
}

/// `dbra d0` back over a `nop` and an `addq.l #1,d1`, which changes the bus's phase on each lap.
const LOOP: &[u16] = &[0x4E71, 0x5281, 0x51C8, 0xFFFA];

#[test]
fn a_68000_takes_the_cycles_in_its_manual_however_many_interrupts_come() {
    let scratch = Scratch::new();
    let cost = |pieces, words: &str| {
        let result = result(call_code(&scratch, pieces, words));
        ["instructions", "cpu_cycles", "elapsed_cycles"].map(|key| result[key].as_u64().unwrap())
    };
    assert_eq!(cost(&[RTS], "--cpu 68000"), [1, 16, 16]);
    for (machine, laps) in [("--cpu 68000", 100), ("--cpu 68000", 20_000), ("--machine a500", 100)] {
        let [instructions, cycles, elapsed] = cost(&[LOOP, RTS], &format!("{machine} --reg d0={}", laps - 1));
        // NOP 4, ADDQ.L 8, DBRA 10 and 14 when it runs out, RTS 16.
        assert_eq!([instructions, cycles], [3 * laps + 1, 22 * laps + 4 + 16], "{machine}");
        assert!(elapsed > cycles);
    }
}

#[test]
fn a_blit_is_listed_and_is_over_before_the_blocks_are_read() {
    let scratch = Scratch::new();
    // move.l a0,BLTDPT, between writes of BLTCON0, BLTCON1, BLTDMOD and BLTSIZE. Nothing waits for it.
    let set_up = [poke(0x40, 0x01FF), poke(0x42, 0), poke(0x66, 0), vec![0x23C8, 0x00DF, 0xF054]].concat();
    let result =
        result(call_code(&scratch, &[&set_up, &poke(0x58, 200 << 6 | 5), RTS], "--block b=zero:2002 --reg a0=@b"));
    assert_eq!(result["blocks"]["b"], "ff".repeat(2000) + "0000");
    let destination = &result["registers"]["a0"];
    let blit = json!({"mode": "copy", "bltcon0": 0x1FF, "bltcon1": 0, "width": 5, "height": 200, "destination": destination, "location": "code+0x1e"});
    assert_eq!(result["blits"], json!([blit]));
    assert_eq!([&result["changed"][0]["address"], &result["changed"][1]], [destination, &Value::Null]);
}

#[test]
fn a_crash_or_a_hang_says_where() {
    let scratch = Scratch::new();
    for cpu in ["68000", "68ec020"] {
        let run = call("demo", "math.library:-36 --block p=w:1,2,7,-7,256,0,0 --push l:@p --json --cpu").arg(cpu).run();
        let result: Value = serde_json::from_str(&run.exits(3, &["exception 5", "math.library+0x"]).stdout).unwrap();
        assert_eq!(result["exception"], 5);
    }
    call_code(&scratch, &[&[0x4E71], ILLEGAL], "").run().exits(3, &["exception 4", "code+0x2"]);
    call_code(&scratch, &[&[0x4E71], HANG], "--limit 2").run().exits(3, &["not returned", "code+0x2", "--limit"]);
    call("demo", "exec.library:Wait --limit 2").run().exits(3, &["not returned", "exec.library+"]);
    call_code(&scratch, &[LOOP, RTS], "--cpu 68000 --reg d0=30000 --limit 2").run().exits(3, &["not returned"]);
    call_code(&scratch, &[LOOP, RTS], "--cpu 68000 --reg d0=30000 --limit 9").run().succeeds();
}

#[test]
fn what_the_guest_prints_and_the_stubs_it_used_stay_inside_the_json() {
    let words = "dos.library:PutStr --block s=text:hello --reg d1=@s";
    assert_eq!(result(call("demo", words))["output"], "hello");
    assert!(call("demo", words).run().succeeds().stdout.starts_with("hello"));
    call("demo", "intuition.library:-762").run().exits(3, &["missing OS function"]);
    let result = result(call("demo", "intuition.library:-762 --stub intuition.library:-762=7"));
    assert_eq!(result["registers"]["d0"], 7);
    assert!(result["stubs"][0].as_str().unwrap().contains("(-762)"));
}

#[test]
fn a_bad_argument_is_named() {
    for (words, phrase) in [
        ("--reg d8=1", "no register \"d8\""),
        ("--reg a7=1", "stack pointer"),
        ("--reg d0", "such as d0=30"),
        ("--reg d0=0x100000000", "32 bits"),
        ("--reg d0=twelve", "\"twelve\" is not a value"),
        ("--push b:1", "w:VALUE"),
        ("--push w:65536", "16 bits"),
        ("--push l:@q", "no block \"q\""),
        ("--block p=q:1", "does not start with"),
        ("--block p=w:1,,2", "is not a value"),
        ("--block p=zero:-1", "count of bytes"),
        ("--block p=zero:99999999999", "larger than"),
        ("--block p=zero:2000000", "chip RAM free"),
        ("--block p=file:nowhere", "nowhere: cannot be read"),
        ("--block p=b:1 --block p=b:2", "already"),
    ] {
        call("demo", &format!("math.library:-78 {words}")).run().exits(2, &[phrase]);
    }
}
