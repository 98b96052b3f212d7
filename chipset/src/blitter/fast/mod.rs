//! The Blitter on the fast path. It gives what `Blitter::step` defines, for many cycles at a time.

mod plan;
mod row;
mod words;

pub(crate) use plan::BlitPlan;
