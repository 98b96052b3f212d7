//! One expression language, in every place that reads a value or an address.

use std::fs;

use serde_json::{Value, json};

use crate::support::guest::{HANG, RTS, program};
use crate::support::{Image, Scratch, Spellbound, spellbound};

/// `bsr.s nothing`, a loop, `nothing: rts`, and from offset 8 on `table` and `score`.
const GO: &[&[u16]] = &[&[0x6102], HANG, RTS, &[0], &[0xFFFE, 0x1234, 7, 0]];
const LABELS: &str = "labels = [{ at = 8, name = 'table' }, { at = 12, name = 'score', type = 's16' }]";

/// The values are worked out by hand from the words above.
const CASES: [(&str, i32); 16] = [
    ("w[Go+8]", 0xFFFE),
    ("[Go+8].w", 0xFFFE),
    ("sw[table]", -2),
    ("[table].sw", -2),
    ("b[table+2]", 0x12),
    ("[table+2].b", 0x12),
    ("sb[table+1]*3", -6),
    ("[table+1].sb*3", -6),
    ("l[table+2]", 0x1234_0007),
    ("[table+2]", 0x1234_0007),
    ("w[table+[table+4].w-5]", 0x1234),
    ("score*2", 14),
    ("&score-Go", 12),
    ("(w[table+2]/$10)&0b1111", 3),
    ("sw[table]<0", 1),
    ("BLTSIZE", 0xDF_F058),
];

fn folder() -> Scratch {
    let (scratch, go) = (Scratch::new(), program(GO));
    scratch.write("go.toml", format!("spellbound-notes = 1\n[[file]]\nname = 'Go'\nsize = {}\n{LABELS}", go.len()));
    scratch.write("Go", go);
    scratch
}

/// `spellbound` and these words, with the notes.
fn command(scratch: &Scratch, words: &str) -> Spellbound {
    spellbound().in_folder(scratch.root()).args(words.split_whitespace()).args(["--notes", "go.toml"])
}

#[track_caller]
fn json_lines(command: Spellbound) -> Vec<Value> {
    let run = command.arg("--json").run().succeeds();
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The values that a script prints.
#[track_caller]
fn printed(scratch: &Scratch, script: &str) -> Vec<i64> {
    let lines = json_lines(command(scratch, "call Go").option("--script", scratch.write("a.call", script)));
    lines.iter().filter_map(|line| line["value"].as_i64()).collect()
}

/// The values that the debugger prints at `nothing`.
#[track_caller]
fn debugged(scratch: &Scratch, commands: impl IntoIterator<Item = String>) -> Vec<i32> {
    let debug = command(scratch, "debug Go --batch --instant-loads --frames 50").option("-c", "until Go+4");
    let run = commands.into_iter().fold(debug, |debug, line| debug.option("-c", line)).run().succeeds();
    let values = run.stdout.lines().filter_map(|line| line.rsplit_once(" = 0x"));
    values.map(|(_, digits)| u32::from_str_radix(digits, 16).unwrap().cast_signed()).collect()
}

/// Every case as a `SPEC` of longs, and the same in hexadecimal.
fn as_longs() -> (String, String) {
    (format!("l:{}", CASES.map(|case| case.0).join(",")), CASES.map(|case| format!("{:08x}", case.1)).concat())
}

fn record(scratch: &Scratch) {
    command(scratch, "record Go Go+4 --frames 0..20 --instant-loads -o go.calls").run().succeeds();
}

#[test]
fn the_debugger_takes_both_spellings() {
    let scratch = folder();
    assert_eq!(debugged(&scratch, CASES.map(|case| format!("print {}", case.0))), CASES.map(|case| case.1));
    let edits = ["set w[table] = 5", "set [table+2].b = 6", "print l[table]"];
    assert_eq!(debugged(&scratch, edits.map(String::from)), [0x0005_0634]);
}

#[test]
fn a_call_and_a_batch_take_both_spellings() {
    let (scratch, (spec, hex)) = (folder(), as_longs());
    let call = command(&scratch, "call Go Go+4 --reg d0=w[table] --reg d1=[table].sw --push w:[table+2].b,b[table]");
    let result = &json_lines(call.option("--block", format!("all={spec}")))[0];
    assert_eq!([&result["blocks"]["all"], &result["stack"]], [&json!(hex), &json!("00ff0012")]);
    assert_eq!([&result["registers"]["d0"], &result["registers"]["d1"]], [0xFFFE, 0xFFFF_FFFE_u32]);

    let lines = CASES.map(|case| format!("{}\n", json!({"reg": {"d0": case.0}}))).concat();
    let results = json_lines(command(&scratch, "call Go Go+4").option("--batch", scratch.write("in", lines)));
    let values: Vec<_> = results.iter().map(|result| result["registers"]["d0"].clone()).collect();
    assert_eq!(values, CASES.map(|case| case.1.cast_unsigned()));
}

#[test]
fn a_script_takes_both_spellings() {
    let scratch = folder();
    let script = format!("call Go+4\nprint {}", CASES.map(|case| case.0).join(" "));
    assert_eq!(printed(&scratch, &script), CASES.map(|case| i64::from(case.1)));
    let script =
        "call Go+4 --reg d0=-1\npoke score w:9\nblock code=w:$7005,$4e75\nprint score d0.w\ncall @code\nprint d0";
    assert_eq!(printed(&scratch, script), [9, 0xFFFF, 5]);
}

#[test]
fn a_replay_takes_both_spellings() {
    let (scratch, (spec, hex)) = (folder(), as_longs());
    record(&scratch);
    let words = "replay Go go.calls --reg d0=w[table] --reg d1=[sp]-Go --reg d2=l[sp]-Go --poke score=w:[table+2].b \
                 --dump all @all 64 --dump score score 2";
    let registers =
        &json_lines(command(&scratch, words).option("--block", format!("all={spec}")))[0]["out"]["registers"];
    assert_eq!([&registers["d0"], &registers["d1"], &registers["d2"]], [0xFFFE, 2, 2]);
    let dumped = |name| fs::read(scratch.path(name)).unwrap().iter().map(|it| format!("{it:02x}")).collect::<String>();
    assert_eq!([dumped("all"), dumped("score")], [hex.as_str(), "0012"]);
}

#[test]
fn a_picture_of_memory_and_a_ports_results_take_names() {
    let scratch = folder();
    command(&scratch, "picture Go --frame 20 --instant-loads --address table+2 --planes 16x1x1 --grey -o a.png")
        .run()
        .succeeds();
    let picture = Image::open(scratch.path("a.png"));
    assert!((0..16).all(|x| (picture.pixel(x, 0) != 0) == (0x1234 << x & 0x8000 != 0)));

    let expect = |a0: &str| {
        let port = scratch.write("port", json!({"registers": {"a0": a0}, "stack": "l:table"}).to_string());
        command(&scratch, "call Go Go+4 --block p=zero:4 --reg a0=@p+2 --push l:Go+8").option("--expect", port).run()
    };
    expect("@p+2").exits(0, &["1 result as expected"]);
    expect("@p").exits(1, &["registers.a0 differs"]);
}

#[test]
fn a_calls_numbers_are_exact_and_never_registers() {
    let scratch = folder();
    let sum = ["1"; 5000].join("+");
    let script = format!(
        "call Go+4 --reg a0=1\nlet w=3\nlet pc=4\nlet long=5\nlet table=6\n\
         print $a0 $d0 $cf $ffffffff -1 0x100000000-1 4000000000*4 +7 \"w [Go+8]\" w pc (long)-1 table-w {sum}"
    );
    let exact = [0xA0, 0xD0, 0xCF, 0xFFFF_FFFF, -1, 0xFFFF_FFFF, 16_000_000_000, 7, 0xFFFE, 3, 4, 4, 3, 5000];
    assert_eq!(printed(&scratch, &script), exact);
    for (value, phrase) in [
        ("--push w:$ffffffff".to_owned(), "does not fit in 16 bits"),
        ("--reg d0=$10000*$10000".into(), "does not fit in 32 bits"),
        ("--reg d0=d1".into(), "d1 has no value"),
        ("--reg d0=1/0".into(), "divides by zero"),
        (format!("--reg d0={}1", "(".repeat(9000)), "nested too deeply"),
    ] {
        command(&scratch, &format!("call Go Go+4 {value}")).run().exits(2, &[phrase]);
    }
}

#[test]
fn the_debuggers_numbers_wrap_and_its_arrays_come_first() {
    let commands = [
        "set a0 = 9",
        "print $a0",
        "print $10000 * $10000 + 1",
        "let w = table as s16[3]",
        "print w[2]",
        "print sw[table]",
    ];
    assert_eq!(debugged(&folder(), commands.map(String::from)), [9, 1, 7, -2]);
}
