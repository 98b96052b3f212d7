//! The blits that built the frame on show, and the picture as it stood after each.

use std::sync::Arc;

use egui::Ui;
use spellbound_debug::blits::{channels, formula};
use spellbound_debug::why::{FrameAnalysis, Replay};
use spellbound_driver::Error;
use spellbound_emu::Agent;
use spellbound_picture::Image;

use super::shared::{FrameKey, Shared};
use super::story::HalfBuilt;
use crate::window::gui::query::Query;
use crate::window::gui::theme;
use crate::window::scale::Size;

/// What was drawn longer ago than this is taken to have been there all along.
const LOOK_BACK_FRAMES: u64 = 64;

struct Built {
    analysis: FrameAnalysis,
    replay: Replay,
    cells: Image,
}

#[derive(Default)]
pub struct Blits {
    built: Query<FrameKey, Built>,
    /// The frame whose blits the user wants. Finding them takes a while, so it is not done unasked.
    wanted: Option<FrameKey>,
    /// A place on the track that was chosen before the blits were known.
    wanted_share: Option<f64>,
    /// The blit, and the picture after it.
    chosen: Option<(usize, Arc<Image>)>,
    /// The machine has yet to be taken to it, and the list to be scrolled to it.
    must_seek: bool,
    must_scroll: bool,
}

impl Blits {
    pub fn update(&mut self, cx: &mut Shared) {
        if self.wanted != cx.frame_key() {
            (self.wanted, self.wanted_share) = (None, None);
        }
        if cx.focus.pinned.is_none() || self.wanted.is_none() {
            self.chosen = None;
        }
        let frame = cx.frame();
        self.built.ask(cx.link, "Finding the frame's blits", self.wanted, move |play, ticket| {
            let past = &mut ticket.past(play, frame.saturating_sub(LOOK_BACK_FRAMES), frame);
            let analysis = FrameAnalysis::of(past, frame, None).map_err(Error::input)?;
            let replay = analysis.replay(past, frame).map_err(Error::input)?;
            Ok(Built { replay, cells: analysis.cell_map(), analysis })
        });
        if let Some(share) = self.wanted_share.take_if(|_| self.built.get().is_some()) {
            self.choose_share(cx, share);
        }
        if let Some((built, (index, _))) =
            self.built.get().zip(self.chosen.as_ref()).filter(|_| self.must_seek && !cx.link.is_moving())
        {
            self.must_seek = false;
            cx.go_to_blit(&built.replay.steps[*index].blit.started);
        }
    }

    fn count(&self) -> Option<usize> {
        self.built.get().map(|built| built.replay.steps.len())
    }

    /// How far along the track the chosen blit is. The end of the track is the finished picture.
    pub fn share(&self) -> f64 {
        let chosen = self.chosen.as_ref().zip(self.count()).map(|((index, _), count)| *index as f64 / count as f64);
        self.wanted_share.or(chosen).unwrap_or(1.0)
    }

    pub fn choose_share(&mut self, cx: &mut Shared, share: f64) {
        self.wanted = cx.frame_key();
        match self.count() {
            Some(count) => self.choose(cx, (share * count as f64).round() as usize),
            None => self.wanted_share = Some(share),
        }
    }

    pub fn move_by(&mut self, cx: &mut Shared, by: i64) {
        match self.count() {
            Some(count) => {
                self.choose(cx, self.chosen.as_ref().map_or(count, |it| it.0).saturating_add_signed(by as isize))
            }
            None => self.choose_share(cx, if by < 0 { 1.0 } else { 0.0 }),
        }
    }

    fn choose(&mut self, cx: &mut Shared, index: usize) {
        let Some(built) = self.built.get().filter(|built| index < built.replay.steps.len()) else {
            self.chosen = None;
            return;
        };
        if self.chosen.as_ref().is_some_and(|chosen| chosen.0 == index) {
            return;
        }
        cx.pin();
        self.chosen = Some((index, built.replay.picture_after(&built.cells, index + 1).into()));
        (self.must_seek, self.must_scroll) = (true, true);
    }

    pub fn show_all(&mut self) {
        self.chosen = None;
    }

    /// If the picture on show is half built: after how many blits, and a pixel of it.
    pub fn half_built(&self, (x, y): Size) -> Option<HalfBuilt> {
        let (built, (index, picture)) = self.built.get().zip(self.chosen.clone())?;
        Some(HalfBuilt {
            blits: index + 1,
            pixel: built.analysis.half_built(&built.replay, index + 1, [x, y]),
            picture,
        })
    }

    pub fn caption(&self) -> String {
        match (&self.chosen, self.count()) {
            (Some((index, _)), Some(count)) => format!("After blit {} of {count}", index + 1),
            (None, Some(0)) => "No blit drew this frame".into(),
            (None, Some(count)) => format!("After all {count} blits"),
            _ if self.built.is_pending() => "Finding the blits…".into(),
            _ => "Drag to see the frame being built".into(),
        }
    }

    pub fn picture(&self) -> Option<Arc<Image>> {
        self.chosen.as_ref().map(|chosen| chosen.1.clone())
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Shared) {
        if std::mem::replace(&mut self.wanted, cx.frame_key()) != self.wanted {
            self.update(cx);
        }
        let Some(built) = self.built.show(ui) else { return };
        let (steps, chosen, mut clicked) = (&built.replay.steps, self.chosen.as_ref().map(|it| it.0), None);
        if steps.is_empty() {
            return theme::hint(ui, "No blit drew this frame.");
        }
        theme::row(ui, &[("   Blit Frame Line Kind  Pixels Uses D =              Started at", theme::DIM)], None);
        theme::rows(ui, "blits", steps.len(), chosen.filter(|_| std::mem::take(&mut self.must_scroll)), |ui, index| {
            let (started, shows) = (&steps[index].blit.started, !steps[index].changes.is_empty());
            let blit = &started.blit;
            let size = if blit.mode() == "line" {
                blit.height.to_string()
            } else {
                format!("{}x{}", 16 * u32::from(blit.width), blit.height)
            };
            let when = format!("{:>7} {:>5} {:>4} ", blit.id, started.frame, started.beam.line);
            let minterm = formula(blit.bltcon0 as u8).replace(' ', "");
            let what = format!("{} {size:>7} {:<4} {minterm:<16} ", blit.mode(), channels(blit));
            let parts = [
                (&*when, theme::DIM),
                (&what, if shows { theme::TEXT } else { theme::DIM }),
                (if matches!(blit.by, Agent::Copper(_)) { "Copper " } else { "" }, theme::ACCENT),
                (&started.place.to_string(), theme::NAME),
            ];
            if theme::row(ui, &parts, (chosen == Some(index)).then_some(theme::CHOSEN)).clicked() {
                clicked = Some(if chosen == Some(index) { usize::MAX } else { index });
            }
        });
        if let Some(index) = clicked {
            self.choose(cx, index);
            self.must_scroll = false;
            ui.ctx().request_repaint();
        }
    }
}
