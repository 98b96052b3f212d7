//! Which pressing a disc is, whether every fact of its manifest holds, and whether it boots.
//!
//! ```no_run
//! use spellbound_driver::verify::DiscVerifier;
//! use spellbound_driver::{Context, Options};
//!
//! let verifier = DiscVerifier::open(&Context::default(), &Options::new("game.cue"))?;
//! let mut report = verifier.check_facts()?;
//! verifier.check_boot(&mut report, None)?;
//! println!("{:?} passed: {}", report.pressing, report.passed);
//! # Ok::<(), spellbound_driver::Error>(())
//! ```
//!
//! The checks of a manifest's facts are in `spellbound_libs_shim::titles`, and the boot's are in `boot.rs`. A new JSON
//! key is a field in `report.rs`.

mod boot;
mod calls;
mod programs;
mod report;
mod verifier;

pub use report::{BootReport, FailedCall, Function, Report};
pub use spellbound_libs_shim::titles::{Check, Evidence, Verdict};
pub use verifier::{DiscVerifier, WrittenManifest};
