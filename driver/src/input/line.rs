//! The words for an event, read and written.

use std::fmt::Debug;

use spellbound_emu::{Controller, Input, MouseButton, PadButton, Port};

use super::keys;

/// Frames for which `press` holds a button, unless it says otherwise.
const PRESS_FRAMES: u64 = 5;

/// The events of a line, each with the frame that it comes before.
pub fn parse(words: &[&str]) -> Result<Vec<(u64, Input)>, String> {
    let [frame, device, name, ref action @ ..] = *words else {
        return Err("write a frame, a device, a name and an action, as in \"250 pad red press\"".into());
    };
    let frame = number(frame, "a frame number")?;
    let counts = |word| number(word, "a distance from -32768 to 32767");
    let input = match (device, name, action) {
        ("mouse", "move", &[right, down]) => Input::MouseMove(counts(right)?, counts(down)?),
        ("mouse", "move", _) => return Err("write how far right and down, as in \"mouse move 10 -5\"".into()),
        ("port", "1", &[name]) => Input::Plug(Port::One, controller(name)?),
        ("port", "2", &[name]) => Input::Plug(Port::Two, controller(name)?),
        ("port", ..) => return Err("write 1 or 2 and what to plug in, as in \"port 2 joystick\"".into()),
        ("machine", "reset", []) => Input::Reset,
        ("machine", ..) => return Err("write \"machine reset\"".into()),
        ("df0" | "df1" | "df2" | "df3", ..) => Input::Disk(number(&device[2..], "a drive")?, disk(name, action)?),
        _ => return switch(frame, device, name, action),
    };
    Ok(vec![(frame, input)])
}

/// Scripts count disks from 1.
fn disk(name: &str, action: &[&str]) -> Result<Option<u8>, String> {
    match (name, action) {
        ("eject", []) => Ok(None),
        ("insert", &[disk]) => Ok(Some(number::<std::num::NonZeroU8>(disk, "a disk's number, from 1 up")?.get() - 1)),
        _ => Err("write eject, or insert and a disk's number, as in \"df0 insert 2\"".into()),
    }
}

fn switch(frame: u64, device: &str, name: &str, action: &[&str]) -> Result<Vec<(u64, Input)>, String> {
    let [down, up] = [button(device, name, true)?, button(device, name, false)?];
    let press = |frames: u64| vec![(frame, down), (frame.saturating_add(frames), up)];
    match *action {
        ["down"] => Ok(vec![(frame, down)]),
        ["up"] => Ok(vec![(frame, up)]),
        ["press"] => Ok(press(PRESS_FRAMES)),
        ["press", frames] => Ok(press(number::<std::num::NonZeroU64>(frames, "a number of frames from 1 up")?.get())),
        _ => Err(format!("after {name:?}, write down, up, press, or press and a number of frames")),
    }
}

/// The words that follow the frame.
pub fn words(input: Input) -> Option<String> {
    let name = input_name(input)?;
    Some(match input {
        Input::Pad(_, pressed) | Input::SecondPad(_, pressed) | Input::Mouse(_, pressed) | Input::Key(_, pressed) => {
            format!("{name} {}", if pressed { "down" } else { "up" })
        }
        _ => name,
    })
}

/// As [`words`], but without the `down` or `up` of a button or a key.
pub fn input_name(input: Input) -> Option<String> {
    Some(match input {
        Input::Pad(button, _) => format!("pad {}", name_of(button)),
        Input::SecondPad(button, _) => format!("pad2 {}", name_of(button)),
        Input::Mouse(button, _) => format!("mouse {}", name_of(button)),
        Input::Key(code, _) => format!("key {}", keys::name(code)),
        Input::MouseMove(right, down) => format!("mouse move {right} {down}"),
        Input::Plug(port, controller) => format!("port {} {}", port as u8 + 1, name_of(controller)),
        Input::Reset => "machine reset".into(),
        Input::Disk(drive, None) => format!("df{drive} eject"),
        Input::Disk(drive, Some(disk)) => format!("df{drive} insert {}", u16::from(disk) + 1),
        _ => return None,
    })
}

fn number<T: std::str::FromStr>(word: &str, what: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("{word:?} is not {what}"))
}

/// The input for a button or key of a device, by their names in a script.
pub fn button(device: &str, name: &str, pressed: bool) -> Result<Input, String> {
    use PadButton::*;
    let of_pad = || named("button", &[Up, Down, Left, Right, Red, Blue, Green, Yellow, Play, Reverse, Forward], name);
    match device {
        "pad" => of_pad().map(|button| Input::Pad(button, pressed)),
        "pad2" => of_pad().map(|button| Input::SecondPad(button, pressed)),
        "mouse" => named("button", &[MouseButton::Left, MouseButton::Right, MouseButton::Middle], name)
            .map(|button| Input::Mouse(button, pressed)),
        "key" => keys::code(name).map(|code| Input::Key(code, pressed)).ok_or_else(|| {
            format!("there is no key {name:?}; write a name such as a, f1, space or return, or a code such as $45")
        }),
        _ => Err(format!("there is no device {device:?}; write pad, key or mouse")),
    }
}

/// A controller, by its name in a script.
pub fn controller(name: &str) -> Result<Controller, String> {
    named("controller", &[Controller::Mouse, Controller::Pad, Controller::Joystick], name)
}

fn name_of(thing: impl Debug) -> String {
    format!("{thing:?}").to_lowercase()
}

fn named<T: Copy + Debug>(kind: &str, things: &[T], name: &str) -> Result<T, String> {
    things.iter().copied().find(|thing| name_of(thing) == name).ok_or_else(|| {
        let names: Vec<_> = things.iter().map(name_of).collect();
        format!("there is no {kind} {name:?}; write one of {}", names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back() {
        let others = [
            Input::Pad(PadButton::Reverse, false),
            Input::SecondPad(PadButton::Up, true),
            Input::Mouse(MouseButton::Middle, true),
            Input::MouseMove(i16::MIN, 7),
            Input::Plug(Port::One, Controller::Joystick),
            Input::Plug(Port::Two, Controller::Mouse),
            Input::Reset,
            Input::Disk(0, None),
            Input::Disk(3, Some(1)),
        ];
        for input in (0..0x68).map(|code| Input::Key(code, true)).chain(others) {
            let line = format!("9 {}", words(input).unwrap());
            assert_eq!(parse(&line.split(' ').collect::<Vec<_>>()), Ok(vec![(9, input)]));
        }
    }
}
