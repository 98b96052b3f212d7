//! A progress bar on standard error, if that is a terminal. It gives way to whatever else is printed there.

use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use spellbound_driver::Progress;

/// How long the terminal must have been still before a bar appears.
const QUIET_TIME: Duration = Duration::from_millis(300);

/// The terminal's last line.
struct Line {
    bar: Option<ProgressBar>,
    /// `None` while text that has no end of line stands there.
    free_since: Option<Instant>,
}

fn line() -> Option<MutexGuard<'static, Line>> {
    static LINE: LazyLock<Option<Mutex<Line>>> = LazyLock::new(|| {
        io::stderr().is_terminal().then(|| Mutex::new(Line { bar: None, free_since: Some(Instant::now()) }))
    });
    LINE.as_ref().map(|line| line.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Call before writing this text to a stream.
pub fn give_way(stream: &impl IsTerminal, text: &[u8]) {
    if let Some(mut line) = line().filter(|_| !text.is_empty() && stream.is_terminal()) {
        *line = Line { bar: None, free_since: text.ends_with(b"\n").then(Instant::now) };
    }
}

/// Takes the bar away, and leaves no trace of it.
pub fn clear() {
    if let Some(mut line) = line() {
        line.bar = None;
    }
}

pub fn draw(Progress { what, done, total }: Progress) {
    let template = if total.is_some() { "{msg:10} [{bar:40}] {percent:>3}%" } else { "{msg} {pos}; Ctrl-C stops" };
    let Some(mut line) = line().filter(|line| line.free_since.is_some_and(|since| since.elapsed() >= QUIET_TIME))
    else {
        return;
    };
    line.bar.take_if(|bar| bar.message() != what);
    let bar = line.bar.get_or_insert_with(|| {
        let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
        ProgressBar::no_length().with_style(style).with_message(what.to_owned()).with_finish(ProgressFinish::AndClear)
    });
    bar.update(|state| {
        state.set_len(total.unwrap_or(0));
        state.set_pos(done);
    });
}
