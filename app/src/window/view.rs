//! The window itself: its size, its title and what is drawn in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use spellbound_emu::Picture;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::args::WindowArgs;
use super::overlay::Canvas;
use super::presenter::Presenter;
use super::scale::{Placement, SHAPE};
use crate::controls::Controls;

/// A notice stays for this long, and a little longer for each character.
const NOTICE_TIME: Duration = Duration::from_millis(1500);
const CHARACTER_TIME: Duration = Duration::from_millis(40);

pub struct View {
    pub window: Arc<Window>,
    /// As last reported. Asking a window that has just been destroyed for its size panics.
    pub size: PhysicalSize<u32>,
    pub shows_help: bool,
    /// With the time at which it goes.
    notice: Option<(String, Instant)>,
    presenter: Presenter,
}

impl View {
    pub fn open(event_loop: &ActiveEventLoop, title: &str, options: &WindowArgs) -> Result<Self, String> {
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_inner_size(LogicalSize::new(SHAPE.0 as u32, SHAPE.1 as u32))
            .with_min_inner_size(LogicalSize::new(160, 120))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| error.to_string())?);
        let (size, presenter) = (window.inner_size(), Presenter::new(Arc::clone(&window), options.presenter)?);
        Ok(Self { window, size, shows_help: false, notice: None, presenter })
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    pub fn notify(&mut self, text: String) {
        let ends = Instant::now() + NOTICE_TIME + CHARACTER_TIME * text.len().min(200) as u32;
        self.notice = Some((text, ends));
        self.window.request_redraw();
    }

    /// Takes down a notice whose time is up, or says when that will be.
    pub fn expire_notice(&mut self) -> Option<Instant> {
        if self.notice.take_if(|notice| notice.1 <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        self.notice.as_ref().map(|notice| notice.1)
    }

    pub fn placement(&self, picture: &Picture, controls: &Controls) -> Placement {
        let window = (self.size.width as usize, self.size.height as usize);
        Placement::new((picture.width(), picture.height()), window, controls.integer_scaling)
    }

    pub fn draw(&mut self, picture: &Picture, controls: &Controls) -> Result<(), String> {
        let mut pixels = std::borrow::Cow::Borrowed(picture.pixels());
        if self.shows_help {
            Canvas { pixels: pixels.to_mut(), width: picture.width() }.help(controls);
        }
        if let Some((text, _)) = &self.notice {
            Canvas { pixels: pixels.to_mut(), width: picture.width() }.notice(text);
        }
        self.presenter.present(&pixels, self.placement(picture, controls), self.size)
    }
}
