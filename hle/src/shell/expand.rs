//! Variables and aliases in a command line.

use spellbound_amiga::dos::Process;

use super::command_line;
use crate::dos::buffered_io::MAX_LINE_LEN;
use crate::dos::process;
use crate::dos::variables::{self, GVF_LOCAL_ONLY, LV_ALIAS, LV_VAR};
use crate::prelude::*;

/// Replaces `$name`, `${name}` and `$$`. A name that is not defined stays, and `*$` is a plain dollar.
pub fn variables(os: &mut Context, mut rest: &str) -> Result<String> {
    let mut done = String::new();
    while let Some((before, after)) = rest.split_once('$').filter(|_| done.len() < MAX_LINE_LEN) {
        let (name, following) = match after.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
            Some(braced) => braced,
            None => after.split_at(after.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(after.len())),
        };
        let escaped = before.strip_suffix('*');
        done += escaped.unwrap_or(before);
        let (value, following) = match after.strip_prefix('$') {
            _ if escaped.is_some() => (None, after),
            Some(following) => (Some(process::field(os, Process::task_num).to_string()), following),
            None => (variables::get(os, name, LV_VAR)?, following),
        };
        rest = if value.is_some() { following } else { after };
        done += value.as_deref().unwrap_or("$");
    }
    Ok(done + rest)
}

/// The arguments go where an alias has `[]`, or else after it. No alias is used twice.
pub fn aliases(os: &mut Context, mut text: String) -> Result<String> {
    let mut used = Vec::new();
    while let Some((command, arguments)) = command_line::split_command(&text).filter(|_| text.len() < MAX_LINE_LEN)
        && !used.contains(&command.to_lowercase())
        && let Some(alias) = variables::get(os, &command, LV_ALIAS | GVF_LOCAL_ONLY)?
    {
        used.push(command.to_lowercase());
        text = if alias.contains("[]") { alias.replacen("[]", arguments.trim(), 1) } else { alias + arguments };
    }
    Ok(text)
}
