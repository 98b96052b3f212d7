//! A verification as text.

use std::fmt::Write;

use spellbound_driver::verify::{Check, Function, Report, Verdict};
use spellbound_media::text::printable;

const MAX_NAMED_FAILURES: usize = 8;

/// One line for each check.
pub fn checks(checks: &[Check]) -> String {
    let line = |check: &Check| format!("{:<14}  {}: {}", check.verdict, check.name, check.detail);
    checks.iter().map(|check| printable(&line(check)) + "\n").collect()
}

/// The boot's calls with a line for each module, its notices, and the totals.
pub fn summary(report: &Report) -> String {
    let (mut text, mut last_module) = (String::new(), "");
    for (&Function { module, name }, count) in &report.boot.calls {
        text += &if module == last_module { ",".to_owned() } else { format!("\n  {module}:") };
        _ = write!(text, " {name} {count}");
        last_module = module;
    }
    if !text.is_empty() {
        let first = report.boot.first_failed.as_ref().map_or("none".into(), |call| printable(&call.to_string()));
        text = format!("\nOS calls of the boot:{text}\nFirst call that failed: {first}\n");
    }
    for notice in &report.boot.notices {
        _ = writeln!(text, "Notice: {}", printable(notice));
    }
    let [passed, failed, other] =
        [Verdict::Passed, Verdict::Failed, Verdict::NotApplicable].map(|verdict| report.with(verdict).count());
    _ = writeln!(text, "\n{passed} passed, {failed} failed, {other} not applicable");
    if report.shows_a_bug() {
        text += "The data track is good, so the fault is in Spellbound or the manifest. \
                 --report FILE writes a bug report.\n";
    }
    text
}

/// The names of the first checks that failed.
pub fn failures(report: &Report) -> String {
    let names: Vec<_> = report.with(Verdict::Failed).map(|check| check.name.as_str()).collect();
    let more = if names.len() > MAX_NAMED_FAILURES { " and more" } else { "" };
    names[..names.len().min(MAX_NAMED_FAILURES)].join(", ") + more
}
