//! buttongclass: a button that tells its target its ID for as long as it is held.

use super::attributes::{self, GA_HEIGHT, GA_ID, GA_IMAGE, GA_WIDTH};
use super::{finish_set, label, queue_render};
use crate::devices::input_events::{IECLASS_RAWMOUSE, IECLASS_TIMER, IECODE_LBUTTON, IECODE_UP_PREFIX};
use crate::graphics::raster_types::RastPort;
use crate::intuition::boopsi::painter::is_selected;
use crate::intuition::boopsi::types::*;
use crate::intuition::boopsi::{Method, MethodResult, done, objects, pack, read_pair};
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::gadget_info::select_box;
use crate::intuition::gadgets::painter::GadgetPainter;
use crate::intuition::{INTUITION, base, box_contains, imagery, read_box, switch};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    routines of INTUITION {
        423 NoteImageDisable(gadget: Ptr<Gadget> = A0, answer: Ptr<u32> = A1) -> ()
            = |os: &mut Context, gadget: Ptr<Gadget>, answer| {
                switch(os, gadget.flags(), GFLG_IMAGEDISABLE, os.get::<u32>(answer) != 0)
            };
    }
    steps {
        ButtonImageTested() -> u32 = |os: &mut Context| if os.returned.d0::<u16>() != 0 { GMR_GADGETHIT } else { 0 };
    }
}

const BORDERS: u16 = GACT_RIGHTBORDER | GACT_LEFTBORDER | GACT_TOPBORDER | GACT_BOTTOMBORDER;

pub fn dispatch(os: &mut Context, method: Method) -> MethodResult {
    let gadget = method.object.cast::<Gadget>();
    match method.id {
        OM_NEW | OM_SET | OM_UPDATE => set(os, method, fit_image),
        GM_HITTEST => {
            let point = pack(read_pair(os, method.message.cast::<GpHitTest>().mouse()));
            let test = Call::vector(base(os), imagery::PointInImage).with(Reg::D0, point);
            Ok(Flow::call(test.with(Reg::A0, image_of(os, gadget)), ButtonImageTested()))
        }
        GM_RENDER => render(os, method, paint),
        GM_GOACTIVE => go_active(os, gadget, method.message.cast()),
        GM_HANDLEINPUT => handle_input(os, gadget, method.message.cast()),
        GM_GOINACTIVE => {
            let (mut calls, info) = (CallQueue::default(), os.get(method.message.cast::<GpMessage>().info()));
            if !toggles(os, gadget) {
                select(os, &mut calls, gadget, info, false)?;
            }
            calls.run(os, 0)
        }
        _ => super::dispatch(os, method),
    }
}

/// NULL if the gadget has a border instead.
pub fn image_of(os: &Context, gadget: Ptr<Gadget>) -> Ptr<Image> {
    if os.get(gadget.flags()) & GFLG_GADGIMAGE != 0 { os.get(gadget.gadget_render()).cast() } else { Ptr::NULL }
}

/// Gives a button the size that suits the attributes that have just been set.
type Fit = fn(&mut Context, &mut CallQueue, Ptr<Gadget>, &Tags, Method) -> Result<()>;

/// `OM_NEW`, `OM_SET` or `OM_UPDATE`.
pub fn set(os: &mut Context, method: Method, fit: Fit) -> MethodResult {
    let (tags, mut calls, is_new) = (method.tags(os)?, CallQueue::default(), method.id == OM_NEW);
    let gadget = if is_new { super::make(os, method, |_, _: Ptr, _| Ok(true))? } else { method.object.cast() };
    if gadget.is_null() {
        return done(0);
    }
    let has_changed = !is_new && super::set(os, gadget, &tags);
    fit(os, &mut calls, gadget, &tags, method)?;
    if let Some(image) = tags.get::<Ptr<Image>>(GA_IMAGE) {
        let answer = calls.scratch::<u32>(os)?;
        if !image.is_null() && imagery::is_object(os, image) {
            objects::queue(os, &mut calls, image, &[OM_GET, IA_SUPPORTS_DISABLE, answer.raw()])?;
        }
        calls.add(NoteImageDisable.address()).with(Reg::A0, gadget).with(Reg::A1, answer);
    }
    if is_new {
        calls.run(os, gadget.raw())
    } else {
        finish_set(os, method, calls, has_changed.then_some(GREDRAW_REDRAW))
    }
}

/// Whether the attributes give the width, or the height, either as it is or relative to the window's.
pub fn is_given(tags: &Tags, size_tag: u32) -> bool {
    tags.0.iter().any(|&(tag, _)| tag == size_tag || tag == size_tag + 1)
}

fn fit_image(os: &mut Context, _: &mut CallQueue, gadget: Ptr<Gadget>, tags: &Tags, _: Method) -> Result<()> {
    if let Some(image) = tags.get::<Ptr<Image>>(GA_IMAGE).and_then(Ptr::non_null) {
        let [_, _, width, height] = read_box(os, image.bounds());
        for (tag, size) in [(GA_WIDTH, width), (GA_HEIGHT, height)] {
            if !is_given(tags, tag) {
                attributes::set(os, gadget, tag, size.raw());
            }
        }
    }
    Ok(())
}

/// What `GM_RENDER` asks for.
pub struct ButtonFace {
    pub gadget: Ptr<Gadget>,
    pub rast_port: Ptr<RastPort>,
    pub area: [i32; 4],
    /// The `IDS_` state and the `DrawInfo`.
    pub look: (u32, Ptr<DrawInfo>),
}

fn state(os: &Context, gadget: Ptr<Gadget>, window: Ptr<Window>) -> u32 {
    let is_in_border = os.get(gadget.activation()) & BORDERS != 0 && !window.is_null();
    let is_inactive = is_in_border && os.get(window.flags()) & WFLG_WINDOWACTIVE == 0;
    let flags = os.get(gadget.flags());
    match (flags & GFLG_SELECTED != 0, flags & GFLG_IMAGEDISABLE != 0 && flags & GFLG_DISABLED != 0, is_inactive) {
        (false, false, false) => IDS_NORMAL,
        (true, false, false) => IDS_SELECTED,
        (false, true, false) => IDS_DISABLED,
        (true, true, _) => IDS_SELECTEDDISABLED,
        (false, false, true) => IDS_INACTIVENORMAL,
        (true, false, true) => IDS_INACTIVESELECTED,
        (false, true, true) => IDS_INACTIVEDISABLED,
    }
}

pub fn render(
    os: &mut Context,
    method: Method,
    paint: fn(&mut Context, &mut CallQueue, &ButtonFace) -> Result<()>,
) -> MethodResult {
    let (gadget, message, mut calls) = (method.object.cast(), method.message.cast::<GpRender>(), CallQueue::default());
    let (info, rast_port) = (os.get(message.info()), os.get(message.rast_port()));
    if info.is_null() || rast_port.is_null() {
        return done(0);
    }
    let look = (state(os, gadget, os.get(info.window())), os.get(info.draw_info()));
    let face = ButtonFace { gadget, rast_port, area: select_box(os, gadget, info), look };
    paint(os, &mut calls, &face)?;
    let rast_port = calls.borrow(os, rast_port)?;
    GadgetPainter { calls: &mut calls, rast_port, gadget, info }.ghost_if_disabled(os)?;
    calls.run(os, 0)
}

/// Draws the image or the border at its own size.
pub fn paint_imagery(os: &mut Context, calls: &mut CallQueue, face: &ButtonFace) -> Result<()> {
    let (gadget, corner) = (face.gadget, [face.area[0], face.area[1]]);
    let alternate = os.get(gadget.select_render()).non_null().filter(|_| is_selected(face.look.0));
    let imagery = alternate.unwrap_or(os.get(gadget.gadget_render()));
    match os.get(gadget.flags()) & GFLG_GADGIMAGE {
        0 => imagery::queue_borders(os, calls, face.rast_port, imagery.cast(), corner),
        _ => imagery::queue_image_state(os, calls, face.rast_port, imagery.cast(), corner, face.look),
    }
}

fn paint(os: &mut Context, calls: &mut CallQueue, face: &ButtonFace) -> Result<()> {
    paint_imagery(os, calls, face)?;
    label::queue(os, calls, face.gadget, face.rast_port, [face.area[0], face.area[1]], face.look)
}

fn toggles(os: &Context, gadget: Ptr<Gadget>) -> bool {
    os.get(gadget.activation()) & GACT_TOGGLESELECT != 0
}

fn select(os: &mut Context, calls: &mut CallQueue, gadget: Ptr<Gadget>, info: Ptr<GadgetInfo>, on: bool) -> Result<()> {
    if (os.get(gadget.flags()) & GFLG_SELECTED != 0) == on {
        return Ok(());
    }
    switch(os, gadget.flags(), GFLG_SELECTED, on);
    queue_render(os, calls, gadget, info, GREDRAW_REDRAW)
}

/// Ends an input method. The target hears the ID, which is negated while the mouse is outside the button.
fn strobe(
    os: &mut Context,
    mut calls: CallQueue,
    gadget: Ptr<Gadget>,
    info: Ptr<GadgetInfo>,
    is_inside: bool,
    result: u32,
) -> MethodResult {
    let id = i32::from(os.get(gadget.gadget_id())) * if is_inside { 1 } else { -1 };
    let flags = if result == GMR_MEACTIVE { OPUF_INTERIM } else { 0 };
    objects::queue_attributes(os, &mut calls, gadget, OM_NOTIFY, &[(GA_ID, id.raw())], (info, flags))?;
    calls.run(os, result)
}

fn go_active(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>) -> MethodResult {
    if os.get(input.event()).is_null() {
        return done(GMR_NOREUSE);
    }
    let (mut calls, info, toggles) = (CallQueue::default(), os.get(input.info()), toggles(os, gadget));
    select(os, &mut calls, gadget, info, !toggles || os.get(gadget.flags()) & GFLG_SELECTED == 0)?;
    strobe(os, calls, gadget, info, true, if toggles { GMR_NOREUSE | GMR_VERIFY } else { GMR_MEACTIVE })
}

fn handle_input(os: &mut Context, gadget: Ptr<Gadget>, input: Ptr<GpInput>) -> MethodResult {
    let (mut calls, info, event) = (CallQueue::default(), os.get(input.info()), os.get(input.event()));
    let [_, _, width, height] = select_box(os, gadget, info);
    let is_inside = box_contains([0, 0, width, height], read_pair(os, input.mouse()));
    let class = os.get(event.class());
    let is_released = class == IECLASS_RAWMOUSE && os.get(event.code()) == IECODE_LBUTTON | IECODE_UP_PREFIX;
    select(os, &mut calls, gadget, info, is_inside && !is_released)?;
    if is_released {
        strobe(os, calls, gadget, info, is_inside, if is_inside { GMR_NOREUSE | GMR_VERIFY } else { GMR_NOREUSE })
    } else if class == IECLASS_TIMER {
        strobe(os, calls, gadget, info, is_inside, GMR_MEACTIVE)
    } else {
        calls.run(os, GMR_MEACTIVE)
    }
}
