//! From reset to the first task.

use spellbound_amiga::cia::{CIAA_DDRA, CIAA_ICR, CIAA_PRA, CIAB_DDRA, CIAB_DDRB, CIAB_ICR, CIAB_PRA, CIAB_PRB};
use spellbound_amiga::custom::SETCLR;
use spellbound_amiga::custom::ptr::*;
use spellbound_amiga::exec::*;

use super::{alarms, cpu, exceptions, interrupts, lists, mem_header, memory, residents, rom_modules, scheduler, tasks};
use crate::modules::{self, EXEC, Start};
use crate::prelude::*;

/// Chip RAM below this is left to the vectors and to programs that keep things there.
const CHIP_LOWER: u32 = 0x1000;
const SLOW_RAM: u32 = 0xC0_0000;
const FAST_RAM: u32 = 0x20_0000;
const SUPERVISOR_STACK: u32 = 0x1800;
const AFF_68010_68020: u16 = 3;
/// Disk loaders count on finding the controller set for MFM.
const ADKF_MFMPREC_FAST: u16 = 0x1100;

struct Region {
    name: &'static str,
    lower: u32,
    upper: u32,
    attributes: u32,
    pri: i8,
}

/// The machine's regions of RAM, in order of priority.
fn regions(os: &Context) -> Vec<Region> {
    let (hardware, any) = (os.hardware, MEMF_PUBLIC | MEMF_24BITDMA | MEMF_KICK);
    let region = |name, lower, upper, kind, pri| Region { name, lower, upper, attributes: any | kind, pri };
    let all = [
        region("expansion memory", FAST_RAM, FAST_RAM + hardware.fast_ram, MEMF_FAST, 0),
        region("memory", SLOW_RAM, SLOW_RAM + hardware.slow_ram, MEMF_FAST | MEMF_LOCAL, -5),
        region("chip memory", CHIP_LOWER, hardware.chip_ram, MEMF_CHIP | MEMF_LOCAL, -10),
    ];
    all.into_iter().filter(|region| region.upper >= region.lower + 0x1_0000).collect()
}

/// All of the machine's RAM, whether exec manages it or not.
pub fn ram(os: &Context) -> Vec<std::ops::Range<u32>> {
    let start = |region: &Region| if region.attributes & MEMF_CHIP == 0 { region.lower } else { 0 };
    regions(os).iter().map(|region| start(region)..region.upper).collect()
}

/// Builds the whole system, and gives the PC of the first task.
pub fn reset(os: &mut Context) -> Result<Ptr> {
    if !os.sys().is_null() {
        return super::reset::restart(os);
    }
    quiet_hardware(os);
    make_exec_base(os)?;
    rom_modules::install(os, &EXEC, os.sys().library())?;
    for module in modules::fitted(os.hardware).filter(|module| module.start == Start::Boot) {
        rom_modules::start(os, module)?;
    }
    crate::graphics::boot::link_bases(os);
    Ok(scheduler::dispatch(os))
}

/// Places ExecBase by hand, since nothing can be allocated until it exists.
///
/// It goes at the top of the region with the highest priority. Chip RAM's `MemHeader` follows it, away from the low
/// addresses that loaders overwrite. Every other header lies at the start of its region, as `AddMemList` puts it,
/// because programs take a header's address for that of the region.
fn make_exec_base(os: &mut Context) -> Result<()> {
    let (regions, functions) = (regions(os), rom_modules::stubs(&EXEC));
    let base_size = (residents::negative_size(&functions) + ExecBase::SIZE).next_multiple_of(8);
    let size = base_size + MemHeader::SIZE;
    let best = regions.first().ok_or_else(|| Fault::bad_input("the machine has no memory to boot in"))?;
    let block = Ptr::at(best.upper - size);
    os.clear(block, size);
    os.state.exec.base = residents::lay_out(os, block, &functions, ExecBase::SIZE).cast();
    init_lists(os);
    for (region, index) in regions.iter().zip(0..) {
        let (header, lower): (Ptr<MemHeader>, _) = match region.attributes & MEMF_CHIP {
            0 => (Ptr::at(region.lower), region.lower + MemHeader::SIZE),
            _ => (block.after(base_size), region.lower),
        };
        os.clear(header, MemHeader::SIZE);
        mem_header::init(os, header, lower, if index == 0 { block.address() } else { region.upper });
        os.set(header.upper(), region.upper);
        memory::add_header(os, header, region.attributes, region.pri)?;
        let name = memory::require_text(os, region.name)?;
        os.set(header.node().name(), name);
    }
    Ok(())
}

fn quiet_hardware(os: &mut Context) {
    // OVL and the power light are outputs. Driving both low removes the ROM overlay and turns the light on.
    os.set(CIAA_DDRA, 3);
    os.set(CIAA_PRA, 0);
    // No drive is selected.
    os.set(CIAB_PRB, 0xFF);
    os.set(CIAB_DDRB, 0xFF);
    // The serial port's DTR and RTS are outputs, and neither is asserted.
    os.set(CIAB_PRA, 0xFF);
    os.set(CIAB_DDRA, 0xC0);
    os.set(CIAA_ICR, 0x7F);
    os.set(CIAB_ICR, 0x7F);
    for register in [INTENA, INTREQ, DMACON] {
        os.set(register, !SETCLR);
    }
    os.set(ADKCON, SETCLR | ADKF_MFMPREC_FAST);
    os.board().set_cacr(cpu::CACRF_ENABLE_I);
}

fn init_lists(os: &mut Context) {
    let sys = os.sys();
    let typed = [
        (sys.mem_list(), NT_MEMORY),
        (sys.resource_list(), NT_RESOURCE),
        (sys.device_list(), NT_DEVICE),
        (sys.intr_list(), NT_INTERRUPT),
        (sys.lib_list(), NT_LIBRARY),
        (sys.port_list(), NT_MSGPORT),
        (sys.task_ready(), NT_TASK),
        (sys.task_wait(), NT_TASK),
        (sys.semaphore_list(), NT_SIGNALSEM),
    ];
    typed.into_iter().for_each(|(list, kind)| lists::new_typed_list(os, list, kind));
    lists::new_list(os, sys.mem_handlers());
}

pub fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    let (sys, hardware) = (os.sys(), os.hardware);
    os.set(base.open_count(), 1);
    os.set(Ptr::NULL, 0_u32);
    os.set(ABS_EXEC_BASE, sys);
    exceptions::install_vectors(os);

    let stack: Ptr = memory::require(os, SUPERVISOR_STACK)?;
    os.set(sys.sys_stk_lower(), stack);
    os.set(sys.sys_stk_upper(), stack.index(SUPERVISOR_STACK));
    os.set_reg(Reg::A7, stack.index(SUPERVISOR_STACK));

    os.set(sys.soft_ver(), 68);
    os.set(sys.chk_base(), !sys.address());
    os.set(sys.max_loc_mem(), hardware.chip_ram);
    os.set(sys.max_ext_mem(), if hardware.slow_ram == 0 { 0 } else { SLOW_RAM + hardware.slow_ram });
    let summed = (sys.soft_ver().address()..sys.chk_sum().address()).step_by(2).map(|at| os.get::<u16>(Ptr::at(at)));
    os.set(sys.chk_sum(), !summed.fold(0, u16::wrapping_add));

    os.set(sys.quantum(), 4);
    os.set(sys.attn_flags(), if hardware.m68020 { AFF_68010_68020 } else { 0 });
    os.set(sys.task_trap_code(), exceptions::DefaultTrap.address());
    os.set(sys.task_exit_code(), tasks::TaskExit.address());
    os.set(sys.task_sig_alloc(), 0xFFFF);
    os.set(sys.task_trap_alloc(), 0x8000);
    os.set(sys.last_alert(), -1);
    let hertz = if hardware.ntsc { 60 } else { 50 };
    os.set(sys.vblank_frequency(), hertz);
    os.set(sys.power_supply_frequency(), hertz);
    os.set(sys.eclock_frequency(), (hardware.colour_clock() / 5) as u32);

    rom_modules::list_residents(os)?;
    interrupts::init(os)?;
    // This server runs first, so that a program's server which ends the chain cannot stop the clock.
    interrupts::add_own_server(os, interrupts::INTB_VERTB, i8::MAX, alarms::ClockServer.address(), Ptr::NULL)
}
