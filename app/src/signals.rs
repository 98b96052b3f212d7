//! Ctrl-C, SIGTERM and SIGHUP. A run looks for them between frames, so that it leaves whole files.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use spellbound_driver::Error;

/// A shell reports death by a signal as this plus its number.
const KILLED: c_int = 128;

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Ctrl-C's signal, and then those that always end a session.
static SIGNALS: LazyLock<Vec<c_int>> = LazyLock::new(|| [SIGINT, SIGTERM].into_iter().chain(hang_up()).collect());

/// The signal of a terminal that is closed, unless `nohup` has asked for it to be ignored.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    use std::io::{self, IsTerminal};

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Only Linux says what is ignored. Elsewhere, `nohup` shows in that it leaves neither stream on the terminal.
    let has_terminal = || io::stdout().is_terminal() || io::stderr().is_terminal();
    ignored.map_or_else(has_terminal, |mask| mask & (1 << (SIGHUP - 1)) == 0).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

/// The switch of every [`EndAtOnce`], with its signals. The first is that of [`start`].
fn switches() -> MutexGuard<'static, Vec<Switch>> {
    static SWITCHES: Mutex<Vec<Switch>> = Mutex::new(Vec::new());
    SWITCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

type Switch = (Arc<AtomicBool>, &'static [c_int]);

/// Makes signals end the program at once, until somebody listens for them.
pub fn start() -> Result<(), Error> {
    #[cfg(unix)]
    for &signal in SIGNALS.iter() {
        signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize).map_err(deaf)?;
    }
    // The C library's signals are only an imitation of the console's events.
    #[cfg(windows)]
    ctrlc::set_handler(press_ctrl_c).map_err(deaf)?;
    EndAtOnce::on_any().map(drop)
}

/// Does what the signal would, where the key has come by another way.
#[cfg(any(windows, feature = "desktop"))]
pub fn press_ctrl_c() {
    CAUGHT.store(SIGINT as usize, Ordering::Relaxed);
    if switches().iter().any(|(is_on, signals)| is_on.load(Ordering::Relaxed) && signals.contains(&SIGINT)) {
        std::process::exit(KILLED + SIGINT);
    }
}

/// From now on a signal is only noted, for a session to look for.
pub fn listen() {
    if let Some((at_start, _)) = switches().first() {
        at_start.store(false, Ordering::Relaxed);
    }
}

/// Whether a signal has asked us to stop.
pub fn is_caught() -> bool {
    caught() != 0
}

/// Whether a signal other than Ctrl-C's has asked us to stop.
pub fn is_terminated() -> bool {
    SIGNALS[1..].contains(&caught())
}

/// Whether Ctrl-C has been pressed. It is then forgotten.
pub fn take_ctrl_c() -> bool {
    is_caught() && CAUGHT.compare_exchange(SIGINT as usize, 0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

/// 0, or the exit status for the signal.
pub fn status() -> u8 {
    if is_caught() { (KILLED + caught()) as u8 } else { 0 }
}

fn caught() -> c_int {
    CAUGHT.load(Ordering::Relaxed) as c_int
}

/// While it is on, signals end the program at once. That is for work with no frame to stop at, and for waiting.
pub struct EndAtOnce(Arc<AtomicBool>);

impl EndAtOnce {
    /// On any of them. It starts on, and stays as it is when dropped.
    pub fn on_any() -> Result<Self, Error> {
        Self::on(&SIGNALS[..], true)
    }

    /// Leaves Ctrl-C to a prompt. It starts off.
    pub fn on_terminate() -> Result<Self, Error> {
        Self::on(&SIGNALS[1..], false)
    }

    pub fn set(&self, is_on: bool) {
        self.0.store(is_on, Ordering::Relaxed);
    }

    fn on(signals: &'static [c_int], is_on: bool) -> Result<Self, Error> {
        let is_on = Arc::new(AtomicBool::new(is_on));
        #[cfg(unix)]
        for &signal in signals {
            signal_hook::flag::register_conditional_shutdown(signal, KILLED + signal, Arc::clone(&is_on))
                .map_err(deaf)?;
        }
        switches().push((Arc::clone(&is_on), signals));
        Ok(Self(is_on))
    }
}

/// A signal that would end the program at once waits until this is dropped, so that no temporary file is left.
pub struct DeferredExit(Vec<Switch>);

impl DeferredExit {
    pub fn new() -> Self {
        Self(switches().iter().filter(|(is_on, _)| is_on.swap(false, Ordering::Relaxed)).cloned().collect())
    }
}

impl Drop for DeferredExit {
    fn drop(&mut self) {
        for (is_on, signals) in &self.0 {
            is_on.store(true, Ordering::Relaxed);
            let signal = caught();
            if signals.contains(&signal) {
                std::process::exit(KILLED + signal);
            }
        }
    }
}

fn deaf(error: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot listen for Ctrl-C: {error}"))
}
