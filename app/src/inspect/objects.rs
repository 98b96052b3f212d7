//! `.x3g` and `.x3d` objects: a list, wireframes and Wavefront OBJ.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};
use spellbound_libs_shim::x3g::{Chunk, Face, Group, Object};
use spellbound_media::text::{counted, hex};
use spellbound_picture::Image;

use super::Report;
use super::drawings::Subject;
use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::Setting;
use spellbound_driver::output::{Kind, OutputFile};

const VIEW: usize = 200;
const UNCERTAIN: &[&str] = &[
    "Which way the axes point, and which way round a face's corners go. Wireframes have y up; OBJ keeps the numbers.",
    "Bytes 4 to 33 of a face. One source reads a normal and a texture there, and another the renderer's scratch space.",
    "What the entries of OFFS mean. The objects are found without them.",
    "What VSPR, VFTX and any bytes after the last vertex are for.",
];

pub fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"FORM") && matches!(head.get(8..12), Some(b"O3DG" | b"VCDO"))
}

pub fn report(subject: &Subject) -> Result<Report, Error> {
    let group = Group::parse(subject.bytes).map_err(|error| Error::about(subject.name, error))?;
    let chosen = subject.chosen(&group.objects)?;
    subject.write_sheet(chosen.iter().map(|&(item, object)| (item, wireframe(object))))?;
    if let Some(path) = &subject.drawings.obj {
        OutputFile::check(context(), path, Kind::Model, Setting::Obj)?.write(&wavefront(&chosen))?;
    }
    let format = subject.bytes[8..12].escape_ascii().to_string();
    let mut text = format!("{}: {format}, {}\n\n", subject.name.display(), counted(group.objects.len(), "object"));
    for &(item, object) in &chosen {
        subject.export(&format!("{item:03}.png"), Kind::Picture, || wireframe(object).to_png())?;
        subject.export(&format!("{item:03}.obj"), Kind::Model, || wavefront(&[(item, object)]))?;
        let vertices = if object.vertices.len() == 1 { "vertex" } else { "vertices" };
        _ = write!(text, "{item:5}  {} {vertices}, {}", object.vertices.len(), counted(object.faces.len(), "face"));
        for (axis, [low, high]) in "xyz".chars().zip(bounds(object).into_iter().flatten()) {
            _ = write!(text, ", {axis} {low}..{high}");
        }
        if !object.vertex_tail.is_empty() {
            _ = write!(text, "; ? {} after the vertices", counted(object.vertex_tail.len(), "byte"));
        }
        text.extend(object.other_chunks.iter().map(|chunk| format!("; ? {}", describe(chunk))));
        text.push('\n');
    }
    text.extend(group.other_chunks.iter().map(|chunk| format!("       ? {}\n", describe(chunk))));
    let objects: Value = chosen.iter().map(|&(item, object)| as_json(item, object)).collect();
    let json = json!({"format": format, "objects": objects, "other_chunks": chunks(&group.other_chunks)});
    Ok(Report { text, json }.with_doubts(UNCERTAIN))
}

fn describe(chunk: &Chunk) -> String {
    format!("{} of {}", chunk.id.escape_ascii(), counted(chunk.data.len(), "byte"))
}

fn chunks(chunks: &[Chunk]) -> Value {
    chunks.iter().map(|chunk| json!({"id": chunk.id.escape_ascii().to_string(), "size": chunk.data.len()})).collect()
}

fn as_json(item: usize, object: &Object) -> Value {
    let face = |face: &Face| json!({"corners": face.corners, "attributes": hex(&face.attributes)});
    json!({
        "item": item,
        "vertices": object.vertices,
        "faces": object.faces.iter().map(face).collect::<Value>(),
        "vertex_tail": hex(&object.vertex_tail),
        "other_chunks": chunks(&object.other_chunks),
    })
}

/// The least and the most of x, y and z.
fn bounds(object: &Object) -> Option<[[i16; 2]; 3]> {
    let first = object.vertices.first()?.map(|at| [at, at]);
    Some(object.vertices.iter().fold(first, |all, it| [0, 1, 2].map(|n| [all[n][0].min(it[n]), all[n][1].max(it[n])])))
}

fn wavefront(objects: &[(usize, &Object)]) -> Vec<u8> {
    let mut text = format!("# Uncertain: {}\n", UNCERTAIN[0]);
    let mut first = 1;
    for (item, object) in objects {
        _ = writeln!(text, "o object_{item}");
        text.extend(object.vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        for face in object.faces.iter().filter(|face| !face.corners.is_empty()) {
            text.push(['p', 'l', 'f'][face.corners.len().min(3) - 1]);
            text.extend(face.corners.iter().map(|&corner| format!(" {}", first + usize::from(corner))));
            text.push('\n');
        }
        first += object.vertices.len();
    }
    text.into_bytes()
}

/// A parallel view from above and to one side, so that no face along the axes is seen edge on.
fn wireframe(object: &Object) -> Image {
    let project = |vertex: &[i16; 3]| {
        let [x, y, z] = vertex.map(f64::from);
        [0.866 * x + 0.5 * z, -0.94 * y - 0.342 * (0.866 * z - 0.5 * x)]
    };
    let points: Vec<_> = object.vertices.iter().map(project).collect();
    let extreme = |pick: fn(f64, f64) -> f64| [0, 1].map(|n| points.iter().map(|it| it[n]).reduce(pick).unwrap_or(0.0));
    let (low, high) = (extreme(f64::min), extreme(f64::max));
    let zoom = (VIEW - 12) as f64 / (high[0] - low[0]).max(high[1] - low[1]).max(1.0);
    let mut pixels = vec![0; VIEW * VIEW];
    let mut plot = |point: [f64; 2], colour: u32| {
        let [x, y] =
            [0, 1].map(|n| ((point[n] - (low[n] + high[n]) / 2.0) * zoom + (VIEW / 2) as f64).round() as usize);
        pixels[y * VIEW + x] = colour;
    };
    let sides = object.faces.iter().flat_map(|face| face.corners.iter().zip(face.corners.iter().cycle().skip(1)));
    for (&from, &to) in sides.map(|(a, b)| (a.min(b), a.max(b))).collect::<BTreeSet<_>>() {
        let (from, to) = (points[usize::from(from)], points[usize::from(to)]);
        let steps = ((to[0] - from[0]).abs().max((to[1] - from[1]).abs()) * zoom).ceil().max(1.0);
        for step in 0..=steps as u32 {
            plot([0, 1].map(|n| from[n] + (to[n] - from[n]) * f64::from(step) / steps), 0x60_e080);
        }
    }
    points.iter().for_each(|&point| plot(point, 0xff_ffff));
    Image::new(VIEW, VIEW, pixels).expect("the view has a fixed size")
}
