//! A comparison as text and as JSON.

use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_picture::compare::{Comparison, Options, Rect};

pub fn json(found: &Comparison) -> Value {
    let rect = |it: Rect| json!({"x": it.x, "y": it.y, "width": it.width, "height": it.height});
    let (axes, treatments) = (found.alignment.axes, found.alignment.treatments);
    let picture = |n: usize| {
        json!({
            "times_16": treatments[n].times_16,
            "scanlines": treatments[n].scanlines,
            "resampled": treatments[n].resampled,
            "overlap": rect(found.overlap[n]),
            "differences": found.bounds[n].map(rect),
            "margin": found.margins[n],
            "strays": found.strays[n],
            "overscan": found.overscan[n],
        })
    };
    json!({
        "equal": found.is_equal(),
        "compared": found.compared,
        "differing": found.differing,
        "largest_difference": found.largest_difference,
        "left_out": found.left_out,
        "blanked": found.blanked,
        "aligned": found.alignment.found,
        "scale": axes.map(|axis| axis.scale),
        "offset": axes.map(|axis| axis.offset),
        "moved": found.moved,
        "pictures": [picture(0), picture(1)],
    })
}

pub fn count(found: &Comparison) -> String {
    format!(
        "{} of {} pixels {}",
        found.differing,
        found.compared,
        if found.differing == 1 { "differs" } else { "differ" }
    )
}

fn place(rect: Rect) -> String {
    match (rect.width, rect.height) {
        (1, 1) => format!("{},{}", rect.x, rect.y),
        (width, height) => format!("{width}x{height} at {},{}", rect.x, rect.y),
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

pub fn text(found: &Comparison, names: &[String; 2], rules: &Options) -> String {
    let within = rules.tolerance.map(|tolerance| format!(", within a tolerance of {tolerance}")).unwrap_or_default();
    let mut text = match found.is_equal() {
        true => format!("equal: {} pixels compared{within}\n", found.compared),
        false => format!("different: {}\n", count(found)),
    };
    for (bounds, name) in found.bounds.iter().zip(names) {
        text.extend(bounds.map(|bounds| format!("  where: {} in {name}\n", place(bounds))));
    }
    if found.largest_difference > 0 {
        let what = if rules.literal { "an index" } else { "a gun" };
        _ = writeln!(text, "  largest difference in {what}: {}", found.largest_difference);
    }
    text +=
        &if rules.literal { "  palette indices were compared, not colours\n".into() } else { alignment(found, names) };
    if found.left_out > 0 {
        _ = writeln!(text, "  left out: {} pixels, as asked", found.left_out);
    }
    for (&strays, name) in found.strays.iter().zip(names).filter(|&(&strays, _)| strays > 0) {
        _ = writeln!(
            text,
            "  only in {name}: {strays} of the differing pixels, which cannot be put down to border or blanking"
        );
    }
    text + &advice(found, rules).map(|advice| format!("  {advice}\n")).unwrap_or_default()
}

pub fn alignment(found: &Comparison, names: &[String; 2]) -> String {
    let [across, down] = found.alignment.axes;
    let [scale_x, scale_y, x, y] = [across.scale, down.scale, across.offset, down.offset].map(rounded);
    let mut text = format!("  scale: {scale_x} across and {scale_y} down, from {} to {}", names[0], names[1]);
    text.extend(
        (0..2).filter(|&n| down.scale == [0.5, 2.0][n]).map(|n| format!("; lines are doubled in {}", names[n])),
    );
    _ = writeln!(
        text,
        "\n  offset: {x},{y}{}",
        if found.alignment.found { "" } else { " (assumed: no edges line up)" }
    );
    let treatments = found.alignment.treatments;
    text += &match treatments.iter().position(|it| it.times_16) {
        Some(n) => format!("  colours: 4-bit guns x16 in {}, x17 in {}\n", names[n], names[1 - n]),
        None => "  colours: expanded alike\n".into(),
    };
    for (n, name) in names.iter().enumerate() {
        if treatments[n].scanlines {
            _ = writeln!(
                text,
                "  scanlines: {name} has dark rows, which were checked against the rows that they double"
            );
        }
        if treatments[n].resampled {
            _ = writeln!(text, "  resampled: each pixel of {name} may be any blend of those around it");
        }
        if found.margins[n] > 0 {
            _ = writeln!(text, "  shared: {} of {name}", place(found.overlap[n]));
        }
        if found.overscan[n] > 0 {
            _ = writeln!(
                text,
                "  overscan: {} pixels of detail in {name} are beyond the other's edge",
                found.overscan[n]
            );
        }
    }
    if found.blanked > 0 {
        _ = writeln!(
            text,
            "  blanking: {} pixels are blank in one picture and plain border in the other",
            found.blanked
        );
    }
    text
}

fn advice(found: &Comparison, rules: &Options) -> Option<String> {
    let in_the_overlap = found.differing - found.strays[0] - found.strays[1];
    if let Some([x, y]) = found.moved {
        Some(format!("The contents have moved by {x},{y}. If that is no fault, give --offset {x},{y}."))
    } else if found.is_equal() || rules.literal {
        None
    } else if in_the_overlap == 0 && found.alignment.found && found.strays[0] + found.strays[1] > 100 {
        Some(format!("All that both show is equal. If one is cropped, give --region {}.", found.overlap[0]))
    } else if rules.tolerance.is_none() && (!found.alignment.found || 4 * in_the_overlap > found.compared) {
        Some("If one was rescaled or saved as a JPEG, give --tolerance N.".into())
    } else {
        None
    }
}
