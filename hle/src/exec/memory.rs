//! The system's memory list.

use std::ops::Range;

use spellbound_amiga::exec::*;

use super::mem_handlers::reclaim_call;
use super::{lists, mem_header, mem_tracking};
use crate::dos::errors::{DosError, set_io_err};
use crate::prelude::*;

declare! {
    functions {
        -186 Allocate(header: Ptr<MemHeader> = A0, size: u32 = D0) -> Ptr = allocate_from;
        -192 Deallocate(header: Ptr<MemHeader> = A0, memory: Ptr = A1, size: u32 = D0) -> () = mem_header::deallocate;
        -198 AllocMem(size: u32 = D0, requirements: Bits = D1) -> Ptr = alloc_mem;
        -204 AllocAbs(size: u32 = D0, location: Ptr = A1) -> Ptr = alloc_abs;
        -210 FreeMem(memory: Ptr = A1, size: u32 = D0) -> () = free;
        -216 AvailMem(requirements: Bits = D1) -> u32 = avail_mem;
        -534 TypeOfMem(address: Ptr = A1) -> Bits = type_of_mem;
        -618 AddMemList(size: u32 = D0, attributes: Bits = D1, pri: i8 = D2, base: Ptr = A0, name: Text = A1) -> ()
            = add_mem_list;
        -624 CopyMem(source: Ptr = A0, destination: Ptr = A1, size: u32 = D0) -> () = copy_mem;
        -630 CopyMemQuick(source: Ptr = A0, destination: Ptr = A1, size: u32 = D0) -> () = copy_mem;
    }
    steps {
        AllocMemAgain(size: u32, requirements: Bits) -> Ptr = alloc_mem_again;
    }
}

/// The headers that have every attribute asked for, in order of priority.
fn headers(os: &Context, requirements: u32) -> Result<Vec<Ptr<MemHeader>>> {
    let wanted = requirements as u16;
    let mut headers = lists::nodes::<MemHeader>(os, os.sys().mem_list())?;
    headers.retain(|header| os.get(header.attributes()) & wanted == wanted);
    Ok(headers)
}

fn header_of(os: &Context, address: Ptr) -> Result<Option<Ptr<MemHeader>>> {
    Ok(headers(os, 0)?.into_iter().find(|&header| mem_header::contains(os, header, address)))
}

/// Allocates from what is free now, without expunging anything.
pub fn allocate(os: &mut Context, size: u32, requirements: u32) -> Result<Option<Ptr>> {
    let memory = allocate_part(os, size, requirements)?;
    crate::diagnosis::note_allocation(os, size, requirements, memory.is_some());
    Ok(memory)
}

/// As [`allocate`], for one block of several. The caller notes the shortfall, since only it knows the total.
pub fn allocate_part(os: &mut Context, size: u32, requirements: u32) -> Result<Option<Ptr>> {
    for header in headers(os, requirements)? {
        if let Some(memory) = mem_header::allocate(os, header, size, requirements & MEMF_REVERSE != 0)? {
            if requirements & MEMF_CLEAR != 0 {
                os.clear(memory, size);
            }
            mem_tracking::note(os, memory, size);
            return Ok(Some(memory));
        }
    }
    Ok(None)
}

/// The highest free block of this size whose address is a multiple of it.
pub fn allocate_aligned(os: &mut Context, size: u32, requirements: u32) -> Result<Option<Ptr>> {
    for header in headers(os, requirements)? {
        let highest = |chunk: &Range<u32>| (chunk.end / size * size).checked_sub(size).filter(|&at| at >= chunk.start);
        if let Some(address) = mem_header::free_ranges(os, header)?.iter().rev().find_map(highest) {
            return alloc_abs(os, size, Ptr::at(address)).map(Ptr::non_null);
        }
    }
    Ok(None)
}

/// How many blocks of this size could be allocated.
pub fn blocks_available(os: &Context, size: u32) -> Result<u32> {
    headers(os, 0)?.into_iter().try_fold(0, |sum, header| {
        let chunks = mem_header::free_ranges(os, header)?;
        Ok(chunks.iter().map(|chunk| (chunk.end - chunk.start) / size).fold(sum, u32::saturating_add))
    })
}

/// Cleared memory for the OS's own use. It comes from the top, away from the fixed addresses that loaders read to.
pub fn allocate_own<T>(os: &mut Context, size: u32) -> Result<Option<Ptr<T>>> {
    Ok(allocate(os, size, MEMF_PUBLIC | MEMF_CLEAR | MEMF_REVERSE)?.map(Ptr::cast))
}

/// As [`allocate_own`], but the run stops if there is no memory.
pub fn require<T>(os: &mut Context, size: u32) -> Result<Ptr<T>> {
    allocate_own(os, size)?.ok_or_else(|| Fault::out_of_memory(format!("the OS needs {size} bytes")))
}

/// A C string in the OS's own memory.
pub fn require_text(os: &mut Context, text: &str) -> Result<Text> {
    let bytes = latin1::encode(text);
    let memory = require(os, bytes.len() as u32 + 1)?;
    os.write_block(memory, &bytes);
    Ok(Text(memory))
}

pub fn free_text(os: &mut Context, text: Text) -> Result<()> {
    free(os, text.0, os.text_bytes(text).len() as u32 + 1)
}

pub fn free<T>(os: &mut Context, memory: Ptr<T>, size: u32) -> Result<()> {
    if size == 0 || memory.is_null() {
        return Ok(());
    }
    let header = header_of(os, memory.cast())?.ok_or_else(|| mem_header::not_memory(memory.cast(), size))?;
    mem_header::deallocate(os, header, memory.cast(), size)?;
    os.state.exec.owners.forget(memory.cast(), size);
    Ok(())
}

pub fn could_allocate(os: &mut Context, size: u32, requirements: Bits) -> Result<bool> {
    Ok(avail_mem(os, Bits(requirements.0 & 0xFFFF | MEMF_LARGEST))? >= size)
}

fn allocate_from(os: &mut Context, header: Ptr<MemHeader>, size: u32) -> Result<Ptr> {
    Ok(mem_header::allocate(os, header, size, false)?.unwrap_or_default())
}

fn alloc_mem(os: &mut Context, size: u32, requirements: Bits) -> Result<Flow<Ptr>> {
    Ok(match try_alloc_mem(os, size, requirements)? {
        Some(memory) => Flow::Done(memory),
        None if size == 0 || requirements.0 & MEMF_NO_EXPUNGE != 0 => Flow::Done(refuse(os)),
        None => Flow::call(reclaim_call(size, requirements), AllocMemAgain(size, requirements)),
    })
}

fn alloc_mem_again(os: &mut Context, size: u32, requirements: Bits) -> Result<Ptr> {
    Ok(try_alloc_mem(os, size, requirements)?.unwrap_or_else(|| refuse(os)))
}

/// Fails an allocation. A process finds the reason in `IoErr`.
fn refuse(os: &mut Context) -> Ptr {
    set_io_err(os, DosError::NoFreeStore as i32);
    Ptr::NULL
}

fn try_alloc_mem(os: &mut Context, size: u32, Bits(requirements): Bits) -> Result<Option<Ptr>> {
    let memory = allocate(os, size, requirements)?;
    if memory.is_some() && requirements & MEMF_CLEAR != 0 {
        os.charge_transfer(size);
    }
    Ok(memory)
}

fn alloc_abs(os: &mut Context, size: u32, location: Ptr) -> Result<Ptr> {
    let Some(header) = header_of(os, location)? else { return Ok(Ptr::NULL) };
    let memory = mem_header::allocate_at(os, header, location, size)?;
    match memory {
        Some(_) => mem_tracking::note(os, location, size),
        None => crate::diagnosis::allocation_failed(os, size, os.get(header.attributes()).into()),
    }
    Ok(memory.unwrap_or_default())
}

pub fn avail_mem(os: &mut Context, Bits(requirements): Bits) -> Result<u32> {
    let mut bytes = 0_u32;
    for header in headers(os, requirements)? {
        bytes = if requirements & MEMF_LARGEST != 0 {
            bytes.max(mem_header::largest(os, header)?)
        } else if requirements & MEMF_TOTAL != 0 {
            bytes.wrapping_add(os.get(header.upper())).wrapping_sub(os.get(header.lower()))
        } else {
            bytes.wrapping_add(os.get(header.free()))
        };
    }
    Ok(bytes)
}

fn type_of_mem(os: &mut Context, address: Ptr) -> Result<Bits> {
    Ok(Bits(header_of(os, address)?.map_or(0, |header| os.get(header.attributes()).into())))
}

fn add_mem_list(os: &mut Context, size: u32, attributes: Bits, pri: i8, base: Ptr, name: Text) -> Result<()> {
    let lower = mem_header::round_up(base.index(MemHeader::SIZE).address()).unwrap_or(u32::MAX);
    let upper = base.index(size).address() & !7;
    if lower >= upper {
        return Ok(());
    }
    mem_header::init(os, base.cast(), lower, upper);
    os.set(base.cast::<Node>().name(), name);
    add_header(os, base.cast(), attributes.0, pri)
}

pub fn add_header(os: &mut Context, header: Ptr<MemHeader>, attributes: u32, pri: i8) -> Result<()> {
    os.set(header.node().kind(), NT_MEMORY);
    os.set(header.node().pri(), pri);
    os.set(header.attributes(), attributes as u16);
    lists::enqueue(os, os.sys().mem_list(), header.node())
}

fn copy_mem(os: &mut Context, source: Ptr, destination: Ptr, size: u32) -> Result<()> {
    let bytes = os.read_block(source, size)?;
    os.write_block(destination, &bytes);
    os.charge_transfer(2 * size);
    Ok(())
}
