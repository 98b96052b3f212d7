//! A game that somebody is playing, and may at any moment rewind or study.
//!
//! A [`Play`] is a debugger that owns its session. While the game is played its frames are run through the session, at
//! full speed and with their sound, and the debugger only records them. So the past is there when it is asked about.
//!
//! ```
//! use spellbound_driver::play::Play;
//! use spellbound_driver::{Context, Options, Session};
//!
//! let (machine, session) = Session::start(&Context::default(), &Options::new("demo"))?;
//! let mut play = Play::new(machine, session, Box::new(spellbound_debug::debugger::NoHost));
//! (0..20).try_for_each(|_| play.run_frame())?;
//! play.rewind(5)?;
//! assert_eq!(play.machine().frames(), 15);
//! # Ok::<(), spellbound_driver::Error>(())
//! ```

mod brought;
mod crop;
mod game;
mod labels;
mod problem;
mod recent;
mod slots;
mod video;

pub use crop::Crop;
pub use game::{FrontEnd, Play, PlayDebugger, opposite};
pub use problem::{Problem, WayPast};
pub use recent::Recent;
pub use slots::{SLOTS, SlotContents};
pub use video::VideoFile;
