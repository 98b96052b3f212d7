//! Pictures, animations, objects, sprites and fonts.

#![no_main]

#[macro_use]
#[path = "shared/target.rs"]
mod target;
#[path = "../../tests/fuzzed/pictures.rs"]
mod pictures;

use std::process::Command;

use spellbound_libs_shim::anim;

target!(run, seeds);

fn run(bytes: &[u8]) -> bool {
    if anim::is_animation(bytes) { anim::first_frame(bytes).is_ok() } else { pictures::run(bytes) }
}

/// A library decodes a PNG or a JPEG, but what it gives is ours to check.
fn seeds() -> Vec<Vec<u8>> {
    let converted = ["PNG8:-", "PNG48:-", "PNG32:-", "JPEG:-"].map(|form| {
        let output = Command::new("convert").args(["-size", "9x3", "gradient:red-blue", "-strip", form]).output();
        output.expect("ImageMagick is installed").stdout
    });
    let frame = b"PACK\0\0\0\x1a\0\0\0\x11\0\0\0\x11\0\x01\0\x01\x03\0\0\0\0\0\0\0\0\0\0\xa0\x80\x60";
    let animation = [&b"FORM\0\0\0\0ANIMPALL\0\0\0\x40"[..], &[1; 64], frame].concat();
    pictures::seeds().into_iter().chain(converted).chain([animation]).collect()
}
