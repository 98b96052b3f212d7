//! Choosing files. The desktop's own dialog would need a portal or a toolkit that a bare X server does not have.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Button, ScrollArea, Ui, vec2};

use super::theme;
use crate::window::messages::short_name;

/// A larger folder is cut short. Its other files can be opened by typing their names.
const MAX_ENTRIES: usize = 20_000;
const FLOPPY_EXTENSIONS: [&str; 4] = ["adf", "adz", "dms", "ipf"];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Boot,
    MoreDisks,
    Capture,
}

impl Purpose {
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
}

pub fn is_floppy(path: &Path) -> bool {
    path.extension().is_some_and(|found| FLOPPY_EXTENSIONS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

fn list(folder: &Path) -> std::io::Result<Vec<(PathBuf, bool)>> {
    let shown = folder.read_dir()?.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut entries: Vec<_> = shown.take(MAX_ENTRIES).map(|entry| (entry.path(), entry.path().is_dir())).collect();
    entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, short_name(path).to_lowercase()));
    Ok(entries)
}

impl OpenDialog {
    /// It starts beside the first of these files that exists, or else in the current folder.
    pub fn new<'a>(purpose: Purpose, near: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut near = near.filter(|file| file.exists() && purpose != Purpose::Capture);
        let beside = near.find_map(|file| Some(std::path::absolute(file).ok()?.parent()?.to_owned()));
        let (folder, typed, chosen) = Default::default();
        let roots = ('A'..='Z').filter(|_| cfg!(windows)).map(|letter| PathBuf::from(format!("{letter}:\\")));
        let drives = roots.filter(|root| root.is_dir()).collect();
        let mut dialog = Self { purpose, folder, typed, entries: Ok(Vec::new()), chosen, drives };
        dialog.enter(beside.or_else(|| std::env::current_dir().ok()).unwrap_or_default());
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        self.entries = list(&folder).map_err(|error| format!("This folder cannot be read: {error}"));
        (self.typed, self.folder) = (folder.display().to_string(), folder);
        self.chosen.clear();
    }

    /// Returns the files, in order of name, once they have been chosen.
    pub fn show(&mut self, ui: &mut Ui, height: f32) -> Option<Vec<PathBuf>> {
        let mut opened = None;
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
                opened = Some(self.folder.join(self.typed.trim()));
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
            if ui.add_enabled_ui(!self.chosen.is_empty(), |ui| theme::main_button(ui, &words)).inner.clicked() {
                files = Some(self.chosen.iter().cloned().collect());
            }
            if self.purpose == Purpose::Boot && ui.button("Boot this folder").clicked() {
                files = Some(vec![self.folder.clone()]);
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
        ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false).show_rows(
            ui,
            height,
            entries.len(),
            |ui, range| {
                for (path, is_folder) in &entries[range] {
                    let words = format!("{} {}", if *is_folder { "🗀" } else { "🗋" }, short_name(path));
                    let words = egui::RichText::new(words).color(if *is_folder { theme::NAME } else { theme::TEXT });
                    let button = Button::selectable(self.chosen.contains(path), words).right_text("").truncate();
                    let response =
                        ui.push_id(path, |ui| ui.add(button.min_size(vec2(ui.available_width(), height)))).inner;
                    let is_again = response.double_clicked() && self.chosen.contains(path);
                    if is_again || response.clicked() && *is_folder {
                        opened = Some(path.clone());
                    } else if response.clicked() && !self.chosen.remove(path) {
                        self.chosen.retain(|other| is_floppy(other) && is_floppy(path));
                        self.chosen.insert(path.clone());
                    }
                }
            },
        );
        opened
    }
}
