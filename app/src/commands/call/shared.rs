//! What `call`, `record`, `calls` and `replay` have in common.

use std::str::FromStr;

use serde::Serialize;
use spellbound_driver::{Error, Result};

use crate::streams;

/// How many rows of a list are shown. `--json` has the rest.
const MAX_ROWS: usize = 20;

/// Parses each value of a flag.
pub fn parse_each<T: FromStr<Err = Error>>(flag: &str, texts: &[String]) -> Result<Vec<T>> {
    texts.iter().map(|text| text.parse::<T>().map_err(|cause| cause.within(format_args!("{flag} {text}")))).collect()
}

/// One line of JSON, without its end.
pub fn json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("numbers and strings can be written to memory")
}

/// Prints lines for as long as anybody reads them.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> Result<()> {
    for line in lines {
        if !streams::print((line + "\n").as_bytes())? {
            break;
        }
    }
    Ok(())
}

/// Adds a list under its title, unless it is empty.
pub fn section<T>(lines: &mut Vec<String>, title: &str, items: &[T], describe: impl Fn(&T) -> String) {
    lines.extend((!items.is_empty()).then(|| title.to_owned()));
    lines.extend(items.iter().take(MAX_ROWS).map(|item| format!("  {}", describe(item))));
    lines.extend((items.len() > MAX_ROWS).then(|| format!("  and {} more; --json has them", items.len() - MAX_ROWS)));
}
