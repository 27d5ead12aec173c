//! Hashes, which tell damaged or different data from the right data.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::text::hex;

/// 16 hex digits, from the value's JSON. Stored files hold these, so the way that they are made must not change.
pub fn checksum(value: &impl Serialize) -> String {
    hex(&Sha256::digest(serde_json::to_vec(value).expect("it is valid JSON"))[..8])
}

/// The SHA-256 of a file. One that may be run but not read is known by its size alone.
pub fn file_hash(path: &Path) -> String {
    let size = path.metadata().map_or(0, |file| file.len());
    // Some of the kernel's files have a size of 0 and no end.
    File::open(path).and_then(|file| hash_of(file.take(size))).unwrap_or_else(|_| size.to_string())
}

fn hash_of(source: impl Read) -> io::Result<String> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    let mut hasher = Sha256::new();
    loop {
        let bytes = source.fill_buf()?;
        if bytes.is_empty() {
            return Ok(hex(&hasher.finalize()));
        }
        hasher.update(bytes);
        let length = bytes.len();
        source.consume(length);
    }
}
