//! `debug --json`.

use serde_json::{Value, json};

use super::*;

fn objects(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line}"))).collect()
}

#[test]
fn each_command_gives_one_object_and_so_does_a_mistake() {
    let scratch = Scratch::new();
    let commands = "break Go+2; continue; step 2; set d1 = -2; print d1; x/2wd Go; stpe";
    let run = debug(scratch.write("Go", program(&[COUNT])), commands).arg("--json").run().exits(2, &["try step"]);
    let lines = objects(&run.stdout);
    let types: Vec<_> = lines.iter().map(|line| line["type"].as_str().unwrap()).collect();
    assert_eq!(types, ["breakpoint", "stop", "stop", "done", "value", "memory", "error"]);
    assert!(lines.iter().zip(commands.split("; ")).all(|(line, command)| line["command"] == command));

    assert_eq!((&lines[1]["reason"], &lines[1]["hits"][0]["id"]), (&json!("breakpoint"), &lines[0]["id"]));
    assert_eq!(lines[1]["position"]["location"], "Go+0x2");
    assert_eq!(lines[2]["progress"][0]["changes"][0], json!({"change": "register", "name": "d0", "value": 1}));
    assert_eq!(lines[4]["value"], 0xFFFF_FFFE_u32);
    assert_eq!(lines[5]["values"], json!([0x7000, 0x5280]));
}

#[test]
fn every_view_can_be_serialised() {
    let commands = "until transform_upright; frame 2; until transform_upright; watch [sp-4]; next 9; rc; who sp; \
        catch blit; catch call AllocMem; continue 2; breakpoints; history; regs; args; let v = 1; let; whatis Vertex; \
        whatis math.library:-36; x/s a0; disasm; bt; find \"math.library\"; symbol pc; why 376,200 0; copper; chips; \
        chips cia; chips colours; tasks; libraries; libraries dos.library; modules; modules math.library; \
        allocations; owner pc; owner 0xdff000; notes; help; help step; echo hello";
    let lines = objects(&debug("demo", commands).arg("--json").run().succeeds().stdout);
    assert_eq!(lines.len(), commands.split(';').count());
    assert!(lines.iter().all(|line| line["type"].as_str().is_some_and(|it| it != "error")));
}

#[test]
fn what_the_guest_prints_goes_to_standard_error() {
    let scratch = Scratch::new();
    scratch.write("disc/s/startup-sequence", "echo hello\n");
    let run = debug(scratch.path("disc"), "continue").arg("--json").run().succeeds();
    assert!(run.stderr.contains("hello"), "{}", run.stderr);
    let lines = objects(&run.stdout);
    assert_eq!((lines.len(), &lines[0]["reason"], &lines[0]["code"]), (1, &json!("guest_ended"), &json!(0)));
}
