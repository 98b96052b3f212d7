//! Drawing the panels of menus, and highlighting their entries.

use super::panel::{Panel, PanelEntry};
use super::types::*;
use crate::graphics::raster_types::RastPort;
use crate::graphics::text_extent::TextLayout;
use crate::intuition::boopsi::painter::{self, Painter, inset};
use crate::intuition::boopsi::system_art::{self, Glyph};
use crate::intuition::boopsi::types::*;
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::gadgets::painter::GHOST;
use crate::intuition::{imagery, overlay, read_box, windows};
use crate::prelude::*;

/// How far a `HIGHBOX` reaches beyond its item.
const BOX_MARGIN: [i32; 2] = [4, 2];
pub const OLD_SYMBOL_HEIGHT: i32 = 8;

/// Queues the drawing of one panel.
pub struct MenuPainter<'a> {
    calls: &'a mut CallQueue,
    window: Ptr<Window>,
    panel: Panel,
    rast_port: Ptr<RastPort>,
    /// The screen's, in which the old look puts the window's two pens in place of the bar's.
    pens: [u8; NUMDRIPENS],
    is_new_look: bool,
}

impl<'a> MenuPainter<'a> {
    pub fn new(os: &mut Context, calls: &'a mut CallQueue, window: Ptr<Window>, panel: Panel) -> Result<Self> {
        let (screen, is_new_look) = (os.get(window.screen()), os.get(window.flags()) & WFLG_NEWLOOKMENUS != 0);
        let mut pens = painter::pens(os, screen.draw_info());
        if !is_new_look {
            let (detail, block) = (os.get(window.detail_pen()), os.get(window.block_pen()));
            pens[BARDETAILPEN as usize..].copy_from_slice(&[detail, block, block]);
        }
        let rast_port = overlay::rast_port(os, calls, screen, panel.bounds())?;
        Ok(Self { calls, window, panel, rast_port, pens, is_new_look })
    }

    fn paint(&mut self, os: &mut Context, paint: impl FnOnce(&mut Painter)) -> Result<()> {
        paint(&mut Painter::new(os, self.calls, self.rast_port, Ptr::NULL)?.with_pens(self.pens));
        Ok(())
    }

    fn detail(&self) -> [u8; 3] {
        [self.pens[BARDETAILPEN as usize], 0, 0]
    }

    fn is_hires(&self, os: &Context) -> bool {
        os.get(os.get(self.window.screen()).flags()) & SCREENHIRES != 0
    }

    pub fn panel(&mut self, os: &mut Context) -> Result<()> {
        let (area @ [left, top, width, height], is_bar) = (self.panel.bounds(), self.panel.is_bar());
        let side = if self.is_hires(os) { 2 } else { 1 };
        self.paint(os, |painter| {
            painter.fill(BARBLOCKPEN, area);
            match is_bar {
                true => painter.fill(BARTRIMPEN, [left, top + height - 1, width, 1]),
                false => overlay::rim(area, [side, 1]).into_iter().for_each(|side| painter.fill(BARDETAILPEN, side)),
            }
        })?;
        for entry in self.panel.entries(os)? {
            match entry.menu.non_null() {
                Some(menu) => {
                    let margin = i32::from(os.get(os.get(self.window.screen()).bar_v_border()));
                    let (corner, pens) = ([entry.bounds[0] + margin, margin], self.detail());
                    imagery::write(os, self.calls, self.rast_port, pens, corner, os.get(menu.name()));
                }
                None => self.item(os, entry, os.get(entry.item.item_fill()))?,
            }
            if !entry.is_enabled {
                self.ghost(os, entry.bounds)?;
            }
        }
        Ok(())
    }

    fn item(&mut self, os: &mut Context, PanelEntry { item, bounds, .. }: PanelEntry, fill: Ptr) -> Result<()> {
        let ([left, top, width, _], flags) = (bounds, os.get(item.flags()));
        let (rast_port, mut row) = (self.calls.borrow(os, self.rast_port)?, top);
        if flags & ITEMTEXT == 0 {
            let state = (IDS_NORMAL, os.get(self.window.screen()).draw_info());
            imagery::queue_image_state(os, self.calls, self.rast_port, fill.cast(), [left, top], state)?;
        } else if let Some(text) = fill.cast::<IntuiText>().non_null() {
            imagery::queue_texts(os, self.calls, self.rast_port, text, [left, top])?;
            imagery::use_font(os, rast_port, os.get(text.font()))?;
            row += i32::from(os.get(text.top_edge()));
        }
        if flags & (CHECKIT | CHECKED) == CHECKIT | CHECKED {
            self.symbol(os, os.get(self.window.check_mark()).cast(), Glyph::MenuCheck, rast_port, |_| [left, row])?;
        }
        if flags & COMMSEQ != 0 {
            let key_width = TextLayout::of(os, rast_port, &[os.get(item.command())]).advance;
            let x = left + width - key_width.max(os.get(rast_port.tx_width()).into()) - 1;
            let amiga_key = windows::extras(os, self.window).amiga_key;
            self.symbol(os, amiga_key, Glyph::AmigaKey, rast_port, |width| [x - width - 1, row])?;
            let (key, pens) = (self.calls.scratch::<u16>(os)?.cast::<u8>(), self.detail());
            os.set(key, os.get(item.command()));
            imagery::write(os, self.calls, rast_port, pens, [x, row], Text(key));
        }
        Ok(())
    }

    /// The window's own image, or else the system's, which in the new look is as tall as the font of `text`.
    fn symbol(
        &mut self,
        os: &mut Context,
        own: Ptr<Image>,
        glyph: Glyph,
        text: Ptr<RastPort>,
        corner_for_width: impl FnOnce(i32) -> [i32; 2],
    ) -> Result<()> {
        if !own.is_null() {
            let corner = corner_for_width(read_box(os, own.bounds())[2]);
            return imagery::queue_images(os, self.calls, self.rast_port, own, corner);
        }
        let font_height = if self.is_new_look { os.get(text.tx_height()).into() } else { OLD_SYMBOL_HEIGHT };
        let [width, height] = glyph.size(!self.is_hires(os), font_height);
        let [left, top] = corner_for_width(width);
        self.paint(os, |painter| system_art::paint(painter, glyph, IDS_NORMAL, [left, top, width, height]))
    }

    fn ghost(&mut self, os: &mut Context, [left, top, width, height]: [i32; 4]) -> Result<()> {
        if width > 0 && height > 0 {
            let (rast_port, pattern) = (self.calls.borrow(os, self.rast_port)?, self.calls.scratch(os)?);
            os.set(pattern, GHOST);
            os.set(rast_port.area_ptrn(), pattern.cast());
            os.set(rast_port.area_pt_sz(), 1);
            self.calls.draw(os, lvo::SetABPenDrMd, rast_port).data([self.pens[BARBLOCKPEN as usize].into(), 0, 0]);
            self.calls.draw(os, lvo::RectFill, rast_port).data([left, top, left + width - 1, top + height - 1]);
        }
        Ok(())
    }

    /// Shows or takes away the highlight of the panel's current entry.
    pub fn highlight(&mut self, os: &mut Context, on: bool) -> Result<()> {
        let Some(entry) = self.panel.current_entry(os)?.filter(|entry| entry.is_enabled) else { return Ok(()) };
        let mode = entry.item.non_null().map_or(HIGHCOMP, |item| os.get(item.flags()) & HIGHFLAGS);
        let areas = match mode {
            HIGHCOMP => vec![entry.bounds],
            HIGHBOX => overlay::rim(inset(entry.bounds, BOX_MARGIN.map(|it| -it)), BOX_MARGIN).to_vec(),
            HIGHIMAGE if !os.get(entry.item.select_fill()).is_null() => {
                self.paint(os, |painter| painter.fill(BARBLOCKPEN, entry.bounds))?;
                return self.item(
                    os,
                    entry,
                    os.get(if on { entry.item.select_fill() } else { entry.item.item_fill() }),
                );
            }
            _ => return Ok(()),
        };
        let rast_port = self.calls.borrow(os, self.rast_port)?;
        if self.is_new_look {
            // Inverting only these planes swaps the two pens.
            os.set(rast_port.mask(), self.pens[BARDETAILPEN as usize] ^ self.pens[BARBLOCKPEN as usize]);
        }
        areas.into_iter().for_each(|area| overlay::complement(os, self.calls, rast_port, area));
        Ok(())
    }
}
