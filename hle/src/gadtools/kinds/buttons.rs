//! GENERIC_KIND, BUTTON_KIND and CHECKBOX_KIND: classic gadgets, the last two with images of the ROM's classes.

use spellbound_amiga::layout;

use super::*;
use crate::gadtools::gadget::GTYP_GADTOOLS;
use crate::gadtools::labels::PLACETEXT_IN;
use crate::intuition::boopsi::images::frame::{FRAME_BUTTON, FrameImage};
use crate::intuition::boopsi::images::system_image::SystemImage;
use crate::intuition::boopsi::types::{CUSTOMIMAGEDEPTH, IDCMP_GADGETDOWN, Image};
use crate::intuition::boopsi::{classes, objects};
use crate::intuition::gadgets::types::*;
use crate::intuition::switch;

const CHECKBOX_SIZE: [i32; 2] = [26, 11];
const CHECKIMAGE: u32 = 14;

layout! {
    /// Here and below, the twelve bytes before an image are its `_Object`.
    Button[160] {
        0 common: GtGadget,
        128 frame: FrameImage,
    }

    Checkbox[156] {
        0 common: GtGadget,
        128 image: SystemImage,
    }
}

/// Makes a gadget one of Intuition's own types, drawn with an object that lies inside it.
pub fn make_classic(os: &mut Context, gadget: Gt, kind: u16, image: Ptr<Image>, class: &str) -> Result<()> {
    let (public, class) = (gadget.public(), classes::find(os, class)?);
    os.set(objects::header_of(image).class(), class);
    os.set(image.depth(), CUSTOMIMAGEDEPTH);
    os.set(public.kind(), GTYP_GADTOOLS | kind);
    os.set(public.mutual_exclude(), Ptr::NULL);
    os.set(public.gadget_render(), image.cast());
    os.set_bits(public.flags(), GFLG_GADGIMAGE);
    switch(os, public.activation(), GACT_IMMEDIATE, os.get(gadget.wanted_classes()) & IDCMP_GADGETDOWN != 0);
    Ok(())
}

fn make_boolean(os: &mut Context, gadget: Gt, image: Ptr<Image>, class: &str, area: Area) -> Result<()> {
    write_box(os, image.bounds(), [0, 0, area[2], area[3]]);
    os.set(gadget.public().select_render(), image.cast());
    os.set_bits(gadget.public().flags(), GFLG_GADGHIMAGE);
    make_classic(os, gadget, GTYP_BOOLGADGET, image, class)
}

/// The program fills in the rest of a generic gadget.
impl GadgetKind for Gt {
    fn init(&self, os: &mut Context, _: &mut GadgetSpec) -> Result<bool> {
        os.set(self.public().kind(), GTYP_GADTOOLS);
        os.set(self.public().activation(), 0);
        os.set(self.public().mutual_exclude(), Ptr::NULL);
        Ok(true)
    }
}

impl GadgetKind for Ptr<Button> {
    fn label_place(&self) -> u32 {
        PLACETEXT_IN
    }

    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        os.set(self.frame().kind(), FRAME_BUTTON);
        make_boolean(os, self.common(), self.frame().cast(), "frameiclass", request.area).map(|()| true)
    }
}

impl GadgetKind for Ptr<Checkbox> {
    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let gadget = self.common();
        if !is_on(&request.tags, GTCB_SCALED) {
            request.resize(os, gadget, CHECKBOX_SIZE);
        }
        os.set(self.image().which(), CHECKIMAGE);
        os.set(self.image().draw_info(), os.get(gadget.draw_info()));
        os.set_bits(gadget.public().activation(), GACT_TOGGLESELECT);
        make_boolean(os, gadget, self.image().image(), "sysiclass", request.area).map(|()| true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let checked = tags.get::<u16>(GTCB_CHECKED);
        Ok(checked.map(|word| switch(os, self.common().public().flags(), GFLG_SELECTED, word != 0)).is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        (tag == GTCB_CHECKED).then(|| self.code(os).into())
    }

    fn code(&self, os: &Context) -> u16 {
        (os.get(self.common().public().flags()) & GFLG_SELECTED != 0).into()
    }

    fn reports_latest(&self) -> bool {
        true
    }
}
