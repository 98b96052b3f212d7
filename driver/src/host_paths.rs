//! Keeping the user's folders out of a text that they will send to others.

use std::path::Path;

use spellbound_media::text::printable;

/// The text, with only the file's name wherever it has one of these paths, or the path of a file beside one.
pub fn without_folders<'a>(text: String, paths: impl IntoIterator<Item = &'a Path>) -> String {
    let folder = |path: &Path| {
        // It is taken as it was written, since Windows has two separators.
        let (whole, parent) = (path.display().to_string(), path.parent()?.display().to_string());
        let separator = whole.get(parent.len()..)?.chars().next().filter(|&it| std::path::is_separator(it))?;
        Some((printable(&format!("{parent}{separator}")), path.has_root()))
    };
    let mut folders: Vec<_> = paths.into_iter().filter_map(folder).collect();
    // One folder may lie inside another, so the longest is removed first.
    folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
    folders.iter().fold(text, |text, (folder, has_root)| match has_root {
        true => text.replace(folder, ""),
        // The guest's own paths may have the same steps in their middle.
        false => text.replace(&format!(" {folder}"), " ").replace(&format!("\n{folder}"), "\n"),
    })
}
