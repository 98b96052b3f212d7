//! `FilePart`, `PathPart`, `AddPart` and `SplitName`, which work on a path's text alone.

use super::errors::{DosError, DosResult};
use crate::prelude::*;

declare! {
    functions {
        -414 SplitName(name: Text = D1, separator: u8 = D2, buffer: Ptr = D3, position: i16 = D4, size: u32 = D5) -> i32
            = split_name;
        -870 FilePart(path: Text = D1) -> Text = |os, path| tail(os, path, file_part);
        -876 PathPart(path: Text = D1) -> Text = |os, path| tail(os, path, path_end);
        -882 AddPart(directory: Text = D1, name: Text = D2, size: u32 = D3) -> DosBool = add_part;
    }
}

pub fn file_part(path: &str) -> &str {
    path.rsplit(['/', ':']).next().unwrap_or(path)
}

/// The file part, with the slash before it unless that slash means "parent".
fn path_end(path: &str) -> &str {
    let directory = &path[..path.len() - file_part(path).len()];
    let named = directory.strip_suffix('/').filter(|rest| !rest.is_empty() && !rest.ends_with(['/', ':']));
    &path[named.unwrap_or(directory).len()..]
}

fn tail(os: &mut Context, path: Text, part: fn(&str) -> &str) -> Text {
    let text = os.text(path);
    Text(path.0.index((text.chars().count() - part(&text).chars().count()) as u32))
}

fn split_name(os: &mut Context, name: Text, separator: u8, buffer: Ptr, position: i16, size: u32) -> i32 {
    let name = os.text_bytes(name);
    let rest = name.get(position as usize..).unwrap_or_default();
    let end = rest.iter().position(|&byte| byte == separator);
    os.write_text(buffer, size, &latin1::decode(&rest[..end.unwrap_or(rest.len())]));
    end.map_or(-1, |end| i32::from(position) + end as i32 + 1)
}

pub fn joined(directory: &str, name: &str) -> String {
    match name.find(':') {
        Some(0) => format!("{}{name}", directory.split_once(':').map_or("", |(device, _)| device)),
        Some(_) => name.into(),
        None if directory.is_empty() || directory.ends_with([':', '/']) => format!("{directory}{name}"),
        None => format!("{directory}/{name}"),
    }
}

fn add_part(os: &mut Context, directory: Text, name: Text, size: u32) -> DosResult<DosBool> {
    let path = joined(&os.text(directory), &os.text(name));
    if path.chars().count() >= size as usize {
        return Err(DosError::LineTooLong.into());
    }
    Ok(DosBool(os.write_text(directory.0, size, &path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_come_apart_as_in_the_autodocs() {
        assert_eq!((file_part("xxx:yyy/zzz/qqq"), file_part("xxx:yyy")), ("qqq", "yyy"));
        assert_eq!((path_end("xxx:yyy/zzz/qqq"), path_end("xxx:yyy")), ("/qqq", "yyy"));
    }

    #[test]
    fn a_name_with_a_colon_replaces_what_it_is_added_to() {
        assert_eq!(joined("a:b", "c"), "a:b/c");
        assert_eq!(joined("a:", "c"), "a:c");
        assert_eq!(joined("a:b", ":c"), "a:c");
        assert_eq!(joined("a:b", "d:c"), "d:c");
    }
}
