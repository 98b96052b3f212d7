//! `Fault` and `PrintFault`, and the text of each error code.

use super::buffered_io;
use super::errors::{DOSTRUE, DosResult, set_io_err};
use crate::prelude::*;

declare! {
    functions {
        -468 Fault(code: i32 = D1, header: Text = D2, buffer: Ptr = D3, size: u32 = D4) -> u32 = fault;
        -474 PrintFault(code: i32 = D1, header: Text = D2) -> DosBool = print_fault;
    }
}

pub fn describe(code: i32) -> String {
    let text = match code {
        103 => "not enough memory available",
        105 => "process table full",
        114 => "bad template",
        115 => "bad number",
        116 => "required argument missing",
        117 => "value after keyword missing",
        118 => "wrong number of arguments",
        119 => "unmatched quotes",
        120 => "argument line invalid or too long",
        121 | 305 => "file is not executable",
        122 => "invalid resident library",
        202 => "object is in use",
        203 => "object already exists",
        204 => "directory not found",
        205 => "object not found",
        206 => "invalid window description",
        207 => "object is too large",
        209 => "packet request type unknown",
        210 => "object name invalid",
        211 => "invalid object lock",
        212 => "object is not of required type",
        213 => "disk not validated",
        214 => "disk is write-protected",
        215 => "rename across devices attempted",
        216 => "directory not empty",
        217 => "too many levels",
        218 => "device (or volume) is not mounted",
        219 => "seek failure",
        220 => "comment is too long",
        221 => "disk is full",
        222 => "object is protected from deletion",
        223 => "file is write protected",
        224 => "file is read protected",
        225 => "not a valid DOS disk",
        226 => "no disk in drive",
        232 => "no more entries in directory",
        233 => "object is soft link",
        234 => "object is linked",
        235 => "bad loadfile hunk",
        236 => "function not implemented",
        240 => "record not locked",
        241 => "record lock collision",
        242 => "record lock timeout",
        243 => "record unlock error",
        303 => "buffer overflow",
        304 => "***Break",
        _ => return format!("Error {code}"),
    };
    text.into()
}

/// Code 0 has no message.
fn message(os: &mut Context, code: i32, header: Text) -> Option<String> {
    set_io_err(os, code);
    let header = if header.0.is_null() { String::new() } else { os.text(header) + ": " };
    (code != 0).then(|| header + &describe(code))
}

fn fault(os: &mut Context, code: i32, header: Text, buffer: Ptr, size: u32) -> u32 {
    let message = message(os, code, header).unwrap_or_default();
    os.write_text(buffer, size, &message);
    size.saturating_sub(1).min(message.chars().count() as u32)
}

fn print_fault(os: &mut Context, code: i32, header: Text) -> DosResult<DosBool> {
    let Some(message) = message(os, code, header) else { return Ok(DosBool(false)) };
    buffered_io::print(os, &format!("{message}\n")).map(|()| DOSTRUE)
}
