//! The screen mode requester.

use super::dialog::{Dialog, DialogEnd};
use super::form::{Control, EntryDetails, Form, FormEvent, Id, ListEntry, Widget};
use super::types::*;
use super::{Behaviour, Requester, short_text};
use crate::exec::lists;
use crate::graphics::modes::{self, DIPF_IS_EXTRAHALFBRITE, DIPF_IS_HAM, DIPF_IS_WB, Mode, Overscan};
use crate::graphics::types::{DUALPF, EXTRA_HALFBRITE, HAM, PFBA};
use crate::prelude::*;

pub(super) static BEHAVIOUR: Behaviour = Behaviour {
    size: ScreenModeRequester::SIZE,
    bounds: |address| address.cast::<ScreenModeRequester>().bounds(),
    user_data: |address| address.cast::<ScreenModeRequester>().user_data(),
    init,
    apply,
    form,
    scan,
    describe: |_, _, _, entry| Ok(if let EntryDetails::Mode { id, .. } = entry.details { id } else { 0 }),
    react,
    accept,
};

pub const ASLSM_INITIAL_DISPLAY_ID: u32 = ASL_TB + 100;
pub const ASLSM_INITIAL_DISPLAY_WIDTH: u32 = ASL_TB + 101;
pub const ASLSM_INITIAL_DISPLAY_HEIGHT: u32 = ASL_TB + 102;
pub const ASLSM_INITIAL_DISPLAY_DEPTH: u32 = ASL_TB + 103;
pub const ASLSM_INITIAL_OVERSCAN_TYPE: u32 = ASL_TB + 104;
pub const ASLSM_INITIAL_AUTO_SCROLL: u32 = ASL_TB + 105;
pub const ASLSM_INITIAL_INFO_LEFT_EDGE: u32 = ASL_TB + 107;
pub const ASLSM_INITIAL_INFO_TOP_EDGE: u32 = ASL_TB + 108;
pub const ASLSM_DO_WIDTH: u32 = ASL_TB + 109;
pub const ASLSM_DO_HEIGHT: u32 = ASL_TB + 110;
pub const ASLSM_DO_DEPTH: u32 = ASL_TB + 111;
pub const ASLSM_DO_OVERSCAN_TYPE: u32 = ASL_TB + 112;
pub const ASLSM_DO_AUTO_SCROLL: u32 = ASL_TB + 113;
pub const ASLSM_PROPERTY_FLAGS: u32 = ASL_TB + 114;
pub const ASLSM_PROPERTY_MASK: u32 = ASL_TB + 115;
/// Each is followed by the tag for the greatest value.
pub const ASLSM_MIN_WIDTH: u32 = ASL_TB + 116;
pub const ASLSM_MIN_HEIGHT: u32 = ASL_TB + 118;
pub const ASLSM_MIN_DEPTH: u32 = ASL_TB + 120;
pub const ASLSM_CUSTOM_SM_LIST: u32 = ASL_TB + 123;

const OVERSCANS: [Overscan; 4] = [Overscan::Text, Overscan::Standard, Overscan::Max, Overscan::Video];
/// HAM and extra half-bright need this many planes.
const SPECIAL_DEPTH: i32 = 6;

fn init(os: &mut Context, address: Ptr) {
    let fields = address.cast::<ScreenModeRequester>();
    os.set(fields.display_width(), 640);
    os.set(fields.display_height(), 200);
    os.set(fields.display_depth(), 2);
    os.set(fields.overscan_type(), Overscan::Text as u16);
    os.set(fields.auto_scroll(), 1);
}

fn apply(os: &mut Context, requester: &mut Requester, tag: u32, data: u32) {
    let fields = requester.address.cast::<ScreenModeRequester>();
    match tag {
        ASLSM_INITIAL_DISPLAY_ID => os.set(fields.display_id(), data),
        ASLSM_INITIAL_DISPLAY_WIDTH => os.set(fields.display_width(), data),
        ASLSM_INITIAL_DISPLAY_HEIGHT => os.set(fields.display_height(), data),
        ASLSM_INITIAL_DISPLAY_DEPTH => os.set(fields.display_depth(), data as u16),
        ASLSM_INITIAL_OVERSCAN_TYPE => os.set(fields.overscan_type(), (data as u16).clamp(1, 4)),
        ASLSM_INITIAL_AUTO_SCROLL => os.set(fields.auto_scroll(), (data != 0).into()),
        ASLSM_INITIAL_INFO_LEFT_EDGE => os.set(fields.info_left_edge(), data as i16),
        ASLSM_INITIAL_INFO_TOP_EDGE => os.set(fields.info_top_edge(), data as i16),
        _ => {}
    }
}

fn form(os: &Context, requester: &Requester) -> Form {
    let fields = requester.address.cast::<ScreenModeRequester>();
    let control = |id, widget, label, tag| Control::new(id, widget, label).shown_if(requester.is_on(tag));
    let controls = vec![
        Control::new(Id::List, Widget::List, ""),
        control(Id::Overscan, Widget::Cycle, "Overscan", ASLSM_DO_OVERSCAN_TYPE)
            .with_items(["Text Size", "Graphics Size", "Extreme Size", "Maximum Size"])
            .with_value(os.get(fields.overscan_type()).clamp(1, 4) - 1),
        control(Id::Width, Widget::Integer, "Width", ASLSM_DO_WIDTH).with_value(os.get(fields.display_width())),
        control(Id::Height, Widget::Integer, "Height", ASLSM_DO_HEIGHT)
            .with_value(os.get(fields.display_height()))
            .beside(),
        control(Id::Depth, Widget::Slider, "Depth", ASLSM_DO_DEPTH).with_value(os.get(fields.display_depth())),
        control(Id::AutoScroll, Widget::Checkbox, "AutoScroll", ASLSM_DO_AUTO_SCROLL)
            .with_value(os.get(fields.auto_scroll())),
    ];
    Form::new(os, requester, controls, &[])
}

fn size_of([left, top, right, bottom]: [i32; 4]) -> [u16; 2] {
    [right - left + 1, bottom - top + 1].map(|size| size as u16)
}

fn built_in(os: &Context, mode: Mode) -> ListEntry {
    let suffixes = [(HAM, " HAM"), (EXTRA_HALFBRITE, " EHB"), (DUALPF, " DPF"), (PFBA, "2")];
    let suffix: String = suffixes.into_iter().filter(|&(bit, _)| mode.has(bit)).map(|(_, suffix)| suffix).collect();
    let details = EntryDetails::Mode {
        id: mode.id(),
        properties: mode.properties(os.hardware),
        max_depth: mode.max_depth(os.hardware).into(),
        sizes: OVERSCANS.map(|overscan| size_of(mode.clip(overscan))),
    };
    ListEntry { name: mode.name() + &suffix, details }
}

fn custom(os: &Context, mode: Ptr<DisplayMode>) -> ListEntry {
    let clips = [mode.text_overscan(), mode.standard_overscan(), mode.max_overscan(), mode.video_overscan()];
    let details = EntryDetails::Mode {
        id: os.get(mode.display_id()),
        properties: os.get(mode.property_flags()),
        max_depth: os.get(mode.max_depth()),
        sizes: clips.map(|clip| size_of([0, 1, 2, 3].map(|side| os.get(clip.index(side)).into()))),
    };
    ListEntry { name: short_text(os, os.get(mode.node().name())), details }
}

/// The least and the greatest value that the program allows.
fn limits(requester: &Requester, min_tag: u32) -> [i32; 2] {
    let defaults = match min_tag {
        ASLSM_MIN_WIDTH => [16, 16368],
        ASLSM_MIN_HEIGHT => [16, 16384],
        _ => [1, 24],
    };
    [0, 1].map(|i| requester.get::<u32>(min_tag + i as u32).map_or(defaults[i], |limit| limit.min(0x7FFF) as i32))
}

/// The least and the greatest depth that both the program and a mode allow.
fn depths(requester: &Requester, properties: u32, max_depth: u16) -> [i32; 2] {
    let [least, most] = limits(requester, ASLSM_MIN_DEPTH);
    let is_special = properties & (DIPF_IS_HAM | DIPF_IS_EXTRAHALFBRITE) != 0;
    [least.max(if is_special { SPECIAL_DEPTH } else { 1 }), most.min(max_depth.into())]
}

fn scan(os: &mut Context, dialog: &mut Dialog) -> Result<Vec<ListEntry>> {
    // A mode of the default monitor is another name for one of a real monitor.
    let modes = modes::ids().filter_map(|id| Mode::of_id(os.hardware, id).filter(|mode| mode.id() == id));
    let mut entries: Vec<_> =
        modes.filter(|mode| mode.is_available(os.hardware)).map(|mode| built_in(os, mode)).collect();
    let requester = &dialog.requester;
    if let Some(list) = requester.pointer(ASLSM_CUSTOM_SM_LIST) {
        entries.extend(lists::nodes(os, list)?.into_iter().map(|mode| custom(os, mode)));
    }
    let [wanted, mask] =
        [ASLSM_PROPERTY_FLAGS, ASLSM_PROPERTY_MASK].map(|tag| requester.get(tag).unwrap_or(DIPF_IS_WB));
    entries.retain(|entry| {
        matches!(entry.details, EntryDetails::Mode { properties, max_depth, sizes, .. }
            if (properties ^ wanted) & mask == 0
                && sizes[0][0] >= requester.get(MIN_MODE_WIDTH).unwrap_or(0)
                && depths(requester, properties, max_depth).is_sorted())
    });
    entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
    Ok(entries)
}

fn list(os: &Context, dialog: &mut Dialog) {
    let initial = os.get(dialog.requester.address.cast::<ScreenModeRequester>().display_id());
    let initial = Mode::of_id(os.hardware, initial).map_or(initial, Mode::id);
    let is_initial = |entry: &ListEntry| matches!(entry.details, EntryDetails::Mode { id, .. } if id == initial);
    let lines = dialog.entries.iter().map(|entry| (entry.name.clone(), String::new())).collect();
    dialog.form.set_list(Id::List, lines, dialog.entries.iter().position(is_initial).or(Some(0)));
    if dialog.entries.is_empty() {
        dialog.ending = Some(DialogEnd::NoEntries);
    }
}

fn react(os: &mut Context, dialog: &mut Dialog, event: FormEvent) -> Result<()> {
    match event {
        FormEvent::Listed => list(os, dialog),
        FormEvent::Clicked { is_double: true, .. } => dialog.ending = Some(DialogEnd::Accepted),
        _ => {}
    }
    let Some(EntryDetails::Mode { properties, max_depth, sizes, .. }) = dialog.selected().map(|it| it.details) else {
        return Ok(());
    };
    let (form, requester) = (&mut dialog.form, &dialog.requester);
    let is_new_mode = matches!(event, FormEvent::Clicked { .. } | FormEvent::Stepped | FormEvent::Used(Id::Overscan));
    let natural = sizes[form.value(Id::Overscan) as usize % sizes.len()];
    for ((id, tag), natural) in [(Id::Width, ASLSM_MIN_WIDTH), (Id::Height, ASLSM_MIN_HEIGHT)].into_iter().zip(natural)
    {
        let size = if is_new_mode || !form.is_shown(id) { natural.into() } else { form.value(id) };
        let [least, most] = limits(requester, tag);
        form.set_value(id, size.min(most).max(least));
    }
    let range = depths(requester, properties, max_depth);
    form.change(Id::Depth, |depth| (depth.range, depth.value) = (range, depth.value.min(range[1]).max(range[0])));
    Ok(())
}

fn accept(os: &mut Context, dialog: &Dialog) -> Result<bool> {
    let (fields, form) = (dialog.requester.address.cast::<ScreenModeRequester>(), &dialog.form);
    if let Some(EntryDetails::Mode { id, .. }) = dialog.selected().map(|entry| entry.details) {
        os.set(fields.display_id(), id);
    }
    let [width, height] = [Id::Width, Id::Height].map(|id| u32::from(form.value(id) as u16));
    os.set(fields.display_width(), width);
    os.set(fields.display_height(), height);
    os.set(fields.display_depth(), form.value(Id::Depth) as u16);
    os.set(fields.overscan_type(), form.value(Id::Overscan) as u16 % 4 + 1);
    os.set(fields.auto_scroll(), (form.value(Id::AutoScroll) != 0).into());
    // A bitmap's rows are whole fetches, which are of 64 pixels with AGA.
    os.set(fields.bit_map_width(), width.next_multiple_of(if os.hardware.aga { 64 } else { 16 }));
    os.set(fields.bit_map_height(), height);
    Ok(true)
}
