//! `AllocDosObject` and `FreeDosObject`.

use spellbound_amiga::dos::*;
use spellbound_amiga::exec::Message;

use super::errors::{DosError, DosResult, allocate};
use super::ex_all::ExAllControl;
use super::read_args::RdArgs;
use super::{cli, packets};
use crate::exec::alloc_vec::free_vec;
use crate::prelude::*;

declare! {
    functions {
        -228 AllocDosObject(kind: u32 = D1, tags: Ptr = D2) -> Ptr = alloc_dos_object;
        -234 FreeDosObject(kind: u32 = D1, object: Ptr = D2) -> () = free_dos_object;
    }
}

const DOS_FILEHANDLE: u32 = 0;
const DOS_EXALLCONTROL: u32 = 1;
const DOS_FIB: u32 = 2;
const DOS_STDPKT: u32 = 3;
const DOS_CLI: u32 = 4;
const DOS_RDARGS: u32 = 5;

pub fn file_handle(os: &mut Context) -> DosResult<Ptr<FileHandle>> {
    let handle = allocate::<FileHandle>(os, FileHandle::SIZE)?;
    os.set(handle.pos(), -1);
    os.set(handle.end(), -1);
    Ok(handle)
}

fn alloc_dos_object(os: &mut Context, kind: u32, _tags: Ptr) -> DosResult<Ptr> {
    match kind {
        DOS_FILEHANDLE => file_handle(os).map(Ptr::cast),
        DOS_EXALLCONTROL => allocate(os, ExAllControl::SIZE),
        DOS_FIB => allocate(os, FileInfoBlock::SIZE),
        DOS_STDPKT => allocate(os, StandardPacket::SIZE).map(|both| packets::link(os, both).cast()),
        DOS_CLI => cli::allocate_cli(os).map(Ptr::cast),
        DOS_RDARGS => allocate(os, RdArgs::SIZE),
        _ => Err(DosError::BadNumber.into()),
    }
}

fn free_dos_object(os: &mut Context, kind: u32, object: Ptr) -> Result<()> {
    free_vec(os, if kind == DOS_STDPKT && !object.is_null() { object.before(Message::SIZE) } else { object })
}
