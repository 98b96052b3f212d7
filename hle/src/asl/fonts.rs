//! The font requester.

use super::dialog::{Dialog, DialogEnd};
use super::form::{Control, EntryDetails, Form, FormEvent, Id, ListEntry, Widget};
use super::types::*;
use super::{Behaviour, Requester, short_text};
use crate::diskfont::avail_fonts::{available, family};
use crate::diskfont::types::{AFF_DISK, AFF_MEMORY};
use crate::graphics::raster_types::{FPF_ROMFONT, FSF_BOLD, FSF_ITALIC, FSF_UNDERLINED, TextAttr};
use crate::intuition::call_queue::CallQueue;
use crate::names::same_name;
use crate::prelude::*;

pub(super) static BEHAVIOUR: Behaviour = Behaviour {
    size: FontRequester::SIZE,
    bounds: |address| address.cast::<FontRequester>().bounds(),
    user_data: |address| address.cast::<FontRequester>().user_data(),
    init,
    apply,
    form,
    scan,
    describe,
    react,
    accept,
};

pub const ASLFO_INITIAL_NAME: u32 = ASL_TB + 10;
pub const ASLFO_INITIAL_SIZE: u32 = ASL_TB + 11;
pub const ASLFO_INITIAL_STYLE: u32 = ASL_TB + 12;
pub const ASLFO_INITIAL_FLAGS: u32 = ASL_TB + 13;
pub const ASLFO_INITIAL_FRONT_PEN: u32 = ASL_TB + 14;
pub const ASLFO_INITIAL_BACK_PEN: u32 = ASL_TB + 15;
pub const ASLFO_MIN_HEIGHT: u32 = ASL_TB + 16;
pub const ASLFO_MAX_HEIGHT: u32 = ASL_TB + 17;
pub const ASLFO_MODE_LIST: u32 = ASL_TB + 21;
pub const ASLFO_DO_FRONT_PEN: u32 = ASL_TB + 44;
pub const ASLFO_DO_BACK_PEN: u32 = ASL_TB + 45;
pub const ASLFO_DO_STYLE: u32 = ASL_TB + 46;
pub const ASLFO_DO_DRAW_MODE: u32 = ASL_TB + 47;
pub const ASLFO_FIXED_WIDTH_ONLY: u32 = ASL_TB + 48;
pub const ASLFO_INITIAL_DRAW_MODE: u32 = ASL_TB + 59;
/// Each is followed by the same for the back pen.
pub const ASLFO_FRONT_PENS: u32 = ASL_TB + 64;
pub const ASLFO_MAX_FRONT_PEN: u32 = ASL_TB + 66;
const FLAGS: [(u32, u32); 6] = [
    (1, ASLFO_DO_FRONT_PEN),
    (1 << 1, ASLFO_DO_BACK_PEN),
    (1 << 2, ASLFO_DO_STYLE),
    (1 << 3, ASLFO_DO_DRAW_MODE),
    (1 << 4, ASLFO_FIXED_WIDTH_ONLY),
    (1 << 5, ASL_PRIVATE_IDCMP),
];
const STYLES: [(Id, u8); 3] = [(Id::Bold, FSF_BOLD), (Id::Italic, FSF_ITALIC), (Id::Underlined, FSF_UNDERLINED)];
pub const FPF_PROPORTIONAL: u8 = 0x20;

fn init(os: &mut Context, address: Ptr) {
    let requester = address.cast::<FontRequester>();
    os.set(requester.attr().name(), Text(requester.name()));
    os.set(requester.attr().y_size(), 8);
    os.set(requester.attr().flags(), FPF_ROMFONT);
    os.set(requester.front_pen(), 1);
}

fn apply(os: &mut Context, requester: &mut Requester, tag: u32, data: u32) {
    let fields = requester.address.cast::<FontRequester>();
    match tag {
        ASLFO_INITIAL_NAME => _ = os.write_text(fields.name(), TEXT_SIZE, &os.text(Text::from_raw(data))),
        ASLFO_INITIAL_SIZE => os.set(fields.attr().y_size(), data as u16),
        ASLFO_INITIAL_STYLE => os.set(fields.attr().style(), data as u8),
        ASLFO_INITIAL_FLAGS => os.set(fields.attr().flags(), data as u8),
        ASLFO_INITIAL_FRONT_PEN => os.set(fields.front_pen(), data as u8),
        ASLFO_INITIAL_BACK_PEN => os.set(fields.back_pen(), data as u8),
        ASLFO_INITIAL_DRAW_MODE => os.set(fields.draw_mode(), data as u8),
        ASL_FUNC_FLAGS => requester.spread(data, &FLAGS),
        _ => {}
    }
}

/// The label of the draw mode's gadget, and then the names of the modes.
fn mode_names(os: &Context, requester: &Requester) -> Vec<String> {
    let given =
        requester.pointer::<Text>(ASLFO_MODE_LIST).into_iter().flat_map(|list| (0..4).map(move |i| list.index(i)));
    let given: Vec<_> =
        given.map_while(|name| os.get(name).0.non_null()).map(|name| short_text(os, Text(name))).collect();
    if given.len() > 1 { given } else { ["Mode", "Text", "Text+Field", "Complement"].map(String::from).into() }
}

fn form(os: &Context, requester: &Requester) -> Form {
    let (fields, modes) = (requester.address.cast::<FontRequester>(), mode_names(os, requester));
    let name = short_text(os, os.get(fields.attr().name()));
    let style = |index: usize, label| {
        let (id, flag) = STYLES[index];
        let checkbox = Control::new(id, Widget::Checkbox, label).with_value(os.get(fields.attr().style()) & flag != 0);
        checkbox.shown_if(requester.is_on(ASLFO_DO_STYLE))
    };
    let palette = |id, label, index: u32| Control {
        range: [0, requester.get::<u8>(ASLFO_MAX_FRONT_PEN + index).filter(|&most| most != 255).map_or(256, i32::from)],
        pens: requester.pointer(ASLFO_FRONT_PENS + index).unwrap_or_default(),
        is_shown: requester.is_on(ASLFO_DO_FRONT_PEN + index),
        ..Control::new(id, Widget::Palette, label).with_value(os.get(fields.front_pen().index(index)))
    };
    let mode = Control::new(Id::DrawMode, Widget::Cycle, &modes[0]).with_items(&modes[1..]);
    let controls = vec![
        Control::new(Id::List, Widget::List, ""),
        Control::new(Id::Sizes, Widget::List, "").beside(),
        Control::new(Id::Name, Widget::String, "").with_text(family(&name).unwrap_or(&name).into()),
        Control::new(Id::Size, Widget::Integer, "").with_value(os.get(fields.attr().y_size())).beside(),
        style(0, "Bold"),
        style(1, "Italic").beside(),
        style(2, "Under").beside(),
        palette(Id::FrontPen, "Text", 0),
        palette(Id::BackPen, "Field", 1).beside(),
        mode.with_value(os.get(fields.draw_mode())).shown_if(requester.is_on(ASLFO_DO_DRAW_MODE)),
        Control::new(Id::Sample, Widget::Sample, ""),
    ];
    Form::new(os, requester, controls, &[])
}

fn heights(requester: &Requester) -> std::ops::RangeInclusive<u16> {
    requester.get(ASLFO_MIN_HEIGHT).unwrap_or(5)..=requester.get(ASLFO_MAX_HEIGHT).unwrap_or(24)
}

fn scan(os: &mut Context, dialog: &mut Dialog) -> Result<Vec<ListEntry>> {
    let (mut fonts, requester) = (available(os, AFF_MEMORY | AFF_DISK)?, &dialog.requester);
    let refused = if requester.is_on(ASLFO_FIXED_WIDTH_ONLY) { FPF_PROPORTIONAL } else { 0 };
    fonts.retain(|font| heights(requester).contains(&font.attributes.y_size) && font.attributes.flags & refused == 0);
    fonts.sort_by_cached_key(|font| (font.name.to_lowercase(), font.attributes.y_size));
    fonts.dedup_by(|a, b| same_name(&a.name, &b.name) && a.attributes.y_size == b.attributes.y_size);
    let entries = fonts.into_iter().map(|font| ListEntry {
        name: family(&font.name).unwrap_or(&font.name).into(),
        details: EntryDetails::Font {
            size: font.attributes.y_size,
            style: font.attributes.style,
            flags: font.attributes.flags,
        },
    });
    Ok(entries.collect())
}

/// Fills in a `TextAttr` and the buffer for its name.
fn write(os: &mut Context, attr: Ptr<TextAttr>, buffer: Ptr, entry: &ListEntry) {
    os.write_text(buffer, TEXT_SIZE, &format!("{}.font", entry.name));
    os.set(attr.name(), Text(buffer));
    if let EntryDetails::Font { size, style, flags } = entry.details {
        os.set(attr.y_size(), size);
        os.set(attr.style(), style);
        os.set(attr.flags(), flags);
    }
}

pub fn describe(os: &mut Context, calls: &mut CallQueue, _: &Dialog, entry: &ListEntry) -> Result<u32> {
    let (attr, buffer) = (calls.scratch(os)?, calls.scratch_bytes(os, TEXT_SIZE)?);
    write(os, attr, buffer, entry);
    Ok(attr.raw())
}

/// The size and the flags of each font of the family that is named.
pub fn sizes(dialog: &Dialog) -> Vec<(i32, u8)> {
    let name = dialog.form.text(Id::Name);
    let entries = dialog.entries.iter().filter(|entry| same_name(&entry.name, family(&name).unwrap_or(&name)));
    let size = |entry: &ListEntry| {
        if let EntryDetails::Font { size, flags, .. } = entry.details { Some((size.into(), flags)) } else { None }
    };
    entries.filter_map(size).collect()
}

/// The font that the fields describe. A size that is not listed is to be scaled.
pub fn choice(dialog: &Dialog) -> ListEntry {
    let (form, heights, sizes) = (&dialog.form, heights(&dialog.requester), sizes(dialog));
    let (name, size) =
        (form.text(Id::Name), form.value(Id::Size).min((*heights.end()).into()).max((*heights.start()).into()));
    let style = STYLES.iter().filter(|(id, _)| form.value(*id) != 0).map(|(_, flag)| flag).sum();
    let scaled = sizes.first().map_or(0, |(_, flags)| flags & FPF_PROPORTIONAL);
    let flags = sizes.iter().find(|(other, _)| *other == size).map_or(scaled, |&(_, flags)| flags);
    ListEntry {
        name: family(&name).unwrap_or(&name).into(),
        details: EntryDetails::Font { size: size as u16, style, flags },
    }
}

fn react(_: &mut Context, dialog: &mut Dialog, event: FormEvent) -> Result<()> {
    let mut families: Vec<_> = dialog.entries.iter().map(|entry| entry.name.clone()).collect();
    families.dedup_by(|a, b| same_name(a, b));
    let picked = match event {
        FormEvent::Stepped | FormEvent::Clicked { list: Id::List, .. } => {
            families.get(dialog.form.value(Id::List) as usize)
        }
        FormEvent::Listed if dialog.form.text(Id::Name).is_empty() => families.first(),
        _ => None,
    };
    if let Some(name) = picked {
        dialog.form.set_text(Id::Name, name);
    }
    let (sizes, size) = (sizes(dialog), dialog.form.value(Id::Size));
    let size = match event {
        FormEvent::Clicked { list: Id::Sizes, .. } => sizes.get(dialog.form.value(Id::Sizes) as usize),
        _ => picked.and(sizes.iter().min_by_key(|(other, _)| other.abs_diff(size))),
    }
    .map_or(size, |&(size, _)| size);
    let (name, line) = (choice(dialog).name, |text: String| (text, String::new()));
    let selected = (families.iter().position(|it| same_name(it, &name)), sizes.iter().position(|it| it.0 == size));
    dialog.form.set_value(Id::Size, size);
    dialog.form.set_list(Id::List, families.into_iter().map(line).collect(), selected.0);
    dialog.form.set_list(Id::Sizes, sizes.iter().map(|(size, _)| line(size.to_string())).collect(), selected.1);
    match event {
        FormEvent::Used(Id::Name) => dialog.focus = Some(Id::Size),
        FormEvent::Used(Id::Size) | FormEvent::Clicked { is_double: true, .. } => {
            dialog.ending = Some(DialogEnd::Accepted)
        }
        _ => {}
    }
    Ok(())
}

fn accept(os: &mut Context, dialog: &Dialog) -> Result<bool> {
    let fields = dialog.requester.address.cast::<FontRequester>();
    [fields.attr(), fields.t_attr()].into_iter().for_each(|attr| write(os, attr, fields.name(), &choice(dialog)));
    os.write_block(
        fields.front_pen(),
        &[Id::FrontPen, Id::BackPen, Id::DrawMode].map(|id| dialog.form.value(id) as u8),
    );
    Ok(true)
}
