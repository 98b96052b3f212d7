//! `spellbound run`.

use std::path::PathBuf;

use clap::Args;
use spellbound_driver::{Error, Options, Role, Session, advice, media};
use spellbound_emu::Machine;

use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::{signals, streams};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct RunArgs {
    /// A CD, floppy or hard disk image, an archive, a folder, an AmigaDOS program, or the word "demo" [default: demo,
    /// or nothing with --rom]
    pub media: Option<PathBuf>,
    /// Stop after N frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Exit with the guest program's return code
    #[arg(long, conflicts_with = "rom")]
    pub guest_status: bool,
    #[command(flatten)]
    pub guest: GuestArgs,
    #[cfg(feature = "desktop")]
    #[command(flatten)]
    pub window: crate::window::WindowArgs,
}

/// Returns the exit status.
pub fn run(options: &RunArgs) -> Result<u8, Error> {
    let (mut machine, session, outcome) =
        if options.guest.headless { headless(options) } else { in_a_window(options) }?;
    let (status, unread, frames) = (machine.return_code(), session.is_unread(), machine.frames());
    let ending = session.ending(&machine);
    let finished = session.finish(&mut machine, outcome).map(|()| signals::status());
    let cause = advice::ending(context(), &mut machine, ending);
    let tail = |link: &str| cause.as_ref().map(|cause| format!("{link} {cause}")).unwrap_or_default();
    let exit_status = match (finished, status) {
        (Err(error @ Error::Guest { .. }), _) => return Err(Error::guest(format!("{error}{}", tail("; that was")))),
        (Err(failure), _) => return Err(failure),
        (Ok(signalled @ 1..), _) => signalled,
        _ if !options.guest_status => 0,
        (_, Some(code)) => u8::try_from(code).unwrap_or(u8::MAX),
        (_, None) if unread => 0,
        (_, None) => {
            return Err(Error::guest(format!(
                "--guest-status has no return code to give: the guest was still running after {frames} frames{}",
                tail(", and had stalled")
            )));
        }
    };
    match (cause, status) {
        (Some(cause), Some(code)) => streams::say(format_args!("the guest ended with return code {code}, {cause}")),
        (Some(cause), None) => streams::say(format_args!("the guest was still running but had stalled, {cause}")),
        (None, _) => {}
    }
    Ok(exit_status)
}

/// A run that has stopped, and how.
type Stopped = (Machine, Session, Result<(), Error>);

fn start(options: &RunArgs, audible: bool) -> Result<(Machine, Session), Error> {
    let role = if options.guest.headless { Role::Headless } else { Role::Window };
    let guest = Options { role, frames: options.frames, ..options.guest.options(options.media.as_deref()) };
    Session::start_with(context(), &guest, |config| config.sound |= audible)
}

fn headless(options: &RunArgs) -> Result<Stopped, Error> {
    let (mut machine, mut session) = start(options, false)?;
    let outcome = session.run(&mut machine);
    Ok((machine, session, outcome))
}

/// The window comes first, so that no file is replaced by a run that cannot start.
#[cfg(feature = "desktop")]
fn in_a_window(options: &RunArgs) -> Result<Stopped, Error> {
    let display = crate::window::Display::connect(&options.window).map_err(|cause| first_failure(options, cause))?;
    let (mut machine, mut session) = start(options, !options.window.mute)?;
    let outcome = display.show(&mut machine, &mut session, &options.window);
    Ok((machine, session, outcome))
}

#[cfg(not(feature = "desktop"))]
fn in_a_window(options: &RunArgs) -> Result<Stopped, Error> {
    let cause = Error::input("this build has no window; add --headless, or build with the desktop feature");
    Err(first_failure(options, cause))
}

/// Media that cannot be opened matters more than the lack of a window.
fn first_failure(options: &RunArgs, no_window: Error) -> Error {
    options.media.as_deref().and_then(|path| media::open(context(), path).err()).unwrap_or(no_window)
}
