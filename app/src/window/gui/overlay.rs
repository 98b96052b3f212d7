//! What lies over the picture: the menu bar, badges, drive lights and notices. None of it reaches a screenshot, and
//! while a game is simply being played there is none of it.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Context, Event, Frame, Id, Margin, Order, Rect, RichText, Sense, Ui, vec2};

use super::root::{Dialog, Gui};
use super::theme;
use crate::controls::Command;

/// How long the menu bar stays after the mouse has moved, and the drives after a light has gone out.
const MENU_TIME: Duration = Duration::from_secs(3);
const LIGHT_TIME: Duration = Duration::from_millis(1500);
/// A job that ends sooner shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(250);
const TICK: Duration = Duration::from_millis(200);
const MARGIN: f32 = 10.0;
const MIN_WIDTH: f32 = 100.0;
/// The most lines that the guest has printed to show once it has ended.
const LAST_WORDS: usize = 8;

/// Shows something in a corner, or at the middle of an edge, of `room`.
fn corner(context: &Context, room: Rect, align: Align2, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::new(("corner", align.x() as u8, align.y() as u8))).order(Order::Middle).movable(false);
    area.pivot(align).fixed_pos(align.pos_in_rect(&room.shrink(MARGIN))).show(context, |ui| {
        ui.set_max_width((room.width() - 2.0 * MARGIN).max(MIN_WIDTH));
        contents(ui);
    });
}

fn plate(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame =
        Frame::NONE.fill(theme::WELL.gamma_multiply(0.92)).corner_radius(5).inner_margin(Margin::symmetric(10, 5));
    frame.show(ui, contents);
}

fn light(ui: &mut Ui, is_lit: bool, colour: Color32, words: String) {
    let (rect, _) = ui.allocate_exact_size(vec2(16.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, if is_lit { colour } else { Color32::from_gray(60) });
    ui.label(RichText::new(words).monospace());
}

impl Gui {
    pub(super) fn overlay(&mut self, context: &Context) {
        let mut room = if self.is_studying() { self.study.picture_area } else { context.content_rect() };
        let shows_menu = !self.is_studying() && self.shows_menu(context);
        if shows_menu {
            let bar =
                Area::new(Id::new("menu over the picture")).order(Order::Foreground).fixed_pos(room.min).movable(false);
            let shown = bar.show(context, |ui| {
                theme::bar().show(ui, |ui| {
                    ui.set_width((room.width() - 16.0).max(MIN_WIDTH));
                    self.menu(ui);
                })
            });
            if shown.response.contains_pointer() {
                self.pointed_at = Instant::now();
            }
            room.min.y = shown.response.rect.max.y;
            if std::mem::replace(&mut self.menu_height, shown.response.rect.height()) == 0.0 {
                context.request_repaint();
            }
        }
        self.badges(context, room);
        self.lights(context, room);
        self.notices.retain(|notice| notice.1 > Instant::now());
        let is_welcoming = self.is_welcoming && !self.is_studying() && self.dialog.is_none();
        if !self.notices.is_empty() || is_welcoming {
            corner(context, room, Align2::LEFT_BOTTOM, |ui| {
                for (text, ends) in &self.notices {
                    plate(ui, |ui| drop(ui.label(text)));
                    context.request_repaint_after(ends.saturating_duration_since(Instant::now()));
                }
                if is_welcoming {
                    plate(ui, |ui| self.welcome(ui));
                }
            });
        }
        if let Some(code) = self.status.return_code.filter(|_| !self.is_studying() && self.dialog.is_none()) {
            self.ending(context, room, code);
        }
    }

    fn shows_menu(&mut self, context: &Context) -> bool {
        let has_moved = context.input(|input| input.events.iter().any(|event| matches!(event, Event::PointerMoved(_))));
        if has_moved || egui::Popup::is_any_open(context) {
            self.pointed_at = Instant::now();
        }
        let left = MENU_TIME.checked_sub(self.pointed_at.elapsed());
        left.inspect(|&left| context.request_repaint_after(left));
        left.is_some() || self.needs_pointer() || self.is_still() || self.is_welcoming
    }

    fn welcome(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.label("This is the demo disc.");
            if theme::main_button(ui, "Open your own disc…").clicked() {
                self.command(Command::Open);
            }
            ui.label("or drop one on this window.");
            self.is_welcoming &= !ui.button("Hide this").clicked();
        });
    }

    pub(super) fn has_last_words(&self) -> bool {
        self.status.return_code != Some(0) || self.log.iter().any(|(line, is_guests)| *is_guests && !line.is_empty())
    }

    /// A program that only prints, or gives up at once, would otherwise leave a blank picture and no reason.
    fn ending(&mut self, context: &Context, room: Rect, code: i32) {
        let printed = self.log.iter().rev().filter(|(line, is_guests)| *is_guests && !line.is_empty());
        let lines: Vec<_> = printed.take(LAST_WORDS).map(|(line, _)| line.as_str()).collect();
        if self.has_last_words() {
            corner(context, room, Align2::LEFT_CENTER, |ui| {
                plate(ui, |ui| {
                    ui.label(format!("The program has ended, with return code {code}."));
                    lines.iter().rev().for_each(|line| drop(ui.monospace(*line)));
                });
            });
        }
    }

    fn badges(&mut self, context: &Context, room: Rect) {
        let (status, is_studying) = (&self.status, self.is_studying());
        let behind =
            (status.timeline.last - status.timeline.present.min(status.timeline.last)) as f64 / status.frame_rate;
        let pace = match () {
            () if status.is_rewinding && status.timeline.present <= status.timeline.first => {
                Some("⏪ As far back as it goes".into())
            }
            () if status.is_rewinding => Some(format!("⏪ Rewinding: {behind:.1} s")),
            () if status.has_fault => None,
            () if status.is_paused && behind > 0.0 => (!is_studying).then(|| format!("⏸ Paused, {behind:.1} s back")),
            () if status.is_paused => (!is_studying).then(|| "⏸ Paused".into()),
            () => status.is_fast.then(|| "⏩ Fast forward".into()),
        };
        let video = status
            .video_frames
            .map(|frames| format!("⏺ Recording {}", theme::clock(frames as f64 / status.frame_rate)));
        let fault = self.fault.clone().filter(|_| status.has_fault && self.dialog.is_none());
        if pace.is_none() && video.is_none() && fault.is_none() {
            return;
        }
        let (can_go_on, last) = (status.is_paused && !status.is_rewinding, status.timeline.last);
        corner(context, room, Align2::RIGHT_TOP, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            plate(ui, |ui| {
                video.into_iter().for_each(|words| drop(ui.label(RichText::new(words).color(theme::BAD))));
                if let Some(words) = pace {
                    ui.horizontal(|ui| {
                        ui.label(RichText::new(words).size(17.0).color(theme::ACCENT));
                        let words = if behind > 0.0 { "Go on from here" } else { "Go on" };
                        if can_go_on && ui.button(words).clicked() {
                            self.command(Command::Pause);
                        }
                        if can_go_on && behind > 0.0 && ui.button("To the latest").clicked() {
                            self.link.seek_frame(last);
                        }
                    });
                }
                if let Some(problem) = fault
                    && ui.button(RichText::new("Stopped. What happened?").color(theme::BAD)).clicked()
                {
                    self.dialog = Some(Dialog::Problem(problem));
                }
            });
        });
    }

    fn lights(&mut self, context: &Context, room: Rect) {
        let status = &self.status;
        if status.cd_sector.is_some() || status.floppies.iter().any(|drive| drive.is_lit) {
            self.lit_at = Some(Instant::now());
        }
        let left = self.lit_at.and_then(|lit| LIGHT_TIME.checked_sub(lit.elapsed()));
        let Some(left) = left.filter(|_| !self.is_studying() || !status.is_paused) else { return };
        context.request_repaint_after(left);
        let floppies = status.floppies.iter().enumerate().filter(|(_, drive)| drive.disk.is_some() || drive.is_lit);
        if !status.game.has_cd && floppies.clone().next().is_none() {
            return;
        }
        corner(context, room, Align2::RIGHT_BOTTOM, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 0.0;
            plate(ui, |ui| {
                if status.game.has_cd {
                    let place = status.cd_sector.map_or(String::new(), |sector| sector.to_string());
                    ui.horizontal(|ui| light(ui, status.cd_sector.is_some(), theme::GOOD, format!("CD {place:>6}")));
                }
                for (number, drive) in floppies {
                    let words = format!("DF{number}: {:02}", drive.cylinder);
                    ui.horizontal(|ui| light(ui, drive.is_lit, theme::ACCENT, words));
                }
            });
        });
    }

    /// The job in hand, once it has taken a while. It is laid out from right to left.
    pub(super) fn progress(&mut self, ui: &mut Ui) {
        let Some(job) = self.link.job() else { return };
        ui.ctx().request_repaint_after(TICK);
        if job.elapsed() >= PROGRESS_DELAY {
            ui.add_space(16.0);
            if ui.add(egui::Button::new("Cancel").fill(theme::CHOSEN)).clicked() {
                job.cancel();
            }
            let (frames, seconds) = (job.frames.load(Ordering::Relaxed), job.elapsed().as_secs_f32());
            let frames = match job.total.load(Ordering::Relaxed) {
                _ if frames == 0 => String::new(),
                0 => format!("{frames} frames, "),
                total => format!("{frames} of {total} frames, "),
            };
            ui.label(RichText::new(format!("{}… {frames}{seconds:.1} s", job.label)).color(theme::ACCENT));
        }
    }
}
