//! The result of one check.

use std::fmt::{self, Display};

use serde::Serialize;

use super::hashes::Hash;

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The fact holds.
    Passed,
    /// It does not.
    Failed,
    /// It cannot be tried on this image, or is not known of this pressing.
    #[serde(rename = "not applicable")]
    NotApplicable,
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NotApplicable => "not applicable",
        })
    }
}

/// One line of a verification.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What was checked.
    pub name: String,
    /// How that came out.
    #[serde(rename = "result")]
    pub verdict: Verdict,
    /// What was found, and what was expected if that differs.
    pub detail: String,
    /// The fact does not hold of a disc that is known to be good, so it is not held against the disc.
    #[serde(rename = "manifest_warning")]
    pub blames_manifest: bool,
    /// It is a check of the tracks themselves, not of the files on them.
    #[serde(skip)]
    pub is_of_tracks: bool,
}

/// What was found, if it is right, or else what is wrong.
pub(super) type Finding = Result<String, String>;

impl Check {
    /// A check that has passed with `Ok` or failed with `Err`. The text is its detail.
    pub fn new(name: impl Display, finding: Result<String, String>) -> Self {
        let verdict = if finding.is_ok() { Verdict::Passed } else { Verdict::Failed };
        Self {
            name: name.to_string(),
            verdict,
            detail: finding.unwrap_or_else(|it| it),
            blames_manifest: false,
            is_of_tracks: false,
        }
    }

    /// A check that was not made, and why.
    pub fn not_applicable(name: impl Display, why: impl Display) -> Self {
        Self { verdict: Verdict::NotApplicable, ..Self::new(name, Ok(why.to_string())) }
    }
}

/// Gathers the facts of one check.
#[derive(Default)]
pub(super) struct Comparison {
    right: Vec<String>,
    wrong: Vec<String>,
}

impl Comparison {
    pub fn fact<T: PartialEq + Display>(mut self, what: &str, found: Option<T>, expected: Option<T>) -> Self {
        match (found, expected) {
            (_, None) => {}
            (Some(found), Some(expected)) if found == expected => self.right.push(format!("{what} {found}")),
            (Some(found), Some(expected)) => self.wrong.push(format!("{what} {found}, not {expected}")),
            (None, Some(expected)) => self.wrong.push(format!("no {what}, where {expected} is expected")),
        }
        self
    }

    pub fn hash<const DIGITS: usize>(mut self, what: &str, found: &Hash<DIGITS>, start: Option<&Hash<DIGITS>>) -> Self {
        match start {
            None => {}
            Some(start) if start.starts(found) => self.right.push(format!("{what} {}", found.short())),
            Some(start) => self.wrong.push(format!("{what} {found}, not {start}")),
        }
        self
    }

    pub fn finding(self) -> Finding {
        match (self.right.is_empty(), self.wrong.is_empty()) {
            (_, false) => Err(self.wrong.join("; ")),
            (true, _) => Ok("it is there".into()),
            _ => Ok(self.right.join(", ")),
        }
    }
}
