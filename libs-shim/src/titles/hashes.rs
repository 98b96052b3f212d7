//! Hashes, as a manifest gives them and as they are worked out.

use std::fmt;

use serde::{Deserialize, Serialize};
use sha1::Sha1;
use sha2::{Digest, Sha256};
use spellbound_media::text::hex;

const MIN_DIGITS: usize = 8;

/// A hash of so many digits, or its first ones, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Hash<const DIGITS: usize>(String);

impl<const DIGITS: usize> TryFrom<String> for Hash<DIGITS> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.trim();
        if (MIN_DIGITS..=DIGITS).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(Self(digits.to_lowercase()));
        }
        Err(format!("this hash needs {MIN_DIGITS} to {DIGITS} hexadecimal digits"))
    }
}

impl<const DIGITS: usize> Hash<DIGITS> {
    fn of_digest(digest: &[u8]) -> Self {
        Self(hex(digest))
    }

    pub fn starts(&self, whole: &Self) -> bool {
        whole.0.starts_with(&self.0)
    }

    /// Enough digits to recognise it by.
    pub fn short(&self) -> &str {
        &self.0[..MIN_DIGITS]
    }
}

impl<const DIGITS: usize> fmt::Display for Hash<DIGITS> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn sha256(bytes: &[u8]) -> Hash<64> {
    Hash::of_digest(&Sha256::digest(bytes))
}

#[derive(Clone)]
pub(super) struct Hashes {
    pub sha1: Hash<40>,
    pub sha256: Hash<64>,
}

#[derive(Default)]
pub(super) struct Hasher(Sha1, Sha256);

impl Hasher {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
        self.1.update(bytes);
    }

    pub fn finish(self) -> Hashes {
        Hashes { sha1: Hash::of_digest(&self.0.finalize()), sha256: Hash::of_digest(&self.1.finalize()) }
    }
}
