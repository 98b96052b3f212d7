//! The font requester's line of text in the font that is chosen.

use super::dialog::{self, Dialog};
use super::form::{Control, EntryDetails, Id, Widget};
use super::{ASL, fonts};
use crate::diskfont::open_disk_font::OpenDiskFont;
use crate::graphics::font;
use crate::graphics::font::CloseFont;
use crate::graphics::raster_types::TextFont;
use crate::graphics::text_extent::TextLayout;
use crate::intuition::boopsi::painter::inset;
use crate::intuition::call_queue::{CallQueue, lvo};
use crate::intuition::imagery;
use crate::prelude::*;

declare! {
    routines of ASL {
        5 DrawSample(requester: Ptr = A0, font: Ptr<TextFont> = D0) -> () = draw_sample;
    }
}

const SAMPLE: &str = "Sphinx of black quartz, 0123456789";

/// Adds nothing if the sample is up to date, or if the requester has none.
pub fn queue_update(os: &mut Context, calls: &mut CallQueue, dialog: &mut Dialog) -> Result<()> {
    let Some(area) = dialog.view.box_of(Id::Sample) else { return Ok(()) };
    let settings: Vec<Control> = dialog.form.0.iter().filter(|it| it.widget != Widget::List).cloned().collect();
    if dialog.view.sample.replace(settings.clone()) == Some(settings) {
        return Ok(());
    }
    let rast_port = calls.borrow(os, os.get(dialog.window(os).rast_port()))?;
    let [left, top, width, height] = inset(area, [2, 1]);
    calls.draw(os, lvo::SetABPenDrMd, rast_port).data([dialog.form.value(Id::BackPen), 0, 0]);
    calls.draw(os, lvo::RectFill, rast_port).data([left, top, left + width - 1, top + height - 1]);
    if let Some(diskfont) = os.get(dialog.resources.diskfont()).non_null().filter(|_| !fonts::sizes(dialog).is_empty())
    {
        let attr = fonts::describe(os, calls, dialog, &fonts::choice(dialog))?;
        calls.add(diskfont.before(OpenDiskFont.unsigned_abs().into())).with(Reg::A6, diskfont).with(Reg::A0, attr);
        calls.routine(&DrawSample, dialog.requester.address);
    }
    Ok(())
}

fn draw_sample(os: &mut Context, requester: Ptr, font: Ptr<TextFont>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if !font.is_null() {
        dialog::resume(os, requester, |os, dialog| queue_text(os, &mut calls, dialog, font))?;
        calls.graphics(os, CloseFont).with(Reg::A1, font);
    }
    calls.run(os, ())
}

/// Writes as many characters as fit in the box.
fn queue_text(os: &mut Context, calls: &mut CallQueue, dialog: &Dialog, font: Ptr<TextFont>) -> Result<()> {
    let [left, top, width, height] = inset(dialog.view.box_of(Id::Sample).unwrap_or_default(), [8, 1]);
    let (rast_port, spare) =
        (calls.borrow(os, os.get(dialog.window(os).rast_port()))?, height - i32::from(os.get(font.y_size())));
    font::set_font(os, rast_port, font);
    if let EntryDetails::Font { style, .. } = fonts::choice(dialog).details {
        font::set_soft_style(os, rast_port, style, !0);
    }
    let fits = |&length: &usize| TextLayout::of(os, rast_port, &SAMPLE.as_bytes()[..length]).extent().width() <= width;
    if let Some(length) = (1..=SAMPLE.len()).rfind(fits).filter(|_| spare >= 0) {
        let text = calls.scratch_bytes(os, length as u32 + 1)?;
        os.write_text(text, length as u32 + 1, SAMPLE);
        let pens = [Id::FrontPen, Id::BackPen, Id::DrawMode].map(|id| dialog.form.value(id) as u8);
        imagery::write(os, calls, rast_port, pens, [left, top + spare / 2], Text(text));
    }
    Ok(())
}
