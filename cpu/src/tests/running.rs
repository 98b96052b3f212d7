//! The ways in which a run ends and resumes.

use super::*;

#[test]
fn line_a_in_the_trap_range_returns_to_the_caller() {
    for model in MODELS {
        let mut rig = Rig::new(model, &[0xA001, 0x7005, 0xA002, 0xA003]);
        rig.cpu.set_trap_range(START..START + 6);
        assert_eq!(rig.run(), Exit::Trap { address: START });
        rig.step();
        assert_eq!((rig.cpu.reg(0), rig.cpu.core.ppc), (5, START + 2));
        assert_eq!(rig.run(), Exit::Trap { address: START + 4 });
        rig.cpu.jump(START);
        assert_eq!(rig.run(), Exit::Trap { address: START });
        assert_eq!(rig.cpu.reg(15), STACK);
        rig.cpu.jump(START + 6);
        rig.step();
        assert_eq!(rig.cpu.pc(), handler(10));
    }
}

#[test]
fn only_short_backward_branches_are_reported() {
    // BRA forward, BEQ not taken, BRA back, DBF back, BRA to itself, BRA.W far back, BSR back.
    let cases: [(&[u16], _); 7] = [
        (&[0x6002], None),
        (&[0x67FA], None),
        (&[0x60FA], Some(START - 4)),
        (&[0x51C8, 0xFFFC], Some(START - 2)),
        (&[0x60FE], Some(START)),
        (&[0x6000, 0xFF00], None),
        (&[0x61FA], None),
    ];
    for (model, (program, target)) in MODELS.into_iter().flat_map(|model| cases.map(|case| (model, case))) {
        let mut rig = Rig::new(model, program);
        rig.cpu.set_reg(0, 5);
        rig.bus.exit_on_loop = true;
        assert_eq!(rig.run(), if target.is_some() { Exit::Loop } else { Exit::SliceOver });
        assert_eq!(rig.bus.loops, Vec::from_iter(target));
    }
}

#[test]
fn the_fingerprint_repeats_in_a_polling_loop_and_not_in_a_counting_one() {
    // TST.W (A0) or ADDQ.L #1,A0, then BRA back.
    for (model, cacr) in [(CpuModel::M68000, 0), (CpuModel::M68EC020, 0), (CpuModel::M68EC020, 1)] {
        for (opcode, repeats) in [(0x4A50, true), (0x5288, false)] {
            let mut rig = Rig::new(model, &[opcode, 0x60FC]);
            rig.cpu.set_cacr(cacr);
            let [.., first, second] = [(); 4].map(|()| (rig.step(), rig.step(), rig.cpu.fingerprint()).2);
            assert_eq!(first == second, repeats);
            rig.cpu.set_cacr(cacr | 8);
            assert_eq!(rig.cpu.fingerprint() == second, model == CpuModel::M68000);
        }
    }
}

#[test]
fn random_code_never_panics_and_always_takes_time() {
    let mut rng = fastrand::Rng::with_seed(2);
    for model in MODELS {
        let mut cpu = Cpu::new(model);
        for _ in 0..20_000 {
            let mut bus = Recorder { noise: Some(rng.u64(..)), ..Recorder::new(model) };
            cpu.reset(&mut bus);
            cpu.set_sr(rng.u16(..));
            (0..16).for_each(|number| cpu.set_reg(number, (rng.i32(..) >> rng.u8(..32)) as u32));
            cpu.jump(rng.u32(..) & !1);
            bus.interrupt = (rng.u8(..8), rng.u64(..400));
            for _ in 0..20 {
                let before = bus.clock;
                if cpu.run(&mut bus) != Exit::SliceOver {
                    break;
                }
                assert!(bus.clock > before);
            }
        }
    }
}
