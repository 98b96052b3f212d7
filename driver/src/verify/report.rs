//! The result of a verification.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use spellbound_emu::{Media, OsCall};
use spellbound_libs_shim::titles::{Check, Evidence, Verdict, Verification};

/// Which disc some media is, and how each check of it came out.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The media's name.
    pub media: String,
    /// The title, if a manifest fits the disc.
    pub title: Option<String>,
    /// The pressing, with no more certainty than the evidence gives.
    pub pressing: Option<String>,
    /// How the manifest was chosen.
    pub identified_by: Option<Evidence>,
    /// The name of the manifest's file, or `built in`.
    pub manifest: Option<String>,
    /// No check has failed.
    pub passed: bool,
    /// The first is whether the pressing is known, and the boot's is the last.
    pub checks: Vec<Check>,
    /// What the boot did.
    pub boot: BootReport,
    /// How many frames the manifest says are worth booting.
    #[serde(skip)]
    pub(super) boot_frames: Option<u64>,
}

/// What the guest did while it booted.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BootReport {
    /// How many frames ran.
    pub frames: u64,
    /// How often each function of the built-in OS was called.
    pub calls: BTreeMap<Function, u64>,
    /// The program may well have expected this failure, as when it looks for a file.
    pub first_failed: Option<FailedCall>,
    /// The first few of the machine's notices.
    pub notices: Vec<String>,
    /// What each task was doing at the end.
    #[serde(skip)]
    pub tasks: Vec<String>,
}

/// A function of the built-in OS. It is serialised as in `dos.library Open`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Function {
    /// The library, device or resource.
    pub module: &'static str,
    /// The function's name.
    pub name: &'static str,
}

/// An OS call that did not succeed. It is serialised as it is shown.
#[derive(Clone, Debug)]
pub enum FailedCall {
    /// It returned the value by which it fails, or a stub answered it.
    Returned(OsCall),
    /// The built-in OS lacks it, which stopped the boot with this message.
    Missing(String),
}

impl Report {
    pub(super) fn new(media: &Media, Verification { identity, checks, .. }: Verification) -> Self {
        let mut report = Self {
            media: media.name().into(),
            title: identity.map(|it| it.manifest.title().into()),
            pressing: identity.map(|it| it.name()),
            identified_by: identity.map(|it| it.evidence),
            manifest: identity.map(|it| it.manifest.origin.clone().unwrap_or("built in".into())),
            passed: true,
            checks: Vec::new(),
            boot: BootReport::default(),
            boot_frames: identity.and_then(|it| it.manifest.boot_frames),
        };
        checks.into_iter().for_each(|check| report.add(check));
        report
    }

    pub(super) fn add(&mut self, check: Check) {
        self.passed &= check.verdict != Verdict::Failed;
        self.checks.push(check);
    }

    /// The checks that came out this way.
    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.verdict == verdict)
    }

    /// Whether something is wrong although the data track is good, so that the fault is Spellbound's or the manifest's.
    pub fn shows_a_bug(&self) -> bool {
        let is_ours = |check: &Check| check.blames_manifest || check.verdict == Verdict::Failed && !check.is_of_tracks;
        self.identified_by == Some(Evidence::Hash) && self.checks.iter().any(is_ours)
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{} {}", self.module, self.name))
    }
}

impl fmt::Display for FailedCall {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Returned(call) => call.fmt(f),
            Self::Missing(message) => message.fmt(f),
        }
    }
}

impl Serialize for FailedCall {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
