//! Works out from a call's writes which memory it has changed.

use spellbound_amiga::GuestMemory;
use spellbound_chipset::Access;
use spellbound_cpu::ADDRESS_MASK;

use super::Change;
use crate::Machine;

/// A shorter log is not worth compacting.
const MIN_COMPACTED_LEN: usize = 1 << 16;

/// What each written byte held before, in order of writing.
#[derive(Debug, Default)]
pub(super) struct WriteLog {
    bytes: Vec<(u32, u8)>,
    /// Its length when it was last compacted.
    compacted: usize,
}

impl WriteLog {
    pub fn note(&mut self, write: &Access) {
        let old = &write.old.to_be_bytes()[4 - usize::from(write.size)..];
        self.bytes.extend((write.address..).zip(old).map(|(address, &old)| (address & ADDRESS_MASK, old)));
        if self.bytes.len() > MIN_COMPACTED_LEN.max(2 * self.compacted) {
            self.compact();
        }
    }

    /// Keeps the first write to each byte, so that the log never outgrows the memory by much.
    fn compact(&mut self) {
        self.bytes.sort_by_key(|byte| byte.0);
        self.bytes.dedup_by_key(|byte| byte.0);
        self.compacted = self.bytes.len();
    }

    /// The written bytes of each word that now differs, with neighbours joined.
    pub fn changes(mut self, machine: &Machine) -> Vec<Change> {
        self.bytes.retain(|byte| machine.is_ram(byte.0));
        self.compact();
        let now = |address| machine.read_u8(address);
        let mut changes: Vec<Change> = Vec::new();
        for word in self.bytes.chunk_by(|a, b| a.0 / 2 == b.0 / 2) {
            if word.iter().all(|&(address, old)| now(address) == old) {
                continue;
            }
            for &(address, old) in word {
                match changes.last_mut().filter(|last| last.address + last.after.len() as u32 == address) {
                    Some(last) => {
                        last.before.push(old);
                        last.after.push(now(address));
                    }
                    None => changes.push(Change { address, before: vec![old], after: vec![now(address)] }),
                }
            }
        }
        changes
    }
}
