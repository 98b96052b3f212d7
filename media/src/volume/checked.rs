//! A volume whose files must be approved before they are read.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::{Backend, Entry, Mounted, Volume};

/// Decides whether a file may be read. See [`Media::with_check`](crate::Media::with_check).
pub trait FileCheck: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// Called before every read of `file`. The error follows the file's name in a message.
    fn check(&self, file: &Entry) -> Result<(), String>;
}

impl Volume {
    pub(crate) fn checked_by(&self, check: Arc<dyn FileCheck>) -> Self {
        let backend = Backend::Checked(self.clone(), check);
        Self(Arc::new(Mounted { origin: self.origin().to_owned(), root: self.root(), backend }))
    }
}
