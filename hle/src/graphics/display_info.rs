//! The display database, as programs query it.

use super::modes::*;
use super::types::*;
use super::{modes, monitors};
use crate::prelude::*;
use crate::utility::tags::{TAG_SKIP, TagItem, Tags};

declare! {
    functions {
        -726 FindDisplayInfo(id: Bits = D0) -> Ptr = find_display_info;
        -732 NextDisplayInfo(last: Bits = D0) -> Bits = next_display_info;
        -756 GetDisplayInfoData(handle: Ptr = A0, buffer: Ptr = A1, size: u32 = D0, tag: Bits = D1, id: Bits = D2)
            -> u32 = get_display_info_data;
        -792 GetVPModeID(view_port: Ptr<ViewPort> = A0) -> Bits = get_vp_mode_id;
        -798 ModeNotAvailable(id: Bits = D0) -> i32 = mode_not_available;
        -936 CoerceMode(view_port: Ptr<ViewPort> = A0, monitor: Bits = D0, flags: Bits = D1) -> Bits = coerce_mode;
        -1050 BestModeIDA(tags: Ptr<TagItem> = A0) -> Bits = best_mode_id;
    }
}

const DTAG_DISP: u32 = 0x8000_0000;
const DTAG_DIMS: u32 = 0x8000_1000;
const DTAG_MNTR: u32 = 0x8000_2000;
const DTAG_NAME: u32 = 0x8000_3000;
const SPECIAL_FLAGS: u32 = DIPF_IS_DUALPF | DIPF_IS_PF2PRI | DIPF_IS_HAM | DIPF_IS_EXTRAHALFBRITE;
const AVOID_FLICKER: u32 = 2;

const BIDTAG_DIPF_MUST_HAVE: u32 = 0x8000_0001;
const BIDTAG_DIPF_MUST_NOT_HAVE: u32 = 0x8000_0002;
const BIDTAG_VIEW_PORT: u32 = 0x8000_0003;
const BIDTAG_NOMINAL_SIZE: [u32; 2] = [0x8000_0004, 0x8000_0005];
const BIDTAG_DESIRED_SIZE: [u32; 2] = [0x8000_0006, 0x8000_0007];
const BIDTAG_DEPTH: u32 = 0x8000_0008;
const BIDTAG_MONITOR_ID: u32 = 0x8000_0009;
const BIDTAG_SOURCE_ID: u32 = 0x8000_000A;
const BIDTAG_GUN_BITS: [u32; 3] = [0x8000_000B, 0x8000_000C, 0x8000_000D];

fn find_display_info(os: &mut Context, Bits(id): Bits) -> Ptr {
    Mode::of_id(os.hardware, id).map_or(Ptr::NULL, |_| modes::handle_of(id))
}

fn next_display_info(_os: &mut Context, Bits(last): Bits) -> Bits {
    let mut ids = std::iter::once(INVALID_ID).chain(modes::ids());
    Bits(ids.find(|&id| id == last).and(ids.next()).unwrap_or(INVALID_ID))
}

fn mode_not_available(os: &mut Context, Bits(id): Bits) -> i32 {
    Mode::of_id(os.hardware, id).map_or(-1, |mode| not_available(os, mode).into())
}

fn not_available(os: &Context, mode: Mode) -> u16 {
    if mode.is_available(os.hardware) { 0 } else { DI_AVAIL_NOCHIPS }
}

fn get_vp_mode_id(os: &mut Context, view_port: Ptr<ViewPort>) -> Bits {
    Bits(modes::named_id(os, view_port).unwrap_or(modes::key_of(os.get(view_port.modes())).into()))
}

fn gun_bits(os: &Context) -> u8 {
    if os.hardware.aga { 8 } else { 4 }
}

fn words(words: impl IntoIterator<Item = i32>) -> Vec<u8> {
    words.into_iter().flat_map(|word| (word as u16).to_be_bytes()).collect()
}

fn long(long: u32) -> Vec<u8> {
    long.to_be_bytes().into()
}

fn display_info(os: &Context, mode: Mode) -> Vec<u8> {
    let ([x, y], palette_range) = (mode.resolution(), if os.hardware.aga { 0xFFFF } else { 4096 });
    let sprite = [if mode.has(SUPERHIRES) { 22 } else { 44 }, mode.monitor.line_ticks()];
    let pixels = words([x, y, 35 * mode.pixel_width(), 8, palette_range, sprite[0], sprite[1], 0, 0]);
    let available = words([not_available(os, mode).into()]);
    [available, long(mode.properties(os.hardware)), pixels, vec![gun_bits(os); 3], vec![0; 5]].concat()
}

fn dimension_info(os: &Context, mode: Mode) -> Vec<u8> {
    let largest = if os.hardware.aga { [16368, 16384] } else { [1008, 1024] };
    let limits = [mode.max_depth(os.hardware).into(), 64 / mode.pixel_width(), 1, largest[0], largest[1]];
    let clips = [Overscan::Text, Overscan::Max, Overscan::Video, Overscan::Text, Overscan::Standard];
    words(limits.into_iter().chain(clips.into_iter().flat_map(|kind| mode.clip(kind))).chain([0; 7]))
}

fn monitor_info(os: &Context, Mode { monitor, .. }: Mode) -> Vec<u8> {
    let position = [STANDARD_VIEW_X, STANDARD_VIEW_Y].map(i32::from);
    [
        long(monitors::spec(os, monitor).address()),
        words(position.into_iter().chain([44, monitor.line_ticks()]).chain(monitors::legal_view(monitor))),
        words([monitor.total_rows().into(), monitors::COLOUR_CLOCKS.into(), monitor.min_row().into(), 0]),
        vec![0; 32],
        words([22, monitor.line_ticks() / 2].into_iter().chain(position)),
        long(Mode { monitor, key: HIRES }.id()),
    ]
    .concat()
}

fn name_info(mode: Mode) -> Option<Vec<u8>> {
    let mut name = mode.name().into_bytes();
    name.resize(32, 0);
    (!mode.has(HAM | EXTRA_HALFBRITE | DUALPF)).then_some(name)
}

fn get_display_info_data(os: &mut Context, handle: Ptr, buffer: Ptr, size: u32, Bits(tag): Bits, id: Bits) -> u32 {
    let id = if handle.is_null() { Some(id.0) } else { modes::id_of(handle) };
    let Some(mode) = id.and_then(|id| Mode::of_id(os.hardware, id)) else { return 0 };
    let body = match tag {
        DTAG_DISP => Some(display_info(os, mode)),
        DTAG_DIMS => Some(dimension_info(os, mode)),
        DTAG_MNTR => Some(monitor_info(os, mode)),
        DTAG_NAME => name_info(mode),
        _ => None,
    };
    let Some(body) = body.filter(|_| !buffer.is_null()) else { return 0 };
    let mut record = [tag, mode.id(), TAG_SKIP, body.len() as u32 / 8].map(long).concat();
    record.extend(body);
    record.truncate(size as usize);
    os.write_block(buffer, &record);
    record.len() as u32
}

fn depth_of(os: &Context, view_port: Ptr<ViewPort>) -> u8 {
    os.get(os.get(os.get(view_port.ras_info()).bit_map()).depth())
}

fn coerce_mode(os: &mut Context, view_port: Ptr<ViewPort>, Bits(monitor): Bits, Bits(flags): Bits) -> Bits {
    let key = Mode::of_view_port(os, view_port).key & !if flags & AVOID_FLICKER != 0 { LACE } else { 0 };
    let mode = Monitor::of_id(os.hardware, monitor).map(|monitor| Mode { monitor, key });
    Bits(mode.filter(|mode| mode.is_available(os.hardware)).map_or(INVALID_ID, Mode::id))
}

/// Of the modes that qualify, the one nearest in shape and then in size. The machine's own monitor comes first.
fn best_mode_id(os: &mut Context, tags: Ptr<TagItem>) -> Result<Bits> {
    let (tags, hardware) = (Tags::read(os, tags)?, os.hardware);
    let view_port = tags.get::<Ptr<ViewPort>>(BIDTAG_VIEW_PORT).and_then(Ptr::non_null);
    let source = tags.get(BIDTAG_SOURCE_ID).and_then(|id| Mode::of_id(hardware, id));
    let size = view_port.map(|it| [it.d_width(), it.d_height()].map(|side| os.get(side).into()));
    let size = source.map(Mode::nominal_size).or(size).unwrap_or([640, 200]);
    let read = |names: [u32; 2], or: [i32; 2]| [0, 1].map(|i| tags.get::<u16>(names[i]).map_or(or[i], i32::from));
    let nominal = read(BIDTAG_NOMINAL_SIZE, size);
    let desired = read(BIDTAG_DESIRED_SIZE, nominal);

    let source = source.or(view_port.map(|it| Mode::of_view_port(os, it)));
    let inherited = source.map_or(0, |mode| mode.properties(hardware) & SPECIAL_FLAGS);
    let must_have = tags.get(BIDTAG_DIPF_MUST_HAVE).unwrap_or(0_u32) | inherited;
    let must_lack = tags.get(BIDTAG_DIPF_MUST_NOT_HAVE).unwrap_or(SPECIAL_FLAGS) & !must_have;
    let depth = tags.get(BIDTAG_DEPTH).or(view_port.map(|it| depth_of(os, it))).unwrap_or(1_u8);
    let monitor = tags.get(BIDTAG_MONITOR_ID).filter(|&id| id != INVALID_ID).map(|id| Monitor::of_id(hardware, id));
    let too_fine = BIDTAG_GUN_BITS.into_iter().any(|gun| tags.get::<u8>(gun) > Some(gun_bits(os)));
    if too_fine || nominal.into_iter().chain(desired).any(|side| side <= 0) {
        return Ok(Bits(INVALID_ID));
    }

    let qualifies = |mode: &Mode| {
        mode.is_available(hardware)
            && mode.max_depth(hardware) >= depth
            && mode.properties(hardware) & (must_have | must_lack) == must_have
            && monitor.is_none_or(|monitor| monitor == Some(mode.monitor))
    };
    // The modes' aspect ratios are a factor of two apart, so a ratio is rounded to the nearest power of two.
    let shape = |[width, height]: [i32; 2]| (0..8).take_while(|step| height << step < 2 * width).count();
    let unfitness = |mode: &Mode| {
        let size = mode.nominal_size();
        let distance = size[0].abs_diff(desired[0]) + size[1].abs_diff(desired[1]);
        let is_shaped = BIDTAG_NOMINAL_SIZE.into_iter().any(|tag| tags.get::<u16>(tag).is_some());
        let misshapen = if is_shaped { shape(size).abs_diff(shape(nominal)) } else { 0 };
        (mode.monitor != Monitor::natural(hardware), misshapen, distance)
    };
    let best = modes::ids().filter_map(|id| Mode::of_id(hardware, id)).filter(qualifies).min_by_key(unfitness);
    Ok(Bits(best.map_or(INVALID_ID, Mode::id)))
}
