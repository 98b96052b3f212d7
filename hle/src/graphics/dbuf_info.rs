//! Double buffering.

use spellbound_amiga::exec::Message;

use super::make_vport::Display;
use super::raster_types::BitMap;
use super::types::*;
use super::{load_view, viewports};
use crate::exec::{memory, ports};
use crate::prelude::*;

declare! {
    functions {
        -942 ChangeVPBitMap(view_port: Ptr<ViewPort> = A0, bitmap: Ptr<BitMap> = A1, info: Ptr<DBufInfo> = A2) -> ()
            = change_vp_bit_map;
        -966 AllocDBufInfo(view_port: Ptr<ViewPort> = A0) -> Ptr<DBufInfo> = |os, _| alloc_d_buf_info(os);
        -972 FreeDBufInfo(info: Ptr<DBufInfo> = A1) -> () = free_d_buf_info;
    }
}

fn messages(info: Ptr<DBufInfo>) -> [Ptr<Message>; 2] {
    [info.safe_message(), info.disp_message()]
}

pub fn alloc_d_buf_info(os: &mut Context) -> Result<Ptr<DBufInfo>> {
    Ok(memory::allocate_own(os, DBufInfo::SIZE)?.unwrap_or_default())
}

pub fn free_d_buf_info(os: &mut Context, info: Ptr<DBufInfo>) -> Result<()> {
    os.state.graphics.replies.retain(|message| !messages(info).contains(message));
    memory::free(os, info, DBufInfo::SIZE)
}

/// Both messages are replied at the next vertical blank, but the old bitmap is safe at once if the beam has yet to
/// reach the viewport or has left it.
pub fn change_vp_bit_map(
    os: &mut Context,
    view_port: Ptr<ViewPort>,
    bitmap: Ptr<BitMap>,
    info: Ptr<DBufInfo>,
) -> Result<()> {
    os.set(os.get(view_port.ras_info()).bit_map(), bitmap);
    viewports::scroll_v_port(os, view_port);
    if info.is_null() {
        return Ok(());
    }
    let shown = Display::of(os, viewports::view_of(os, view_port), view_port);
    let busy = shown.geometry.lines.start - shown.instructions().1..shown.geometry.lines.end;
    let is_safe = !busy.contains(&(load_view::v_beam_pos(os) as i32));
    os.state.graphics.replies.retain(|message| !messages(info).contains(message));
    os.state.graphics.replies.extend(&messages(info)[usize::from(is_safe)..]);
    if is_safe { reply(os, info.safe_message()) } else { Ok(()) }
}

fn reply(os: &mut Context, message: Ptr<Message>) -> Result<()> {
    // If the program has not taken the last reply off its port, adding the message again would make the port's list
    // circular.
    let port = os.get(message.reply_port());
    if port.is_null() || crate::exec::lists::nodes(os, port.messages())?.contains(&message) {
        return Ok(());
    }
    ports::reply(os, message)
}

pub fn end_frame(os: &mut Context) -> Result<()> {
    std::mem::take(&mut os.state.graphics.replies).into_iter().try_for_each(|message| reply(os, message))
}
