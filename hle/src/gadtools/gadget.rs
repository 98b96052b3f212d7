//! What every GadTools gadget has, and the memory that belongs to it.

use crate::exec::memory;
use crate::graphics::raster_types::{TextAttr, TextFont};
use crate::graphics::{chain, font};
use crate::intuition::gadgets::types::{ExtGadget, GFLG_DISABLED};
use crate::intuition::types::{DrawInfo, Gadget, Remember};
use crate::prelude::*;

/// In `GadgetType`.
pub const GTYP_GADTOOLS: u16 = 0x0100;

/// Left, top, width and height.
pub type Area = [i32; 4];

layout! {
    /// Each kind's own fields follow these.
    GtGadget[116] {
        0 public: Gadget,
        0 extended: ExtGadget,
        56 signature: u32,
        60 size: u16,
        62 kind: u8,
        63 is_held: u8,
        64 blocks: Ptr<Remember>,
        68 draw_info: Ptr<DrawInfo>,
        72 font: Ptr<TextFont>,
        76 plain: TextAttr,
        84 underlined: TextAttr,
        92 wanted_classes: u32,
        96 last_reported: u16,
        100 hook: u8,
        108 hook_entry: Ptr,
    }
}

pub type Gt = Ptr<GtGadget>;

impl GtGadget {
    pub fn allocate(os: &mut Context, kind: u8, size: u32) -> Result<Option<Gt>> {
        let Some(gadget) = memory::allocate_own::<GtGadget>(os, size)? else { return Ok(None) };
        os.set(gadget.signature(), !gadget.address());
        os.set(gadget.size(), size as u16);
        os.set(gadget.kind(), kind);
        os.set(gadget.public().kind(), GTYP_GADTOOLS);
        Ok(Some(gadget))
    }

    /// Programs link in gadgets of their own, and overwrite the `GadgetType` of a generic one.
    pub fn recognise<T>(os: &Context, gadget: Ptr<T>) -> Option<Gt> {
        let gadget = gadget.cast::<GtGadget>().non_null().filter(|gadget| gadget.address() % 2 == 0)?;
        (os.get(gadget.signature()) == !gadget.address()).then_some(gadget)
    }

    /// Cleared memory that is freed with the gadget.
    pub fn own<T>(self, os: &mut Context, bytes: u32) -> Result<Option<Ptr<T>>> {
        let size = Remember::SIZE + bytes;
        let Some(block) = memory::allocate_own::<Remember>(os, size)? else { return Ok(None) };
        let next = os.replace(self.blocks(), block);
        os.set(block.next(), next);
        os.set(block.size(), size);
        Ok(Some(block.index(1).cast()))
    }

    pub fn own_text(self, os: &mut Context, text: &[u8]) -> Result<Option<Text>> {
        Ok(self.own(os, text.len() as u32 + 1)?.inspect(|&copy| os.write_block(copy, text)).map(Text))
    }

    pub fn free(self, os: &mut Context) -> Result<()> {
        os.set(self.signature(), 0);
        font::close_font(os, os.get(self.font()));
        for block in chain(os, os.get(self.blocks()), Remember::next)? {
            memory::free(os, block, os.get(block.size()))?;
        }
        memory::free(os, self.ptr(), os.get(self.size()).into())
    }

    pub fn is_disabled(self, os: &Context) -> bool {
        os.get(self.public().flags()) & GFLG_DISABLED != 0
    }

    pub fn font_height(self, os: &Context) -> i32 {
        os.get(os.get(self.font()).y_size()).into()
    }
}
