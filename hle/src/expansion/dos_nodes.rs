//! What `Mount` uses to describe a disk and enter it in dos.library's list of devices.

use spellbound_amiga::dos::{DosEnvec, FileSysStartupMsg};

use crate::dos::dos_list::AddDosEntry;
use crate::dos::volumes::DeviceProc;
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::exec::memory;
use crate::modules::DOS;
use crate::prelude::*;

declare! {
    functions {
        -36 AddBootNode(pri: i8 = D0, flags: Bits = D1, node: Ptr<DeviceNode> = A0, board: Ptr = A1) -> bool
            = |os, pri, flags, node, _| add_dos_node(os, pri, flags, node);
        -144 MakeDosNode(packet: Ptr<ParameterPacket> = A0) -> Ptr<DeviceNode> = make_dos_node;
        -150 AddDosNode(pri: i8 = D0, flags: Bits = D1, node: Ptr<DeviceNode> = A0) -> bool = add_dos_node;
    }
    steps {
        DosNodeEntered(flags: Bits, node: Ptr<DeviceNode>) -> bool = entered;
        DosNodeStarted(path: Text) -> bool = |os, path| memory::free_text(os, path).map(|()| true);
    }
}

const ADNF_STARTPROC: u32 = 1;
/// The longs of a full `DosEnvec`. Programs fill in those that the packet leaves out.
const ENVIRONMENT_LONGS: u32 = 20;
const MAX_ENVIRONMENT_LONGS: u32 = 256;

layout! {
    ParameterPacket[20] {
        0 dos_name: Text,
        4 device_name: Text,
        8 unit: u32,
        12 flags: u32,
        16 table_size: u32,
    }

    DeviceNode[44] {
        20 stack_size: u32,
        24 priority: i32,
        28 startup: Bptr<FileSysStartupMsg>,
        40 name: Bptr,
    }
}

/// A BCPL string with a NUL after it, so that it can be handed to `OpenDevice`.
fn bstr_bytes(os: &Context, text: Text) -> Vec<u8> {
    let mut bytes = os.text_bytes(text);
    bytes.truncate(u8::MAX.into());
    [&[bytes.len() as u8], &bytes[..], &[0]].concat()
}

fn make_dos_node(os: &mut Context, packet: Ptr<ParameterPacket>) -> Result<Ptr<DeviceNode>> {
    let longs = os.get(packet.table_size()).min(MAX_ENVIRONMENT_LONGS) + 1;
    let mut environment = os.read_block(packet.table_size().cast(), 4 * longs)?;
    environment.resize(4 * longs.max(ENVIRONMENT_LONGS) as usize, 0);
    let contents = [
        vec![0; DeviceNode::SIZE as usize],
        vec![0; FileSysStartupMsg::SIZE as usize],
        environment,
        bstr_bytes(os, os.get(packet.dos_name())),
        bstr_bytes(os, os.get(packet.device_name())),
    ];
    let mut parts = [Ptr::<u8>::NULL; 5];
    for (index, bytes) in contents.iter().enumerate() {
        let Some(part) = allocate_own_vec(os, bytes.len() as u32)? else {
            return parts.into_iter().try_for_each(|part| free_vec(os, part)).map(|()| Ptr::NULL);
        };
        os.write_block(part, bytes);
        parts[index] = part;
    }
    let [node, startup, environment, dos_name, device_name] = parts;
    let (node, startup) = (node.cast::<DeviceNode>(), startup.cast::<FileSysStartupMsg>());
    os.set(startup.unit(), os.get(packet.unit()));
    os.set(startup.device(), device_name.bptr());
    os.set(startup.environ(), environment.cast::<DosEnvec>().bptr());
    os.set(startup.flags(), os.get(packet.flags()));
    os.set(node.stack_size(), 600);
    os.set(node.priority(), 10);
    os.set(node.startup(), startup.bptr());
    os.set(node.name(), dos_name.bptr());
    Ok(node)
}

/// dos.library is always running by the time that a program is, so the boot priority means nothing.
fn add_dos_node(os: &mut Context, _pri: i8, flags: Bits, node: Ptr<DeviceNode>) -> Flow<bool> {
    if node.is_null() {
        return Flow::Done(false);
    }
    Flow::call(Call::vector(os.base(&DOS), AddDosEntry).with(Reg::D1, node), DosNodeEntered(flags, node))
}

fn entered(os: &mut Context, Bits(flags): Bits, node: Ptr<DeviceNode>) -> Result<Flow<bool>> {
    if !os.returned.d0::<bool>() || flags & ADNF_STARTPROC == 0 {
        return Ok(Flow::Done(os.returned.d0()));
    }
    let path = memory::require_text(os, &format!("{}:", os.bstr(os.get(node.name())).replace('\0', "")))?;
    Ok(Flow::call(Call::vector(os.base(&DOS), DeviceProc).with(Reg::D1, path), DosNodeStarted(path)))
}
