//! Working the system gadgets with the mouse, and scrolling a screen at its edges.

use super::call_queue::CallQueue;
use super::gadgets::types::GTYP_CLOSE;
use super::idcmp::{self, Notification};
use super::idcmp_verify::VERIFIED;
use super::input::{self, SHIFT};
use super::remake_display::{SDEPTH_TOBACK, SPOS_FORCEDRAG};
use super::system_gadgets::{self, *};
use super::types::*;
use super::{
    INTUITION, check_window, idcmp_verify, mouse, overlay, read_box, remake_display, screens, title_bar,
    window_borders, window_box,
};
use crate::devices::input_events::*;
use crate::graphics::monitors;
use crate::layers::{arrange, clip_rects};
use crate::prelude::*;

declare! {
    routines of INTUITION {
        104 BeginSizing(window: Ptr<Window> = A0, verdict: u32 = D0) -> () = begin_sizing;
    }
}

const SELECTUP: u16 = IECODE_LBUTTON | IECODE_UP_PREFIX;

/// What the left button has gone down on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grab {
    screen: Ptr<Screen>,
    /// NULL for a gadget of the screen.
    window: Ptr<Window>,
    system_type: u16,
    /// Where the mouse was on the screen.
    start: [i16; 2],
    /// A button is under the mouse.
    is_lit: bool,
    /// The box that is drawn while a window is dragged or sized. The layers are locked meanwhile.
    outline: Option<[i16; 4]>,
}

pub fn is_lit(os: &Context, owner: Ptr, system_type: u16) -> bool {
    let owns = |grab: &Grab| grab.window.non_null().map_or(grab.screen.cast(), Ptr::cast) == owner;
    os.state.intuition.grab.is_some_and(|grab| grab.is_lit && grab.system_type == system_type && owns(&grab))
}

pub fn is_dragging_screen(os: &Context) -> bool {
    os.state.intuition.grab.is_some_and(|grab| grab.system_type == GTYP_SDRAGGING)
}

pub fn has_outline_on(os: &Context, screen: Ptr<Screen>) -> bool {
    os.state.intuition.grab.is_some_and(|grab| grab.screen == screen && grab.outline.is_some())
}

fn type_beneath(os: &Context, screen: Ptr<Screen>, window: Ptr<Window>) -> Option<u16> {
    let [x, y] = mouse::on_screen(os, screen);
    let Some(window) = window.non_null() else { return type_at(&of_screen(os, screen), [x, y]) };
    let [left, top, ..] = read_box(os, window.bounds());
    type_at(&of_window(os, window), [x - left, y - top])
}

/// The screen whose title bar shows under the mouse.
pub fn bar_beneath(os: &Context) -> Result<Option<Ptr<Screen>>> {
    let Some(screen) = mouse::screen_beneath(os)? else { return Ok(None) };
    let [x, y] = mouse::on_screen(os, screen);
    let layer =
        arrange::layers(os, screen.layer_info())?.into_iter().find(|&it| clip_rects::bounds(os, it).contains(x, y));
    Ok((layer == Some(os.get(screen.bar_layer())) && os.get(screen.flags()) & SCREENQUIET == 0).then_some(screen))
}

/// Takes the left button going down, if it is over a system gadget.
pub fn press(
    os: &mut Context,
    window: Option<Ptr<Window>>,
    with_drag_bars: bool,
    calls: &mut CallQueue,
) -> Result<bool> {
    let (screen, window) = match (bar_beneath(os)?, window) {
        (Some(screen), _) => (screen, Ptr::NULL),
        (None, Some(window)) => {
            system_gadgets::add_to_window(os, window).map(|()| (os.get(window.screen()), window))?
        }
        (None, None) => return Ok(false),
    };
    match type_beneath(os, screen, window).filter(|&kind| with_drag_bars || kind != GTYP_WDRAGGING) {
        Some(system_type) => begin(os, screen, window, system_type, calls).map(|()| true),
        None => Ok(false),
    }
}

fn new_grab(os: &Context, screen: Ptr<Screen>, window: Ptr<Window>, system_type: u16) -> Grab {
    let start = mouse::on_screen(os, screen).map(|it| it as i16);
    Grab { screen, window, system_type, start, is_lit: false, outline: None }
}

pub fn begin(
    os: &mut Context,
    screen: Ptr<Screen>,
    window: Ptr<Window>,
    kind: u16,
    calls: &mut CallQueue,
) -> Result<()> {
    if kind == GTYP_SIZING && !window.is_null() {
        idcmp_verify::queue(os, IDCMP_SIZEVERIFY, &[(window, 0)], calls)?;
        calls.routine(&BeginSizing, window);
        return Ok(());
    }
    follow(os, new_grab(os, screen, window, kind), calls)
}

fn begin_sizing(os: &mut Context, window: Ptr<Window>, verdict: u32) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if verdict == VERIFIED && check_window(os, window).is_ok() {
        follow(os, new_grab(os, os.get(window.screen()), window, GTYP_SIZING), &mut calls)?;
    }
    calls.run(os, ())
}

/// Whether the mouse is over the pressed button. A program's own gadget may have a system type, so the place of the
/// press counts too.
fn is_over_button(os: &Context, grab: Grab) -> bool {
    let (mouse, start) = (mouse::on_screen(os, grab.screen), grab.start.map(i32::from));
    type_beneath(os, grab.screen, grab.window) == Some(grab.system_type) || mouse == start
}

/// Updates the display for the mouse's new position.
fn follow(os: &mut Context, mut grab: Grab, calls: &mut CallQueue) -> Result<()> {
    let mouse = mouse::on_screen(os, grab.screen);
    let [dx, dy] = [0, 1].map(|i| mouse[i] - i32::from(grab.start[i]));
    os.state.intuition.grab = Some(grab);
    match grab.system_type {
        GTYP_SDRAGGING if [dx, dy] == [0, 0] => {}
        GTYP_SDRAGGING => remake_display::drag(os, grab.screen, [dx, dy], calls)?,
        GTYP_WDRAGGING | GTYP_SIZING => {
            let [left, top, width, height] = read_box(os, grab.window.bounds());
            let [_, _, across, down] = remake_display::bounds(os, grab.screen);
            let wanted = match grab.system_type {
                GTYP_WDRAGGING => [left + dx, top + dy, width, height],
                _ => [left, top, (width + dx).min(across - left), (height + dy).min(down - top)],
            };
            let outline = window_box::allowed(os, grab.window, wanted).map(|it| it as i16);
            if grab.outline != Some(outline) {
                match grab.outline.replace(outline) {
                    Some(old) => queue_outline(os, grab.screen, old, calls)?,
                    None => overlay::lock(os, grab.screen, calls),
                }
                queue_outline(os, grab.screen, outline, calls)?;
                os.state.intuition.grab = Some(grab);
            }
        }
        _ => light(os, grab, is_over_button(os, grab), calls)?,
    }
    Ok(())
}

fn light(os: &mut Context, grab: Grab, is_lit: bool, calls: &mut CallQueue) -> Result<()> {
    os.state.intuition.grab = Some(Grab { is_lit, ..grab });
    match grab.window.non_null() {
        _ if is_lit == grab.is_lit => {}
        Some(window) => window_borders::queue_gadget(os, window, grab.system_type, calls)?,
        None => calls.routine(&title_bar::DrawBar, grab.screen),
    }
    Ok(())
}

fn queue_outline(os: &mut Context, screen: Ptr<Screen>, outline: [i16; 4], calls: &mut CallQueue) -> Result<()> {
    let (area, side) = (outline.map(i32::from), if os.get(screen.flags()) & SCREENHIRES != 0 { 2 } else { 1 });
    let rast_port = overlay::rast_port(os, calls, screen, area)?;
    overlay::rim(area, [side, 1]).into_iter().for_each(|side| overlay::complement(os, calls, rast_port, side));
    Ok(())
}

/// The right button cancels. So does the window or the screen closing.
pub fn feed(os: &mut Context, grab: Grab, event: Ptr<InputEvent>, calls: &mut CallQueue) -> Result<()> {
    let code = if input::is_mouse(os, event) { os.get(event.code()) } else { IECODE_NOBUTTON };
    let is_open =
        screens(os)?.contains(&grab.screen) && (grab.window.is_null() || check_window(os, grab.window).is_ok());
    let mut grab = grab;
    if is_open && input::is_mouse(os, event) {
        follow(os, grab, calls)?;
        grab = os.state.intuition.grab.unwrap_or(grab);
    }
    if is_open && code != SELECTUP && code != IECODE_RBUTTON {
        return Ok(());
    }
    if let Some(outline) = grab.outline {
        queue_outline(os, grab.screen, outline, calls)?;
        overlay::unlock(os, grab.screen, calls);
    } else if is_open {
        light(os, grab, false, calls)?;
    }
    os.state.intuition.grab = None;
    if is_open && code == SELECTUP {
        act(os, grab, os.get(event.qualifier()) & SHIFT != 0, calls)?;
    }
    Ok(())
}

/// With shift, a depth gadget always sends to the back.
fn act(os: &mut Context, grab: Grab, is_shifted: bool, calls: &mut CallQueue) -> Result<()> {
    match (grab.system_type, grab.outline) {
        (_, Some(outline)) => {
            let change = calls.add(window_box::ChangeBox.address());
            change.with(Reg::A0, grab.window).data(outline.map(i32::from));
        }
        _ if !grab.is_lit => {}
        (GTYP_SDEPTH, _) => {
            let is_in_front =
                screens(os)?.first().is_some_and(|&front| remake_display::are_kin(os, front, grab.screen));
            remake_display::restack(os, grab.screen, if is_in_front || is_shifted { SDEPTH_TOBACK } else { 0 }, calls)?;
        }
        (GTYP_CLOSE, _) => idcmp::queue(os, calls, grab.window, Notification::of(IDCMP_CLOSEWINDOW)),
        (GTYP_WZOOM, _) => calls.routine(&window_box::Zoom, grab.window),
        (GTYP_WDEPTH, _) if is_shifted || !is_obscured(os, grab.window)? => {
            calls.routine(&window_box::Lower, grab.window)
        }
        (GTYP_WDEPTH, _) => calls.routine(&window_box::Raise, grab.window),
        _ => {}
    }
    Ok(())
}

fn is_obscured(os: &Context, window: Ptr<Window>) -> Result<bool> {
    let (layers, [left, top, width, height]) =
        (arrange::layers(os, os.get(window.screen()).layer_info())?, read_box(os, window.bounds()));
    let area = crate::graphics::rectangles::Rect::sized(left, top, width, height);
    let in_front = layers.into_iter().take_while(|layer| os.get(layer.window()) != window.cast());
    Ok(in_front.into_iter().any(|layer| clip_rects::bounds(os, layer).meet(area).is_some()))
}

/// Scrolls the active `AUTOSCROLL` screen by the counts that the mouse could not move, while more of it is out of view.
pub fn autoscroll(os: &mut Context, excess: [i32; 2], calls: &mut CallQueue) -> Result<()> {
    let active = os.get(super::base(os).active_screen());
    let Some(screen) = mouse::screen_beneath(os)?.filter(|&it| it == active && os.get(it.flags()) & AUTOSCROLL != 0)
    else {
        return Ok(());
    };
    let (bounds, clip) = (remake_display::bounds(os, screen), monitors::read_rectangle(os, screen.display_clip()));
    let size = mouse::pixel_size(os, screen);
    let [dx, dy] = [0, 1].map(|i| {
        let pixels = (2 * excess[i] + excess[i].signum() * (size[i] - 1)) / size[i];
        (-pixels).min((clip[i] - bounds[i]).max(0)).max((clip[i + 2] + 1 - bounds[i] - bounds[i + 2]).min(0))
    });
    if [dx, dy] == [0, 0] {
        Ok(())
    } else {
        remake_display::position(os, screen, SPOS_FORCEDRAG, [dx, dy, 0, 0], calls)
    }
}
