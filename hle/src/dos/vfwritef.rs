//! `VFWritef`, which formats as BCPL's `writef` does.

use super::buffered_io;
use super::errors::DosResult;
use super::files::File;
use crate::prelude::*;

declare! {
    functions {
        -348 VFWritef(file: File = D1, format: Text = D2, arguments: Ptr<u32> = D3) -> i32 = vf_writef;
    }
}

const MAX_OUTPUT_LEN: usize = 1 << 20;

fn vf_writef(os: &mut Context, file: File, format: Text, mut arguments: Ptr<u32>) -> DosResult<i32> {
    let (format, mut output) = (os.text(format), String::new());
    let mut characters = format.chars();
    while let Some(character) = characters.next().filter(|_| output.len() < MAX_OUTPUT_LEN) {
        let Some(kind) = (character == '%').then(|| characters.next()).flatten() else {
            output.push(character);
            continue;
        };
        let has_width = "TOXIU".contains(kind.to_ascii_uppercase());
        let width = has_width.then(|| characters.next()?.to_digit(36)).flatten().unwrap_or(0) as usize;
        let value = os.get(arguments);
        // Octal and hexadecimal have exactly as many digits as the width.
        let last = |digits: String| digits[digits.len() - width.max(1)..].to_owned();
        output += &match kind.to_ascii_uppercase() {
            'S' | 'T' => format!("{:width$}", os.text(Text::from_raw(value))),
            'C' => char::from(value as u8).into(),
            'O' => last(format!("{value:036o}")),
            'X' => last(format!("{value:036X}")),
            'I' | 'N' => format!("{:width$}", value as i32),
            'U' => format!("{value:width$}"),
            '$' => String::new(),
            _ => {
                output.push(kind);
                continue;
            }
        };
        arguments = arguments.index(1);
    }
    buffered_io::write(os, file, &latin1::encode(&output))
}
