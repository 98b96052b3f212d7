//! Alerts and beeps. A CD32 may have nothing to click with, so an alert is reported to the user and gets its negative
//! answer at once.

use super::types::*;
use super::{check_screen, screens};
use crate::graphics::color_map::Rgb;
use crate::graphics::{color_map, viewports};
use crate::prelude::*;

declare! {
    functions {
        -90 DisplayAlert(number: Bits = D0, text: Ptr = A0) -> bool = display_alert;
        -96 DisplayBeep(screen: Ptr<Screen> = A0) -> () = display_beep;
        -822 TimedDisplayAlert(number: Bits = D0, text: Ptr = A0) -> bool = display_alert;
    }
}

pub const MAX_LINES: usize = 32;

pub fn tell(os: &mut Context, kind: &str, lines: &[String], answer: &str) {
    let words: Vec<_> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
    let answer = Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or("no");
    os.notice(format!("{kind} said \"{}\" and was answered \"{answer}\"", words.join(" ")));
}

/// Each line is three bytes of position, a string, and a byte that says whether another follows.
fn display_alert(os: &mut Context, _number: Bits, text: Ptr) -> bool {
    let after = |line: &Ptr| line.index(os.text_bytes(Text(*line)).len() as u32 + 1);
    let lines =
        std::iter::successors(Some(text.index(3)), |line| (os.get(after(line)) != 0).then(|| after(line).index(4)));
    let lines: Vec<_> = lines.take(MAX_LINES).map(|line| os.text(Text(line))).collect();
    tell(os, "an alert", &lines, "right button");
    false
}

fn background(os: &Context, screen: Ptr<Screen>) -> Rgb {
    color_map::read(os, os.get(screen.view_port().color_map()), 0).unwrap_or_default()
}

/// Colour 0 flashes until the next timer event. NULL flashes every screen.
fn display_beep(os: &mut Context, screen: Ptr<Screen>) -> Result<()> {
    let chosen = if screen.is_null() { screens(os)? } else { check_screen(os, screen).map(|()| vec![screen])? };
    for screen in chosen {
        let colour = background(os, screen);
        os.set_bits(screen.flags(), BEEPING);
        os.set(screen.save_color0(), colour.high());
        viewports::show_colour(os, screen.view_port(), 0, Rgb(colour.0.map(|gun| gun ^ 0x80)));
    }
    Ok(())
}

pub fn end_beeps(os: &mut Context) -> Result<()> {
    for screen in screens(os)? {
        if os.get(screen.flags()) & BEEPING != 0 {
            os.clear_bits(screen.flags(), BEEPING);
            viewports::show_colour(os, screen.view_port(), 0, background(os, screen));
        }
    }
    Ok(())
}
