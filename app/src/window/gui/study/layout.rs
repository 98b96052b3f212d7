//! Where each panel is docked, and which tabs are in front.
//!
//! ```text
//! picture          | code             | registers
//! timeline
//! the frame's tabs           | the machine's tabs
//! ```

use std::path::PathBuf;

use egui::{CentralPanel, Context, Frame, Rect, SidePanel, TopBottomPanel, Ui};
use spellbound_debug::debugger::Stop;

use super::shared::{Focus, Shared};
use super::{blits, breakpoints, code, compare, copper, display, memory, picture, profile, prompt};
use super::{registers, search, story, system, timeline};
use crate::controls::Controls;
use crate::window::gui::stage::{Shown, Stage};
use crate::window::gui::theme;
use crate::window::link::Link;
use crate::window::messages::{Request, Status};
use crate::window::scale::Size;

const REGISTERS_WIDTH: f32 = 270.0;
const MAX_CODE_WIDTH: f32 = 760.0;
const LOWER_HEIGHT: f32 = 180.0;
/// Of the panels that tell of the machine, while it runs on without them.
const STALE_OPACITY: f32 = 0.4;

#[derive(Clone, Copy, Default, PartialEq)]
enum FrameTab {
    #[default]
    Pixel,
    Blits,
    Copper,
    Dma,
    Display,
    Compare,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum MachineTab {
    #[default]
    Memory,
    Search,
    Profile,
    Breakpoints,
    System,
    Prompt,
}

pub struct Study {
    pub picture_area: Rect,
    panels: Box<Panels>,
}

#[derive(Default)]
struct Panels {
    focus: Focus,
    /// The boot and the revision of its history that the pinned frame belongs to.
    history: (u64, u64),
    frame_tab: FrameTab,
    machine_tab: MachineTab,
    timeline: timeline::Timeline,
    picture: picture::PictureView,
    code: code::Code,
    registers: registers::Registers,
    story: story::Story,
    blits: blits::Blits,
    copper: copper::Copper,
    display: display::Display,
    compare: compare::Compare,
    memory: memory::Memory,
    search: search::Search,
    profile: profile::Profile,
    breakpoints: breakpoints::Breakpoints,
    system: system::System,
    prompt: prompt::Prompt,
}

impl Default for Study {
    fn default() -> Self {
        Self { picture_area: Rect::ZERO, panels: Box::default() }
    }
}

fn tabs<T: Copy + PartialEq>(ui: &mut Ui, front: &mut T, all: [(T, &str); 6]) {
    ui.horizontal(|ui| all.into_iter().for_each(|(tab, name)| drop(ui.selectable_value(front, tab, name))));
    ui.separator();
}

/// Keeps what is in a panel from making it larger, and lets it keep its scrolling when the window's size changes.
fn within(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    let mut inner = ui.new_child(egui::UiBuilder::new().id(name).max_rect(rect));
    inner.shrink_clip_rect(rect.expand(2.0));
    contents(&mut inner);
}

impl Study {
    pub fn moved(&mut self, stop: Option<Box<Stop>>) {
        self.panels.code.moved(stop);
    }

    pub fn unpin(&mut self) {
        self.panels.focus.pinned = None;
    }

    pub fn pinned_frame(&self) -> Option<u64> {
        self.panels.focus.pinned.as_ref().map(|pinned| pinned.frame)
    }

    pub fn compare(&mut self, capture: PathBuf) {
        self.panels.compare.open(capture);
        self.panels.frame_tab = FrameTab::Compare;
    }

    pub fn take_wish_for_capture(&mut self) -> bool {
        std::mem::take(&mut self.panels.focus.wants_capture)
    }

    pub fn pick(&mut self, link: &Link, status: &Status, pixel: Size) {
        let panels = &mut *self.panels;
        link.send(Request::Pause(true));
        panels.history = (status.game.number, status.timeline.revision);
        let cx = &mut Shared { link, status, focus: &mut panels.focus, is_scrubbing: false };
        panels.story.pick(cx, pixel, panels.blits.half_built(pixel).filter(|_| panels.frame_tab != FrameTab::Compare));
        panels.frame_tab = FrameTab::Pixel;
    }

    pub fn show(&mut self, context: &Context, link: &Link, status: &Status, controls: &Controls, stage: &mut Stage) {
        let (size, panels) = (context.content_rect().size(), &mut *self.panels);
        let history = (status.game.number, status.timeline.revision);
        let last = panels.focus.pinned.as_ref().map(|pinned| pinned.frame + 1);
        let has_run_on =
            !status.is_paused && !status.has_fault && last.is_some_and(|last| status.timeline.present > last + 5);
        if panels.history.0 != history.0 {
            panels.code.moved(None);
        }
        if std::mem::replace(&mut panels.history, history) != history || has_run_on || status.is_rewinding {
            panels.focus.pinned = None;
        }
        let cx = &mut Shared { link, status, focus: &mut panels.focus, is_scrubbing: panels.timeline.is_scrubbing };
        let opacity = if link.is_running_on() { STALE_OPACITY } else { 1.0 };
        if panels.frame_tab == FrameTab::Display && panels.display.hides_something() {
            panels.blits.show_all();
        }
        panels.story.update(cx);
        panels.blits.update(cx);
        if cx.focus.memory.is_some() {
            panels.machine_tab = MachineTab::Memory;
        } else if cx.focus.command.is_some() {
            panels.machine_tab = MachineTab::Prompt;
        }

        // The splits are remembered for each size of window, so that a new size starts with its own proportions.
        let id = |name: &str| egui::Id::new((name, size.x as u32, size.y as u32));
        // Most of what a window has beyond the smallest goes to the picture.
        let height = (0.39 * size.y).min(LOWER_HEIGHT + 0.15 * size.y);
        let lower = TopBottomPanel::bottom(id("tabs")).frame(Frame::NONE).resizable(true);
        lower.default_height(height).height_range(60.0..=(size.y - 200.0).max(60.0)).show(context, |ui| {
            let left = SidePanel::left(id("frame")).frame(theme::panel()).default_width(0.54 * size.x);
            left.width_range(100.0..=(size.x - 100.0).max(100.0)).show_inside(ui, |ui| {
                within(ui, "frame's tabs", |ui| {
                    use FrameTab::*;
                    let names = [(Pixel, "Pixel"), (Blits, "Blits"), (Copper, "Copper"), (Dma, "DMA slots")];
                    let [a, b, c, d] = names;
                    tabs(
                        ui,
                        &mut panels.frame_tab,
                        [a, b, c, d, (Display, "Planes, colours, sprites"), (Compare, "Compare")],
                    );
                    match panels.frame_tab {
                        Pixel => panels.story.show(ui, cx),
                        Blits => panels.blits.show(ui, cx),
                        Copper => panels.copper.show(ui, cx),
                        Dma => panels.display.show_slots(ui, cx),
                        Display => panels.display.show(ui, cx),
                        Compare => panels.compare.show(ui, cx),
                    }
                });
            });
            CentralPanel::default().frame(theme::panel()).show_inside(ui, |ui| {
                within(ui, "machine's tabs", |ui| {
                    use MachineTab::*;
                    let was_prompt = panels.machine_tab == Prompt;
                    let [a, b, c] = [(Memory, "Memory"), (Search, "Search"), (Profile, "Profile")];
                    tabs(
                        ui,
                        &mut panels.machine_tab,
                        [a, b, c, (Breakpoints, "Breakpoints"), (System, "OS"), (Prompt, "Prompt")],
                    );
                    ui.set_opacity(if panels.machine_tab == Memory { opacity } else { 1.0 });
                    match panels.machine_tab {
                        Memory => panels.memory.show(ui, cx),
                        Search => panels.search.show(ui, cx),
                        Profile => panels.profile.show(ui, cx),
                        Breakpoints => panels.breakpoints.show(ui, cx),
                        System => panels.system.show(ui, cx),
                        Prompt => panels.prompt.show(ui, cx, !was_prompt),
                    }
                });
            });
        });
        TopBottomPanel::bottom("timeline").frame(theme::bar()).show(context, |ui| {
            panels.timeline.show(ui, cx, &mut panels.blits);
        });
        let right = SidePanel::right(id("registers")).frame(theme::panel()).default_width(REGISTERS_WIDTH);
        right.show(context, |ui| {
            ui.set_opacity(opacity);
            within(ui, "registers", |ui| panels.registers.show(ui, cx));
        });
        let middle = SidePanel::right(id("code"))
            .frame(theme::panel())
            .default_width((0.54 * (size.x - REGISTERS_WIDTH)).min(MAX_CODE_WIDTH));
        middle.show(context, |ui| {
            ui.set_opacity(opacity);
            within(ui, "code", |ui| panels.code.show(ui, cx, panels.profile.heat(cx)));
        });

        let comparing =
            (panels.frame_tab == FrameTab::Compare).then_some(&mut panels.compare).filter(|it| it.is_showing());
        let shows_layers = panels.frame_tab == FrameTab::Display;
        let made = match &comparing {
            Some(compare) => compare.picture(),
            None => panels.blits.picture().or_else(|| shows_layers.then(|| panels.display.picture(cx))?),
        };
        let shown = made.map_or_else(|| Shown::Frame(cx.shown().1), Shown::Made);
        let panel = CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
            self.picture_area = ui.max_rect();
            let response = panels.picture.show(ui, cx, stage, shown, controls);
            match comparing {
                Some(compare) => compare.draw_over(ui, stage, &response),
                None => panels.story.draw_over(ui, stage),
            }
            response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|place| stage.pixel_at(place))
        });
        if cx.focus.code.is_some() || cx.focus.memory.is_some() || cx.focus.command.is_some() || panel.inner.is_some() {
            context.request_repaint();
        }
        panel.inner.into_iter().for_each(|pixel| self.pick(link, status, pixel));
    }
}
