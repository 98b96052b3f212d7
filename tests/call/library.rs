//! Calls through the driver, as another front end makes them.

use serde_json::json;
use spellbound_driver::call::{self, BlockSpec, CallOptions, CallResult, CallSession, RegisterValue, Request};
use spellbound_driver::{Context, Options, Session};
use spellbound_emu::Machine;

use super::PROJECTED;
use crate::support::Scratch;

fn running_demo(scratch: &Scratch) -> (Machine, Session) {
    let options = Options { saves: Some(scratch.path("saves")), ..Options::new("demo") };
    let (mut machine, mut session) = Session::start(&Context::default(), &options).unwrap();
    (0..30).for_each(|_| session.run_frame(&mut machine).unwrap());
    (machine, session)
}

fn project() -> Request {
    let point = [100, -40, 499, 1, 256, 96, 50].map(i16::to_be_bytes);
    let blocks = vec![BlockSpec::from_bytes("p", point.as_flattened()).unwrap()];
    Request { blocks, pushes: vec!["l:@p".parse().unwrap()], ..Request::default() }
}

#[test]
fn a_running_program_is_called_again_and_again_and_loses_no_memory() {
    let scratch = Scratch::new();
    let (mut machine, mut session) = running_demo(&scratch);
    let mut call = |target, request: &Request| call::call(&mut machine, &mut session, target, request);
    let any_memory = Request { registers: vec![RegisterValue::new("d1", 0).unwrap()], ..Request::default() };
    let free = call("AvailMem", &any_memory).unwrap().registers.0[0];
    let mut request = project();
    request.blocks.push(BlockSpec::new("large", "zero:100000").unwrap());
    for _ in 0..20 {
        let returned = call("math.library:-36", &request).unwrap();
        assert_eq!(returned.block("p").unwrap(), PROJECTED.map(i16::to_be_bytes).as_flattened());
    }
    assert!(call("math.library:-37", &request).is_err());
    assert_eq!(call("AvailMem", &any_memory).unwrap().registers.0[0], free);

    let blits = machine.blits();
    (0..10).for_each(|_| session.run_frame(&mut machine).unwrap());
    assert!(machine.blits() > blits, "the program goes on drawing");
}

#[test]
fn requests_and_results_come_back_from_their_json() {
    let line = json!({"reg": {"ccr": 4}, "push": "w:1,2", "block": {"q": "l:@q"}});
    let request: Request = serde_json::from_value(line).unwrap();
    let written = serde_json::to_value(&request).unwrap();
    assert_eq!(written, json!({"reg": ["ccr=4"], "push": ["w:1,2"], "block": ["q=l:@q"]}));
    assert_eq!(serde_json::from_value::<Request>(written).unwrap(), request);

    let scratch = Scratch::new();
    let (mut machine, mut session) = running_demo(&scratch);
    let options = CallOptions { frames: Some(0), ..CallOptions::default() };
    let mut calls = CallSession::start(&mut machine, &mut session, options).unwrap();
    let function = calls.find("math.library:-36").unwrap();
    let by_zero = Request { blocks: vec!["p=zero:14".parse().unwrap()], ..project() };
    for request in [project(), by_zero] {
        let result = calls.call(function, &request).unwrap();
        assert_eq!(serde_json::from_str::<CallResult>(&serde_json::to_string(&result).unwrap()).unwrap(), result);
    }
}
