//! Finding a command by what was typed of its name.

use super::table::{Row, rows};
use crate::error::{Error, Result};

/// The command that has this name, or the only one with a name that starts so.
pub fn find(name: &str) -> Result<&'static Row> {
    let name = name.to_lowercase();
    if let Some(row) = rows().find(|row| row.names.contains(&name.as_str())) {
        return Ok(row);
    }
    let started: Vec<_> =
        rows().filter(|row| !name.is_empty() && row.names.iter().any(|it| it.starts_with(&name))).collect();
    let listed = |rows: &[&Row]| rows.iter().map(|row| row.names[0]).collect::<Vec<_>>().join(" or ");
    match started[..] {
        [row] => Ok(row),
        [] => {
            let is_near = |known: &str| known.len() > 2 && strsim::osa_distance(known, &name) == 1;
            let near: Vec<_> = rows().filter(|row| is_near(row.names[0])).collect();
            let advice = if near.is_empty() { "\"help\" lists them".into() } else { format!("try {}", listed(&near)) };
            Err(Error::input(format!("there is no command {name:?}; {advice}")))
        }
        _ => Err(Error::input(format!("{name:?} could be {}", listed(&started)))),
    }
}
