//! intuition.library: screens, windows and their input.

pub mod alerts;
pub mod boopsi;
pub mod call_queue;
mod dm_request;
mod dragging;
pub mod easy_request;
pub mod gadgets;
pub mod idcmp;
mod idcmp_verify;
pub mod imagery;
mod input;
mod input_capture;
pub mod menus;
mod mouse;
mod new_screen;
pub mod new_window;
mod overlay;
pub mod patches;
pub mod pointer;
pub mod preferences;
pub mod pub_screens;
pub mod refresh;
pub mod remake_display;
mod remember;
mod screen_buffers;
mod screens;
mod shortcuts;
mod system_gadgets;
mod title_bar;
pub mod types;
pub mod window_borders;
pub mod window_box;
pub mod windows;
pub mod workbench;

use std::collections::BTreeMap;

use spellbound_amiga::exec::Library;

use self::types::{Gadget, IBox, IntuiMessage, IntuitionBase, Screen, Window};
use crate::exec::{lists, semaphores};
use crate::graphics::{chain, monitors, viewports};
use crate::modules::{Module, Parts, library};
use crate::prelude::*;

const PARTS: Parts = &[
    crate::exec::rom_library::ENTRIES,
    remake_display::ENTRIES,
    screen_buffers::ENTRIES,
    dragging::ENTRIES,
    window_borders::ENTRIES,
    idcmp::ENTRIES,
    imagery::ENTRIES,
    input::ENTRIES,
    menus::ENTRIES,
    menus::session::ENTRIES,
    call_queue::ENTRIES,
    patches::ENTRIES,
    pointer::ENTRIES,
    preferences::ENTRIES,
    pub_screens::ENTRIES,
    refresh::ENTRIES,
    remember::ENTRIES,
    alerts::ENTRIES,
    screens::ENTRIES,
    easy_request::ENTRIES,
    title_bar::ENTRIES,
    idcmp_verify::ENTRIES,
    window_box::ENTRIES,
    windows::ENTRIES,
    workbench::ENTRIES,
];

pub static INTUITION: Module = Module {
    base_size: IntuitionBase::SIZE,
    parts: &[boopsi::PARTS, PARTS, gadgets::PARTS],
    init,
    ..library(3, "intuition.library", 85, include_str!("../missing/intuition.txt"))
};

/// What Intuition keeps outside guest memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    #[serde(rename = "orders")]
    call_queues: call_queue::State,
    pointer: pointer::State,
    #[serde(default)]
    boopsi: boopsi::State,
    /// Every open window, with the messages that it has been sent and that have not been taken back.
    windows: BTreeMap<Ptr<Window>, Vec<Ptr<IntuiMessage>>>,
    /// The sizes of those messages that are followed by a tag list.
    #[serde(default)]
    message_sizes: BTreeMap<Ptr<IntuiMessage>, u32>,
    #[serde(default)]
    gadgets: gadgets::State,
    #[serde(default)]
    input: input::State,
    /// The boolean gadget that is held down in a state of an earlier release.
    pressed: Option<Ptr<Gadget>>,
    workbench: Ptr<Screen>,
    /// The `OpenWorkBench` that is about to run is to leave other screens in front.
    #[serde(default)]
    workbench_behind: bool,
    #[serde(default)]
    desktop: workbench::Desktop,
    /// The default public screen. NULL stands for the Workbench.
    default_public: Ptr<Screen>,
    public_modes: u16,
    #[serde(default)]
    extras: BTreeMap<Ptr<Window>, windows::Extras>,
    /// The block of system gadgets that each window and screen has.
    #[serde(default)]
    system_gadgets: BTreeMap<Ptr, Ptr<Gadget>>,
    #[serde(default)]
    grab: Option<dragging::Grab>,
    #[serde(default)]
    menus: Option<menus::session::Session>,
    #[serde(default)]
    verifying: idcmp_verify::State,
}

fn base(os: &Context) -> Ptr<IntuitionBase> {
    os.base(&INTUITION).cast()
}

fn init(os: &mut Context, library: Ptr<Library>) -> Result<()> {
    let base = library.cast::<IntuitionBase>();
    semaphores::init_semaphore(os, base.lock());
    lists::new_list(os, base.pub_screens());
    viewports::init_view(os, base.view_lord());
    monitors::gfx_associate(os, base.view_lord().cast(), base.view_extra().cast());
    preferences::init(os);
    pointer::init(os);
    remake_display::rethink(os, &mut call_queue::CallQueue::default())?;
    input::init(os)
}

/// From front to back.
fn screens(os: &Context) -> Result<Vec<Ptr<Screen>>> {
    chain(os, os.get(base(os).first_screen()), Screen::next)
}

fn windows_of(os: &Context, screen: Ptr<Screen>) -> Result<Vec<Ptr<Window>>> {
    chain(os, os.get(screen.first_window()), Window::next)
}

pub fn check_screen(os: &Context, screen: Ptr<Screen>) -> Result<()> {
    let is_open = screens(os)?.contains(&screen);
    is_open.then_some(()).ok_or_else(|| Fault::misuse(format!("{screen:?} is not an open screen")))
}

pub fn check_window(os: &Context, window: Ptr<Window>) -> Result<()> {
    let is_open = os.state.intuition.windows.contains_key(&window);
    is_open.then_some(()).ok_or_else(|| Fault::misuse(format!("{window:?} is not an open window")))
}

/// Left, top, width and height.
pub fn read_box(os: &Context, at: Ptr<IBox>) -> [i32; 4] {
    [at.left(), at.top(), at.width(), at.height()].map(|field| os.get(field).into())
}

pub fn write_box(os: &mut Context, at: Ptr<IBox>, values: [i32; 4]) {
    for (field, value) in [at.left(), at.top(), at.width(), at.height()].into_iter().zip(values) {
        os.set(field, value as i16);
    }
}

pub fn box_contains([left, top, width, height]: [i32; 4], [x, y]: [i32; 2]) -> bool {
    (left..left + width).contains(&x) && (top..top + height).contains(&y)
}

/// Sets or clears flags.
pub fn switch<T: Value>(os: &mut Context, at: Ptr<T>, bits: T, on: bool) {
    if on { os.set_bits(at, bits) } else { os.clear_bits(at, bits) }
}
