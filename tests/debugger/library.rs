//! The debugger as a library: its typed calls, and the example.

use std::sync::Mutex;

use spellbound_debug::debugger::{Actor, Cause, Change, Data, Error, StopReason, WatchKind, WriteOrigin};
use spellbound_driver::{Options, debug};

use super::*;

/// What the example has printed.
static PRINTED: Mutex<String> = Mutex::new(String::new());

macro_rules! println {
    ($($argument:tt)*) => { *super::PRINTED.lock().unwrap() += &(format!($($argument)*) + "\n") };
}

#[expect(dead_code, reason = "its `main` would take the test's arguments for its own")]
#[path = "../../driver/examples/debugger.rs"]
mod example;

#[test]
fn the_example_stops_at_a_breakpoint_steps_back_and_explains_a_pixel() {
    example::explore("demo", "math.library:-36").unwrap();
    let printed = Transcript::new(&PRINTED.lock().unwrap());
    printed.has(&["Breakpoint at math.library+", "One step earlier:", "jmp", "pixel 376,200", "drawn by blit"]);
    assert!(include_str!("../../driver/examples/debugger.rs").lines().count() < 40);
}

#[test]
fn a_watchpoint_gives_the_write_and_its_writer_as_types() {
    // lea $1000.w,a0; moveq #5,d0; move.w d0,(a0); bra.s *
    let (scratch, go) = (Scratch::new(), program(&[&[0x41F8, 0x1000, 0x7005, 0x3080, 0x60FE]]));
    let options = Options { instant_loads: true, ..Options::new(scratch.write("Go", go)) };
    let mut debugger = debug::start(&Context::default(), &options).unwrap();
    debugger.set_frame_limit(Some(100));
    let entry = debugger.add_breakpoint("Go+4").unwrap();
    assert!(entry.at.is_none());
    assert_eq!(debugger.resume().hits[0].id, entry.id);

    let step = debugger.step(1).step.unwrap();
    assert!(matches!(step.changes[0], Change::Register { name: "d0", value: 5 }), "{step}");
    debugger.add_watchpoint(0x1000, 2, WatchKind::Write).unwrap();
    let stop = debugger.resume();
    let Cause::Access { groups } = &stop.hits[0].cause else { panic!("{stop:?}") };
    assert!(matches!(&groups[0].by, Actor::Cpu { at } if at.location == "Go+0x6"), "{stop:?}");
    assert_eq!((groups[0].accesses[0].address, groups[0].accesses[0].value), (0x1000, 5));
    assert!(matches!(debugger.last_write(0x1001, None).unwrap().origin, WriteOrigin::Guest(_)));

    debugger.write_memory(0x1000, &[0xFF, 0xFE]).unwrap();
    debugger.define_at("pair", 0x1000, "s8[2]").unwrap();
    let elements = vec![Data::Number(-1), Data::Number(-2)];
    assert_eq!(debugger.inspect("pair").unwrap().contents, Some(Data::Array { elements, truncated: false }));
    assert!(matches!(debugger.last_write("pair", None).unwrap().origin, WriteOrigin::User));

    assert!(matches!(debugger.add_breakpoint(0x1001), Err(Error::OddAddress(_))));
    assert!(matches!(debugger.write_memory(0xF8_0000, &[0]), Err(Error::NotRam(_))));
    assert!(matches!(debugger.remove(9), Err(Error::NoBreakpoint(9))));
    assert_eq!(debugger.resume().reason, StopReason::FrameLimit { frames: 100, in_call: false });
    debug::finish(debugger).unwrap();
}
