//! LISTVIEW_KIND: the names of a list's nodes, beside a scroll bar.

use spellbound_amiga::exec::{List, Node};
use spellbound_amiga::layout;

use super::scroll_bar::ScrollBar;
use super::strings::StringGadget;
use super::*;
use crate::exec::lists;
use crate::gadtools::gadget::GtGadget;
use crate::gadtools::labels::PLACETEXT_ABOVE;
use crate::intuition::read_box;

const DEFAULT_SCROLL_WIDTH: i16 = 16;
/// As an item's number.
const NONE: u16 = !0;
/// As `GTLV_Labels`: the program is changing its list, which must not be read meanwhile.
const DETACHED: u32 = !0;
/// More than a screen has room for.
const MAX_ROWS: i32 = 256;

layout! {
    /// `pointed` is the item under the mouse while the button is down.
    Listview[162] {
        0 common: GtGadget,
        116 bar: ScrollBar,
        132 list: Ptr<List>,
        136 hook: Ptr,
        140 string: Ptr,
        144 selected: u16,
        146 pointed: u16,
        148 drawn_top: u16,
        150 drawn_mark: u16,
        152 item_height: i16,
        154 spacing: i16,
        156 scroll_width: i16,
        158 is_read_only: u8,
        159 shows_selected: u8,
        160 is_scrolling: u8,
    }
}

/// Where things are. `room` is inside the frame, and holds `rows` items that are `pitch` apart.
struct Parts {
    frame: Area,
    bar: Area,
    room: Area,
    pitch: i32,
    rows: i32,
}

impl Listview {
    fn parts(self, os: &Context, [left, top, width, height]: Area) -> Parts {
        let bar_width = i32::from(os.get(self.scroll_width()));
        let frame = [left, top, width - bar_width, height];
        let pitch = (i32::from(os.get(self.item_height())) + i32::from(os.get(self.spacing()))).max(1);
        let room = inset(frame, [2, 2]);
        let rows = (room[3] / pitch).clamp(0, MAX_ROWS);
        Parts { frame, bar: [left + frame[2], top, bar_width, height], room, pitch, rows }
    }

    /// Nothing while the list is detached. Programs change a list without detaching it, so it is counted each time.
    fn nodes(self, os: &mut Context, rows: i32) -> Result<Option<Vec<Ptr<Node>>>> {
        let nodes = match os.get(self.list()) {
            list if list.raw() == DETACHED => return Ok(None),
            list if list.is_null() => Vec::new(),
            list => lists::nodes(os, list)?,
        };
        self.bar().resize(os, nodes.len() as i32, rows);
        self.bar().move_to(os, self.bar().current(os));
        Ok(Some(nodes))
    }

    /// Scrolls as little as brings an item into view.
    fn reveal(self, os: &mut Context, item: i32, rows: i32) -> bool {
        self.bar().move_to(os, self.bar().current(os).max(item - rows + 1).min(item))
    }

    fn marked(self, os: &Context) -> u16 {
        match os.get(self.pointed()) {
            NONE if os.get(self.shows_selected()) != 0 => os.get(self.selected()),
            pointed => pointed,
        }
    }

    fn string_gadget(self, os: &Context) -> Option<Ptr<StringGadget>> {
        GtGadget::recognise(os, os.get(self.string())).filter(|it| os.get(it.kind()) == STRING_KIND).map(Ptr::cast)
    }

    /// The mouse button is down in the list itself. Above or below it, each tick scrolls by a line.
    fn point(self, os: &mut Context, input: GadgetInput, parts: &Parts, count: usize) -> bool {
        let row = (input.mouse[1] - parts.room[1]).div_euclid(parts.pitch);
        let reach = i32::from(input.event == InputKind::Tick);
        let item = self.bar().current(os) + row.min(parts.rows - 1 + reach).max(-reach);
        let is_started = os.get(self.pointed()) != NONE;
        if count == 0 || !is_started && (input.event != InputKind::Press || item >= count as i32) {
            return false;
        }
        let item = item.clamp(0, count as i32 - 1);
        self.reveal(os, item, parts.rows) | (os.replace(self.pointed(), item as u16) != item as u16)
    }
}

impl GadgetKind for Ptr<Listview> {
    fn label_place(&self) -> u32 {
        PLACETEXT_ABOVE
    }

    fn init(&self, os: &mut Context, request: &mut GadgetSpec) -> Result<bool> {
        let (gadget, tags) = (self.common(), &request.tags);
        let positive = |tag| tags.get::<i16>(tag).filter(|&size| size > 0);
        let font_height = gadget.font_height(os) as i16;
        os.set(self.scroll_width(), positive(GTLV_SCROLL_WIDTH).unwrap_or(DEFAULT_SCROLL_WIDTH));
        os.set(self.item_height(), positive(GTLV_ITEM_HEIGHT).unwrap_or(font_height));
        os.set(self.spacing(), positive(LAYOUTA_SPACING).unwrap_or(0));
        os.set(self.is_read_only(), is_on(tags, GTLV_READ_ONLY).into());
        os.set(self.selected(), NONE);
        os.set(self.pointed(), NONE);
        take(os, tags, GTLV_CALL_BACK, self.hook());
        let shows_selected = take(os, tags, GTLV_SHOW_SELECTED, self.string());
        os.set(self.shows_selected(), shows_selected.into());
        let ([left, top, width, height], string) = (request.area, self.string_gadget(os));
        let below = string.map_or(0, |string| string.outer_height(os));
        // It shrinks to a whole number of lines. Programs put other things in the space that this leaves.
        let Parts { room, pitch, rows, .. } = self.parts(os, [left, top, width, height - below]);
        let height = height - below - if rows > 0 { room[3] % pitch } else { 0 };
        request.resize(os, gadget, [width, height]);
        if let Some(string) = string {
            string.place(os, [left, top + height, width, below]);
        }
        os.set(self.bar().is_vertical(), 1);
        os.set(self.bar().arrow_size(), i32::from(font_height).min(request.area[3] / 4) as i16);
        Ok(true)
    }

    fn set(&self, os: &mut Context, tags: &Tags) -> Result<bool> {
        let has_list = take(os, tags, GTLV_LABELS, self.list());
        let (top, wanted) = (tags.get::<i16>(GTLV_TOP), tags.get::<i16>(GTLV_MAKE_VISIBLE));
        let rows = match i32::from(os.get(self.bar().visible())) {
            0 => self.parts(os, read_box(os, self.common().public().bounds())).rows,
            rows => rows,
        };
        self.nodes(os, rows)?;
        match (wanted, top) {
            (Some(item), _) => _ = self.reveal(os, item.into(), rows),
            (None, Some(top)) => _ = self.bar().move_to(os, top.into()),
            (None, None) => {}
        }
        if has_list {
            os.set(self.drawn_top(), NONE);
        }
        Ok(take(os, tags, GTLV_SELECTED, self.selected()) || has_list || top.or(wanted).is_some())
    }

    fn get(&self, os: &Context, tag: u32) -> Option<u32> {
        match tag {
            GTLV_TOP => Some(self.bar().current(os).raw()),
            GTLV_LABELS => Some(os.get(self.list()).raw()),
            GTLV_SELECTED => Some(if self.code(os) == NONE { !0 } else { self.code(os).into() }),
            _ => None,
        }
    }

    fn code(&self, os: &Context) -> u16 {
        os.get(self.selected())
    }

    fn companion(&self, os: &mut Context, tags: Option<&Tags>) -> Result<Option<Gt>> {
        let is_due = tags.is_none_or(|tags| tags.get::<u16>(GTLV_SELECTED).is_some());
        let Some(string) = self.string_gadget(os).filter(|_| is_due) else { return Ok(None) };
        let Some(nodes) = self.nodes(os, os.get(self.bar().visible()).into())? else { return Ok(None) };
        let name = nodes.get(usize::from(self.code(os))).map(|node| os.text(os.get(node.name())));
        string.set_text(os, &name.unwrap_or_default());
        Ok(Some(string.common()))
    }

    fn paint(&self, os: &mut Context, canvas: &mut GadgetCanvas) -> Result<()> {
        let Parts { frame, bar, room: [left, first_top, width, _], pitch, rows } = self.parts(os, canvas.area);
        let nodes = self.nodes(os, rows)?;
        if canvas.is_full_redraw {
            plate(os, canvas, frame, BACKGROUNDPEN, os.get(self.is_read_only()) != 0)?;
        }
        self.bar().paint(os, canvas, bar)?;
        let Some(nodes) = nodes else { return Ok(()) };
        let (top, marked) = (os.get(self.bar().position()), self.marked(os));
        let changed = [os.replace(self.drawn_mark(), marked), marked];
        let is_all = (os.replace(self.drawn_top(), top) != top) | canvas.is_full_redraw;
        for (row, item) in (0..rows).zip(top..NONE).filter(|(_, item)| is_all || changed.contains(item)) {
            let area = [left, first_top + row * pitch, width, os.get(self.item_height()).into()];
            match nodes.get(usize::from(item)) {
                Some(&node) => list_item::paint(os, canvas, os.get(self.hook()), node, item == marked, area)?,
                None if canvas.is_full_redraw => break,
                None => canvas.fill(os, canvas.colour(BACKGROUNDPEN), area),
            }
        }
        Ok(())
    }

    fn input(&self, os: &mut Context, input: GadgetInput) -> Result<Reaction> {
        let parts = self.parts(os, input.area);
        let count = self.nodes(os, parts.rows)?.map_or(0, |nodes| nodes.len().min(NONE.into()));
        if input.event == InputKind::Press {
            os.set(self.is_scrolling(), box_contains(parts.bar, input.mouse).into());
        }
        if os.get(self.is_scrolling()) != 0 {
            return Ok(Reaction { redraw: self.bar().input(os, input, parts.bar), is_chosen: false });
        }
        if !matches!(input.event, InputKind::Release | InputKind::Abort) {
            let redraw = os.get(self.is_read_only()) == 0 && self.point(os, input, &parts, count);
            return Ok(Reaction { redraw, is_chosen: false });
        }
        let pointed = os.replace(self.pointed(), NONE);
        let is_chosen = pointed != NONE && input.event == InputKind::Release;
        if is_chosen {
            os.set(self.selected(), pointed);
        }
        Ok(Reaction { redraw: pointed != NONE, is_chosen })
    }
}
