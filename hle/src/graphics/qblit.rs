//! Queued blits, which run from the Blitter's interrupt.
//!
//! The interrupt comes when a blit ends, and is also requested by hand whenever the queue may have become able to go
//! on. A blit that waits for the beam is woken by the alarm of CIA B's line counter.

use spellbound_amiga::cia::{CRB, TODHI, TODLOW, TODMID};
use spellbound_amiga::custom;
use spellbound_amiga::custom::dma::BBUSY;
use spellbound_amiga::custom::ptr::{DMACONR, INTENA, INTREQ};
use spellbound_amiga::custom::{SETCLR, int};
use spellbound_amiga::exec::NT_INTERRUPT;

use super::types::{BltNode, GfxBase};
use super::{gfx, load_view};
use crate::exec::alarms::Until;
use crate::exec::{alarms, interrupts};
use crate::modules::GRAPHICS;
use crate::prelude::*;
use crate::resources::cia;
use crate::resources::cia::CIAB;

declare! {
    functions {
        -276 QBlit(node: Ptr<BltNode> = A1) -> () = q_blit;
        -294 QBSBlit(node: Ptr<BltNode> = A1) -> () = qbs_blit;
    }
    routines of GRAPHICS {
        1 BlitFinished() -> () = blit_finished;
        2 BeamReached() -> () = wake;
    }
    steps {
        QueuedBlitStarted(node: Ptr<BltNode>) -> () = queued_blit_started;
        QueuedBlitCleanedUp() -> () = |_| ();
    }
}

const INTB_BLIT: u32 = int::BLIT.ilog2();
const CLEANUP: u8 = 0x40;
const CIAICRB_ALRM: u16 = 2;
/// The registers of the line counter, which set its alarm while `CIACRBF_ALARM` is set.
const TOD: [u8; 3] = [TODHI, TODMID, TODLOW];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The nodes that wait for the beam. None waits into the next frame.
    synchronised: Vec<Ptr<BltNode>>,
    /// The first node's function has started its last blit.
    is_finishing: bool,
}

pub fn init(os: &mut Context, gfx: Ptr<GfxBase>) -> Result<()> {
    for (interrupt, routine) in [(gfx.bltsrv(), &BlitFinished), (gfx.timsrv(), &BeamReached)] {
        os.set(interrupt.node().kind(), NT_INTERRUPT);
        os.set(interrupt.node().name(), os.get(gfx.library().node().name()));
        os.set(interrupt.code(), routine.address());
        os.set(interrupt.data(), gfx.cast());
    }
    interrupts::set_int_vector(os, INTB_BLIT, gfx.bltsrv()).map(drop)
}

pub fn is_empty(os: &Context) -> bool {
    os.get(gfx(os).blthd()).is_null()
}

pub fn wake(os: &mut Context) {
    if !is_empty(os) {
        os.set(INTENA, SETCLR | int::BLIT);
        os.set(INTREQ, SETCLR | int::BLIT);
    }
}

pub fn end_frame(os: &mut Context) {
    if !std::mem::take(&mut os.state.graphics.queue.synchronised).is_empty() {
        wake(os);
    }
}

fn q_blit(os: &mut Context, node: Ptr<BltNode>) {
    let gfx = gfx(os);
    os.set(node.next(), Ptr::NULL);
    let last = os.replace(gfx.blttl(), node);
    os.set(if is_empty(os) { gfx.blthd() } else { last.next() }, node);
    wake(os);
}

fn qbs_blit(os: &mut Context, node: Ptr<BltNode>) {
    os.state.graphics.queue.synchronised.push(node);
    q_blit(os, node);
}

fn set_alarm(os: &mut Context, lines: u32) -> Result<()> {
    let cia = os.base(&CIAB).cast();
    let (counter, control) = (TOD.map(|number| cia::register(os, cia, number)), cia::register(os, cia, CRB));
    let alarm = counter.into_iter().fold(0, |count, byte| count << 8 | u32::from(os.get(byte))) + lines;
    os.set_bits(control, cia::CIACRBF_ALARM);
    counter.into_iter().zip([16, 8, 0]).for_each(|(byte, shift)| os.set(byte, (alarm >> shift) as u8));
    os.clear_bits(control, cia::CIACRBF_ALARM);
    cia::add_icr_vector(os, cia, CIAICRB_ALRM, gfx(os).timsrv()).map(drop)
}

fn node_call(node: Ptr<BltNode>, code: Ptr) -> Call {
    Call::to(code).with(Reg::A0, custom::BASE).with(Reg::A1, node)
}

fn blit_finished(os: &mut Context) -> Result<Flow<()>> {
    os.set(INTREQ, int::BLIT);
    let (gfx, node) = (gfx(os), os.get(gfx(os).blthd()));
    if node.is_null() || !os.get(gfx.blit_owner()).is_null() {
        os.set(INTENA, int::BLIT);
    } else if os.get(DMACONR) & BBUSY != 0 {
        // The interrupt at the end of the blit runs this again.
    } else if std::mem::take(&mut os.state.graphics.queue.is_finishing) {
        return retire(os, node);
    } else {
        let lines = i32::from(os.get(node.beam_sync())) - load_view::v_beam_pos(os) as i32;
        if lines <= 0 || !os.state.graphics.queue.synchronised.contains(&node) {
            return Ok(Flow::call(node_call(node, os.get(node.function())), QueuedBlitStarted(node)));
        }
        set_alarm(os, lines as u32)?;
    }
    Ok(Flow::Done(()))
}

/// A function returns zero when it need not be called again.
fn queued_blit_started(os: &mut Context, node: Ptr<BltNode>) {
    let queue = &mut os.state.graphics.queue;
    queue.is_finishing = os.returned.d0::<u16>() == 0;
    queue.synchronised.retain(|&other| other != node);
    wake(os);
}

fn retire(os: &mut Context, node: Ptr<BltNode>) -> Result<Flow<()>> {
    os.set(gfx(os).blthd(), os.get(node.next()));
    wake(os);
    if is_empty(os) {
        os.set(INTENA, int::BLIT);
        alarms::ring(os, |until| until == Until::BlitterDisowned)?;
    }
    let cleanup = os.get(node.cleanup()).non_null().filter(|_| os.get(node.stat()) & CLEANUP != 0);
    Ok(cleanup.map_or(Flow::Done(()), |code| Flow::call(node_call(node, code), QueuedBlitCleanedUp())))
}
