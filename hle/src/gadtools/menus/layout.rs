//! `LayoutMenusA` and `LayoutMenuItemsA`. They go by public fields, so a program may mix in items of its own.

use super::*;
use crate::gadtools::tags::*;
use crate::gadtools::visual::{VisualInfo, line_of, text_width};
use crate::graphics::chain;
use crate::graphics::raster_types::{TextAttr, TextFont};
use crate::intuition::boopsi::system_art::Glyph;
use crate::intuition::menus::paint::OLD_SYMBOL_HEIGHT;
use crate::intuition::types::{BARDETAILPEN, SCREENHIRES, Screen};
use crate::intuition::{imagery, write_box};
use crate::utility::tags::Tags;

declare! {
    functions {
        -60 LayoutMenuItemsA(first: Ptr<MenuItem> = A0, info: Ptr<VisualInfo> = A1, tags: Ptr = A2) -> bool
            = layout_items;
        -66 LayoutMenusA(first: Ptr<Menu> = A0, info: Ptr<VisualInfo> = A1, tags: Ptr = A2) -> bool = layout_menus;
    }
}

/// After either of them.
const SYMBOL_GAP: i32 = 4;
/// Between an item's edge and its text.
const MARGIN: i32 = 2;
const BAR_HEIGHT: i32 = 6;
/// What Intuition draws around a panel of items, across and down.
const TRIM: [i32; 2] = [4, 2];
const COLUMN_GAP: i32 = 8;

struct Style {
    screen: Ptr<Screen>,
    attr: Ptr<TextAttr>,
    font: Ptr<TextFont>,
    /// Without one, items keep the pen that they were made with.
    pen: Option<u8>,
    check_width: i32,
    amiga_key_width: i32,
    line_height: i32,
}

fn layout_menus(os: &mut Context, first: Ptr<Menu>, info: Ptr<VisualInfo>, tags: Ptr) -> Result<bool> {
    let Some(style) = Style::new(os, info, &Tags::read(os, tags)?)? else { return Ok(false) };
    let (font, mut left) = (os.get(info.font()), 0);
    let space = i32::from(os.get(font.x_size()));
    for title in chain(os, first, Menu::next)?.into_iter().take(MAX_MENUS) {
        let width = text_width(os, font, &line_of(os, os.get(title.name()))) + space;
        write_box(os, title.bounds(), [left, 0, width, os.get(style.screen.bar_height()).into()]);
        style.lay_out_menu(os, os.get(title.first_item()), Some(title))?;
        left += width + space;
    }
    Ok(true)
}

fn layout_items(os: &mut Context, first: Ptr<MenuItem>, info: Ptr<VisualInfo>, tags: Ptr) -> Result<bool> {
    let tags = Tags::read(os, tags)?;
    let Some(style) = Style::new(os, info, &tags)? else { return Ok(false) };
    style.lay_out_menu(os, first, tags.get(GTMN_MENU).and_then(Ptr::non_null)).map(|()| true)
}

fn items(os: &Context, first: Ptr<MenuItem>, limit: usize) -> Result<Vec<Ptr<MenuItem>>> {
    Ok(chain(os, first, MenuItem::next)?.into_iter().take(limit).collect())
}

fn word(os: &Context, at: Ptr<i16>) -> i32 {
    os.get(at).into()
}

impl Style {
    fn new(os: &mut Context, info: Ptr<VisualInfo>, tags: &Tags) -> Result<Option<Self>> {
        if info.is_null() {
            return Ok(None);
        }
        let screen = os.get(info.screen());
        let attr = tags.get(GTMN_TEXT_ATTR).and_then(Ptr::non_null).unwrap_or_else(|| os.get(screen.font()));
        let Some(font) = imagery::find_font(os, attr)? else { return Ok(None) };
        let (is_new_look, font_height): (bool, i32) =
            (tags.get(GTMN_NEW_LOOK_MENUS).unwrap_or(false), os.get(font.y_size()).into());
        let symbol = |tag, glyph: Glyph| match tags.get(tag).and_then(Ptr::<Image>::non_null) {
            Some(image) => [image.bounds().width(), image.bounds().height()].map(|at| word(os, at)),
            None => {
                let height = if is_new_look { font_height } else { OLD_SYMBOL_HEIGHT };
                glyph.size(os.get(screen.flags()) & SCREENHIRES == 0, height)
            }
        };
        let symbols = [symbol(GTMN_CHECKMARK, Glyph::MenuCheck), symbol(GTMN_AMIGA_KEY, Glyph::AmigaKey)];
        let [check_width, amiga_key_width] = symbols.map(|[width, _]| width + SYMBOL_GAP);
        let new_look_pen = os.get(os.get(os.get(info.draw_info()).pens()).index(BARDETAILPEN)) as u8;
        let pen = tags.get::<u32>(GTMN_FRONT_PEN).and_then(|pen| pen.try_into().ok());
        let pen = pen.or(is_new_look.then_some(new_look_pen));
        let line_height = font_height.max(symbols[0][1]).max(symbols[1][1]) + 1;
        Ok(Some(Self { screen, attr, font, pen, check_width, amiga_key_width, line_height }))
    }

    fn lay_out_menu(&self, os: &mut Context, first: Ptr<MenuItem>, title: Option<Ptr<Menu>>) -> Result<()> {
        let [left, width] =
            title.map_or([0, 0], |title| [title.bounds().left(), title.bounds().width()].map(|at| word(os, at)));
        let origin = [left + i32::from(os.get(self.screen.bar_h_border())), self.panel_top(os)];
        let all = items(os, first, MAX_ITEMS)?;
        self.lay_out_panel(os, &all, origin, [0, 0], width);
        for item in all {
            let bounds = item.bounds();
            let corner = [origin[0] + word(os, bounds.left()), origin[1] + word(os, bounds.top())];
            // Sub-items must overlap their item, or the mouse could not get there.
            let offset = [word(os, bounds.width()) * 3 / 4, -1];
            self.lay_out_panel(os, &items(os, os.get(item.sub_item()), MAX_SUB_ITEMS)?, corner, offset, 0);
        }
        Ok(())
    }

    fn panel_top(&self, os: &Context) -> i32 {
        i32::from(os.get(self.screen.bar_height())) + TRIM[1]
    }

    /// Items count from `origin` on the screen. They start at `offset` from it, or as near as the screen allows.
    fn lay_out_panel(
        &self,
        os: &mut Context,
        all: &[Ptr<MenuItem>],
        origin: [i32; 2],
        offset: [i32; 2],
        min_width: i32,
    ) {
        let limits = [word(os, self.screen.width()) - TRIM[0], word(os, self.screen.height()) - TRIM[1]];
        let (room, mut columns, mut used) = (limits[1] - self.panel_top(os), Vec::<Vec<_>>::new(), 0);
        for &item in all {
            let height = self.height(os, item);
            match columns.last_mut().filter(|_| used + height <= room) {
                Some(column) => column.push(item),
                None => {
                    columns.push(vec![item]);
                    used = 0;
                }
            }
            used += height;
        }
        let widths: Vec<_> = columns.iter().map(|column| self.column_width(os, column).max(min_width)).collect();
        let heights = columns.iter().map(|column| column.iter().map(|&item| self.height(os, item)).sum());
        let size = [widths.iter().map(|width| width + COLUMN_GAP).sum::<i32>() - COLUMN_GAP, heights.fold(0, i32::max)];
        let [left, first_top] = [0, 1].map(|i| offset[i].min(limits[i] - origin[i] - size[i]));
        let mut left = left.max(TRIM[0] - origin[0]);
        for (column, width) in columns.iter().zip(widths) {
            let mut top = first_top;
            for &item in column {
                let height = self.height(os, item);
                write_box(os, item.bounds(), [left, top, width, height]);
                self.place_imagery(os, item, width);
                top += height;
            }
            left += width + COLUMN_GAP;
        }
        os.charge(1000 * all.len() as u32);
    }

    fn height(&self, os: &Context, item: Ptr<MenuItem>) -> i32 {
        match Fill::of(os, item) {
            Fill::Text(_) | Fill::Nothing => self.line_height,
            Fill::Bar => BAR_HEIGHT,
            Fill::Image(image) => word(os, image.bounds().top()).max(0) + word(os, image.bounds().height()) + 1,
        }
    }

    fn indent(&self, os: &Context, item: Ptr<MenuItem>) -> i32 {
        MARGIN + if os.get(item.flags()) & CHECKIT != 0 { self.check_width } else { 0 }
    }

    fn width_of(&self, os: &Context, text: Ptr<IntuiText>) -> i32 {
        text_width(os, self.font, &line_of(os, os.get(text.text())))
    }

    /// Room for the widest label, and beside it for the widest key or hint.
    fn column_width(&self, os: &Context, column: &[Ptr<MenuItem>]) -> i32 {
        let (mut labels, mut keys) = (0, 0);
        for &item in column {
            let (label, hint) = match Fill::of(os, item) {
                Fill::Text(text) => (self.width_of(os, text), os.get(text.next()).non_null()),
                Fill::Image(image) => (word(os, image.bounds().width()), None),
                Fill::Bar | Fill::Nothing => (0, None),
            };
            labels = labels.max(self.indent(os, item) + label);
            keys = keys.max(hint.map_or(0, |hint| self.width_of(os, hint)));
            if os.get(item.flags()) & COMMSEQ != 0 {
                keys = keys.max(self.amiga_key_width + text_width(os, self.font, &[os.get(item.command())]));
            }
        }
        labels + MARGIN + if keys > 0 { keys + i32::from(os.get(self.font.x_size())) } else { 0 }
    }

    fn place_imagery(&self, os: &mut Context, item: Ptr<MenuItem>, width: i32) {
        match Fill::of(os, item) {
            Fill::Text(label) => {
                self.place_text(os, label, self.indent(os, item));
                if let Some(hint) = os.get(label.next()).non_null() {
                    self.place_text(os, hint, width - MARGIN - self.width_of(os, hint));
                }
            }
            Fill::Bar => {
                write_box(os, item.cast::<Item>().bar().bounds(), [MARGIN, 2, width - 2 * MARGIN, 2]);
                self.pen.inspect(|&pen| os.set(item.cast::<Item>().bar().plane_on_off(), pen));
            }
            Fill::Image(image) => os.set(image.bounds().left(), self.indent(os, item) as i16),
            Fill::Nothing => {}
        }
    }

    fn place_text(&self, os: &mut Context, text: Ptr<IntuiText>, left: i32) {
        os.set(text.left_edge(), left as i16);
        os.set(text.top_edge(), ((self.line_height - i32::from(os.get(self.font.y_size())) + 1) / 2) as i16);
        os.set(text.font(), self.attr);
        self.pen.inspect(|&pen| os.set(text.front_pen(), pen));
    }
}

/// What an item shows.
enum Fill {
    Nothing,
    Text(Ptr<IntuiText>),
    Bar,
    Image(Ptr<Image>),
}

impl Fill {
    fn of(os: &Context, item: Ptr<MenuItem>) -> Self {
        match os.get(item.item_fill()) {
            fill if fill.is_null() => Self::Nothing,
            fill if os.get(item.flags()) & ITEMTEXT != 0 => Self::Text(fill.cast()),
            fill if fill == item.cast::<Item>().bar().cast() => Self::Bar,
            fill => Self::Image(fill.cast()),
        }
    }
}
