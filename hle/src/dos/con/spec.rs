//! The window specification after `CON:` or `RAW:`, which is `x/y/width/height/title/options`.

use crate::intuition::types::*;
use crate::prelude::*;

/// As a width or a height: as far as the edge of the screen.
const TO_THE_EDGE: i16 = -1;
const DEFAULT_BOUNDS: [i16; 4] = [0, 0, TO_THE_EDGE, 100];
const DEFAULT_FLAGS: u32 = WFLG_SIZEGADGET | WFLG_DRAGBAR | WFLG_DEPTHGADGET | WFLG_ACTIVATE | WFLG_SIMPLE_REFRESH;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    pub bounds: [i16; 4],
    /// The bounds that the zoom gadget switches to.
    pub other_bounds: Option<[i16; 4]>,
    pub title: String,
    /// The window's `WFLG_` flags.
    pub flags: u32,
    /// It opens when it is first read or written.
    pub is_auto: bool,
    /// It stays after the last handle has been closed, until the user closes it.
    pub waits: bool,
    /// A window to use in place of a new one.
    pub window: Ptr<Window>,
    /// The name of a public screen.
    pub screen: Option<String>,
}

/// Splits the text at each slash that is not escaped with a backslash.
fn fields(text: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        match character {
            '/' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next_if(|next| matches!(next, '/' | '\\')).unwrap_or(character)),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

fn bounds(first: &str, rest: &mut impl Iterator<Item = String>) -> [i16; 4] {
    let mut numbers = [first.to_owned()].into_iter().chain(rest);
    DEFAULT_BOUNDS.map(|default| numbers.next().and_then(|it| it.trim().parse().ok()).unwrap_or(default))
}

/// What follows a keyword in any letter case.
fn after<'a>(keyword: &str, option: &'a str) -> Option<&'a str> {
    option
        .split_at_checked(keyword.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(keyword))
        .map(|it| it.1.trim())
}

impl Spec {
    /// Any field may be left out, and unknown options are ignored.
    pub fn parse(text: &str) -> Self {
        let mut fields = fields(text).into_iter();
        let mut spec = Self {
            bounds: bounds(&fields.next().unwrap_or_default(), &mut fields),
            other_bounds: None,
            title: fields.next().unwrap_or_default(),
            flags: DEFAULT_FLAGS,
            is_auto: false,
            waits: false,
            window: Ptr::NULL,
            screen: None,
        };
        while let Some(option) = fields.next() {
            let option = option.trim();
            if let Some(name) = after("SCREEN", option) {
                spec.screen = Some(name.into());
            } else if let Some(address) = after("WINDOW", option) {
                let digits = after("0x", address).unwrap_or(address);
                spec.window = Ptr::at(u32::from_str_radix(digits, 16).unwrap_or(0));
            } else if let Some(left) = after("ALT", option) {
                spec.other_bounds = Some(bounds(left, &mut fields));
            } else {
                spec.switch(&option.to_uppercase());
            }
        }
        spec
    }

    fn switch(&mut self, option: &str) {
        match option {
            "AUTO" => self.is_auto = true,
            "WAIT" => self.waits = true,
            "CLOSE" => self.flags |= WFLG_CLOSEGADGET,
            "NOCLOSE" => self.flags &= !WFLG_CLOSEGADGET,
            "BACKDROP" => {
                self.flags = self.flags & !(WFLG_SIZEGADGET | WFLG_DRAGBAR | WFLG_DEPTHGADGET) | WFLG_BACKDROP
            }
            "NOBORDER" => self.flags |= WFLG_BORDERLESS,
            "NODRAG" => self.flags &= !WFLG_DRAGBAR,
            "NODEPTH" => self.flags &= !WFLG_DEPTHGADGET,
            "NOSIZE" => self.flags &= !WFLG_SIZEGADGET,
            "SIMPLE" => self.flags |= WFLG_SIMPLE_REFRESH,
            "SMART" => self.flags &= !WFLG_SIMPLE_REFRESH,
            "INACTIVE" => self.flags &= !WFLG_ACTIVATE,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_may_be_left_out_and_options_come_in_any_case() {
        assert_eq!(Spec::parse("").bounds, DEFAULT_BOUNDS);
        let spec = Spec::parse(r"10//300/x/In\/out/auto/Close/ALT1/2/3/4/SCREEN Mine/WINDOW 0x1F00/SMART/Größe");
        assert_eq!((spec.bounds, spec.other_bounds), ([10, 0, 300, 100], Some([1, 2, 3, 4])));
        assert_eq!((spec.title.as_str(), spec.screen.as_deref()), ("In/out", Some("Mine")));
        assert_eq!((spec.is_auto, spec.waits, spec.window), (true, false, Ptr::at(0x1F00)));
        assert_eq!(spec.flags, DEFAULT_FLAGS & !WFLG_SIMPLE_REFRESH | WFLG_CLOSEGADGET);
    }
}
