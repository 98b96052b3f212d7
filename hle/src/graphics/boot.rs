//! The display as programs find it: a blank view, with the Copper, DMA and the vertical blank running.

use spellbound_amiga::custom::SETCLR;
use spellbound_amiga::custom::ptr::*;
use spellbound_amiga::exec::{Library, MEMF_CHIP, NT_INTERRUPT, SignalSemaphore};
use spellbound_amiga::registers::AKIKO_C2P;

use super::load_view::VerticalBlank;
use super::make_vport::COLOR_ON;
use super::mrg_cop::COPPER_END;
use super::types::*;
use super::{copper, load_view, monitors, qblit};
use crate::exec::interrupts::{self, INTB_VERTB};
use crate::exec::{lists, memory, semaphores};
use crate::prelude::*;

/// DMAEN with the bitplane, Copper, Blitter, sprite and disk channels.
const SYSTEM_DMA: u16 = 0x03F0;

fn copper_move(register: Ptr<u16>, value: u16) -> [u16; 2] {
    [copper::offset_of(register), value]
}

fn store_in_chip(os: &mut Context, words: &[[u16; 2]]) -> Result<Ptr> {
    let bytes: Vec<u8> = words.as_flattened().iter().flat_map(|word| word.to_be_bytes()).collect();
    let memory = memory::allocate(os, bytes.len() as u32, MEMF_CHIP)?;
    let memory = memory.ok_or_else(|| Fault::out_of_memory("no chip RAM for a Copper list"))?;
    os.write_block(memory, &bytes);
    Ok(memory)
}

/// Runs at the top of every frame: parks the sprites, then goes on with the list of the active view.
fn copinit(os: &mut Context) -> Result<Ptr> {
    // Long enough for the widest AGA sprite fetch.
    let no_sprite = store_in_chip(os, &[[0, 0]; 8])?.address();
    let mut list = vec![copper_move(BPLCON0, COLOR_ON)];
    if os.hardware.aga {
        list.extend([copper_move(FMODE, 0), copper_move(BPLCON3, 0x0C00), copper_move(BPLCON4, 0x0011)]);
    }
    let sprite_moves = 4 * list.len() as u32;
    for pointer in (0..8).map(|sprite| SPR0PTH.index(2 * sprite)) {
        list.extend([copper_move(pointer, (no_sprite >> 16) as u16), copper_move(pointer.index(1), no_sprite as u16)]);
    }
    // Line 12 leaves the vertical blank server time to choose the list for this frame.
    list.extend([[0x0C01, 0xFFFE], copper_move(COPJMP2, 0), COPPER_END]);
    let copinit = store_in_chip(os, &list)?;
    os.state.graphics.no_sprite = Ptr::at(no_sprite);
    os.state.graphics.sprite_moves = copinit.after(sprite_moves);
    Ok(copinit)
}

fn blank_settings(os: &Context) -> impl Iterator<Item = (Ptr<u16>, u16)> + use<> {
    let bottom = if os.hardware.ntsc { 0xF4C1 } else { 0x2CC1 };
    let settings = [(COLOR00, 0), (BPLCON1, 0), (BPLCON2, 0x24), (DIWSTRT, 0x2C81), (DIWSTOP, bottom)];
    settings.into_iter().chain([(DDFSTRT, 0x38), (DDFSTOP, 0xD0)])
}

/// A list that shows nothing.
pub fn blank(os: &Context) -> Vec<[u16; 2]> {
    blank_settings(os).map(|(register, value)| copper_move(register, value)).chain([COPPER_END]).collect()
}

fn describe_hardware(os: &mut Context, gfx: Ptr<GfxBase>) {
    let hardware = os.hardware;
    os.set(gfx.display_flags(), if hardware.ntsc { DISPLAY_NTSC } else { DISPLAY_PAL | DISPLAY_REALLY_PAL });
    os.set(gfx.max_display_row(), hardware.lines() - 2);
    os.set(gfx.max_display_column(), 455);
    os.set(gfx.min_display_column(), 113);
    os.set(gfx.normal_display_rows(), if hardware.ntsc { 200 } else { 256 });
    os.set(gfx.normal_display_columns(), 640);
    // Programs divide by these dots per metre, to find the shape of a pixel.
    os.set(gfx.normal_dpmx(), if hardware.ntsc { 1280 } else { 1226 });
    os.set(gfx.normal_dpmy(), if hardware.ntsc { 1098 } else { 1299 });
    // In 256ths of a microsecond.
    os.set(gfx.micros_per_line(), (227 * 256_000_000 / hardware.colour_clock()) as u16);
    os.set(gfx.current_tot_rows(), hardware.lines() - 1);
    os.set(gfx.current_tot_cclks(), 226);
    if hardware.aga {
        os.set(gfx.chip_rev_bits0(), CHIPREV_AA);
        // A 32-bit bus with double CAS.
        os.set(gfx.mem_type(), 3);
    }
    if hardware.akiko {
        os.set(gfx.chunky_to_planar(), AKIKO_C2P);
    }
}

pub fn init(os: &mut Context, base: Ptr<Library>) -> Result<()> {
    let gfx = base.cast::<GfxBase>();
    for list in [gfx.text_fonts(), gfx.blit_wait_q(), gfx.tof_wait_q(), gfx.monitor_list()] {
        lists::new_list(os, list);
    }
    describe_hardware(os, gfx);
    os.set(gfx.exec_base(), os.sys().cast());
    os.set(gfx.system_bplcon0(), COLOR_ON);
    os.set(gfx.blit_lock(), -1);
    os.set(gfx.sprite_width(), 1);
    let sprites = memory::require(os, 8 * 4)?;
    os.set(gfx.simple_sprites(), sprites);
    for field in [gfx.monitor_list_semaphore(), gfx.acti_view_cpr_semaphore(), gfx.hash_table_semaphore()] {
        let semaphore = memory::require(os, SignalSemaphore::SIZE)?;
        semaphores::init_semaphore(os, semaphore);
        os.set(field, semaphore);
    }
    monitors::init(os)?;
    qblit::init(os, gfx)?;

    let (copinit, blank) = (copinit(os)?, store_in_chip(os, &blank(os))?);
    os.set(gfx.copinit(), copinit);
    os.state.graphics.blank_list = blank;
    load_view::load_view(os, Ptr::NULL);
    // A ROM takes many frames to boot, but here a guest can stop the Copper before it has ever run the blank list. So
    // the list's settings are written directly too.
    blank_settings(os).for_each(|(register, value)| os.set(register, value));
    os.set(COP1LCH.cast(), copinit);
    os.set(COP2LCH.cast(), blank);
    os.set(COPJMP1, 0);
    os.set(DMACON, SETCLR | SYSTEM_DMA);

    let server = gfx.vbsrv();
    os.set(server.node().kind(), NT_INTERRUPT);
    os.set(server.node().pri(), 10);
    os.set(server.node().name(), os.get(base.node().name()));
    os.set(server.code(), VerticalBlank.address());
    os.set(server.data(), gfx.cast());
    interrupts::add_int_server(os, INTB_VERTB, server)
}

/// Fills in the pointers to other libraries in GfxBase, which programs read in place of opening those.
pub fn link_bases(os: &mut Context) {
    let gfx = os.base(&crate::modules::GRAPHICS).cast::<GfxBase>();
    os.set(gfx.cia(), os.base(&crate::resources::cia::CIAB));
    os.set(gfx.util_base(), os.base(&crate::utility::UTILITY));
    os.set(gfx.layers_base(), os.base(&crate::layers::LAYERS));
}
