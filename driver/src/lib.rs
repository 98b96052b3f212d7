//! What every front end of Spellbound needs: options, sessions, saves, input, scripts, and each command's result.
//!
//! A front end makes a [`Context`] from its [`Host`], and passes it to whatever reads or writes the user's files. This
//! crate has no global state, and leaves the terminal, signals and threads to the front end.
//!
//! ```
//! use spellbound_driver::{Context, Options, Session};
//!
//! let options = Options { frames: Some(10), ..Options::new("demo") };
//! let (mut machine, mut session) = Session::start(&Context::default(), &options)?;
//! let outcome = session.run(&mut machine);
//! session.finish(&mut machine, outcome)?;
//! assert_eq!(machine.frames(), 10);
//! # Ok::<(), spellbound_driver::Error>(())
//! ```

pub mod advice;
mod as_text;
pub mod blits;
pub mod call;
mod claims;
pub mod compare;
mod context;
pub mod debug;
pub mod demo_disc;
pub mod disasm;
mod error;
pub mod extract;
mod frames;
mod host;
pub mod host_paths;
pub mod identity;
pub mod input;
pub mod inspect;
pub mod ls;
pub mod map;
pub mod media;
pub mod notes;
pub mod option_values;
mod options;
pub mod output;
pub mod picture;
mod picture_watch;
pub mod play;
pub mod profile;
pub mod record;
pub mod replay;
mod report;
pub mod saves;
pub mod scripting;
mod session;
mod setting;
pub mod state;
pub mod text_file;
pub mod verify;
pub mod why;

pub use claims::{Purpose, Writer};
pub use context::Context;
pub use error::{Error, Result};
pub use frames::Frames;
pub use host::{Host, Progress, QuietHost};
pub use options::{Options, Role};
pub use session::Session;
pub use setting::{Command, Setting};
