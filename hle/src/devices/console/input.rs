//! A console's input: the events that Intuition passes down input.device's chain, and those of its window.

use super::con_unit::ConsoleUnit;
use super::types::CONU_SNIPMAP;
use super::{CONSOLE, state, with_unit};
use crate::devices::input;
use crate::devices::input_events::{
    IECLASS_RAWKEY, IECLASS_RAWMOUSE, IECLASS_TIMER, IEQUALIFIER_RCOMMAND, InputEvent, Report,
};
use crate::devices::timer::clock;
use crate::devices::timer::clock::MICROS;
use crate::graphics::rectangles::Shape;
use crate::graphics::{chain, region};
use crate::intuition::INTUITION;
use crate::intuition::alerts::DisplayBeep;
use crate::intuition::types::{IntuitionBase, Window};
use crate::keymap;
use crate::layers::clip_rects;
use crate::prelude::*;

declare! {
    functions {
        -42 CDInputHandler(events: Ptr<InputEvent> = A0) -> Ptr<InputEvent> = handle_input;
    }
    steps {
        ConsoleBeeped(events: Ptr<InputEvent>) -> Ptr<InputEvent> = |_, events: Ptr<InputEvent>| events;
    }
}

const PRIORITY: i8 = 0;

const IECLASS_CLOSEWINDOW: u8 = 0x0B;
const IECLASS_SIZEWINDOW: u8 = 0x0C;
const IECLASS_REFRESHWINDOW: u8 = 0x0D;

/// Pairs of an IDCMP class, as a bit number, and the input event class that a console gets for it when the window has
/// not asked for that IDCMP class.
const WINDOW_CLASSES: [(u32, u8); 13] = [
    (1, IECLASS_SIZEWINDOW),
    (2, IECLASS_REFRESHWINDOW),
    (5, 0x07), // IECLASS_GADGETDOWN
    (6, 0x08), // IECLASS_GADGETUP
    (7, 0x09), // IECLASS_REQUESTER, for IDCMP_REQSET
    (8, 0x0A), // IECLASS_MENULIST
    (9, IECLASS_CLOSEWINDOW),
    (12, 0x09), // IECLASS_REQUESTER, for IDCMP_REQCLEAR
    (14, 0x0E), // IECLASS_NEWPREFS
    (18, 0x11), // IECLASS_ACTIVEWINDOW
    (19, 0x12), // IECLASS_INACTIVEWINDOW
    (24, 0x14), // IECLASS_MENUHELP
    (25, 0x15), // IECLASS_CHANGEWINDOW
];

/// Joins input.device's chain, when the first unit opens.
pub fn listen(os: &mut Context) -> Result<()> {
    if std::mem::replace(&mut state(os).is_listening, true) {
        return Ok(());
    }
    let handler = crate::rom::RomStub::Function { slot: CONSOLE.slot, lvo: CDInputHandler }.address();
    input::add_own_handler(os, &CONSOLE, PRIORITY, handler)
}

fn each_unit(
    os: &mut Context,
    window: Option<Ptr<Window>>,
    mut action: impl FnMut(&mut Context, &mut ConsoleUnit) -> Result<()>,
) -> Result<()> {
    let units = state(os).units.iter().filter(|unit| window.is_none_or(|window| window == unit.window));
    for base in units.map(|unit| unit.base).collect::<Vec<_>>() {
        with_unit(os, base, &mut action)?;
    }
    Ok(())
}

/// Does the drawing that was deferred.
pub fn catch_up(os: &mut Context) -> Result<()> {
    each_unit(os, None, |os, unit| if unit.may_paint(os) { unit.refresh(os) } else { Ok(()) })
}

fn handle_input(os: &mut Context, events: Ptr<InputEvent>) -> Result<Flow<Ptr<InputEvent>>> {
    let intuition = os.base(&INTUITION);
    let active = os.get(intuition.cast::<IntuitionBase>().active_window());
    for event in chain(os, events, InputEvent::next)? {
        each_unit(os, Some(active), |os, unit| unit.hear(os, event))?;
    }
    catch_up(os)?;
    let ringing = state(os).units.iter_mut().find_map(|it| std::mem::take(&mut it.wants_beep).then_some(it.window));
    Ok(match ringing.filter(|&window| crate::intuition::check_window(os, window).is_ok()) {
        Some(window) => {
            let beep = Call::vector(intuition, DisplayBeep).with(Reg::A0, os.get(window.screen()));
            Flow::call(beep, ConsoleBeeped(events))
        }
        None => Flow::Done(events),
    })
}

/// Intuition has a message of this IDCMP class for a window, which may not have asked for it.
pub fn window_event(os: &mut Context, window: Ptr<Window>, idcmp_class: u32, code: u16, address: Ptr) -> Result<()> {
    let Some((_, class)) = WINDOW_CLASSES.into_iter().find(|&(bit, _)| idcmp_class == 1 << bit) else { return Ok(()) };
    each_unit(os, Some(window), |os, unit| {
        if !unit.has_window(os) {
            return Ok(());
        } else if class == IECLASS_REFRESHWINDOW {
            unit.note_damage(os)?;
        }
        unit.fit_window(os);
        unit.publish(os);
        if unit.may_paint(os) {
            unit.paint(os)?;
        }
        if os.get(window.idcmp_flags()) & idcmp_class != 0 {
            return Ok(());
        }
        let (time, address) = (clock::system_time(os), address.non_null().unwrap_or(window.cast()).address());
        let (x, y) = ((address >> 16) as i16, address as i16);
        let (seconds, micros, qualifier) = ((time / MICROS) as u32, (time % MICROS) as u32, input::qualifiers(os));
        unit.wants_close |= class == IECLASS_CLOSEWINDOW && !unit.reports(class);
        unit.report_event(os, Report { class, sub_class: 0, code, qualifier, x, y, seconds, micros })?;
        unit.receive(os, &[])
    })
}

impl ConsoleUnit {
    fn refresh(&mut self, os: &mut Context) -> Result<()> {
        self.fit_window(os);
        self.paint(os)
    }

    /// The damaged parts of the window have been erased.
    fn note_damage(&mut self, os: &Context) -> Result<()> {
        let layer = os.get(self.window.layer());
        let Some(list) = os.get(layer.damage_list()).non_null() else { return Ok(()) };
        let ((x, y), geometry) = (clip_rects::scroll(os, layer), self.geometry);
        let damage = region::read(os, list)?.moved(x, y);
        let cursor = self.cursor.take_if(|cursor| !damage.and(&Shape::from(cursor.area())).is_empty());
        if !self.is_mapped() {
            return Ok(());
        } else if self.terminal.grid.shifts.is_empty() {
            let hull = cursor.map(|cursor| cursor.area()).into_iter().chain(damage.bounds()).reduce(|a, b| a.hull(b));
            self.terminal.grid.invalidate(|x, y| hull.and_then(|it| it.meet(geometry.cells(x, y, 1, 1))).is_some());
        } else {
            self.terminal.grid.invalidate_all();
        }
        self.terminal.clears_margins |= self.terminal.settings.background != 0;
        Ok(())
    }

    fn reports(&self, class: u8) -> bool {
        self.terminal.settings.raw_events.checked_shr(class.into()).is_some_and(|bits| bits & 1 != 0)
    }

    fn report_event(&mut self, os: &mut Context, event: Report) -> Result<()> {
        let Report { class, sub_class, code, qualifier, x, y, seconds, micros } = event;
        if !self.reports(class) {
            return Ok(());
        }
        let (x, y) = (x as u16, y as u16);
        self.report(os, &format!("{class};{sub_class};{code};{qualifier};{x};{y};{seconds};{micros}|"))
    }

    fn hear(&mut self, os: &mut Context, event: Ptr<InputEvent>) -> Result<()> {
        let report = Report {
            class: os.get(event.class()),
            sub_class: os.get(event.sub_class()),
            code: os.get(event.code()),
            qualifier: os.get(event.qualifier()),
            x: os.get(event.x()),
            y: os.get(event.y()),
            seconds: os.get(event.seconds()),
            micros: os.get(event.micros()),
        };
        match report.class {
            class if self.reports(class) => self.report_event(os, report)?,
            IECLASS_RAWMOUSE | IECLASS_TIMER if self.number == CONU_SNIPMAP => self.track_mouse(os, report.code),
            IECLASS_RAWKEY => match &keymap::characters(os, event, self.base.key_map())[..] {
                [b'c' | b'C'] if report.qualifier & IEQUALIFIER_RCOMMAND != 0 => {
                    if let snip @ [_, ..] = &self.snip()[..] {
                        state(os).snip = snip.into();
                    }
                    self.deselect();
                }
                [b'v' | b'V'] if report.qualifier & IEQUALIFIER_RCOMMAND != 0 => {
                    let typed: Vec<_> = state(os).snip.iter().map(|&it| if it == b'\n' { b'\r' } else { it }).collect();
                    self.receive(os, &typed)?;
                }
                [] => {}
                characters => self.receive(os, characters)?,
            },
            _ => {}
        }
        Ok(())
    }
}
