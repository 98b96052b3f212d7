//! Loading a view, and keeping time with the beam.

use spellbound_amiga::custom::ptr::{BEAMCON0, COP2LCH, DMACON, VPOSR, VPOSW};
use spellbound_amiga::custom::{SETCLR, dma};
use spellbound_amiga::exec::SIGF_SINGLE;

use super::make_vport::COLOR_ON;
use super::types::{CprList, GfxBase, LACE, View, ViewPort};
use super::view_geometry::ViewGeometry;
use super::{dbuf_info, gfx, monitors, qblit, viewports};
use crate::exec::alarms;
use crate::exec::alarms::Until;
use crate::modules::GRAPHICS;
use crate::prelude::*;

declare! {
    functions {
        -222 LoadView(view: Ptr<View> = A1) -> () = load_view;
        -270 WaitTOF() -> () = wait_tof;
        -384 VBeamPos() -> u32 = v_beam_pos;
        -402 WaitBOVP(view_port: Ptr<ViewPort> = A0) -> () = wait_bovp;
        -888 SetChipRev(wanted: Bits = D0) -> Bits = set_chip_rev;
    }
    routines of GRAPHICS {
        0 VerticalBlank(gfx: Ptr<GfxBase> = A1) -> bool = vertical_blank;
    }
    steps {
        TopOfFrame() -> () = top_of_frame;
        BeamPolled(line: u32, previous: u32) -> () = beam_polled;
    }
}

/// In VPOSR: this is a long frame.
const LOF: u32 = 1 << 31;

/// The lists take effect at the next vertical blank.
pub fn load_view(os: &mut Context, view: Ptr<View>) {
    let start = |list: Ptr<Ptr<CprList>>| {
        view.non_null()?;
        os.get(os.get(list).non_null()?.start()).non_null()
    };
    let long = start(view.lof_cpr_list()).unwrap_or(os.state.graphics.blank_list);
    let short = start(view.shf_cpr_list()).unwrap_or(long);
    let gfx = gfx(os);
    os.set(gfx.acti_view(), view);
    os.set(gfx.modes(), view.non_null().map_or(0, |view| os.get(view.modes())));
    os.set(gfx.lof_list(), long);
    os.set(gfx.shf_list(), short);
    // A program that ran earlier may have left the display off. AROS turns it on here too, but not the sprites.
    if !view.is_null() && !os.get(view.view_port()).is_null() {
        os.set(DMACON, SETCLR | dma::BPLEN);
    }
    // The first instruction of `copinit` sets BPLCON0.
    os.set(os.get(gfx.copinit()).after(2), COLOR_ON | os.get(gfx.modes()) & LACE);
    let monitor = monitors::of_view(os, view);
    let spec = monitors::spec(os, monitor);
    if os.replace(gfx.current_monitor(), spec) != spec {
        os.set(gfx.current_tot_rows(), monitor.total_rows());
        os.state.graphics.new_beam = Some(monitor.beamcon0());
    }
}

fn vertical_blank(os: &mut Context, gfx: Ptr<GfxBase>) -> Result<bool> {
    let is_interlaced = os.get(gfx.modes()) & LACE != 0;
    if std::mem::replace(&mut os.state.graphics.was_interlaced, is_interlaced) && !is_interlaced {
        // Otherwise every frame from now on could be a short one.
        // The register also loads the top bits of the line counter, so those are written back.
        os.set(VPOSW, (LOF >> 16) as u16 | os.get(VPOSR) & 7);
    }
    if let Some(value) = os.state.graphics.new_beam.take() {
        os.set(BEAMCON0, value);
    }
    let short_frame = is_interlaced && os.get(VPOSR.cast::<u32>()) & LOF == 0;
    os.set(COP2LCH.cast(), os.get(if short_frame { gfx.shf_list() } else { gfx.lof_list() }));
    os.add(gfx.vb_counter(), 1);
    qblit::end_frame(os);
    dbuf_info::end_frame(os)?;
    alarms::ring(os, |until| until == Until::TopOfFrame)?;
    Ok(false)
}

fn wait_tof(os: &mut Context) -> Flow<()> {
    alarms::sleep(os, Until::TopOfFrame, TopOfFrame())
}

fn top_of_frame(os: &mut Context) -> Flow<()> {
    if alarms::is_set(os) { Flow::wait(SIGF_SINGLE, TopOfFrame()) } else { Flow::Done(()) }
}

pub fn v_beam_pos(os: &mut Context) -> u32 {
    os.get(VPOSR.cast::<u32>()) >> 8 & 0x1FF
}

/// Busy-waits, as Kickstart does.
fn wait_bovp(os: &mut Context, view_port: Ptr<ViewPort>) -> Flow<()> {
    let bottom = ViewGeometry::of(os, viewports::view_of(os, view_port), view_port).lines.end;
    let bottom = bottom.min(i32::from(os.hardware.lines()) - 2);
    beam_polled(os, bottom as u32, 0)
}

/// If the beam is higher than at the last poll, it passed the line while another task or an interrupt had the CPU.
fn beam_polled(os: &mut Context, line: u32, previous: u32) -> Flow<()> {
    let beam = v_beam_pos(os);
    if beam >= line || beam < previous { Flow::Done(()) } else { Flow::pause(BeamPolled(line, beam)) }
}

/// Every feature of the chips is on from the start, as it is after SetPatch, and none can be turned off.
fn set_chip_rev(os: &mut Context, _wanted: Bits) -> Bits {
    Bits(os.get(gfx(os).chip_rev_bits0()).into())
}
