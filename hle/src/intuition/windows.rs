//! Opening, closing and activating windows.

use super::call_queue::{CallQueue, lvo};
use super::idcmp::{self, Notification};
use super::new_window::{WA_AMIGA_KEY, WA_BACK_FILL, WA_MENU_HELP, WA_NOTIFY_DEPTH, WindowPlacement, WindowSpec};
use super::types::*;
use super::{
    INTUITION, base, check_window, gadgets, mouse, patches, pointer, pub_screens, read_box, refresh, remake_display,
    switch, system_gadgets, title_bar, window_borders, window_box, windows_of, workbench,
};
use crate::exec::memory;
use crate::layers::types::{LAYERBACKDROP, LAYERSIMPLE, LAYERSMART, LAYERSUPER};
use crate::prelude::*;

declare! {
    functions {
        -72 CloseWindow(window: Ptr<Window> = A0) -> () = close_window;
        -204 OpenWindow(new: Ptr<NewWindow> = A0) -> Ptr<Window> = |os, new| open_window(os, new, Ptr::NULL);
        -234 ReportMouse(on: u32 = D0, window: u32 = A0) -> () = report_mouse;
        -450 ActivateWindow(window: Ptr<Window> = A0) -> () = activate_window;
        -606 OpenWindowTagList(new: Ptr<NewWindow> = A0, tags: Ptr = A1) -> Ptr<Window> = open_window_tag_list;
    }
    routines of INTUITION {
        2 FinishWindow(window: Ptr<Window> = A0) -> Ptr<Window> = finish;
    }
    steps {
        GadgetsClosed(window: Ptr<Window>) -> () = close_window;
        WorkbenchAskedForWindow(new: Ptr<NewWindow>, tags: Ptr) -> Ptr<Window> = open;
    }
}

/// A public screen mode: a visitor's screen comes to the front.
const POPPUBSCREEN: u16 = 2;

/// What a window has that its structure has no room for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extras {
    pub menu_help: bool,
    pub notify_depth: bool,
    pub amiga_key: Ptr<Image>,
    /// The window that `LendMenus` has named, or NULL.
    pub menus_from: Ptr<Window>,
}

pub fn extras(os: &Context, window: Ptr<Window>) -> Extras {
    os.state.intuition.extras.get(&window).copied().unwrap_or_default()
}

fn open_window_tag_list(os: &mut Context, new: Ptr<NewWindow>, tags: Ptr) -> Result<Flow<Ptr<Window>>> {
    patches::forward(os, new, tags)?.map_or_else(|| open_window(os, new, tags), Ok)
}

fn open_window(os: &mut Context, given: Ptr<NewWindow>, list: Ptr) -> Result<Flow<Ptr<Window>>> {
    let (new, tags) = patches::gather(os, given, list)?;
    match if (WindowSpec { new, tags: &tags }).place(os)?.is_workbench { workbench::ask(os, true) } else { None } {
        Some(open) => Ok(Flow::call(open, WorkbenchAskedForWindow(given, list))),
        None => open(os, given, list),
    }
}

fn open(os: &mut Context, new: Ptr<NewWindow>, tags: Ptr) -> Result<Flow<Ptr<Window>>> {
    let (new, tags) = patches::gather(os, new, tags)?;
    let (request, mut calls) = (WindowSpec { new, tags: &tags }, CallQueue::default());
    let WindowPlacement { screen, is_visitor, .. } = request.place(os)?;
    let window = if screen.is_null() { None } else { memory::allocate_own::<Window>(os, Window::SIZE)? };
    let Some(window) = window else { return calls.run(os, Ptr::NULL) };
    if !request.describe(os, window, screen) {
        os.notice("a window could not be opened: it does not fit on its screen".into());
        memory::free(os, window, Window::SIZE)?;
        return calls.run(os, Ptr::NULL);
    }
    os.state.intuition.windows.insert(window, Vec::new());
    switch(os, window.flags(), WFLG_VISITOR, is_visitor);
    pub_screens::visit(os, screen, is_visitor.into())?;
    pointer::choose(os, window, &tags);
    let [menu_help, notify_depth] = [WA_MENU_HELP, WA_NOTIFY_DEPTH].map(|tag| tags.get(tag) == Some(true));
    let amiga_key = tags.get(WA_AMIGA_KEY).unwrap_or_default();
    os.state.intuition.extras.insert(window, Extras { menu_help, notify_depth, amiga_key, menus_from: Ptr::NULL });
    system_gadgets::add_to_window(os, window)?;
    gadgets::help::join_group(os, window, &tags);
    if !idcmp::modify_idcmp(os, window, Bits(request.idcmp_flags(os)))? {
        release(os, window, &mut calls)?;
        return calls.run(os, Ptr::NULL);
    }

    let (flags, super_bit_map) = (os.get(window.flags()), request.super_bit_map(os).unwrap_or_default());
    let backdrop = if flags & WFLG_BACKDROP != 0 { LAYERBACKDROP } else { 0 };
    let refresh = match flags {
        _ if flags & WFLG_SUPER_BITMAP != 0 => LAYERSMART | LAYERSUPER,
        _ if flags & WFLG_SIMPLE_REFRESH != 0 => LAYERSIMPLE,
        _ => LAYERSMART,
    };
    let border =
        (flags & WFLG_GIMMEZEROZERO != 0).then(|| (window.border_layer(), read_box(os, window.bounds()), LAYERSMART));
    for (field, [left, top, width, height], refresh) in
        border.into_iter().chain([(window.layer(), window_box::layer_box(os, window), refresh)])
    {
        let create = calls.layers(os, lvo::CreateUpfrontHookLayer);
        create.data([left, top, left + width - 1, top + height - 1, (refresh | backdrop).into()]);
        create.with(Reg::A0, screen.layer_info()).with(Reg::A1, os.get(screen.rast_port().bit_map()));
        create.with(Reg::A2, super_bit_map).with(Reg::A3, tags.get(WA_BACK_FILL).unwrap_or(0)).store(field);
    }
    calls.routine(&FinishWindow, window);
    calls.run_for_result(os)
}

/// Goes on with a window that has been given its layers.
fn finish(os: &mut Context, window: Ptr<Window>) -> Result<Flow<Ptr<Window>>> {
    check_window(os, window)?;
    let (screen, layer, mut calls) = (os.get(window.screen()), os.get(window.layer()), CallQueue::default());
    if layer.is_null() {
        release(os, window, &mut calls)?;
        return calls.run(os, Ptr::NULL);
    }
    os.set(layer.window(), window.cast());
    os.set(window.rast_port(), os.get(layer.rp()));
    if let Some(border) = os.get(window.border_layer()).non_null() {
        os.set(border.window(), window.cast());
        os.set(window.border_rast_port(), os.get(border.rp()));
    }
    if os.get(screen.flags()) & SCREENTYPE != WBENCHSCREEN {
        // Kickstart gives the screen's font to the border of a GimmeZeroZero window, and leaves the inside the default.
        let outer = os.get(window.border_rast_port()).non_null().unwrap_or(os.get(layer.rp()));
        crate::graphics::font::set_font(os, outer, os.get(window.font()));
    }
    window_box::note_inner_size(os, window);
    let others = os.replace(screen.first_window(), window);
    os.set(window.next(), others);
    os.set(window.parent(), os.get(base(os).active_window()));
    mouse::move_by(os, [0, 0])?;
    if os.get(window.flags()) & WFLG_ACTIVATE != 0 {
        move_focus(os, window, false, &mut calls)?;
    }
    if os.get(window.flags()) & WFLG_VISITOR != 0 && os.state.intuition.public_modes & POPPUBSCREEN != 0 {
        remake_display::restack(os, screen, 0, &mut calls)?;
    }
    title_bar::queue_bar_depth(os, screen, &mut calls);
    gadgets::layout::queue_opening(os, window, &mut calls)?;
    calls.routine(&window_borders::DrawFrame, window);
    calls.routine(&refresh::Repair, screen);
    calls.run(os, window)
}

fn activate_window(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if !window.is_null() {
        check_window(os, window)?;
        activate(os, window, &mut calls)?;
    }
    calls.run(os, ())
}

pub fn activate(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    move_focus(os, window, true, calls)
}

/// A window that is opening has no frame yet to draw again.
fn move_focus(os: &mut Context, window: Ptr<Window>, has_frame: bool, calls: &mut CallQueue) -> Result<()> {
    let base = base(os);
    let former = os.replace(base.active_window(), window);
    if former == window {
        return Ok(());
    }
    os.state.intuition.pressed = None;
    for (window, class) in [(former, IDCMP_INACTIVEWINDOW), (window, IDCMP_ACTIVEWINDOW)] {
        if os.state.intuition.windows.contains_key(&window) {
            switch(os, window.flags(), WFLG_WINDOWACTIVE, class == IDCMP_ACTIVEWINDOW);
            idcmp::send(os, window, Notification::of(class))?;
            if has_frame || window == former {
                calls.routine(&window_borders::DrawBorders, window);
            }
            title_bar::queue_screen_title(os, os.get(window.screen()), calls);
        }
    }
    if !window.is_null() {
        os.set(base.active_screen(), os.get(window.screen()));
    }
    pointer::show(os)
}

fn close_window(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if !window.is_null() {
        check_window(os, window)?;
        gadgets::requester::queue_closing(os, window, &mut calls)?;
        if !calls.is_empty() {
            return Ok(Flow::call(calls.into_call(os), GadgetsClosed(window)));
        }
        let screen = os.get(window.screen());
        release(os, window, &mut calls)?;
        calls.routine(&refresh::Repair, screen);
    }
    calls.run(os, ())
}

fn release(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    let screen = os.get(window.screen());
    idcmp::modify_idcmp(os, window, Bits(0))?;
    os.state.intuition.windows.remove(&window);
    os.state.intuition.extras.remove(&window);
    system_gadgets::free_from_window(os, window)?;
    refresh::queue_unlock(os, window, calls);
    let mut links = windows_of(os, screen)?.into_iter().map(|other| other.next()).chain([screen.first_window()]);
    if let Some(link) = links.find(|&link| os.get(link) == window) {
        os.set(link, os.get(window.next()));
    }
    if os.get(base(os).active_window()) == window {
        let parent = Some(os.get(window.parent())).filter(|parent| os.state.intuition.windows.contains_key(parent));
        activate(os, parent.unwrap_or(os.get(screen.first_window())), calls)?;
        title_bar::queue_screen_title(os, screen, calls);
    }
    pub_screens::visit(os, screen, -i32::from(os.get(window.flags()) & WFLG_VISITOR != 0))?;
    for layer in [window.layer(), window.border_layer()].into_iter().filter_map(|field| os.get(field).non_null()) {
        calls.layers(os, lvo::DeleteLayer).with(Reg::A1, layer);
    }
    memory::free(os, window, Window::SIZE)
}

/// The two arguments come in either order, because compilers' libraries disagreed about it.
fn report_mouse(os: &mut Context, d0: u32, a0: u32) {
    let is_window = |address| os.state.intuition.windows.contains_key(&Ptr::at(address));
    if let Some((window, on)) = [(a0, d0), (d0, a0)].into_iter().find(|&(window, _)| is_window(window)) {
        switch(os, Ptr::<Window>::at(window).flags(), WFLG_REPORTMOUSE, on as u16 != 0);
    }
}
