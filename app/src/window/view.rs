//! The window itself: its size, its title and what is drawn in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::args::WindowArgs;
use super::egui_input::EguiInput;
use super::gui::Gui;
use super::presenter::{Paint, Presenter};
use super::raster::Rasteriser;
use super::scale::SHAPE;

/// The panels need a window of the first size, and take the second if the screen has room.
const STUDY_SIZES: [[f64; 2]; 2] = [[1280.0, 720.0], [1600.0, 900.0]];
/// The least time between two pictures, however fast the mouse reports.
const MIN_INTERVAL: Duration = Duration::from_millis(10);

pub struct View {
    pub window: Arc<Window>,
    /// As last reported. Asking a window that has just been destroyed for its size panics.
    pub size: PhysicalSize<u32>,
    pub input: EguiInput,
    pub context: egui::Context,
    /// When it is next to be drawn.
    pub due: Option<Instant>,
    drawn_at: Instant,
    title: String,
    /// The size to go back to when the panels close.
    size_before_study: Option<PhysicalSize<u32>>,
    rasteriser: Rasteriser,
    presenter: Presenter,
}

impl View {
    pub fn open(event_loop: &ActiveEventLoop, title: String, options: &WindowArgs) -> Result<Self, String> {
        let attributes = Window::default_attributes()
            .with_title(&title)
            .with_inner_size(LogicalSize::new(SHAPE.0 as u32, SHAPE.1 as u32))
            .with_min_inner_size(LogicalSize::new(SHAPE.0 as u32 / 2, SHAPE.1 as u32 / 2))
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes).map_err(|error| error.to_string())?);
        Ok(Self {
            size: window.inner_size(),
            presenter: Presenter::new(Arc::clone(&window), options.presenter)?,
            window,
            input: EguiInput::new(),
            context: egui::Context::default(),
            due: Some(Instant::now()),
            drawn_at: Instant::now(),
            title,
            size_before_study: None,
            rasteriser: Rasteriser::default(),
        })
    }

    /// The pixels in one of egui's points.
    pub fn scale(&self) -> f32 {
        self.window.scale_factor() as f32
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    /// Grows the window if the panels need that, and puts it back when they close.
    pub fn fit(&mut self, is_studying: bool) {
        let [small, large] =
            STUDY_SIZES.map(|size| LogicalSize::<f64>::from(size).to_physical(self.window.scale_factor()));
        let holds = |outer: PhysicalSize<u32>, inner: PhysicalSize<u32>| {
            outer.width >= inner.width && outer.height >= inner.height
        };
        let wanted = if !is_studying {
            self.size_before_study.take()
        } else if holds(self.size, small) || self.window.fullscreen().is_some() || self.window.is_maximized() {
            None
        } else {
            self.size_before_study = Some(self.size);
            let screen = self.window.current_monitor().map_or(small, |monitor| monitor.size());
            let size = if holds(screen, large) { large } else { small };
            Some(PhysicalSize::new(size.width.min(screen.width), size.height.min(screen.height)))
        };
        self.size = wanted.and_then(|size| self.window.request_inner_size(size)).unwrap_or(self.size);
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn draw_after(&mut self, delay: Duration) {
        if let Some(due) = Instant::now().checked_add(delay).map(|due| due.max(self.drawn_at + MIN_INTERVAL)) {
            self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        }
    }

    /// Lets the `gui` act on the input since the last call, and draws it unless the window is about to close.
    pub fn draw(&mut self, gui: &mut Gui, is_closing: bool) -> Result<(), String> {
        let output = self.context.run(self.input.take(self.size, self.scale()), |context| gui.show(context));
        if is_closing {
            return Ok(());
        }
        (self.drawn_at, self.due) = (Instant::now(), None);
        output.viewport_output.values().for_each(|viewport| self.draw_after(viewport.repaint_delay));
        self.input.obey(output.platform_output, &self.window);
        output.textures_delta.set.iter().for_each(|(id, delta)| self.rasteriser.set_texture(*id, delta));
        let (scale, width) = (output.pixels_per_point, self.size.width as usize);
        let primitives = self.context.tessellate(output.shapes, scale);
        let paint = |pixels: &mut [u32]| self.rasteriser.paint(&primitives, scale, pixels, width);
        let paint = (!primitives.is_empty()).then_some(&paint as Paint);
        let drawn = self.presenter.present(gui.picture(), paint, self.size).map_err(|error| error.to_string());
        output.textures_delta.free.iter().for_each(|id| self.rasteriser.free_texture(*id));
        drawn
    }
}
