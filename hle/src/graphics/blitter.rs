//! Sharing the Blitter.

use spellbound_amiga::custom::dma::BBUSY;
use spellbound_amiga::custom::ptr::DMACONR;

use super::{gfx, qblit};
use crate::exec::alarms::{self, Until};
use crate::prelude::*;
use crate::rom::Code;

declare! {
    functions {
        -228 WaitBlit() -> () = wait_blit;
        -456 OwnBlitter() -> () = own_blitter;
        -462 DisownBlitter() -> () = disown_blitter;
    }
    steps {
        BlitterOffered() -> () = own_blitter;
    }
}

fn wait_blit(os: &mut Context) -> Flow<()> {
    if os.get(DMACONR) & BBUSY == 0 { Flow::Done(()) } else { Flow::Jump(Code::WaitBlit.address()) }
}

fn own_blitter(os: &mut Context) -> Result<Flow<()>> {
    let (gfx, task) = (gfx(os), os.this_task());
    match os.get(gfx.blit_owner()).non_null() {
        Some(owner) if owner == task => {
            Err(Fault::new(FaultKind::Deadlock, "deadlock: the task already owns the Blitter"))
        }
        None if qblit::is_empty(os) => {
            os.set(gfx.blit_owner(), task);
            os.set(gfx.blit_lock(), 0);
            Ok(Flow::Done(()))
        }
        _ => Ok(alarms::sleep(os, Until::BlitterDisowned, BlitterOffered())),
    }
}

fn disown_blitter(os: &mut Context) -> Result<()> {
    let gfx = gfx(os);
    os.set(gfx.blit_owner(), Ptr::NULL);
    os.set(gfx.blit_lock(), -1);
    qblit::wake(os);
    alarms::ring(os, |until| until == Until::BlitterDisowned)
}
