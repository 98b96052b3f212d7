//! Showing a form with gadtools.library's gadgets, and bringing them up to date when it changes.

use super::dialog::Dialog;
use super::form::{Control, Form, Id, Widget};
use super::window::{self, FREE_GADGETS, Resources};
use super::{ASL, layout};
use crate::exec::memory;
use crate::gadtools::GADTOOLS;
use crate::gadtools::attributes::GT_SetGadgetAttrsA;
use crate::gadtools::create::{CreateContext, CreateGadgetA, NewGadget};
use crate::gadtools::labels::PLACETEXT_LEFT;
use crate::gadtools::refresh::GT_RefreshWindow;
use crate::intuition::boopsi::objects::tag_list;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::gadgets::active::ActivateGadget;
use crate::intuition::gadgets::list::{AddGList, RemoveGList};
use crate::intuition::gadgets::render::RefreshGList;
use crate::intuition::gadgets::types::StringInfo;
use crate::intuition::types::{Gadget, Window};
use crate::intuition::window_borders::RefreshWindowFrame;
use crate::intuition::{INTUITION, imagery, read_box, write_box};
use crate::prelude::*;

declare! {
    routines of ASL {
        1 CreateNextGadget(resources: Ptr<Resources> = A0) -> () = create_next_gadget;
        2 ShowGadgets(resources: Ptr<Resources> = A0) -> () = show_gadgets;
    }
}

type Block = (Ptr, u32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FormView {
    /// The form as the gadgets show it.
    pub shown: Form,
    /// The window's size when they were laid out, and the box of each. A gadget's ID is its index here.
    size: [i16; 2],
    boxes: Vec<(Id, [i16; 4])>,
    /// The memory that gadgets point to, and the list that each block holds the lines of.
    blocks: Vec<(Option<Id>, Block)>,
    /// Blocks to free once the queued calls that detach them from their gadgets have been made.
    unused: Vec<Block>,
    /// The form whose sample text is on display.
    pub sample: Option<Vec<Control>>,
}

impl FormView {
    pub fn free_unused(&mut self, os: &mut Context) -> Result<()> {
        self.unused.drain(..).try_for_each(|(block, size)| memory::free(os, block, size))
    }

    pub fn forget_gadgets(&mut self) {
        self.unused.extend(self.blocks.drain(..).map(|(_, block)| block));
        (self.boxes, self.sample) = (Vec::new(), None);
    }

    /// Whether gadtools.library ran out of memory.
    pub fn has_failed(&self, os: &Context, resources: Ptr<Resources>) -> bool {
        !self.boxes.is_empty() && os.get(resources.last_gadget()).is_null()
    }

    pub fn box_of(&self, id: Id) -> Option<[i32; 4]> {
        self.boxes.iter().find(|(other, _)| *other == id).map(|(_, area)| area.map(i32::from))
    }

    pub fn id_of(&self, os: &Context, gadget: Ptr<Gadget>) -> Option<Id> {
        self.boxes.get(usize::from(os.get(gadget.gadget_id()))).map(|&(id, _)| id)
    }

    /// The first block is the table of gadgets.
    fn slot(&self, id: Id) -> Option<Ptr<Ptr<Gadget>>> {
        let (index, (_, (table, _))) = (self.boxes.iter().position(|(other, _)| *other == id)?, self.blocks.first()?);
        Some(table.cast::<Ptr<Gadget>>().index(index as u32))
    }

    pub fn allocate(&mut self, os: &mut Context, size: u32) -> Result<Ptr> {
        let block = memory::require(os, size)?;
        self.blocks.push((None, (block, size)));
        Ok(block)
    }

    /// Swaps the block that holds a list's lines for a new one, if there is memory for it.
    pub fn replace_block(&mut self, os: &mut Context, list: Id, size: u32) -> Result<Option<Ptr>> {
        let old = self.blocks.extract_if(.., |(owner, _)| *owner == Some(list));
        self.unused.extend(old.map(|(_, block)| block));
        Ok(memory::allocate_own(os, size)?.inspect(|&block| self.blocks.push((Some(list), (block, size)))))
    }

    pub fn text(&mut self, os: &mut Context, text: &str) -> Result<Ptr> {
        let size = text.chars().count() as u32 + 1;
        self.allocate(os, size).inspect(|&block| _ = os.write_text(block, size, text))
    }
}

/// Takes what has been typed into the fields, which send no message until Return is pressed.
pub fn read_fields(os: &Context, dialog: &mut Dialog) {
    for control in dialog.view.shown.0.iter().map(|control| (control.id, control.widget)).collect::<Vec<_>>() {
        let (id, Widget::String | Widget::Integer) = control else { continue };
        let Some(slot) = dialog.view.slot(id) else { continue };
        let info = os.get(os.get(slot).special_info()).cast::<StringInfo>();
        let text = super::short_text(os, Text(os.get(info.buffer())));
        for form in [&mut dialog.form, &mut dialog.view.shown] {
            match control.1 {
                Widget::String => form.set_text(id, &text),
                _ => form.set_value(id, text.trim().parse().unwrap_or(0)),
            }
        }
    }
}

fn inner_box(os: &Context, window: Ptr<Window>) -> [i32; 4] {
    let [_, _, width, height] = read_box(os, window.bounds());
    let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| i32::from(os.get(window.borders().index(side))));
    [left, top, width - left - right, height - top - bottom]
}

/// Adds nothing if the gadgets are up to date.
pub fn queue_update(os: &mut Context, calls: &mut CallQueue, dialog: &mut Dialog) -> Result<()> {
    let (window, cell) = (dialog.window(os), window::cell(os, os.get(dialog.resources.font())));
    let size = [window.bounds().width(), window.bounds().height()].map(|field| os.get(field));
    if std::mem::replace(&mut dialog.view.size, size) != size {
        return queue_gadgets(os, calls, dialog, cell);
    }
    let (view, shown) = (&mut dialog.view, dialog.form.clone());
    let old = std::mem::replace(&mut view.shown, shown);
    for (old, new) in old.0.iter().zip(&dialog.form.0).filter(|(old, new)| old != new) {
        let Some(slot) = view.slot(new.id) else { continue };
        let tags = view.changes(os, calls, Some(old), new, cell)?;
        let tags = tag_list(os, calls, &tags)?;
        let set = calls.call(os, &GADTOOLS, GT_SetGadgetAttrsA).with(Reg::A0, os.get(slot));
        set.with(Reg::A1, window).with(Reg::A2, 0).with(Reg::A3, tags);
    }
    if let Some(slot) = dialog.focus.take_if(|_| calls.is_empty()).and_then(|id| view.slot(id)) {
        let info = os.get(os.get(slot).special_info()).cast::<StringInfo>();
        os.set(info.buffer_pos(), os.text_bytes(Text(os.get(info.buffer()))).len() as i16);
        calls.call(os, &INTUITION, ActivateGadget).with(Reg::A0, os.get(slot)).with(Reg::A1, window).with(Reg::A2, 0);
    }
    Ok(())
}

/// Replaces all the gadgets with ones that suit the window's size.
fn queue_gadgets(os: &mut Context, calls: &mut CallQueue, dialog: &mut Dialog, cell: [i32; 2]) -> Result<()> {
    let (window, resources, view) = (dialog.window(os), dialog.resources, &mut dialog.view);
    if let Some(first) = os.get(resources.first_gadget()).non_null() {
        calls.call(os, &INTUITION, RemoveGList).with(Reg::A0, window).with(Reg::A1, first).data([-1]);
        calls.call(os, &GADTOOLS, FREE_GADGETS).with(Reg::A0, first);
        imagery::queue_erase_box(os, calls, os.get(window.rast_port()), inner_box(os, window));
        calls.call(os, &INTUITION, RefreshWindowFrame).with(Reg::A0, window);
    }
    view.forget_gadgets();
    let boxes = layout::place(&dialog.form, cell, inner_box(os, window));
    view.boxes = boxes.iter().map(|&(id, area)| (id, area.map(|value| value as i16))).collect();
    view.shown = dialog.form.clone();
    let table = view.allocate(os, 4 * (boxes.len() as u32 + 1))?.cast::<Ptr<Gadget>>();
    calls.call(os, &GADTOOLS, CreateContext).with(Reg::A0, resources.first_gadget()).store(resources.last_gadget());
    for (index, (id, area)) in (0..).zip(boxes) {
        let (Some(control), new) = (dialog.form.find(id), calls.scratch::<NewGadget>(os)?) else { continue };
        let label = if control.label.is_empty() { Ptr::NULL } else { view.text(os, &control.label)? };
        write_box(os, new.bounds(), area);
        os.set(new.text(), Text(label));
        os.set(new.text_attr(), resources.text_attr().cast());
        os.set(new.gadget_id(), index as u16);
        os.set(new.flags(), if control.widget == Widget::Button { 0 } else { PLACETEXT_LEFT });
        os.set(new.visual_info(), os.get(resources.visual_info()).cast());
        let tags = [view.fixtures(os, control, resources)?, view.changes(os, calls, None, control, cell)?].concat();
        let tags = tag_list(os, calls, &tags)?;
        let create =
            calls.add(CreateNextGadget.address()).with(Reg::A0, resources).data([control.widget.gadget_kind()]);
        create.with(Reg::A1, new).with(Reg::A2, tags).store(table.index(index));
        calls.add(crate::rom::Code::Return.address()).store(resources.last_gadget());
    }
    calls.routine(&ShowGadgets, resources);
    Ok(())
}

/// `CreateGadgetA`, with the last gadget that was made as the one before.
fn create_next_gadget(os: &mut Context, resources: Ptr<Resources>) -> Flow<()> {
    let base = os.base(&GADTOOLS);
    os.set_reg(Reg::A0, os.get(resources.last_gadget()));
    os.set_reg(Reg::A6, base);
    Flow::Jump(base.before(CreateGadgetA.unsigned_abs().into()))
}

fn show_gadgets(os: &mut Context, resources: Ptr<Resources>) -> Result<Flow<()>> {
    let (mut calls, window, first) =
        (CallQueue::default(), os.get(resources.window()), os.get(resources.first_gadget()));
    if !os.get(resources.last_gadget()).is_null() {
        calls.call(os, &INTUITION, AddGList).with(Reg::A0, window).with(Reg::A1, first).with(Reg::A2, 0).data([-1, -1]);
        calls.call(os, &INTUITION, RefreshGList).with(Reg::A0, first).with(Reg::A1, window).with(Reg::A2, 0).data([-1]);
        calls.call(os, &GADTOOLS, GT_RefreshWindow).with(Reg::A0, window).with(Reg::A1, 0);
    }
    calls.run(os, ())
}
