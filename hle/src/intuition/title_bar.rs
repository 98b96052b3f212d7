//! A screen's title bar.

use super::boopsi::painter::{self, Painter};
use super::boopsi::system_art::{self, Glyph};
use super::boopsi::types::*;
use super::call_queue::{CallQueue, lvo};
use super::system_gadgets::{self, GTYP_SDEPTH};
use super::window_borders::{is_new_look, two_pens};
use super::{INTUITION, base, check_screen, dragging, imagery, overlay, refresh, remake_display, screens, switch};
use crate::prelude::*;

declare! {
    functions {
        -282 ShowTitle(screen: Ptr<Screen> = A0, show: u16 = D0) -> () = show_title;
    }
    routines of INTUITION {
        5 DrawBar(screen: Ptr<Screen> = A0) -> () = draw_bar;
    }
}

fn draw_bar(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<()>> {
    let (mut calls, layer) = (CallQueue::default(), os.get(screen.bar_layer()));
    if layer.is_null() || os.get(screen.flags()) & SCREENQUIET != 0 || !screens(os)?.contains(&screen) {
        return Ok(Flow::Done(()));
    }
    let (rast_port, pens) = (overlay::in_layer(os, &mut calls, screen, layer)?, painter::pens(os, screen.draw_info()));
    let (width, height) = (remake_display::bounds(os, screen)[2], os.get(screen.bar_height()).into());
    let mut painter = Painter::new(os, &mut calls, rast_port, screen.draw_info())?;
    painter.fill(BARBLOCKPEN, [0, 0, width, height]);
    painter.fill(BARTRIMPEN, [0, height, width, 1]);
    let corner = [screen.bar_h_border(), screen.bar_v_border()].map(|border| os.get(border).into());
    imagery::write(os, &mut calls, rast_port, [pens[BARDETAILPEN as usize], 0, 0], corner, os.get(screen.title()));
    let depth = system_gadgets::of_screen(os, screen).into_iter().find(|&(kind, _)| kind == GTYP_SDEPTH);
    if let Some((_, area)) = depth {
        let state = if dragging::is_lit(os, screen.cast(), GTYP_SDEPTH) { IDS_SELECTED } else { IDS_NORMAL };
        let old_pens = [screen.detail_pen(), screen.block_pen()].map(|pen| os.get(pen));
        let pens = if is_new_look(os, screen) { pens } else { two_pens(old_pens[0], old_pens[1], old_pens[1]) };
        let mut painter = Painter::new(os, &mut calls, rast_port, Ptr::NULL)?.with_pens(pens);
        system_art::paint(&mut painter, Glyph::ScreenDepth, state, area);
    }
    calls.run(os, ())
}

/// The bar is a backdrop layer, in front of the backdrop windows or behind them.
pub fn queue_bar_depth(os: &Context, screen: Ptr<Screen>, calls: &mut CallQueue) {
    if let Some(bar) = os.get(screen.bar_layer()).non_null() {
        let action = if os.get(screen.flags()) & SHOWTITLE != 0 { lvo::UpfrontLayer } else { lvo::BehindLayer };
        calls.layers(os, action).with(Reg::A1, bar);
    }
}

/// A screen shows the active window's title for it, or else its own.
pub fn queue_screen_title(os: &mut Context, screen: Ptr<Screen>, calls: &mut CallQueue) {
    let active = os.get(base(os).active_window()).non_null().filter(|window| os.get(window.screen()) == screen);
    let title = os.get(active.map_or(screen.default_title(), |window| window.screen_title()));
    if os.replace(screen.title(), title) != title {
        calls.routine(&DrawBar, screen);
    }
}

fn show_title(os: &mut Context, screen: Ptr<Screen>, show: u16) -> Result<Flow<()>> {
    check_screen(os, screen)?;
    switch(os, screen.flags(), SHOWTITLE, show != 0);
    let mut calls = CallQueue::default();
    queue_bar_depth(os, screen, &mut calls);
    calls.routine(&refresh::Repair, screen);
    calls.run(os, ())
}
