//! Choosing files. The desktop's own dialog would need a portal or a toolkit that a bare X server does not have.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Button, Key, ScrollArea, Ui, vec2};
use spellbound_driver::output::has_extension;

use super::theme;
use crate::window::messages::short_name;

/// A larger folder is cut short. Its other files can be opened by typing their names.
const MAX_ENTRIES: usize = 20_000;
const FLOPPY_EXTENSIONS: [&str; 4] = ["adf", "adz", "dms", "ipf"];
const FLOPPY_SET_EXTENSIONS: [&str; 8] = ["m3u", "zip", "7z", "lha", "lzx", "gz", "xz", "bz2"];
const PICTURE_EXTENSIONS: [&str; 9] = ["png", "bmp", "jpg", "jpeg", "ppm", "pnm", "iff", "ilbm", "lbm"];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Boot,
    MoreDisks,
    Capture,
}

impl Purpose {
    /// Whether a file is worth listing. A program has no extension to know it by.
    fn takes(self, path: &Path) -> bool {
        match self {
            Self::Boot => true,
            Self::MoreDisks => is_floppy(path) || has_extension(path, &FLOPPY_SET_EXTENSIONS),
            Self::Capture => path.extension().is_none() || has_extension(path, &PICTURE_EXTENSIONS),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Boot => "Open a disc or a program",
            Self::MoreDisks => "Choose floppy disks",
            Self::Capture => "Compare with a capture",
        }
    }
}

pub struct OpenDialog {
    pub purpose: Purpose,
    folder: PathBuf,
    typed: String,
    /// The folders, and then the files. Each says whether it is a folder.
    entries: Result<Vec<(PathBuf, bool)>, String>,
    chosen: BTreeSet<PathBuf>,
    /// On Windows, where no folder leads from one to another.
    drives: Vec<PathBuf>,
    /// The entry that the cursor keys have come to, and whether it has yet to be scrolled to.
    cursor: Option<(usize, bool)>,
    /// A path that was typed, and leads nowhere.
    missing: Option<PathBuf>,
}

pub fn is_floppy(path: &Path) -> bool {
    has_extension(path, &FLOPPY_EXTENSIONS)
}

fn list(folder: &Path) -> std::io::Result<Vec<(PathBuf, bool)>> {
    let shown = folder.read_dir()?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut entries: Vec<_> = shown.take(MAX_ENTRIES).map(|entry| (entry.path(), entry.path().is_dir())).collect();
    entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, short_name(path).to_lowercase()));
    Ok(entries)
}

impl OpenDialog {
    /// The keys that it takes from the game.
    pub const KEYS: [&str; 5] = ["up", "down", "enter", "numpadenter", "backspace"];

    /// It starts beside the first of these files that exists, or else in the current folder.
    pub fn new<'a>(purpose: Purpose, near: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut near = near.filter(|file| file.exists() && purpose != Purpose::Capture);
        let beside = near.find_map(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
        let (folder, typed, chosen) = Default::default();
        let roots = ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| PathBuf::from(format!("{letter}:\\")));
        let drives = roots.filter(|root| root.is_dir()).collect();
        let mut dialog =
            Self { purpose, folder, typed, entries: Ok(Vec::new()), chosen, drives, cursor: None, missing: None };
        dialog.enter(beside.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        self.entries = list(&folder).map_err(|error| format!("This folder cannot be read: {error}"));
        self.entries.iter_mut().for_each(|all| all.retain(|(path, is_folder)| *is_folder || self.purpose.takes(path)));
        (self.typed, self.folder, self.cursor, self.missing) = (folder.display().to_string(), folder, None, None);
        self.chosen.clear();
    }

    /// The path that has been typed, if there is such a file or folder. A pasted one may be in quotes.
    fn typed_path(&mut self) -> Option<PathBuf> {
        let typed = Path::new(self.typed.trim().trim_matches('"'));
        let in_home = typed.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| self.folder.join(typed));
        self.missing = Some(path.clone()).filter(|path| !path.exists());
        self.missing.is_none().then_some(path)
    }

    /// Follows the cursor keys, and returns the folder that a key leads to.
    fn follow_keys(&mut self, ui: &Ui) -> Option<PathBuf> {
        let [up, down, enter, back] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Backspace]
            .map(|key| ui.input(|input| input.key_pressed(key)));
        let entries = self.entries.as_deref().unwrap_or_default();
        if (up || down) && !entries.is_empty() {
            let next = self.cursor.map_or(0, |(at, _)| (at + usize::from(down)).saturating_sub(up.into()));
            let next = next.min(entries.len() - 1);
            (self.cursor, self.chosen) = (Some((next, true)), [entries[next].0.clone()].into());
        }
        match back {
            true => self.folder.parent().map(Path::to_owned),
            false => self.chosen.first().filter(|path| enter && path.is_dir()).cloned(),
        }
    }

    /// Returns the files, in order of name, once they have been chosen.
    pub fn show(&mut self, ui: &mut Ui, height: f32) -> Option<Vec<PathBuf>> {
        let is_typing = ui.ctx().wants_keyboard_input();
        let mut opened = if is_typing { None } else { self.follow_keys(ui) };
        let is_entered = !is_typing && ui.input(|input| input.key_pressed(Key::Enter));
        ui.horizontal(|ui| {
            let places = [("Up", self.folder.parent().map(Path::to_owned)), ("Home", dirs::home_dir())];
            for (words, place) in places {
                if ui.add_enabled(place.is_some(), Button::new(words)).clicked() {
                    opened = place;
                }
            }
            if !self.drives.is_empty() {
                ui.menu_button("Drive", |ui| {
                    let chosen = self.drives.iter().filter(|drive| ui.button(drive.display().to_string()).clicked());
                    opened = chosen.last().cloned();
                });
            }
            if theme::field(ui, &mut self.typed, "A folder or a file", f32::INFINITY) {
                opened = self.typed_path();
            }
        });
        egui::Frame::NONE.fill(theme::WELL).inner_margin(4).show(ui, |ui| {
            ui.set_height((height - 90.0).max(40.0));
            opened = self.entries(ui).or(opened.take());
        });
        let mut files = None;
        ui.horizontal(|ui| {
            let words = match self.chosen.len() {
                0 | 1 => "Open".to_owned(),
                count => format!("Open these {count} disks"),
            };
            let can_open = !self.chosen.is_empty() && opened.is_none();
            if ui.add_enabled_ui(can_open, |ui| theme::main_button(ui, &words)).inner.clicked()
                || can_open && is_entered
            {
                files = Some(self.chosen.iter().cloned().collect());
            }
            if self.purpose == Purpose::Boot && ui.button("Boot this folder").clicked() {
                files = Some(vec![self.folder.clone()]);
            }
            if let Some(path) = &self.missing {
                return drop(ui.colored_label(theme::BAD, format!("There is no {}", short_name(path))));
            }
            theme::hint(
                ui,
                match self.purpose {
                    Purpose::Boot => "Of a CD, open its .cue. Of floppies, click every disk.",
                    Purpose::MoreDisks => "Click every disk to add. The first goes into DF0:.",
                    Purpose::Capture => "A PNG, BMP, JPEG, PPM or IFF picture.",
                },
            );
        });
        match opened {
            Some(folder) if folder.is_dir() => self.enter(folder),
            Some(file) => files = Some(vec![file]),
            None => {}
        }
        files
    }

    /// Returns a folder that has been clicked, or a file that has been clicked twice.
    fn entries(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let entries = self.entries.as_ref().inspect_err(|cause| drop(ui.colored_label(theme::BAD, *cause))).ok()?;
        let (mut opened, height) = (None, ui.spacing().interact_size.y);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        if let Some((at, must_scroll @ true)) = &mut self.cursor {
            area = area.vertical_scroll_offset((*at as f32 * height - ui.available_height() / 2.0).max(0.0));
            *must_scroll = false;
        }
        area.show_rows(ui, height, entries.len(), |ui, range| {
            for (path, is_folder) in &entries[range] {
                let words = format!("{} {}", if *is_folder { "🗀" } else { "🗋" }, short_name(path));
                let words = egui::RichText::new(words).color(if *is_folder { theme::NAME } else { theme::TEXT });
                let button = Button::selectable(self.chosen.contains(path), words).right_text("").truncate();
                let response = ui.push_id(path, |ui| ui.add(button.min_size(vec2(ui.available_width(), height)))).inner;
                let is_again = response.double_clicked() && self.chosen.contains(path);
                if is_again || response.clicked() && *is_folder {
                    opened = Some(path.clone());
                } else if response.clicked() && !self.chosen.remove(path) {
                    self.chosen.retain(|other| is_floppy(other) && is_floppy(path));
                    self.chosen.insert(path.clone());
                }
            }
        });
        opened
    }
}
