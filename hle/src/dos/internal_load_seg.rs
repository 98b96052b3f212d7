//! `InternalLoadSeg` and `InternalUnLoadSeg`, which use the caller's own functions to read and to allocate.

use spellbound_amiga::dos::Segment;
use spellbound_amiga::exec::MEMF_PUBLIC;
use spellbound_media::hunk::{self, OverlayNode};

use super::errors::{DosError, DosResult};
use super::files::File;
use super::load_seg::OVERHEAD;
use super::overlays::HunkTable;
use super::{files, load_seg, overlays};
use crate::context::ADDRESS_SPACE;
use crate::modules::DOS;
use crate::prelude::*;

type SegList = Bptr<Segment>;
type Functions = Ptr<FunctionArray>;

declare! {
    functions {
        -756 InternalLoadSeg(file: File = D0, table: HunkTable = A0, functions: Functions = A1, stack: Ptr = A2)
            -> SegList = internal_load_seg;
        -762 InternalUnLoadSeg(seg_list: SegList = D1, free: Ptr = A1) -> DosBool = internal_un_load_seg;
    }
    steps {
        LongwordRead(file: File, table: HunkTable, functions: Functions) -> SegList = longword_read;
        HunkAllocated(file: File, table: HunkTable, functions: Functions) -> SegList = hunk_allocated;
        LoadUndone(functions: Functions) -> SegList = undo;
        HunkFreed(rest: SegList, free: Ptr) -> DosBool = free_next;
    }
}

layout! {
    FunctionArray[12] {
        0 read: Ptr,
        4 allocate: Ptr,
        8 free: Ptr,
    }
}

const HUNK_END: u32 = 0x3F2;
const HUNK_BREAK: u32 = 0x3F6;
/// The bytes read so far are parsed again and again to see whether the file is complete. After this many in all,
/// reading simply goes on to the end of the file.
const MAX_REPARSED_BYTES: usize = 1 << 26;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Load {
    bytes: Vec<u8>,
    parsed: usize,
    /// The parsed form of `bytes`, which a state does not store.
    #[serde(skip)]
    node: Option<OverlayNode>,
    segments: Vec<Ptr<Segment>>,
}

fn this_load<'a>(os: &'a mut Context) -> &'a mut Load {
    let key = os.sp();
    os.state.dos.loads.entry(key).or_default()
}

fn internal_load_seg(os: &mut Context, file: File, table: HunkTable, functions: Functions, _: Ptr) -> Flow<SegList> {
    *this_load(os) = Load::default();
    read_longword(os, file, table, functions)
}

/// Reads a longword at a time, because the caller's function may have no way to tell where its data ends.
fn read_longword(os: &mut Context, file: File, table: HunkTable, functions: Functions) -> Flow<SegList> {
    let buffer = os.reserve::<u32>(4);
    let call = Call::to(os.get(functions.read())).with(Reg::D1, file).with(Reg::D2, buffer).with(Reg::A0, buffer);
    Flow::call(
        call.with(Reg::D3, 4).with(Reg::D0, 4).with(Reg::A6, os.base(&DOS)),
        LongwordRead(file, table, functions),
    )
}

fn longword_read(os: &mut Context, file: File, table: HunkTable, functions: Functions) -> DosResult<Flow<SegList>> {
    let (long, was_read) = (os.pop::<u32>(), os.returned.d0::<i32>() == 4);
    let load = this_load(os);
    load.bytes.extend(long.to_be_bytes().into_iter().filter(|_| was_read));
    let is_over = !was_read || load.bytes.len() > ADDRESS_SPACE as usize || !load.bytes.starts_with(&hunk::MAGIC);
    if !is_over && (!matches!(long, HUNK_END | HUNK_BREAK) || load.parsed > MAX_REPARSED_BYTES) {
        return Ok(read_longword(os, file, table, functions));
    }
    load.parsed = load.parsed.saturating_add(load.bytes.len());
    // A root whose header has room for more hunks than it holds is followed by its overlay table.
    let table_size = load.bytes.as_chunks().0.get(2).map_or(0, |&size| u32::from_be_bytes(size)) as usize;
    let is_complete = |node: &OverlayNode| {
        is_over || !table.is_null() || node.file.overlay.is_some() || table_size <= node.file.hunks.len()
    };
    load.node =
        hunk::parse_node("", &load.bytes).ok().filter(is_complete).filter(|node| node.first == 0 || !table.is_null());
    match (&load.node, is_over) {
        (Some(_), _) => allocate_next(os, file, table, functions),
        (None, false) => Ok(read_longword(os, file, table, functions)),
        (None, true) => {
            os.state.dos.loads.remove(&os.sp());
            Err(DosError::BadHunk.into())
        }
    }
}

fn allocate_next(os: &mut Context, file: File, table: HunkTable, functions: Functions) -> DosResult<Flow<SegList>> {
    let load = this_load(os);
    if let Some(hunk) = load.node.as_ref().and_then(|node| node.file.hunks.get(load.segments.len())) {
        let (size, requirements) = (hunk.size + OVERHEAD, hunk.memory.attributes() | MEMF_PUBLIC);
        if size > ADDRESS_SPACE {
            return undo(os, functions);
        }
        let call = Call::to(os.get(functions.allocate()))
            .with(Reg::D0, size)
            .with(Reg::D1, requirements)
            .with(Reg::A6, os.sys());
        return Ok(Flow::call(call, HunkAllocated(file, table, functions)));
    }
    let Some(Load { node: Some(node), segments: loaded, .. }) = os.state.dos.loads.remove(&os.sp()) else {
        return Err(DosError::BadHunk.into());
    };
    load_seg::install(os, &node.file, &loaded, &overlays::earlier(os, table, node.first), "(InternalLoadSeg)");
    if !table.is_null() {
        overlays::record(os, table, node.first, &loaded);
    } else if let Some(overlay) = &node.file.overlay {
        overlays::set_up(os, &loaded, overlay, file)?;
        return Ok(Flow::Done(Bptr::from_raw(loaded[0].bptr().raw().wrapping_neg())));
    }
    Ok(Flow::Done(loaded[0].bptr()))
}

fn hunk_allocated(os: &mut Context, file: File, table: HunkTable, functions: Functions) -> DosResult<Flow<SegList>> {
    let Some(block) = os.returned.d0::<Ptr<u32>>().non_null() else { return undo(os, functions) };
    let load = this_load(os);
    load.node = load.node.take().or_else(|| hunk::parse_node("", &load.bytes).ok());
    let size =
        load.node.as_ref().and_then(|node| node.file.hunks.get(load.segments.len())).ok_or(DosError::BadHunk)?.size;
    load.segments.push(block.after(4));
    os.set(block, size + OVERHEAD);
    allocate_next(os, file, table, functions)
}

fn free_call(os: &mut Context, free: Ptr, segment: Ptr<Segment>) -> Call {
    let block = segment.before::<u32>(4);
    os.state.segments.remove(segment.code().address());
    Call::to(free).with(Reg::A1, block).with(Reg::D0, os.get(block)).with(Reg::A6, os.sys())
}

fn undo(os: &mut Context, functions: Functions) -> DosResult<Flow<SegList>> {
    if let Some(segment) = this_load(os).segments.pop() {
        return Ok(Flow::call(free_call(os, os.get(functions.free()), segment), LoadUndone(functions)));
    }
    os.state.dos.loads.remove(&os.sp());
    Err(DosError::NoFreeStore.into())
}

fn internal_un_load_seg(os: &mut Context, seg_list: SegList, free: Ptr) -> Result<Flow<DosBool>> {
    if load_seg::hunks(os, seg_list)?.is_empty() {
        return Ok(Flow::Done(DosBool(false)));
    }
    let file = overlays::free_tables(os, seg_list)?;
    files::release(os, file)?;
    Ok(free_next(os, seg_list, free))
}

fn free_next(os: &mut Context, rest: SegList, free: Ptr) -> Flow<DosBool> {
    match rest.ptr().non_null() {
        Some(segment) => Flow::call(free_call(os, free, segment), HunkFreed(os.get(segment.next()), free)),
        None => Flow::Done(DosBool(true)),
    }
}
