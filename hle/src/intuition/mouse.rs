//! Where the mouse is. `IntuitionBase` has it in hires pixels and interlaced rows from the view's origin. One count of
//! the mouse moves it by one of those.

use super::remake_display::{bounds, mode_of};
use super::types::*;
use super::{base, box_contains, read_box, screens, window_box, windows_of};
use crate::graphics::types::VP_HIDE;
use crate::graphics::{chain, monitors};
use crate::layers::types::Layer;
use crate::prelude::*;

pub fn position(os: &Context) -> [i32; 2] {
    [base(os).mouse_x(), base(os).mouse_y()].map(|field| os.get(field).into())
}

/// The size of a screen's pixel, in halves of the mouse's units.
pub fn pixel_size(os: &Context, screen: Ptr<Screen>) -> [i32; 2] {
    let mode = mode_of(os, screen);
    [mode.pixel_width(), 4 / mode.rows_per_line()]
}

pub fn on_screen(os: &Context, screen: Ptr<Screen>) -> [i32; 2] {
    let (position, size, bounds) = (position(os), pixel_size(os, screen), bounds(os, screen));
    [0, 1].map(|i| (2 * position[i]).div_euclid(size[i]) - bounds[i])
}

/// Where a pixel of a screen is.
pub fn of_pixel(os: &Context, screen: Ptr<Screen>, pixel: [i32; 2]) -> [i32; 2] {
    let (size, bounds) = (pixel_size(os, screen), bounds(os, screen));
    [0, 1].map(|i| (pixel[i] + bounds[i]) * size[i] / 2)
}

fn shown(os: &Context) -> Result<Vec<Ptr<Screen>>> {
    Ok(screens(os)?.into_iter().filter(|screen| os.get(screen.view_port().modes()) & VP_HIDE == 0).collect())
}

/// Moves the mouse within the screens that show, and tells every screen and window where it is.
pub fn move_by(os: &mut Context, delta: [i32; 2]) -> Result<()> {
    let shown = shown(os)?;
    for (i, field) in [base(os).mouse_x(), base(os).mouse_y()].into_iter().enumerate() {
        let extent = |&screen: &Ptr<Screen>| {
            let (clip, bounds) = (monitors::read_rectangle(os, screen.display_clip()), bounds(os, screen));
            // A screen that has been pulled down can be pushed up again.
            let start = if super::dragging::is_dragging_screen(os) { clip[i] } else { bounds[i].max(clip[i]) };
            let edges = [start, (bounds[i] + bounds[i + 2]).min(clip[i + 2] + 1)];
            edges.map(|edge| edge * pixel_size(os, screen)[i] / 2)
        };
        let [least, end] = shown.iter().map(extent).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0, 1]);
        os.set(field, (i32::from(os.get(field)) + delta[i]).min(end - 1).max(least) as i16);
    }
    for screen in screens(os)? {
        let [x, y] = on_screen(os, screen);
        os.set(screen.mouse_x(), x as i16);
        os.set(screen.mouse_y(), y as i16);
        for window in windows_of(os, screen)? {
            let ([left, top, ..], borders) = (read_box(os, window.bounds()), window_box::borders(os, window));
            os.set(window.mouse_x(), (x - left) as i16);
            os.set(window.mouse_y(), (y - top) as i16);
            os.set(window.gzz_mouse_x(), (x - left - borders[0]) as i16);
            os.set(window.gzz_mouse_y(), (y - top - borders[1]) as i16);
        }
    }
    Ok(())
}

pub fn screen_beneath(os: &Context) -> Result<Option<Ptr<Screen>>> {
    Ok(shown(os)?.into_iter().find(|&screen| on_screen(os, screen)[1] >= 0))
}

pub fn window_beneath(os: &Context) -> Result<Option<Ptr<Window>>> {
    let Some(screen) = screen_beneath(os)? else { return Ok(None) };
    let layers = chain(os, os.get(screen.layer_info().top_layer()), Layer::back)?;
    let mut windows = layers.into_iter().map(|layer| os.get(layer.window()).cast::<Window>());
    let is_open = |window: &Ptr<Window>| os.state.intuition.windows.contains_key(window);
    Ok(windows.find(|window| is_open(window) && box_contains(read_box(os, window.bounds()), on_screen(os, screen))))
}
