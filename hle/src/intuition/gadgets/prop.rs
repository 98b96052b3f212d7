//! Proportional gadgets.

use super::types::*;
use crate::intuition::INTUITION;
use crate::intuition::types::*;
use crate::prelude::*;

declare! {
    routines of INTUITION {
        201 PropGadgetMethod(gadget: Ptr<Gadget> = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
    }
}

/// Obeys any `GM_` message for a gadget whose `SpecialInfo` is a `PropInfo`, whatever its type, and redraws what moves.
/// `GREDRAW_UPDATE` moves the knob after a change to the `PropInfo`. `GadgetRender` is the knob's image. An `AUTOKNOB`
/// needs one only to keep its box in. A class calls [`PropGadgetMethod`] and reads the pots afterwards.
pub fn dispatch(_os: &mut Context, _gadget: Ptr<Gadget>, _message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    Err(Fault::misuse("missing OS function: proportional gadgets"))
}
