//! Puts pictures in the window, through the GPU or in software.

use std::borrow::Cow;
use std::error::Error;
use std::sync::Arc;

use pixels::wgpu::{DeviceType, SurfaceError};
use pixels::{Pixels, ScalingMode, SurfaceTexture};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::scale::{Placement, SHAPE};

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
        Ok(Self::Gpu { pixels, surface_size: None })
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

    pub fn present(&mut self, picture: &[u32], placement: Placement, size: PhysicalSize<u32>) -> Result<(), String> {
        // A minimised window has no size.
        if placement.shown.0 == 0 || placement.shown.1 == 0 {
            return Ok(());
        }
        self.draw(picture, placement, size).map_err(|error| error.to_string())
    }

    fn draw(&mut self, picture: &[u32], placement: Placement, size: PhysicalSize<u32>) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Gpu { pixels, surface_size } => {
                // The GPU scales both ways alike, so a picture whose pixels are not square is scaled here.
                let (mut picture, mut wanted, shown) = (Cow::Borrowed(picture), SHAPE, placement.shown);
                if picture.len() != SHAPE.0 * SHAPE.1 {
                    let mut scaled = vec![0; shown.0 * shown.1];
                    placement.cropped().draw(&picture, &mut scaled, shown.0);
                    (picture, wanted) = (Cow::Owned(scaled), shown);
                }
                // Filling blends neighbouring pixels a little even where they fit exactly.
                let fits = shown.0.is_multiple_of(wanted.0) && shown.1.is_multiple_of(wanted.1);
                pixels.set_scaling_mode(if fits { ScalingMode::PixelPerfect } else { ScalingMode::Fill });
                let (texture, wanted) = (pixels.context().texture_extent, (wanted.0 as u32, wanted.1 as u32));
                let new_texture = (texture.width, texture.height) != wanted;
                if new_texture {
                    pixels.resize_buffer(wanted.0, wanted.1)?;
                }
                if surface_size.replace((size, fits)) != Some((size, fits)) || new_texture {
                    pixels.resize_surface(size.width, size.height)?;
                }
                for (rgba, pixel) in pixels.frame_mut().as_chunks_mut().0.iter_mut().zip(picture.iter()) {
                    *rgba = (pixel << 8 | 0xFF).to_be_bytes();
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
                placement.draw(picture, &mut buffer, size.width as usize);
                buffer.present()?;
            }
        }
        Ok(())
    }
}
