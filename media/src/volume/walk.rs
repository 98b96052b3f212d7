//! Everything below a directory, within limits that keep the work of reading it in proportion to the media.

use std::collections::HashMap;

use super::{Backend, Entry, MAX_DEPTH, MAX_ENTRIES, Place, Volume};
use crate::disc::DATA_BYTES;
use crate::error::{MediaError, Result};
use crate::latin1;

/// How many times over a disc's files may use its sectors, and how many links may lead to one host folder.
const MAX_SHARING: u64 = 16;

impl Volume {
    /// The files and directories below `top`, in the order of their paths whatever the media. Letter case is ignored,
    /// and a directory comes just before what it holds.
    pub fn walk(&self, top: &Entry) -> Result<Vec<Entry>> {
        if let Backend::Checked(volume, _) = &self.0.backend {
            return volume.walk(top);
        }
        let refuse = |cause: String| Err(MediaError::new(self.origin(), cause));
        let (mut found, mut pending, mut visits) = (Vec::new(), vec![(top.clone(), 0)], HashMap::new());
        while let Some((entry, depth)) = pending.pop() {
            if let (Place::Host(path), true) = (entry.place(), entry.is_directory())
                && *visits.entry(path.clone()).and_modify(|visits| *visits += 1).or_insert(1) > MAX_SHARING
            {
                return refuse(format!("more than {MAX_SHARING} links lead to {}", path.display()));
            }
            let mut children = self.list(&entry)?;
            if depth >= MAX_DEPTH && !children.is_empty() {
                return refuse(format!("its directories nest more than {MAX_DEPTH} deep"));
            } else if found.len() + pending.len() + children.len() > MAX_ENTRIES {
                return refuse(format!("it has more than {MAX_ENTRIES} files and directories"));
            }
            children.sort_by_cached_key(|child| (latin1::folded(child.name()), child.name().to_vec()));
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            found.extend((depth > 0).then_some(entry));
        }
        if let Backend::Iso(tree) = &self.0.backend {
            let total: u64 = found.iter().map(|entry| u64::from(entry.size())).sum();
            if total > MAX_SHARING * u64::from(tree.disc().lead_out().0) * DATA_BYTES as u64 {
                return refuse(format!(
                    "its files overlap: at {total} bytes, they are over {MAX_SHARING} times the disc"
                ));
            }
        }
        Ok(found)
    }
}
