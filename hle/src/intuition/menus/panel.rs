//! The panels of a menu session: the bar, a menu's items, and an item's sub-items.

use super::types::*;
use super::{items, menus};
use crate::graphics::bitmap::{FreeBitMap, alloc_bit_map};
use crate::graphics::blit::COPY;
use crate::graphics::blitter::WaitBlit;
use crate::graphics::chain;
use crate::graphics::raster_types::{BitMap, RastPort};
use crate::graphics::rectangles::Rect;
use crate::graphics::text_extent::TextLayout;
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::types::*;
use crate::intuition::{box_contains, imagery, overlay, read_box, remake_display};
use crate::prelude::*;

/// Of the texts or images of one item, no more than these are measured.
const MAX_LINKS: usize = 16;

/// Boxes are a left, top, width and height on the screen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Panel {
    bounds: [i16; 4],
    /// What its entries' positions count from.
    origin: [i16; 2],
    /// The bar has menus, and the others have items.
    strip: Ptr<Menu>,
    first_item: Ptr<MenuItem>,
    is_enabled: bool,
    /// The pixels that it covers.
    saved: Ptr<BitMap>,
    /// The entry that the mouse has chosen.
    pub current: Option<u16>,
}

/// A menu's title or an item.
#[derive(Clone, Copy)]
pub struct PanelEntry {
    pub bounds: [i32; 4],
    pub is_enabled: bool,
    /// One of these two is NULL.
    pub menu: Ptr<Menu>,
    pub item: Ptr<MenuItem>,
    pub children: Ptr<MenuItem>,
}

fn rect([left, top, width, height]: [i32; 4]) -> Rect {
    Rect::sized(left, top, width, height)
}

impl Panel {
    pub fn bar(os: &Context, screen: Ptr<Screen>, strip: Ptr<Menu>) -> Self {
        let left = i16::from(os.get(screen.bar_h_border())) - i16::from(os.get(screen.bar_v_border()));
        let bounds = [0, 0, os.get(screen.width()), i16::from(os.get(screen.bar_height())) + 1];
        Self { bounds, origin: [left, 0], strip, is_enabled: true, ..Self::default() }
    }

    /// The panel of an entry's children. It holds all their boxes and imagery, and is moved to lie on the screen.
    pub fn below(os: &mut Context, screen: Ptr<Screen>, parent: PanelEntry, calls: &mut CallQueue) -> Result<Self> {
        let [x, y] = [screen.menu_h_border(), screen.menu_v_border()].map(|border| i32::from(os.get(border)));
        let [left, top, width, height] = parent.bounds;
        // A menu's panel hangs from the bar, and is as wide as its title at least.
        let (origin, mut hull) = if parent.item.is_null() {
            ([left, top + height + y], Some(Rect::sized(0, 0, width, 1)))
        } else {
            ([left, top], None)
        };
        let ruler = overlay::in_layer(os, calls, screen, Ptr::NULL)?;
        for item in items(os, parent.children)? {
            hull = extents(os, screen, item, ruler)?.into_iter().chain(hull).reduce(Rect::hull);
        }
        let (hull, room) = (hull.unwrap_or_default(), remake_display::bounds(os, screen));
        let wanted = [origin[0] + hull.left - x, origin[1] + hull.top - y, hull.width() + 2 * x, hull.height() + 2 * y];
        let size = [0, 1].map(|i| wanted[i + 2].min(room[i + 2]));
        let corner = [0, 1].map(|i| wanted[i].min(room[i + 2] - size[i]).max(0));
        Ok(Self {
            bounds: [corner[0], corner[1], size[0], size[1]].map(|it| it as i16),
            origin: [0, 1].map(|i| (origin[i] + corner[i] - wanted[i]) as i16),
            first_item: parent.children,
            is_enabled: parent.is_enabled,
            ..Self::default()
        })
    }

    pub fn bounds(&self) -> [i32; 4] {
        self.bounds.map(i32::from)
    }

    pub fn is_bar(&self) -> bool {
        !self.strip.is_null()
    }

    pub fn entries(&self, os: &Context) -> Result<Vec<PanelEntry>> {
        let [x, y] = self.origin.map(i32::from);
        let titles = menus(os, self.strip)?.into_iter().map(|menu| {
            let [left, _, width, _] = read_box(os, menu.bounds());
            PanelEntry {
                bounds: [x + left, y, width, self.bounds()[3] - 1],
                is_enabled: os.get(menu.flags()) & MENUENABLED != 0,
                menu,
                item: Ptr::NULL,
                children: os.get(menu.first_item()),
            }
        });
        let items = items(os, self.first_item)?.into_iter().map(|item| {
            let [left, top, width, height] = read_box(os, item.bounds());
            PanelEntry {
                bounds: [x + left, y + top, width, height],
                is_enabled: self.is_enabled && os.get(item.flags()) & ITEMENABLED != 0,
                menu: Ptr::NULL,
                item,
                children: os.get(item.sub_item()),
            }
        });
        Ok(titles.chain(items).collect())
    }

    pub fn current_entry(&self, os: &Context) -> Result<Option<PanelEntry>> {
        let entries = self.entries(os)?;
        Ok(self.current.and_then(|index| entries.get(usize::from(index)).copied()))
    }

    /// A title's box reaches down over the bar's last line.
    pub fn index_at(&self, os: &Context, [x, y]: [i32; 2]) -> Result<Option<u16>> {
        let point = [x, if self.is_bar() { 0 } else { y }];
        Ok(self.entries(os)?.iter().position(|entry| box_contains(entry.bounds, point)).map(|index| index as u16))
    }

    /// Keeps the pixels that it is about to cover. Without the chip RAM for them, it cannot be shown.
    pub fn save(mut self, os: &mut Context, screen: Ptr<Screen>, calls: &mut CallQueue) -> Result<Option<Self>> {
        let ([left, top, width, height], shown) = (self.bounds(), os.get(screen.rast_port().bit_map()));
        let depth = os.get(shown.depth()).min(8);
        let saved =
            if width > 0 && height > 0 { alloc_bit_map(os, width as u16, height as u16, depth, 0)? } else { None };
        let Some(saved) = saved else { return Ok(None) };
        queue_copy(os, calls, shown, saved, [left, top, 0, 0, width, height]);
        self.saved = saved;
        Ok(Some(self))
    }

    pub fn restore(self, os: &Context, screen: Ptr<Screen>, calls: &mut CallQueue) {
        let [left, top, width, height] = self.bounds();
        queue_copy(os, calls, self.saved, os.get(screen.rast_port().bit_map()), [0, 0, left, top, width, height]);
        calls.graphics(os, WaitBlit);
        calls.graphics(os, FreeBitMap).with(Reg::A0, self.saved);
    }
}

fn queue_copy(os: &Context, calls: &mut CallQueue, from: Ptr<BitMap>, to: Ptr<BitMap>, places: [i32; 6]) {
    let copy = calls.graphics(os, lvo::BltBitMap).data(places).with(Reg::D6, COPY).with(Reg::D7, 0xFF);
    copy.with(Reg::A0, from).with(Reg::A1, to).with(Reg::A2, 0);
}

/// The item's box and those of its texts or images, from its panel's origin. `ruler` is a rastport to measure with.
fn extents(os: &mut Context, screen: Ptr<Screen>, item: Ptr<MenuItem>, ruler: Ptr<RastPort>) -> Result<Vec<Rect>> {
    let (own, fill) = (read_box(os, item.bounds()), os.get(item.item_fill()));
    let mut parts = Vec::new();
    if os.get(item.flags()) & ITEMTEXT == 0 {
        let images = chain(os, fill.cast(), Image::next)?;
        parts.extend(images.into_iter().take(MAX_LINKS).map(|image| read_box(os, image.bounds())));
    } else {
        for text in chain(os, fill.cast(), IntuiText::next)?.into_iter().take(MAX_LINKS) {
            crate::graphics::font::set_font(os, ruler, os.get(screen.draw_info().font()));
            imagery::use_font(os, ruler, os.get(text.font()))?;
            let width = TextLayout::of(os, ruler, &os.text_bytes(os.get(text.text()))).advance.min(i16::MAX.into());
            let [left, top] = [text.left_edge(), text.top_edge()].map(|edge| os.get(edge).into());
            parts.push([left, top, width, os.get(ruler.tx_height()).into()]);
        }
    }
    let parts = parts.into_iter().map(|part| rect(part).moved(own[0], own[1]));
    Ok(parts.chain([rect(own)]).filter(|part| !part.is_empty()).collect())
}
