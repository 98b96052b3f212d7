//! The tags that make a gadget of gadtools.library show a control.

use spellbound_amiga::exec::{List, Node};

use super::form::{Control, NONE, Widget};
use super::types::TEXT_SIZE;
use super::view::FormView;
use super::window::Resources;
use crate::exec::lists;
use crate::gadtools::labels::PLACETEXT_RIGHT;
use crate::gadtools::tags::*;
use crate::intuition::call_queue::CallQueue;
use crate::prelude::*;

/// What a list's frame, margins and scroller take from its width.
const LIST_TRIM: i32 = 26;

impl FormView {
    /// An exec list of a control's lines. It is NULL, which is an empty list, if there is no memory for it.
    fn lines(&mut self, os: &mut Context, control: &Control, cell: [i32; 2]) -> Result<Ptr<List>> {
        let columns = ((self.box_of(control.id).unwrap_or_default()[2] - LIST_TRIM) / cell[0]).clamp(1, 254) as u32;
        let stride = Node::SIZE + (columns + 1).next_multiple_of(2);
        let size = List::SIZE + stride * control.items.len() as u32;
        let Some(list) = self.replace_block(os, control.id, size)?.map(Ptr::cast) else { return Ok(Ptr::NULL) };
        lists::new_list(os, list);
        for (index, (name, note)) in (0..).zip(&control.items) {
            let node = list.after::<Node>(List::SIZE + index * stride);
            let room = (columns as usize).saturating_sub(note.chars().count() + usize::from(!note.is_empty()));
            os.write_text(node.after(Node::SIZE), columns + 1, format!("{name:room$.room$} {note}").trim_end());
            os.set(node.name(), Text(node.after(Node::SIZE)));
            lists::add_tail(os, list, node);
        }
        Ok(list)
    }

    /// The tags that change a gadget which shows `old` into one that shows `new`.
    pub fn changes(
        &mut self,
        os: &mut Context,
        calls: &mut CallQueue,
        old: Option<&Control>,
        new: &Control,
        cell: [i32; 2],
    ) -> Result<Vec<(u32, u32)>> {
        let value = new.value.raw();
        Ok(match new.widget {
            Widget::Button | Widget::Sample | Widget::Line => Vec::new(),
            Widget::Checkbox => vec![(GTCB_CHECKED, value)],
            Widget::Integer => vec![(GTIN_NUMBER, value)],
            Widget::Cycle => vec![(GTCY_ACTIVE, value)],
            Widget::Palette => vec![(GTPA_COLOR, value)],
            Widget::Slider => vec![(GTSL_MIN, new.range[0].raw()), (GTSL_MAX, new.range[1].raw()), (GTSL_LEVEL, value)],
            Widget::String => {
                let text = calls.scratch_bytes(os, TEXT_SIZE)?;
                os.write_text(text, TEXT_SIZE, &new.text);
                vec![(GTST_STRING, text.raw())]
            }
            Widget::List => {
                let mut tags = Vec::new();
                if old.is_none_or(|old| old.items != new.items) {
                    tags.push((GTLV_LABELS, self.lines(os, new, cell)?.raw()));
                }
                tags.push((GTLV_SELECTED, value));
                tags.push(if new.value == NONE { (GTLV_TOP, 0) } else { (GTLV_MAKE_VISIBLE, value) });
                tags
            }
        })
    }

    /// The tags that are given only when a gadget is made.
    pub fn fixtures(
        &mut self,
        os: &mut Context,
        control: &Control,
        resources: Ptr<Resources>,
    ) -> Result<Vec<(u32, u32)>> {
        let hook = (GTST_EDIT_HOOK, resources.edit_hook().raw());
        Ok(match control.widget {
            Widget::Button | Widget::Checkbox => Vec::new(),
            Widget::Sample => vec![(GTTX_BORDER, 1)],
            Widget::List => vec![(GTLV_SHOW_SELECTED, 0)],
            Widget::Line => vec![(GTTX_TEXT, self.text(os, &control.text)?.raw()), (GTTX_CLIPPED, 1)],
            Widget::String if control.range[1] != 0 => vec![(GTST_MAX_CHARS, control.range[1].raw()), hook],
            Widget::String => vec![(GTST_MAX_CHARS, TEXT_SIZE - 1), hook],
            Widget::Integer => vec![(GTIN_MAX_CHARS, 5), hook],
            Widget::Slider => {
                let format = (GTSL_LEVEL_FORMAT, self.text(os, "%2ld")?.raw());
                vec![format, (GTSL_MAX_LEVEL_LEN, 3), (GTSL_LEVEL_PLACE, PLACETEXT_RIGHT)]
            }
            Widget::Palette => {
                let depth = os.get(os.get(os.get(resources.window()).screen()).draw_info().depth()).min(8);
                let count = control.range[1].clamp(1, 1 << depth);
                vec![(GTPA_NUM_COLORS, count.raw()), (GTPA_COLOR_TABLE, control.pens.raw()), (GTPA_INDICATOR_WIDTH, 0)]
            }
            Widget::Cycle => {
                let labels = self.allocate(os, 4 * (control.items.len() as u32 + 1))?.cast::<Ptr>();
                for (index, (label, _)) in (0..).zip(&control.items) {
                    let label = self.text(os, label)?;
                    os.set(labels.index(index), label);
                }
                vec![(GTCY_LABELS, labels.raw())]
            }
        })
    }
}
