//! Going back, through the debugger's commands. `tests/states` holds `History` itself to an unbroken run.

use fastrand::Rng;
use spellbound_emu::{Config, CpuModel, Machine, Media};
use spellbound_libs_shim::demo;
use spellbound_media::IsoBuilder;

use super::*;
use crate::support::guest::{exit, forever};

fn machine(seed: u64, script: &str, programs: &[(&str, &[u8])]) -> Machine {
    let mut disc = IsoBuilder::new("Test");
    disc.file("s/startup-sequence", script);
    demo::files().filter(|file| file.0.starts_with("libs/")).for_each(|(path, bytes)| _ = disc.file(&path, bytes));
    programs.iter().for_each(|(path, bytes)| _ = disc.file(path, *bytes));
    let mut config = Config::default();
    (config.cpu, config.os.instant_loads) = (Some([CpuModel::M68000, CpuModel::M68EC020][seed as usize % 2]), true);
    Machine::new(&config, Media::from_iso_bytes("test.iso", disc.build().unwrap()).unwrap()).unwrap()
}

fn run(debugger: &mut Debugger, commands: &str) {
    commands.split(';').for_each(|command| execute(debugger, command).unwrap());
}

/// Goes some steps forward and as many back.
#[track_caller]
fn assert_steps_are_undone(debugger: &mut Debugger, steps: u32) {
    let (before, moment) = (debugger.machine().save_state(), debugger.machine().moment());
    run(debugger, &format!("step {steps}"));
    assert!(debugger.machine().moment() > moment);
    run(debugger, &format!("back {steps}"));
    assert!(debugger.machine().save_state() == before, "{steps} steps from moment {moment}");
}

#[test]
fn breakpoints_follow_libraries_through_unloading_and_reloading_in_both_directions() {
    // AllocMem(4096, 0), so that the next load lands elsewhere.
    let leak = program(&[&[0x203C, 0, 4096, 0x7200, 0x2C78, 4, 0x4EAE, 0xFF3A], &exit(0)]);
    let programs = [("expunge", &include_bytes!("../demo/bin/expunge")[..]), ("leak", &leak)];
    for seed in 0..2 {
        let mut rng = Rng::with_seed(seed);
        let mut debugger = Debugger::new(machine(seed, "expunge\nleak\nexpunge\n", &programs));
        run(&mut debugger, "break math.library+0xc4; break tridee.library:-66; break vector.library:Expunge");
        let stop =
            |machine: &Machine| (machine.moment(), machine.pc(), machine.locate(machine.pc()).map(|it| it.to_string()));
        let mut stops = Vec::new();
        run(&mut debugger, "continue");
        while debugger.machine().return_code().is_none() {
            stops.push(stop(debugger.machine()));
            if stops.len() % 2 == seed as usize {
                assert_steps_are_undone(&mut debugger, rng.u32(1..1500));
            }
            run(&mut debugger, "continue");
        }
        let (first, second) = stops.split_at(3);
        assert_eq!(second.len(), 3, "{stops:?}");
        assert!(
            first.iter().zip(second).all(|(first, second)| first.1 != second.1 && first.2 == second.2),
            "{stops:?}"
        );
        let mut at = stops.len();
        for _ in 0..8 {
            let is_back = at + 1 >= stops.len() || at > 0 && rng.u8(..3) != 0;
            at = if is_back { at - 1 } else { at + 1 };
            run(&mut debugger, if is_back { "reverse-continue" } else { "continue" });
            assert_eq!(stop(debugger.machine()), stops[at], "seed {seed}");
        }
    }
}

#[test]
fn code_that_rewrites_itself_is_stepped_back_with_the_users_edits() {
    // lea 2+next(pc),a0; addq.w #1,(a0); next: addi.w #0,d1
    let go = program(&[&forever(&[0x41FA, 0x0006, 0x5250, 0x0641, 0x0000])]);
    for seed in 0..2 {
        let mut rng = Rng::with_seed(seed);
        let mut debugger = Debugger::new(machine(seed, "Go\n", &[("Go", &go)]));
        run(&mut debugger, "until Go+6");
        let (start, mut total) = (debugger.machine().save_state(), 0);
        for _ in 0..3 {
            let steps = rng.u32(1..8000);
            run(&mut debugger, &format!("step {steps}; set [Go+8].w = {}; set d2 = {}", rng.u16(..), rng.u32(..)));
            assert_steps_are_undone(&mut debugger, rng.u32(1..50));
            total += steps;
        }
        let end = debugger.machine().save_state();
        run(&mut debugger, &format!("back {total}"));
        assert!(debugger.machine().save_state() == start, "seed {seed}");
        run(&mut debugger, &format!("step {total}"));
        assert!(debugger.machine().save_state() == end, "seed {seed}");
    }
}

#[test]
fn reverse_continue_heeds_conditions_and_ends_where_history_begins() {
    let commands =
        "frame 6; break Go+4 if d0 % 1000 == 0 && d0 < 2500; rc; p d0; rc; p d0; rc; p instructions; c; p d0; history";
    let seen =
        Transcript::of_program(&[COUNT], "--cpu 68000", commands).has(&["History begins here", "at most 256 MB"]);
    assert_eq!(seen.values(), [2000, 1000, 0, 1000]);
}
