//! The names of the keys of a US Amiga keyboard.

/// Runs of consecutive raw key codes, from the Hardware Reference Manual's chart.
const ROWS: [(u8, &str); 10] = [
    (0x00, "` 1 2 3 4 5 6 7 8 9 0 - = \\"),
    (0x0f, "kp0 q w e r t y u i o p [ ]"),
    (0x1d, "kp1 kp2 kp3 a s d f g h j k l ; '"),
    (0x2d, "kp4 kp5 kp6"),
    (0x31, "z x c v b n m , . /"),
    (0x3c, "kp. kp7 kp8 kp9 space backspace tab enter return esc del"),
    (0x4a, "kp-"),
    (0x4c, "up down right left f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"),
    (0x5a, "kp( kp) kp/ kp* kp+ help"),
    (0x60, "lshift rshift capslock ctrl lalt ralt lamiga ramiga"),
];

/// The raw key code for a name in lower case, or for a code written as `$45` or `0x45`.
pub fn code(name: &str) -> Option<u8> {
    let name = match name {
        "escape" => "esc",
        "delete" => "del",
        "shift" => "lshift",
        "alt" => "lalt",
        "control" => "ctrl",
        name => name,
    };
    match name.strip_prefix('$').or_else(|| name.strip_prefix("0x")) {
        Some(hex) => u8::from_str_radix(hex, 16).ok().filter(|&code| code < 0x68),
        None => all().find(|key| key.1 == name).map(|key| key.0),
    }
}

/// The name that [`code`] reads.
pub fn name(code: u8) -> String {
    all().find(|key| key.0 == code).map_or_else(|| format!("${code:02x}"), |key| key.1.to_owned())
}

fn all() -> impl Iterator<Item = (u8, &'static str)> {
    ROWS.iter().flat_map(|&(first, row)| (first..).zip(row.split(' ')))
}
