//! `ExAll`, which reads a directory a buffer at a time.

use spellbound_amiga::dos::FileLock;

use super::errors::{DOSTRUE, DosError, DosResult};
use super::file_system::FileInfo;
use super::patterns::Pattern;
use super::{examine, locks};
use crate::prelude::*;
use crate::utility::Hook;

type Lock = Bptr<FileLock>;
type Data = Ptr<ExAllData>;
type Control = Ptr<ExAllControl>;

declare! {
    functions {
        -432 ExAll(lock: Lock = D1, buffer: Data = D2, size: u32 = D3, kind: u32 = D4, control: Control = D5) -> DosBool
            = ex_all;
        -990 ExAllEnd(lock: Lock = D1, buffer: Data = D2, size: u32 = D3, kind: u32 = D4, control: Control = D5) -> ()
            = |os: &mut Context, _, _, _, _, control: Control| os.set(control.last_key(), 0);
    }
    steps {
        ExAllJudged(lock: Lock, entry: Data, room: u32, size: u32, control: Control, last: Data) -> DosBool = judged;
    }
}

layout! {
    ExAllData[40] {
        0 next: Ptr<ExAllData>,
    }

    ExAllControl[16] {
        0 entries: u32,
        4 last_key: u32,
        8 match_string: Text,
        12 match_func: Ptr<Hook>,
    }
}

const ED_COMMENT: u32 = 6;
/// How much of the structure each type fills in, from `ED_NAME` to `ED_OWNER`.
const SIZES: [u32; 7] = [8, 12, 16, 20, 32, 36, 40];

fn ex_all(
    os: &mut Context,
    lock: Lock,
    buffer: Data,
    size: u32,
    kind: u32,
    control: Control,
) -> DosResult<Flow<DosBool>> {
    os.set(control.entries(), 0);
    fill(os, lock, buffer, size, kind, control, Ptr::NULL)
}

fn fill(
    os: &mut Context,
    lock: Lock,
    mut entry: Data,
    mut room: u32,
    kind: u32,
    control: Control,
    mut last: Data,
) -> DosResult<Flow<DosBool>> {
    let fixed = *SIZES.get((kind as usize).wrapping_sub(1)).ok_or(DosError::BadNumber)?;
    let (directory, tokens) = (locks::object(os, lock)?, os.get(control.match_string()));
    let pattern = tokens.0.non_null().map(|_| Pattern::from_tokens(&os.text_bytes(tokens), true)).transpose()?;
    let mut key = os.get(control.last_key());
    loop {
        let info;
        (key, info) = examine::next(os, &directory, key)?;
        if pattern.as_ref().map_or(Ok(true), |pattern| pattern.matches(&info.name))? {
            let bytes = describe(entry, fixed, &info, kind >= ED_COMMENT);
            let size = bytes.len() as u32;
            if size > room {
                return if last.is_null() { Err(DosError::BufferOverflow.into()) } else { Ok(Flow::Done(DOSTRUE)) };
            }
            os.write_block(entry.cast(), &bytes);
            if let Some(hook) = os.get(control.match_func()).non_null() {
                os.set(control.last_key(), key);
                os.push(kind);
                let call = Call::to(os.get(hook.entry()))
                    .with(Reg::A0, hook)
                    .with(Reg::A1, entry)
                    .with(Reg::A2, os.sp::<u32>());
                return Ok(Flow::call(call, ExAllJudged(lock, entry, room, size, control, last)));
            }
            accept(os, control, last, entry);
            (last, entry, room) = (entry, entry.after(size), room - size);
        }
        os.set(control.last_key(), key);
    }
}

/// The first `fixed` bytes of the structure, and then its strings.
fn describe(entry: Data, fixed: u32, info: &FileInfo, with_comment: bool) -> Vec<u8> {
    let (name, notes) = (entry.after::<u8>(fixed), &info.notes);
    let (comment, date, kind) =
        (name.index(info.name.chars().count() as u32 + 1), notes.date, examine::entry_type(info));
    let fields = [
        0,
        name.raw(),
        kind.raw(),
        info.size,
        notes.protection,
        date.days,
        date.minute,
        date.tick,
        comment.raw(),
        notes.owner,
    ];
    let mut bytes = fields.map(u32::to_be_bytes).as_flattened()[..fixed as usize].to_vec();
    for text in [&info.name].into_iter().chain(with_comment.then_some(&notes.comment)) {
        bytes.extend(latin1::encode(text));
        bytes.push(0);
    }
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

fn accept(os: &mut Context, control: Control, last: Data, entry: Data) {
    os.add(control.entries(), 1);
    if !last.is_null() {
        os.set(last.next(), entry);
    }
}

fn judged(
    os: &mut Context,
    lock: Lock,
    entry: Data,
    room: u32,
    size: u32,
    control: Control,
    last: Data,
) -> DosResult<Flow<DosBool>> {
    let kind = os.pop();
    if os.returned.d0::<u16>() == 0 {
        return fill(os, lock, entry, room, kind, control, last);
    }
    accept(os, control, last, entry);
    fill(os, lock, entry.after(size), room.saturating_sub(size), kind, control, entry)
}
