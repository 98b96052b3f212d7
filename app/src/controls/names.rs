//! The names of the host's keys and of a gamepad's buttons. Keys go by their place, as on a US keyboard.

use winit::keyboard::KeyCode;

use spellbound_driver::input::keys;

/// In the order in which a chord names them.
pub const MODIFIERS: [&str; 3] = ["ctrl", "alt", "shift"];

/// The host's keys that are not named as the Amiga's are, with the Amiga's key in each place.
const PLACES: &str = "backquote:` minus:- equal:= backslash:\\ bracketleft:[ bracketright:] semicolon:; quote:' \
    comma:, period:. slash:/ enter:return escape:esc delete:del insert:help intlbackslash:$30 \
    shiftleft:lshift shiftright:rshift controlleft:ctrl controlright:ctrl altleft:lalt altright:ralt \
    superleft:lamiga superright:ramiga pageup:lamiga pagedown:ramiga contextmenu:ramiga \
    numpad0:kp0 numpad1:kp1 numpad2:kp2 numpad3:kp3 numpad4:kp4 numpad5:kp5 numpad6:kp6 numpad7:kp7 numpad8:kp8 \
    numpad9:kp9 numpaddecimal:kp. numpadadd:kp+ numpadsubtract:kp- numpadmultiply:kp* numpaddivide:kp/ \
    numpadenter:enter numlock:kp( scrolllock:kp) f11: f12: home: end: pause: printscreen:";

pub const GAMEPAD: &str = "south east west north left_shoulder right_shoulder left_trigger right_trigger select \
    start mode left_thumb right_thumb dpad_up dpad_down dpad_left dpad_right stick_up stick_down stick_left \
    stick_right right_stick_up right_stick_down right_stick_left right_stick_right";

fn places() -> impl Iterator<Item = (&'static str, &'static str)> {
    PLACES.split(' ').filter_map(|pair| pair.split_once(':'))
}

/// winit's names are those of the W3C's key codes.
pub fn of_key(code: KeyCode) -> String {
    shorten(&format!("{code:?}"))
}

fn shorten(name: &str) -> String {
    let name = name.to_lowercase();
    ["key", "digit", "arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name).to_owned()
}

/// The name of the Amiga's key in the place of this one.
pub fn amiga_key(host: &str) -> &str {
    places().find(|place| place.0 == host).map_or(host, |place| place.1)
}

/// Our one spelling of a key with its modifiers. Besides its own name, a key answers to the Amiga's.
pub fn chord(written: &str) -> Result<String, String> {
    let plain = written.to_lowercase().replace(' ', "").replace("control+", "ctrl+");
    let (mut rest, mut held) = (plain.as_str(), Vec::new());
    while let Some((modifier, key)) = rest.split_once('+').filter(|parts| MODIFIERS.contains(&parts.0)) {
        held.push(modifier);
        rest = key;
    }
    let short = shorten(&if rest.len() > 3 { rest.replace(['_', '-'], "") } else { rest.to_owned() });
    let amiga = keys::code(&short).map(keys::name);
    let place = places().find(|place| place.0 == short).or_else(|| places().find(|it| Some(it.1) == amiga.as_deref()));
    let key = place.map(|place| place.0).or(amiga.as_deref()).ok_or_else(|| {
        format!("there is no key {written:?}; write a name such as z, f1, space, up, shiftleft, numpad5 or \"ctrl+r\"")
    })?;
    Ok(MODIFIERS.into_iter().filter(|it| held.contains(it)).chain([key]).collect::<Vec<_>>().join("+"))
}

pub fn gamepad_button(written: &str) -> Result<String, String> {
    let bare = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let known = GAMEPAD.split(' ').find(|name| bare(name) == bare(written)).map(str::to_owned);
    known.ok_or_else(|| format!("there is no gamepad button {written:?}; write one of {}", GAMEPAD.replace(' ', ", ")))
}
