//! The registers and the stack. What the last move has changed is marked.

use std::sync::Arc;

use egui::{Color32, ScrollArea, Ui};
use spellbound_debug::debugger::{CpuState, Found, NamedAddress, StackFrame};

use super::shared::Shared;
use crate::window::gui::query::Query;
use crate::window::gui::theme;

const STACK_LONGS: u32 = 24;
const SUPERVISOR: u16 = 0x2000;

struct State {
    cpu: CpuState,
    moment: u64,
    /// The data register that the next instruction divides.
    dividend: Option<usize>,
    calls: Vec<StackFrame>,
    /// Each long on the stack, and what it points to if that is in a module.
    stack: Vec<(u32, Option<NamedAddress>)>,
}

#[derive(Default)]
pub struct Registers {
    state: Query<u64, State>,
    /// The state that is on show, and the one from before the machine last moved.
    shown: Option<Arc<State>>,
    before: Option<Arc<State>>,
}

/// The register of a `DIVS` or `DIVU`, which comes last.
fn dividend(instruction: &str) -> Option<usize> {
    let register = instruction.strip_prefix("div")?.rsplit_once('d')?.1;
    register.parse().ok().filter(|&number| number < 8)
}

/// Most code works in words, so unless a long is wanted or is the same number, it is the low word, marked `w`.
fn decimal(value: u32, is_long: bool) -> String {
    let (long, word) = (value as i32, value as i16);
    if is_long || long == i32::from(word) { format!("{long} ") } else { format!("{word}w") }
}

impl Registers {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        self.state.look(cx.link, cx.status.epoch, |play| {
            let (debugger, machine) = (&play.debugger, play.machine());
            let long = |index: u32| {
                let value = machine.read_long(machine.registers().a[7].wrapping_add(4 * index));
                (
                    value,
                    (value <= spellbound_emu::ADDRESS_MASK && machine.locate(value).is_some())
                        .then(|| debugger.name_address(value)),
                )
            };
            let stack = (0..STACK_LONGS).map(long).collect();
            let (cpu, dividend) = (debugger.registers(), dividend(&debugger.position().instruction.text));
            Ok(State { cpu, moment: machine.moment(), dividend, calls: debugger.backtrace(), stack })
        });
        let Some(state) = self.state.show(ui) else { return };
        if let Some(old) = self.shown.replace(state.clone()).filter(|old| old.moment != state.moment) {
            self.before = Some(old);
        }
        let (now, old) = (&state.cpu.registers, &self.before.as_ref().unwrap_or(&state).cpu.registers);
        let mark = |has_changed: bool| if has_changed { theme::ACCENT } else { theme::TEXT };
        ui.spacing_mut().item_spacing.y = 0.0;
        for n in 0..8 {
            let (data, address) = (now.d[n], now.a[n]);
            let texts = [
                format!("d{n} "),
                format!("{data:08x}"),
                format!("{:>8}", decimal(data, state.dividend == Some(n))),
                format!(" a{n} "),
                format!("{address:08x}"),
            ];
            let colours =
                [theme::DIM, mark(data != old.d[n]), mark(data != old.d[n]), theme::DIM, mark(address != old.a[n])];
            let parts: Vec<_> = texts.iter().map(String::as_str).zip(colours).collect();
            let words = format!(
                "d{n} is {} as a long, and its words are {} and {}.\nClick to see the memory at a{n}.",
                data as i32,
                (data >> 16) as i16,
                data as i16
            );
            if theme::row(ui, &parts, None).on_hover_text(words).clicked() {
                cx.focus.memory = Some(format!("${:06x}", address & spellbound_emu::ADDRESS_MASK));
            }
        }
        ui.add_space(5.0);
        let flag = |(name, bit): (&'static str, u16)| -> (String, Color32) {
            let is_set = now.sr & bit != 0;
            let colour = if (now.sr ^ old.sr) & bit != 0 {
                theme::ACCENT
            } else if is_set {
                theme::TEXT
            } else {
                theme::DIM
            };
            (format!("{name}={} ", u8::from(is_set)), colour)
        };
        let flags = [("X", 16), ("N", 8), ("Z", 4), ("V", 2), ("C", 1)].map(flag);
        let (sr, mode) = (format!("{:04x}", now.sr), if now.sr & SUPERVISOR != 0 { "supervisor" } else { "user" });
        let parts: Vec<_> = flags
            .iter()
            .map(|(text, colour)| (text.as_str(), *colour))
            .chain([(" sr ", theme::DIM), (&*sr, mark(now.sr != old.sr))])
            .collect();
        theme::row(ui, &parts, None).on_hover_text(format!("In {mode} mode, with interrupt mask {}", now.sr >> 8 & 7));
        let beam = format!("frame {}, line {}, clock {}", state.cpu.frame, state.cpu.beam.line, state.cpu.beam.clock);
        theme::row(ui, &[(&beam, theme::DIM)], None);
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| stack(ui, cx, &state));
    }
}

fn stack(ui: &mut Ui, cx: &mut Shared, state: &State) {
    let name = |at: &NamedAddress| at.name.clone().unwrap_or_else(|| at.location.clone());
    theme::hint(ui, "Callers");
    for call in &state.calls {
        let doubt = if call.found == Found::StackScan { " ?" } else { "" };
        if theme::row(ui, &[(&name(&call.at), theme::NAME), (doubt, theme::DIM)], None).clicked() {
            cx.focus.code = Some(format!("${:06x}", call.at.address));
        }
    }
    ui.add_space(5.0);
    theme::hint(ui, "Stack");
    for (index, (value, at)) in state.stack.iter().enumerate() {
        let (offset, long, name) =
            (format!("+{:<3}", 4 * index), format!("{value:08x} "), at.as_ref().map(name).unwrap_or_default());
        if theme::row(ui, &[(&offset, theme::DIM), (&long, theme::TEXT), (&name, theme::NAME)], None).clicked() {
            cx.focus.memory = Some(format!("${:06x}", value & spellbound_emu::ADDRESS_MASK));
        }
    }
}
