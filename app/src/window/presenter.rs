//! Puts pictures in the window, through the GPU or in software.

use std::error::Error;
use std::sync::Arc;

use pixels::wgpu::{DeviceType, SurfaceError};
use pixels::{Pixels, ScalingMode, SurfaceTexture};
use spellbound_picture::rows;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::scale::{Placement, Rows, SHAPE, whole};

pub type Paint<'a> = &'a dyn Fn(&mut [u32]);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum PresenterName {
    Gpu,
    Software,
}

pub enum Presenter {
    /// With the size that the surface was last given, and whether the picture was then scaled by a whole number.
    Gpu {
        pixels: Box<Pixels<'static>>,
        surface_size: Option<(PhysicalSize<u32>, bool)>,
        composed: Vec<u32>,
    },
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Presenter {
    /// With no choice made, takes the GPU unless there is none or it is itself emulated, which costs more than we do.
    pub fn new(window: Arc<Window>, choice: Option<PresenterName>) -> Result<Self, String> {
        match choice {
            Some(PresenterName::Gpu) => {
                Self::gpu(window).map_err(|error| format!("no usable GPU ({error}); try --presenter software"))
            }
            Some(PresenterName::Software) => Self::software(window),
            None => match Self::gpu(Arc::clone(&window)).ok().filter(Self::is_accelerated) {
                Some(presenter) => Ok(presenter),
                None => Self::software(window),
            },
        }
    }

    fn gpu(window: Arc<Window>) -> Result<Self, pixels::Error> {
        // These sizes are placeholders: the buffer and the surface are resized to suit each picture.
        let pixels = Box::new(Pixels::new(1, 1, SurfaceTexture::new(1, 1, window))?);
        Ok(Self::Gpu { pixels, surface_size: None, composed: Vec::new() })
    }

    fn software(window: Arc<Window>) -> Result<Self, String> {
        softbuffer::Context::new(Arc::clone(&window))
            .and_then(|context| softbuffer::Surface::new(&context, window))
            .map(Self::Software)
            .map_err(|error| error.to_string())
    }

    fn is_accelerated(&self) -> bool {
        matches!(self, Self::Gpu { pixels, .. } if pixels.adapter().get_info().device_type != DeviceType::Cpu)
    }

    /// `paint` draws the menus and panels over the picture, in a buffer of the window's size. Without it, a GPU does
    /// all the scaling.
    pub fn present(
        &mut self,
        (picture, placement): (Rows, Placement),
        paint: Option<Paint>,
        size: PhysicalSize<u32>,
    ) -> Result<(), Box<dyn Error>> {
        let window = (size.width as usize, size.height as usize);
        let compose = |buffer: &mut [u32]| {
            placement.draw(picture, buffer, window.0);
            paint.inspect(|paint| paint(buffer));
        };
        match self {
            // A minimised window has no size.
            _ if window.0 == 0 || window.1 == 0 => {}
            Self::Gpu { pixels, surface_size, composed } => {
                // The GPU scales both ways alike, so a picture whose pixels are not square is scaled here.
                let Placement { crop, shown, .. } = placement;
                let is_composed = paint.is_some() || placement.picture != SHAPE;
                if is_composed {
                    composed.resize(window.0 * window.1, 0);
                    compose(composed);
                }
                let (part, shown) = if is_composed { (whole(window), whole(window)) } else { (crop, shown) };
                // Filling blends neighbouring pixels a little even where they fit exactly.
                let fits = shown.width.is_multiple_of(part.width) && shown.height.is_multiple_of(part.height);
                pixels.set_scaling_mode(if fits { ScalingMode::PixelPerfect } else { ScalingMode::Fill });
                let (texture, wanted) = (pixels.context().texture_extent, (part.width as u32, part.height as u32));
                let new_texture = (texture.width, texture.height) != wanted;
                if new_texture {
                    pixels.resize_buffer(wanted.0, wanted.1)?;
                }
                if surface_size.replace((size, fits)) != Some((size, fits)) || new_texture {
                    pixels.resize_surface(size.width, size.height)?;
                }
                for (target, y) in pixels.frame_mut().as_chunks_mut().0.chunks_exact_mut(part.width).zip(part.y..) {
                    let row = if is_composed { &composed[y * window.0..] } else { picture(y) };
                    rows::to_rgba(target, &row[part.x..]);
                }
                match pixels.render() {
                    // The window has changed size, or is hidden. A later picture will get through.
                    Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => {}
                    rendered => rendered?,
                }
            }
            Self::Software(surface) => {
                surface.resize(size.width.try_into()?, size.height.try_into()?)?;
                let mut buffer = surface.buffer_mut()?;
                compose(&mut buffer);
                buffer.present()?;
            }
        }
        Ok(())
    }
}
