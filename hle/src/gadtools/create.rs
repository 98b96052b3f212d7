//! Making and freeing gadgets.

use super::dispatch::GadToolsGadget;
use super::gadget::{Area, Gt, GtGadget};
use super::kinds::{self, GENERIC_KIND, GadgetSpec};
use super::labels::{self, LabelStyle, PLACETEXT_MASK};
use super::tags::*;
use super::visual::VisualInfo;
use crate::graphics::raster_types::{FSF_UNDERLINED, TextAttr};
use crate::graphics::{chain, font};
use crate::intuition::boopsi::painter::pens;
use crate::intuition::boopsi::types::TEXTPEN;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::types::*;
use crate::intuition::types::{Gadget, IBox, IDCMP_GADGETDOWN, IDCMP_GADGETUP};
use crate::intuition::{read_box, switch, write_box};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -30 CreateGadgetA(kind: u32 = D0, previous: Ptr<Gadget> = A0, new: Ptr<NewGadget> = A1, tags: Ptr = A2) -> Gt
            = create_gadget;
        -36 FreeGadgets(first: Ptr<Gadget> = A0) -> () = free_gadgets;
        -114 CreateContext(list: Ptr<Gt> = A0) -> Gt = create_context;
    }
}

const NG_HIGHLABEL: u32 = 0x20;
const HIGHLIGHTTEXTPEN: u32 = 8;

layout! {
    NewGadget[30] {
        0 bounds: IBox,
        8 text: Text,
        12 text_attr: Ptr<TextAttr>,
        16 gadget_id: u16,
        18 flags: u32,
        22 visual_info: Ptr<VisualInfo>,
        26 user_data: Ptr,
    }
}

/// A gadget of no size. Nothing needs to be kept in it.
fn create_context(os: &mut Context, list: Ptr<Gt>) -> Result<Gt> {
    let Some(context) = GtGadget::allocate(os, GENERIC_KIND, GtGadget::SIZE)? else { return Ok(Ptr::NULL) };
    os.set(context.public().flags(), GFLG_GADGHNONE);
    os.set_bits(context.public().kind(), GTYP_BOOLGADGET);
    if !list.is_null() {
        os.set(list, context);
    }
    Ok(context)
}

fn create_gadget(
    os: &mut Context,
    kind: u32,
    previous: Ptr<Gadget>,
    new: Ptr<NewGadget>,
    tags: Ptr,
) -> Result<Flow<Gt>> {
    let (tags, info) = (Tags::read(os, tags)?, os.get(new.visual_info()));
    let kind = u8::try_from(kind).ok().filter(|_| !previous.is_null() && !new.is_null() && !info.is_null());
    let Some((kind, (size, control))) = kind.and_then(|kind| Some((kind, kinds::find(kind)?))) else {
        return Ok(Flow::Done(Ptr::NULL));
    };
    let Some(gadget) = GtGadget::allocate(os, kind, size)? else { return Ok(Flow::Done(Ptr::NULL)) };
    let (control, public, flags) = (control(gadget), gadget.public(), os.get(new.flags()));
    init_common(os, gadget, new, &tags)?;
    let pen = if flags & NG_HIGHLABEL != 0 { HIGHLIGHTTEXTPEN } else { TEXTPEN };
    let mut request = GadgetSpec {
        area: read_box(os, new.bounds()),
        label: os.get(new.text()),
        style: LabelStyle {
            place: Some(flags & PLACETEXT_MASK).filter(|&place| place != 0).unwrap_or(control.label_place()),
            pen: pens(os, os.get(gadget.draw_info()))[pen as usize],
            underscore: tags.get(GT_UNDERSCORE).unwrap_or(0),
        },
        tags,
    };
    if !control.init(os, &mut request)? || add_label(os, gadget, &request)?.is_none() {
        return gadget.free(os).map(|()| Flow::Done(Ptr::NULL));
    }
    write_box(os, gadget.extended().bounds(), request.area);
    control.set(os, &request.tags)?;
    control.companion(os, Some(&request.tags))?;
    os.set(gadget.last_reported(), control.code(os));
    os.set(previous.next(), public);
    os.charge(3000);
    let mut calls = CallQueue::default();
    control.recompute(os, &mut calls);
    calls.run(os, gadget)
}

fn add_label(os: &mut Context, gadget: Gt, request: &GadgetSpec) -> Result<Option<()>> {
    let ([x, y, ..], [left, top, width, height]): (Area, Area) = (read_box(os, gadget.public().bounds()), request.area);
    labels::add(os, gadget, request.label, request.style, [left - x, top - y, width, height])
}

/// Makes it a custom gadget, which its kind may then change.
fn init_common(os: &mut Context, gadget: Gt, new: Ptr<NewGadget>, tags: &Tags) -> Result<()> {
    let (public, info) = (gadget.public(), os.get(new.visual_info()));
    write_box(os, public.bounds(), read_box(os, new.bounds()));
    os.set(public.flags(), GFLG_EXTENDED);
    switch(os, public.flags(), GFLG_DISABLED, tags.get::<u16>(GA_DISABLED).is_some_and(|on| on != 0));
    os.set(public.activation(), GACT_RELVERIFY);
    os.set_bits(public.kind(), GTYP_CUSTOMGADGET);
    os.set(public.mutual_exclude(), gadget.hook());
    os.set(public.gadget_id(), os.get(new.gadget_id()));
    os.set(public.user_data(), os.get(new.user_data()));
    os.set(gadget.extended().more_flags(), GMORE_BOUNDS | GMORE_GADGETHELP);
    os.set(gadget.hook_entry(), GadToolsGadget.address());
    os.set(gadget.draw_info(), os.get(info.draw_info()));
    for (tag, class) in [(GA_IMMEDIATE, IDCMP_GADGETDOWN), (GA_REL_VERIFY, IDCMP_GADGETUP)] {
        switch(os, gadget.wanted_classes(), class, kinds::is_on(tags, tag));
    }
    open_font(os, gadget, os.get(new.text_attr()), info)
}

/// The screen's font stands in for one that is not in memory, since a user has no Workbench to bring fonts from.
fn open_font(os: &mut Context, gadget: Gt, attr: Ptr<TextAttr>, info: Ptr<VisualInfo>) -> Result<()> {
    let named = if attr.is_null() { None } else { font::open_font(os, attr)?.non_null() };
    let font = named.unwrap_or_else(|| {
        let font = os.get(info.font());
        os.add(font.accessors(), 1);
        font
    });
    let style = os.get(font.style()) | named.map_or(0, |_| os.get(attr.style()) & 7);
    os.set(gadget.font(), font);
    for (own, style) in [(gadget.plain(), style), (gadget.underlined(), style | FSF_UNDERLINED)] {
        os.set(own.name(), os.get(font.message().node().name()));
        os.set(own.y_size(), os.get(font.y_size()));
        os.set(own.style(), style & 0x7F);
        os.set(own.flags(), os.get(font.flags()));
    }
    Ok(())
}

fn free_gadgets(os: &mut Context, first: Ptr<Gadget>) -> Result<()> {
    for gadget in chain(os, first, Gadget::next)? {
        GtGadget::recognise(os, gadget).map(|gadget| gadget.free(os)).transpose()?;
    }
    Ok(())
}
