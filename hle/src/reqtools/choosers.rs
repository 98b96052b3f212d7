//! The file, font and screen mode requesters. Each call makes one of asl.library's, and copies its answer.

use super::copy_text;
use super::options::{self, AslTags};
use super::types::*;
use crate::asl::files::*;
use crate::asl::fonts::*;
use crate::asl::hooks::ASLSM_FILTER_FUNC;
use crate::asl::modes::*;
use crate::asl::prompt::Prompt;
use crate::asl::types::*;
use crate::asl::{self, RequesterKind};
use crate::exec::alloc_vec::{allocate_own_vec, free_vec};
use crate::graphics::chain;
use crate::graphics::modes::{DIPF_IS_DUALPF, DIPF_IS_EXTRAHALFBRITE, DIPF_IS_HAM, Mode, Overscan};
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -54 rtFileRequestA(request: Ptr<Request> = A1, file: Ptr = A2, title: Text = A3, tags: Ptr = A0) -> u32
            = |os, request, file, title, tags| open(os, RequesterKind::File, request, file, title, tags);
        -60 rtFreeFileList(list: Ptr<FileList> = A0) -> () = free_file_list;
        -96 rtFontRequestA(request: Ptr<Request> = A1, title: Text = A3, tags: Ptr = A0) -> u32
            = |os, request, title, tags| open(os, RequesterKind::Font, request, Ptr::NULL, title, tags);
        -144 rtScreenModeRequestA(request: Ptr<Request> = A1, title: Text = A3, tags: Ptr = A0) -> u32
            = |os, request, title, tags| open(os, RequesterKind::ScreenMode, request, Ptr::NULL, title, tags);
    }
    steps {
        RtFileChosen(request: Ptr<Request>, asl: Ptr, tags: Ptr, file: Ptr) -> u32
            = |os, request, asl, tags, file| finish(os, asl, |os| file_chosen(os, request, asl.cast(), tags, file));
        RtFontChosen(request: Ptr<Request>, asl: Ptr) -> u32
            = |os, request, asl| finish(os, asl, |os| Ok(font_chosen(os, request, asl.cast())));
        RtModeChosen(request: Ptr<Request>, asl: Ptr, tags: Ptr) -> u32
            = |os, request, asl, tags| finish(os, asl, |os| mode_chosen(os, request, asl.cast(), tags));
    }
}

/// The size of the program's buffer for a file's name.
const FILE_SIZE: u32 = 108;
/// The narrowest mode that `SCREQF_GUIMODES` offers.
const GUI_WIDTH: u32 = 640;

fn flags(os: &Context, request: Ptr<Request>, tags: &Tags) -> u32 {
    let flags = tags.get(RTFI_FLAGS).unwrap_or(os.get(request.flags()));
    if tags.get::<u32>(RTFI_VOLUME_REQUEST).is_some() { FREQF_NOFILES } else { flags }
}

fn open(
    os: &mut Context,
    kind: RequesterKind,
    request: Ptr<Request>,
    file: Ptr,
    title: Text,
    list: Ptr,
) -> Result<Flow<u32>> {
    let tags = Tags::read(os, list)?;
    if let Some(answer) = options::refuse_handler(os, &tags)? {
        return Ok(Flow::Done(answer));
    }
    let mut settings = options::common(os, &tags, title, Some(request.sharing()));
    settings.push((OWNER, request.raw()));
    settings.extend(tags.get(RTFI_HEIGHT).map(|height| (ASL_HEIGHT, height)));
    if let Some(text) = tags.get(RTFI_OK_TEXT).and_then(Ptr::non_null) {
        os.write_text(
            request.ok_text(),
            OK_TEXT_SIZE,
            options::without_underscores(&tags, &os.text(Text(text))).trim(),
        );
        settings.push((ASL_POSITIVE_TEXT, request.ok_text().raw()));
    }
    settings.extend(match kind {
        RequesterKind::File => file_settings(os, request, file, &tags),
        RequesterKind::Font => font_settings(os, request, &tags),
        _ => mode_settings(os, request, &tags),
    });
    let Some(asl) = asl::create(os, kind, &settings, Prompt::default())?.non_null() else { return Ok(Flow::Done(0)) };
    let call = asl::request_call(asl);
    Ok(match kind {
        RequesterKind::File => Flow::call(call, RtFileChosen(request, asl, list, file)),
        RequesterKind::Font => Flow::call(call, RtFontChosen(request, asl)),
        _ => Flow::call(call, RtModeChosen(request, asl, list)),
    })
}

/// Takes the answer unless the requester was cancelled, and frees that.
pub fn finish(os: &mut Context, asl: Ptr, take: impl FnOnce(&mut Context) -> Result<u32>) -> Result<u32> {
    let answer = if os.returned.d0() { take(os)? } else { 0 };
    asl::free_asl_request(os, asl).map(|()| answer)
}

fn file_settings(os: &Context, request: Ptr<Request>, file: Ptr, tags: &Tags) -> AslTags {
    let (flags, wants_volume) = (flags(os, request, tags), tags.get::<u32>(RTFI_VOLUME_REQUEST).is_some());
    let mut settings = vec![
        (ASLFR_INITIAL_DRAWER, os.get(request.dir()).raw()),
        (ASLFR_DO_MULTI_SELECT, flags & FREQF_MULTISELECT),
        (ASLFR_DO_SAVE_MODE, flags & FREQF_SAVE),
        (ASLFR_DRAWERS_ONLY, flags & FREQF_NOFILES),
        (ASLFR_DO_PATTERNS, flags & FREQF_PATGAD),
        (STARTS_WITH_VOLUMES, wants_volume.into()),
        // A volume requester's filter does not expect files.
        (ASL_FILTER_FUNC, tags.get(RTFI_FILTER_FUNC).filter(|_| !wants_volume).unwrap_or(0)),
    ];
    settings.extend(file.non_null().map(|file| (ASLFR_INITIAL_FILE, file.raw())));
    settings.extend((flags & FREQF_PATGAD != 0).then(|| (ASLFR_INITIAL_PATTERN, os.get(request.match_pat()).raw())));
    settings
}

fn file_chosen(os: &mut Context, request: Ptr<Request>, asl: Ptr<FileRequester>, tags: Ptr, file: Ptr) -> Result<u32> {
    let (tags, name) = (Tags::read(os, tags)?, os.text(os.get(asl.file())));
    let flags = flags(os, request, &tags);
    os.set(request.req_height(), os.get(asl.bounds().height()) as u16);
    copy_text(os, request.name(), os.get(asl.drawer()));
    if flags & FREQF_PATGAD != 0 {
        copy_text(os, request.pattern(), os.get(asl.pattern()));
    }
    if flags & FREQF_NOFILES == 0 && !file.is_null() {
        os.write_text(file, FILE_SIZE, &name);
    }
    if name.is_empty() && flags & FREQF_NOFILES == 0 && tags.get(RTFI_ALLOW_EMPTY) != Some(true) {
        return Ok(0);
    }
    if flags & FREQF_MULTISELECT == 0 {
        return Ok(1);
    }
    let arguments =
        (0..os.get(asl.num_args())).map(|index| os.text(os.get(os.get(asl.arg_list()).index(index).name())));
    let names: Vec<_> = arguments.take(u16::MAX.into()).collect();
    file_list(os, if names.is_empty() { vec![name] } else { names }).map(Value::raw)
}

/// NULL if there is no memory for all of it.
fn file_list(os: &mut Context, names: Vec<String>) -> Result<Ptr<FileList>> {
    let mut first = Ptr::NULL;
    for name in names.iter().rev() {
        let length = name.chars().count() as u32;
        let Some(node) = allocate_own_vec::<FileList>(os, FileList::SIZE + length + 1)? else {
            return free_file_list(os, first).map(|()| Ptr::NULL);
        };
        os.write_text(node.after(FileList::SIZE), length + 1, name);
        os.set(node.name(), Text(node.after(FileList::SIZE)));
        os.set(node.length(), length);
        os.set(node.next(), std::mem::replace(&mut first, node));
    }
    Ok(first)
}

fn free_file_list(os: &mut Context, list: Ptr<FileList>) -> Result<()> {
    chain(os, list, FileList::next)?.into_iter().try_for_each(|node| free_vec(os, node))
}

fn font_settings(os: &Context, request: Ptr<Request>, tags: &Tags) -> AslTags {
    let (flags, attr) = (flags(os, request, tags), request.attr());
    let mut settings = vec![
        (ASLFO_INITIAL_NAME, os.get(attr.name()).raw()),
        (ASLFO_INITIAL_STYLE, os.get(attr.style()).into()),
        (ASLFO_FIXED_WIDTH_ONLY, flags & FREQF_FIXEDWIDTH),
        (ASLFO_DO_STYLE, flags & FREQF_STYLE),
        (ASLFO_MAX_HEIGHT, tags.get(RTFO_MAX_HEIGHT).unwrap_or(u16::MAX).into()),
    ];
    settings
        .extend(Some(os.get(attr.y_size())).filter(|&size| size != 0).map(|size| (ASLFO_INITIAL_SIZE, size.into())));
    [settings, options::renamed(tags, [(RTFO_MIN_HEIGHT, ASLFO_MIN_HEIGHT), (RTFI_FILTER_FUNC, ASL_FILTER_FUNC)])]
        .concat()
}

fn font_chosen(os: &mut Context, request: Ptr<Request>, asl: Ptr<FontRequester>) -> u32 {
    os.set(request.req_height(), os.get(asl.bounds().height()) as u16);
    copy_text(os, request.name(), os.get(asl.attr().name()));
    os.set(request.attr().y_size(), os.get(asl.attr().y_size()));
    os.set(request.attr().style(), os.get(asl.attr().style()));
    os.set(request.attr().flags(), os.get(asl.attr().flags()));
    1
}

fn mode_settings(os: &Context, request: Ptr<Request>, tags: &Tags) -> AslTags {
    let flags = flags(os, request, tags);
    let (is_gui, wanted) = (flags & SCREQF_GUIMODES != 0, tags.get::<u32>(RTSC_PROPERTY_FLAGS));
    let special = if flags & SCREQF_NONSTDMODES == 0 || is_gui { DIPF_IS_HAM | DIPF_IS_EXTRAHALFBRITE } else { 0 };
    let mask = tags.get::<u32>(RTSC_PROPERTY_MASK).or(wanted).unwrap_or(0);
    let mut settings = vec![
        (ASLSM_INITIAL_DISPLAY_ID, os.get(request.display_id())),
        (ASLSM_INITIAL_OVERSCAN_TYPE, os.get(request.overscan_type()).into()),
        (ASLSM_INITIAL_AUTO_SCROLL, os.get(request.auto_scroll())),
        (ASLSM_DO_WIDTH, flags & SCREQF_SIZEGADS),
        (ASLSM_DO_HEIGHT, flags & SCREQF_SIZEGADS),
        (ASLSM_DO_DEPTH, flags & SCREQF_DEPTHGAD),
        (ASLSM_DO_OVERSCAN_TYPE, flags & SCREQF_OVERSCANGAD),
        (ASLSM_DO_AUTO_SCROLL, flags & SCREQF_AUTOSCROLLGAD),
        (ASLSM_PROPERTY_FLAGS, wanted.unwrap_or(0) & mask),
        (ASLSM_PROPERTY_MASK, mask | special | DIPF_IS_DUALPF),
        (MIN_MODE_WIDTH, if is_gui { GUI_WIDTH } else { 0 }),
    ];
    // A size that the program has not set is that of the mode.
    let mode = Mode::of_id(os.hardware, os.get(request.display_id()));
    let [width, height] = mode.map_or([0; 2], Mode::nominal_size);
    let sizes = [(request.display_width(), width), (request.display_height(), height), (request.display_depth(), 2)];
    let sizes = sizes.map(|(field, default)| Some(os.get(field).raw()).filter(|&it| it != 0).unwrap_or(default.raw()));
    settings.extend((ASLSM_INITIAL_DISPLAY_WIDTH..).zip(sizes));
    let limits = (RTSC_MIN_WIDTH..=RTSC_MAX_DEPTH).zip(ASLSM_MIN_WIDTH..);
    [settings, options::renamed(tags, limits.chain([(RTFI_FILTER_FUNC, ASLSM_FILTER_FUNC)]))].concat()
}

fn mode_chosen(os: &mut Context, request: Ptr<Request>, asl: Ptr<ScreenModeRequester>, tags: Ptr) -> Result<u32> {
    let (tags, id, overscan) = (Tags::read(os, tags)?, os.get(asl.display_id()), os.get(asl.overscan_type()));
    // With no slider, the depth is the greatest that is allowed.
    let mode = Mode::of_id(os.hardware, id).filter(|_| flags(os, request, &tags) & SCREQF_DEPTHGAD == 0);
    let most =
        mode.map(|mode| u16::from(mode.max_depth(os.hardware)).min(tags.get(RTSC_MAX_DEPTH).unwrap_or(u16::MAX)));
    os.set(request.req_height(), os.get(asl.bounds().height()) as u16);
    os.set(request.display_id(), id);
    os.set(request.display_width(), os.get(asl.display_width()) as u16);
    os.set(request.display_height(), os.get(asl.display_height()) as u16);
    os.set(request.display_depth(), most.unwrap_or(os.get(asl.display_depth())));
    os.set(request.auto_scroll(), os.get(asl.auto_scroll()).into());
    // Type 0, the regular size, is shown as the text size.
    if overscan != Overscan::Text as u16 || os.get(request.overscan_type()) != 0 {
        os.set(request.overscan_type(), overscan);
    }
    Ok(1)
}
