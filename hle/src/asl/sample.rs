//! The font requester's line of text in the font that is chosen.

use super::dialog::{self, Dialog};
use super::form::{Control, Details, Id, Widget};
use super::{ASL, fonts};
use crate::graphics::font;
use crate::graphics::raster_types::TextFont;
use crate::graphics::text_extent::Line;
use crate::intuition::boopsi::painter::inset;
use crate::intuition::imagery;
use crate::intuition::orders::{Orders, vectors};
use crate::prelude::*;

declare! {
    routines of ASL {
        5 DrawSample(requester: Ptr = A0, font: Ptr<TextFont> = D0) -> () = draw_sample;
    }
}

const OPEN_DISK_FONT: i16 = -30;
const CLOSE_FONT: i16 = -78;
const SAMPLE: &str = "Sphinx of black quartz, 0123456789";

/// Adds nothing if the sample is up to date, or if the requester has none.
pub fn order_update(os: &mut Context, orders: &mut Orders, dialog: &mut Dialog) -> Result<()> {
    let Some(area) = dialog.view.box_of(Id::Sample) else { return Ok(()) };
    let settings: Vec<Control> = dialog.form.0.iter().filter(|it| it.widget != Widget::List).cloned().collect();
    if dialog.view.sample.replace(settings.clone()) == Some(settings) {
        return Ok(());
    }
    let rast_port = orders.borrow(os, os.get(dialog.window(os).rast_port()))?;
    let [left, top, width, height] = inset(area, [2, 1]);
    orders.draw(os, vectors::SetABPenDrMd, rast_port).data([dialog.form.value(Id::BackPen), 0, 0]);
    orders.draw(os, vectors::RectFill, rast_port).data([left, top, left + width - 1, top + height - 1]);
    if let Some(diskfont) = os.get(dialog.resources.diskfont()).non_null().filter(|_| !fonts::sizes(dialog).is_empty())
    {
        let attr = fonts::describe(os, orders, dialog, &fonts::choice(dialog))?;
        orders.add(diskfont.before(OPEN_DISK_FONT.unsigned_abs().into())).with(Reg::A6, diskfont).with(Reg::A0, attr);
        orders.routine(&DrawSample, dialog.requester.address);
    }
    Ok(())
}

fn draw_sample(os: &mut Context, requester: Ptr, font: Ptr<TextFont>) -> Result<Flow<()>> {
    let mut orders = Orders::default();
    if !font.is_null() {
        dialog::resume(os, requester, |os, dialog| order_text(os, &mut orders, dialog, font))?;
        orders.graphics(os, CLOSE_FONT).with(Reg::A1, font);
    }
    orders.run(os, ())
}

/// Writes as many characters as fit in the box.
fn order_text(os: &mut Context, orders: &mut Orders, dialog: &Dialog, font: Ptr<TextFont>) -> Result<()> {
    let [left, top, width, height] = inset(dialog.view.box_of(Id::Sample).unwrap_or_default(), [8, 1]);
    let (rast_port, spare) =
        (orders.borrow(os, os.get(dialog.window(os).rast_port()))?, height - i32::from(os.get(font.y_size())));
    font::set_font(os, rast_port, font);
    if let Details::Font { style, .. } = fonts::choice(dialog).details {
        font::set_soft_style(os, rast_port, style, !0);
    }
    let fits = |&length: &usize| Line::of(os, rast_port, &SAMPLE.as_bytes()[..length]).extent().width() <= width;
    if let Some(length) = (1..=SAMPLE.len()).rfind(fits).filter(|_| spare >= 0) {
        let text = orders.scratch_bytes(os, length as u32 + 1)?;
        os.write_text(text, length as u32 + 1, SAMPLE);
        let pens = [Id::FrontPen, Id::BackPen, Id::DrawMode].map(|id| dialog.form.value(id) as u8);
        imagery::write(os, orders, rast_port, pens, [left, top + spare / 2], Text(text));
    }
    Ok(())
}
