//! The window itself: its size, its title and what is drawn in it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::epaint::ClippedShape;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::args::WindowArgs;
use super::egui_input::EguiInput;
use super::gui::{Gui, Shown};
use super::presenter::{Paint, Presenter};
use super::raster::Rasteriser;
use super::scale::{Placement, SHAPE};

/// The panels need a window of the first size, and take the second if the screen has room.
const STUDY_SIZES: [[f64; 2]; 2] = [[1280.0, 720.0], [1600.0, 900.0]];
/// The least time between two pictures, however fast the mouse reports.
const MIN_INTERVAL: Duration = Duration::from_millis(10);

/// An unchanged picture is still presented this often, in case the desktop has lost it.
const MAX_INTERVAL: Duration = Duration::from_millis(250);

/// While nobody touches the window, what lies over a running game is laid out only this often.
const LAYOUT_INTERVAL: Duration = Duration::from_millis(100);

/// All that decides what is in the window.
type Contents = (Shown, Placement, PhysicalSize<u32>, Vec<ClippedShape>);

pub struct View {
    pub window: Arc<Window>,
    /// As last reported. Asking a window that has just been destroyed for its size panics.
    pub size: PhysicalSize<u32>,
    pub input: EguiInput,
    pub context: egui::Context,
    /// When it is next to be drawn.
    pub due: Option<Instant>,
    drawn_at: Instant,
    /// Until then, a new frame of a running game needs no new layout.
    laid_out_until: Instant,
    /// What was last presented, and when. Few games change their picture in every frame.
    presented: Option<(Contents, Instant)>,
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
            laid_out_until: Instant::now(),
            presented: None,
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

    /// Something other than the machine's picture has changed.
    pub fn lay_out_soon(&mut self) {
        self.laid_out_until = Instant::now();
        self.draw_after(Duration::ZERO);
    }

    /// Lets the `gui` act on the input since the last call, and draws it unless the window is about to close.
    pub fn draw(&mut self, gui: &mut Gui, is_closing: bool) -> Result<(), String> {
        (self.drawn_at, self.due) = (Instant::now(), None);
        let left = self.laid_out_until.checked_duration_since(self.drawn_at);
        if let Some((left, ((.., shapes), _))) = left.zip(self.presented.as_ref())
            && gui.follow_picture()
        {
            let shapes = shapes.clone();
            self.draw_after(left);
            return self.present_if_changed(gui, shapes);
        }
        let output = self.context.run(self.input.take(self.size, self.scale()), |context| gui.show(context));
        if is_closing {
            return Ok(());
        }
        let delay =
            output.viewport_output.values().map(|viewport| viewport.repaint_delay).min().unwrap_or(Duration::MAX);
        self.laid_out_until = self.drawn_at + delay.min(LAYOUT_INTERVAL);
        self.draw_after(delay);
        self.input.obey(output.platform_output, &self.window);
        for (id, delta) in &output.textures_delta.set {
            self.rasteriser.set_texture(*id, delta);
            self.presented = None;
        }
        let drawn = self.present_if_changed(gui, output.shapes);
        output.textures_delta.free.iter().for_each(|id| self.rasteriser.free_texture(*id));
        drawn
    }

    fn present_if_changed(&mut self, gui: &Gui, shapes: Vec<ClippedShape>) -> Result<(), String> {
        let (shown, placement) = gui.picture();
        let contents = (shown.clone(), placement, self.size, shapes);
        let age = self.presented.as_ref().filter(|(old, _)| *old == contents).map(|(_, time)| time.elapsed());
        let Some(left) = age.and_then(|age| MAX_INTERVAL.checked_sub(age)) else { return self.present(contents) };
        self.draw_after(left);
        Ok(())
    }

    fn present(&mut self, contents: Contents) -> Result<(), String> {
        let scale = self.context.pixels_per_point();
        let ((shown, placement, size, shapes), _) = self.presented.insert((contents, Instant::now()));
        let primitives = self.context.tessellate(shapes.clone(), scale);
        let paint = |pixels: &mut [u32]| self.rasteriser.paint(&primitives, scale, pixels, size.width as usize);
        let paint = (!primitives.is_empty()).then_some(&paint as Paint);
        self.presenter.present((&|y| shown.row(y), *placement), paint, *size).map_err(|error| error.to_string())
    }
}
