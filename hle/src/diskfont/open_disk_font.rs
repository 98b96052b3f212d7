//! `OpenDiskFont`: choosing among the sizes in memory and on the media, and loading one.

use spellbound_amiga::dos::Segment;

use super::font_contents::{Contents, dpi_tags};
use super::font_file::FontFile;
use super::types::*;
use super::{fallback, font_contents, publish, scale};
use crate::diagnosis;
use crate::diagnosis::Shortfall;
use crate::dos::errors::split;
use crate::dos::load_seg::LoadSeg;
use crate::dos::paths::Object;
use crate::dos::{cd_timing, file_part, load_seg, paths};
use crate::exec::memory;
use crate::graphics::font;
use crate::graphics::raster_types::*;
use crate::graphics::weigh_ta_match::{Attributes, MAXFONTMATCHWEIGHT};
use crate::modules::DOS;
use crate::prelude::*;

type Font = Ptr<TextFont>;

declare! {
    functions {
        -30 OpenDiskFont(request: Ptr<TextAttr> = A0) -> Font = |os, request| open(os, request, 0);
    }
    steps {
        FontFileLoaded(request: Ptr<TextAttr>, path: Text, failures: u32) -> Font = loaded;
    }
}

/// After this many files of one font have failed to load, the rest are not tried.
const MAX_FAILURES: u32 = 16;

enum FontLocation {
    Memory(Font),
    File(String),
    StandIn,
}

/// Reads a contents file. A damaged one gives a notice.
pub fn read_contents(os: &mut Context, file: &Object) -> Result<Option<Contents>> {
    let Ok(bytes) = split(file.read(os, 0, font_contents::MAX_FILE_SIZE))? else { return Ok(None) };
    let parsed = Contents::parse(&bytes);
    if let (Err(cause), Ok(place)) = (&parsed, split(file.place(os))?) {
        os.notice(format!("diskfont.library: {place} is damaged: {cause}"));
    }
    Ok(parsed.ok())
}

/// The sizes that the first contents file of this name lists, if there is such a file.
fn sizes_on_media(os: &mut Context, name: &str) -> Result<Option<Vec<(Attributes, FontLocation)>>> {
    // Nobody has installed a program's fonts, so they are looked for beside it too.
    let places: &[&str] = match name {
        _ if name.contains(':') => &[""],
        _ if name.contains('/') => &["", "FONTS:", "PROGDIR:"],
        _ => &["FONTS:", "", "fonts/", "PROGDIR:", "PROGDIR:fonts/"],
    };
    for path in places.iter().map(|place| format!("{place}{name}")) {
        let Ok(file) = split(paths::find_file(os, &path))? else { continue };
        let contents = read_contents(os, &file)?.unwrap_or_default();
        let directory = &path[..path.len() - file_part::file_part(&path).len()];
        let sizes = contents.sizes.into_iter().map(|size| {
            let attributes = Attributes { flags: size.attributes.flags | FPF_DISKFONT, ..size.attributes };
            (attributes, FontLocation::File(file_part::joined(directory, &size.file)))
        });
        return Ok(Some(sizes.collect()));
    }
    Ok(None)
}

fn may_scale(wanted: &Attributes) -> bool {
    wanted.flags & FPF_DESIGNED == 0 && wanted.y_size != 0
}

/// `failures` counts the best files, which could not be loaded.
fn open(os: &mut Context, request: Ptr<TextAttr>, failures: u32) -> Result<Flow<Font>> {
    let (name, wanted) = (os.text(os.get(request.name())), Attributes::read(os, request)?);
    let mut fonts = Vec::new();
    for (attributes, font) in font::named(os, &name)? {
        // A scaled font is never scaled again, so it serves only at its own size.
        if !attributes.is_constructed() || may_scale(&wanted) && has_size(&wanted, &attributes) {
            fonts.push((attributes, FontLocation::Memory(font)));
        }
    }
    let is_perfect = fonts.iter().any(|(attributes, _)| wanted.weigh(attributes) == MAXFONTMATCHWEIGHT);
    let mut why = "could not be loaded";
    if !is_perfect && failures < MAX_FAILURES {
        if let Some(mut files) = sizes_on_media(os, &name)? {
            files.sort_by_key(|(attributes, _)| rank(&wanted, attributes));
            fonts.extend(files.into_iter().skip(failures as usize));
        } else if fallback::is_workbench_font(&name) || os.options.keep_going && fonts.is_empty() {
            fonts.push((fallback::attributes(&wanted), FontLocation::StandIn));
        } else {
            why = "is neither built in nor on the disc";
            if fonts.is_empty() {
                diagnosis::note(os, Shortfall::Font(name.clone()));
            }
        }
    }
    let font = match fonts.into_iter().min_by_key(|(attributes, _)| rank(&wanted, attributes)) {
        Some((_, FontLocation::Memory(font))) => Some(font),
        Some((_, FontLocation::File(path))) => {
            let path = memory::require_text(os, &path)?;
            let call = Call::vector(os.base(&DOS), LoadSeg).with(Reg::D1, path);
            return Ok(Flow::call(call, FontFileLoaded(request, path, failures)));
        }
        Some((_, FontLocation::StandIn)) => fallback::make(os, &name, &wanted)?,
        None => None,
    };
    let font = font.map(|font| finish(os, font, &wanted)).transpose()?.unwrap_or_else(|| {
        os.notice(format!("OpenDiskFont: the font {name:?} of size {} {why}", wanted.y_size));
        Ptr::NULL
    });
    Ok(cd_timing::answer(os, font))
}

/// Failing the size itself, half or twice the size scales best.
fn rank(wanted: &Attributes, font: &Attributes) -> impl Ord + use<> {
    let (size, has) = (u32::from(wanted.y_size), u32::from(font.y_size));
    let scaling = match may_scale(wanted) && size != has {
        false => 0,
        true if size == 2 * has || 2 * size == has => 1,
        true => 2,
    };
    (scaling, wanted.rank(font))
}

fn has_size(wanted: &Attributes, font: &Attributes) -> bool {
    let (wide, narrow) = wanted.stretch(font);
    wanted.y_size == font.y_size && wide == narrow
}

/// Opens the font, or one scaled from it. The font itself has to do if it cannot be scaled.
fn finish(os: &mut Context, mut font: Font, wanted: &Attributes) -> Result<Font> {
    if may_scale(wanted)
        && !has_size(wanted, &Attributes::of_font(os, font)?)
        && let Some(header) = scale::scaled(os, font, wanted)?
    {
        font = publish(os, header, Ptr::NULL)?.unwrap_or(font);
    }
    os.add(font.accessors(), 1);
    Ok(font)
}

fn loaded(os: &mut Context, request: Ptr<TextAttr>, path: Text, failures: u32) -> Result<Flow<Font>> {
    let (seg_list, file) = (os.returned.d0::<Bptr<Segment>>(), os.text(path));
    memory::free_text(os, path)?;
    let hunks = load_seg::hunks(os, seg_list)?.into_iter().map(|(at, size)| Ok((at, os.read_block(at, size)?)));
    let font = match FontFile(hunks.collect::<Result<_>>()?).validate() {
        Ok(attributes) => install(os, seg_list, &os.text(os.get(request.name())), attributes)?,
        Err(cause) => {
            if !seg_list.is_null() {
                os.notice(format!("OpenDiskFont: {file} is damaged: {cause}"));
            }
            load_seg::unload(os, seg_list).map(|()| None)?
        }
    };
    match font {
        Some(font) => finish(os, font, &Attributes::read(os, request)?).map(Flow::Done),
        None => open(os, request, failures.saturating_add(1)),
    }
}

/// Makes a system font of a loaded file.
fn install(os: &mut Context, seg_list: Bptr<Segment>, name: &str, attributes: Attributes) -> Result<Option<Font>> {
    let attributes = Attributes { flags: attributes.flags & !FPF_REMOVED | FPF_DESIGNED, ..attributes };
    // Another task may have loaded it meanwhile, or the contents file may have described it wrongly.
    if let Some((_, twin)) = font::named(os, name)?.into_iter().find(|(other, _)| *other == attributes) {
        return load_seg::unload(os, seg_list).map(|()| Some(twin));
    }
    let header = header_in(seg_list.ptr().code());
    describe(os, header, seg_list, file_part::file_part(name));
    os.set(header.font().flags(), attributes.flags);
    with_dpi_tags(os, attributes.dpi, |os, tags| publish(os, header, tags))
}

/// Fills in what a font file leaves to its loader.
pub fn describe(os: &mut Context, header: Ptr<DiskFontHeader>, seg_list: Bptr<Segment>, name: &str) {
    os.set(header.segment(), seg_list);
    os.write_text(header.name(), MAXFONTNAME, name);
    os.set(header.node().name(), Text(header.name()));
    os.set(header.font().message().node().name(), Text(header.name()));
    os.set(header.font().extension(), Ptr::NULL);
}

/// Lends a tag list, on the stack, that holds the resolution if there is one.
pub fn with_dpi_tags<T>(os: &mut Context, dpi: Option<u32>, borrower: impl FnOnce(&mut Context, Ptr) -> T) -> T {
    let Some(bytes) = dpi.map(dpi_tags) else { return borrower(os, Ptr::NULL) };
    let tags = os.reserve(bytes.len() as u32);
    os.write_block(tags, &bytes);
    let result = borrower(os, tags);
    os.release(bytes.len() as u32);
    result
}
