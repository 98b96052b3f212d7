//! Resets, and the ROM's other services to a system that is starting up.

use spellbound_amiga::exec::*;

use super::residents::InitResident;
use crate::board::DriveCommand;
use crate::prelude::*;
use crate::rom::{Code, EXCEPTION_VECTORS};

declare! {
    functions {
        -72 InitCode(class: u8 = D0, version: u8 = D1) -> () = |os, class, version| init_code(os, class, version, 0);
        -612 SumKickData() -> Bits = sum_kick_data;
        -726 ColdReboot() -> () = |_| Flow::Jump(Code::Reset.address());
        -786 ObtainQuickVector(code: Ptr = A0) -> u8 = obtain_quick_vector;
    }
    steps {
        ModuleStarted(class: u8, version: u8, next: u32) -> () = init_code;
    }
}

/// A reset takes about a tenth of a second. Booting is slow on the host, so without this a guest that keeps resetting
/// would never reach the end of its frames.
const RESET_CLOCKS: u32 = 700_000;
const LINK: u32 = 1 << 31;
const MAX_TABLE_LEN: usize = 1 << 12;
/// The first user vectors are left to the system.
const FIRST_QUICK_VECTOR: u8 = EXCEPTION_VECTORS + 4;

/// Forgets the running system, and gives the code that resets the chips and boots afresh.
pub fn restart(os: &mut Context) -> Result<Ptr> {
    if !os.state.shell.command.is_empty() {
        os.notice(format!("{} reset the machine, which now boots again", os.state.shell.command));
    }
    os.board().drive(DriveCommand::Stop);
    os.set_sr(0x2700);
    os.board().spend(RESET_CLOCKS);
    let battery = std::mem::take(&mut os.state.resources.battery);
    *os.state = os.state.after_reset(os.media, os.options)?;
    os.state.resources.battery = battery;
    Ok(if os.hardware.m68020 { Code::ClearVbr } else { Code::ResetChips }.address())
}

/// The tags of an array such as `ResModules`, in which an entry with its top bit set leads to another array.
pub fn residents(os: &Context, table: Ptr<Ptr<Resident>>) -> Result<Vec<Ptr<Resident>>> {
    let (mut tags, mut entry) = (Vec::new(), table);
    for _ in 0..MAX_TABLE_LEN {
        match entry.non_null().map_or(0, |entry| os.get(entry).address()) {
            0 => return Ok(tags),
            link @ LINK.. => entry = Ptr::at(link & !LINK),
            tag => {
                tags.push(Ptr::at(tag));
                entry = entry.index(1);
            }
        }
    }
    Err(Fault::misuse(format!("the array of resident tags at {table:?} does not end")))
}

fn init_code(os: &mut Context, class: u8, version: u8, next: u32) -> Result<Flow<()>> {
    let mut tags = residents(os, os.get(os.sys().res_modules()))?.into_iter().zip(1..).skip(next as usize);
    Ok(match tags.find(|(tag, _)| os.get(tag.flags()) & class != 0 && os.get(tag.version()) >= version) {
        Some((tag, next)) => {
            let call = Call::vector(os.sys(), InitResident).with(Reg::A1, tag).with(Reg::D1, 0);
            Flow::call(call, ModuleStarted(class, version, next))
        }
        None => Flow::Done(()),
    })
}

fn sum_kick_data(os: &mut Context) -> Result<Bits> {
    let tags = residents(os, os.get(os.sys().kick_tag_ptr()))?;
    let mut sum = tags.into_iter().map(Ptr::address).fold(u32::MAX, u32::wrapping_add);
    let (mut list, mut longs) = (os.get(os.sys().kick_mem_ptr()), 0);
    while !list.is_null() {
        let length = super::alloc_vec::mem_list_size(os.get(list.count())) / 4;
        sum = (0..length).map(|index| os.get(list.cast::<u32>().index(index))).fold(sum, u32::wrapping_add);
        (list, longs) = (os.get(list.node().succ()).cast(), longs + length);
        if longs > 1 << 18 {
            return Err(Fault::misuse("the list at KickMemPtr does not end"));
        }
    }
    Ok(Bits(sum))
}

fn obtain_quick_vector(os: &mut Context, code: Ptr) -> u8 {
    let Some(vector) = u8::MAX.checked_sub(os.state.exec.quick_vectors).filter(|&it| it >= FIRST_QUICK_VECTOR) else {
        return 0;
    };
    os.state.exec.quick_vectors += 1;
    os.set(Ptr::at(4 * u32::from(vector)), code);
    vector
}
