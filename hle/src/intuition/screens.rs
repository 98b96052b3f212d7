//! Opening and closing screens.

use super::boopsi::images::system_image::{SYSIA_DRAW_INFO, SYSIA_SIZE, SYSIA_WHICH, SYSISIZE_LOWRES};
use super::boopsi::objects::{DisposeObject, NewObjectA};
use super::call_queue::{CallQueue, lvo};
use super::new_screen::*;
use super::types::*;
use super::{
    INTUITION, base, check_screen, imagery, patches, preferences, pub_screens, remake_display, screens, system_gadgets,
    title_bar, workbench, write_box,
};
use crate::exec::memory;
use crate::graphics::color_map::Rgb;
use crate::graphics::modes::{Mode, Overscan};
use crate::graphics::raster_types::{BMF_CLEAR, BMF_DISPLAYABLE, BMF_INTERLEAVED, BitMap, TextAttr};
use crate::graphics::types::SPRITES;
use crate::graphics::{bitmap, color_map, copper, font, monitors, obtain_pen, rastport, video_control, viewports};
use crate::layers::backfill;
use crate::layers::types::{LAYERBACKDROP, LAYERS_NOBACKFILL, LAYERSIMPLE};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -66 CloseScreen(screen: Ptr<Screen> = A0) -> bool = close_screen;
        -198 OpenScreen(new: Ptr<NewScreen> = A0) -> Ptr<Screen> = |os, new| open_screen(os, new, Ptr::NULL);
        -474 QueryOverscan(id: Bits = A0, rectangle: Ptr = A1, kind: u16 = D0) -> bool = query_overscan;
        -612 OpenScreenTagList(new: Ptr<NewScreen> = A0, tags: Ptr = A1) -> Ptr<Screen> = open_screen_tag_list;
        -690 GetScreenDrawInfo(screen: Ptr<Screen> = A0) -> Ptr<DrawInfo> = get_screen_draw_info;
        -696 FreeScreenDrawInfo(screen: Ptr<Screen> = A0, info: Ptr<DrawInfo> = A1) -> () = |_, _, _| ();
    }
    routines of INTUITION {
        0 FreeScreen(screen: Ptr<Screen> = A0) -> () = free;
    }
}

const DRI_VERSION: u16 = 2;
/// Values of `SYSIA_Which`.
const MENUCHECK: u32 = 0x10;
const AMIGAKEY: u32 = 0x11;

fn query_overscan(os: &mut Context, Bits(id): Bits, rectangle: Ptr, kind: u16) -> bool {
    let clip = Mode::of_id(os.hardware, id).zip(Overscan::numbered(kind.into())).map(|(mode, kind)| mode.clip(kind));
    clip.map(|clip| monitors::write_rectangle(os, rectangle.cast(), clip)).is_some()
}

/// The images of the checkmark and the Amiga key are made when they are first asked for.
fn get_screen_draw_info(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<Ptr<DrawInfo>>> {
    let (info, mut calls) = (screen.draw_info(), CallQueue::default());
    for (field, which) in [(info.check_mark(), MENUCHECK), (info.amiga_key(), AMIGAKEY)] {
        if os.get(field).is_null() && screens(os)?.contains(&screen) {
            let size = if os.get(screen.flags()) & SCREENHIRES != 0 { 0 } else { SYSISIZE_LOWRES };
            let tags = [SYSIA_WHICH, which, SYSIA_DRAW_INFO, info.address(), SYSIA_SIZE, size, 0].map(u32::to_be_bytes);
            let bytes = [tags.as_flattened(), b"sysiclass\0"].concat();
            let block = calls.scratch_bytes(os, bytes.len() as u32)?;
            os.write_block(block, &bytes);
            let create = calls.call(os, &INTUITION, NewObjectA).with(Reg::A0, 0).with(Reg::A2, block);
            create.with(Reg::A1, block.index(tags.as_flattened().len() as u32)).store(field);
        }
    }
    calls.run(os, info)
}

fn open_screen_tag_list(os: &mut Context, new: Ptr<NewScreen>, tags: Ptr) -> Result<Flow<Ptr<Screen>>> {
    patches::forward(os, new, tags)?.map_or_else(|| open_screen(os, new, tags), Ok)
}

fn open_screen(os: &mut Context, new: Ptr<NewScreen>, tags: Ptr) -> Result<Flow<Ptr<Screen>>> {
    let ((new, tags), mut calls) = (patches::gather(os, new, tags)?, CallQueue::default());
    let screen = open(os, new, &tags, &mut calls)?;
    calls.run(os, screen)
}

/// Gives NULL if the screen is refused. Its layers are ready once the queue has run.
fn open(os: &mut Context, new: Ptr<NewScreen>, tags: &Tags, calls: &mut CallQueue) -> Result<Ptr<Screen>> {
    let name = tags.get(SA_PUB_NAME).filter(|name: &Text| !name.0.is_null()).map(|name| os.text(name));
    let is_taken = name.as_deref().map(|name| pub_screens::find(os, name)).transpose()?.flatten().is_some();
    let made = match ScreenSpec::read(os, new, tags) {
        _ if is_taken => Err(Refusal::NameTaken),
        Ok(request) => allocate(os, &request, tags)?.map(|screen| (screen, request)),
        Err(refusal) => Err(refusal),
    };
    if let Some(code) = tags.get::<Ptr<u32>>(SA_ERROR_CODE).and_then(Ptr::non_null) {
        os.set(code, made.as_ref().map_or_else(|&refusal| refusal as u32, |_| 0));
    }
    let (screen, request) = match made {
        Ok(made) => made,
        Err(refusal) => {
            os.notice(format!("a screen could not be opened: {}", refusal.reason()));
            return Ok(Ptr::NULL);
        }
    };
    describe(os, screen, &request)?;
    colour(os, screen, &request, tags)?;
    if let Some(name) = name {
        let task = tags.get(SA_PUB_TASK).and_then(Ptr::non_null).unwrap_or(os.this_task());
        pub_screens::add(os, screen, &name, tags.get(SA_PUB_SIG).map(|bit| (task, bit)));
        if name == workbench::NAME && request.flags & SCREENTYPE == WBENCHSCREEN {
            workbench::adopt(os, screen);
        }
    }
    os.set(screen.is_fixed(), u8::from(tags.get(SA_DRAGGABLE) == Some(false)));
    os.set(screen.is_exclusive(), u8::from(tags.get(SA_EXCLUSIVE) == Some(true)));
    os.set(screen.has_least_gap(), u8::from(tags.get(SA_MINIMIZE_ISG) == Some(true)));
    if request.flags & SCREENQUIET == 0 {
        system_gadgets::add_to_screen(os, screen)?;
    }
    remake_display::add(os, screen, tags, request.flags & SCREENBEHIND != 0)?;

    let (info, bitmap) = (screen.layer_info(), os.get(screen.rast_port().bit_map()));
    calls.layers(os, lvo::InitLayers).with(Reg::A0, info);
    if let Some(hook) = tags.get::<Ptr>(SA_BACK_FILL) {
        calls.layers(os, lvo::InstallLayerInfoHook).with(Reg::A0, info).with(Reg::A1, hook);
        if hook > LAYERS_NOBACKFILL {
            let fill = calls.layers(os, backfill::DoHookClipRects).with(Reg::A0, hook);
            fill.with(Reg::A1, screen.rast_port()).with(Reg::A2, 0);
        }
    }
    let [_, _, width, height] = request.bounds;
    let bar = [0, 0, width - 1, i32::from(os.get(screen.bar_height())).min(height - 1)];
    let create = calls.layers(os, lvo::CreateUpfrontHookLayer).data(bar).with(Reg::D4, LAYERSIMPLE | LAYERBACKDROP);
    create.with(Reg::A0, info).with(Reg::A1, bitmap).with(Reg::A2, 0).with(Reg::A3, LAYERS_NOBACKFILL);
    create.store(screen.bar_layer());
    calls.routine(&title_bar::DrawBar, screen);
    calls.routine(&remake_display::Rearrange, screen);
    Ok(screen)
}

fn allocate(os: &mut Context, request: &ScreenSpec, tags: &Tags) -> Result<std::result::Result<Ptr<Screen>, Refusal>> {
    let Some(screen) = memory::allocate_own::<Screen>(os, Screen::SIZE)? else { return Ok(Err(Refusal::NoMemory)) };
    viewports::init_v_port(os, screen.view_port());
    let entries = tags.get(SA_COLOR_MAP_ENTRIES).unwrap_or(0_u16).max(1 << request.depth).max(32);
    let map = color_map::get_color_map(os, entries)?;
    os.set(screen.view_port().color_map(), map);
    if request.bitmap.is_none() {
        let interleaved = if tags.get(SA_INTERLEAVED) == Some(true) { BMF_INTERLEAVED } else { 0 };
        let ([_, _, width, height], flags) = (request.bounds.map(|it| it as u16), BMF_CLEAR | BMF_DISPLAYABLE);
        let own = bitmap::alloc_bit_map(os, width, height, request.depth, flags | interleaved)?;
        os.set(screen.own_bit_map(), own.unwrap_or_default());
    }
    let real = request.bitmap.unwrap_or(os.get(screen.own_bit_map()));
    if map.is_null() || real.is_null() {
        free(os, screen)?;
        return Ok(Err(if map.is_null() { Refusal::NoMemory } else { Refusal::NoChipMemory }));
    }
    // Older programs swap the planes of the copy inside the screen, so that is the one shown unless a tag gave the
    // bitmap.
    let shown = if tags.get::<Ptr>(SA_BIT_MAP).is_some() { real } else { screen.bit_map() };
    copy_bit_map(os, screen, real)?;
    rastport::init_rast_port(os, screen.rast_port());
    os.set(screen.real_bit_map(), real);
    os.set(screen.rast_port().bit_map(), shown);
    os.set(screen.ras_info().bit_map(), shown);
    Ok(Ok(screen))
}

pub fn copy_bit_map(os: &mut Context, screen: Ptr<Screen>, bitmap: Ptr<BitMap>) -> Result<()> {
    let bytes = os.read_block(bitmap.cast(), BitMap::SIZE)?;
    os.write_block(screen.bit_map().cast(), &bytes);
    Ok(())
}

fn describe(os: &mut Context, screen: Ptr<Screen>, request: &ScreenSpec) -> Result<()> {
    let font = imagery::find_font(os, request.font)?.unwrap_or(os.get(screen.rast_port().font()));
    font::set_font(os, screen.rast_port(), font);
    let attr: Ptr<TextAttr> = screen.text_attr();
    os.set(attr.name(), os.get(font.message().node().name()));
    os.set(attr.y_size(), os.get(font.y_size()));
    os.set(attr.flags(), os.get(font.flags()));
    os.set(screen.font(), attr);

    write_box(os, screen.left_edge().cast(), request.bounds);
    os.set(screen.flags(), request.flags);
    os.set(screen.title(), request.title);
    os.set(screen.default_title(), request.title);
    os.set(screen.detail_pen(), request.detail_pen);
    os.set(screen.block_pen(), request.block_pen);
    let (bar_height, is_hires) = (os.get(font.y_size()).min(100) as u8 + 2, request.flags & SCREENHIRES != 0);
    // From `BarHeight` to `WBorBottom`.
    let (bar_border, menu_border) = if is_hires { (5, 4) } else { (2, 2) };
    os.write_block(screen.bar_height(), &[bar_height, 1, bar_border, 2, menu_border, 2, 4, 4, 2]);

    let (info, view_port) = (screen.draw_info(), screen.view_port());
    os.set(info.version(), DRI_VERSION);
    os.set(info.num_pens(), NUMDRIPENS as u16);
    os.set(info.pens(), screen.pens());
    os.set(info.font(), font);
    os.set(info.depth(), request.depth.into());
    os.set(info.flags(), if request.pens.is_some() && request.depth > 1 { DRIF_NEWLOOK } else { 0 });
    (0..).zip(request.mode.resolution()).for_each(|(i, ticks)| os.set(info.resolution().index(i), ticks as u16));
    (0..).zip(request.draw_pens()).for_each(|(i, pen)| os.set(screen.pens().index(i), pen));

    let map = os.get(view_port.color_map());
    os.set(view_port.modes(), request.mode.key | SPRITES);
    os.set(view_port.d_width(), request.bounds[2] as i16);
    os.set(view_port.ras_info(), screen.ras_info());
    os.set(map.vp(), view_port);
    os.set(map.vp_mode_id(), request.id);
    os.set(map.vpe(), screen.view_port_extra());
    monitors::gfx_associate(os, view_port.cast(), screen.view_port_extra().cast());
    monitors::write_rectangle(os, screen.display_clip(), request.clip);
    Ok(())
}

fn colour(os: &mut Context, screen: Ptr<Screen>, request: &ScreenSpec, tags: &Tags) -> Result<()> {
    let (view_port, map) = (screen.view_port(), os.get(screen.view_port().color_map()));
    preferences::colour(os, screen);
    // `ColorSpec`s: a pen and three guns, up to a pen of −1.
    let specs = tags.get::<Ptr<u16>>(SA_COLORS).and_then(Ptr::non_null).into_iter();
    for spec in specs.flat_map(|first| (0..=u16::MAX.into()).map(move |i| first.index(4 * i))) {
        let Some(pen) = Some(os.get(spec)).filter(|&pen| pen != !0) else { break };
        color_map::write(os, map, pen, Rgb::of_nibbles([1, 2, 3].map(|gun| os.get(spec.index(gun)) as u8)));
    }
    color_map::load_rgb32(os, view_port, tags.get(SA_COLORS32).unwrap_or_default())?;
    video_control::video_control(os, map, tags.get(SA_VIDEO_CONTROL).unwrap_or_default())?;

    obtain_pen::attach_pal_extra(os, map, view_port)?;
    let mut shared = request.draw_pens().to_vec();
    shared.sort_unstable();
    shared.dedup();
    for pen in 0..1 << request.depth {
        let is_shared = shared.contains(&pen);
        if is_shared || request.flags & PENSHARED == 0 {
            let flags = obtain_pen::PEN_NO_SETCOLOR | if is_shared { 0 } else { obtain_pen::PEN_EXCLUSIVE };
            obtain_pen::obtain_pen(os, map, pen as i16, Rgb::default(), Bits(flags));
        }
    }
    Ok(())
}

/// A screen with windows or visitors stays open.
pub fn close_screen(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<bool>> {
    if screen.is_null() {
        return Ok(Flow::Done(false));
    }
    check_screen(os, screen)?;
    if !os.get(screen.first_window()).is_null() || os.get(screen.pub_node().visitor_count()) > 0 {
        return Ok(Flow::Done(false));
    }
    pub_screens::remove(os, screen);
    let mut rest = screens(os)?;
    rest.retain(|&other| other != screen);
    for &other in &rest {
        if os.get(other.parent()) == screen {
            os.set(other.parent(), Ptr::NULL);
        }
    }
    remake_display::link(os, &rest);
    if os.get(base(os).active_screen()) == screen {
        os.set(base(os).active_screen(), rest.first().copied().unwrap_or_default());
    }
    let mut calls = CallQueue::default();
    calls.routine(&remake_display::Rearrange, screen);
    if let Some(bar) = os.get(screen.bar_layer()).non_null() {
        // A program's own bitmap keeps its picture.
        calls.layers(os, lvo::InstallLayerInfoHook).with(Reg::A0, screen.layer_info()).with(Reg::A1, LAYERS_NOBACKFILL);
        calls.layers(os, lvo::DeleteLayer).with(Reg::A1, bar);
    }
    for image in [screen.draw_info().check_mark(), screen.draw_info().amiga_key()].map(|field| os.get(field)) {
        if !image.is_null() {
            calls.call(os, &INTUITION, DisposeObject).with(Reg::A0, image);
        }
    }
    calls.routine(&FreeScreen, screen);
    calls.run(os, true)
}

fn free(os: &mut Context, screen: Ptr<Screen>) -> Result<()> {
    let view_port = screen.view_port();
    os.state.graphics.associates.remove(&view_port.cast());
    copper::free_v_port_cop_lists(os, view_port)?;
    color_map::free_color_map(os, os.get(view_port.color_map()))?;
    bitmap::free_bit_map(os, os.get(screen.own_bit_map()))?;
    system_gadgets::free(os, screen)?;
    memory::free(os, screen, Screen::SIZE)
}
