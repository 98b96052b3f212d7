//! A verification as text, as JSON, and as a bug report.

use std::env::consts::{ARCH, OS};
use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};
use spellbound_libs_shim::titles::{Check, Evidence, Identity, Verdict, Verification};
use spellbound_media::text::printable;
use spellbound_media::{Media, latin1};

use super::boot::Boot;
use crate::guest_args::GuestArgs;

const NAMED_FAILURES: usize = 8;

pub struct Report<'a> {
    media: &'a Media,
    pub identity: Option<Identity<'a>>,
    pub checks: Vec<Check>,
    boot: Boot,
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::NotApplicable => "not applicable",
    }
}

impl<'a> Report<'a> {
    pub fn new(media: &'a Media, Verification { identity, checks, .. }: Verification<'a>) -> Self {
        Self { media, identity, checks, boot: Boot::default() }
    }

    pub fn add(&mut self, mut boot: Boot) {
        self.checks.extend(boot.check.take());
        self.boot = boot;
    }

    fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(move |check| check.verdict == verdict)
    }

    fn is_good_disc(&self) -> bool {
        self.identity.is_some_and(|identity| identity.evidence == Evidence::Hash)
    }

    /// Empty if no check failed.
    pub fn failed_names(&self) -> String {
        let names: Vec<_> = self.with(Verdict::Failed).map(|check| check.name.as_str()).collect();
        let more = if names.len() > NAMED_FAILURES { " and more" } else { "" };
        names[..names.len().min(NAMED_FAILURES)].join(", ") + more
    }

    /// One for each check, from the one with this number on.
    pub fn lines(&self, first: usize) -> String {
        let line = |check: &Check| format!("{:<14}  {}: {}", word(check.verdict), check.name, check.detail);
        self.checks[first..].iter().map(|check| printable(&line(check)) + "\n").collect()
    }

    /// The boot's calls, a line for each module, and the totals.
    pub fn ending(&self) -> String {
        let (mut text, mut last) = (String::new(), "");
        for (name, count) in &self.boot.calls {
            let (module, function) = name.split_once(' ').unwrap_or_default();
            text += &if module == last { ",".to_owned() } else { format!("\n  {module}:") };
            _ = write!(text, " {function} {count}");
            last = module;
        }
        if !text.is_empty() {
            let first = printable(self.boot.first_failed.as_deref().unwrap_or("none"));
            text = format!("\nOS calls of the boot:{text}\nFirst call that failed: {first}\n");
        }
        for notice in &self.boot.notices {
            _ = writeln!(text, "Notice: {}", printable(notice));
        }
        let [passed, failed, other] =
            [Verdict::Passed, Verdict::Failed, Verdict::NotApplicable].map(|verdict| self.with(verdict).count());
        _ = writeln!(text, "\n{passed} passed, {failed} failed, {other} not applicable");
        let is_ours = |check: &Check| {
            check.blames_manifest || (check.verdict == Verdict::Failed && !check.name.starts_with("track"))
        };
        if self.is_good_disc() && self.checks.iter().any(is_ours) {
            text += "The data track is good, so the fault is in Spellbound or the manifest. --report FILE writes a bug report.\n";
        }
        text
    }

    pub fn json(&self) -> Value {
        let check = |it: &Check| json!({"name": it.name, "result": word(it.verdict), "detail": it.detail, "manifest_warning": it.blames_manifest});
        let Boot { frames, calls, first_failed, notices, .. } = &self.boot;
        json!({
            "media": self.media.name(),
            "title": self.identity.map(|it| it.manifest.title()),
            "pressing": self.identity.map(|it| it.name()),
            "identified_by": self.identity.map(|it| format!("{:?}", it.evidence).to_lowercase()),
            "manifest": self.identity.map(|it| it.manifest.origin.as_deref().unwrap_or("built in")),
            "passed": self.with(Verdict::Failed).next().is_none(),
            "checks": self.checks.iter().map(check).collect::<Value>(),
            "boot": {"frames": frames, "calls": calls, "first_failed": first_failed, "notices": notices},
        })
    }

    /// Names, sizes, counts and hashes. It has no bytes of any file, nothing that the guest printed or drew, and none of
    /// the folders that lead to the media.
    pub fn for_a_bug(&self, options: &GuestArgs) -> String {
        let mut text = format!("Spellbound {} on {OS} {ARCH}: verify report 1\n\n", env!("CARGO_PKG_VERSION"));
        let volume = latin1::decode(self.media.volume().name());
        _ = writeln!(text, "{}", printable(&format!("Media: {}, volume \"{volume}\"", self.media.name())));
        let flags = std::env::args_os().filter_map(|it| Some(it.to_str()?.split('=').next()?.to_owned()));
        _ = writeln!(text, "Options: {}", flags.filter(|it| it.starts_with("--")).collect::<Vec<_>>().join(" "));
        for track in self.media.disc().iter().flat_map(|disc| disc.tracks()) {
            let (number, kind, start, gap, sectors) =
                (track.number, track.kind, track.start.0, track.pregap, track.sectors);
            _ = writeln!(text, "Track {number}: {kind:?} at {start}, gap {gap}, {sectors} sectors");
        }
        _ = writeln!(text, "\n{}{}\nTasks at the end:", self.lines(0), self.ending());
        for task in &self.boot.tasks {
            _ = writeln!(text, "  {}", printable(task));
        }
        let named = [&options.overlay, &options.boot.startup, &options.rom].into_iter().flatten();
        let folders = self.media.host_files().iter().chain(named).filter_map(|path| path.parent());
        let folders = folders.chain(Path::new(self.media.name()).parent());
        let mut folders: Vec<_> =
            folders.map(|it| it.join("").display().to_string()).filter(|it| it.len() > 1).collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        folders.iter().fold(text, |text, folder| text.replace(&format!(" {folder}"), " "))
    }
}
