//! Resident tags, and building a library from its tables.

use spellbound_amiga::exec::*;

use super::alloc_vec::alloc_mem_call;
use super::{cpu, libraries, rom_modules};
use crate::prelude::*;
use crate::rom;

declare! {
    functions {
        -78 InitStruct(table: Ptr = A1, memory: Ptr = A2, size: u16 = D0) -> () = init_struct;
        -84 MakeLibrary(vectors: Ptr = A0, structure: Ptr = A1, init: Ptr = A2, size: u32 = D0, seg_list: Bptr = D1)
            -> Ptr<Library> = make_library;
        -90 MakeFunctions(target: Ptr = A0, functions: Ptr = A1, displacement_base: Ptr = A2) -> u32 = make_functions;
        -96 FindResident(name: Text = A1) -> Ptr<Resident> = find_resident;
        -102 InitResident(resident: Ptr<Resident> = A1, seg_list: Bptr = D1) -> Ptr<Library> = init_resident;
    }
    steps {
        LibraryAllocated(vectors: Ptr, structure: Ptr, init: Ptr, size: u32, seg_list: Bptr) -> Ptr<Library>
            = library_allocated;
        InitReturned() -> Ptr<Library> = init_returned;
        ResidentMade(resident: Ptr<Resident>, seg_list: Bptr) -> Ptr<Library> = resident_made;
        ResidentInitialised(kind: u8) -> Ptr<Library> = resident_initialised;
    }
}

/// The most vectors that a 16-bit LVO can reach.
const MAX_VECTORS: u32 = 0x8000 / LIB_VECTSIZE;
const MAX_INIT_TABLE_LEN: u32 = 1 << 18;

/// Runs `InitStruct`'s table. A command byte is `ddssnnnn`: the destination mode, the item size and the count less one.
fn init_struct(os: &mut Context, table: Ptr, memory: Ptr, size: u16) -> Result<()> {
    os.clear(memory, size.into());
    let even = |at: Ptr| at.index(at.address() & 1);
    let (mut source, mut destination) = (table, memory);
    while source.address().wrapping_sub(table.address()) < MAX_INIT_TABLE_LEN {
        let command = os.get(source);
        if command == 0 {
            return Ok(());
        }
        (destination, source) = match command >> 6 {
            2 => (memory.index(os.get(source.index(1)).into()), source.index(2)),
            3 => (memory.index(os.get::<u32>(source.cast()) & 0xFF_FFFF), source.index(4)),
            _ => (destination, source.index(1)),
        };
        let item_size = match command >> 4 & 3 {
            3 => break,
            code => 4 >> code,
        };
        if item_size > 1 {
            (source, destination) = (even(source), even(destination));
        }
        let count = u32::from(command & 15) + 1;
        let (items, repeats) = if command >> 6 == 1 { (1, count) } else { (count, 1) };
        let data = os.read_block(source, items * item_size)?;
        os.write_block(destination, &data.repeat(repeats as usize));
        (source, destination) = (even(source.index(items * item_size)), destination.index(count * item_size));
    }
    Err(Fault::misuse(format!("the InitStruct table at {table:?} is invalid at {source:?}")))
}

/// Reads a table that ends with −1: of addresses, or of 16-bit displacements if there is a base.
fn read_functions(os: &Context, table: Ptr, displacement_base: Ptr) -> Result<Vec<Ptr>> {
    let entry = |index| match displacement_base.non_null() {
        Some(base) => Some(os.get(table.cast::<i16>().index(index))).filter(|&d| d != -1).map(|d| base.index(d as u32)),
        None => Some(os.get(table.cast::<Ptr>().index(index))).filter(|address| address.address() != u32::MAX),
    };
    let functions: Vec<_> = (0..=MAX_VECTORS).map_while(entry).collect();
    if functions.len() > MAX_VECTORS as usize {
        return Err(Fault::misuse(format!("the function table at {table:?} does not end with -1")));
    }
    Ok(functions)
}

/// `MakeLibrary`'s table holds displacements if it starts with the word −1.
fn read_vectors(os: &Context, vectors: Ptr) -> Result<Vec<Ptr>> {
    match os.get::<i16>(vectors.cast()) {
        -1 => read_functions(os, vectors.index(2), vectors),
        _ => read_functions(os, vectors, Ptr::NULL),
    }
}

fn write_jump_table(os: &mut Context, base: Ptr, functions: &[Ptr]) {
    let table: Vec<u8> = functions.iter().rev().flat_map(|&function| rom::jump_to(function)).collect();
    os.write_block(base.before(table.len() as u32), &table);
    cpu::clear_cache(os);
}

fn make_functions(os: &mut Context, target: Ptr, functions: Ptr, displacement_base: Ptr) -> Result<u32> {
    let functions = read_functions(os, functions, displacement_base)?;
    write_jump_table(os, target, &functions);
    Ok(functions.len() as u32 * LIB_VECTSIZE)
}

/// The jump table's size, rounded so that the base is long-aligned.
pub fn negative_size(functions: &[Ptr]) -> u32 {
    (functions.len() as u32 * LIB_VECTSIZE).next_multiple_of(4)
}

/// Turns a cleared block into a jump table and a base.
pub fn lay_out(os: &mut Context, block: Ptr, functions: &[Ptr], size: u32) -> Ptr<Library> {
    let base = block.after::<Library>(negative_size(functions));
    write_jump_table(os, base.cast(), functions);
    os.set(base.neg_size(), negative_size(functions) as u16);
    os.set(base.pos_size(), size as u16);
    base
}

fn make_library(
    os: &mut Context,
    vectors: Ptr,
    structure: Ptr,
    init: Ptr,
    size: u32,
    seg_list: Bptr,
) -> Result<Flow<Ptr<Library>>> {
    let total = negative_size(&read_vectors(os, vectors)?).saturating_add(size);
    let call = alloc_mem_call(os, total, MEMF_PUBLIC | MEMF_CLEAR);
    Ok(Flow::call(call, LibraryAllocated(vectors, structure, init, size, seg_list)))
}

fn library_allocated(
    os: &mut Context,
    vectors: Ptr,
    structure: Ptr,
    init: Ptr,
    size: u32,
    seg_list: Bptr,
) -> Result<Flow<Ptr<Library>>> {
    let Some(block) = os.returned.d0::<Ptr>().non_null() else { return Ok(Flow::Done(Ptr::NULL)) };
    let base = lay_out(os, block, &read_vectors(os, vectors)?, size);
    if !structure.is_null() {
        init_struct(os, structure, base.cast(), 0)?;
    }
    Ok(if init.is_null() { Flow::Done(base) } else { Flow::call(init_call(os, init, base, seg_list), InitReturned()) })
}

fn init_call(os: &Context, init: Ptr, base: Ptr<Library>, seg_list: Bptr) -> Call {
    Call::to(init).with(Reg::D0, base).with(Reg::A0, seg_list).with(Reg::A6, os.sys())
}

fn init_returned(os: &mut Context) -> Ptr<Library> {
    os.returned.d0()
}

fn find_resident(os: &mut Context, name: Text) -> Result<Ptr<Resident>> {
    let (name, tags) = (os.text_bytes(name), super::reset::residents(os, os.get(os.sys().res_modules()))?);
    Ok(tags.into_iter().find(|tag| os.text_bytes(os.get(tag.name())) == name).unwrap_or_default())
}

/// The first resident tag in a block of code.
pub fn scan(os: &Context, code: Ptr, size: u32) -> Option<Ptr<Resident>> {
    let mut places = (0..size.saturating_sub(Resident::SIZE - 1)).step_by(2).map(|at| code.after::<Resident>(at));
    places.find(|&tag| os.get(tag.match_word()) == RTC_MATCHWORD && os.get(tag.match_tag()) == tag)
}

fn init_resident(os: &mut Context, resident: Ptr<Resident>, seg_list: Bptr) -> Result<Flow<Ptr<Library>>> {
    let waiting = rom_modules::waiting(os).find(|module| module.resident() == resident);
    if let Some(module) = waiting {
        return rom_modules::start(os, module).map(Flow::Done);
    }
    let Some(init) = os.get(resident.init()).non_null() else { return Ok(Flow::Done(Ptr::NULL)) };
    if os.get(resident.flags()) & RTF_AUTOINIT == 0 {
        return Ok(Flow::call(init_call(os, init, Ptr::NULL, seg_list), InitReturned()));
    }
    let tables = init.cast::<AutoInit>();
    let call = Call::vector(os.sys(), MakeLibrary).with(Reg::A0, os.get(tables.vectors()));
    let call = call.with(Reg::A1, 0).with(Reg::A2, 0).with(Reg::D0, os.get(tables.data_size())).with(Reg::D1, seg_list);
    Ok(Flow::call(call, ResidentMade(resident, seg_list)))
}

/// The tag supplies whatever the library's own table leaves out.
fn resident_made(os: &mut Context, resident: Ptr<Resident>, seg_list: Bptr) -> Result<Flow<Ptr<Library>>> {
    let Some(base) = os.returned.d0::<Ptr<Library>>().non_null() else { return Ok(Flow::Done(Ptr::NULL)) };
    let kind = os.get(resident.kind());
    describe_base(os, base, resident);
    let tables = os.get(resident.init()).cast::<AutoInit>();
    if let Some(structure) = os.get(tables.structure()).non_null() {
        init_struct(os, structure, base.cast(), 0)?;
    }
    let Some(init) = os.get(tables.init()).non_null() else {
        return libraries::publish(os, base, kind).map(|()| Flow::Done(base));
    };
    Ok(Flow::call(init_call(os, init, base, seg_list), ResidentInitialised(kind)))
}

pub fn describe_base(os: &mut Context, base: Ptr<Library>, resident: Ptr<Resident>) {
    os.set(base.node().kind(), os.get(resident.kind()));
    os.set(base.node().name(), os.get(resident.name()));
    os.set(base.flags(), LIBF_SUMUSED | LIBF_CHANGED);
    os.set(base.version(), os.get(resident.version()).into());
    os.set(base.id_string(), os.get(resident.id_string()));
}

fn resident_initialised(os: &mut Context, kind: u8) -> Result<Ptr<Library>> {
    let base: Ptr<Library> = os.returned.d0();
    if !base.is_null() {
        libraries::publish(os, base, kind)?;
    }
    Ok(base)
}
