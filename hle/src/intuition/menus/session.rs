//! What happens from the menu button going down until it comes up.

use super::paint::MenuPainter;
use super::panel::Panel;
use super::types::*;
use super::{check, owner, report};
use crate::devices::input_events::*;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::editing::KEY_HELP;
use crate::intuition::idcmp::{self, Notification};
use crate::intuition::idcmp_verify::{CANCELLED, MENUHOT, MENUWAITING, VERIFIED};
use crate::intuition::types::*;
use crate::intuition::{
    INTUITION, box_contains, check_window, idcmp_verify, input, mouse, overlay, switch, windows, windows_of,
};
use crate::prelude::*;

declare! {
    routines of INTUITION {
        106 OpenMenus(window: Ptr<Window> = A0, verdict: u32 = D0) -> () = open;
    }
}

const MENUUP: u16 = IECODE_RBUTTON | IECODE_UP_PREFIX;
/// The bar, the items and the sub-items.
const MAX_PANELS: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    window: Ptr<Window>,
    screen: Ptr<Screen>,
    strip: Ptr<Menu>,
    /// From the bar down. While there are any, the screen's layers are locked.
    panels: Vec<Panel>,
    /// The menu numbers that have been chosen, in order.
    picks: Vec<u16>,
    /// The program has refused, so the button's release is reported as a plain one.
    is_cancelled: bool,
}

pub fn shows_on(os: &Context, screen: Ptr<Screen>) -> bool {
    os.state.intuition.menus.as_ref().is_some_and(|session| session.screen == screen && !session.panels.is_empty())
}

/// Every window on the screen may ask to be warned first.
pub fn queue_opening(os: &mut Context, window: Ptr<Window>, calls: &mut CallQueue) -> Result<()> {
    let window = owner(os, window);
    let others = windows_of(os, os.get(window.screen()))?.into_iter().filter(|&other| other != window);
    let asked: Vec<_> = [(window, MENUHOT)].into_iter().chain(others.map(|other| (other, MENUWAITING))).collect();
    idcmp_verify::queue(os, IDCMP_MENUVERIFY, &asked, calls)?;
    calls.routine(&OpenMenus, window);
    Ok(())
}

fn open(os: &mut Context, window: Ptr<Window>, verdict: u32) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_window(os, window).is_ok() {
        let (screen, strip) = (os.get(window.screen()), os.get(window.menu_strip()));
        let mut session = Session { window, screen, strip, is_cancelled: verdict == CANCELLED, ..Session::default() };
        if verdict == VERIFIED && !strip.is_null() {
            overlay::lock(os, screen, &mut calls);
            session.show(os, Panel::bar(os, screen, strip), &mut calls)?;
            session.track(os, &mut calls)?;
            if session.panels.is_empty() {
                overlay::unlock(os, screen, &mut calls);
            }
        }
        switch(os, window.flags(), WFLG_MENUSTATE, verdict == VERIFIED);
        os.state.intuition.menus = Some(session);
    }
    calls.run(os, ())
}

pub fn feed(os: &mut Context, event: Ptr<InputEvent>, calls: &mut CallQueue) -> Result<()> {
    let Some(mut session) = os.state.intuition.menus.take() else { return Ok(()) };
    let (code, qualifier) = (os.get(event.code()), os.get(event.qualifier()));
    if check_window(os, session.window).is_err() {
        return session.close(os, calls);
    }
    if input::is_mouse(os, event) {
        session.track(os, calls)?;
        // The left button chooses each item that it is clicked on or dragged over.
        if code == MENUUP || code == IECODE_LBUTTON || qualifier & IEQUALIFIER_LEFTBUTTON != 0 {
            session.pick(os, code == IECODE_LBUTTON, code != MENUUP, calls)?;
        }
        if code == MENUUP {
            if session.is_cancelled {
                idcmp::send(os, session.window, Notification { code, ..Notification::of(IDCMP_MOUSEBUTTONS) })?;
            } else {
                report(os, session.window, session.strip, &session.picks, Some(qualifier))?;
            }
            return session.close(os, calls);
        }
    } else if (os.get(event.class()), code) == (IECLASS_RAWKEY, KEY_HELP)
        && windows::extras(os, session.window).menu_help
    {
        idcmp::send(os, session.window, Notification { code: session.number(), ..Notification::of(IDCMP_MENUHELP) })?;
        return session.close(os, calls);
    }
    os.state.intuition.menus = Some(session);
    Ok(())
}

impl Session {
    /// The menu number of what the mouse is over.
    fn number(&self) -> u16 {
        let part = |level: usize, none: u16| self.panels.get(level).and_then(|it| it.current).unwrap_or(none).min(none);
        part(0, NOMENU) | part(1, NOITEM) << 5 | part(2, NOSUB) << 11
    }

    fn show(&mut self, os: &mut Context, panel: Panel, calls: &mut CallQueue) -> Result<()> {
        let Some(panel) = panel.save(os, self.screen, calls)? else { return Ok(()) };
        self.panels.push(panel);
        MenuPainter::new(os, calls, self.window, panel)?.panel(os)
    }

    /// Takes away the panels after the first `count`.
    fn keep(&mut self, os: &Context, count: usize, calls: &mut CallQueue) {
        let gone = self.panels.drain(count.min(self.panels.len())..);
        gone.rev().for_each(|panel| panel.restore(os, self.screen, calls));
    }

    fn track(&mut self, os: &mut Context, calls: &mut CallQueue) -> Result<()> {
        let point = mouse::on_screen(os, self.screen);
        match self.panels.iter().rposition(|panel| box_contains(panel.bounds(), point)) {
            Some(level) => {
                self.choose(os, level, self.panels[level].index_at(os, point)?, calls)?;
                self.choose(os, level + 1, None, calls)
            }
            None if self.panels.len() > 1 => self.choose(os, self.panels.len() - 1, None, calls),
            None => self.choose(os, 0, None, calls),
        }
    }

    /// Moves a panel's highlight, and shows the children of the entry that gets it.
    fn choose(&mut self, os: &mut Context, level: usize, index: Option<u16>, calls: &mut CallQueue) -> Result<()> {
        let Some(&old) = self.panels.get(level).filter(|panel| panel.current != index) else { return Ok(()) };
        self.keep(os, level + 1, calls);
        self.panels[level].current = index;
        for (panel, on) in [(old, false), (self.panels[level], true)].into_iter().filter(|it| it.0.current.is_some()) {
            MenuPainter::new(os, calls, self.window, panel)?.highlight(os, on)?;
        }
        let parent = self.panels[level].current_entry(os)?.filter(|entry| !entry.children.is_null());
        if let Some(parent) = parent.filter(|_| level + 1 < MAX_PANELS) {
            let panel = Panel::below(os, self.screen, parent, calls)?;
            self.show(os, panel, calls)?;
        }
        Ok(())
    }

    /// Chooses the item under the mouse. Only a click toggles one that has been chosen already.
    fn pick(&mut self, os: &mut Context, is_click: bool, stays_open: bool, calls: &mut CallQueue) -> Result<()> {
        let (Some(&panel), number) = (self.panels.last().filter(|panel| !panel.is_bar()), self.number()) else {
            return Ok(());
        };
        let is_last_level = self.panels.len() == MAX_PANELS;
        let entry = panel.current_entry(os)?.filter(|it| it.is_enabled && (is_last_level || it.children.is_null()));
        let is_new = !self.picks.contains(&number);
        let Some(entry) = entry.filter(|_| is_new || is_click) else { return Ok(()) };
        self.picks.extend(is_new.then_some(number));
        check(os, self.strip, number)?;
        if stays_open && (os.get(entry.item.flags()) & CHECKIT != 0 || os.get(entry.item.mutual_exclude()) != 0) {
            let mut painter = MenuPainter::new(os, calls, self.window, panel)?;
            painter.panel(os)?;
            painter.highlight(os, true)?;
        }
        Ok(())
    }

    /// The other windows that were warned hear that the button is up.
    fn close(mut self, os: &mut Context, calls: &mut CallQueue) -> Result<()> {
        if !self.panels.is_empty() {
            self.keep(os, 0, calls);
            overlay::unlock(os, self.screen, calls);
        }
        if check_window(os, self.window).is_ok() {
            os.clear_bits(self.window.flags(), WFLG_MENUSTATE);
        }
        for (window, message) in std::mem::take(&mut os.state.intuition.verifying) {
            if window != self.window && !message.is_null() {
                idcmp::send(os, window, Notification { code: MENUUP, ..Notification::of(IDCMP_MOUSEBUTTONS) })?;
            }
        }
        Ok(())
    }
}
