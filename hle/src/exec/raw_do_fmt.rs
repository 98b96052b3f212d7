//! `RawDoFmt`, and the formatting that dos.library shares with it.

use crate::prelude::*;

declare! {
    functions {
        -522 RawDoFmt(format: Text = A0, data: Ptr = A1, put: Ptr = A2, put_data: Ptr = A3) -> Ptr = raw_do_fmt;
    }
    steps {
        CharacterPut(put: Ptr, index: u32, data_end: Ptr) -> Ptr = character_put;
    }
}

/// Output is cut here, whatever the widths and strings ask for.
pub const MAX_OUTPUT_LEN: usize = 1 << 16;
/// Calls whose callback never returned are forgotten beyond this many.
const MAX_RUNNING: usize = 256;

/// `%[-][0][width][.limit][l]type`
pub struct FormatSpec {
    pub left_justified: bool,
    pub fill: u8,
    pub width: usize,
    pub limit: Option<usize>,
    pub long: bool,
    pub kind: Option<u8>,
}

fn skip(rest: &mut &[u8], byte: u8) -> bool {
    rest.strip_prefix(&[byte]).map(|after| *rest = after).is_some()
}

fn number(rest: &mut &[u8]) -> usize {
    let digits;
    (digits, *rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    digits.iter().fold(0_u16, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into())).into()
}

impl FormatSpec {
    pub fn parse(rest: &mut &[u8]) -> Self {
        Self {
            left_justified: skip(rest, b'-'),
            fill: if rest.starts_with(b"0") { b'0' } else { b' ' },
            width: number(rest),
            limit: skip(rest, b'.').then(|| number(rest)).filter(|&limit| limit != 0),
            long: skip(rest, b'l'),
            kind: rest.split_off_first().copied(),
        }
    }

    /// Formats the next argument of the data stream. It gives `None` if the conversion character is unknown.
    pub fn convert(&self, os: &Context, data: &mut Ptr) -> Option<Vec<u8>> {
        let long = self.long || matches!(self.kind?, b's' | b'b');
        let unsigned = if long { os.get::<u32>(data.cast()) } else { os.get::<u16>(data.cast()).into() };
        let signed = if long { unsigned as i32 } else { (unsigned as i16).into() };
        let mut text = match self.kind? {
            b'd' | b'D' => signed.to_string().into_bytes(),
            // Kickstart extends a word's sign here too.
            b'u' | b'U' => (signed as u32).to_string().into_bytes(),
            b'x' | b'X' => format!("{unsigned:X}").into_bytes(),
            b'c' => vec![unsigned as u8],
            b's' => os.text_bytes(Text::from_raw(unsigned)),
            b'b' => latin1::encode(&os.bstr(Bptr::from_raw(unsigned))),
            _ => return None,
        };
        *data = data.index(if long { 4 } else { 2 });
        text.truncate(self.limit.unwrap_or(usize::MAX));
        Some(text)
    }

    pub fn pad(&self, mut text: &[u8], output: &mut Vec<u8>) {
        let padding = std::iter::repeat_n(self.fill, self.width.saturating_sub(text.len()));
        if self.left_justified {
            output.extend(text.iter().copied().chain(padding.map(|_| b' ')));
            return;
        }
        if self.fill == b'0' && matches!(self.kind, Some(b'd' | b'D')) && skip(&mut text, b'-') {
            output.push(b'-');
        }
        output.extend(padding.chain(text.iter().copied()));
    }
}

/// Gives the text, and the end of the arguments that it used.
pub fn format(os: &Context, format: Text, mut data: Ptr) -> (Vec<u8>, Ptr) {
    let (format, mut output) = (os.text_bytes(format), Vec::new());
    let mut rest = format.as_slice();
    while let Some(&byte) = rest.split_off_first().filter(|_| output.len() < MAX_OUTPUT_LEN) {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        let field = FormatSpec::parse(&mut rest);
        match field.convert(os, &mut data) {
            Some(text) => field.pad(&text, &mut output),
            None => output.extend(field.kind),
        }
    }
    os.charge_transfer((format.len() + output.len()) as u32);
    (output, data)
}

fn raw_do_fmt(os: &mut Context, template: Text, data: Ptr, put: Ptr, put_data: Ptr) -> Flow<Ptr> {
    let (mut text, data_end) = format(os, template, data);
    text.push(0);
    if put.is_null() {
        os.write_block(put_data, &text);
        return Flow::Done(data_end);
    }
    if os.state.exec.formatted.len() == MAX_RUNNING {
        os.state.exec.formatted.pop_last();
    }
    let key = os.sp();
    os.state.exec.formatted.insert(key, text);
    put_character(os, put, put_data, 0, data_end)
}

/// Calls the callback with the next character. The A3 that one call leaves is passed to the next.
fn character_put(os: &mut Context, put: Ptr, index: u32, data_end: Ptr) -> Flow<Ptr> {
    put_character(os, put, os.returned.reg(Reg::A3), index.wrapping_add(1), data_end)
}

fn put_character(os: &mut Context, put: Ptr, put_data: Ptr, index: u32, data_end: Ptr) -> Flow<Ptr> {
    let key = os.sp();
    let Some(&character) = os.state.exec.formatted.get(&key).and_then(|text| text.get(index as usize)) else {
        os.state.exec.formatted.remove(&key);
        return Flow::Done(data_end);
    };
    Flow::call(Call::to(put).with(Reg::D0, character).with(Reg::A3, put_data), CharacterPut(put, index, data_end))
}
