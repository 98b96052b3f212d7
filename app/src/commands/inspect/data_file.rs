//! Sprite banks, fonts, objects and pictures, as text.

use std::fmt::Write;

use spellbound_driver::inspect::objects::{ChunkInfo, ObjectFile};
use spellbound_driver::inspect::pictures::PictureInfo;
use spellbound_driver::inspect::sprites::{SpriteFile, SpriteInfo};
use spellbound_libs_shim::art::Format;
use spellbound_media::text::counted;

pub fn sprites(file: &SpriteFile) -> String {
    let noun = if file.format == Format::Font { "glyph" } else { "sprite" };
    let count: usize = file.banks.iter().map(|bank| bank.sprites).sum();
    let mut text = format!("{}: {}, {}", file.path.display(), file.magic, counted(count, noun));
    if file.format == Format::AmSp {
        _ = write!(text, " in {}", counted(file.banks.len(), "bank"));
        for (n, bank) in file.banks.iter().enumerate() {
            let palette = if bank.palette.is_some() { "a palette" } else { "no palette" };
            _ = write!(text, "\n  bank {n} at byte {}: {}, {palette}", bank.offset, counted(bank.sprites, noun));
        }
    }
    text += "\n\n";
    for &SpriteInfo { item, bank, number, frame, offset, width, height, planes, mask, .. } in &file.sprites {
        let name = match (file.format, frame) {
            (Format::AmSp, _) => format!("bank {bank} sprite {number}"),
            (Format::Font, _) if number < 127 => format!("code {number} '{}'", char::from(number as u8)),
            (Format::Font, _) => format!("code {number}"),
            (_, Some(frame)) => format!("sprite {number} frame {frame}"),
            (_, None) => format!("sprite {number}"),
        };
        let (planes, mask) = (counted(planes, "plane"), if mask { " and a mask" } else { "" });
        _ = writeln!(text, "{item:5}  {name}: {width}x{height}, {planes}{mask}, at byte {offset}");
    }
    if file.left_over > 0 {
        _ = writeln!(text, "\nNot understood: the last {}.", counted(file.left_over, "byte"));
    }
    text + &uncertain(file.uncertain)
}

pub fn objects(file: &ObjectFile) -> String {
    let chunk = |chunk: &ChunkInfo| format!("{} of {}", chunk.id, counted(chunk.size, "byte"));
    let mut text = format!("{}: {}, {}\n\n", file.path.display(), file.format, counted(file.count, "object"));
    for object in &file.objects {
        let (item, vertices, faces) = (object.item, object.vertices.len(), counted(object.faces.len(), "face"));
        _ = write!(text, "{item:5}  {vertices} {}, {faces}", if vertices == 1 { "vertex" } else { "vertices" });
        for (axis, [low, high]) in "xyz".chars().zip(object.bounds().into_iter().flatten()) {
            _ = write!(text, ", {axis} {low}..{high}");
        }
        if !object.vertex_tail.is_empty() {
            _ = write!(text, "; ? {} after the vertices", counted(object.vertex_tail.len(), "byte"));
        }
        text.extend(object.other_chunks.iter().map(|it| format!("; ? {}", chunk(it))));
        text.push('\n');
    }
    text.extend(file.other_chunks.iter().map(|it| format!("       ? {}\n", chunk(it))));
    text + &uncertain(file.uncertain)
}

pub fn picture(PictureInfo { path, width, height, colours, .. }: &PictureInfo) -> String {
    let palette = colours.map(|count| format!(", with a palette of {}", counted(count, "colour"))).unwrap_or_default();
    format!("{}: a picture of {width}x{height}{palette}\n", path.display())
}

fn uncertain(points: &[&str]) -> String {
    points.iter().fold("\nUncertain:\n".into(), |text, point| text + "  ? " + point + "\n")
}
