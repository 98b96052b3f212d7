//! `MOVEM`, where the two CPUs differ.

use super::*;

#[test]
fn movem_stores_its_own_register_as_it_was_on_the_68000_and_one_step_lower_on_the_68020() {
    for (model, stored) in MODELS.into_iter().zip([0x7000, 0x6FFC]) {
        // MOVEM.L A0-A1,-(A0)
        let mut rig = Rig::new(model, &[0x48E0, 0x00C0]);
        rig.cpu.set_reg(8, 0x7000);
        rig.step();
        assert_eq!((rig.cpu.reg(8), rig.bus.peek(0x6FF8, 4)), (0x6FF8, stored), "{model:?}");
    }
}
