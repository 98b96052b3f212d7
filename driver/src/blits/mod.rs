//! The blits of some frames, and one blit as a test case.
//!
//! ```
//! use spellbound_driver::blits::{Listing, Request};
//! use spellbound_driver::{Context, Frames, Options, Session};
//!
//! let context = Context::default();
//! let listing = Listing::new(&context, &Request::new(Frames { first: 0, last: 2 }))?;
//! let (mut machine, mut session) = Session::start_analysis(&context, &Options::new("demo"))?;
//! let mut blits = Vec::new();
//! let outcome = listing.run(&mut session, &mut machine, &mut blits);
//! session.finish_analysis(&mut machine, outcome)?;
//! assert!(blits.iter().all(|blit| blit.started.frame <= 2));
//! # Ok::<(), spellbound_driver::Error>(())
//! ```

mod case;
mod listing;

pub use case::{Case, CaseResult, WrongWord};
pub use listing::{BlitSink, Listing, Request};
