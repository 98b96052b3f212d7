//! String and integer gadgets.

use super::types::*;
use crate::intuition::INTUITION;
use crate::intuition::types::*;
use crate::prelude::*;

declare! {
    routines of INTUITION {
        202 StringGadgetMethod(gadget: Ptr<Gadget> = A2, message: Ptr<GpMessage> = A1) -> u32 = dispatch;
    }
}

/// Obeys any `GM_` message for a gadget whose `SpecialInfo` is a `StringInfo`, whatever its type, and redraws what
/// changes. `GREDRAW_UPDATE` shows a buffer that has been rewritten. A class calls [`StringGadgetMethod`] and reads the
/// buffer afterwards.
pub fn dispatch(_os: &mut Context, _gadget: Ptr<Gadget>, _message: Ptr<GpMessage>) -> Result<Flow<u32>> {
    Err(Fault::misuse("missing OS function: string gadgets"))
}
