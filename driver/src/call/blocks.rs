//! Places blocks in the guest's memory, for calls, scripts and replays alike.

use spellbound_debug::expression::{Block, Environment};
use spellbound_emu::Machine;

use super::argument::BlockSpec;
use super::values::Values;
use crate::context::Context;
use crate::error::{Error, Result};

/// Gives each block an address and its content, and names it in the environment. After an error none is named.
///
/// `allocate` copies bytes into new chip RAM and gives their address. A call has the guest allocate, and a replay must
/// do so without running it.
pub fn place(
    context: &Context,
    machine: &mut Machine,
    environment: &mut Environment,
    blocks: &[BlockSpec],
    allocate: impl FnMut(&mut Machine, &[u8]) -> Result<u32>,
) -> Result<()> {
    let placed = validate_names(blocks).and_then(|()| fill(context, machine, environment, blocks, allocate));
    placed.inspect_err(|_| environment.retain_blocks(|placed| blocks.iter().all(|block| block.name != placed.name)))
}

/// Makes sure that no two blocks have the same name.
pub fn validate_names(blocks: &[BlockSpec]) -> Result<()> {
    let is_repeat = |&(index, block): &(usize, &BlockSpec)| blocks[..index].iter().any(|it| it.name == block.name);
    match blocks.iter().enumerate().find(is_repeat) {
        Some((_, block)) => Err(Error::input(format!("there is a block {} already", block.name))),
        None => Ok(()),
    }
}

/// A block may hold its own address or a later block's. So a block counts as lying at 0 until it has been allocated,
/// and those that hold an address are filled a second time at the end.
fn fill(
    context: &Context,
    machine: &mut Machine,
    environment: &mut Environment,
    blocks: &[BlockSpec],
    mut allocate: impl FnMut(&mut Machine, &[u8]) -> Result<u32>,
) -> Result<()> {
    let blame = |name: &str, cause: Error| Error::input(format!("block {name}: {cause}"));
    let mut with_addresses = blocks.iter().filter(|block| block.spec.contains('@')).peekable();
    if with_addresses.peek().is_some() {
        for BlockSpec { name, .. } in blocks {
            if environment.block(name).is_none() {
                environment.set_block(Block { name: name.clone(), address: 0, length: 0 });
            }
        }
    }
    for BlockSpec { name, spec } in blocks {
        let bytes = Values::new(context, environment, machine).spec(spec).map_err(|cause| blame(name, cause))?;
        let address = allocate(machine, &bytes).map_err(|cause| blame(name, cause))?;
        environment.set_block(Block { name: name.clone(), address, length: bytes.len() });
    }
    for BlockSpec { name, spec } in with_addresses {
        let bytes = Values::new(context, environment, machine).spec(spec).map_err(|cause| blame(name, cause))?;
        let block = environment.block(name).filter(|block| block.length == bytes.len());
        let block = block.ok_or_else(|| blame(name, Error::input("its size depends on an address")))?;
        machine.write_memory(block.address, &bytes);
    }
    Ok(())
}
