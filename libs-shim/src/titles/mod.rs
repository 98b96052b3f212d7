//! Title manifests: what is known of each pressing of a disc, and the checks that hold a disc to it.
//!
//! ```
//! use spellbound_libs_shim::demo;
//! use spellbound_libs_shim::titles::{Catalogue, Evidence};
//!
//! let catalogue = Catalogue::built_in();
//! let identity = catalogue.identify(&demo::disc()).expect("it has a manifest");
//! assert_eq!((identity.manifest.name().as_str(), identity.evidence), ("Spellbound demo disc", Evidence::Layout));
//! ```

mod calls;
mod catalogue;
mod check;
mod facts;
mod files;
mod guard;
mod hashes;
mod manifest;
mod record;
mod releases;
#[cfg(test)]
mod tests;
mod tracks;
mod verify;

pub use catalogue::{Catalogue, Evidence, Identity};
pub use check::{Check, Verdict};
pub use guard::{Guard, GuardWarning};
pub use manifest::{Manifest, ManifestError};
pub use record::record;
pub use verify::{Verification, verify};

/// Hears what is being read, how much of it has been, and how much there is.
pub type Progress<'a> = &'a mut dyn FnMut(&str, u64, u64);
