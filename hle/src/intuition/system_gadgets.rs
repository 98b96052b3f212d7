//! The gadgets that Intuition gives a window or a screen. They head its list, and are drawn with its frame.

use super::boopsi::system_art::Glyph;
use super::gadgets::gadget_info;
use super::gadgets::types::*;
use super::types::*;
use super::{box_contains, read_box, window_box, write_box};
use crate::exec::memory;
use crate::graphics::chain;
use crate::prelude::*;

pub const GTYP_SIZING: u16 = 0x10;
pub const GTYP_WDRAGGING: u16 = 0x20;
pub const GTYP_SDRAGGING: u16 = 0x30;
pub const GTYP_WDEPTH: u16 = 0x40;
pub const GTYP_SDEPTH: u16 = 0x50;
pub const GTYP_WZOOM: u16 = 0x60;
const GTYP_SCRGADGET: u16 = 0x4000;

/// A window has at most five.
const MAX_GADGETS: u32 = 5;

/// A `GTYP_` system type, `GFLG_REL` flags and a box.
type GadgetSpec = (u16, u16, [i32; 4]);

pub fn glyph(system_type: u16) -> Option<Glyph> {
    Some(match system_type {
        GTYP_SIZING => Glyph::Size,
        GTYP_WDEPTH => Glyph::Depth,
        GTYP_SDEPTH => Glyph::ScreenDepth,
        GTYP_WZOOM => Glyph::Zoom,
        GTYP_CLOSE => Glyph::Close,
        _ => return None,
    })
}

pub fn size(os: &Context, screen: Ptr<Screen>, glyph: Glyph) -> [i32; 2] {
    glyph.size(os.get(screen.flags()) & SCREENHIRES == 0, 0)
}

fn plan_window(os: &Context, window: Ptr<Window>) -> Vec<GadgetSpec> {
    let (screen, flags) = (os.get(window.screen()), os.get(window.flags()));
    let (top, [size_width, size_height]) = (window_box::title_height(os, window), size(os, screen, Glyph::Size));
    // The images of the depth and zoom gadgets share a column.
    let width = size(os, screen, Glyph::Depth)[0] - 1;
    let zoom = if flags & WFLG_DEPTHGADGET != 0 { 2 * width } else { width };
    let corner = [1 - size_width, 1 - size_height, size_width, size_height];
    let all = [
        (WFLG_DEPTHGADGET, (GTYP_WDEPTH, GFLG_RELRIGHT, [1 - width, 0, width, top])),
        (WFLG_HASZOOM, (GTYP_WZOOM, GFLG_RELRIGHT, [1 - zoom, 0, width, top])),
        (WFLG_SIZEGADGET, (GTYP_SIZING, GFLG_RELRIGHT | GFLG_RELBOTTOM, corner)),
        (WFLG_CLOSEGADGET, (GTYP_CLOSE, 0, [0, 0, size(os, screen, Glyph::Close)[0], top])),
        (WFLG_DRAGBAR, (GTYP_WDRAGGING, GFLG_RELWIDTH, [0, 0, 0, top - 1])),
    ];
    all.into_iter().filter(|(flag, _)| flags & flag != 0).map(|(_, plan)| plan).collect()
}

/// Makes one block of gadgets, and puts them at the head of a list.
fn add(os: &mut Context, owner: Ptr, list: Ptr<Ptr<Gadget>>, kind: u16, plans: &[GadgetSpec]) -> Result<()> {
    if plans.is_empty() || os.state.intuition.system_gadgets.contains_key(&owner) {
        return Ok(());
    }
    let Some(first) = memory::allocate_own::<Gadget>(os, MAX_GADGETS * Gadget::SIZE)? else { return Ok(()) };
    os.state.intuition.system_gadgets.insert(owner, first);
    for (index, &(system_type, flags, bounds)) in plans.iter().enumerate().rev() {
        let gadget = first.index(index as u32);
        write_box(os, gadget.bounds(), bounds);
        os.set(gadget.flags(), flags | GFLG_GADGHNONE);
        os.set(gadget.activation(), GACT_RELVERIFY);
        os.set(gadget.kind(), GTYP_SYSGADGET | kind | system_type | GTYP_BOOLGADGET);
        let next = os.replace(list, gadget);
        os.set(gadget.next(), next);
    }
    Ok(())
}

/// Does nothing if the window has them already. One from an older state gets them when its frame is next drawn.
pub fn add_to_window(os: &mut Context, window: Ptr<Window>) -> Result<()> {
    let kind = if os.get(window.flags()) & WFLG_GIMMEZEROZERO != 0 { GTYP_GZZGADGET } else { 0 };
    add(os, window.cast(), window.first_gadget(), kind, &plan_window(os, window))
}

pub fn add_to_screen(os: &mut Context, screen: Ptr<Screen>) -> Result<()> {
    let (width, height) = (size(os, screen, Glyph::ScreenDepth)[0], i32::from(os.get(screen.bar_height())) + 1);
    let plans = [
        (GTYP_SDEPTH, GFLG_RELRIGHT, [1 - width, 0, width, height]),
        (GTYP_SDRAGGING, GFLG_RELWIDTH, [0, 0, 0, height]),
    ];
    add(os, screen.cast(), screen.first_gadget(), GTYP_SCRGADGET, &plans)
}

/// Takes them out of the window's list first, since the program may use its own gadgets again.
pub fn free_from_window(os: &mut Context, window: Ptr<Window>) -> Result<()> {
    let mut link = window.first_gadget();
    for gadget in chain(os, os.get(link), Gadget::next).unwrap_or_default() {
        if is_own(os, window, gadget) { os.set(link, os.get(gadget.next())) } else { link = gadget.next() }
    }
    free(os, window)
}

pub fn free<T>(os: &mut Context, owner: Ptr<T>) -> Result<()> {
    let first = os.state.intuition.system_gadgets.remove(&owner.cast()).unwrap_or_default();
    memory::free(os, first, MAX_GADGETS * Gadget::SIZE)
}

/// Whether Intuition made this gadget, rather than the window's program.
pub fn is_own(os: &Context, window: Ptr<Window>, gadget: Ptr<Gadget>) -> bool {
    let first = os.state.intuition.system_gadgets.get(&window.cast());
    first.is_some_and(|&first| (first..first.index(MAX_GADGETS)).contains(&gadget))
}

/// The system type and the box of each gadget of a window or a screen, whose own box is at `bounds`.
pub fn list<T>(os: &Context, owner: Ptr<T>, bounds: Ptr<IBox>) -> Vec<(u16, [i32; 4])> {
    let (first, domain) = (os.state.intuition.system_gadgets.get(&owner.cast()), read_box(os, bounds));
    let gadgets = first.into_iter().flat_map(|first| (0..MAX_GADGETS).map(|index| first.index(index)));
    let described =
        |it: Ptr<Gadget>| (os.get(it.kind()) & GTYP_SYSTYPEMASK, gadget_info::absolute(os, it, it.bounds(), domain));
    gadgets.map(described).filter(|&(system_type, _)| system_type != 0).collect()
}

pub fn of_window(os: &Context, window: Ptr<Window>) -> Vec<(u16, [i32; 4])> {
    list(os, window, window.bounds())
}

/// The screen's system gadgets. A program disables the title bar by clearing the screen's list.
pub fn of_screen(os: &Context, screen: Ptr<Screen>) -> Vec<(u16, [i32; 4])> {
    if os.get(screen.first_gadget()).is_null() { Vec::new() } else { list(os, screen, screen.left_edge().cast()) }
}

pub fn type_at(gadgets: &[(u16, [i32; 4])], point: [i32; 2]) -> Option<u16> {
    gadgets.iter().find(|&&(_, area)| box_contains(area, point)).map(|&(system_type, _)| system_type)
}
