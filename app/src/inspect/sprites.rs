//! Sprite banks, fonts and picture files.

use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_libs_shim::art::{Art, Bank, Format, Sprite};
use spellbound_media::text::counted;
use spellbound_picture::{Image, Palette};

use super::Report;
use super::drawings::Subject;
use crate::picture::load;
use spellbound_driver::Error;
use spellbound_driver::output::Kind;

/// Paper, ink, shadow, and ink over shadow.
const FONT_COLOURS: [u32; 4] = [Image::CLEAR, 0xff_ffff, 0, 0xff_ffff];

pub fn report(subject: &Subject) -> Result<Report, Error> {
    let art = Art::parse(subject.bytes).map_err(|error| Error::about(subject.name, error))?;
    let all = art.banks.iter().enumerate().flat_map(|(bank, it)| it.sprites.iter().map(move |sprite| (bank, sprite)));
    let chosen = subject.chosen(all.clone())?;
    let pictures = || {
        let draw =
            |bank: usize, sprite| picture(sprite, art.format, &art.banks[bank], subject.drawings.palette.as_ref());
        chosen.iter().filter_map(move |&(item, (bank, sprite))| Some((item, draw(bank, sprite)?)))
    };
    subject.write_sheet(pictures())?;
    if subject.drawings.export.is_some() {
        pictures().try_for_each(|(item, picture)| {
            subject.export(&format!("{item:03}.png"), Kind::Picture, || picture.to_png())
        })?;
    }
    let (format, noun) = match art.format {
        Format::AmSp => ("AmSp", "sprite"),
        Format::ImgA => ("ImgA", "sprite"),
        _ => ("CHAR", "glyph"),
    };
    let mut text = format!("{}: {format}, {}", subject.name.display(), counted(all.count(), noun));
    if art.format == Format::AmSp {
        _ = write!(text, " in {}", counted(art.banks.len(), "bank"));
        for (n, bank) in art.banks.iter().enumerate() {
            let palette = if bank.palette.is_some() { "a palette" } else { "no palette" };
            _ = write!(text, "\n  bank {n} at byte {}: {}, {palette}", bank.offset, counted(bank.sprites.len(), noun));
        }
    }
    text += "\n\n";
    for &(item, (bank, sprite)) in &chosen {
        let Sprite { number, width, height, offset, .. } = *sprite;
        let name = match (art.format, sprite.frame) {
            (Format::AmSp, _) => format!("bank {bank} sprite {number}"),
            (Format::Font, _) if number < 127 => format!("code {number} '{}'", char::from(number as u8)),
            (Format::Font, _) => format!("code {number}"),
            (_, Some(frame)) => format!("sprite {number} frame {frame}"),
            (_, None) => format!("sprite {number}"),
        };
        let (planes, mask) = (counted(sprite.depth, "plane"), if sprite.mask.is_some() { " and a mask" } else { "" });
        _ = writeln!(text, "{item:5}  {name}: {width}x{height}, {planes}{mask}, at byte {offset}");
    }
    if art.left_over > 0 {
        _ = writeln!(text, "\nNot understood: the last {}.", counted(art.left_over, "byte"));
    }
    let bank = |it: &Bank| json!({"offset": it.offset, "sprites": it.sprites.len(), "palette": it.palette});
    let sprite = |&(item, (bank, it)): &(usize, (usize, &Sprite))| {
        json!({"item": item, "bank": bank, "number": it.number, "frame": it.frame, "offset": it.offset,
            "width": it.width, "height": it.height, "planes": it.depth, "mask": it.mask.is_some()})
    };
    let json = json!({
        "format": format,
        "banks": art.banks.iter().map(bank).collect::<Value>(),
        "sprites": chosen.iter().map(sprite).collect::<Value>(),
        "left_over": art.left_over,
    });
    Ok(Report { text, json }.with_doubts(art.format.uncertainties()))
}

/// Nothing, if the sprite is empty.
fn picture(sprite: &Sprite, format: Format, bank: &Bank, given: Option<&Palette>) -> Option<Image> {
    let words = |words: &Vec<u16>| words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>();
    let own = match format {
        Format::Font => Some(Palette::new(FONT_COLOURS.into())),
        _ => bank.palette.as_ref().map(|it| Palette::from_words(&words(it))),
    };
    let colours = Palette::table(given.or(own.as_ref()), sprite.depth);
    let clear = |n: usize| sprite.mask.as_ref().is_some_and(|mask| !mask[n]);
    let pixel = |(n, &index): (usize, &u8)| if clear(n) { Image::CLEAR } else { colours[usize::from(index)] };
    Image::new(sprite.width, sprite.height, sprite.indices.iter().enumerate().map(pixel).collect()).ok()
}

/// An ILBM, or any other picture that `compare` reads.
pub fn picture_file(subject: &Subject) -> Result<Report, Error> {
    let file = load::file(subject.name, subject.bytes)?;
    subject.chosen([()])?;
    let recoloured =
        subject.drawings.palette.as_ref().zip(file.indexed).map(|(palette, it)| it.to_image(Some(palette)));
    let image = recoloured.unwrap_or(file.image);
    if let Some(path) = &subject.drawings.png {
        subject.write_png(path, &image.to_png())?;
    }
    subject.export("000.png", Kind::Picture, || image.to_png())?;
    let (width, height, colours) = (image.width(), image.height(), file.palette.map(|it| it.colours().len()));
    let palette = colours.map(|count| format!(", with a palette of {}", counted(count, "colour"))).unwrap_or_default();
    Ok(Report {
        text: format!("{}: a picture of {width}x{height}{palette}\n", subject.name.display()),
        json: json!({"format": "picture", "width": width, "height": height, "colours": colours}),
    })
}
