//! The file requester.

use super::dialog::{Dialog, DialogEnd, Listing};
use super::form::{Control, EntryDetails, Form, FormEvent, Id, ListEntry, Widget};
use super::types::*;
use super::{Behaviour, Requester, arguments, input, listing, short_text};
use crate::dos::errors::split;
use crate::dos::{file_ops, file_part, paths};
use crate::names::same_name;
use crate::prelude::*;

pub(super) static BEHAVIOUR: Behaviour = Behaviour {
    size: FileRequester::SIZE,
    bounds: |address| address.cast::<FileRequester>().bounds(),
    user_data: |address| address.cast::<FileRequester>().user_data(),
    init,
    apply,
    form,
    scan: listing::scan,
    describe: listing::describe,
    react,
    accept,
};

pub const ASLFR_INITIAL_FILE: u32 = ASL_TB + 8;
pub const ASLFR_INITIAL_DRAWER: u32 = ASL_TB + 9;
pub const ASLFR_INITIAL_PATTERN: u32 = ASL_TB + 10;
pub const ASLFR_FLAGS2: u32 = ASL_TB + 22;
pub const ASLFR_DO_SAVE_MODE: u32 = ASL_TB + 44;
pub const ASLFR_DO_MULTI_SELECT: u32 = ASL_TB + 45;
pub const ASLFR_DO_PATTERNS: u32 = ASL_TB + 46;
pub const ASLFR_DRAWERS_ONLY: u32 = ASL_TB + 47;
pub const ASLFR_REJECT_ICONS: u32 = ASL_TB + 60;
pub const ASLFR_FILTER_DRAWERS: u32 = ASL_TB + 63;
const FLAGS1: [(u32, u32); 4] = [
    (1, ASLFR_DO_PATTERNS),
    (1 << 3, ASLFR_DO_MULTI_SELECT),
    (1 << 4, ASL_PRIVATE_IDCMP),
    (1 << 5, ASLFR_DO_SAVE_MODE),
];
const FLAGS2: [(u32, u32); 3] = [(1, ASLFR_DRAWERS_ONLY), (2, ASLFR_FILTER_DRAWERS), (4, ASLFR_REJECT_ICONS)];

/// The fields, in the order of their tags and of their buffers.
fn fields(address: Ptr) -> [(Id, Ptr<Text>); 3] {
    let requester = address.cast::<FileRequester>();
    [(Id::Name, requester.file()), (Id::Drawer, requester.drawer()), (Id::Pattern, requester.pattern())]
}

/// Old programs point the fields at strings of their own, so each is pointed back at its buffer.
fn store(os: &mut Context, address: Ptr, index: u32, text: &str) {
    let buffer = address.cast::<FileRequester>().buffers().index(index * TEXT_SIZE);
    os.write_text(buffer, TEXT_SIZE, text);
    os.set(fields(address)[index as usize].1, Text(buffer));
}

fn init(os: &mut Context, address: Ptr) {
    (0..).zip(["", "", "#?"]).for_each(|(index, text)| store(os, address, index, text));
}

fn apply(os: &mut Context, requester: &mut Requester, tag: u32, data: u32) {
    match tag {
        ASLFR_INITIAL_FILE..=ASLFR_INITIAL_PATTERN => {
            store(os, requester.address, tag - ASLFR_INITIAL_FILE, &os.text(Text::from_raw(data)));
        }
        ASL_FUNC_FLAGS => requester.spread(data, &FLAGS1),
        ASLFR_FLAGS2 => requester.spread(data, &FLAGS2),
        _ => {}
    }
}

fn form(os: &Context, requester: &Requester) -> Form {
    let [file, drawer, pattern] = fields(requester.address).map(|(_, field)| short_text(os, os.get(field)));
    let controls = vec![
        Control::new(Id::List, Widget::List, ""),
        Control::new(Id::Pattern, Widget::String, "Pattern")
            .with_text(pattern)
            .shown_if(requester.is_on(ASLFR_DO_PATTERNS)),
        Control::new(Id::Drawer, Widget::String, "Drawer").with_text(drawer),
        Control::new(Id::Name, Widget::String, "File").with_text(file).shown_if(!requester.is_on(ASLFR_DRAWERS_ONLY)),
    ];
    Form::new(os, requester, controls, &[(Id::Volumes, "Volumes"), (Id::Parent, "Parent")])
}

fn is_multi_select(requester: &Requester) -> bool {
    requester.is_on(ASLFR_DO_MULTI_SELECT) && !requester.is_on(ASLFR_DO_SAVE_MODE)
}

fn show(dialog: &mut Dialog, selected: Option<usize>) {
    let lines = dialog.entries.iter().map(|ListEntry { name, details }| match *details {
        EntryDetails::File { size, is_marked } => {
            (format!("{}{name}", if is_marked { "» " } else { "" }), size.to_string())
        }
        EntryDetails::Volume => (name.clone(), "Volume".into()),
        EntryDetails::Assign => (name.clone(), "Assign".into()),
        _ => (name.clone(), "Drawer".into()),
    });
    dialog.form.set_list(Id::List, lines.collect(), selected);
}

fn enter(dialog: &mut Dialog, drawer: &str) {
    dialog.form.set_text(Id::Drawer, drawer);
    (dialog.listing, dialog.shows_volumes) = (Listing::Stale, false);
}

fn react(os: &mut Context, dialog: &mut Dialog, event: FormEvent) -> Result<()> {
    let (drawer, name) = (dialog.form.text(Id::Drawer), dialog.form.text(Id::Name));
    let is_return = event == FormEvent::Used(input::first_field(dialog));
    match (event, dialog.selected().cloned()) {
        (FormEvent::Listed, _) => {
            let is_named =
                |entry: &ListEntry| matches!(entry.details, EntryDetails::File { .. }) && same_name(&entry.name, &name);
            show(dialog, dialog.entries.iter().position(is_named));
        }
        (FormEvent::Used(Id::Volumes), _) => {
            (dialog.listing, dialog.shows_volumes) = (Listing::Stale, !dialog.shows_volumes)
        }
        (FormEvent::Used(Id::Parent), _) => match listing::parent(os, &drawer)? {
            Some(parent) => enter(dialog, &parent),
            None => (dialog.listing, dialog.shows_volumes) = (Listing::Stale, true),
        },
        (FormEvent::Stepped, Some(ListEntry { name, details })) => {
            dialog.form.set_text(Id::Name, if matches!(details, EntryDetails::File { .. }) { &name } else { "" });
            if is_multi_select(&dialog.requester) {
                mark(dialog, false, false);
            }
        }
        (
            FormEvent::Clicked { is_shifted, is_double, .. },
            Some(ListEntry { name, details: EntryDetails::File { .. } }),
        ) => {
            dialog.form.set_text(Id::Name, &name);
            if is_multi_select(&dialog.requester) {
                mark(dialog, is_shifted, is_double);
            }
            if is_double && !dialog.requester.is_on(ASLFR_DO_SAVE_MODE) {
                dialog.ending = Some(DialogEnd::Accepted);
            }
        }
        (FormEvent::Clicked { .. }, Some(entry)) => enter(dialog, &file_part::joined(&drawer, &entry.name)),
        // Return opens a drawer that the cursor keys have selected.
        (FormEvent::Used(_), Some(entry))
            if is_return
                && !matches!(entry.details, EntryDetails::File { .. })
                && (name.is_empty() || !dialog.form.is_shown(Id::Name)) =>
        {
            enter(dialog, &file_part::joined(&drawer, &entry.name));
        }
        (FormEvent::Used(Id::Drawer | Id::Pattern) | FormEvent::Left(Id::Drawer | Id::Pattern), _) => {
            enter(dialog, &drawer)
        }
        (FormEvent::Used(Id::Name), _) => take_path(os, dialog, &drawer, &name)?,
        _ => {}
    }
    if !matches!(event, FormEvent::Left(_) | FormEvent::Listed) {
        dialog.focus = Some(input::first_field(dialog));
    }
    Ok(())
}

/// A click with Shift adds a file to the selection or takes it out. One without starts a new selection.
fn mark(dialog: &mut Dialog, is_shifted: bool, is_double: bool) {
    let clicked = dialog.form.value(Id::List) as usize;
    for (index, entry) in dialog.entries.iter_mut().enumerate() {
        if let EntryDetails::File { is_marked, .. } = &mut entry.details {
            *is_marked =
                if index == clicked { !is_shifted || is_double || !*is_marked } else { is_shifted && *is_marked };
        }
    }
    show(dialog, Some(clicked));
}

/// Return in the File field, which may hold a path. A drawer is opened, and anything else is the answer.
fn take_path(os: &mut Context, dialog: &mut Dialog, drawer: &str, name: &str) -> Result<()> {
    let (path, file) = (file_part::joined(drawer, name), file_part::file_part(name));
    if !name.is_empty() && split(paths::find_directory(os, &path))?.is_ok() {
        dialog.form.set_text(Id::Name, "");
        enter(dialog, without_slash(&path));
        return Ok(());
    }
    if file != name {
        dialog.form.set_text(Id::Drawer, without_slash(path.strip_suffix(file).unwrap_or_default()));
        dialog.form.set_text(Id::Name, file);
    }
    dialog.ending = Some(DialogEnd::Accepted);
    Ok(())
}

/// Drops a last slash that only ends a name. One that means "parent" stays.
fn without_slash(path: &str) -> &str {
    path.strip_suffix('/').filter(|rest| !rest.is_empty() && !rest.ends_with(['/', ':'])).unwrap_or(path)
}

/// In save mode, a drawer that the user has typed is made if it is absent.
fn create_drawer(os: &mut Context, drawer: &str) -> Result<()> {
    let absent = split(paths::resolve(os, drawer))?.ok().filter(|found| found.info.is_none());
    if let Some(Err(error)) = absent.map(|found| split(file_ops::make_directory(os, found))).transpose()? {
        os.notice(format!("the file requester could not make the drawer {drawer:?}: {error}"));
    }
    Ok(())
}

fn accept(os: &mut Context, dialog: &Dialog) -> Result<bool> {
    let address = dialog.requester.address;
    (0..).zip(fields(address)).for_each(|(index, (id, _))| store(os, address, index, &dialog.form.text(id)));
    if dialog.requester.is_on(ASLFR_DO_SAVE_MODE) {
        create_drawer(os, &dialog.form.text(Id::Drawer))?;
    }
    arguments::free(os, address.cast())?;
    if is_multi_select(&dialog.requester) { arguments::store(os, dialog) } else { Ok(true) }
}
