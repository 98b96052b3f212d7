//! The icons of things that have none: those in `ENV:Sys`, and failing those, our own.

use spellbound_amiga::dos::{FIBF_EXECUTE, FIBF_SCRIPT};
use spellbound_media::icon::{Icon, Image, WBDISK, WBDRAWER, WBGARBAGE, WBKICK, WBPROJECT, WBTOOL};

use super::types::DiskObject;
use super::{disk_objects, files};
use crate::dos::errors::{DosError, DosResult, split};
use crate::dos::{file_ops, file_part, paths};
use crate::intuition::gadgets::types::{GFLG_GADGIMAGE, GTYP_BOOLGADGET};
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -120 GetDefDiskObject(kind: u32 = D0) -> Ptr<DiskObject> = get_def_disk_object;
        -126 PutDefDiskObject(object: Ptr<DiskObject> = A0) -> u32 = put_def_disk_object;
        -132 GetDiskObjectNew(name: Text = A0) -> Ptr<DiskObject> = get_disk_object_new;
    }
}

const WIDTH: u16 = 32;
const HEIGHT: u16 = 16;
const DEPTH: u16 = 2;
const GACT_RELVERIFY_IMMEDIATE: u16 = 3;
const NO_ICON_POSITION: i32 = i32::MIN;
const DEFAULT_STACK: u32 = 4096;
/// The start of a drawer's `NewWindow`: its box, and the default pens.
const DRAWER_WINDOW: [u16; 5] = [50, 50, 400, 100, 0xFFFF];

/// Left, top, width, height and Workbench pen: grey, black, white or blue.
type Patch = (u16, u16, u16, u16, u8);

/// The type's name, and the rectangles that make its picture, back to front.
fn design(kind: u32) -> DosResult<(&'static str, &'static [Patch])> {
    Ok(match u8::try_from(kind).unwrap_or(0) {
        WBDISK => ("disk", &[(1, 0, 30, 16, 1), (3, 1, 26, 14, 3), (9, 1, 14, 5, 0), (7, 8, 18, 7, 2)]),
        WBDRAWER => ("drawer", &[(0, 2, 32, 12, 1), (2, 3, 28, 10, 2), (4, 4, 24, 8, 0), (11, 7, 10, 2, 1)]),
        WBTOOL => ("tool", &[(0, 0, 32, 16, 1), (2, 1, 28, 3, 3), (2, 5, 28, 10, 2), (6, 8, 8, 4, 3)]),
        WBPROJECT => ("project", &[(4, 0, 24, 16, 1), (6, 1, 20, 14, 2), (9, 4, 14, 1, 1), (9, 8, 10, 1, 1)]),
        WBGARBAGE => ("trashcan", &[(12, 0, 8, 1, 1), (4, 1, 24, 2, 1), (6, 4, 20, 12, 1), (8, 5, 16, 10, 3)]),
        WBKICK => ("kick", &[(1, 0, 30, 16, 1), (3, 1, 26, 14, 2), (9, 1, 14, 5, 0), (7, 8, 18, 7, 3)]),
        _ => return Err(DosError::ObjectWrongType.into()),
    })
}

fn words<const N: usize>(values: &[u16]) -> [u8; N] {
    std::array::from_fn(|at| values.get(at / 2).map_or(0, |word| word.to_be_bytes()[at % 2]))
}

fn draw(patches: &[Patch]) -> Image {
    let pen = |x, y| {
        let covers = |&&(left, top, width, height, _): &&Patch| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        };
        patches.iter().rfind(covers).map_or(0, |patch| patch.4)
    };
    let row = |plane: u16, y| (0..WIDTH).fold(0, |bits, x| bits << 1 | u32::from(pen(x, y) >> plane & 1));
    let rows = (0..DEPTH).flat_map(|plane| (0..HEIGHT).map(move |y| (plane, y)));
    let plane_pick = ((1 << DEPTH) - 1) << 8;
    Image {
        header: words(&[0, 0, WIDTH, HEIGHT, DEPTH, 0, 1, plane_pick]),
        planes: rows.flat_map(|(plane, y)| row(plane, y).to_be_bytes()).collect(),
    }
}

fn default_icon(os: &mut Context, kind: u32) -> DosResult<Icon> {
    let (name, patches) = design(kind)?;
    let kind = kind as u8;
    if let Ok(icon) = split(files::load(os, &format!("ENV:Sys/def_{name}")))? {
        return Ok(Icon { kind, position: [NO_ICON_POSITION; 2], ..icon });
    }
    let mut gadget = words(&[0, 0, 0, 0, WIDTH, HEIGHT, GFLG_GADGIMAGE, GACT_RELVERIFY_IMMEDIATE, GTYP_BOOLGADGET]);
    // The last byte is `WB_DISKREVISION`.
    gadget[43] = 1;
    Ok(Icon {
        gadget,
        kind,
        images: [Some(draw(patches)), None],
        default_tool: (kind == WBDISK).then(|| b"SYS:System/DiskCopy".into()),
        tool_types: Some(Vec::new()),
        position: [NO_ICON_POSITION; 2],
        drawer: matches!(kind, WBDISK | WBDRAWER | WBGARBAGE).then(|| words(&DRAWER_WINDOW)),
        tool_window: None,
        stack_size: DEFAULT_STACK,
    })
}

fn get_def_disk_object(os: &mut Context, kind: u32) -> DosResult<Ptr<DiskObject>> {
    let icon = default_icon(os, kind)?;
    disk_objects::create(os, &icon)
}

/// The copy in `ENVARC:` is made if it can be: that is usually on a disc.
fn put_def_disk_object(os: &mut Context, object: Ptr<DiskObject>) -> DosResult<u32> {
    let icon = disk_objects::read(os, object)?;
    let (name, _) = design(icon.kind.into())?;
    let save_in = |os: &mut Context, directory: &str| {
        let found = paths::resolve(os, directory)?;
        if found.info.is_none() {
            file_ops::make_directory(os, found)?;
        }
        files::save(os, &format!("{directory}/def_{name}"), &icon)
    };
    split(save_in(os, "ENVARC:Sys"))?.ok();
    save_in(os, "ENV:Sys")
}

fn get_disk_object_new(os: &mut Context, name: Text) -> DosResult<Ptr<DiskObject>> {
    if name.0.is_null() {
        return disk_objects::allocate(os);
    }
    let name = os.text(name);
    let icon = match split(files::load(os, &name))? {
        Ok(icon) => icon,
        Err(_) => kind_of(os, &name).and_then(|kind| default_icon(os, kind.into()))?,
    };
    disk_objects::create(os, &icon)
}

/// A volume's icon goes by the name `Disk`, for which there is no file.
fn kind_of(os: &mut Context, name: &str) -> DosResult<u8> {
    let found = paths::resolve(os, name)?;
    let is_in_root = found.object.parent().is_some_and(|parent| parent.path.is_empty());
    if found.object.path.is_empty()
        || found.info.is_none() && is_in_root && same_name(file_part::file_part(name), "Disk")
    {
        return Ok(WBDISK);
    }
    let (_, info) = found.existing()?;
    let can_run = info.notes.protection & FIBF_EXECUTE == 0 || info.notes.protection & FIBF_SCRIPT != 0;
    Ok(match (info.is_directory, can_run) {
        (true, _) => WBDRAWER,
        (_, true) => WBTOOL,
        _ => WBPROJECT,
    })
}
