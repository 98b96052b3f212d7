//! Faults, advice and OS calls, as a program that embeds the emulator gets them.

use spellbound_driver::{Context, advice};
use spellbound_emu::{
    Advice, BadOption, BootError, Config, Event, Fault, FaultKind, Machine, Media, OsOutcome, Reg, Stub,
};

use super::FRAMES;
use crate::support::Scratch;
use crate::support::guest::{RTS, program};

/// `move.l 4.w,a6`
const EXEC_BASE: &[u16] = &[0x2C78, 4];
/// One of exec's private vectors.
const MISSING_LVO: i16 = -738;

/// `jsr lvo(a6)`
fn call(lvo: i16) -> [u16; 2] {
    [0x4EAE, lvo as u16]
}

fn media(scratch: &Scratch, pieces: &[&[u16]]) -> Media {
    Media::open(scratch.write("Game", program(pieces))).unwrap()
}

fn run(config: &Config, media: Media) -> Machine {
    let mut machine = Machine::new(config, media).unwrap();
    while machine.frames() < FRAMES && machine.return_code().is_none() && machine.run_frame().is_ok() {}
    machine
}

fn fault_of(pieces: &[&[u16]]) -> Fault {
    run(&Config::default(), media(&Scratch::new(), pieces)).fault().expect("the guest should have stopped").clone()
}

#[test]
fn a_missing_function_has_its_lvo_its_caller_and_the_stub_that_gets_past_it() {
    let fault = fault_of(&[EXEC_BASE, &call(MISSING_LVO), RTS]);
    let FaultKind::MissingFunction { module, lvo, caller, .. } = fault.kind() else { panic!("{fault:?}") };
    assert_eq!((module.as_str(), *lvo, caller.to_string().as_str()), ("exec.library", MISSING_LVO, "Game+0x4"));
    assert_eq!(fault.advice(), [Advice::AddStub { module: module.clone(), lvo: MISSING_LVO }]);

    let worded = advice::fault(&Context::default(), &fault);
    assert!(worded.starts_with(&fault.to_string()) && worded.ends_with("`keep_going`"), "{worded}");
    assert!(!worded.contains("--"), "{worded}");
}

#[test]
fn an_exception_has_its_vector_and_place() {
    // nop; divs #0,d0
    let fault = fault_of(&[&[0x4E71, 0x81FC, 0], RTS]);
    let FaultKind::Exception { vector: 5, place, .. } = fault.kind() else { panic!("{fault:?}") };
    assert_eq!(place.to_string(), "Game+0x2");
    assert!(!fault.is_bad_input());
}

#[test]
fn an_alert_and_a_misuse_have_the_call_that_they_arose_in() {
    // move.l #$80031234,d7
    let alert = fault_of(&[EXEC_BASE, &[0x2E3C, 0x8003, 0x1234], &call(-108), RTS]);
    assert!(matches!(alert.kind(), FaultKind::Alert { number: 0x8003_1234, .. }), "{alert:?}");
    assert_eq!(alert.call_site().unwrap().lvo, Some(-108));

    // lea $40000,a1; moveq #8,d0
    let misuse = fault_of(&[EXEC_BASE, &[0x43F9, 4, 0, 0x7008], &call(-210), RTS]);
    assert_eq!((misuse.kind(), misuse.call_site().unwrap().name.as_str()), (&FaultKind::Misuse, "FreeMem"));
}

#[test]
fn a_bad_option_is_named_by_its_fault_and_is_bad_input_to_a_plain_boot() {
    let (scratch, mut config) = (Scratch::new(), Config::default());
    config.os.stubs.push(Stub { module: "exec.library".into(), offset: -31, value: 0 });
    let fault = Machine::start(&config, None, Some(media(&scratch, &[RTS]))).err().unwrap();
    assert_eq!(fault.kind(), &FaultKind::BadOption(BadOption::Stub("exec.library".into(), -31)));
    assert_eq!(Machine::new(&config, media(&scratch, &[RTS])).err(), Some(BootError::Input(fault.to_string())));
}

#[test]
fn a_state_keeps_its_fault_whole() {
    let scratch = Scratch::new();
    let media = media(&scratch, &[EXEC_BASE, &call(MISSING_LVO), RTS]);
    let (stopped, mut resumed) =
        (run(&Config::default(), media.clone()), Machine::new(&Config::default(), media).unwrap());
    resumed.load_state(&stopped.save_state()).unwrap();
    assert_eq!(resumed.fault(), Some(stopped.fault().unwrap()));
}

#[test]
fn a_call_has_its_arguments_and_result_and_shows_as_its_trace_line() {
    let (scratch, mut config) = (Scratch::new(), Config::default());
    (config.os.trace, config.os.report_calls) = (true, true);
    // moveq #20,d0; AllocSignal
    let events = run(&config, media(&scratch, &[EXEC_BASE, &[0x7014], &call(-330), RTS])).take_events();
    let (mut lines, mut calls) = (Vec::new(), Vec::new());
    for event in events {
        match event {
            Event::Trace(line) => lines.push(line),
            Event::Call(call) => calls.push(call),
            _ => {}
        }
    }
    assert_eq!(lines, calls.iter().map(ToString::to_string).collect::<Vec<_>>());

    let call = calls.iter().find(|call| call.caller.to_string() == "Game+0x6").unwrap();
    assert_eq!((call.module, call.lvo, call.name), ("exec.library", -330, "AllocSignal"));
    let arguments: Vec<_> = call.arguments.iter().flatten().map(|it| (it.register, it.value.raw)).collect();
    assert_eq!(arguments, [(Reg::D0, 20)]);
    assert!(matches!(&call.outcome, OsOutcome::Returned(Some(result)) if result.raw == 20), "{call:?}");
}
