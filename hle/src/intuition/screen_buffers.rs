//! Double buffering in a screen.

use super::call_queue::{CallQueue, lvo};
use super::types::*;
use super::{check_screen, remake_display, screens, windows_of};
use crate::exec::memory;
use crate::graphics::bitmap::Surface;
use crate::graphics::blit::COPY;
use crate::graphics::raster_types::{BMF_CLEAR, BMF_DISPLAYABLE, BMF_INTERLEAVED, BitMap};
use crate::graphics::{bitmap, dbuf_info};
use crate::prelude::*;

declare! {
    functions {
        -768 AllocScreenBuffer(screen: Ptr<Screen> = A0, bitmap: Ptr<BitMap> = A1, flags: Bits = D0)
            -> Ptr<ScreenBuffer>
            = alloc_screen_buffer;
        -774 FreeScreenBuffer(screen: Ptr<Screen> = A0, buffer: Ptr<ScreenBuffer> = A1) -> () = free_screen_buffer;
        -780 ChangeScreenBuffer(screen: Ptr<Screen> = A0, buffer: Ptr<ScreenBuffer> = A1) -> bool
            = change_screen_buffer;
    }
}

const SB_SCREEN_BITMAP: u32 = 1;
const SB_COPY_BITMAP: u32 = 2;

/// The `BitMap` inside the `Screen` is about to become a copy of whichever buffer is on show, so nothing else may go on
/// pointing at it.
fn leave_inner_bit_map(os: &mut Context, screen: Ptr<Screen>) -> Result<()> {
    let of_windows = windows_of(os, screen)?.into_iter().map(|window| os.get(window.rast_port()).bit_map());
    let users: Vec<_> = of_windows.chain([screen.rast_port().bit_map(), screen.ras_info().bit_map()]).collect();
    for user in users {
        if os.get(user) == screen.bit_map() {
            os.set(user, os.get(screen.real_bit_map()));
        }
    }
    Ok(())
}

fn alloc_screen_buffer(
    os: &mut Context,
    screen: Ptr<Screen>,
    given: Ptr<BitMap>,
    Bits(flags): Bits,
) -> Result<Flow<Ptr<ScreenBuffer>>> {
    check_screen(os, screen)?;
    let Some(buffer) = memory::allocate_own::<ScreenBuffer>(os, ScreenBuffer::SIZE)? else {
        return Ok(Flow::Done(Ptr::NULL));
    };
    leave_inner_bit_map(os, screen)?;
    let (real, [_, _, width, height]) = (os.get(screen.real_bit_map()), remake_display::bounds(os, screen));
    let bitmap = if flags & SB_SCREEN_BITMAP != 0 || given == screen.bit_map() {
        real
    } else if given.is_null() {
        let interleaved = if Surface::read(os, real).is_interleaved() { BMF_INTERLEAVED } else { 0 };
        let (depth, flags) = (os.get(real.depth()), BMF_CLEAR | BMF_DISPLAYABLE | interleaved);
        let own = bitmap::alloc_bit_map(os, width as u16, height as u16, depth, flags)?.unwrap_or_default();
        os.set(buffer.own_bit_map(), own);
        own
    } else {
        given
    };
    let info = dbuf_info::alloc_d_buf_info(os)?;
    os.set(buffer.bit_map(), bitmap);
    os.set(buffer.d_buf_info(), info);
    if bitmap.is_null() || info.is_null() {
        return free(os, buffer).map(|()| Flow::Done(Ptr::NULL));
    }
    let (mut calls, shown) = (CallQueue::default(), os.get(screen.rast_port().bit_map()));
    if flags & SB_COPY_BITMAP != 0 && bitmap != shown {
        let copy = calls.graphics(os, lvo::BltBitMap).data([0, 0, 0, 0, width, height, COPY.into(), 0xFF]);
        copy.with(Reg::A0, shown).with(Reg::A1, bitmap).with(Reg::A2, 0);
    }
    calls.run(os, buffer)
}

fn free(os: &mut Context, buffer: Ptr<ScreenBuffer>) -> Result<()> {
    dbuf_info::free_d_buf_info(os, os.get(buffer.d_buf_info()))?;
    bitmap::free_bit_map(os, os.get(buffer.own_bit_map()))?;
    memory::free(os, buffer, ScreenBuffer::SIZE)
}

/// A bitmap that is on show becomes the screen's own, and the one that the screen had is freed in its place.
fn free_screen_buffer(os: &mut Context, screen: Ptr<Screen>, buffer: Ptr<ScreenBuffer>) -> Result<()> {
    if buffer.is_null() {
        return Ok(());
    }
    let own = os.get(buffer.own_bit_map());
    if !own.is_null() && screens(os)?.contains(&screen) && os.get(screen.ras_info().bit_map()) == own {
        let former = os.replace(screen.own_bit_map(), own);
        let real = os.replace(screen.real_bit_map(), own);
        os.set(buffer.own_bit_map(), former);
        for window in windows_of(os, screen)? {
            let user = os.get(window.rast_port()).bit_map();
            if os.get(user) == real {
                os.set(user, own);
            }
        }
    }
    free(os, buffer)
}

fn change_screen_buffer(os: &mut Context, screen: Ptr<Screen>, buffer: Ptr<ScreenBuffer>) -> Result<bool> {
    check_screen(os, screen)?;
    if super::input_capture::covers(os, screen) {
        return Ok(false);
    }
    let bitmap = os.get(buffer.bit_map());
    super::screens::copy_bit_map(os, screen, bitmap)?;
    os.set(screen.rast_port().bit_map(), bitmap);
    if let Some(bar) = os.get(screen.bar_layer()).non_null() {
        os.set(os.get(bar.rp()).bit_map(), bitmap);
    }
    dbuf_info::change_vp_bit_map(os, screen.view_port(), bitmap, os.get(buffer.d_buf_info()))?;
    Ok(true)
}
