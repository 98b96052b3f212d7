//! Running a past frame again to learn which words it displayed.

use spellbound_emu::{DmaTrace, Machine};

use crate::{Past, PastError};

/// Runs a frame again with a DMA trace. The frame before is traced too, as it may be the other field of the picture.
pub fn trace_frame(past: &mut Past, frame: u64) -> Result<DmaTrace, PastError> {
    // A long call into the built-in OS can leave the chips some frames ahead of the frame counter, so an
    // incomplete trace is tried again from further back.
    for lead in [1, 8, 64] {
        let mut machine = past.start_of(frame.saturating_sub(lead))?;
        let first = machine.frames();
        machine.begin_dma_trace();
        while machine.frames() <= frame && past.run_frame(&mut machine, Machine::advance, |_, _| ())? {}
        let is_all_there_is = first == past.first_frame() || lead == 64;
        match machine.end_dma_trace().filter(|_| first <= frame) {
            Some(trace) if trace.is_complete() || is_all_there_is => return Ok(trace),
            _ if is_all_there_is => break,
            _ => {}
        }
    }
    Err(PastError::TooEarly(frame))
}
