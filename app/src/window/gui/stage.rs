//! The place of the machine's picture. It is drawn beneath all that egui draws, and is no texture of egui's.

use std::sync::Arc;

use egui::{Pos2, Response, Sense, Ui, WidgetInfo, WidgetType, pos2};
use spellbound_emu::Picture;
use spellbound_picture::Image;
use spellbound_picture::compare::Rect;

use crate::window::scale::{Placement, Size, whole};

/// A frame, or a picture that a panel has made of one.
#[derive(Clone)]
pub enum Shown {
    Frame(Arc<Picture>),
    Made(Arc<Image>),
}

pub struct Stage {
    pub shown: Shown,
    pub placement: Placement,
    /// The pixels in one of egui's points.
    scale: f32,
}

impl Shown {
    pub fn size(&self) -> Size {
        match self {
            Self::Frame(picture) => (picture.width(), picture.height()),
            Self::Made(image) => (image.width(), image.height()),
        }
    }

    pub fn row(&self, y: usize) -> &[u32] {
        match self {
            Self::Frame(picture) => picture.row(y),
            Self::Made(image) => &image.pixels()[y * image.width()..][..image.width()],
        }
    }
}

/// Two are equal only if they are the same picture, and not merely alike.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Frame(one), Self::Frame(other)) => Arc::ptr_eq(one, other),
            (Self::Made(one), Self::Made(other)) => Arc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Stage {
    pub fn new(shown: Shown) -> Self {
        let all = whole(shown.size());
        Self { placement: Placement::new(shown.size(), all, all, false), shown, scale: 1.0 }
    }

    fn fit(&mut self, area: egui::Rect, scale: f32, shown: Shown, crop: Option<Rect>, integer: bool) {
        let size = shown.size();
        let [x, y, width, height] =
            [area.min.x, area.min.y, area.width(), area.height()].map(|it| (it * scale).round() as usize);
        let fits = |crop: &Rect| {
            crop.width * crop.height > 0 && crop.x + crop.width <= size.0 && crop.y + crop.height <= size.1
        };
        let crop = crop.filter(fits).unwrap_or(whole(size));
        *self = Self { placement: Placement::new(size, crop, Rect { x, y, width, height }, integer), shown, scale };
    }

    /// Fills the rest of `ui` with a picture, or with a part of it, and keeps clear of a bar of this height at the top.
    pub fn place(&mut self, ui: &mut Ui, bar: f32, shown: Shown, crop: Option<Rect>, integer: bool) -> Response {
        let area = ui.available_rect_before_wrap();
        self.fit(area, ui.pixels_per_point(), shown.clone(), crop, integer);
        if self.rect().min.y < area.min.y + bar && area.height() > bar {
            self.fit(area.with_min_y(area.min.y + bar), ui.pixels_per_point(), shown, crop, integer);
        }
        // The lines between panels need the very edge, to be dragged by.
        let response = ui.allocate_rect(area.with_max_x(area.max.x - 4.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "The picture"));
        response
    }

    pub fn pixel_at(&self, place: Pos2) -> Option<Size> {
        self.placement.pixel_at(((place.x * self.scale) as usize, (place.y * self.scale) as usize))
    }

    pub fn place_of(&self, place: [f32; 2]) -> Pos2 {
        let [x, y] = self.placement.place_of(place);
        pos2(x, y) / self.scale
    }

    pub fn rect(&self) -> egui::Rect {
        let Rect { x, y, width, height } = self.placement.shown;
        egui::Rect::from_min_size(pos2(x as f32, y as f32), egui::vec2(width as f32, height as f32)) / self.scale
    }
}
